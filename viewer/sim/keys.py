"""A key, as the simulation is told of it."""

from typing import NamedTuple

ARROWS = {"arrow_up": (0, -1), "arrow_right": (1, 0), "arrow_down": (0, 1), "arrow_left": (-1, 0)}


class Key(NamedTuple):
    name: str  # such as "v", "6", "+", "ctrl+s" or "arrow_up"
    shift: bool = False
    place: str = ""  # its name on a US keyboard, for keys that are played by feel
    is_repeat: bool = False
    text: str = ""  # what was typed; such a key has no name
