"""Values as colours.

The scale gets steadily lighter, so it reads in greyscale and with any colour blindness. It has no
green, which would vanish on grass, and no orange, which would pass for lava.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from valuecraft.agents.solve import Solution
from valuecraft.world.arrays import Floats

_STOPS = np.array(
    [(18, 16, 72), (52, 42, 160), (128, 66, 200), (208, 104, 200), (250, 168, 200), (255, 238, 226)]
)


def colours(fractions: ArrayLike) -> Floats:
    """RGB from 0 to 1, for places along the scale from 0 to 1."""
    stops = np.linspace(0, 1, len(_STOPS))
    channels = [np.interp(np.asarray(fractions), stops, channel) for channel in _STOPS.T]
    return np.stack(channels, axis=-1) / 255


@lru_cache(maxsize=1)
def value_range(solution: Solution) -> tuple[float, float]:
    values = solution.values[~solution.mdp.terminal & np.isfinite(solution.values)]
    return (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)


def value_colours(solution: Solution, states: ArrayLike) -> Floats:
    low, high = value_range(solution)
    values = solution.values[np.asarray(states)]
    if high - low <= 1e-9 * abs(high):  # all equal, but for rounding
        return colours(np.where(np.isfinite(values), 0.5, 0))
    return colours((values - low) / (high - low))
