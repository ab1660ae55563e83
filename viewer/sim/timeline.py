"""A planner's estimates, to be stepped through: a sweep or a cell at a time, and back again."""

from collections import deque
from dataclasses import replace

import numpy as np

from valuecraft.agents.bellman import distance
from valuecraft.agents.estimate import Estimate
from valuecraft.agents.planners.options import SolverOptions
from valuecraft.agents.planners.stopping import estimates, until_finished
from valuecraft.agents.solve import Solution
from valuecraft.world.arrays import Bools, Floats
from valuecraft.world.errors import UnboundedError
from valuecraft.world.mdp import MDP

REMEMBERED_VALUES = 10_000_000  # in all the estimates that can be stepped back to


class Timeline:
    def __init__(self, mdp: MDP, options: SolverOptions, exact: Estimate | None) -> None:
        self.mdp, self.options = mdp, options
        self.exact = None if exact is None else exact.values
        self.order = np.flatnonzero(~mdp.terminal)
        self.errors: list[float] = []  # of every estimate so far, against the exact values
        self.place = 0  # the last whole estimate shown
        self.cells = 0  # how many states of the next one are shown too
        self._stream = until_finished(options, estimates(mdp, options, exact))
        self._kept: deque[Estimate] = deque(maxlen=3 + REMEMBERED_VALUES // mdp.n_states)
        self.shown = Solution(mdp, options, self._whole())
        self.changed: Bools = np.zeros(mdp.n_states, dtype=bool)

    @property
    def finished(self) -> bool:
        return self.estimate(self.place + 1) is None

    @property
    def updated(self) -> int | None:
        """The state that was just updated, when stepping by cells."""
        return int(self.order[self.cells - 1]) if self.cells else None

    def estimate(self, place: int) -> Estimate | None:
        while place >= len(self.errors):
            try:
                new = next(self._stream)
            except (StopIteration, UnboundedError):
                return None
            self._kept.append(new)
            self.errors.append(self._error(new.values))
        back = len(self.errors) - place
        return self._kept[-back] if place >= 0 and back <= len(self._kept) else None

    def inputs(self, state: int) -> Floats:
        """The values that go into a state's equation at this moment."""
        if not self.cells:
            return self.shown.values
        if not self.options.planner.in_place:
            return self._whole().values
        return self._partial(self.cells - (state == self.updated)).values

    def forward(self, steps: int = 1) -> None:
        """Whole sweeps. One that is all done but for being counted does not use up a step."""
        self.place += self.cells == len(self.order) > 0
        for _ in range(steps):
            self.place += not self.finished
        self._show(cells=0)

    def next_cell(self) -> None:
        if self.cells == len(self.order) > 0:
            self.place, self.cells = self.place + 1, 0
        coming = self.estimate(self.place + 1)
        if coming and coming.phase in ("sweep", "improve") and len(self.order):
            self._show(self.cells + 1)
        else:
            self.forward()

    def back(self) -> None:
        if not self.cells and self.estimate(self.place - 1):
            self.place -= 1
        self._show(max(self.cells - 1, 0))

    def _show(self, cells: int) -> None:
        old, self.cells = self.shown.estimate, cells
        new = self._partial(cells)
        if new is not old:
            self.shown = Solution(self.mdp, self.options, new)
            self.changed = ~np.isclose(old.values, new.values, rtol=1e-4, atol=0)
            if self.options.planner.improves_policy:
                self.changed |= np.not_equal(old.policy, new.policy).any(axis=1)  # type: ignore[arg-type]

    def _whole(self) -> Estimate:
        whole = self.estimate(self.place)
        assert whole is not None
        return whole

    def _partial(self, cells: int) -> Estimate:
        """States are updated in order, so part of a sweep is new up to a state, and then old."""
        old = self._whole()
        new = self.estimate(self.place + 1) if cells else None
        if new is None or cells == len(self.order):
            return new or old
        done = np.arange(self.mdp.n_states) < self.order[cells]
        policy = new.policy
        if old.policy is not None and new.policy is not None:
            policy = np.where(done[:, None], new.policy, old.policy)
        values = np.where(done, new.values, old.values)
        return replace(new, values=values, policy=policy, error_bound=None, converged=False)

    def _error(self, values: Floats) -> float:
        if self.exact is None:
            return np.inf
        finite = np.isfinite(self.exact)
        return distance(values[finite], self.exact[finite])
