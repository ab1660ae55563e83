"""An algorithm is a stream of estimates. Its caller decides when to stop."""

from dataclasses import dataclass
from typing import Literal

from valuecraft.world.arrays import Floats, Ints

Phase = Literal["start", "sweep", "evaluate", "improve", "wander", "mark", "stuck", "discount"]


@dataclass(frozen=True, eq=False)
class Estimate:
    values: Floats
    sweeps: int = 0
    phase: Phase = "start"
    error_bound: float | None = None  # proved for every state, or None
    policy: Floats | None = None  # [state, action]: chances, if the algorithm keeps a policy
    converged: bool = False
    actions: Ints | None = None  # the finished policy, if the algorithm works that out itself
    visit: tuple[int, int] | None = None  # a state and an action, if the algorithm walks
