"""Every action that a level can give the Creeper. It numbers those that it has in this order."""

from typing import NamedTuple

import numpy as np


class Action(NamedTuple):
    name: str
    glyph: str
    offset: tuple[int, int, int]  # x east, y up, z south


ACTIONS = (
    Action("north", "↑", (0, 0, -1)),
    Action("east", "→", (1, 0, 0)),
    Action("south", "↓", (0, 0, 1)),
    Action("west", "←", (-1, 0, 0)),
    Action("north-east", "↗", (1, 0, -1)),
    Action("south-east", "↘", (1, 0, 1)),
    Action("south-west", "↙", (-1, 0, 1)),
    Action("north-west", "↖", (-1, 0, -1)),
    Action("wait", "○", (0, 0, 0)),
    Action("up", "▲", (0, 1, 0)),
    Action("down", "▼", (0, -1, 0)),
)
OFFSETS = np.array([action.offset for action in ACTIONS], dtype=np.int32)
