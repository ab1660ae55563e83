"""The cutaway: with every block from some height up taken off, which states can be seen."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from valuecraft.viewer.camera import Camera
from valuecraft.world.arrays import Bools, Floats, Ints
from valuecraft.world.blocks import Matter
from valuecraft.world.world import NO_STATE, World


@dataclass(frozen=True, eq=False)
class Floor:
    world: World
    cut: int | None  # the lowest height that is taken off
    opaque: Bools  # [x, y, z]
    states: Ints  # those with nothing over them, so one a column at the most

    def hides(self, points: Floats, eye: Floats) -> Bools:
        """Whether a block stands between each point and the eye."""
        hit, _ = self._first_hits(points, eye - points, step=0.15)
        return hit

    def pick(self, camera: Camera, pixel: tuple[float, float]) -> int | None:
        """The state on top of the block that is seen at a pixel."""
        hit, cells = self._first_hits(camera.eye[None], camera.rays([pixel]), step=0.01)
        x, y, z = cells[0]
        above = self.world.state_at[x, y + 1 :, z] if hit[0] else np.empty(0, dtype=int)
        above = above[above != NO_STATE]
        return int(above[0]) if len(above) and above[0] in self.states else None

    def _first_hits(self, origins: Floats, rays: Floats, step: float) -> tuple[Bools, Ints]:
        """Walk along each ray through the level's box: does it meet a block, and which?"""
        shape = np.array(self.opaque.shape)
        rays = rays / np.linalg.norm(rays, axis=1, keepdims=True) + 1e-12
        walls = np.array([-origins / rays, (shape - origins) / rays])
        enter = np.maximum(walls.min(axis=0).max(axis=1), 0)
        length = (walls.max(axis=0).min(axis=1) - enter).max(initial=0)
        along = enter[:, None] + np.arange(step / 2, length + step, step)
        cells = np.floor(origins[:, None] + along[..., None] * rays[:, None]).astype(int)
        inside = ((cells >= 0) & (cells < shape)).all(axis=2)
        cells = cells.clip(0, shape - 1)
        hits = inside & self.opaque[cells[..., 0], cells[..., 1], cells[..., 2]]
        return hits.any(axis=1), cells[np.arange(len(cells)), hits.argmax(axis=1)]


@lru_cache(maxsize=1)
def ceilings(world: World) -> Ints:
    """For each state, the height of the first block over it, or 0 under the open sky."""
    filled = _opaque(world)
    height = filled.shape[1]
    heights = np.where(filled, np.arange(height, dtype=np.int32)[:, None], height)
    first_up = np.minimum.accumulate(heights[:, ::-1], axis=1)[:, ::-1]
    x, y, z = world.cells.T
    return np.where(y < height, first_up[x, np.minimum(y, height - 1), z], height) % height


@lru_cache(maxsize=1)
def cuts(world: World) -> tuple[int, ...]:
    """The heights at which a cut uncovers something, from the ground up."""
    return tuple(int(cut) for cut in np.unique(ceilings(world)) if cut)


@lru_cache(maxsize=4)
def floor(world: World, cut: int | None) -> Floor:
    ceiling = ceilings(world)
    shown = ceiling == 0
    if cut is not None:
        shown = (shown | (ceiling >= cut)) & (world.cells[:, 1] <= cut)
    return Floor(world, cut, _opaque(world)[:, :cut], np.flatnonzero(shown))


@lru_cache(maxsize=1)
def _opaque(world: World) -> Bools:
    level = world.level
    return level.table(lambda b: b.matter in (Matter.SOLID, Matter.LIQUID))[level.blocks]
