"""The exact values of a policy. With the actions fixed, Bellman's equation is linear:

V = r + γ·P·V,  so  (I − γ·P)·V = r
"""

import numpy as np

from valuecraft.agents.fast.linear import gains, totals
from valuecraft.agents.fast.parts import chain_of
from valuecraft.world.arrays import Floats
from valuecraft.world.errors import UnboundedError
from valuecraft.world.graph import Graph
from valuecraft.world.mdp import MDP

ENDLESS_GAIN = (
    "The values are unbounded: with γ = 1, the Creeper can go on collecting rewards for ever. "
    "Lower γ, or take away the reward that can be had again and again."
)


def exact_values(mdp: MDP, policy: Floats) -> Floats:
    """The values of taking each action with these chances [state, action]. Some may be −∞."""
    chain = chain_of(mdp, policy)
    graph, reward = Graph.of(chain), chain.expected_reward * chain.valid
    paid = graph.can_reach(reward[:, 0] != 0)  # every other state is worth exactly 0
    doomed = np.zeros_like(paid)
    if mdp.gamma == 1:
        endless = ~graph.can_reach(~paid)  # these collect rewards for ever
        if gains(chain, endless):
            raise UnboundedError(ENDLESS_GAIN)
        doomed = graph.can_reach(endless)
    return np.where(doomed, -np.inf, totals(chain, paid & ~doomed, reward)[:, 0])
