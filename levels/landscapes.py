"""Seeded shapes for generated levels: arrays of symbols [x, y, z], with no start or goal."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from valuecraft.world.arrays import Bools, Floats

Symbols = NDArray[np.bytes_]

LEGEND = {"d": "dirt", "s": "sand", "n": "snow", "o": "log", "e": "leaves"}
SEA_LEVEL, HIGHEST_HILL, CAVE_HEIGHT = 3, 11, 14


def maze_walls(side: int, rng: Generator) -> Bools:
    """A depth-first maze. Its rooms are the cells with even coordinates."""
    rooms = (side + 1) // 2
    walls = np.ones((side, side), dtype=bool)
    walls[::2, ::2] = False
    stride = rooms + 2
    seen = np.pad(np.zeros((rooms, rooms), dtype=bool), 1, constant_values=True).ravel().tolist()
    draws = iter(rng.random(rooms * rooms).tolist())
    trail, doors = [stride + 1], []
    seen[trail[0]] = True
    while trail:
        here = trail[-1]
        if ways := [
            to for to in (here - 1, here + 1, here - stride, here + stride) if not seen[to]
        ]:
            trail.append(there := ways[int(next(draws) * len(ways))])
            seen[there] = True
            doors.append((here // stride + there // stride - 2, here % stride + there % stride - 2))
        else:
            trail.pop()
    walls[tuple(np.reshape(doors, (-1, 2)).astype(int).T)] = False
    return walls


def maze(side: int, rng: Generator) -> Symbols:
    return np.where(maze_walls(side, rng), b"#", b".")[:, None]


def lake(side: int, rng: Generator) -> Symbols:
    return np.where(rng.random((side, 1, side)) < 0.07, b"H", b"F")


def terrain(side: int, rng: Generator) -> Symbols:
    """Hills with snowy peaks, lakes with beaches, pools of lava, and woods."""
    scale = min(28, max(7, side / 2.5))
    relief = _noise(rng, (side, side), scale) + 0.35 * _noise(rng, (side, side), scale / 2.7)
    tallest = min(HIGHEST_HILL, SEA_LEVEL + 2 + side // 8)
    ranks = np.interp(relief, np.quantile(relief, [0, 0.16, 0.55, 0.9, 1]), [0.1, 1, 1.25, 1.7, 2])
    ground = np.interp(ranks, [0, 1, 2], [0, SEA_LEVEL, tallest + 0.99]).astype(np.int8)
    peak = ground - HIGHEST_HILL
    surface = np.select(
        [relief < np.quantile(relief, 0.22), peak > -2, peak > -4], [b"s", b"n", b"X"], b"."
    )
    heat = _noise(rng, (side, side), 5)
    level_ground = np.all(
        [np.roll(ground, by, axis) >= ground for by in (-1, 1) for axis in (0, 1)], axis=0
    )
    surface[(heat > np.quantile(heat, 0.965)) & (surface == b".") & level_ground] = b"L"

    depth = ground[:, None] - np.arange(tallest + 6, dtype=np.int8)[:, None]
    under = np.where(np.isin(surface, [b"X", b"n"]), b"X", b"d")[:, None]
    blocks = np.select([depth == 0, depth > 2, depth > 0], [surface[:, None], b"X", under], b"_")
    blocks[:, : SEA_LEVEL + 1][depth[:, : SEA_LEVEL + 1] < 0] = b"W"

    woods = _noise(rng, (side, side), scale)
    plots = np.zeros((side, side), dtype=bool)
    plots[2:-2:5, 2:-2:5] = True
    x, z = np.nonzero(plots & (rng.random(plots.shape) < 0.4 + 0.55 * woods))
    x, z = x + rng.integers(-1, 2, len(x)), z + rng.integers(-1, 2, len(z))
    x, z = (along[surface[x, z] == b"."] for along in (x, z))
    y = ground[x, z].astype(int)
    for east, up, south in np.ndindex(3, 2, 3):
        if up == 0 or east == 1 or south == 1:
            blocks[x + east - 1, y + 4 + up, z + south - 1] = b"e"
    for up in range(1, 4):
        blocks[x, y + up, z] = b"o"
    return blocks


def caves(side: int, rng: Generator) -> Symbols:
    """Winding caverns in a block of stone, with lava in their depths."""
    hollow = _noise(rng, (side, CAVE_HEIGHT, side), (7, 6, 7))
    blocks = np.where(hollow > np.quantile(hollow, 0.45), b"_", b"X")
    blocks[:, 0] = b"X"
    deep = (hollow[:, 1] > np.quantile(hollow, 0.88)) & (blocks[:, 1] == b"_")
    blocks[:, 0][deep] = b"L"
    blocks[:, -2], blocks[:, -1] = b"d", b"."
    return blocks


def _noise(rng: Generator, shape: tuple[int, ...], wavelength: float | tuple[float, ...]) -> Floats:
    """Smooth, and mostly between −1 and 1."""
    noise: Floats = rng.standard_normal(
        [int(n / w) + 2 for n, w in np.broadcast(shape, wavelength)], dtype=np.float32
    )
    for axis, (length, wave) in enumerate(np.broadcast(shape, wavelength)):
        part, knot = np.modf(np.arange(length, dtype=np.float32) / np.float32(wave))
        blend = np.expand_dims(part * part * (3 - 2 * part), tuple(range(1, len(shape) - axis)))
        low, high = (noise.take(knot.astype(int) + step, axis) for step in (0, 1))
        noise = low + (high - low) * blend
    return noise * 0.6
