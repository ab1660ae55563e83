"""Value iteration: apply Bellman's equation to every state, again and again."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from valuecraft.agents.bellman import backup, distance, error_bound
from valuecraft.agents.estimate import Estimate
from valuecraft.world.arrays import Floats
from valuecraft.world.mdp import MDP


def value_iteration(mdp: MDP) -> Iterator[Estimate]:
    values: Floats = np.zeros(mdp.n_states)
    for sweeps in count(1):
        old, values = values, backup(mdp, values)
        change = distance(old, values)
        yield Estimate(values, sweeps, error_bound(mdp, values, mdp.gamma * change))
        if change == 0:
            return
