"""An MDP that has stages is solved from the last of them, since no move leads back.

Value flows from whatever pays, which may be far from the goals. So within a stage, sweeps spread
from its best exits, by a rough guess at the values. A poor guess costs only time.
"""

from itertools import pairwise
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from valuecraft.world.arrays import Floats, Ints
from valuecraft.world.graph import NEVER, Graph
from valuecraft.world.kernels import compiled
from valuecraft.world.mdp import MDP

GOAL = 1e-9  # what draws the Creeper if nothing pays
_ORDERS = WeakKeyDictionary[Graph, tuple[Ints, Ints]]()  # a chain is swept for several rewards


def in_one_pass(chain: MDP, rewards: Floats) -> Floats | None:
    """The sums of rewards [state, kind]; or None, unless every move leads to a later stage."""
    if chain.stages is None or (np.diff(stages := chain.stages[:-2]) < 0).any():
        return None
    sums = np.zeros(rewards.shape)
    bounds = [0, *(np.flatnonzero(np.diff(stages)) + 1).tolist(), len(stages)]
    for end, first in pairwise(reversed(bounds)):
        chances, to = chain.probability[first:end, 0], chain.next_state[first:end, 0]
        if (to < end).any():
            return None
        ahead = np.einsum("so,sok->sk", chances, sums.take(to, axis=0))
        sums[first:end] = rewards[first:end] + chain.gamma * ahead
    return sums


def by_stages(graph: Graph, kinds: Ints, coefficients: Floats) -> tuple[Ints, Ints]:
    """An order for sweeps, and each state's depth in it. The last two are a packed MDP's."""
    mdp = graph.mdp
    assert mdp.stages is not None
    if graph not in _ORDERS:
        stages = np.where(mdp.terminal, np.iinfo(np.int32).max, mdp.stages).astype(np.int32)
        states = np.argsort(-stages, kind="stable").astype(np.uint32)
        ends = np.append(np.flatnonzero(np.diff(stages[states])) + 1, len(states))
        order, depths = np.empty_like(states), np.full(len(states), NEVER, np.int32)
        links, likely = (graph.successors, *graph.predecessors), _likely_moves(mdp, coefficients)
        guesses = mdp.goal * GOAL
        compiled(_spread)(states, ends, stages, *links, kinds, *likely, guesses, order, depths)
        _ORDERS[graph] = order, depths
    return _ORDERS[graph]


def _likely_moves(mdp: MDP, coefficients: Floats) -> tuple[Floats, Floats]:
    """[kind, slot]: a discount and a reward for going there; 0, if no action is likeliest to."""
    weights, rewards = coefficients[:, :-1], np.maximum(coefficients[:, -1:], 0)
    is_likeliest = weights > 0.99 * weights.max(axis=1, keepdims=True)
    tries = weights.sum(axis=1, keepdims=True) / np.where(is_likeliest, weights, 1)
    if mdp.n_actions == 1:  # with no choice to make, what it pays has no say in where it goes
        gamma, rewards = 0.999, 0 * rewards
    else:
        gamma = min(max(mdp.gamma, 0.5), 0.999)
    return (is_likeliest * gamma**tries).max(axis=2), (is_likeliest * rewards).max(axis=2)


def _spread(
    states: Any,
    ends: Any,
    stages: Any,
    successors: Any,
    first: Any,
    predecessors: Any,
    kinds: Any,
    discounts: Any,
    rewards: Any,
    guesses: Any,
    order: Any,
    depths: Any,
) -> None:
    """Breadth first in each stage, whose exits join the queue as its guesses fall to theirs.

    Each stage is a run of `states`, and `order` is the queue. It fills the last two.
    """
    queued, depth, width = 0, 0, successors.shape[1]
    for end in ends:
        own, done, done_again, has_links = states[queued:end], queued, queued, False
        for state in own:
            for slot in range(width):
                to, kind = successors[state, slot], kinds[state]
                if stages[to] != stages[state]:
                    guess = rewards[kind, slot] + discounts[kind, slot] * guesses[to]
                    guesses[state] = max(guesses[state], guess)
                else:
                    has_links |= to != state
        exits, joined = own[guesses[own] > 0] if has_links else own[:0], 0
        exits = exits[np.argsort(-guesses[exits])]

        while has_links and queued < end:
            is_dry = done == queued
            if joined < len(exits) and (is_dry or guesses[exits[joined]] >= guesses[order[done]]):
                if depths[exits[joined]] == NEVER:
                    order[queued], depths[exits[joined]] = exits[joined], depth
                    queued += 1
                joined += 1
                continue
            if not is_dry:
                state, done = order[done], done + 1
            elif done_again < queued:  # it has to count on an unlikely outcome
                state, done_again = order[done_again], done_again + 1
            else:
                break
            for link in range(first[state], first[state + 1]):
                before = predecessors[link]
                if depths[before] != NEVER or stages[before] != stages[state]:
                    continue
                discount = 0.0
                for slot in range(width):
                    discount += discounts[kinds[before], slot] * (successors[before, slot] == state)
                if discount > 0 or is_dry:
                    depth += depths[state] == depth
                    guesses[before] = max(guesses[before], (discount or 0.5) * guesses[state])
                    order[queued], depths[before] = before, depth
                    queued += 1

        for state in own:
            if depths[state] == NEVER:
                order[queued], depths[state] = state, depth
                queued += 1
        depth += 1
