"""Telling actions apart where their values are too alike, or too small, for floating point.

Far from a goal, every value is nearly that of never finishing: step reward ÷ (1 − γ). Take that
plateau from every value, which changes no policy, and the goal's pull is left with all its digits.
Where even that underflows, solve the faint states again with their values scaled up.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from valuecraft.agents.bellman import ROUNDING, distance, q_sizes, tidy
from valuecraft.agents.fast.optimum import Work, ranked_optimum, typical_reward
from valuecraft.agents.fast.parts import part_of
from valuecraft.agents.policy import as_chances
from valuecraft.agents.ties import towards_goal
from valuecraft.world.arrays import Bools, Floats
from valuecraft.world.graph import Graph, fans_out
from valuecraft.world.mdp import MDP

FAINT = 1e-250
MOST_SCALINGS = 8  # each reaches 5,000 steps further at γ = 0.9
FLAT = 1e-6  # a value this close to a plateau, for its size, is on it
MOST_PLATEAUS = 4


class Optimum(NamedTuple):
    values: Floats
    best: Bools
    error_bound: float


def discounted_optimum(mdp: MDP, graph: Graph) -> Work[Optimum]:
    step = usual_step(mdp)
    values, best, bound = yield from _from_plateau(mdp, graph, step)
    heights = np.abs(values)
    values = _restored(mdp, values, step)
    for other in _other_plateaus(mdp, values, best, step):
        again = yield from _from_plateau(mdp, graph, other)
        is_finer = np.abs(again.values) < heights
        heights = np.minimum(heights, np.abs(again.values))
        best[is_finer], old = again.best[is_finer], values
        values = np.where(is_finer, _restored(mdp, again.values, other), values)
        bound = bound + distance(old, values)
    return Optimum(values, best, bound)


def usual_step(mdp: MDP) -> float:
    """The reward whose plateau is worth taking away from the start, or else 0."""
    # Very near γ = 1 the plateau is so far from the values that it would cost them digits.
    has_far_states = 0 < mdp.gamma <= 0.999 and mdp.gamma**mdp.n_states < 1e-3
    step = typical_reward(mdp) if has_far_states else 0.0
    return step if step and not fans_out(mdp) else 0.0


def levelled(mdp: MDP, step: float) -> MDP:
    """The MDP whose values are less by step ÷ (1 − γ), in all but the endings."""
    if not step:
        return mdp
    plateau = step / (1 - mdp.gamma)
    reward, ends = mdp.reward - step, mdp.terminal[mdp.next_state]
    last = mdp.reward[ends] - plateau
    # γ is rounded, and that must not make dying for −1 beat paying 0.1 for ever at γ = 0.9.
    reward[ends] = np.where(np.abs(last) < _blur(mdp, step), 0, last)
    return replace(mdp, reward=reward)


def _blur(mdp: MDP, step: float) -> float:
    return ROUNDING * abs(step) / (1 - mdp.gamma) ** 2


def _restored(mdp: MDP, heights: Floats, step: float) -> Floats:
    if not step:
        return heights
    plateau = step / (1 - mdp.gamma)
    return np.where(mdp.terminal, 0, tidy(heights + plateau, np.abs(heights)))


def _from_plateau(mdp: MDP, graph: Graph, step: float) -> Work[Optimum]:
    heights, best, bound = yield from _however_faint(levelled(mdp, step), graph, MOST_SCALINGS)
    return Optimum(heights, best, bound + 2 * _blur(mdp, step))


def _however_faint(mdp: MDP, graph: Graph, scalings: int) -> Work[Optimum]:
    values, (best, backed_up, sizes) = yield from ranked_optimum(mdp, graph, has_one_solution=True)
    change = np.abs(backed_up - values).max() + ROUNDING * sizes.max() + FAINT
    found = Optimum(values, best, float(change / (1 - mdp.gamma)))
    faint = np.abs(values) < FAINT
    if not values[faint].any():
        return found

    slight = mdp.valid & (q_sizes(mdp, values) < 1e20 * FAINT)  # the rest are clearly worse
    faint &= (best & slight).any(axis=1)
    if scalings:
        part = part_of(replace(mdp, valid=slight), faint, values)
        part = replace(part, reward=part.reward / FAINT)
        scaled = yield from _however_faint(part, Graph.of(part), scalings - 1)
        values[faint], best[faint] = scaled.values[:-2] * FAINT, scaled.best[:-2]
    else:  # this far out, it takes a shortest way by the actions that risk nothing
        best[faint] = as_chances(mdp, towards_goal(graph, best))[faint]
    return found


def _other_plateaus(mdp: MDP, values: Floats, best: Bools, step: float) -> list[float]:
    """The rewards r, other than `step`, such that states with a tie are worth r ÷ (1 − γ)."""
    if not mdp.gamma:
        return []
    tied = np.flatnonzero(best.sum(axis=1, dtype=np.int32) > 1)
    rate, found = values[tied] * (1 - mdp.gamma), []
    for action in range(mdp.n_actions):
        reward = mdp.reward[:, action, 0][tied]
        found.append(reward[np.abs(rate - reward) < FLAT * np.abs(reward - step)])
    rewards, counts = np.unique(np.concatenate(found), return_counts=True)
    return rewards[np.argsort(-counts, kind="stable")][:MOST_PLATEAUS].tolist()
