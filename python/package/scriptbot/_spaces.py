"""What the environments share: their spaces, and their picture."""

from typing import Any

import numpy as np
from gymnasium import spaces

from ._core import Error, Layout
from ._types import Observation

RENDER_MODES = ["ansi"]
# The symbol that draws each kind of plane. Where two are on one cell, the later one shows.
SYMBOLS = {
    "terrain": "~",
    "shop": "$",
    "chest": "c",
    "item": "*",
    "closing": ".",
    "trap": "!",
    "wall": "#",
    "monster": "m",
    "ally": "a",
    "rival": "R",
    "me": "@",
}


def observation_space(layout: Layout) -> spaces.Space[Any]:
    return spaces.Dict(
        action_mask=spaces.Box(0, 1, (len(layout.actions),), np.int8),
        board=spaces.Box(0, 1, layout.board_shape, np.uint8),
        observation=spaces.Box(0, 2.0**32, (len(layout.features),), np.float32),
    )


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise Error(f"there is no render mode {mode!r}: choose 'ansi', or save a replay for `scriptbot replay html`")
    return mode


def draw(layout: Layout, observation: Observation) -> str:
    """The board as text."""
    cells = np.full(layout.board_shape[1:], " ")
    for kind, symbol in SYMBOLS.items():
        for name, plane in zip(layout.planes, observation["board"], strict=True):
            if name.partition(".")[0] == kind:
                cells[plane == 1] = symbol
    return "".join("".join(row) + "\n" for row in cells)
