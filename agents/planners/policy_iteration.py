"""Policy iteration (Sutton and Barto, section 4.3).

Find the policy's values, act greedily on them, and repeat until no action changes.
"""

from collections.abc import Iterator
from itertools import count

import numpy as np

from valuecraft.agents.estimate import Estimate
from valuecraft.agents.evaluation import exact_values
from valuecraft.agents.policy import as_chances, first_of
from valuecraft.agents.ties import best_actions
from valuecraft.world.arrays import Floats
from valuecraft.world.mdp import MDP


def policy_iteration(mdp: MDP, policy: Floats) -> Iterator[Estimate]:
    yield Estimate(np.zeros(mdp.n_states), policy=policy)
    for rounds in count(1):
        values = exact_values(mdp, policy)
        yield Estimate(values, rounds, "evaluate", policy=policy)

        old_policy, policy = policy, policy_improvement(mdp, policy, values)
        stable = np.array_equal(policy, old_policy)
        yield Estimate(values, rounds, "improve", policy=policy, converged=stable)
        if stable:
            return


def policy_improvement(mdp: MDP, policy: Floats, values: Floats) -> Floats:
    """Keep each action unless another is really better, or ties would flip for ever."""
    best = best_actions(mdp, values)
    kept = best & (policy == 1)
    return as_chances(mdp, np.where(kept.any(axis=1), first_of(kept), first_of(best)))
