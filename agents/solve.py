"""Run a planner until its answer is good enough."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

import numpy as np

from valuecraft.agents.bellman import best_actions, distance, q_values
from valuecraft.agents.estimate import Estimate
from valuecraft.agents.policy import first_of, towards_goal
from valuecraft.agents.policy_iteration import policy_iteration
from valuecraft.agents.value_iteration import value_iteration
from valuecraft.world.arrays import Floats, Ints
from valuecraft.world.errors import InputError
from valuecraft.world.mdp import MDP

METHODS = ("auto", "value-iteration")
EXACT_LIMIT = 100_000  # with more states than this, sweeps beat linear solves
MAX_SWEEPS = 100_000


@dataclass(frozen=True, eq=False)
class Solution:
    mdp: MDP = field(repr=False)
    method: str
    values: Floats
    policy: Ints  # an action for each state, and −1 where the episode is over
    error_bound: float | None  # no value is further than this from the optimal one
    converged: bool
    sweeps: int

    @cached_property
    def q(self) -> Floats:
        """[state, action]: the value of taking the action, and acting well afterwards."""
        return q_values(self.mdp, self.values)


def solve(mdp: MDP, tol: float = 1e-6, method: str = "auto", sweeps: int | None = None) -> Solution:
    """Find the optimal values to within `tol`, or stop after so many `sweeps` from zero."""
    if method not in METHODS:
        raise InputError(f"There is no method {method!r}. The methods are: {', '.join(METHODS)}.")
    if not tol > 0:
        raise InputError(f"tol can't be {tol}. Give a number above 0, such as 1e-6.")
    if sweeps is not None and sweeps < 0:
        raise InputError(f"sweeps can't be {sweeps}. Give a whole number, such as 3.")

    if sweeps is not None:
        method = "value-iteration"
        estimate = _last(islice(value_iteration(mdp), sweeps), mdp)
    elif method == "auto":
        estimate = _last(_until(tol, value_iteration(mdp)) if _is_large(mdp) else _exact(mdp), mdp)
    elif mdp.gamma < 1:
        estimate = _last(_until(tol, value_iteration(mdp)), mdp)
    else:
        estimate = _last(_until(tol, _beside_exact(mdp, value_iteration(mdp))), mdp)

    best = best_actions(mdp, estimate.values)
    otherwise = first_of(best) if estimate.policy is None else estimate.policy
    policy = towards_goal(mdp, best, otherwise)
    bound = estimate.error_bound
    converged = method == "auto" if bound is None else bound <= tol
    return Solution(mdp, method, estimate.values, policy, bound, converged, estimate.sweeps)


def _is_large(mdp: MDP) -> bool:
    return mdp.n_states > EXACT_LIMIT and mdp.gamma <= 0.999


def _exact(mdp: MDP) -> Iterator[Estimate]:
    """Heading straight for the goal is often optimal already, or nearly."""
    return policy_iteration(mdp, towards_goal(mdp, mdp.valid, first_of(mdp.valid)))


def _beside_exact(mdp: MDP, estimates: Iterable[Estimate]) -> Iterator[Estimate]:
    """At γ = 1 sweeps prove nothing and never reach −∞, so measure them against the answer."""
    exact = _last(_exact(mdp), mdp).values
    for estimate in estimates:
        values = np.where(np.isinf(exact), exact, estimate.values)
        yield replace(estimate, values=values, error_bound=distance(values, exact))


def _until(tol: float, estimates: Iterable[Estimate]) -> Iterator[Estimate]:
    for estimate in islice(estimates, MAX_SWEEPS):
        yield estimate
        if estimate.error_bound is not None and estimate.error_bound <= tol:
            return


def _last(estimates: Iterable[Estimate], mdp: MDP) -> Estimate:
    last = Estimate(np.zeros(mdp.n_states), 0, None)
    for estimate in estimates:
        last = estimate
    return last
