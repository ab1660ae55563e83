"""Which learner to run, for how long, and at what rates."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

from valuecraft.agents.learners.observations import OBSERVATIONS
from valuecraft.agents.learners.table import LEARNERS, Learner
from valuecraft.world.arrays import Floats
from valuecraft.world.errors import InputError
from valuecraft.world.mdp import MDP

FIRST_ALPHA, FINAL_ALPHA = 0.5, 0.002
FIRST_EPSILON, FINAL_EPSILON = 1.0, 0.1
MOST = 10_000_000  # episodes, and steps in each
MOST_PLANNING_STEPS = 10_000


@dataclass(frozen=True)
class LearnerOptions:
    """An α or ε that is given stays constant, unless a final one is given too."""

    method: str = "q-learning"
    episodes: int = 50_000
    alpha: float | None = None
    epsilon: float | None = None
    seed: int = 0
    final_alpha: float | None = None
    final_epsilon: float | None = None
    max_steps: int | None = None
    planning_steps: int = 10
    sees: str = "state"

    def __post_init__(self) -> None:
        for name, choices in (("method", tuple(LEARNERS)), ("sees", tuple(OBSERVATIONS))):
            if (given := getattr(self, name)) not in choices:
                raise InputError(f"{name} can't be {given!r}. Give one of: {', '.join(choices)}.")
        self._check(Integral, 0, MOST, "episodes")
        self._check(Integral, 1, MOST, "max_steps")
        self._check(Integral, 0, MOST_PLANNING_STEPS, "planning_steps")
        self._check(Integral, 0, 2**64, "seed")
        self._check(Real, 0, 1, "alpha", "final_alpha", "epsilon", "final_epsilon")
        if self.final_alpha is not None and 0 in (self.alpha, self.final_alpha):
            raise InputError("α falls by a factor, so it can't begin or end at 0. Try 0.001.")

    def _check(self, kind: type, low: int, high: int, *names: str) -> None:
        for name in names:
            value: Any = getattr(self, name)
            left_out = value is None and getattr(LearnerOptions, name) is None
            if not (left_out or (isinstance(value, kind) and low <= value <= high)):  # type: ignore[operator]
                wanted = "a whole number" if kind is Integral else "a number"
                raise InputError(
                    f"{name} can't be {value!r}. Give {wanted} from {low} to {high:,}."
                )

    @property
    def learner(self) -> Learner:
        return LEARNERS[self.method]

    @property
    def label(self) -> str:
        told = "" if self.sees == LearnerOptions.sees else f", told only its {self.sees}"
        return self.learner.label + told

    @property
    def alpha_ends(self) -> tuple[float, float]:
        return _ends(self.alpha, self.final_alpha, FIRST_ALPHA, FINAL_ALPHA)

    @property
    def epsilon_ends(self) -> tuple[float, float]:
        return _ends(self.epsilon, self.final_epsilon, FIRST_EPSILON, FINAL_EPSILON)

    @property
    def rates(self) -> str:
        """In words."""
        return ", ".join(
            f"{name} = {first:g}" if first == final else f"{name} from {first:g} to {final:g}"
            for name, (first, final) in (("α", self.alpha_ends), ("ε", self.epsilon_ends))
        )

    def schedule(self) -> tuple[Floats, Floats]:
        """For each episode: α, which falls by a steady factor, and ε, by a steady amount."""
        first, final = self.alpha_ends
        alphas = first * (final / first if first else 1) ** np.linspace(0, 1, self.episodes)
        return alphas, np.linspace(*self.epsilon_ends, self.episodes)

    def time_limit(self, mdp: MDP) -> int:
        return self.max_steps or max(200, min(10 * mdp.n_states, 5000))


def _ends(first: float | None, final: float | None, *usual: float) -> tuple[float, float]:
    ends = usual if first is None else (first, first)
    return float(ends[0]), float(ends[1] if final is None else final)
