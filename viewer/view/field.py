"""What lies over the cells: numbers, colours and arrows. Every array is by state."""

from dataclasses import dataclass
from typing import Literal

from valuecraft.viewer.space.survey import Floor
from valuecraft.viewer.view.heat import Scale
from valuecraft.world.arrays import Bools, Floats


@dataclass(frozen=True, eq=False)
class Arrows:
    directions: Bools  # [state, action]
    role: Literal["policy", "old", "new", "wrong", "right"] = "policy"


@dataclass(frozen=True, eq=False)
class Field:
    floor: Floor
    numbers: Floats | None = None  # NaN where there is none
    scale: Scale | None = None  # of their colours
    colours: Literal["none", "tiles", "columns", "wedges"] = "none"
    writes_numbers: bool = False
    has_signs: bool = False  # gains get a +
    q: Floats | None = None  # [state, action], for the wedges
    best: Bools | None = None
    arrows: tuple[Arrows, ...] = ()
    names: bool = False
    rewards: bool = False
    changed: Bools | None = None  # a moment ago
    wrong: Bools | None = None
