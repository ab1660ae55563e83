"""Arrows on the ground. A sheet has a tile for each set of directions."""

import numpy as np

from valuecraft.viewer.drawing import mesh
from valuecraft.viewer.drawing.mesh import WHITE, Quads, Texture
from valuecraft.viewer.space.ground import Ground
from valuecraft.viewer.space.survey import Floor
from valuecraft.viewer.view.field import Field
from valuecraft.world.arrays import Floats
from valuecraft.world.movement import OFFSETS
from valuecraft.world.world import Move

PIXELS, PER_ROW, OUTLINE = 64, 4, 3
YELLOW = (1.0, 0.85, 0.2, 1.0)
# Those that come in pairs: the size of each, how far it is to the right, and its colour.
PAIRED = {
    "old": (0.34, -0.24, (0.55, 0.55, 0.6, 0.9)),
    "new": (0.46, 0.15, YELLOW),
    "wrong": (0.5, -0.17, (1.0, 0.1, 0.08, 1.0)),
    "right": (0.34, 0.25, (0.45, 1.0, 0.4, 1.0)),
}


def of_field(floor: Floor, field: Field, place: tuple[float, float, float], yaw: float) -> Quads:
    """To make room for labels, the arrows can shift towards the camera."""
    size, shift, aside = place
    sine, cosine, parts = np.sin(np.radians(yaw)), np.cos(np.radians(yaw)), []
    for arrows in field.arrows:
        side, right, colour = PAIRED.get(arrows.role, (size, aside, WHITE))
        directions = arrows.directions[floor.choosing]
        counts = directions.sum(axis=1)
        offset = shift * np.array([sine, 0, cosine]) + right * np.array([cosine, 0, -sine])
        centres = floor.centres(floor.choosing[counts > 0], lift=0.03) + offset
        uv = mesh.tile_uv(directions[counts > 0] @ (1, 2, 4, 8), per_row=PER_ROW)
        sides = np.where(counts[counts > 0] > 1, 1.1 * side, side)
        parts.append(mesh.patches(centres, sides, uv, colour))
    return mesh.join(parts)


def meant(ground: Ground, move: Move) -> Quads:
    """The way that a move which slipped was meant to go."""
    centre = ground.centres([move.legs[0].origin], lift=0.04) + OFFSETS[move.action] * 0.55
    return mesh.patches(centre, 0.9, mesh.tile_uv(1 << move.action, per_row=PER_ROW), YELLOW)


def sheet() -> Texture:
    """The bits of a tile's number are north, east, south and west."""
    alone = _pointing_north(tip=9, neck=32, tail=56, head=20, shaft=7)
    short = _pointing_north(tip=3, neck=19, tail=36, head=13, shaft=4)  # from the middle outwards
    long = _pointing_north(tip=6, neck=26, tail=51, head=15, shaft=5)  # for two at a corner
    tiles = np.full((PER_ROW**2, PIXELS, PIXELS), -np.inf)
    for bits in range(1, 16):
        directions = [direction for direction in range(4) if bits >> direction & 1]
        lean = OFFSETS[directions].sum(axis=0)[[2, 0]]
        for direction in directions:
            if len(directions) == 1:
                shape = np.rot90(alone, -direction)
            elif len(directions) == 2 and lean.any():
                aside = 13 * (OFFSETS[direction, [2, 0]] - lean)
                shape = np.roll(np.rot90(long, -direction), aside, axis=(0, 1))
            else:
                shape = np.rot90(short, -direction)
            tiles[bits] = np.maximum(tiles[bits], shape)
    depth = (
        tiles.reshape(PER_ROW, PER_ROW, PIXELS, PIXELS).swapaxes(1, 2).reshape(-1, PER_ROW * PIXELS)
    )
    shades = depth[..., None] + np.array([0.5, 0.5, 0.5, 0.5 + OUTLINE])
    return Texture((255 * shades.clip(0, 1)).astype(np.uint8))


def _pointing_north(tip: int, neck: int, tail: int, head: int, shaft: int) -> Floats:
    """How far inside the arrow each pixel is."""
    y, x = np.indices((PIXELS, PIXELS)) + 0.5
    x = np.abs(x - PIXELS / 2)
    under_slope = ((y - tip) * head - x * (neck - tip)) / np.hypot(head, neck - tip)
    in_head = np.minimum.reduce([under_slope, neck - y, y - tip + 1, head - x + 1])
    in_shaft = np.minimum.reduce([shaft - x, tail - y, y - neck + 4])
    return np.maximum(in_head, in_shaft)
