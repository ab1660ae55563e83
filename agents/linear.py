"""Sums along a policy's chain of states. Values and odds are both of this form:

x = r + γ·P·x,  so  (I − γ·P)·x = r
"""

from typing import NamedTuple

import numpy as np

from valuecraft.world.arrays import Bools, Floats, Ints
from valuecraft.world.mdp import MDP

DENSE_LIMIT = 600  # numpy solves for this many states in less time than scipy takes to import


class Chain(NamedTuple):
    """A policy's moves within a region, whose states are numbered afresh."""

    rows: Ints  # in order
    columns: Ints
    weights: Floats
    leaks: Floats  # the chance of leaving the region, or of being discounted away


def chain(mdp: MDP, policy: Floats, region: Bools, gamma: float) -> Chain:
    size, place = int(region.sum()), np.cumsum(region, dtype=np.int32) - 1
    state, action = np.nonzero((policy > 0) & region[:, None])
    to = mdp.next_state[state, action]
    weights = gamma * policy[state, action, None] * mdp.probability[state, action]
    inside = region[to]
    leaks = 1 - gamma + np.bincount(place[state], (weights * ~inside).sum(axis=1), size)
    inside &= weights > 0
    return Chain(place[state].repeat(inside.sum(axis=1)), place[to[inside]], weights[inside], leaks)


def totals(mdp: MDP, policy: Floats, rewards: Floats, region: Bools, gamma: float) -> Floats:
    """The discounted sums of rewards [state, kind], collected until the policy leaves a region."""
    sums = np.zeros(rewards.shape)
    solver = _eliminate if region.sum() <= DENSE_LIMIT else _factorise
    sums[region] = solver(*chain(mdp, policy, region, gamma), rewards[region])
    return sums


def _eliminate(
    rows: Ints, columns: Ints, weights: Floats, leaks: Floats, rewards: Floats
) -> Floats:
    """Take the states out one by one, sending whoever went to each wherever it went.

    The chance of leaving a state is found by adding, never as 1 − the chance of staying (the method
    of Grassmann, Taksar and Heyman). So even a chance of 1e-100 keeps its digits.
    """
    size = len(leaks)
    table = np.hstack([np.zeros((size, size)), leaks[:, None], rewards])
    np.add.at(table, (rows, columns), weights)
    for state in range(size):
        onward = table[state, state + 1 :]
        onward /= max(onward[: size - state].sum(), 1e-290)
        comers = state + 1 + table[state + 1 :, state].nonzero()[0]
        table[comers, state + 1 :] += table[comers, state, None] * onward
    sums = table[:, size + 1 :]
    for state in reversed(range(size)):
        sums[state] += table[state, state + 1 : size] @ sums[state + 1 :]
    return sums


def _factorise(
    rows: Ints, columns: Ints, weights: Floats, leaks: Floats, rewards: Floats
) -> Floats:
    from scipy.sparse import csc_array, diags_array
    from scipy.sparse.linalg import splu

    moves = csc_array((weights * (rows != columns), (rows, columns)), (len(leaks),) * 2)
    leaving = (leaks + moves.sum(axis=1)) * (1 + 1e-15)  # so that rounding can't close every leak
    # With no rows swapped, tiny values keep their digits.
    factors = splu((diags_array(leaving) - moves).tocsc(), diag_pivot_thresh=0)
    sums = factors.solve(rewards)
    for _ in range(2):  # win back what a slow leak loses to rounding
        flows = [np.bincount(rows, weights * (x[columns] - x[rows]), len(x)) for x in sums.T]
        sums += factors.solve(rewards - leaks[:, None] * sums + np.transpose(flows))
    return sums
