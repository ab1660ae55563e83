"""Choosing among actions that are all optimal, so that the Creeper never dawdles."""

from dataclasses import replace

import numpy as np

from valuecraft.agents.evaluation import evaluate
from valuecraft.agents.policy import as_chances, first_of, towards_goal
from valuecraft.agents.policy_iteration import policy_iteration
from valuecraft.agents.reach import NO_ACTION, approach
from valuecraft.world.arrays import Bools, Floats, Ints
from valuecraft.world.mdp import MDP

REFINED_STATES = 20_000


def break_ties(mdp: MDP, best: Bools, values: Floats, incumbent: Floats | None) -> Ints:
    """Head for a goal. Where none can be reached, keep to a policy that is known to be optimal."""
    if incumbent is not None:
        otherwise = first_of(incumbent > 0)
    else:  # at γ = 1, waiting ties with collecting, but is worth nothing if it goes on for ever
        to_end = approach(mdp, mdp.terminal, best) if mdp.gamma == 1 else first_of(best)
        otherwise = np.where((values > 0) & (to_end != NO_ACTION), to_end, first_of(best))
    policy = towards_goal(mdp, best, otherwise)
    slips, has_ties = mdp.next_state.shape[2] > 1, best.sum(axis=1).max() > 1
    refine = mdp.gamma == 1 and slips and has_ties and mdp.n_states <= REFINED_STATES
    return _quickest(mdp, best, policy) if refine else policy


def _quickest(mdp: MDP, best: Bools, policy: Ints) -> Ints:
    """With no discount, nothing else is in a hurry: take the fewest steps that succeed as often."""
    chances = as_chances(mdp, policy)
    wins = mdp.goal[mdp.next_state].astype(float)
    success = evaluate(replace(mdp, reward=wins), chances)
    as_often = mdp.expect(wins + success[mdp.next_state]) >= success[:, None] * (1 - 1e-10)
    allowed = (best & as_often & (success[:, None] > 0)) | (chances > 0)
    cost = np.broadcast_to(-(success > 0).astype(float)[:, None, None], mdp.reward.shape)
    *_, last = policy_iteration(replace(mdp, valid=allowed, reward=cost), chances)
    assert last.policy is not None
    return first_of(last.policy > 0)
