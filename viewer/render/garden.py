"""What lies round a map: a kerb that marks its edge, and an island in the sky."""

import numpy as np
from numpy.random import Generator

from valuecraft.viewer.drawing import mesh
from valuecraft.viewer.drawing.mesh import Layer, Quads, Texture
from valuecraft.viewer.drawing.samples import model
from valuecraft.viewer.drawing.textures import tile
from valuecraft.viewer.render import plants
from valuecraft.viewer.render.land import Land
from valuecraft.world.arrays import Floats
from valuecraft.world.blocks import BLOCKS, Block

KERB = 0.3
MARGIN = 7  # blocks of island round the level, at the most
DEPTH = 6  # and under it
LARGEST_ISLAND = 80  # round a longer level, scenery would be too small to see

_PALETTE = [BLOCKS["air"], *map(Block, ("grass", "stone", "sand", "water"))]
AIR, GRASS, STONE, SAND, WATER = range(len(_PALETTE))


def kerb(width: int, depth: int) -> Quads:
    """The level's sides are walls. A low one says so, and hides nothing."""
    low, size = [], []
    for length, along, sides in (
        (width, (1, 0, 0), (0, 0, depth + KERB)),
        (depth, (0, 0, 1), (width + KERB, 0, 0)),
    ):
        stone = 1 + length // LARGEST_ISLAND  # longer stones round a large level, so fewer
        starts = np.arange(0, length, stone)
        across = np.sign(sides) * KERB
        low += [np.outer(starts, along) - across + side for side in (np.zeros(3), sides)]
        size += [np.outer(np.minimum(stone, length - starts), along) + across + (0, 1.12, 0)] * 2
    walls = mesh.boxes(np.concatenate(low), np.concatenate(size), tile("bricks"), crop=True)
    corners = [(x, 0, z) for x in (-KERB - 0.1, width) for z in (-KERB - 0.1, depth)]
    posts = mesh.boxes(corners, (KERB + 0.1, 1.3, KERB + 0.1), tile("bricks"), crop=True)
    # What is seen through a pit.
    void = mesh.quads(
        mesh.CUBE[mesh.TOP] * (width, 0.02, depth),
        mesh.tile_uv(tile("white")),
        (0.02, 0.02, 0.04, 1),
    )
    return mesh.join([walls, posts, void])


def island(width: int, depth: int, atlas: Texture) -> Land:
    rng = np.random.default_rng([width, depth])
    x, z = np.ogrid[-MARGIN : width + MARGIN, -MARGIN : depth + MARGIN]
    east_west = np.maximum(0, np.maximum(-x, x - width + 1))
    north_south = np.maximum(0, np.maximum(-z, z - depth + 1))
    away = np.hypot(east_west / 2, north_south)  # wider than deep, like the window
    from_pond = np.hypot((x + 3.1) / 1.5, (z - 0.7 * depth + 0.5) / max(1.6, 0.2 * depth))
    narrow = (z >= depth) | ((z < 0) & (east_west == 0))  # which lets the sky into the picture
    shore = np.where(narrow, 1.15, 2.0) + 0.9 * _noise(rng, away.shape, 4)
    land = (away <= shore) | (from_pond < 1.7)

    hill = (
        land
        & (away > 1.2)
        & (_noise(rng, away.shape, 4) > 0.45)
        & (z < depth / 2)
        & (from_pond > 2)
    )
    surface = np.select([away == 0, from_pond < 1, from_pond < 1.5], [GRASS, WATER, SAND], GRASS)
    thickness = np.clip(0.6 + 1.7 * (shore - away) + rng.random(away.shape), 1, DEPTH)
    y = np.arange(-DEPTH, 2)[:, None]
    top = np.select([away == 0, hill], [-1, 1], 0)[:, None]
    blocks = np.select([y > top, y == top, y >= -1], [AIR, surface[:, None], GRASS], STONE)
    blocks *= land[:, None] & (y >= -thickness[:, None])

    corner = np.array([-MARGIN, -DEPTH, -MARGIN])
    lawn = land & (surface == GRASS) & (away > 0)
    columns = np.argwhere(lawn)
    spots = np.insert(columns - MARGIN, 1, 1 + hill[lawn], axis=1)
    roomy = np.isin(east_west, (2, 3)) & (z < depth)
    roots = plants.spread_out(rng.permutation(spots[roomy[lawn]]), gap=3.0)
    beds = spots[(rng.random(len(spots)) < 0.22) & (spots[:, 2] < depth)]
    ground = model(_PALETTE, blocks).moved(corner)
    seen = (ground.corners[..., 1] != 0).any(axis=1)  # not the bed that the level lies on
    return Land(
        Layer(_dimmed(ground.only(seen)), atlas),
        plants.flowers(rng, beds, 0.65),
        plants.wood(roots, 0.5, (width, depth)),
    )


def _dimmed(ground: Quads) -> Quads:
    """Scenery is a little darker than the level, and darker still deep down."""
    light = 0.84 * np.clip(1 + 0.09 * ground.corners[..., 1], 0.4, 1)
    return Quads(ground.corners, ground.uv, mesh.shade(light, ground.colours))


def _noise(rng: Generator, shape: tuple[int, ...], wavelength: int) -> Floats:
    coarse = rng.random([side // wavelength + 2 for side in shape], dtype=np.float32)
    for length in shape:
        along = np.linspace(0, len(coarse) - 1, length)
        coarse = np.array([np.interp(along, range(len(coarse)), line) for line in coarse.T])
    return coarse
