"""The cutaway: with every block from some height up taken off, which states can be seen."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from valuecraft.viewer.picture import mesh
from valuecraft.viewer.picture.camera import Camera
from valuecraft.viewer.picture.mesh import Quads
from valuecraft.world.arrays import Bools, Floats, Ints
from valuecraft.world.blocks import Cell, Matter
from valuecraft.world.graph import Graph
from valuecraft.world.world import NO_STATE, World

TALL = 32  # layers; a taller level is a building, and not a landscape
LARGE, HUGE = 400, 200_000  # states


class Aim(NamedTuple):
    block: Cell  # the one pointed at
    beside: Cell  # the cell against the face pointed at


@dataclass(frozen=True, eq=False)
class Floor:
    world: World
    cut: int | None  # the lowest height that is taken off
    opaque: Bools  # [x, y, z]
    states: Ints  # those with nothing over them, so one a column at the most
    rise: Floats | None = None  # [x, z]: how far each column is raised, to show its value

    @cached_property
    def choosing(self) -> Ints:
        """The states in which there is a choice to make."""
        return self.states[~self.world.ends[self.states]]

    @property
    def tops(self) -> Ints:
        """[x, z]: the height of the first cell under the open sky."""
        return _tops(self.world, self.cut)

    def shows(self, state: int) -> bool:
        return state in self.states[np.searchsorted(self.states, state) :][:1]

    def only(self, wanted: Bools) -> "Floor":
        return replace(self, states=self.states[wanted])

    def raised(self, rise: Floats) -> "Floor":
        return replace(self, rise=rise)

    def centres(self, cells: ArrayLike, lift: float = 0.0) -> Floats:
        points = mesh.centres_of(np.reshape(cells, (-1, 3)), lift)
        return points + self._rise_at(points)

    def riding(self, place: Floats) -> Floats:
        """Where a figure is, going smoothly from the top of one column to the next."""
        around = np.linspace(-0.4, 0.4, 9)[:, None, None] * np.eye(3)[[0, 2]]
        return place + self._rise_at(place + around).mean(axis=(0, 1))

    def lifted(self, quads: Quads) -> Quads:
        return (
            quads
            if self.rise is None
            else quads.moved(self._rise_at(quads.corners.mean(axis=1))[:, None])
        )

    def _rise_at(self, points: Floats) -> Floats:
        if self.rise is None:
            return np.zeros(points.shape)
        x, z = (
            points[..., a].astype(int).clip(0, n - 1)
            for a, n in zip((0, 2), self.rise.shape, strict=True)
        )
        return self.rise[x, z][..., None] * (0, 1, 0)

    def hides(self, points: Floats, eye: Floats) -> Bools:
        """Whether a block stands between each point and the eye."""
        hit, _ = self._first_hits(points, eye - points, step=0.15 if len(points) < 200 else 0.4)
        return hit

    def pick(self, camera: Camera, pixel: tuple[float, float]) -> int | None:
        """The state on top of the block that is seen at a pixel."""
        hit, cells = self._first_hits(camera.eye[None], camera.rays([pixel]), step=0.01)
        x, y, z = cells[0]
        above = self.world.state_at[x, y + 1 :, z] if hit[0] else np.empty(0, dtype=int)
        above = above[above != NO_STATE]
        return int(above[0]) if len(above) and floor(self.world, self.cut).shows(above[0]) else None

    def aim(self, camera: Camera, pixel: tuple[float, float]) -> Aim | None:
        """For editing, the foot of a fence can be pointed at too, and so can the mouth of a pit."""
        level = self.world.level
        [points], [cells], [inside] = self._walk(camera.eye[None], camera.rays([pixel]), step=0.01)
        matter = level.table(lambda block: block.matter)[level.blocks[tuple(cells.T)]]
        is_fence = (matter == Matter.FENCE) & (points[:, 1] % 1 < 0.3)
        for hit in np.flatnonzero(
            inside & (self.opaque[tuple(cells.T)] | is_fence | (cells[:, 1] == 0))
        )[:1]:
            block, offset = cells[hit], points[hit] - cells[hit] - 0.5
            face = np.abs(offset).argmax()
            beside = block + (np.arange(3) == face) * int(np.sign(offset[face]))
            if beside.min() < 0 or (beside[::2] >= self.opaque.shape[::2]).any():
                beside = block + np.array([0, 1, 0])
            return Aim(tuple(block.tolist()), tuple(beside.tolist()))
        return None

    def _first_hits(self, origins: Floats, rays: Floats, step: float) -> tuple[Bools, Ints]:
        """Does each ray meet a block, and which?"""
        _, cells, inside = self._walk(origins, rays, step)
        hits = inside & self.opaque[cells[..., 0], cells[..., 1], cells[..., 2]]
        return hits.max(axis=1), cells[np.arange(len(cells)), hits.argmax(axis=1)]

    def _walk(self, origins: Floats, rays: Floats, step: float) -> tuple[Floats, Ints, Bools]:
        """[ray, step]: points along the rays, their cells, and which are within the level's box."""
        shape = np.array(self.opaque.shape)
        ceiling = np.add(shape, (0, 0 if self.rise is None else self.rise.max(), 0))
        rays = rays / np.linalg.norm(rays, axis=1, keepdims=True) + 1e-12
        walls = np.array([-origins / rays, (ceiling - origins) / rays])
        enter = np.maximum(walls.min(axis=0).max(axis=1), 0)
        length = (walls.max(axis=0).min(axis=1) - enter).max(initial=0)
        along = enter[:, None] + np.arange(step / 2, length + step, step)
        points = origins[:, None] + along[..., None] * rays[:, None]
        points[..., 1] = np.maximum(
            points[..., 1] - self._rise_at(points)[..., 1], np.minimum(points[..., 1], 0)
        )
        cells = np.floor(points).astype(int)
        inside = ((cells >= 0) & (cells < shape)).all(axis=2)
        return points, cells.clip(0, shape - 1), inside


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


@lru_cache(maxsize=2)
def stranded(world: World) -> Bools:
    """The roofs and treetops of a large level in layers, from which there is no way to a goal."""
    count, mdp = len(world.cells), world.mdp
    if LARGE < count <= HUGE and not world.level.from_map:
        reaches = Graph.of(mdp).can_reach(mdp.goal)[:count]
        if reaches[mdp.start]:
            return ~reaches & ~world.ends
    return np.zeros(count, dtype=bool)


@lru_cache(maxsize=4)
def without_stranded(whole: Floor) -> Floor:
    """Their values would only bury those that matter."""
    hidden = stranded(whole.world)[whole.states]
    return whole.only(~hidden) if hidden.any() else whole


@lru_cache(maxsize=1)
def walled_in(world: World) -> Bools:
    """For each state: whether it is on the start's floor, and most of that is beside high walls.

    That is so in a maze, where they would hide the corridors from the camera.
    """
    x, y, z = world.cells.T
    feet = world.level.start[1]
    if world.level.from_map:
        return np.zeros(len(y), dtype=bool)
    walls = np.pad(world.terrain.solid[:, feet : feet + 2].all(axis=1), 1)
    x, z = x[y == feet], z[y == feet]
    beside = np.any([walls[x + east, z + south] for east, south in np.ndindex(3, 3)], axis=0)
    return (y == feet) & (beside.mean() > 0.75)


@lru_cache(maxsize=4)
def _tops(world: World, cut: int | None) -> Ints:
    opaque = _opaque(world)[:, :cut]
    return np.where(opaque.any(axis=1), opaque.shape[1] - opaque[:, ::-1].argmax(axis=1), 0)


@lru_cache(maxsize=1)
def _opaque(world: World) -> Bools:
    level = world.level
    return level.table(lambda b: b.matter in (Matter.SOLID, Matter.LIQUID))[level.blocks]
