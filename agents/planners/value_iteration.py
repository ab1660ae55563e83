"""Value iteration (Sutton and Barto, section 4.4): apply Bellman's equation again and again.

V(s) ← max Q(s, a),  where  Q(s, a) = Σ p·(r + γ·V(s'))

The book's "until Δ < θ" is left to the caller, so the lab can stop anywhere: see `stopping.py`.
"""

from collections.abc import Iterator
from itertools import count

import numpy as np

from valuecraft.agents.bellman import q_values
from valuecraft.agents.estimate import Estimate
from valuecraft.world.arrays import Floats
from valuecraft.world.mdp import MDP


def value_iteration(mdp: MDP, values: Floats) -> Iterator[Estimate]:
    """Each sweep is synchronous: it uses only the last sweep's values."""
    yield Estimate(values)
    for sweep in count(1):
        q = q_values(mdp, values)
        values = np.where(mdp.terminal, 0.0, q.max(axis=1))
        yield Estimate(values, sweep, "sweep")
