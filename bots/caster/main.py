"""A bot that casts. It reads what each ability does from `rules`, so it can use ones that it has never heard of."""

import sys
from collections import defaultdict, deque
from pathlib import Path

Cell = tuple[int, int]
Records = dict[str, list[list[str]]]
WAYS = {"N": (0, -1), "E": (1, 0), "S": (0, 1), "W": (-1, 0)}


def read(name: str) -> Records:
    """The records of `state` or `rules`, by kind."""
    records: Records = defaultdict(list)
    for line in Path(name).read_text().splitlines():
        kind, *fields = line.split(",")
        records[kind].append(fields)
    return records


def worth(ability: str, on_foe: bool, missing_hp: int, state: Records, rules: Records) -> float:
    """Roughly the HP that one cast gains us or costs the foe."""
    me = state["you"][0][0]
    held = {status[1] for status in state["status"] + state["immune"] if status[0] == me}
    total = 0.0
    for table, source, _, chance, _, deed, what, least, most, *_ in rules["effect"]:
        if (table, source) != ("ability", ability):
            continue
        gains = {
            "harm": (int(least) + int(most)) / 2,
            "strike": int(least) / 25,
            "heal": int(least) if missing_hp >= int(least) else 0,
            "apply": 1 if on_foe else 0 if what in held else 6,
            "summon": 6,
            "revive": 6,
        }
        total += gains.get(deed, 0) * int(chance) / 100
    return total


def first_leg(start: Cell, goals: set[Cell], rows: list[str]) -> tuple[str, int] | None:
    """The first straight stretch of a shortest walk to any of `goals`."""
    paths = {start: ""}
    queue = deque([start])
    while queue:
        x, y = cell = queue.popleft()
        path = paths[cell]
        if cell in goals and path:
            return path[0], len(path) - len(path.lstrip(path[0]))
        for way, (dx, dy) in WAYS.items():
            step = (x + dx, y + dy)
            if step not in paths and rows[y + dy][x + dx] == " ":
                paths[step] = path + way
                queue.append(step)
    return None


def decide(ep: int, state: Records, rules: Records) -> str:
    me = state["you"][0][0]
    creatures = {creature[0]: creature for creature in state["creature"]}
    x, y, hp, max_hp = map(int, creatures[me][1:5])
    foes = {id_: (int(creature[1]), int(creature[2])) for id_, creature in creatures.items() if creature[7] != me}
    # Fog may hide them all.
    nearest = min((abs(x - fx) + abs(y - fy) for fx, fy in foes.values()), default=99)

    # `state` lists every cast that is possible right now, so there is no range or cost to work out.
    casts = [(worth(name, at in foes, max_hp - hp, state, rules), name, at) for name, at, *_ in state["cast"]]
    gain, name, target = max(casts, default=(0.0, "", ""))
    if gain >= 2 and nearest <= 6:
        return f"CAST {name} {target}"

    attack_cost = next(int(stat[1]) for stat in rules["stat"] if stat[0] == "attack_cost")
    for way, (dx, dy) in WAYS.items():
        if (x + dx, y + dy) in foes.values():
            return f"ATTACK {way}" if ep >= attack_cost else "PASS"

    beside = {(fx + dx, fy + dy) for fx, fy in foes.values() for dx, dy in WAYS.values()}
    chests = {(int(chest[0]), int(chest[1])) for chest in state["chest"] if chest[3] == "1"}
    leg = first_leg((x, y), beside | chests, Path("map").read_text().splitlines())
    if leg is None or state["last"][0][0] == "refused":
        return "PASS"
    # Near a foe it goes a cell at a time, to cast as soon as it is in range.
    return f"MOVE {leg[0]} {min(leg[1], max(1, nearest - 5))}"


if __name__ == "__main__":
    print(decide(int(sys.argv[1]), read("state"), read("rules")))
