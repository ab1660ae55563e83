"""Where the optimal policy changes, as one number of the MDP is varied.

Hold a policy that is optimal, and move on until some other action has the advantage. Close in on
where that advantage passes zero, take the policy from just beyond it, and go on. The step reward
enters Q linearly, so a policy is optimal over one unbroken range of it, and none is missed. With γ
or slip, a change that undoes itself between two of the samples would be.
"""

from collections.abc import Callable, Generator, Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from valuecraft.agents.bellman import q_sizes, q_values
from valuecraft.agents.evaluation import exact_values
from valuecraft.agents.fast.auto import optimum
from valuecraft.agents.fast.magnify import levelled, usual_step
from valuecraft.agents.policy import as_chances
from valuecraft.agents.ties import LEAST_MARGIN, TIE
from valuecraft.world.arrays import Bools, Floats, Ints
from valuecraft.world.mdp import MDP

NOISE = TIE / 10  # an advantage this small may be rounding


class Breakpoint(NamedTuple):
    at: float
    before: Ints  # an action for each state
    after: Ints


class Trial(NamedTuple):
    at: float
    advantage: Floats  # [state, action]: how far its Q is above the policy's, for their size

    @property
    def is_optimal(self) -> bool:
        return bool(self.advantage.max() <= NOISE)

    @property
    def trails(self) -> Bools:
        return self.advantage < -NOISE


def breakpoints(
    mdp_at: Callable[[float], MDP],
    low: float,
    high: float,
    precision: float = 1e-8,
    samples: int = 100,
) -> Iterator[Breakpoint | float]:
    """In order. In between comes the share of the range that is done, so that a caller can pause.

    The `precision` is a part of the range.
    """
    gap = precision * (high - low)
    # At an end such as γ = 0 or slip = 0, actions tie that differ everywhere else.
    first, *places = np.linspace(low + 10 * gap, high - 10 * gap, samples + 1).tolist()
    optimal = optimum(mdp_at(first)).actions
    assert optimal is not None
    policy: Ints = optimal

    def trial(at: float) -> Trial:
        return Trial(at, _advantages(mdp_at(at), policy))

    good = trial(first)
    has_trailed = good.trails
    for place in places:
        end = trial(place)
        while not end.is_optimal:
            done = (good.at - low) / (high - low)
            good, bad = yield from _close_in(trial, good, end, gap, done)
            at, before = (good.at + bad.at) / 2, policy
            # If an action was as good all along, rounding had only hidden its advantage.
            is_real = (has_trailed & (bad.advantage > NOISE)).any()
            beyond = min(bad.at + gap, place)  # so that changes which come together count as one
            while not bad.is_optimal:
                better = bad.advantage.max(axis=1) > NOISE
                policy = np.where(better, bad.advantage.argmax(axis=1), policy)
                bad = trial(beyond)
            if is_real:
                yield Breakpoint(at, np.maximum(before, 0), np.maximum(policy, 0))
            good, end = bad, trial(place)
            has_trailed = good.trails | (has_trailed & (policy == before)[:, None])
        good, has_trailed = end, has_trailed | end.trails
        yield (place - low) / (high - low)


def _advantages(mdp: MDP, policy: Ints) -> Floats:
    mdp = levelled(mdp, usual_step(mdp)) if mdp.gamma < 1 else mdp
    values = exact_values(mdp, as_chances(mdp, policy))
    q, sizes = q_values(mdp, values), q_sizes(mdp, values)
    own = np.arange(mdp.n_states), policy
    compared = mdp.valid & np.isfinite(q) & np.isfinite(values)[:, None]
    ahead = np.subtract(q, q[own][:, None], out=np.full(q.shape, -np.inf), where=compared)
    return ahead / (sizes + sizes[own][:, None] + LEAST_MARGIN / NOISE)


def _close_in(
    trial: Callable[[float], Trial], good: Trial, bad: Trial, gap: float, done: float
) -> Generator[float, None, tuple[Trial, Trial]]:
    """By the secant method, with every fifth step a halving in case that is getting nowhere."""
    older, newer = good, bad
    for step in count(1):
        middle = (good.at + bad.at) / 2
        if bad.at - good.at <= gap or not good.at < middle < bad.at:
            break
        gains = bad.advantage > NOISE
        with np.errstate(all="ignore"):
            slopes = (newer.advantage[gains] - older.advantage[gains]) / (newer.at - older.at)
            roots = newer.at + (NOISE - newer.advantage[gains]) / slopes
        roots = roots[(good.at <= roots) & (roots <= bad.at)]
        at = middle
        if len(roots) and step % 5:  # a little way in from either end, so that the gap closes
            at = float(np.clip(roots.min(), good.at + gap / 2, bad.at - gap / 2))
        older, newer = newer, trial(at)
        good, bad = (newer, bad) if newer.is_optimal else (good, newer)
        yield done
    return good, bad
