"""A starter bot. It goes for whatever is cheapest: a trap to push a foe into, a foe to beat, or loot.

The referee runs it once for each command, with the EP left as its argument. Print the command and nothing else.
Notes belong on standard error, which the replay keeps: print("why", file=sys.stderr). A note that starts
with `::path` is drawn on the board of the match's web page.

It never looks at what its foes can do next. That is the first thing to improve.
"""

import sys
from collections import defaultdict, deque

# A route is its length, the way that it starts, and the number of cells before its first bend.
Route = tuple[int, str, int]
Records = defaultdict[str, list[list[str]]]


def read_records(name: str) -> Records:
    """The lines of `state` or `rules`, by their first field. A kind that is absent has no lines."""
    records: Records = defaultdict(list)
    with open(name) as file:
        for line in file:
            kind, *fields = line.strip().split(",")
            records[kind].append(fields)
    return records


class Board:
    """The file `map` as one string, so that a cell is an index and a step is an addition."""

    def __init__(self) -> None:
        with open("map") as file:
            self.text = file.read()
        self.width = self.text.index("\n") + 1
        self.steps = {"N": -self.width, "E": 1, "S": self.width, "W": -1}
        self.me = self.text.index("@")
        self.came_from: dict[int, int] = {}

    def cell(self, x: str, y: str) -> int:
        return int(y) * self.width + int(x)

    def routes(self, avoid: set[int]) -> dict[int, Route]:
        """The shortest route to each cell that can be reached over floor, nearest first."""
        routes = {self.me: (0, "", 0)}
        queue = deque([self.me])
        while queue:
            cell = queue.popleft()
            length, first, straight = routes[cell]
            for way, step in self.steps.items():
                ahead = cell + step
                if self.text[ahead] == " " and ahead not in routes and ahead not in avoid:
                    unbent = length == 0 or (way == first and straight == length)
                    routes[ahead] = (length + 1, way, straight + 1) if unbent else (length + 1, first, straight)
                    self.came_from[ahead] = cell
                    queue.append(ahead)
        return routes

    def draw_route(self, goal: int) -> None:
        """Shows the route to `goal` in the viewer."""
        cells = [goal]
        while cells[-1] != self.me:
            cells.append(self.came_from[cells[-1]])
        points = " ".join(f"{cell % self.width},{cell // self.width}" for cell in reversed(cells))
        print(f"::path {points}", file=sys.stderr)

    def slide(self, foe: int, step: int) -> tuple[int, int]:
        """The first thing that a pushed foe would meet: how many cells away it is, and its cell."""
        cells = 1
        while self.text[foe + cells * step] in " @":
            cells += 1
        return cells, foe + cells * step


def decide(ep: int) -> str:
    board, state, rules = Board(), read_records("state"), read_records("rules")
    if state["last"][0][0] == "refused":
        return "PASS"

    you = state["you"][0][0]
    creatures = {fields[0]: fields[1:] for fields in state["creature"]}
    _, _, my_hp, max_hp, _, _, my_side, *_ = creatures[you]
    # `rules` has each stat's usual value, and `state` those that differ from it.
    stats = {name: int(value) for name, value, *_ in rules["stat"]}
    stats |= {name: int(value) for who, name, value, *_ in state["stat"] if who == you}
    settings = {name: value for name, value, *_ in rules["setting"]}
    lethal = {kind for kind, kills, *_ in rules["trap"] if kills == "1"}
    pits = {board.cell(x, y) for x, y, kind, *_ in state["trap"] if kind in lethal}
    closing = {board.cell(x, y) for x, y, *_ in state["closing"]}
    routes = board.routes(avoid=set() if board.me in closing else closing)

    # A plan is roughly what it costs in all, the cell to go to, what to do there, and the least EP that this takes.
    plans: list[tuple[int, int, str, int]] = []

    def consider(cell: int, effort: int, command: str = "PASS", needs: int = 0) -> None:
        if cell in routes and cell not in closing:
            plans.append((routes[cell][0] + effort, cell, command, needs))

    for x, y, hp, _, _, _, side, *_ in creatures.values():
        if side == my_side:
            continue
        foe = board.cell(x, y)
        for way, step in board.steps.items():
            stand = foe - step
            cells, end = board.slide(foe, step)
            push_cost = cells * stats["push_cost"]
            if end in pits and stand in routes and routes[stand][0] * stats["move_cost"] + push_cost <= ep:
                consider(stand, cells, f"PUSH {way} {cells}", push_cost)
            consider(stand, int(hp), f"ATTACK {way}", stats["attack_cost"])

    # Stepping on a chest opens it, and stepping on items picks them up and puts on the better gear.
    loot = [board.cell(x, y) for x, y, _, full, *_ in state["chest"] if full == "1"]
    if len(state["bag"]) < int(settings["bag"]):
        loot += [board.cell(x, y) for x, y, *_ in state["item"]]
    for cell in loot:
        if cell != board.me:
            consider(cell, 0)
    if int(my_hp) * 3 <= int(max_hp) and any(item == "potion_heal" for item, *_ in state["bag"]):
        consider(board.me, 0, "USE potion_heal", stats["use_cost"])
    if board.me in closing:
        plans.clear()
        for cell in routes:
            consider(cell, 0)

    if not plans:
        return "PASS"
    _, cell, command, needs = min(plans, key=lambda plan: plan[0])
    if cell != board.me:
        board.draw_route(cell)
        _, way, straight = routes[cell]
        command, needs = f"MOVE {way} {straight}", stats["move_cost"]
    return command if needs <= ep else "PASS"


if __name__ == "__main__":
    print(decide(int(sys.argv[1])))
