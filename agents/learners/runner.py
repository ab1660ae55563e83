"""Runs a learner a step at a time, or by the million."""

from typing import ClassVar, NamedTuple

import numpy as np

from valuecraft.agents.learners.environment import Environment, environment_of
from valuecraft.agents.learners.loop import LastStep, Position, loop_for
from valuecraft.agents.learners.options import LearnerOptions
from valuecraft.agents.learners.td import UNDECIDED, Agent
from valuecraft.world.arrays import Floats, Ints
from valuecraft.world.kernels import run
from valuecraft.world.mdp import MDP


class Episodes(NamedTuple):
    steps: Floats
    returns: Floats
    discounted_returns: Floats


class Runner:
    loaded: ClassVar[set[str]] = set()  # the learners whose compiled code is in memory

    def __init__(self, mdp: MDP, options: LearnerOptions) -> None:
        self.mdp, self.options, self.env = mdp, options, environment_of(mdp, options.sees)
        self.time_limit = int(options.time_limit(mdp))
        blank = options.learner.memory
        self.agent = Agent(
            q=np.ascontiguousarray(np.where(mdp.valid, 0.0, -np.inf)),
            visits=np.zeros(mdp.valid.shape, dtype=np.int64),
            memory=blank(mdp.n_states, mdp.n_actions, self.time_limit) if blank else 0,
            rng=np.random.default_rng(options.seed),
            gamma=float(mdp.gamma),
            alpha=0.0,  # these two are set for each episode
            epsilon=0.0,
            planning_steps=int(options.planning_steps),
        )
        self.at = Position(0, 0, UNDECIDED, UNDECIDED, False, 0.0, 0.0, 1.0)
        self.last_step: LastStep | None = None

    @property
    def updates_a_step(self) -> int:
        return 1 + self.agent.planning_steps if self.options.learner.plans else 1

    def begin(self, state: int = UNDECIDED) -> None:
        """Drop the episode under way, and begin another."""
        self.at = self.at._replace(
            t=0, state=state, action=UNDECIDED, total=0.0, discounted=0.0, discount=1.0
        )

    def steer(self, action: int) -> None:
        self.at = self.at._replace(action=action, explores=False)

    def set_planning_steps(self, steps: int) -> None:
        self.agent = self.agent._replace(planning_steps=steps)

    def moved_to(self, mdp: MDP, was: Ints, now: Ints, actions: Ints) -> "Runner":
        """In a changed world, with all that it believes, however wrong that has become.

        `was` gives each new state's old number, and `now` each old state's new one; or −1.
        `actions` gives each new action's old number in the same way.
        """
        moved, old = Runner(mdp, self.options), self.agent
        new = moved.agent = moved.agent._replace(rng=old.rng, planning_steps=old.planning_steps)
        has_a_row = moved.env.observation == np.arange(mdp.n_states)
        was = np.where(has_a_row, _as_seen(self.env, was), -1)
        now, places = _as_seen(moved.env, now), np.ix_(was, actions)
        kept = np.outer(was >= 0, actions >= 0) & mdp.valid & self.mdp.valid[places]
        new.q[kept], new.visits[kept] = old.q[places][kept], old.visits[places][kept]
        moved.at = moved.at._replace(episode=self.at.episode)
        if carry := self.options.learner.carry:
            carry(old, new, was, now, actions)
        return moved

    def run(self, alphas: Floats, epsilons: Floats, most_steps: int, fast: bool) -> Floats:
        """Returns a row for each episode that it finished: see `Episodes`."""
        log, before = np.empty((len(alphas), 3)), self.at.episode
        arguments = (
            self.env,
            self.agent,
            self.at,
            alphas,
            epsilons,
            log,
            self.time_limit,
            most_steps,
        )
        self.at, self.last_step = run(loop_for(self.options.learner.function), fast, *arguments)
        if fast:
            self.loaded.add(self.options.method)
        return log[: self.at.episode - before].copy()


def _as_seen(env: Environment, states: Ints) -> Ints:
    return np.where(states >= 0, env.observation[states], -1)
