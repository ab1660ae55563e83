"""Bellman's equation.

    Q(s, a) = Σ p·(r + γ·V(s'))
    V(s)    = max Q(s, a)

One backup brings any values closer to the optimal ones, V*, by a factor of γ. So values that a
backup moves by at most δ are within δ / (1 − γ) of V*. At γ = 1 that proves nothing.
"""

import numpy as np

from valuecraft.world.arrays import Floats
from valuecraft.world.mdp import MDP

ROUNDING = 8 * float(np.finfo(float).eps)  # of one backup, relative to the numbers in it
UNDERFLOW = 1e-300  # below this, a number is about to lose its digits


def q_values(mdp: MDP, values: Floats) -> Floats:
    """[state, action]. An action that can't be taken is worth −∞."""
    q = mdp.expected_reward + mdp.gamma * mdp.expect(values[mdp.next_state])
    return np.where(mdp.valid, q, -np.inf)


def backup(mdp: MDP, values: Floats, policy: Floats | None = None) -> Floats:
    """Each state's highest Q; or, given a policy's chances [state, action], its average Q."""
    q = q_values(mdp, values)
    if policy is None:
        return np.where(mdp.terminal, 0.0, q.max(axis=1))
    return (policy * np.where(policy > 0, q, 0)).sum(axis=1)


def q_sizes(mdp: MDP, values: Floats) -> Floats:
    """[state, action]: Q with no minus signs, which is what its rounding is relative to."""
    sizes = np.where(np.isfinite(values), np.abs(values), 0)
    return mdp.expect(np.abs(mdp.reward) + mdp.gamma * sizes[mdp.next_state])


def tidy(sums: Floats, sizes: Floats) -> Floats:
    """Ten steps of −0.1 and a goal of 1 come to 0, and not to the −8e-17 that rounding leaves."""
    return np.where(np.abs(sums) <= ROUNDING * sizes + UNDERFLOW, 0.0, sums)


def error_bound(mdp: MDP, values: Floats, next_change: float) -> float | None:
    """How far values can be from V*, given the most that one more backup would move them."""
    if mdp.gamma == 1:
        return None
    rounding = ROUNDING * (mdp.largest_reward + float(np.abs(values).max()))
    return (next_change + rounding) / (1 - mdp.gamma)


def distance(values: Floats, others: Floats) -> float:
    """The largest difference in any state. Equal infinities don't differ."""
    gaps = np.subtract(values, others, out=np.zeros(len(values)), where=values != others)
    return float(np.abs(gaps).max(initial=0))
