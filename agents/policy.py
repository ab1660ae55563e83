"""A policy is an action for each state, or NO_ACTION where the episode is over."""

import numpy as np

from valuecraft.agents.reach import NO_ACTION, approach
from valuecraft.world.arrays import Bools, Floats, Ints
from valuecraft.world.mdp import MDP


def first_of(allowed: Bools) -> Ints:
    return np.where(allowed.any(axis=1), allowed.argmax(axis=1), NO_ACTION)


def towards_goal(mdp: MDP, allowed: Bools, otherwise: Ints) -> Ints:
    """Of the allowed actions, one that heads for a goal, so that a tie never causes dawdling."""
    policy = approach(mdp, mdp.goal, allowed)
    return np.where(policy == NO_ACTION, otherwise, policy)


def as_chances(mdp: MDP, policy: Ints) -> Floats:
    """[state, action]: the chance of taking each action."""
    return (policy[:, None] == np.arange(mdp.n_actions)).astype(float)


def path(mdp: MDP, policy: Ints, state: int) -> list[int]:
    """The states that a policy visits with no slips, until it ends or would repeat one."""
    visited: dict[int, None] = {}
    while state not in visited:
        visited[state] = None
        if not mdp.terminal[state]:
            state = int(mdp.next_state[state, policy[state], 0])
    return list(visited)
