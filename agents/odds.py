"""How a policy's episodes end. These figures are solved for, not sampled."""

from typing import NamedTuple

import numpy as np

from valuecraft.agents.linear import totals
from valuecraft.agents.reach import can_reach, reachable_from
from valuecraft.world.arrays import Floats
from valuecraft.world.mdp import MDP


class Odds(NamedTuple):
    success: float  # the chance of ending on a goal
    death: float  # and of any other ending
    steps: float | None  # the expected number of moves, if an ending is certain


def odds(mdp: MDP, policy: Floats, start: int) -> Odds:
    if mdp.terminal[start]:
        return Odds(float(mdp.goal[start]), float(not mdp.goal[start]), 0.0)
    taken = policy > 0
    visited = reachable_from(mdp, start, taken) & ~mdp.terminal
    can_end = can_reach(mdp, mdp.terminal, taken)

    # Each is the value, at γ = 1, of a reward: 1 for a win, 1 for a death, or 1 for every move.
    events = mdp.goal, mdp.terminal & ~mdp.goal, np.ones_like(mdp.goal)
    rewards = [(policy * mdp.expect(event[mdp.next_state])).sum(axis=1) for event in events]
    sums = totals(mdp, policy, np.transpose(rewards), visited & can_end, gamma=1)
    success, death, steps = sums[start].tolist()
    return Odds(min(success, 1.0), min(death, 1.0), steps if can_end[visited].all() else None)
