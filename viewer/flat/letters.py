"""A flat map with a letter for each block, as Gymnasium's toy-text environments draw theirs."""

import numpy as np

from valuecraft.viewer.flat.looks import NOTHING, looks_of
from valuecraft.viewer.flat.storeys import Storey, storeys
from valuecraft.world.world import World

CREEPER = "\x1b[30;42mC\x1b[0m"  # on green


class LetterMap:
    """The floors are spelt out once, since only the Creeper moves."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._floors: list[list[str]] = []
        self._floor_of = np.zeros(len(world.cells), dtype=np.int32)
        for number, storey in enumerate(storeys(world)):
            self._floors.append(_rows(storey))
            self._floor_of[storey.states] = self._floor_of[storey.rungs] = number

    def with_creeper(self, state: int) -> str:
        """The floor that it is on."""
        x, _, z = self._world.cell(state)
        rows = self._floors[self._floor_of[state]].copy()
        rows[z] = rows[z][:x] + CREEPER + rows[z][x + 1 :]
        return "\n".join(rows)


def _rows(storey: Storey) -> list[str]:
    letters = np.array([look.letter for look in looks_of(storey.world.level)], dtype="S1")
    seen = np.where(storey.fixtures == NOTHING, storey.blocks, storey.fixtures)
    return [row.tobytes().decode() for row in letters[seen.T]]
