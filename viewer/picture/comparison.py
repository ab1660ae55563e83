"""Two answers side by side: before and after an edit, or a guess and the exact one."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from valuecraft.agents.analysis.scorecard import Scorecard
from valuecraft.viewer.picture import decals, labels, lettering, mesh
from valuecraft.viewer.picture.floors import Floor
from valuecraft.viewer.picture.mesh import WHITE, Layer
from valuecraft.viewer.sim.solved import Solved
from valuecraft.world.arrays import Bools, Floats
from valuecraft.world.text import label
from valuecraft.world.world import NO_STATE

BETTER, WORSE = np.array([0.1, 0.45, 0.95]), np.array([0.75, 0.1, 0.35])
OLD_ARROW = (0.55, 0.55, 0.6, 0.9)
WRONG, RIGHT = (1.0, 0.1, 0.08, 1.0), (0.45, 1.0, 0.4, 1.0)
TURNED = (1.0, 0.85, 0.2, 1.0)


class Changes(NamedTuple):
    """For each state with a cell. A state that is new has not changed."""

    values: Floats
    turned: Bools
    old_arrows: Bools


@lru_cache(maxsize=1)
def changes(before: Solved, after: Solved) -> Changes:
    count = len(after.world.cells)
    was = before.world.states_like(after.world)
    known = (was != NO_STATE) & ~before.world.ends[was] & ~after.world.ends
    old, new = before.solution.values[was], after.solution.values[:count]
    differs = known & ~np.isclose(old, new, rtol=1e-9, atol=0)
    old_arrows = before.solution.arrows[was]
    turned = known & (old_arrows != after.solution.arrows[:count]).any(axis=1)
    return Changes(np.subtract(new, old, out=np.zeros(count), where=differs), turned, old_arrows)


@lru_cache(maxsize=1)
def tiles(floor: Floor, before: Solved, after: Solved) -> Layer:
    """Blue for better and red for worse, the deeper the larger the change."""
    gains = changes(before, after).values[floor.choosing]
    cells, gains = floor.world.cells[floor.choosing[gains != 0]], gains[gains != 0]
    sizes = np.abs(gains)
    depth = (
        0.35 + 0.65 * np.minimum(sizes / sizes[np.isfinite(sizes)].max(initial=1e-300), 1)[:, None]
    )
    colours = 1 + depth * (np.where(gains[:, None] > 0, BETTER, WORSE) - 1)
    quads = mesh.patches(
        floor.centres(cells, 0.01), 0.9, colours=np.insert(colours, 3, 1, axis=1)[:, None]
    )
    return Layer(quads, kind="decal")


@lru_cache(maxsize=1)
def arrows(floor: Floor, before: Solved, after: Solved, yaw: float) -> Layer:
    """Only those that turned: the old one small and grey, and the new one beside it in yellow."""
    change = changes(before, after)
    states = floor.choosing[change.turned[floor.choosing]]
    right = _to_the_right(yaw)
    centres = floor.centres(floor.world.cells[states], 0.03) + 0.22 * np.cross(right, (0, 1, 0))
    old = decals.arrow_patches(centres - 0.24 * right, 0.34, change.old_arrows[states], OLD_ARROW)
    new = decals.arrow_patches(centres + 0.15 * right, 0.46, after.solution.arrows[states], TURNED)
    return decals.arrow_layer(mesh.join([old, new]))


@lru_cache(maxsize=1)
def marked_arrows(floor: Floor, card: Scorecard, size: float, shift: float, yaw: float) -> Layer:
    """A wrong arrow is red, with the right one small and green beside it."""
    states, right = floor.choosing, _to_the_right(yaw)
    centres = floor.centres(floor.world.cells[states], 0.03) + shift * np.cross(right, (0, 1, 0))
    wrong, guessed, best = card.wrong[states], card.guess.arrows[states], card.exact.best[states]
    fine = decals.arrow_patches(centres[~wrong], size, guessed[~wrong], WHITE)
    marked = decals.arrow_patches(centres[wrong] - 0.17 * right, 0.5, guessed[wrong], WRONG)
    mended = decals.arrow_patches(centres[wrong] + 0.25 * right, 0.34, best[wrong], RIGHT)
    return decals.arrow_layer(mesh.join([fine, marked, mended]))


def _to_the_right(yaw: float) -> Floats:
    return np.array([np.cos(np.radians(yaw)), 0, -np.sin(np.radians(yaw))])


@lru_cache(maxsize=1)
def numbers(spots: labels.Spots, before: Solved, after: Solved) -> labels.Labels:
    gains = changes(before, after).values[spots.states]
    texts = [
        "+" * (gain > 0) + labels.without_zero(label(gain)) for gain in gains[gains != 0].tolist()
    ]
    height = np.clip(0.86 * spots.room / labels.widest(texts), 0.85 * spots.smallest, spots.height)
    centres = spots.over(spots.floor.world.cells[spots.states[gains != 0]], labels.FLOAT)
    return labels.write(lettering.digits(int(height)), texts, centres, WHITE)
