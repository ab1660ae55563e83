"""The one answer: the optimal values, every action that ties for the best, and the one to take."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil

import numpy as np

from valuecraft.agents.estimate import Estimate
from valuecraft.agents.evaluation import exact_values
from valuecraft.agents.fast.magnify import discounted_optimum
from valuecraft.agents.fast.optimum import Work, ranked_optimum
from valuecraft.agents.fast.shortcuts import with_no_close_calls
from valuecraft.agents.policy import as_chances
from valuecraft.agents.ties import towards_goal
from valuecraft.agents.undiscounted import every_loop_costs, without_loitering
from valuecraft.world.arrays import Bools, Ints
from valuecraft.world.graph import Graph
from valuecraft.world.mdp import MDP


def auto(mdp: MDP, tol: float = 1e-6) -> Iterator[Estimate]:
    """Only the last estimate has values. The others are pauses, at which a caller may give up."""
    if mdp.gamma < 1 and (early := with_no_close_calls(mdp, tol)):
        yield early
        return
    work, sweeps = _optimum(mdp), 0.0
    nothing_yet = np.zeros(mdp.n_states)
    while True:
        try:
            sweeps += next(work)
        except StopIteration as finished:
            yield replace(finished.value, sweeps=ceil(sweeps))
            return
        yield Estimate(nothing_yet)


def optimum(mdp: MDP) -> Estimate:
    *_, last = auto(mdp)
    return last


def _optimum(mdp: MDP) -> Work[Estimate]:
    graph, bound = Graph.of(mdp), None
    if mdp.gamma < 1:
        values, best, bound = yield from discounted_optimum(mdp, graph)
    else:
        values, (best, _, _) = yield from ranked_optimum(mdp, graph)
    if mdp.gamma < 1 or every_loop_costs(mdp):
        actions = towards_goal(graph, best)
    else:
        actions = yield from _quickest(mdp, best, without_loitering(graph, values, best))
    return Estimate(values, 0, "solved", bound, converged=True, best=best, actions=actions)


def _quickest(mdp: MDP, best: Bools, actions: Ints) -> Work[Ints]:
    """With no discount, nothing else is in a hurry: take the fewest steps that succeed as often."""
    if mdp.next_state.shape[2] == 1 or best.sum(axis=1).max() < 2:
        return actions
    chances, wins = as_chances(mdp, actions), mdp.goal[mdp.next_state].astype(float)
    success = exact_values(replace(mdp, reward=wins), chances)
    as_often = mdp.expect(wins + success[mdp.next_state]) >= success[:, None] * (1 - 1e-10)
    allowed = ((best & as_often) | (chances > 0)) & (success[:, None] > 0)
    race = replace(mdp, valid=allowed, reward=np.full_like(mdp.reward, -1))
    quickest = yield from _optimum(race)
    assert quickest.actions is not None
    return np.where(success > 0, quickest.actions, actions)
