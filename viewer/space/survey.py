"""What can be seen of a world: its roofs and walls, and the states that each cutaway uncovers."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from valuecraft.viewer.space.camera import Camera, Orbit
from valuecraft.viewer.space.features import Features, features_of
from valuecraft.viewer.space.ground import Ground, opaque_kinds
from valuecraft.world.arrays import Bools, Floats, Ints
from valuecraft.world.blocks import Cell
from valuecraft.world.graph import Graph
from valuecraft.world.world import NO_STATE, World

TALL = 32  # layers; a taller level is a building, and not a landscape
LARGE, HUGE = 400, 200_000  # states
FLOORS_KEPT = 4
STEEP = 76.0  # degrees; enough to see into a corridor


class Survey:
    def __init__(self, world: World) -> None:
        self.world = world
        self.ceilings = _ceilings(world)
        self.cuts: list[int] = (np.flatnonzero(np.bincount(self.ceilings)[1:]) + 1).tolist()
        self.walled_in = _walled_in(world)
        self.stranded = _stranded(world)
        self.bounds = np.array([world.cells.min(axis=0), world.cells.max(axis=0)])
        self.first_orbit = Orbit(pitch=STEEP) if self.walled_in.any() else Orbit()
        self._floors: dict[int | None, Floor] = {}

    def uncovered(self, cut: int | None) -> Ints:
        """The states with nothing over them, so one a column at the most."""
        shown = self.ceilings == 0
        if cut is not None:
            shown = (shown | (self.ceilings >= cut)) & (self.world.cells[:, 1] <= cut)
        return np.flatnonzero(shown)

    def cut_over(self, occupied: list[int]) -> int | None:
        """A roof is lifted as the Creeper sets out for it, and put back once it is clear.

        The walls come down to its waist too, or they would hide it.
        """
        is_hidden = self.ceilings[occupied].any() or self.walled_in[occupied].all()
        return int(self.world.cells[occupied, 1].max()) + 1 if is_hidden else None

    def floor(self, cut: int | None) -> "Floor":
        floor = self._floors.get(cut) or self._floor(cut)
        self._floors = dict([*self._floors.items()][-FLOORS_KEPT:]) | {cut: floor}
        return floor

    def _floor(self, cut: int | None) -> "Floor":
        world, level, uncovered = self.world, self.world.level, self.uncovered(cut)
        ground, cells = Ground(level, cut), world.cells[uncovered]
        on_top = np.full(level.blocks.shape[::2], NO_STATE, dtype=np.int32)
        on_top[cells[:, 0], cells[:, 2]] = uncovered
        goals = uncovered[level.table(lambda block: block.goal)[level.ground(cells)]]
        states = uncovered[~self.stranded[uncovered]]
        return Floor(self, ground, states, on_top, goals, features_of(world, ground, states))


@dataclass(frozen=True, eq=False)
class Floor:
    survey: Survey
    ground: Ground
    states: Ints  # those that get overlays, in order
    on_top: Ints  # [x, z]: the state that is seen there, or NO_STATE
    goals: Ints  # the states that stand on one
    features: Features

    @property
    def world(self) -> World:
        return self.survey.world

    @cached_property
    def choosing(self) -> Ints:
        """The states in which there is a choice to make."""
        return self.states[~self.world.ends[self.states]]

    def shows(self, cell: Cell) -> bool:
        x, y, z = cell
        width, depth = self.on_top.shape
        state = self.on_top[x, z] if x < width and z < depth else NO_STATE
        return bool(state != NO_STATE and self.world.cells[state, 1] == y)

    def raised(self, rise: Floats) -> "Floor":
        return replace(self, ground=replace(self.ground, rise=rise))

    def centres(self, states: Ints, lift: float = 0.0) -> Floats:
        return self.ground.centres(self.world.cells[states], lift)

    def pick(self, camera: Camera, pixel: tuple[float, float]) -> Cell | None:
        """Where the Creeper would stand, on the block that is seen at a pixel."""
        if (block := self.ground.block_at(camera, pixel)) is None:
            return None
        x, y, z = block
        above = self.world.state_at[x, y + 1 :, z]
        above = above[above != NO_STATE]
        return self.world.cell(above[0]) if len(above) and above[0] == self.on_top[x, z] else None


def _ceilings(world: World) -> Ints:
    """For each state, the height of the first block over it, or 0 under the open sky."""
    filled = opaque_kinds(world.level)[world.level.blocks]
    height = filled.shape[1]
    first_up = np.zeros((height + 1, *filled.shape[::2]), dtype=np.min_scalar_type(height))
    for y in reversed(range(height)):
        first_up[y] = np.where(filled[:, y], first_up.dtype.type(y), first_up[y + 1])
    x, y, z = world.cells.T
    return first_up[np.minimum(y, height), x, z]


def _stranded(world: World) -> Bools:
    """The roofs and treetops of a large level in layers, from which there is no way to a goal.

    Their values would only bury those that matter.
    """
    count, mdp = len(world.cells), world.mdp
    if LARGE < count <= HUGE and not world.level.from_map:
        reaches = Graph.of(mdp).can_reach(mdp.goal)[:count]
        if reaches[mdp.start]:
            return ~reaches & ~world.ends
    return np.zeros(count, dtype=bool)


def _walled_in(world: World) -> Bools:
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
