"""Where each move leads, and what it pays: the MDP of a level.

A move pays exactly one reward, the first of these that applies:

1. the exit reward of the block left;
2. the bump reward, if the level has one and the move was blocked;
3. −1 for a fatal fall;
4. the reward of the block arrived at. A blocked move is not an arrival;
5. the step reward.
"""

import numpy as np

from valuecraft.world.arrays import Floats, Ints
from valuecraft.world.level import Level
from valuecraft.world.mdp import MDP
from valuecraft.world.movement import OFFSETS, Terrain

FATAL_FALL_REWARD = -1.0
TURNS = (0, -1, 1)  # each outcome's quarter turns from the way meant: none, left, right


def build_mdp(level: Level, terrain: Terrain, cells: Ints, state_at: Ints) -> MDP:
    ground = level.ground(cells)
    over = level.table(lambda block: block.ends and not block.is_exit)[ground]
    exits = level.table(lambda block: block.is_exit)[ground]
    on_goal = level.table(lambda block: block.goal)[ground]
    acting = np.flatnonzero(~over)

    # First [state, direction]. The endings that have no cell are numbered after the rest.
    lost = len(cells)
    leads_to = np.zeros((len(cells) + 2, len(OFFSETS)), dtype=np.int32)
    reward = np.zeros(leads_to.shape)
    for direction, offset in enumerate(OFFSETS):
        arrival, pay = _try(level, terrain, cells[acting], offset, state_at, lost)
        leads_to[acting, direction], reward[acting, direction] = arrival, pay
    leads_to[np.flatnonzero(exits)] = lost
    has_losses = bool((leads_to[:lost][~on_goal] == lost).any())
    won = lost + has_losses
    leads_to[np.flatnonzero(exits & on_goal)] = won
    n_states = won + bool((exits & on_goal).any())

    # Then [state, action, outcome], where an outcome is the direction really taken.
    slip = level.rules.slip
    chances = [1 - slip, slip / 2, slip / 2] if slip else [1.0]
    directions = np.add.outer(range(len(OFFSETS)), TURNS[: len(chances)]) % len(OFFSETS)
    probability = np.broadcast_to(chances, (n_states, *directions.shape))
    certain = np.flatnonzero(exits | level.table(lambda block: bool(block.teleport))[ground])
    if len(certain):
        probability = probability.copy()
        probability[certain] = np.arange(len(chances)) == 0
    valid = np.zeros((n_states, len(OFFSETS)), dtype=bool, order="F")  # as the others come out
    valid[acting] = True
    return MDP(
        probability,
        next_state=leads_to[:n_states, directions],
        reward=reward[:n_states, directions],
        valid=valid,
        goal=np.append(over & on_goal, np.arange(lost, n_states) == won),
        gamma=level.rules.gamma,
        start=int(state_at[level.start]),
    )


def _try(
    level: Level, terrain: Terrain, cells: Ints, offset: Ints, state_at: Ints, lost: int
) -> tuple[Ints, Floats]:
    """Go one way from each of the cells: the state reached, and the reward."""
    left = level.ground(cells)
    walks = ~level.table(lambda block: bool(block.teleport))[left]
    targets = level.table(lambda block: block.teleport or level.start)
    legs = terrain.travel(cells, offset)
    ends = legs[-1].cells
    ends[~walks] = targets[left[~walks]]
    fatal, bumped = legs[-1].fatal & walks, legs[0].blocked & walks
    arrived = ~walks | ~np.all([leg.blocked for leg in legs], axis=0)
    reached = level.ground(ends)

    def or_nan(reward: float | None) -> float:
        return np.nan if reward is None else reward

    rewards = [
        level.table(lambda block: or_nan(block.exit_reward))[left],
        np.where(bumped, or_nan(level.rules.bump_reward), np.nan),
        np.where(fatal, FATAL_FALL_REWARD, np.nan),
        np.where(arrived, level.table(lambda block: or_nan(block.reward))[reached], np.nan),
    ]
    reward = np.select([~np.isnan(each) for each in rewards], rewards, level.rules.step_reward)
    respawns = level.table(lambda block: block.respawn)[reached]
    return np.select(
        [fatal, respawns], [lost, state_at[level.start]], state_at[tuple(ends.T)]
    ), reward
