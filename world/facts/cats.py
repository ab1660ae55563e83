"""Cats walk their loops, a step for each of the Creeper's moves, and it dies if it meets one.

Their value is how many steps they have taken since they were all where they began.
"""

from collections.abc import Sequence
from functools import cache, partial
from math import lcm

import numpy as np

from valuecraft.world.blocks import Cell
from valuecraft.world.compass import BEARINGS, COMPASS
from valuecraft.world.errors import InputError
from valuecraft.world.facts.fact import Clock, Fact, Places
from valuecraft.world.level import Cat, Level
from valuecraft.world.movement import Terrain
from valuecraft.world.text import counted

REST = "."
LETTERS = "".join(side[0].upper() for side in COMPASS)


class Cats(Clock):
    name = short_name = "cats"

    @classmethod
    def is_in(cls, level: Level) -> bool:
        return bool(level.cats)

    @classmethod
    def most_values(cls, level: Level) -> int:
        return lcm(*(len(cat.route) or 1 for cat in level.cats))

    def __init__(self, places: Places) -> None:
        terrain = Terrain(places.level)
        self.loops = [loop_of(cat, places.level, terrain) for cat in places.level.cats]
        self.period = self.n_values = lcm(*map(len, self.loops))
        self._place_at = places.place_at

    def cells(self, value: int) -> list[Cell]:
        return [loop[value % len(loop)] for loop in self.loops]

    @property
    def cause(self) -> str:
        return f"{counted(len(self.loops), 'cat')} on a loop of {self.period:,}"

    def words(self, value: int) -> str:
        return f"{'cats' if len(self.loops) > 1 else 'cat'} at step {value}"

    def value_like(self, other: Fact, value: int) -> int:
        return value % self.period

    def after(self, value: int) -> int:
        return (value + 1) % self.period

    def occupied(self, value: int) -> Sequence[int]:
        return [int(self._place_at[cell]) for cell in self.cells(value)]

    def crossings(self, value: int) -> Sequence[tuple[int, int]]:
        """The Creeper and a cat can't slip past each other."""
        return list(zip(self.occupied(value + 1), self.occupied(value), strict=True))


def loop_of(cat: Cat, level: Level, terrain: Terrain) -> list[Cell]:
    """Where it is before each step. It walks as the Creeper does, with no key and no wind."""
    cells, whose = [cat.start], f"The cat from {_written(cat.start)}"
    if not is_ground(cat.start, level, terrain):
        raise InputError(
            f"{whose} has no ground to stand on. Give the cell for its feet: on a flat map, y is 1."
        )
    if cat.start == level.start:
        raise InputError(f"{whose} begins on the Creeper's start. Move one of them.")
    stepped = cache(partial(step_from, level=level, terrain=terrain))
    for count, letter in enumerate(cat.route, start=1):
        here = cells[-1]
        there = here if letter == REST else stepped(here, letter)
        if there is None or (there == here and letter != REST):
            what = "is blocked" if there else "leaves the ground"
            raise InputError(
                f"{whose} {what} at step {count} ({letter}, from {_written(here)}). "
                "Keep its route on safe, solid ground."
            )
        cells.append(there)
    if (end := cells.pop()) != cat.start:
        east, _, south = np.subtract(cat.start, end).tolist()
        back = "E" * east + "W" * -east + "S" * south + "N" * -south
        mend = (
            f"Add steps that lead back, such as {back}." if 0 < len(back) < 40 else "Lead it back."
        )
        raise InputError(f"{whose} ends its route at {_written(end)}, so it is no loop. {mend}")
    return cells or [cat.start]


def step_from(cell: Cell, letter: str, level: Level, terrain: Terrain) -> Cell | None:
    """The same cell if the step is blocked, and None if it leaves the ground."""
    step = terrain.step(np.array([cell]), BEARINGS[LETTERS.index(letter)])
    x, y, z = step.cells[0].tolist()
    return None if step.fatal[0] or not is_ground((x, y, z), level, terrain) else (x, y, z)


def is_ground(cell: Cell, level: Level, terrain: Terrain) -> bool:
    """Whether a cat can stand there: on a dry floor that does no harm."""
    x, y, z = cell
    if not all(0 <= at < side for at, side in zip(cell, terrain.fits.shape, strict=True)):
        return False
    is_dry = not terrain.liquid[x, y : y + 2, z].any()
    if not (y > 0 and terrain.is_floor[x, y - 1, z] and terrain.fits[cell] and is_dry):
        return False
    block = level.block_under(cell)
    return (block.goal or not block.ends) and not block.respawn


def _written(cell: Cell) -> str:
    return ",".join(map(str, cell))
