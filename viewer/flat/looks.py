"""How each block looks on a flat map, be that in the terminal, in a plot or in plain letters."""

from typing import NamedTuple

from valuecraft.world.blocks import Block
from valuecraft.world.level import Level

DARK = "#14213d"


class Look(NamedTuple):
    letter: str
    colour: str = DARK  # where there is no value to colour it by


WALL, NOTHING = -2, -1  # in place of a block, and so the last two in a table
EMPTY, GROUND, RESPAWN = Look("_", "#eceef2"), Look("."), Look("R")
LOOKS = {
    "goal": Look("G", "#ffd43b"),
    "lava": Look("L", "#d43d0c"),
    "fence": Look("#", "#7b5026"),
    "gate": Look("#", "#7b5026"),
    "wall": Look("#", "#6b7078"),
    "iron door": Look("#", "#a9b0ba"),
    "door": Look("D"),
    "open gate": Look("D"),
    "trapdoor": Look("T"),
    "open trapdoor": Look("T"),
    "ladder": Look("="),
    "vine": Look("="),
    "hole": Look("H"),
    "frozen": Look("F"),
    "water": Look("W"),
    "ice": Look("I"),
}
UNDER_A_THING = "#fbf3dc"
THINGS = {
    "key": Look("K", "#ffc21f"),
    "coin": Look("$", "#ffd43b"),
    "shut door": Look("+", "#c9ced6"),
    "open door": Look("D", "#c9ced6"),
    "cat": Look("@", "#f08a24"),
}


def look_of(block: Block) -> Look:
    return LOOKS.get(block.name, RESPAWN if block.respawn else GROUND)


def looks_of(level: Level) -> list[Look]:
    """A table for a storey's `blocks` to index."""
    return [*map(look_of, level.palette), LOOKS["wall"], EMPTY]
