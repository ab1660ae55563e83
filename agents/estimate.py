"""An algorithm is a stream of estimates. Its caller decides when to stop."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from valuecraft.agents.search_problem import Search
from valuecraft.world.arrays import Bools, Floats, Ints

Phase = Literal[
    "start", "sweep", "evaluate", "improve", "solved", "wander", "mark", "stuck", "discount"
]


@dataclass(frozen=True, eq=False)
class Estimate:
    values: Floats
    sweeps: int = 0
    phase: Phase = "start"
    error_bound: float | None = None  # proved for every state, or None
    policy: Floats | None = None  # [state, action]: chances, if the algorithm keeps a policy
    converged: bool = False
    visit: tuple[int, int] | None = None  # a state and an action, if the algorithm walks
    best: Bools | None = None  # [state, action]: all that truly tie, once it has converged
    actions: Ints | None = None  # [state]: the one of them to take, if the values are optimal
    search: Search | None = None  # if the algorithm finds a way, and no values

    @classmethod
    def of_a_search(cls, search: Search) -> "Estimate":
        return cls(np.zeros(len(search.g)), phase="solved", converged=True, search=search)
