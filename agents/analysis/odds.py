"""How a policy's episodes end. These figures are solved for, not sampled."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from valuecraft.agents.fast.elimination import LONGEST
from valuecraft.agents.fast.linear import totals
from valuecraft.agents.fast.parts import chain_of
from valuecraft.world.arrays import Floats
from valuecraft.world.graph import Graph
from valuecraft.world.mdp import MDP


class Odds(NamedTuple):
    success: float  # the chance of ending on a goal
    death: float  # and of any other ending
    steps: float | None  # the expected number of moves, if an ending is certain


def odds(mdp: MDP, policy: Floats, start: int | None = None) -> Odds:
    """From one state, or else from wherever the MDP starts."""
    if not mdp.terminal.any():
        return Odds(0.0, 0.0, None)
    starts = mdp.start_chances if start is None else np.eye(1, mdp.n_states, start)[0]
    chain = replace(chain_of(mdp, policy), gamma=1)
    graph = Graph.of(chain)
    visited, can_end = graph.reached_from(starts > 0), graph.can_reach(mdp.terminal)
    is_sure_to_end = can_end[visited].all()

    # Each is the value, at γ = 1, of a reward: 1 for a win, 1 for a death, or 1 for every move.
    endings = mdp.goal, mdp.terminal & ~mdp.goal
    wins, deaths = (chain.expect(ending[chain.next_state]) for ending in endings)
    rewards = np.hstack([wins, deaths, np.full_like(wins, is_sure_to_end)])
    sums = totals(chain, visited & can_end & ~mdp.terminal, rewards)
    sums[:, :2] += np.transpose(endings)
    success, death, steps = (starts[starts > 0] @ sums[starts > 0]).tolist()
    if is_sure_to_end and steps < LONGEST / 10:
        return Odds(success / (success + death), death / (success + death), steps)
    return Odds(min(success, 1.0), min(death, 1.0), None)
