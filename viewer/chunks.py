"""A level's blocks, meshed a chunk at a time, so that an edit remeshes only what it touched."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from valuecraft.viewer import mesh
from valuecraft.viewer.floors import Floor
from valuecraft.viewer.mesh import Quads
from valuecraft.viewer.voxels import Voxels, appearances

SIDE = 16
SIDE_IN_LARGE_LEVELS = 32  # where more chunks would cost more in every frame than they save


class Chunk(NamedTuple):
    blocks: Quads
    lava: Quads


@lru_cache(maxsize=4)
def chunks(floor: Floor) -> dict[tuple[int, int], Chunk]:
    level = floor.world.level
    looks = appearances(level.palette)[level.blocks]
    width, _, depth = looks.shape
    side = SIDE if width * depth <= 128**2 else SIDE_IN_LARGE_LEVELS
    bordered = np.pad(looks, ((1, 1), (0, 0), (1, 1)))  # a chunk's faces depend on its neighbours
    found = {}
    for x, z in product(range(0, width, side), range(0, depth, side)):
        part = bordered[x : x + side + 2, :, z : z + side + 2]
        part = part[:, : max(1, len(np.trim_zeros(part.max(axis=(0, 2)), "b")))]  # less its sky
        found[x, z] = _meshed(x, z, floor.cut, part.shape, part.tobytes())
    return found


@lru_cache(maxsize=1200)
def _meshed(x: int, z: int, cut: int | None, shape: tuple[int, ...], content: bytes) -> Chunk:
    voxels = Voxels(np.frombuffer(content, np.uint16).reshape(shape), cut, border=1)
    blocks = mesh.join([voxels.fences(), voxels.cubes(chequer=0.09), voxels.water()])
    return Chunk(blocks.moved((x - 1, 0, z - 1)), voxels.lava().moved((x - 1, 0, z - 1)))
