"""The way from the Creeper to the goal, if nothing slips."""

from functools import partial
from typing import NamedTuple

import numpy as np

from valuecraft.agents.policy import path
from valuecraft.viewer.jobs import Job, Workers
from valuecraft.viewer.sim.solved import Solved
from valuecraft.viewer.view.actors import Route
from valuecraft.world.arrays import Ints

QUICK_STATES = 5000  # in no more than this, it is found within the frame


class _Found(NamedTuple):
    shown: Solved
    states: Ints  # only the first, if the policy does not get there
    places: dict[int, int]  # of each state among those


class RouteFinder:
    """It looks again only when the values change, or the Creeper slips off the route."""

    def __init__(self, workers: Workers) -> None:
        self._job: Job[_Found] = Job(workers)
        self._route: Route | None = None
        self._is_for: tuple[Solved, int] | None = None

    def route(self, shown: Solved, state: int) -> Route | None:
        found = self._job.result
        if not (found and found.shown is shown and state in found.places):
            is_quick = shown.world.mdp.n_states <= QUICK_STATES
            found = self._job.follow(partial(_find, shown, state), is_quick)
        is_current = found and found.shown is shown and state in found.places
        if found and is_current and self._is_for != (shown, state):
            ahead = found.states[found.places[state] :]
            self._route = Route(shown.world, ahead) if len(ahead) > 1 else None
            self._is_for = shown, state
        return self._route


def _find(shown: Solved, start: int) -> _Found:
    mdp = shown.world.mdp
    states = np.array(path(mdp, shown.solution.policy, start))
    is_by_chance = (shown.solution.chances[states[:-1]].max(axis=1) < 1).any()
    if is_by_chance or not mdp.goal[states[-1]]:
        return _Found(shown, states[:1], {start: 0})
    places = {state: place for place, state in enumerate(states.tolist())}
    return _Found(shown, states[states < len(shown.world.cells)], places)
