"""Iterative policy evaluation (Sutton and Barto, section 4.1): the values of a given policy π.

V(s) ← Σ π(a | s)·Q(s, a),  where  Q(s, a) = Σ p·(r + γ·V(s'))

The book's "until Δ < θ" is left to the caller, so the lab can stop anywhere: see `stopping.py`.
"""

from collections.abc import Iterator
from itertools import count

import numpy as np

from valuecraft.agents.bellman import q_values
from valuecraft.agents.estimate import Estimate
from valuecraft.world.arrays import Floats
from valuecraft.world.mdp import MDP


def policy_evaluation(mdp: MDP, values: Floats, policy: Floats) -> Iterator[Estimate]:
    """The policy is chances [state, action]. Each sweep uses only the last sweep's values."""
    yield Estimate(values, policy=policy)
    for sweep in count(1):
        q = np.where(mdp.valid, q_values(mdp, values), 0.0)
        values = (policy * q).sum(axis=1)
        yield Estimate(values, sweep, "sweep", policy=policy)
