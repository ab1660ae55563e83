"""Which planner to run, and from where."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from valuecraft.agents.estimate import Estimate
from valuecraft.agents.planners.table import PLANNERS, Planner
from valuecraft.agents.policy import as_chances, first_of, sample, uniform
from valuecraft.world.arrays import Floats
from valuecraft.world.errors import InputError
from valuecraft.world.mdp import MDP

INITS = ("zero", "random")


@dataclass(frozen=True, eq=False)
class SolverOptions:
    method: str = "auto"
    policy: Floats | None = None  # the one to evaluate, or policy iteration's first
    init: str = "zero"
    seed: int = 0
    tol: float = 1e-6

    def __post_init__(self) -> None:
        choices = ("method", self.method, tuple(PLANNERS)), ("init", self.init, INITS)
        for name, value, known in choices:
            if value not in known:
                raise InputError(f"{name} can't be {value!r}. Give one of: {', '.join(known)}.")
        if not self.tol > 0:
            raise InputError(f"tol can't be {self.tol}. Give a number above 0, such as 1e-6.")
        if self.policy is not None and not self.planner.takes_a_policy:
            methods = ", ".join(sorted(name for name, p in PLANNERS.items() if p.takes_a_policy))
            raise InputError(f"{self.method} takes no policy. Use one of these methods: {methods}.")

    @property
    def planner(self) -> Planner:
        return PLANNERS[self.method]

    def evaluated(self, mdp: MDP) -> Floats | None:
        """The policy whose values are wanted, or None if the optimal values are."""
        return None if self.planner.improves_policy else self._first_policy(mdp)

    def start(self, mdp: MDP) -> Iterator[Estimate]:
        """The planner's own estimates, which never say when to stop sweeping."""
        firsts = {"values": self._first_values, "policy": self._first_policy}
        arguments = [
            firsts[name](mdp) if name in firsts else getattr(self, name)
            for name in self.planner.parameters
        ]
        return self.planner.function(mdp, *arguments)

    def _first_values(self, mdp: MDP) -> Floats:
        if self.init == "random":
            return np.random.default_rng(self.seed).random(mdp.n_states) * ~mdp.terminal
        return np.zeros(mdp.n_states)

    def _first_policy(self, mdp: MDP) -> Floats | None:
        usual = self.planner.usual_policy
        if self.policy is not None or usual == "best":
            return self.policy
        if usual == "random":
            return uniform(mdp.valid)
        if self.init == "random":
            return as_chances(mdp, sample(uniform(mdp.valid), np.random.default_rng(self.seed)))
        return as_chances(mdp, first_of(mdp.valid))


def method_meant(has_a_policy: bool, sweeps: bool) -> str:
    """When a user names none."""
    if has_a_policy:
        return "evaluate"
    return "value-iteration" if sweeps else "auto"
