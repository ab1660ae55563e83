"""At γ = 1, a policy can be poor although no single action improves it.

It may pay for ever, and be worth −∞ whatever one state does. Or it may end at a loss where it
could have waited for nothing. A cautious policy does neither, and is the way out of both.
"""

import numpy as np

from valuecraft.agents.policy import first_of
from valuecraft.agents.reach import NO_ACTION, approach, can_reach, stays_within
from valuecraft.world.arrays import Bools, Ints
from valuecraft.world.mdp import MDP


def cautious_policy(mdp: MDP) -> Ints:
    """Pay nothing ever again where that can be done; else make sure of reaching such a state."""
    free = _free_for_ever(mdp)
    havens = mdp.terminal | free.any(axis=1)
    sure = mdp.valid
    while (sure & ~(safe := stays_within(mdp, can_reach(mdp, havens, sure)))).any():
        sure = sure & safe
    to_haven = np.where(havens, first_of(free), approach(mdp, havens, sure))
    return np.where(to_haven == NO_ACTION, first_of(mdp.valid), to_haven)


def _free_for_ever(mdp: MDP) -> Bools:
    """[state, action]: those that pay nothing, and lead only to more of the same or to an end."""
    free: Bools = mdp.valid & (mdp.expected_reward == 0)
    while (free & ~(safe := stays_within(mdp, mdp.terminal | free.any(axis=1)))).any():
        free = free & safe
    return free
