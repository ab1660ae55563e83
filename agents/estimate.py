"""An algorithm is a stream of estimates. Its caller decides when to stop."""

from dataclasses import dataclass

from valuecraft.world.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Estimate:
    values: Floats
    sweeps: int
    error_bound: float | None  # proved for every state, or None
    policy: Ints | None = None  # if the algorithm keeps one
