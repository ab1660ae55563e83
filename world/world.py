"""Level → World: the MDP, and which cell each of its states is."""

from dataclasses import dataclass

import numpy as np

from valuecraft.world.arrays import Floats, Ints, freeze
from valuecraft.world.blocks import Block
from valuecraft.world.level import Cell, Level
from valuecraft.world.mdp import MDP
from valuecraft.world.movement import DIRECTIONS, OFFSETS, Steps, Terrain

FATAL_FALL_REWARD = -1.0
NO_STATE = -1
TURNS = (0, -1, 1)  # each outcome's quarter turns from the way meant: none, left, right


@dataclass(frozen=True)
class Move:
    """One outcome of one action: what the MDP says, and how it looks."""

    state: int
    action: int
    direction: int  # the way it really went, which is not the action after a slip
    origin: Cell
    landing: Cell
    blocked: bool
    fatal: bool
    next_state: int
    reward: float


@dataclass(frozen=True, eq=False, repr=False)
class World:
    level: Level
    terrain: Terrain
    cells: Ints  # (n, 3): x, y, z of states 0 to n − 1, in reading order and then upwards
    state_at: Ints  # [x, y, z] → state, or NO_STATE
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
        x, y, z = self.cell(state)
        return self.level.palette[int(self.level.blocks[x, y - 1, z])]

    def name(self, state: int) -> str:
        """The level's own name for a state's block, else its coordinates."""
        x, y, z = self.cell(state)
        return self.level.names.get((x, z), f"{x},{y},{z}")

    def move(self, state: int, action: int, outcome: int = 0) -> Move:
        """Describe an outcome of the MDP. Outcome 0 is the one with no slip."""
        direction = (action + TURNS[outcome]) % len(DIRECTIONS)
        step = self.terrain.step(self.cells[[state]], OFFSETS[direction])
        return Move(
            state,
            action,
            direction,
            origin=self.cell(state),
            landing=tuple(step.cells[0].tolist()),
            blocked=bool(step.blocked[0]),
            fatal=bool(step.fatal[0]),
            next_state=int(self.mdp.next_state[state, action, outcome]),
            reward=float(self.mdp.reward[state, action, outcome]),
        )


def build_world(level: Level) -> World:
    terrain = Terrain(level)
    z, x, y = np.nonzero(terrain.resting_places().transpose(2, 0, 1))
    cells = np.stack([x, y, z], axis=1, dtype=np.int32)
    state_at = np.full(terrain.solid.shape, NO_STATE, dtype=np.int32)
    state_at[x, y, z] = np.arange(len(cells))
    ground = level.blocks[x, y - 1, z]

    rules = level.rules
    fallen = len(cells)  # the one ending that has no cell
    acting = np.flatnonzero(~level.table(lambda block: block.ends)[ground])
    pay = level.table(lambda block: rules.step_reward if block.reward is None else block.reward)

    # First [state, direction]. An ending leads nowhere and pays nothing.
    leads_to = np.arange(fallen + 1, dtype=np.int32)[:, None].repeat(len(OFFSETS), axis=1)
    reward = np.zeros(leads_to.shape)
    for direction, offset in enumerate(OFFSETS):
        steps = terrain.step(cells[acting], offset)
        arrival = state_at[tuple(steps.cells.T)]
        leads_to[acting, direction] = np.where(steps.fatal, fallen, arrival)
        reward[acting, direction] = _reward(steps, pay[ground[arrival]], rules.step_reward)

    # Then [state, action, outcome], where an outcome is the direction really taken.
    n_states = fallen + bool((leads_to[acting] == fallen).any())
    chances = [1 - rules.slip, rules.slip / 2, rules.slip / 2] if rules.slip else [1.0]
    directions = np.add.outer(range(len(OFFSETS)), TURNS[: len(chances)]) % len(OFFSETS)
    valid = np.zeros((n_states, len(OFFSETS)), dtype=bool, order="F")  # as the others come out
    valid[acting] = True
    goal = np.append(level.table(lambda block: block.goal)[ground], False)
    mdp = MDP(
        probability=np.broadcast_to(chances, (n_states, *directions.shape)),
        next_state=leads_to[:n_states, directions],
        reward=reward[:n_states, directions],
        valid=valid,
        goal=goal[:n_states],
        gamma=rules.gamma,
        start=int(state_at[level.start]),
    )
    return World(level, terrain, cells, state_at, mdp)


def _reward(steps: Steps, arrival_reward: Floats, step_reward: float) -> Floats:
    """A move pays exactly one reward: the first of these that applies."""
    return np.select([steps.blocked, steps.fatal], [step_reward, FATAL_FALL_REWARD], arrival_reward)
