"""The exact values of a policy. With the actions fixed, Bellman's equation is linear."""

import numpy as np

from valuecraft.agents.bellman import tidy
from valuecraft.agents.linear import totals
from valuecraft.agents.reach import can_reach
from valuecraft.world.arrays import Floats
from valuecraft.world.errors import UnboundedError
from valuecraft.world.mdp import MDP

ALMOST_ONE = 1 - 1e-10


def evaluate(mdp: MDP, policy: Floats) -> Floats:
    """The values of taking each action with these chances [state, action]. Some may be −∞."""
    taken = policy > 0
    reward = (policy * mdp.expected_reward).sum(axis=1)
    rewards = np.transpose([reward, abs(reward)])  # net and gross
    unsettled = can_reach(mdp, reward != 0, taken)  # every other state is worth exactly 0
    doomed = np.zeros_like(unsettled)

    if mdp.gamma == 1 and (endless := ~can_reach(mdp, ~unsettled, taken)).any():
        # These states collect rewards for ever, and their average decides which way the sum runs.
        net, gross = totals(mdp, policy, rewards, endless, ALMOST_ONE).T
        if (net > 1e-6 * gross).any():
            raise UnboundedError(
                "The values are unbounded: with γ = 1, the Creeper can go on collecting rewards "
                "for ever. Lower γ, or take away the reward that can be had again and again."
            )
        doomed = can_reach(mdp, endless, taken)

    net, gross = totals(mdp, policy, rewards, unsettled & ~doomed, mdp.gamma).T
    return np.where(doomed, -np.inf, tidy(net, gross))
