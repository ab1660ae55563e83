"""Where the optimal policy changes, as one number of the MDP is varied.

Hold a policy that is optimal, and move on until it no longer is. Close in on that point by halving,
take the policy from just beyond it, and go on. The step reward enters Q linearly, so a policy is
optimal over one unbroken range of it, and none is missed. With γ or slip, a change that undoes
itself between two of the samples would be.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from valuecraft.agents.evaluation import evaluate
from valuecraft.agents.policy_iteration import improve, policy_iteration
from valuecraft.agents.solve import solve
from valuecraft.world.arrays import Floats, Ints
from valuecraft.world.mdp import MDP


class Breakpoint(NamedTuple):
    at: float
    before: Ints  # an action for each state
    after: Ints


def breakpoints(
    mdp_at: Callable[[float], MDP],
    low: float,
    high: float,
    precision: float = 1e-8,
    samples: int = 100,
) -> Iterator[Breakpoint | None]:
    """In order. None comes after every trial, so that a caller can do other work in between.

    The `precision` is a part of the range.
    """

    def is_optimal(policy: Floats, at: float) -> bool:
        mdp = mdp_at(at)
        return np.array_equal(improve(mdp, policy, evaluate(mdp, policy)), policy)

    gap = precision * (high - low)
    # At an end such as γ = 0 or slip = 0, actions tie that differ everywhere else.
    since, *places = np.linspace(low + 10 * gap, high - 10 * gap, samples + 1).tolist()
    good = since
    policy = solve(mdp_at(good)).chances
    for sample in places:
        while not is_optimal(policy, sample):
            bad = sample
            while bad - good > gap and good < (middle := (good + bad) / 2) < bad:
                good, bad = (middle, bad) if is_optimal(policy, middle) else (good, middle)
                yield None
            beyond = min(bad + gap, sample)
            *_, last = policy_iteration(mdp_at(beyond), policy)
            assert last.policy is not None
            before, policy, at = policy, last.policy, (good + bad) / 2
            # If the new policy was as good all along, rounding had only hidden a difference.
            if not is_optimal(policy, (since + at) / 2):
                yield Breakpoint(at, before.argmax(axis=1), policy.argmax(axis=1))
            since, good = at, beyond
            if good == sample:
                break
        good = sample
        yield None
