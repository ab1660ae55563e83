"""Policy iteration: find the policy's values, act greedily on them, and repeat."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

import numpy as np

from valuecraft.agents.bellman import backup, best_actions, distance, error_bound
from valuecraft.agents.estimate import Estimate
from valuecraft.agents.evaluation import evaluate
from valuecraft.agents.policy import as_chances, first_of, towards_goal
from valuecraft.agents.undiscounted import cautious_policy
from valuecraft.world.arrays import Floats
from valuecraft.world.mdp import MDP

PATIENCE = 100  # rounds


def policy_iteration(mdp: MDP, policy: Floats) -> Iterator[Estimate]:
    yield Estimate(np.zeros(mdp.n_states), policy=policy)
    tried = set()
    for rounds in count(1):
        values = evaluate(mdp, policy)
        bound = error_bound(mdp, values, distance(values, backup(mdp, values)))
        yield Estimate(values, rounds, "evaluate", bound, policy)

        tried.add(hash(policy.tobytes()))
        policy = improve(mdp, policy, values, hurry=rounds % PATIENCE == 0)
        stable = hash(policy.tobytes()) in tried  # unchanged, or only rounding is changing it
        if stable and np.isneginf(values).any():
            _look_for_endless_gain(mdp, policy)
        yield Estimate(values, rounds, "improve", bound, policy, converged=stable)
        if stable:
            return


def improve(mdp: MDP, policy: Floats, values: Floats, hurry: bool = False) -> Floats:
    """Keep each action unless another is really better, or ties would flip for ever."""
    best = best_actions(mdp, values)
    keep = mdp.terminal | (best & (policy == 1)).any(axis=1)
    actions = np.where(keep, first_of(policy == 1), first_of(best))
    if not keep.all() and hurry:  # down a long corridor, good news spreads only one state a round
        actions = towards_goal(mdp, best, otherwise=actions)
    if keep.all() and mdp.gamma == 1 and values.min() < 0:
        cautious = cautious_policy(mdp)
        better = evaluate(mdp, as_chances(mdp, cautious)) > values * (1 - 1e-9 * np.sign(values))
        actions = np.where(better, cautious, actions)
    return as_chances(mdp, actions)


def _look_for_endless_gain(mdp: MDP, policy: Floats) -> None:
    """At −∞ all actions tie, which can hide a loop that gains. A slight discount shows it."""
    if mdp.expected_reward.max() > 0:
        *_, patient = policy_iteration(replace(mdp, gamma=1 - 1e-7), policy)
        assert patient.policy is not None
        evaluate(mdp, patient.policy)
