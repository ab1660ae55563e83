"""How each block looks on a flat map, be that in the terminal, in a plot or in plain letters."""

from typing import NamedTuple

from valuecraft.viewer.flat.storeys import Storey
from valuecraft.world.blocks import Block

DARK = "#14213d"


class Look(NamedTuple):
    letter: str
    colour: str = DARK  # where there is no value to colour it by


EMPTY, GROUND, RESPAWN = Look("_", "#eceef2"), Look("."), Look("R")
LOOKS = {
    "goal": Look("G", "#ffd43b"),
    "lava": Look("L", "#d43d0c"),
    "fence": Look("#", "#7b5026"),
    "hole": Look("H"),
    "frozen": Look("F"),
    "water": Look("W"),
    "ice": Look("I"),
}


def look_of(block: Block) -> Look:
    return LOOKS.get(block.name, RESPAWN if block.respawn else GROUND)


def looks_of(storey: Storey) -> list[Look]:
    """A table for `storey.blocks` to index."""
    return [*map(look_of, storey.world.level.palette), EMPTY]  # NOTHING is −1, and so the last
