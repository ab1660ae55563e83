"""The Q overlay: each block in parts, with the value of the action that each lies towards.

With straight ways alone they are wedges. With diagonals or waiting they are a grid of three by
three. A ladder has no floor to divide, so each rung gets a line of glyphs and numbers.
"""

from typing import NamedTuple

import numpy as np

from valuecraft.viewer.drawing import lettering, mesh
from valuecraft.viewer.drawing.digits import DIGIT_CHARACTERS
from valuecraft.viewer.drawing.mesh import WHITE, Layer, Quads
from valuecraft.viewer.render import labels
from valuecraft.viewer.render.spots import FLOAT, Spots
from valuecraft.viewer.space.survey import Floor
from valuecraft.viewer.view import heat
from valuecraft.viewer.view.field import Field
from valuecraft.world.arrays import Floats, Ints
from valuecraft.world.moves import ACTIONS, WALKS, Action
from valuecraft.world.text import label
from valuecraft.world.world import World

SMALLEST = 10  # pixels; with less room than that the wedges speak alone
BEST = (1.0, 0.87, 0.2, 1.0)
PITCH, GAP = 0.31, 0.02  # of a grid
CHARACTERS = frozenset(DIGIT_CHARACTERS) | {action.glyph for action in ACTIONS}


class Part(NamedTuple):
    """Of a block, measured from its middle."""

    corners: Floats
    centre: Floats


def wedges(floor: Floor, field: Field) -> Layer:
    assert field.scale and field.q is not None
    world = floor.world
    states = floor.choosing[~world.terrain.on_ladder(world.cells[floor.choosing])]
    centres = floor.centres(states, lift=0.012)
    ground = mesh.patches(centres, 0.96, colours=lettering.INK)
    place, action = np.nonzero(world.mdp.valid[states])
    corners = np.array([part.corners for part in _parts(world)], np.float32)[action]
    colours = heat.rgba(field.scale, field.q[states[place], action])[:, None]
    parts = mesh.quads(centres[place, None] + corners, colours=colours)
    return Layer(mesh.join([ground, parts]), kind="decal")


def numbers(letterings: lettering.Letterings, spots: Spots, field: Field) -> Layer | None:
    """None if they would be too small to read. The best are yellow, and an exit has only one."""
    assert field.q is not None and field.best is not None and field.numbers is not None
    world = spots.floor.world
    width, most = (0.41, 0.2) if _has_wedges(world) else (PITCH, 0.16)
    if most * spots.room < SMALLEST:
        return None
    choosing: Ints = spots.states[~world.ends[spots.states]]
    on_ladder = world.terrain.on_ladder(world.cells[choosing])
    place, actions = np.nonzero(world.mdp.valid[choosing] & ~on_ladder[:, None])
    states = choosing[place]
    for decimals in (3, 2) if spots.room > 8 * spots.smallest else (2,):
        texts = [labels.without_zero(label(q, decimals)) for q in field.q[states, actions].tolist()]
        height = min(width * spots.room / labels.widest(texts), most * spots.room, spots.height)
        if height >= 1.15 * spots.smallest:
            break
    if height < SMALLEST:
        return None
    offsets = np.array([part.centre for part in _parts(world)])[actions]
    if _has_wedges(world):  # numbers are wider than they are high
        offsets *= 1 - 0.47 * np.abs(offsets @ spots.camera.axes[0])[:, None]
    centres = spots.over(world.cells[states] + offsets, 0)
    colours = np.where(field.best[states, actions, None], BEST, WHITE)
    exits = spots.states[world.ends[spots.states] & ~world.mdp.terminal[spots.states]]
    texts += [labels.without_zero(label(value, decimals)) for value in field.numbers[exits]]
    centres = np.vstack([centres, spots.over(world.cells[exits], FLOAT)])
    colours = np.vstack([colours, np.tile(WHITE, (len(exits), 1))])
    if not on_ladder.any():
        digits = letterings.digits(int(height))
        return digits.layer(digits.write(texts, centres, colours))
    letters = letterings.words(round(1.15 * height), CHARACTERS)  # the digits have no glyphs
    apart = _apart(spots, choosing[on_ladder], letters.height + letters.edge)
    rungs = [_rung(letters, spots, field, state) for state in apart]
    return letters.layer(letters.write(texts, centres, colours), *rungs)


def _apart(spots: Spots, states: Ints, line: int) -> list[int]:
    """From above, the rungs of a ladder are in one place. The nearest has its line."""
    pixels = spots.over(spots.floor.world.cells[states], 0)
    gaps = np.abs(pixels[:, None] - pixels) / (6 * line, line)
    kept: list[int] = []
    for place in range(len(states)):
        if (gaps[place, kept].max(axis=1) >= 1).all():
            kept.append(place)
    return [int(states[place]) for place in kept]


def _rung(letters: lettering.Lettering, spots: Spots, field: Field, state: int) -> Quads:
    """Up and down; and the way off, if that is best."""
    assert field.q is not None and field.best is not None
    world, q, best = spots.floor.world, field.q[state], field.best[state]
    shown = sorted({int(q.argmax()), *(a for a, way in enumerate(world.actions) if way.climbs)})
    texts = [world.actions[a].glyph + labels.without_zero(label(q[a], 2)) for a in shown]
    sizes, middle = letters.sizes(texts), spots.over(world.cells[[state]], 0)
    across = sizes[:, 0].cumsum() - (sizes[:, 0] + sizes[:, 0].sum()) / 2
    whole = np.array([[sizes[:, 0].sum() + letters.height / 2, sizes[0, 1]]])
    words = letters.write(
        texts, middle + np.outer(across, (1, 0)), np.where(best[shown, None], BEST, WHITE)
    )
    return mesh.join([letters.pills(middle, whole, lettering.INK), words])


def _has_wedges(world: World) -> bool:
    return all(action in WALKS[:4] or action.climbs for action in world.actions)


def _parts(world: World) -> list[Part]:
    return list(map(_wedge if _has_wedges(world) else _square, world.actions))


def _wedge(action: Action) -> Part:
    way = np.array(action.offset)
    right = way[::-1] * (-1, 0, 1)
    return Part(
        np.array([0 * way, 0 * way, way + right, way - right]) * 0.43 + way * 0.03, way * 0.31
    )


def _square(action: Action) -> Part:
    centre = np.array(action.offset) * PITCH
    return Part(mesh.patches(centre, PITCH - GAP).corners[0], centre)
