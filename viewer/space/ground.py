"""A level's blocks, less those that are cut away, and what a ray meets in them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from valuecraft.viewer.space.camera import Camera
from valuecraft.viewer.space.motion import centres_of
from valuecraft.world.arrays import Bools, Floats, Ints
from valuecraft.world.blocks import Cell, Matter
from valuecraft.world.level import Level

OPAQUE = (Matter.SOLID, Matter.LIQUID)
FURTHEST_SHADOW = 24  # blocks; what is further from a label than this is not tested for hiding it


class Aim(NamedTuple):
    block: Cell  # the one pointed at
    beside: Cell  # the cell against the face pointed at


def opaque_kinds(level: Level) -> Bools:
    return level.table(lambda block: block.matter in OPAQUE)


@dataclass(frozen=True, eq=False)
class Ground:
    level: Level
    cut: int | None  # the lowest height that is taken off
    rise: Floats | None = None  # [x, z]: how far each column is raised, to show its value

    @property
    def shape(self) -> tuple[int, ...]:
        return self.level.blocks[:, : self.cut].shape

    @cached_property
    def tops(self) -> Ints:
        """[x, z]: the height of the first cell under the open sky."""
        opaque = opaque_kinds(self.level)[self.level.blocks[:, : self.cut]]
        return np.where(opaque.any(axis=1), opaque.shape[1] - opaque[:, ::-1].argmax(axis=1), 0)

    def centres(self, cells: ArrayLike, lift: float = 0.0) -> Floats:
        points = centres_of(np.reshape(cells, (-1, 3)), lift)
        return points if self.rise is None else points + self.rise_at(points)

    def riding(self, place: Floats) -> Floats:
        """Where a figure is, going smoothly from the top of one column to the next."""
        if self.rise is None:
            return place
        around = np.linspace(-0.4, 0.4, 9)[:, None, None] * np.eye(3)[[0, 2]]
        return place + self.rise_at(place + around).mean(axis=(0, 1))

    def rise_at(self, points: Floats) -> Floats:
        assert self.rise is not None
        x, z = (
            points[..., a].astype(int).clip(0, n - 1)
            for a, n in zip((0, 2), self.rise.shape, strict=True)
        )
        return self.rise[x, z][..., None] * (0, 1, 0)

    def hides(self, points: Floats, eye: Floats) -> Bools:
        """Whether a block stands between each point and the eye."""
        step = 0.15 if len(points) < 200 else 0.4
        return self._first_hits(points, eye - points, step, FURTHEST_SHADOW)[0]

    def block_at(self, camera: Camera, pixel: tuple[float, float]) -> Cell | None:
        hit, cells = self._first_hits(camera.eye[None], camera.rays([pixel]), step=0.02)
        return tuple(cells[0].tolist()) if hit[0] else None

    def aim(self, camera: Camera, pixel: tuple[float, float]) -> Aim | None:
        """For editing, the foot of a fence can be pointed at too, and so can the mouth of a pit."""
        level = self.level
        [points], [cells], [inside] = self._walk(camera.eye[None], camera.rays([pixel]), step=0.02)
        matter = level.table(lambda block: block.matter)[level.blocks[tuple(cells.T)]]
        is_fence = (matter == Matter.FENCE) & (points[:, 1] % 1 < 0.3)
        for hit in np.flatnonzero(
            inside & (np.isin(matter, OPAQUE) | is_fence | (cells[:, 1] == 0))
        )[:1]:
            block, offset = cells[hit], points[hit] - cells[hit] - 0.5
            face = np.abs(offset).argmax()
            beside = block + (np.arange(3) == face) * int(np.sign(offset[face]))
            if beside.min() < 0 or (beside[::2] >= self.shape[::2]).any():
                beside = block + np.array([0, 1, 0])
            return Aim(tuple(block.tolist()), tuple(beside.tolist()))
        return None

    def _first_hits(
        self, origins: Floats, rays: Floats, step: float, reach: float = np.inf
    ) -> tuple[Bools, Ints]:
        """Does each ray meet a block, and which?"""
        _, cells, inside = self._walk(origins, rays, step, reach)
        blocks = self.level.blocks[cells[..., 0], cells[..., 1], cells[..., 2]]
        hits = inside & opaque_kinds(self.level)[blocks]
        return hits.max(axis=1), cells[np.arange(len(cells)), hits.argmax(axis=1)]

    def _walk(
        self, origins: Floats, rays: Floats, step: float, reach: float = np.inf
    ) -> tuple[Floats, Ints, Bools]:
        """[ray, step]: points along the rays, their cells, and which are within the level's box."""
        shape = np.array(self.shape)
        ceiling = np.add(shape, (0, 0 if self.rise is None else self.rise.max(), 0))
        rays = rays / np.linalg.norm(rays, axis=1, keepdims=True) + 1e-12
        walls = np.array([-origins / rays, (ceiling - origins) / rays])
        enter = np.maximum(walls.min(axis=0).max(axis=1), 0)
        length = min((walls.max(axis=0).min(axis=1) - enter).max(initial=0), reach)
        along = enter[:, None] + np.arange(step / 2, length + step, step)
        points = origins[:, None] + along[..., None] * rays[:, None]
        if self.rise is not None:
            heights = points[..., 1]
            heights[:] = np.maximum(heights - self.rise_at(points)[..., 1], np.minimum(heights, 0))
        cells = np.floor(points).astype(np.int32)
        within = np.minimum(np.maximum(cells, 0), shape - 1)
        return points, within, (within == cells).all(axis=2)
