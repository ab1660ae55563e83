"""Blocks → quads: only the exposed faces, darkened where corners keep the light out."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from valuecraft.viewer.drawing import mesh
from valuecraft.viewer.drawing.mesh import CUBE, NORMALS, SQUARE, SUNLIGHT, TOP, Quads
from valuecraft.viewer.drawing.textures import (
    LAVA_BLOCKS,
    PAINTERS,
    PALE,
    PALENESS,
    side_tile,
    tile,
)
from valuecraft.viewer.space.motion import centres_of
from valuecraft.world.arrays import Bools, Floats, Ints
from valuecraft.world.blocks import Block, Matter

OCCLUSION = np.array([1.0, 0.78, 0.64, 0.52])  # by how many blocks crowd a corner
UNDER_COVER = 0.74
CUT_FACE = 0.58
LIQUID_DEPTH = 0.86
# The size of a post, of a rail, and the rails' heights. They are low, to hide no arrow.
FENCE = (0.22, 0.68, 0.22), (0.08, 0.1, 0.08), (0.17, 0.53)
WALL = (0.56, 0.46, 0.56), (0.56, 0.46, 0.56), (0.23,)
SIDES = np.array(list(map(side_tile, PAINTERS)))  # by the tile on top
BARE = np.where(
    np.isin(list(PAINTERS), ("grass", "snow", "path")), tile("dirt"), SIDES
)  # if buried


def appearances(palette: Sequence[Block]) -> Ints:
    """All that meshing needs of each block, as one number: colour, tile and matter. Air is 0."""

    def number(block: Block) -> int:
        look = block.look or ("portal" if block.teleport else block.name)
        paint = max(int(block.colour[1:], 16), 1) if block.colour else 0
        return (
            block.matter
            and paint << 8 | tile("white" if look == "air" else look) << 2 | block.matter
        )

    return np.array(list(map(number, palette)), dtype=np.uint32)


def tinted(looks: Ints, tiles: Ints) -> tuple[Ints, Floats]:
    """The tiles to draw, and RGBA to multiply them by. A block with a colour takes a pale tile."""
    paint = looks >> 8
    if not paint.any():
        return tiles, np.ones((len(tiles), 4))
    rgb = np.minimum((paint[..., None] >> np.array([16, 8, 0]) & 255) / (255 * PALENESS), 1)
    rgba = np.insert(np.where(paint[..., None] > 0, rgb, 1), 3, 1, axis=-1)
    return tiles + PALE * (paint > 0), rgba


class Voxels:
    """The blocks below the height `cut`, ready to be meshed. A `border` is only looked at."""

    def __init__(self, looks: Ints, cut: int | None = None, border: int = 0) -> None:
        self.looks = looks
        self.tiles, matter = np.divmod(looks.astype(np.uint8), 4)
        self.buried = np.pad(matter[:, 1:] == Matter.SOLID, ((0, 0), (0, 1), (0, 0)))
        self.matter = np.pad(matter[:, :cut], 1)  # so that every block has neighbours
        self.solid = self.matter == Matter.SOLID
        self.wanted = np.zeros_like(self.solid)
        self.wanted[1 + border : -1 - border, :, 1 + border : -1 - border] = True
        self.is_lava = np.pad(looks[:, :cut] >> 2 == tile("lava"), 1)

    def cubes(self, chequer: float = 0.0) -> Quads:
        """The solid blocks. Every other top is darker by `chequer`, so that they can be counted."""
        covered = np.logical_or.accumulate(self.solid[:, ::-1], axis=1)[:, ::-1]
        parts = []
        for face, cells in _exposed(self.solid & self.wanted, self.solid):
            tops, buried = self.tiles[tuple(cells.T)], self.buried[tuple(cells.T)]
            light = SUNLIGHT[face] * self._corner_light(cells, face)
            light[_at(covered, cells + NORMALS[face])] *= UNDER_COVER
            if face == TOP:
                light[buried] *= CUT_FACE
                light[(cells[:, 0] + cells[:, 2]) % 2 == 1] *= 1 - chequer
            tiles = np.where(buried, BARE[tops], tops if face == TOP else SIDES[tops])
            tiles, colours = tinted(self.looks[tuple(cells.T)], tiles)
            corners, colours = cells[:, None] + CUBE[face], mesh.shade(light, colours[:, None])
            parts.append(mesh.quads(corners, mesh.tile_uv(tiles), colours))
        return mesh.join(parts)

    def still(self) -> Quads:
        """Every block, with the atlas's lava, which does not move."""
        lava = self._liquid(self.is_lava, lambda cells, tiles: mesh.tile_uv(tiles))
        return mesh.join([self.cubes(), self.water(), lava])

    def lava(self) -> Quads:
        """It has a texture of its own, which moves."""

        def uv(cells: Ints, tiles: Ints) -> Floats:
            return (cells[:, None, [0, 2]] % LAVA_BLOCKS + SQUARE) / LAVA_BLOCKS

        return self._liquid(self.is_lava, uv)

    def water(self) -> Quads:
        return self._liquid(~self.is_lava, lambda cells, tiles: mesh.tile_uv(tiles))

    def _liquid(self, kind: Bools, uv: Callable[[Ints, Ints], Floats]) -> Quads:
        liquid, parts = self.matter == Matter.LIQUID, []
        for face, cells in _exposed(liquid & kind & self.wanted, liquid | self.solid):
            corners = (cells[:, None] + CUBE[face]).astype(np.float32)
            surface = ~_at(liquid, cells + NORMALS[TOP])
            corners[surface, :, 1] -= (1 - LIQUID_DEPTH) * CUBE[face, :, 1]
            tiles, colours = tinted(self.looks[tuple(cells.T)], self.tiles[tuple(cells.T)])
            colours = mesh.shade(1.0 if face == TOP else 0.88, colours[:, None])
            parts.append(mesh.quads(corners, uv(cells, tiles), colours))
        return mesh.join(parts)

    def fences(self) -> Quads:
        """A post in each cell, joined to the fences and blocks beside it.

        A fence with another block's look is a wall or a hedge of it.
        """
        fence = self.matter == Matter.FENCE
        joins = fence | self.solid
        every = np.argwhere(fence & self.wanted) - 1
        wooden = self.tiles[tuple(every.T)] == tile("fence")
        parts = []
        for cells, (post, rail, heights) in ((every[wooden], FENCE), (every[~wooden], WALL)):
            if not len(cells):
                continue
            tiles, colours = tinted(self.looks[tuple(cells.T)], SIDES[self.tiles[tuple(cells.T)]])
            lows = centres_of(cells) - np.multiply(post, (0.5, 0, 0.5))
            parts.append(mesh.boxes(lows, post, tiles[:, None], colours, crop=True))
            which, way = np.nonzero(_at(joins, cells[:, None] + NORMALS[2:]))
            normals = NORMALS[2 + way]
            size = np.where(normals == 0, rail, (1 - post[0]) / 2)
            lows = centres_of(cells[which]) + normals * (1 + post[0]) / 4 - size / 2
            rails = mesh.boxes(lows, size, tiles[which, None], colours[which], crop=True)
            parts += [rails.moved((0, height, 0)) for height in heights]
        return mesh.join(parts)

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
        if face != mesh.BOTTOM and present.any():  # the camera is always above
            neighbour = np.roll(hides, tuple(-normal), axis=(0, 1, 2))
            if len(cells := np.argwhere(present & ~neighbour)):
                yield face, cells - 1
