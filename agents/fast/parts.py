"""Smaller MDPs made from one, so that one solver serves every question."""

from dataclasses import replace
from typing import Any

import numpy as np

from valuecraft.world.arrays import Bools, Floats, Ints
from valuecraft.world.mdp import MDP


def chain_of(mdp: MDP, policy: Floats) -> MDP:
    """The MDP whose one action is to follow a policy's chances [state, action]."""
    taken = policy > 0
    acts = taken.any(axis=1)
    if np.count_nonzero(taken) == np.count_nonzero(acts):
        actions = taken.argmax(axis=1)
        arrays = [
            rows_of(array, actions) for array in (mdp.probability, mdp.next_state, mdp.reward)
        ]
    else:
        arrays = [policy[:, :, None] * mdp.probability, mdp.next_state, mdp.reward]
    probability, next_state, reward = (array.reshape(mdp.n_states, 1, -1) for array in arrays)
    valid = (acts & ~mdp.terminal)[:, None]
    return replace(mdp, probability=probability, next_state=next_state, reward=reward, valid=valid)


def rows_of(array: Any, actions: Ints, states: Ints | None = None) -> Any:
    """array[states, actions]"""
    states = np.arange(len(actions)) if states is None else states
    if not array.flags.c_contiguous:
        return np.ascontiguousarray(array[states, actions])
    rows = array.reshape(-1, *array.shape[2:])
    return rows.take(states * array.shape[1] + actions, axis=0)  # several times as fast


def part_of(mdp: MDP, region: Bools, values: Floats | None = None) -> MDP:
    """A region's states, in order, and then two endings, for leaving it to a goal or elsewhere.

    Given `values`, a move out of the region also pays what its next state is worth.
    """
    size = int(np.count_nonzero(region))
    states = np.append(np.flatnonzero(region), [0, 0])
    worth_going_to = mdp.goal if values is None else mdp.goal | (values > 0)
    number = np.where(worth_going_to, size, size + 1).astype(np.int32)
    number[region] = np.arange(size)
    probability, next_state, reward, valid = (
        np.ascontiguousarray(array[states])
        for array in (mdp.probability, mdp.next_state, mdp.reward, mdp.valid)
    )
    valid[size:] = False
    if values is not None:
        ahead = np.where(region, 0, mdp.gamma * values)[next_state]
        reward = np.where((probability > 0) & valid[:, :, None], reward + ahead, 0)
    goal = np.arange(size + 2) == size
    stages = None if mdp.stages is None else np.pad(mdp.stages[region], (0, 2), "maximum")
    return MDP(probability, number[next_state], reward, valid, goal, mdp.gamma, 0, stages=stages)


def paying(chain: MDP, reward: Floats) -> MDP:
    """The same chain, with one reward for each state."""
    each_outcome = np.repeat(reward, chain.reward.shape[2]).reshape(chain.reward.shape)
    return replace(chain, reward=each_outcome)
