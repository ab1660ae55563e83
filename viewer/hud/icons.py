"""Small pictures of blocks and levels: their own quads, flattened onto the screen."""

from dataclasses import replace

import numpy as np

from valuecraft.viewer.drawing import mesh
from valuecraft.viewer.drawing.mesh import Quads
from valuecraft.viewer.drawing.samples import model, sample_of
from valuecraft.viewer.drawing.textures import tile
from valuecraft.viewer.space.camera import Box, Orbit
from valuecraft.viewer.view.panels import Miniature
from valuecraft.world.blocks import Block


def flattened(icon: Block | Miniature | str) -> Quads:
    if isinstance(icon, Miniature):
        return _seen(model(icon.palette, icon.blocks), Orbit(yaw=12, pitch=52))
    if isinstance(icon, Block):
        return _seen(sample_of(icon, with_arms=True), Orbit(yaw=35, pitch=28))
    return mesh.rectangles((0, 0), (1, 1), mesh.tile_uv(tile(icon)))


def _seen(quads: Quads, orbit: Orbit) -> Quads:
    """The faces that are turned to the eye, the lowest and furthest first."""
    seen = quads.corners @ orbit.axes().T
    one, other = seen[:, 1] - seen[:, 0], seen[:, 3] - seen[:, 0]
    facing = np.flatnonzero(one[:, 0] * other[:, 1] > one[:, 1] * other[:, 0])
    order = facing[np.argsort(-seen[facing, :, 2].mean(axis=1))]
    return replace(quads, corners=(seen * (1, -1, 0)).astype(np.float32)).only(order)


def fitted(flat: Quads, box: Box) -> Quads:
    if not len(flat):
        return flat
    low, high = flat.corners.min(axis=(0, 1)), flat.corners.max(axis=(0, 1))
    scale = np.min(np.divide(box[2:], (high - low)[:2]))
    middle = box.left + box.width / 2, box.top + box.height / 2, 0
    return replace(flat, corners=(flat.corners - (low + high) / 2) * scale).moved(middle)
