"""The planning lab: which planner is on show, and how far it has got."""

from concurrent.futures import Future
from dataclasses import replace
from time import perf_counter

import numpy as np

from valuecraft.agents.planners.options import SolverOptions
from valuecraft.agents.planners.stopping import exact_answer
from valuecraft.agents.planners.table import PLANNERS
from valuecraft.agents.solve import Solution
from valuecraft.levels.policies import NAMED_POLICIES, load_policy
from valuecraft.viewer.background import in_background
from valuecraft.viewer.sim.solved import Solved, carry_policy
from valuecraft.viewer.sim.timeline import Timeline
from valuecraft.viewer.sim.tuning import AT_ONCE, Tuning
from valuecraft.world.arrays import Floats
from valuecraft.world.errors import UnboundedError

CATCH_UP_SECONDS = 0.006  # of each frame
STEPS_PER_SECOND = 1.8  # at first; a long run speeds up as it goes


class Lab:
    def __init__(self, solved: Solved, options: SolverOptions) -> None:
        self.tuning = Tuning(solved)
        self.playing = False
        self.policy_name = "" if options.policy is None else "given"
        self.last_sweep: int | None = None  # where playing stops, if before the end
        self._owed = 0.0  # steps, while playing
        self._wanted = 0.0  # the place in the timeline to get to
        self.options, self._started_on = options, solved
        self.timeline: Timeline | None = None
        self._preparing: Future[Timeline] | None = None
        self._start(options, wait=True)

    @property
    def solved(self) -> Solved:
        return self.tuning.solved

    @property
    def shown(self) -> Solution:
        return self.timeline.shown if self.timeline else self.solved.solution

    def choose(self, method: str) -> None:
        """Each method begins with its usual policy: none at all, random, or always north."""
        self.playing = False
        self._start(replace(self.options, method=method, policy=None))
        self.policy_name = ""

    def next_method(self) -> None:
        methods = list(PLANNERS)
        self.choose(methods[(methods.index(self.options.method) + 1) % len(methods)])

    def toggle_init(self) -> None:
        """Each random start is a new one."""
        self.step(0)
        is_random = self.options.init == "random"
        init, seed = ("zero", self.options.seed + 1) if is_random else ("random", self.options.seed)
        self._start(replace(self.options, init=init, seed=seed))

    @property
    def policy_shown(self) -> str:
        planner = self.options.planner
        drawn = planner.improves_policy and self.options.init == "random"
        return self.policy_name or ("drawn" if drawn else planner.usual_policy)

    def next_policy(self) -> None:
        if not self.options.planner.takes_a_policy:
            return self.choose("evaluate")
        names = list(NAMED_POLICIES)
        if self.options.planner.usual_policy == "best":
            names.insert(0, "best")
        name = self.policy_shown
        name = self.policy_name = names[
            (names.index(name) + 1) % len(names) if name in names else 0
        ]
        policy = None if name == "best" else load_policy(self.solved.world, name)
        return self._start(replace(self.options, policy=policy), keep_place=True)

    @property
    def can_paint(self) -> bool:
        return self.options.evaluated(self.solved.world.mdp) is not None

    def paint(self, state: int) -> None:
        """Turn one arrow of the policy clockwise."""
        policy = self.options.evaluated(self.solved.world.mdp)
        assert policy is not None
        policy, row = policy.copy(), policy[state]
        policy[state] = np.roll(row, 1) if row.max() == 1 else np.arange(len(row)) == 0
        self.policy_name = "painted"
        self._start(replace(self.options, policy=policy), keep_place=True)

    def step(self, by: int, cells: bool = False) -> None:
        """Forward or back. With nothing to step through, begin value iteration."""
        self.playing, self._wanted = False, 0
        if self.options.method == "auto":
            self.choose("value-iteration")
        elif self.timeline and by < 0:
            self.timeline.back()
        elif self.timeline and by > 0:
            self.timeline.next_cell() if cells else self.timeline.forward()

    def toggle_playing(self) -> None:
        playing = not self.playing
        self.step(0)
        if playing and self.timeline and self.timeline.finished:
            self._start(self.options)
        self.playing, self._owed = playing, 0.0

    def advance(self, seconds: float) -> bool:
        """Returns whether playing has just come to its end."""
        self.tuning.catch_up()
        if self._preparing and self._preparing.done():
            self.timeline, self._preparing = self._preparing.result(), None
        if self._started_on.solution is not self.solved.solution and self.options.method != "auto":
            self._start(replace(self.options, policy=self._policy_carried_over()), keep_place=True)
        timeline = self.timeline
        if timeline is None:
            return False

        if self.playing:
            slow_steps = 60 if self.options.planner.step == "Next" else 6
            self._owed += seconds * STEPS_PER_SECOND * (1 + timeline.place / slow_steps)
            self._wanted = max(self._wanted, timeline.place + int(self._owed))
            self._owed %= 1
        steps, deadline = 0, perf_counter() + CATCH_UP_SECONDS
        while timeline.place + steps < self._wanted and (not steps or perf_counter() < deadline):
            coming = timeline.estimate(timeline.place + steps + 1)
            if coming and self.last_sweep is not None and coming.sweeps > self.last_sweep:
                coming = None
            steps += coming is not None
            if coming is None or (self.playing and coming.phase == "stuck"):
                timeline.forward(steps)
                ended, self.playing, self._wanted = self.playing, False, 0
                return ended
        if steps:
            timeline.forward(steps)
        return False

    def _policy_carried_over(self) -> Floats | None:
        old, new = self._started_on.world, self.solved.world
        if self.options.policy is None or old.cells is new.cells:
            return self.options.policy
        if self.policy_name in NAMED_POLICIES:
            return load_policy(new, self.policy_name)
        return carry_policy(self.options.policy, old, new)

    def _start(self, options: SolverOptions, keep_place: bool = False, wait: bool = False) -> None:
        """Begin again. To keep the place, hurry back to the same sweep, or to the end."""
        old = self.timeline if keep_place else None
        if not keep_place:
            self._wanted = 0
        elif old:
            self._wanted = np.inf if old.place and old.finished else max(self._wanted, old.place)
        self.options, self.timeline, self._preparing = options, None, None
        solved = self._started_on = self.solved
        if solved.provisional:
            return
        if options.method != "auto" and (wait or solved.world.mdp.n_states <= AT_ONCE):
            self.timeline = _timeline(solved, options)
        elif options.method != "auto":
            self._preparing = in_background(lambda: _timeline(solved, options))


def _timeline(solved: Solved, options: SolverOptions) -> Timeline:
    mdp = solved.world.mdp
    if options.evaluated(mdp) is None:
        return Timeline(
            mdp, options, solved.solution.estimate if solved.solution.converged else None
        )
    try:
        return Timeline(mdp, options, exact_answer(mdp, options))
    except UnboundedError:
        return Timeline(mdp, options, None)
