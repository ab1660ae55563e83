"""Policy iteration: find the policy's values, act greedily on them, and repeat."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

import numpy as np

from valuecraft.agents.bellman import backup, best_actions, distance, error_bound
from valuecraft.agents.estimate import Estimate
from valuecraft.agents.evaluation import evaluate
from valuecraft.agents.policy import as_chances, first_of
from valuecraft.agents.undiscounted import cautious_policy
from valuecraft.world.arrays import Floats, Ints
from valuecraft.world.errors import UnboundedError
from valuecraft.world.mdp import MDP


def policy_iteration(mdp: MDP, policy: Ints) -> Iterator[Estimate]:
    tried = set()
    for sweeps in count(1):
        values = _bounded_values(mdp, policy)
        bound = error_bound(mdp, values, distance(values, backup(mdp, values)))
        yield Estimate(values, sweeps, bound, policy)
        tried.add(hash(policy.tobytes()))
        policy = improve(mdp, policy, values)
        if hash(policy.tobytes()) in tried:  # unchanged, or only rounding is changing it
            break
    if np.isneginf(values).any():
        _look_for_endless_gain(mdp, policy)


def improve(mdp: MDP, policy: Ints, values: Floats) -> Ints:
    """Keep each action unless another is really better, or ties would flip for ever."""
    best = best_actions(mdp, values)
    keep = mdp.terminal | best[np.arange(mdp.n_states), policy]
    if mdp.gamma == 1 and keep.all() and values.min() < 0:
        cautious = cautious_policy(mdp)
        better = _bounded_values(mdp, cautious) > values * (1 - 1e-9 * np.sign(values))
        return np.where(better, cautious, policy)
    return np.where(keep, policy, first_of(best))


def _bounded_values(mdp: MDP, policy: Ints) -> Floats:
    values = evaluate(mdp, as_chances(mdp, policy))
    if np.isposinf(values).any():
        raise UnboundedError(
            "The values are unbounded: with γ = 1, the Creeper can go on collecting rewards for "
            "ever. Lower γ, or take away the reward that can be had again and again."
        )
    return values


def _look_for_endless_gain(mdp: MDP, policy: Ints) -> None:
    """At −∞ all actions tie, which can hide a loop that gains. A slight discount shows it."""
    if mdp.expected_reward.max() > 0:
        *_, patient = policy_iteration(replace(mdp, gamma=1 - 1e-7), policy)
        assert patient.policy is not None
        _bounded_values(mdp, patient.policy)
