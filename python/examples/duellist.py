"""A classic duellist that plays by a small neural network. `train.py` trains it, and copies it beside its weights.

It needs only the standard library. Training imports `sense` from here, so the network sees the same in both places.
"""

import json
import math
import os
import random
import sys
from collections import deque
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

# A turn has as many calls as EP, so going one cell at a time loses nothing.
COMMANDS = [*(text.format(way) for way in "NESW" for text in ("MOVE {} 1", "PUSH {} 1", "ATTACK {}")), "PASS"]
FAR = 99
# Each thing that it senses is one of so many cases: four things for each direction, and then ten more.
CASES = [6, 3, 3, 3] * 4 + [14, 13, 7, 7, 7, 12, 11, 11, 3, 5]
OFFSETS = [0, *accumulate(CASES)]


class Duel(NamedTuple):
    # The walls and the traps, row after row, with no line ends. A cell is an index into it.
    board: bytes
    width: int
    me: int
    foe: int
    ep: int
    hp: int
    foe_hp: int
    # The damage that it has dealt, less the foe's.
    lead: int
    # How much of the match has been played, from 0 to 1.
    progress: float


def cells_to_trap(board: bytes, cell: int, step: int) -> int:
    """How far a creature on `cell` must be pushed to fall into a trap."""
    cells = 1
    while board[cell + cells * step] == ord(" "):
        cells += 1
    return cells if board[cell + cells * step] == ord("!") else FAR


def push_cost(board: bytes, width: int, victim: int, step: int) -> int:
    """The EP to push `victim` into a trap, starting that way: straight on, or with one step round it on the way."""
    best = cells_to_trap(board, victim, step)
    cells = 1
    while board[cell := victim + cells * step] == ord(" "):
        for turn in (1, -1) if abs(step) == width else (width, -width):
            if board[cell - turn] == board[cell - step - turn] == ord(" "):
                best = min(best, cells + 2 + cells_to_trap(board, cell, turn))
        cells += 1
    return best


@cache
def costs(board: bytes, width: int, victim: int) -> tuple[bytes, bytes]:
    """From each cell, the EP that it takes to get next to `victim`, and to push it into a trap."""

    def spread(starts: dict[int, int]) -> bytes:
        cost = bytearray([FAR]) * len(board)
        queue = deque(starts.items())
        while queue:
            cell, ep = queue.popleft()
            if ep < cost[cell] and board[cell] == ord(" ") and cell != victim:
                cost[cell] = ep
                queue.extend((cell + step, ep + 1) for step in steps)
        return bytes(cost)

    steps = (-width, 1, width, -1)
    pushes = {victim - step: push_cost(board, width, victim, step) for step in steps}
    return spread(dict.fromkeys(pushes, 0)), spread(pushes)


def has_kill(duel: Duel) -> bool:
    """Whether the EP is enough to kill the foe in this turn."""
    reach, kill = costs(duel.board, duel.width, duel.foe)
    return min(kill[duel.me], reach[duel.me] + duel.foe_hp) <= duel.ep


def trend(before: int, after: int) -> int:
    """0 if the number falls, 1 if it stays, and 2 if it rises."""
    return 1 + (after > before) - (after < before)


def sense(duel: Duel) -> tuple[list[int], list[bool]]:
    """The inputs of the network that are on, and which of `COMMANDS` are worth a thought."""
    board, width, me, foe, ep, hp, foe_hp, lead, progress = duel
    reach, kill = costs(board, width, foe)
    danger = costs(board, width, me)[1][foe]
    cases = []
    options = []
    for step in (-width, 1, width, -1):
        ahead = me + step
        if ahead == foe:
            cases += [5 if foe_hp <= ep else 4 if push_cost(board, width, foe, step) <= ep else 3, 1, 1, 1]
            options += [False, board[foe + step] != ord("#"), True]
        elif board[ahead] == ord(" "):
            danger_ahead = costs(board, width, ahead)[1][foe]
            cases.append(2 if has_kill(duel._replace(me=ahead, ep=ep - 1)) else 1)
            cases += [trend(reach[me], reach[ahead]), trend(kill[me], kill[ahead]), trend(danger, danger_ahead)]
            options += [True, False, False]
        else:
            cases += [0, 1, 1, 1]
            options += [False, False, False]
    # The EP to spare in a kill: its own by a push and by blows, and the foe's by blows.
    margins = [ep - kill[me], ep - reach[me] - foe_hp, (11 if foe_hp == 10 else 10) - reach[me] - hp]
    cases += [min(reach[me], 13), min(danger, 12), *(3 + max(-3, min(margin, 3)) for margin in margins)]
    cases += [ep, hp, foe_hp, trend(0, lead), min(int(progress * 5), 4)]
    return [offset + case for offset, case in zip(OFFSETS, cases, strict=False)], [*options, True]


def read_duel(ep: int, map_text: str, state: str) -> Duel:
    width = map_text.index("\n")
    board = "".join(symbol if symbol in "#!" else " " for symbol in map_text.replace("\n", "")).encode()
    records = [line.split(",") for line in state.splitlines()]
    you = next(fields[1] for fields in records if fields[0] == "you")
    now, last = next((int(fields[1]), int(fields[2])) for fields in records if fields[0] == "round")
    creatures = {fields[1]: [int(field) for field in fields[2:7]] for fields in records if fields[0] == "creature"}
    x, y, hp, _, dealt = creatures.pop(you)
    foe_x, foe_y, foe_hp, _, foe_dealt = next(iter(creatures.values()))
    return Duel(board, width, y * width + x, foe_y * width + foe_x, ep, hp, foe_hp, dealt - foe_dealt, now / last)


def decide(duel: Duel, first: list[list[float]], second: list[list[float]]) -> str:
    """Draws a command as training did. `first` has a row for each input, and `second` one for each command."""
    inputs, options = sense(duel)
    hidden = [max(sum(column), 0.0) for column in zip(*(first[index] for index in inputs), strict=True)]
    scores = {
        command: sum(weight * value for weight, value in zip(row, hidden, strict=True))
        for command, row, is_option in zip(COMMANDS, second, options, strict=True)
        if is_option
    }
    best = max(scores.values())
    return random.choices(list(scores), [math.exp(score - best) for score in scores.values()])[0]


if __name__ == "__main__":
    random.seed(os.environ["SCRIPTBOT_SEED"])
    layers = json.loads(Path("weights.json").read_text())
    # It is resident, so it reads its weights once, and gets the EP of each call as a line.
    for line in sys.stdin:
        print(decide(read_duel(int(line), Path("map").read_text(), Path("state").read_text()), *layers), flush=True)
