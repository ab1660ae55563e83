"""A level's blocks, meshed a chunk at a time.

Only chunks that are in view and near enough get a mesh, and an edit remeshes only what it touched.
"""

from collections import OrderedDict
from dataclasses import replace
from typing import NamedTuple, TypeAlias

import numpy as np

from valuecraft.viewer.cache import Cache
from valuecraft.viewer.drawing import mesh
from valuecraft.viewer.drawing.mesh import Quads
from valuecraft.viewer.drawing.voxels import Voxels, appearances
from valuecraft.viewer.space.camera import Camera
from valuecraft.viewer.space.ground import Ground
from valuecraft.viewer.space.survey import Floor
from valuecraft.world.arrays import Floats, Ints
from valuecraft.world.world import NO_STATE

SIDE = 16
ALWAYS_WHOLE = 16  # chunks: a level no larger is never simplified
NEAR = 13  # the pixels that a block must span
MOST_NEAR, MOST_KEPT = 48, 600
MOST_NEAR_FACES = 45_000
BAND = 48  # layers; of a taller level, only so many are drawn in full

Place: TypeAlias = tuple[int, int]  # of a chunk, counted in chunks


class Chunk(NamedTuple):
    blocks: Quads
    lava: Quads


class Chunks:
    def __init__(self, most_new: int) -> None:
        """Beyond `most_new`, those that are wanted but not yet meshed are left for later frames."""
        self.most_new, self.cache = most_new, Cache()
        self._kept: OrderedDict[object, Chunk] = OrderedDict()
        self._shown: dict[Place, Chunk] = {}
        self._of_size: tuple[int, ...] = ()

    def near(self, ground: Ground, camera: Camera) -> dict[Place, Chunk]:
        """Until a chunk is meshed afresh, its last mesh stands in."""
        if self._of_size != ground.shape[::2]:
            self._shown, self._of_size = {}, ground.shape[::2]
        found, faces, most_new, layers = {}, 0, self.most_new, self.band(ground, camera)
        for place in self.wanted(ground, camera):
            key, part = self.cache(self._content, keep=MOST_NEAR)(ground, place, layers)
            if key not in self._kept and most_new > 0:
                self._kept[key], most_new = (
                    _meshed(part, place, layers.start, ground.cut),
                    most_new - 1,
                )
            if key in self._kept:
                self._kept.move_to_end(key)
            if chunk := self._kept.get(key) or self._shown.get(place):
                found[place], faces = chunk, faces + len(chunk.blocks)
            if faces > MOST_NEAR_FACES and not _is_small(ground):
                break
        while len(self._kept) > MOST_KEPT:
            self._kept.popitem(last=False)
        self._shown = found
        return found

    def band(self, ground: Ground, camera: Camera) -> range:
        return self.cache(_band)(ground, camera)

    def wanted(self, ground: Ground, camera: Camera) -> list[Place]:
        if _is_small(ground):
            return list(np.ndindex(_counts(ground)))
        return self.cache(_nearest)(ground, camera, self.band(ground, camera))

    def _content(self, ground: Ground, place: Place, layers: range) -> tuple[object, Ints]:
        """A chunk's faces depend on its neighbours too, so it comes with a border."""
        x, z = SIDE * place[0], SIDE * place[1]
        west, north = max(x - 1, 0), max(z - 1, 0)
        blocks = ground.level.blocks[
            west : x + SIDE + 1, layers.start : layers.stop, north : z + SIDE + 1
        ]
        looks = self.cache(_looks)(ground)[blocks]
        height = 1 + np.flatnonzero(looks.any(axis=(0, 2))).max(initial=0)  # less its sky
        part = np.zeros((SIDE + 2, height, SIDE + 2), dtype=looks.dtype)
        part[west - x + 1 :, :, north - z + 1 :][: len(looks), :, : looks.shape[2]] = looks[
            :, :height
        ]
        cut = ground.cut if ground.cut and ground.cut - layers.start < height else None
        return (place, layers.start, cut, part.tobytes()), part


def _looks(ground: Ground) -> Ints:
    return appearances(ground.level.palette)


def _counts(ground: Ground) -> tuple[int, int]:
    width, _, depth = ground.shape
    return -(-width // SIDE), -(-depth // SIDE)


def count(ground: Ground) -> int:
    across, along = _counts(ground)
    return across * along


def _is_small(ground: Ground) -> bool:
    return count(ground) <= ALWAYS_WHOLE and ground.level.blocks.shape[1] <= BAND


def _band(ground: Ground, camera: Camera) -> range:
    """The layers that are drawn in full: those under the cut, or round what is looked at."""
    height = ground.level.blocks.shape[1]
    if height <= BAND:
        return range(height)
    aim = None if ground.cut else ground.aim(camera, camera.centre)
    top = ground.cut or min((aim.block[1] if aim else height) + SIDE, height)
    top = max(-(-top // SIDE) * SIDE, BAND)
    return range(top - BAND, top)


def _nearest(ground: Ground, camera: Camera, layers: range) -> list[Place]:
    """Those that may be on the screen and are near enough, the nearest first."""
    height = min(layers.stop, ground.shape[1]) - layers.start
    x, z = (np.indices(_counts(ground)) + 0.5) * SIDE
    middles: Floats = np.stack([x, np.full(x.shape, layers.start + height / 2), z], axis=-1)
    seen, radius = (middles - camera.eye) @ camera.axes.T, np.hypot(SIDE * 0.71, height / 2)
    edges = np.array([np.negative(camera.centre), np.subtract(camera.size, camera.centre)])
    low, high = np.sort(edges * (1, -1), axis=0) / camera.focal
    across, depth = seen[..., :2], seen[..., 2:]
    inside = across > low * depth - radius * np.hypot(1, low)
    inside &= across < high * depth + radius * np.hypot(1, high)
    pixels = camera.focal / np.maximum(depth[..., 0], 1)
    near = inside.all(axis=-1) & (pixels >= NEAR)
    order = np.argsort(-pixels[near], kind="stable")[:MOST_NEAR]
    return [tuple(place) for place in np.argwhere(near)[order].tolist()]


def _meshed(part: Ints, place: Place, base: int, cut: int | None) -> Chunk:
    voxels = Voxels(part, cut and cut - base, border=1)
    corner = SIDE * place[0] - 1, base, SIDE * place[1] - 1
    blocks = mesh.join([voxels.fences(), voxels.cubes(chequer=0.09), voxels.water()])
    return Chunk(blocks.moved(corner), voxels.lava().moved(corner))


def within(floor: Floor, places: frozenset[Place]) -> Floor:
    """The floor with only these chunks' states, so that overlays cost no more than what is seen."""
    if len(places) == count(floor.ground):
        return floor
    parts = (floor.on_top[SIDE * x :, SIDE * z :][:SIDE, :SIDE].ravel() for x, z in places)
    states = np.sort(np.concatenate([[NO_STATE], *parts]))
    return replace(floor, states=states[(states != NO_STATE) & ~floor.survey.stranded[states]])
