"""Level → World: the MDP, and which cell each of its states is."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from valuecraft.world.arrays import Bools, Ints, freeze
from valuecraft.world.blocks import Block, Cell
from valuecraft.world.compass import COMPASS
from valuecraft.world.level import VARIABLE_RULES, Level
from valuecraft.world.mdp import MDP
from valuecraft.world.movement import VOID, Terrain
from valuecraft.world.moves import ACTIONS, WAIT, Action, slips_of
from valuecraft.world.transitions import Routes, build_mdp, find_routes

NO_STATE = -1
LegKind = Literal["walk", "climb", "wait", "bump", "wind", "warp", "exit", "settle"]


class Leg(NamedTuple):
    """One stretch of a move."""

    kind: LegKind
    origin: Cell
    landing: Cell
    direction: int  # a place in ACTIONS


@dataclass(frozen=True)
class Move:
    """One outcome of one action: what the MDP says, and how it looks."""

    state: int
    action: int  # as the MDP numbers it
    meant: int  # that action's place in ACTIONS
    legs: tuple[Leg, ...]
    fatal: bool
    next_state: int
    reward: float
    exploring: bool = False  # a learner chose the action at random

    @property
    def direction(self) -> int:
        """The way that it really went."""
        return self.legs[0].direction

    @property
    def slipped(self) -> bool:
        return self.direction != self.meant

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

    @property
    def actions(self) -> tuple[Action, ...]:
        """What each of the MDP's actions is."""
        return self.routes.actions

    def action_named(self, name: str) -> int | None:
        """The number of an action such as "east"; None if the level does not have it."""
        names = [action.name for action in self.actions]
        return names.index(name) if name in names else None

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
        return self.level.name_at(self.cell(state)) if state < len(self.cells) else "end"

    def states_like(self, other: "World") -> Ints:
        """For each cell of an edited world, the state here: at that cell, else atop its column."""
        east, south = np.subtract(self.level.origin, other.level.origin)
        width, height, depth = self.state_at.shape
        x, y, z = (other.cells + np.array([east, 0, south], dtype=np.int32)).T
        inside = (x >= 0) & (x < width) & (z >= 0) & (z < depth)
        x, z = x * inside, z * inside
        states = self.state_at[x, np.minimum(y, height - 1), z]
        moved = np.flatnonzero(states == NO_STATE)
        states[moved] = self.state_at[x[moved], :, z[moved]].max(axis=1)
        return np.where(inside, states, NO_STATE)

    def actions_like(self, other: "World") -> Ints:
        """For each action of an edited world, its number here, or −1."""
        return np.array([self.actions.index(a) if a in self.actions else -1 for a in other.actions])

    def with_actions_of(self, other: "World", table: NDArray[Any]) -> NDArray[Any]:
        """A table [state, action], laid out for an edited world's actions. New ones have zeros."""
        return np.pad(table, ((0, 0), (0, 1)))[:, self.actions_like(other)]

    def nearest_state(self, cell: Cell) -> int | None:
        """Where a body at a cell comes to rest after an edit; None if it falls out of the world."""
        x, y, z = np.clip(cell, 0, np.subtract(self.state_at.shape, 1)).tolist()
        column, terrain = self.state_at[x, :, z], self.terrain
        if column[y] != NO_STATE:
            return int(column[y])
        if terrain.first_thing_down[x, y, z] == VOID and (column[:y] == NO_STATE).all():
            return None
        # It falls if its feet are in the air, and is otherwise pushed up, or failing that aside.
        falls = terrain.fits[x, y, z] and not terrain.liquid[x, y, z]
        ahead = column[y::-1] if falls else column[y:]
        for state in ahead[ahead != NO_STATE][:1]:
            return int(state)
        return int((np.abs(self.cells - cell).sum(axis=1) + 1e6 * self.ends).argmin())

    def with_rules(self, **changes: Any) -> "World":
        """The same blocks under other rules. Another γ, slip or step reward is quick."""
        old = self.level.rules
        level = replace(self.level, rules=replace(old, **changes))
        if any(changes[rule] != getattr(old, rule) for rule in changes.keys() - VARIABLE_RULES):
            return build_world(level)
        return replace(self, level=level, mdp=build_mdp(level, self.routes))

    def move(self, state: int, action: int, outcome: int = 0) -> Move:
        """Describe an outcome of the MDP. Outcome 0 is the one with no slip."""
        meant = self.actions[action]
        way = (meant, *slips_of(meant, self.level.rules))[outcome] if meant.walks else meant
        aim, direction = ACTIONS.index(meant), ACTIONS.index(way)
        here, block, fatal = self.cell(state), self.block(state), False
        if block.is_exit:
            legs = [Leg("exit", here, here, aim)]
        elif block.teleport:
            legs = [Leg("warp", here, block.teleport, aim)]
        else:
            steps = self.terrain.travel(self.cells[[state]], way)
            first, *blown = (tuple(step.cells[0].tolist()) for step in steps)
            legs = [Leg(_kind_of(way, steps[0].stayed[0]), here, first, direction)]
            downwind = COMPASS.index(self.level.rules.wind_direction)
            legs += [Leg("wind", a, b, downwind) for a, b in pairwise([first, *blown]) if a != b]
            fatal = bool(steps[-1].fatal[0])
        if not fatal and self.level.block_under(legs[-1].landing).respawn:
            legs.append(Leg("warp", legs[-1].landing, self.level.start, direction))
        where = state, action, outcome
        next_state, reward = int(self.mdp.next_state[where]), float(self.mdp.reward[where])
        return Move(state, action, aim, tuple(legs), fatal, next_state, reward)


def _kind_of(way: Action, stayed: bool) -> LegKind:
    if way == WAIT:
        return "wait"
    if stayed:
        return "bump"
    return "climb" if way.climbs else "walk"


def build_world(level: Level) -> World:
    terrain = Terrain(level)
    z, x, y = np.nonzero(terrain.resting_places().transpose(2, 0, 1))
    cells = np.array([x, y, z], dtype=np.int32).T  # so that each coordinate is in one piece
    cells = cells.T.compress(
        ~level.table(lambda block: block.respawn)[level.ground(cells)], axis=1
    ).T
    state_at = np.full(terrain.solid.shape, NO_STATE, dtype=np.int32)
    state_at[tuple(cells.T)] = np.arange(len(cells))
    routes = find_routes(level, terrain, cells, state_at)
    return World(level, terrain, cells, state_at, routes, build_mdp(level, routes))
