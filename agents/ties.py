"""Which actions are the best, and which of them to take so that the Creeper never dawdles."""

from typing import Any, NamedTuple

import numpy as np

from valuecraft.agents.bellman import UNDERFLOW
from valuecraft.agents.policy import NO_ACTION, first_of
from valuecraft.world.arrays import Bools, Floats, Ints
from valuecraft.world.graph import NEVER, Graph
from valuecraft.world.kernels import indices, run_on_every_state, unsigned
from valuecraft.world.mdp import MDP

TIE = 1e-11  # Qs this close, for the size of the numbers in them, differ only by rounding
LEAST_MARGIN = 1e15 * UNDERFLOW


class Ranking(NamedTuple):
    best: Bools  # [state, action]: every action that ties for the highest Q
    highest: Floats  # [state]: that Q
    sizes: Floats  # [state]: the same with no minus signs, which is what its rounding goes by


def rank_actions(mdp: MDP, values: Floats, tie: float = TIE, doubt: float = 0.0) -> Ranking:
    """Given how wrong the values may be, `best` is every action that may be the best."""
    ranking = Ranking(np.empty_like(mdp.valid), np.empty(mdp.n_states), np.empty(mdp.n_states))
    arrays = mdp.probability, unsigned(mdp.next_state), mdp.reward, mdp.valid
    values = np.require(values, float, ["C", "W"])
    numbers = float(mdp.gamma), tie, doubt + LEAST_MARGIN
    run_on_every_state(_rank, mdp, *_loops(mdp), *arrays, *numbers, values, *ranking)
    return ranking


def best_actions(mdp: MDP, values: Floats) -> Bools:
    return rank_actions(mdp, values).best


def towards_goal(graph: Graph, best: Bools) -> Ints:
    """Of the best actions, one that heads for a goal. Where none can, the first."""
    mdp = graph.mdp
    if not mdp.goal.any():
        return first_of(best)
    if mdp.next_state.shape[2] == 1:  # with no slip, the best ways are often the shortest of all
        actions, all_get_closer = _approach(mdp, best, graph.to_goal.steps)
        if all_get_closer:
            return actions
    return towards(mdp.goal, Graph(mdp, best))


def towards(targets: Bools, graph: Graph) -> Ints:
    """Of the allowed actions, the one that makes most progress. Where none can, the first."""
    return _approach(graph.mdp, graph.allowed, graph.search_back_from(targets).steps)[0]


def _approach(mdp: MDP, allowed: Bools, steps: Ints) -> tuple[Ints, bool]:
    actions, gets_closer = np.empty(mdp.n_states, int), np.empty(mdp.n_states, bool)
    # A state with no way there is further than any that has one.
    distances = np.where(steps == NEVER, steps.max() + 1, steps).astype(float)
    arrays = mdp.probability, unsigned(mdp.next_state), allowed, distances, actions, gets_closer
    run_on_every_state(_most_progress, mdp, *_loops(mdp), *arrays)
    return actions, bool((gets_closer | (steps <= 0)).all())


def _loops(mdp: MDP) -> tuple[object, object]:
    return indices(mdp.n_actions), indices(mdp.next_state.shape[2])


def _rank(
    first: int,
    end: int,
    actions: Any,
    outcomes: Any,
    probability: Any,
    next_state: Any,
    reward: Any,
    valid: Any,
    gamma: float,
    tie: float,
    doubt: float,
    values: Any,
    best: Any,
    highest: Any,
    sizes: Any,
) -> None:
    """An action is among the best if, give or take its margin, no other is sure to be better."""
    at_most, own_size = [0.0] * len(actions), [0.0] * len(actions)
    for state in range(first, end):
        bar, top = -np.inf, -np.inf
        for action in range(len(actions)):
            q, size = 0.0, 0.0
            for outcome in range(len(outcomes)):
                p, r = probability[state, action, outcome], reward[state, action, outcome]
                ahead = gamma * values[next_state[state, action, outcome]] if p > 0 else 0.0
                q += p * (r + ahead)
                size += p * (abs(r) + abs(ahead))
            margin = tie * size + doubt if size < np.inf else 0.0
            at_most[action], own_size[action] = q + margin, size
            q = q if valid[state, action] else -np.inf
            bar, top = max(bar, q - margin), max(top, q)
        top_size = 0.0
        for action in range(len(actions)):
            is_best = valid[state, action] & (at_most[action] >= bar)
            best[state, action] = is_best
            top_size = max(top_size, own_size[action] if is_best else 0.0)
        highest[state], sizes[state] = (top, top_size) if top > -np.inf else (values[state], 0.0)


def _most_progress(
    first: int,
    end: int,
    actions: Any,
    outcomes: Any,
    probability: Any,
    next_state: Any,
    allowed: Any,
    steps: Any,
    chosen: Any,
    gets_closer: Any,
) -> None:
    """Of the actions that may get closer, the last that leaves the fewest steps on average."""
    for state in range(first, end):
        fewest, choice = np.inf, NO_ACTION
        for action in range(len(actions) - 1, -1, -1):
            mean, may_get_closer = 0.0, False
            for outcome in range(len(outcomes)):
                p, to = probability[state, action, outcome], next_state[state, action, outcome]
                change = steps[to] - steps[state]
                mean += p * change
                may_get_closer |= (p > 0) & (change < 0)
            is_better = may_get_closer & (mean < fewest - TIE)
            is_taken = allowed[state, action] & (is_better | (fewest == np.inf))
            choice = action if is_taken else choice
            fewest = mean if is_taken & is_better else fewest
        chosen[state], gets_closer[state] = choice, fewest < np.inf
