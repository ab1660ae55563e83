"""A first guess that is often the answer: that all states as far from a goal are worth the same.

With no slip and one price for every step, they are. One backup of every state then proves it.
"""

from typing import Any

import numpy as np

from valuecraft.agents.bellman import UNDERFLOW
from valuecraft.world.arrays import Floats
from valuecraft.world.graph import Graph
from valuecraft.world.kernels import is_large, run
from valuecraft.world.mdp import MDP


def values_by_depth(mdp: MDP, graph: Graph, stranded: float) -> Floats:
    """For an MDP with one outcome an action. A state with no way to a goal is worth `stranded`."""
    order, steps = graph.to_goal
    by_depth = np.zeros(steps[order[-1]] + 2)
    by_depth[-1] = stranded  # where steps of NEVER point
    arrays = mdp.next_state, mdp.reward, mdp.valid, order, steps, by_depth
    run(_back_up_one_of_each, is_large(mdp), *arrays, float(mdp.gamma))
    values = by_depth.take(steps)
    values[mdp.terminal] = 0
    return values


def _back_up_one_of_each(
    next_state: Any, reward: Any, valid: Any, order: Any, steps: Any, by_depth: Any, gamma: float
) -> None:
    depth = 0
    for state in order:
        if steps[state] > depth:
            best = -np.inf
            for action in range(valid.shape[1]):
                if valid[state, action] and steps[next_state[state, action, 0]] == depth:
                    best = max(best, reward[state, action, 0] + gamma * by_depth[depth])
            depth += 1
            by_depth[depth] = best if abs(best) > UNDERFLOW else 0.0
