"""Every version that a level has had, for undo and redo."""

from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np

from valuecraft.levels.soundness import check_edit
from valuecraft.world.arrays import Ints
from valuecraft.world.level import Level, Rules


class _Kept(NamedTuple):
    """A version, with only the blocks that differ from the next, so that all can be kept."""

    version: int
    level: Level
    places: Ints | None  # of those blocks; None if the two are of different sizes


class History:
    def __init__(self, level: Level) -> None:
        self.level, self.version = level, 0
        self.past: list[_Kept] = []
        self.future: list[_Kept] = []
        self._before_stroke = level, 0
        self._versions = count(1)

    def change(self, level: Level, same_stroke: bool = False) -> None:
        """A change in the `same_stroke` as the last is undone together with it.

        One that would leave a level which can't be opened raises an InputError, and is not made.
        """
        check_edit(self.level, level)
        if same_stroke:
            self.past.pop()
        else:
            self._before_stroke = self.level, self.version
        self.past.append(_kept(*self._before_stroke, beside=level))
        self.future.clear()
        self.level, self.version = level, next(self._versions)

    def swap_rules(self, rules: Rules) -> None:
        """In every version that has the present ones, so that no undo takes them back."""
        for versions in (self.past, self.future):
            for place, kept in enumerate(versions):
                if kept.level.rules == self.level.rules:
                    versions[place] = kept._replace(level=replace(kept.level, rules=rules))
        self.level = replace(self.level, rules=rules)

    def undo(self) -> None:
        self._travel(self.past, self.future)

    def redo(self) -> None:
        self._travel(self.future, self.past)

    def _travel(self, to: list[_Kept], away_from: list[_Kept]) -> None:
        if not to:
            return
        version, level, places = to.pop()
        if places is not None:
            blocks = self.level.blocks.astype(level.blocks.dtype, order="C")
            blocks.ravel()[places] = level.blocks
            level = replace(level, blocks=blocks)
        away_from.append(_kept(self.level, self.version, level, places))
        self.level, self.version = level, version


def _kept(level: Level, version: int, beside: Level, places: Ints | None = None) -> _Kept:
    if level.blocks.shape != beside.blocks.shape:
        return _Kept(version, level, None)
    if places is None:
        places = _differences(level.blocks.ravel(), beside.blocks.ravel())
    changed = level.blocks.take(places)
    return _Kept(version, replace(level, blocks=changed), places)


def _differences(one: Ints, other: Ints, piece: int = 1 << 16) -> Ints:
    """A piece at a time: getting memory for it all at once takes longer than comparing."""
    starts = range(0, len(one), piece)
    return np.concatenate(
        [at + np.flatnonzero(one[at:][:piece] != other[at:][:piece]) for at in starts]
    )
