"""From --method and the options that go with it, to the planner or the learners that are meant."""

from collections.abc import Collection
from dataclasses import dataclass
from random import getrandbits
from typing import Any

from valuecraft.agents.learners.options import LearnerOptions
from valuecraft.agents.learners.table import LEARNERS
from valuecraft.agents.planners.options import SolverOptions, method_meant
from valuecraft.agents.planners.table import PLANNERS
from valuecraft.levels.policies import load_policy
from valuecraft.levels.schema import suggest
from valuecraft.options import words
from valuecraft.world.errors import InputError
from valuecraft.world.world import World

PLOTTED_EPISODES = 2000


@dataclass(frozen=True, kw_only=True)
class MethodChoice:
    """An option is None if the user left it out, or if the command doesn't have it."""

    method: str | None
    seed: int | None

    policy: str | None = None
    init: str = "zero"
    sweeps: int | None = None
    tol: float = SolverOptions.tol

    episodes: int | None = None
    alpha: float | None = None
    epsilon: float | None = None
    final_alpha: float | None = None
    final_epsilon: float | None = None
    max_steps: int | None = None
    planning_steps: int | str | None = None  # text is a list, for curves to compare
    sees: str | None = None  # and so may this be

    def solver_options(self, world: World) -> SolverOptions:
        policy = None if self.policy is None else load_policy(world, self.policy)
        return SolverOptions(self._planner(), policy, self.init, self.seed or 0, self.tol)

    def wants_to_learn(self) -> bool:
        """With no method named, any learning option means Q-learning."""
        for_a_learner = self._learning_options()
        for_a_planner = _given(policy=self.policy, sweeps=self.sweeps)
        if self.method is None:
            learns = bool(for_a_learner)
        else:
            learns = any(method in LEARNERS for method in words(self.method))
        if learns and for_a_planner:
            raise _out_of_place(min(for_a_planner), "planner")
        if not learns and for_a_learner:
            raise _out_of_place(min(for_a_learner), f"learner: {', '.join(LEARNERS)}")
        return learns

    def learner_to_show(self, overlays: Collection[str]) -> LearnerOptions | None:
        """What the 3D view is to learn, and how many episodes it plays before it is shown."""
        if self.wants_to_learn():
            seed = getrandbits(32) if self.seed is None else self.seed
            return self._learner(episodes=self.episodes or 0, seed=seed)
        if "visits" in overlays:
            raise InputError("The visits overlay needs a learner, such as --method q-learning.")
        return None

    def learners_to_compare(self) -> list[LearnerOptions]:
        """One for each method listed, each thing that it sees, and each of Dyna-Q's numbers."""
        listed = [] if self.planning_steps is None else words(str(self.planning_steps))
        counts = [int(word) if word.isdecimal() else word for word in listed]
        planning = [method for method, learner in LEARNERS.items() if learner.plans]
        methods = words(self.method) or (planning if counts else ["q-learning", "sarsa"])
        episodes = PLOTTED_EPISODES if self.episodes is None else max(self.episodes, 1)
        return [
            self._learner(method=method, episodes=episodes, planning_steps=count, sees=sees)
            for method in dict.fromkeys(methods)
            for sees in dict.fromkeys(words(self.sees) or [LearnerOptions.sees])
            for count in (counts if counts and method in planning else [None])
        ]

    def _planner(self) -> str:
        """With none named, the other options say which is meant."""
        if self.method is None or self.method in ("auto", *LEARNERS):
            wants_sweeps = self.sweeps is not None or self.init != "zero"
            return method_meant(self.policy is not None, wants_sweeps)
        if self.method not in PLANNERS:
            mend = suggest(self.method, [*PLANNERS, *LEARNERS], "methods")
            raise InputError(f"There is no method {self.method!r}. {mend}")
        return self.method

    def _learner(self, **instead: object) -> LearnerOptions:
        options = {"method": self.method, "seed": self.seed, **self._learning_options(), **instead}
        return LearnerOptions(**_given(**options))

    def _learning_options(self) -> dict[str, Any]:
        return _given(
            episodes=self.episodes,
            alpha=self.alpha,
            epsilon=self.epsilon,
            final_alpha=self.final_alpha,
            final_epsilon=self.final_epsilon,
            max_steps=self.max_steps,
            planning_steps=self.planning_steps,
            sees=self.sees,
        )


def _given(**options: object) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _out_of_place(option: str, owner: str) -> InputError:
    return InputError(f"--{option.replace('_', '-')} goes with a --method that is a {owner}.")
