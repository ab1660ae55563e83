"""Level → World: the MDP, and which cell each of its states is."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import numpy as np

from valuecraft.world.arrays import Bools, Ints, freeze
from valuecraft.world.blocks import Block, Cell
from valuecraft.world.level import Level
from valuecraft.world.mdp import MDP
from valuecraft.world.movement import DIRECTIONS, OFFSETS, Terrain
from valuecraft.world.transitions import TURNS, Routes, build_mdp, find_routes

NO_STATE = -1


class Leg(NamedTuple):
    """One stretch of a move."""

    kind: Literal["walk", "bump", "wind", "warp", "exit"]
    origin: Cell
    landing: Cell
    direction: int


@dataclass(frozen=True)
class Move:
    """One outcome of one action: what the MDP says, and how it looks."""

    state: int
    action: int
    legs: tuple[Leg, ...]
    fatal: bool
    next_state: int
    reward: float

    @property
    def direction(self) -> int:
        """The way that it really went."""
        return self.legs[0].direction

    @property
    def slipped(self) -> bool:
        return self.direction != self.action

    @property
    def landing(self) -> Cell:
        return self.legs[-1].landing


@dataclass(frozen=True, eq=False, repr=False)
class World:
    level: Level
    terrain: Terrain
    cells: Ints  # (n, 3): x, y, z of states 0 to n − 1, in reading order and then upwards
    state_at: Ints  # [x, y, z] → state, or NO_STATE
    routes: Routes
    mdp: MDP

    def __post_init__(self) -> None:
        freeze(self)

    def __repr__(self) -> str:
        return f"World({self.level.title!r}, {self.mdp})"

    def cell(self, state: int) -> Cell:
        x, y, z = self.cells[state].tolist()
        return x, y, z

    def block(self, state: int) -> Block:
        """The block that the Creeper stands on, or is in."""
        return self.level.block_under(self.cell(state))

    @cached_property
    def ends(self) -> Bools:
        """For each state with a cell: whether its block ends the episode, now or as an exit."""
        return self.level.table(lambda block: block.ends)[self.level.ground(self.cells)]

    def name(self, state: int) -> str:
        """The level's own name for a state's block, else its coordinates."""
        if state >= len(self.cells):
            return "end"
        x, y, z = self.cell(state)
        return self.level.names.get((x, z), f"{x},{y},{z}")

    def with_rules(self, **changes: Any) -> "World":
        """The same blocks under another γ, slip or reward."""
        level = replace(self.level, rules=replace(self.level.rules, **changes))
        return replace(self, level=level, mdp=build_mdp(level, self.routes))

    def move(self, state: int, action: int, outcome: int = 0) -> Move:
        """Describe an outcome of the MDP. Outcome 0 is the one with no slip."""
        direction = (action + TURNS[outcome]) % len(DIRECTIONS)
        here, block, fatal = self.cell(state), self.block(state), False
        if block.is_exit:
            legs = [Leg("exit", here, here, action)]
        elif block.teleport:
            legs = [Leg("warp", here, block.teleport, action)]
        else:
            steps = self.terrain.travel(self.cells[[state]], OFFSETS[direction])
            first, *blown = (tuple(step.cells[0].tolist()) for step in steps)
            legs = [Leg("bump" if steps[0].blocked[0] else "walk", here, first, direction)]
            downwind = DIRECTIONS.index(self.level.rules.wind_direction)
            legs += [Leg("wind", a, b, downwind) for a, b in pairwise([first, *blown]) if a != b]
            fatal = bool(steps[-1].fatal[0])
        if not fatal and self.level.block_under(legs[-1].landing).respawn:
            legs.append(Leg("warp", legs[-1].landing, self.level.start, direction))
        where = state, action, outcome
        next_state, reward = int(self.mdp.next_state[where]), float(self.mdp.reward[where])
        return Move(state, action, tuple(legs), fatal, next_state, reward)


def build_world(level: Level) -> World:
    terrain = Terrain(level)
    z, x, y = np.nonzero(terrain.resting_places().transpose(2, 0, 1))
    cells = np.stack([x, y, z], axis=1, dtype=np.int32)
    cells = cells[~level.table(lambda block: block.respawn)[level.ground(cells)]]
    state_at = np.full(terrain.solid.shape, NO_STATE, dtype=np.int32)
    state_at[tuple(cells.T)] = np.arange(len(cells))
    routes = find_routes(level, terrain, cells, state_at)
    return World(level, terrain, cells, state_at, routes, build_mdp(level, routes))
