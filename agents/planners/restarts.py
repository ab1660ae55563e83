"""At γ = 1, policy iteration can stop at a poor policy. Then it starts again from a better one."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from valuecraft.agents.estimate import Estimate
from valuecraft.agents.evaluation import exact_values
from valuecraft.agents.planners.policy_iteration import policy_iteration
from valuecraft.agents.policy import as_chances
from valuecraft.agents.undiscounted import cautious_policy
from valuecraft.world.arrays import Floats
from valuecraft.world.graph import Graph
from valuecraft.world.mdp import MDP


def policy_iteration_with_restarts(mdp: MDP, policy: Floats) -> Iterator[Estimate]:
    for estimate in policy_iteration(mdp, policy):
        way_out = _way_out(mdp, estimate) if estimate.converged else None
        if way_out is None:
            yield estimate
            continue
        yield replace(estimate, policy=way_out, converged=False)
        for later in islice(policy_iteration_with_restarts(mdp, way_out), 1, None):
            yield replace(later, sweeps=estimate.sweeps + later.sweeps)


def _way_out(mdp: MDP, stable: Estimate) -> Floats | None:
    """The cautious policy, in the states where it does better; or None if there are none."""
    if mdp.gamma < 1 or stable.values.min() >= 0:
        return None
    assert stable.policy is not None
    cautious = as_chances(mdp, cautious_policy(Graph.of(mdp), may_wait=~mdp.terminal))
    better = exact_values(mdp, cautious) > stable.values * (1 + 1e-9 * np.sign(stable.values))
    return np.where(better[:, None], cautious, stable.policy) if better.any() else None
