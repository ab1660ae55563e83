"""The overlays that lie on the ground: heat and arrows."""

from functools import cache, lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from valuecraft.agents.solve import Solution
from valuecraft.viewer import heat, mesh
from valuecraft.viewer.floors import Floor
from valuecraft.viewer.mesh import Layer, Quads
from valuecraft.world.arrays import Ints
from valuecraft.world.movement import OFFSETS
from valuecraft.world.world import Move

ARROW_PIXELS = 64
ARROWS_PER_ROW = 4
MEANT = (1.0, 0.85, 0.2, 1.0)


def _acting(floor: Floor) -> Ints:
    return floor.states[~floor.world.mdp.terminal[floor.states]]


@lru_cache(maxsize=1)
def heat_tiles(floor: Floor, solution: Solution) -> Layer:
    states = _acting(floor)
    colours = np.insert(heat.value_colours(solution, states), 3, 1, axis=1)
    centres = mesh.centres_of(floor.world.cells[states], lift=0.01)
    return Layer(mesh.patches(centres, 0.88, colours=colours[:, None]), kind="decal")


@lru_cache(maxsize=1)
def arrows(floor: Floor, solution: Solution, labels_above: int, yaw: float) -> Layer:
    """The policy. To make room for labels, the arrows shrink and come towards the camera."""
    states = _acting(floor)
    size, shift = ((0.7, 0), (0.46, 0.2), (0.38, 0.3))[labels_above]
    nearer = shift * np.array([np.sin(np.radians(yaw)), 0, np.cos(np.radians(yaw))])
    centres = mesh.centres_of(floor.world.cells[states], lift=0.03) + nearer
    uv = mesh.tile_uv(1 << solution.policy[states], per_row=ARROWS_PER_ROW)
    return arrow_layer(mesh.patches(centres, size, uv))


def meant_arrow(move: Move) -> Quads:
    """The way that a move which slipped was meant to go."""
    centre = mesh.centres_of(move.origin, lift=0.04) + OFFSETS[move.action] * 0.55
    return mesh.patches(centre, 0.9, mesh.tile_uv(1 << move.action, per_row=ARROWS_PER_ROW), MEANT)


def arrow_layer(quads: Quads) -> Layer:
    return Layer(quads, _arrow_sheet(), "decal", smooth=True)


@cache
def _arrow_sheet() -> Image.Image:
    """A tile for each set of directions, whose bits are north, east, south and west."""
    side = ARROW_PIXELS
    outline = np.array([(32, 9), (52, 32), (39, 32), (39, 56), (25, 56), (25, 32), (12, 32)])
    north = Image.new("L", (side * 4, side * 4))
    ImageDraw.Draw(north).polygon((outline * 4).ravel().tolist(), fill=255)
    north = north.reduce(4)
    shapes = Image.new("L", (side * ARROWS_PER_ROW,) * 2)
    for direction in range(4):
        row, column = divmod(1 << direction, ARROWS_PER_ROW)
        shapes.paste(255, (column * side, row * side), north.rotate(-90 * direction))
    edges = shapes.filter(ImageFilter.BoxBlur(4)).point(lambda level: min(255, level * 7))
    return Image.merge("RGBA", (shapes, shapes, shapes, edges))
