"""The Q overlay: each block in four wedges, with the value of the action that each points along."""

import numpy as np

from valuecraft.viewer.drawing import lettering, mesh
from valuecraft.viewer.drawing.mesh import WHITE, Layer
from valuecraft.viewer.render import labels
from valuecraft.viewer.render.spots import FLOAT, Spots
from valuecraft.viewer.space.survey import Floor
from valuecraft.viewer.view import heat
from valuecraft.viewer.view.field import Field
from valuecraft.world.arrays import Ints
from valuecraft.world.movement import OFFSETS
from valuecraft.world.text import label

SMALLEST = 10  # pixels; with less room than that the wedges speak alone
BEST = (1.0, 0.87, 0.2, 1.0)

_LEFT, _RIGHT = OFFSETS + np.roll(OFFSETS, 1, axis=0), OFFSETS + np.roll(OFFSETS, -1, axis=0)
_WEDGES = (
    np.stack([0 * OFFSETS, 0 * OFFSETS, _RIGHT, _LEFT], axis=1) * 0.43 + OFFSETS[:, None] * 0.03
)


def wedges(floor: Floor, field: Field) -> Layer:
    assert field.scale and field.q is not None
    states = floor.choosing
    centres = floor.centres(states, lift=0.012)
    ground = mesh.patches(centres, 0.96, colours=lettering.INK)
    colours = heat.rgba(field.scale, field.q[states])[:, :, None]
    return Layer(
        mesh.join([ground, mesh.quads(centres[:, None, None] + _WEDGES, colours=colours)]),
        kind="decal",
    )


def numbers(letterings: lettering.Letterings, spots: Spots, field: Field) -> Layer | None:
    """None if they would be too small to read. The best are yellow, and an exit has only one."""
    assert field.q is not None and field.best is not None and field.numbers is not None
    world = spots.floor.world
    if 0.2 * spots.room < SMALLEST:
        return None
    states: Ints = spots.states[~world.ends[spots.states]]
    for decimals in (3, 2) if spots.room > 8 * spots.smallest else (2,):
        texts = [labels.without_zero(label(q, decimals)) for q in field.q[states].ravel().tolist()]
        height = min(0.41 * spots.room / labels.widest(texts), 0.2 * spots.room, spots.height)
        if height >= 1.15 * spots.smallest:
            break
    if height < SMALLEST:
        return None
    across = np.abs(OFFSETS @ spots.camera.axes[0])[:, None]  # numbers are wider than they are high
    centres = spots.over(world.cells[states][:, None] + OFFSETS * (0.31 - 0.045 * across), 0)
    colours = np.where(field.best[states].reshape(-1, 1), BEST, WHITE)
    exits = spots.states[world.ends[spots.states] & ~world.mdp.terminal[spots.states]]
    texts += [labels.without_zero(label(value, decimals)) for value in field.numbers[exits]]
    centres = np.vstack([centres, spots.over(world.cells[exits], FLOAT)])
    colours = np.vstack([colours, np.tile(WHITE, (len(exits), 1))])
    digits = letterings.digits(int(height))
    return digits.layer(digits.write(texts, centres, colours))
