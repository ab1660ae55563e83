"""A world seen from straight above, a floor at a time."""

from typing import NamedTuple

import numpy as np

from valuecraft.viewer.space.survey import Survey
from valuecraft.world.arrays import Floats, Ints
from valuecraft.world.blocks import Matter
from valuecraft.world.world import World

NOTHING = -1


class Storey(NamedTuple):
    survey: Survey
    states: Ints  # one a column at the most
    blocks: Ints  # [x, z] → the palette's place for the block that is seen, or NOTHING
    winds: list[tuple[str, Floats]]  # a tag, and where it goes

    @property
    def world(self) -> World:
        return self.survey.world


def storeys(world: World, most: int | None = None) -> list[Storey]:
    """From the ground up; or none, if there are too many. Each state is on the first to show it."""
    survey = Survey(world)
    cuts = (*survey.cuts, None)
    if most is not None and len(cuts) > most:
        return []
    found, unseen, below = [], np.ones(len(world.cells), dtype=bool), 0
    for cut in cuts:
        features, uncovered = survey.floor(cut).features, survey.uncovered(cut)
        respawns, winds, states = features.respawns, features.winds, uncovered[unseen[uncovered]]
        unseen[states] = False
        cells = np.vstack([respawns[respawns[:, 1] > below], world.cells[states]])
        found.append(Storey(survey, states, _blocks_seen(world, slice(below, cut), cells), winds))
        below = cut or 0
    return found


def _blocks_seen(world: World, heights: slice, cells: Ints) -> Ints:
    """The block under each of the cells, and elsewhere any fence at these heights."""
    level = world.level
    is_fence = level.table(lambda block: block.matter == Matter.FENCE)
    fences = np.where(is_fence, np.arange(len(is_fence)), NOTHING).astype(np.int16)
    seen = fences[level.blocks[:, heights]].max(axis=1)
    seen[cells[:, 0], cells[:, 2]] = level.ground(cells)
    return seen
