"""What surrounds a level: a kerb that marks its edge, an island in the sky, trees and clouds."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from valuecraft.viewer.drawing import mesh
from valuecraft.viewer.drawing.mesh import Layer, Quads
from valuecraft.viewer.drawing.textures import tile
from valuecraft.viewer.drawing.voxels import Voxels, appearances
from valuecraft.viewer.space.camera import Camera
from valuecraft.viewer.space.motion import centres_of
from valuecraft.world.arrays import Floats, Ints
from valuecraft.world.blocks import BLOCKS, Block

KERB = 0.3
MARGIN = 7  # blocks of island round the level, at the most
DEPTH = 6  # and under it
LARGEST_ISLAND = 80  # round a longer level, scenery would be too small to see
SKY = ((0.36, 0.60, 0.98, 1.0), (0.76, 0.87, 1.0, 1.0))
PLAIN_SKY = ((0.09, 0.11, 0.16, 1.0),) * 2

_NAMES = ("air", "grass", "stone", "sand", "log", "leaves")
_LOOKS = appearances([*(BLOCKS[name] for name in _NAMES), Block("water")])
AIR, GRASS, STONE, SAND, LOG, LEAVES, WATER = range(len(_LOOKS))


@dataclass(frozen=True, eq=False)
class Island:
    ground: Quads
    plants: Quads
    trees: tuple[Quads, ...]
    tree_tops: Floats  # (n, 3)
    level_size: tuple[int, int]


def trees_in_the_way(island: Island, camera: Camera) -> tuple[bool, ...]:
    """For each tree, whether it stands between the camera and the level."""
    rays = island.tree_tops - camera.eye
    drops = np.maximum(island.tree_tops[:, 1:2] - 1, 0) / np.maximum(-rays[:, 1:2], 1e-3)
    along = np.linspace(0, 1, 8)[:, None, None]
    shadows = (island.tree_tops + along * drops * rays)[..., [0, 2]]
    over_level = (shadows > -1) & (shadows < np.add(island.level_size, 1))
    return tuple(np.ravel(over_level.all(axis=2).any(axis=0)))


def forest(island: Island, hidden: tuple[bool, ...]) -> Quads:
    return mesh.join(tree for tree, hide in zip(island.trees, hidden, strict=True) if not hide)


def kerb(width: int, depth: int, floored: bool) -> Quads:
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
    return mesh.join([walls, posts, void] if floored else [walls, posts])


def island(width: int, depth: int) -> Island:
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
    roots = _spread_out(rng.permutation(spots[roomy[lawn]]), gap=3.0)
    plants = _plants(rng, spots[(rng.random(len(spots)) < 0.22) & (spots[:, 2] < depth)])
    ground = Voxels(_LOOKS[blocks]).cubes().moved(corner)
    seen = (ground.corners[..., 1] != 0).any(axis=1)  # not the bed that the level lies on
    ground = _dimmed(ground.only(seen))
    return Island(
        ground,
        plants,
        tuple(map(_tree().moved, roots)),
        centres_of(roots, lift=3),
        (width, depth),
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


def _spread_out(spots: Ints, gap: float) -> Ints:
    chosen = spots[:1]
    for spot in spots[1:]:
        if np.linalg.norm(chosen - spot, axis=1).min() >= gap:
            chosen = np.vstack([chosen, spot])
    return chosen


def _tree() -> Quads:
    """An oak at half size, so that whole ones fit beside the level."""
    blocks = np.full((5, 8, 5), AIR)
    blocks[1:-1, 4:6] = blocks[:, 4:6, 1:-1] = blocks[1:-1, 6, 1:-1] = LEAVES
    blocks[2, 7, 1:-1] = blocks[1:-1, 7, 2] = LEAVES
    blocks[2, :4, 2] = LOG
    oak = Voxels(_LOOKS[blocks]).cubes().moved((-1.5, 0, -1.5))
    shadow = mesh.patches((0.5, 0.01, 0.5), 1, mesh.tile_uv(tile("grass")), mesh.shade(0.6))
    return mesh.join([replace(oak, corners=oak.corners / 2), shadow])


def _plants(rng: Generator, spots: Ints) -> Quads:
    """Each is two crossed pictures, seen from both sides."""
    upright = mesh.CUBE[mesh.SOUTH]
    across = [
        np.column_stack([upright[:, :2], ends]) for ends in (upright[:, 0], 1 - upright[:, 0])
    ]
    cross = (np.array([*across, *(quad[[1, 0, 3, 2]] for quad in across)]) - (0.5, 0, 0.5)) * 0.5
    places = centres_of(spots) + rng.uniform(-0.15, 0.15, (len(spots), 3)) * (1, 0, 1)
    kinds = rng.choice([tile(name) for name in ("tuft", "tuft", "poppy", "daisy")], (len(spots), 1))
    return mesh.quads(places[:, None, None] + cross * (1, 1.5, 1), mesh.tile_uv(kinds))


@dataclass(frozen=True, eq=False)
class Clouds:
    quads: Quads  # as they would be at x = 0
    starts: Floats  # the x of each quad's cloud
    span: float


def clouds(width: int, depth: int) -> Clouds:
    """They drift under the island, where they can hide nothing."""
    unit = max(1.0, max(width, depth) / 14)
    rng = np.random.default_rng(3)
    grid = np.indices((10, 1, 10)).reshape(3, -1).T
    places = ((grid - (5, 0, 5) + rng.random(grid.shape) * 0.7) * (13, 3, 11) - (0, 16, 0)) * unit
    sizes = rng.integers((3, 1, 2), (7, 2, 4), grid.shape) * (1, 0.6, 1) * unit
    puffs = places + sizes * rng.choice([-0.4, 0.6], grid.shape) * (1, 0, 1) - (0, 0.01, 0)
    places, sizes = np.vstack([places, puffs]), np.vstack([sizes, sizes * (0.7, 1, 0.8)])
    cloud = mesh.boxes(places * (0, 1, 1) + (width / 2, 0, depth / 2), sizes, 0)
    hazy = cloud.colours + (1 - cloud.colours) * np.array([0.35, 0.55, 0.95, 0], np.float32)
    return Clouds(replace(cloud, colours=hazy), places[:, :1].repeat(6, axis=0), 130 * unit)


def drifted(clouds: Clouds, time: float) -> Quads:
    corners = clouds.quads.corners.copy()
    corners[..., 0] += (clouds.starts + time * clouds.span / 700) % clouds.span - clouds.span / 2
    return replace(clouds.quads, corners=corners)


def sky(camera: Camera, plain: bool) -> Layer:
    top, bottom = PLAIN_SKY if plain else SKY
    corners = camera.eye + camera.rays(mesh.SQUARE * camera.size) * camera.far * 0.9
    return Layer(mesh.quads(corners, colours=[bottom, bottom, top, top]))
