"""Blocks → quads: only the exposed faces, darkened where corners keep the light out."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from valuecraft.viewer import mesh
from valuecraft.viewer.mesh import CUBE, NORMALS, SQUARE, SUNLIGHT, TOP, Quads
from valuecraft.viewer.textures import LAVA_BLOCKS, side_tile, tile
from valuecraft.world.arrays import Bools, Floats, Ints
from valuecraft.world.blocks import Block, Matter

OCCLUSION = np.array([1.0, 0.78, 0.64, 0.52])  # by how many blocks crowd a corner
UNDER_COVER = 0.74
CUT_FACE = 0.42
LAVA_DEPTH = 0.86
# The size of a post, of a rail, and the rails' heights. They are low, to hide no arrow.
FENCE = (0.22, 0.68, 0.22), (0.08, 0.1, 0.08), (0.17, 0.53)
WALL = (0.56, 0.46, 0.56), (0.56, 0.46, 0.56), (0.23,)
TURF = ("grass", "snow", "path")  # dirt, wherever a block lies on it


class Voxels:
    """The blocks below the height `cut`, ready to be meshed."""

    def __init__(self, blocks: Ints, palette: Sequence[Block], cut: int | None = None) -> None:
        matter = np.array([block.matter for block in palette], dtype=np.uint8)[blocks]
        self.blocks = blocks
        self.looks = [
            block.look or ("portal" if block.teleport else block.name) for block in palette
        ]
        self.buried = np.pad(matter[:, 1:] == Matter.SOLID, ((0, 0), (0, 1), (0, 0)))
        self.matter = np.pad(matter[:, :cut], 1)  # so that every block has neighbours
        self.solid = self.matter == Matter.SOLID

    def cubes(self, chequer: float = 0.0) -> Quads:
        """The solid blocks. Every other top is darker by `chequer`, so that they can be counted."""
        tops, sides = self._tiles()
        bare = np.where(np.isin(self.looks, TURF), tile("dirt"), sides)
        covered = np.logical_or.accumulate(self.solid[:, ::-1], axis=1)[:, ::-1]
        parts = []
        for face, cells in _exposed(self.solid, self.solid):
            kinds, buried = self.blocks[tuple(cells.T)], self.buried[tuple(cells.T)]
            light = SUNLIGHT[face] * self._corner_light(cells, face)
            light[_at(covered, cells + NORMALS[face])] *= UNDER_COVER
            if face == TOP:
                light[buried] *= CUT_FACE
                light[(cells[:, 0] + cells[:, 2]) % 2 == 1] *= 1 - chequer
            tiles = np.where(buried, bare[kinds], (tops if face == TOP else sides)[kinds])
            corners = cells[:, None] + CUBE[face]
            parts.append(mesh.quads(corners, mesh.tile_uv(tiles), mesh.shade(light)))
        return mesh.join(parts)

    def lava(self) -> Quads:
        liquid = self.matter == Matter.LIQUID
        parts = []
        for face, cells in _exposed(liquid, liquid | self.solid):
            corners = (cells[:, None] + CUBE[face]).astype(np.float32)
            surface = ~_at(liquid, cells + NORMALS[TOP])
            corners[surface, :, 1] -= (1 - LAVA_DEPTH) * CUBE[face, :, 1]
            uv = (cells[:, None, [0, 2]] % LAVA_BLOCKS + SQUARE) / LAVA_BLOCKS
            parts.append(mesh.quads(corners, uv, mesh.shade(1.0 if face == TOP else 0.88)))
        return mesh.join(parts)

    def fences(self) -> Quads:
        """A post in each cell, joined to the fences and blocks beside it.

        A fence with another block's look is a wall or a hedge of it.
        """
        fence = self.matter == Matter.FENCE
        joins = fence | self.solid
        wooden = np.array([look == "fence" for look in self.looks])
        parts = []
        for kinds, (post, rail, heights) in ((wooden, FENCE), (~wooden, WALL)):
            cells = np.argwhere(fence) - 1
            cells = cells[kinds[self.blocks[tuple(cells.T)]]]
            tiles = self._tiles()[1][self.blocks[tuple(cells.T)]][:, None]
            lows = mesh.centres_of(cells) - np.multiply(post, (0.5, 0, 0.5))
            parts.append(mesh.boxes(lows, post, tiles, crop=True))
            for normal, height in product(NORMALS[2:], heights):
                joined = _at(joins, cells + normal)
                size = np.where(normal == 0, rail, (1 - post[0]) / 2)
                middles = mesh.centres_of(cells[joined], height) + normal * (1 + post[0]) / 4
                parts.append(mesh.boxes(middles - size / 2, size, tiles[joined], crop=True))
        return mesh.join(parts)

    def _tiles(self) -> tuple[Ints, Ints]:
        looks = ["white" if look == "air" else look for look in self.looks]
        return np.array([tile(look) for look in looks]), np.array(list(map(side_tile, looks)))

    def _corner_light(self, cells: Ints, face: int) -> Floats:
        """Ambient occlusion: each corner is dimmed by the three blocks that may touch it."""
        in_front = (cells + NORMALS[face])[:, None]
        outwards = 2 * CUBE[face] - 1
        one, other = (
            outwards * np.eye(3, dtype=int)[a] for a in np.flatnonzero(NORMALS[face] == 0)
        )
        a, b, between = (_at(self.solid, in_front + way) for way in (one, other, one + other))
        return OCCLUSION[np.where(a & b, 3, a.astype(int) + b + between)]


def _at(padded: Bools, cells: Ints) -> Bools:
    return padded[cells[..., 0] + 1, cells[..., 1] + 1, cells[..., 2] + 1]


def _exposed(present: Bools, hides: Bools) -> Iterator[tuple[int, Ints]]:
    """For each face of a cube, the cells in which it can be seen."""
    for face, normal in enumerate(NORMALS):
        if face != mesh.BOTTOM:  # the camera is always above
            neighbour = np.roll(hides, tuple(-normal), axis=(0, 1, 2))
            yield face, np.argwhere(present & ~neighbour) - 1
