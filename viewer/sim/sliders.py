"""Where a slider can stop, and the marks on it where the optimal policy changes."""

import numpy as np

from valuecraft.agents.analysis.breakpoints import Breakpoint, breakpoints
from valuecraft.world.errors import UnboundedError
from valuecraft.world.world import World

MARKED_STATES = 150  # larger levels get no marks

# Round numbers, evenly spaced on the slider, and closest where the behaviour changes fastest.
_COSTS = [5, 3, 2, 1.8, 1.6, 1.4, 1.2, 1, 0.8, 0.6, 0.5, 0.4, 0.3, 0.2, 0.15, 0.1, 0.08, 0.06, 0.05]
_SMALL_COSTS = [0.04, 0.03, 0.025, 0.02, 0.01, 0.005, 0.001]
STOPS: dict[str, list[float]] = {
    "gamma": [*(n / 20 for n in range(18)), *(n / 100 for n in range(88, 100)), 0.995, 0.999, 1],
    "slip": [0.01, 0.02, 0.03, 1 / 3, 2 / 3, *(n / 20 for n in range(21))],
    "step_reward": [*(-cost for cost in _COSTS + _SMALL_COSTS), 0, 0.01, 0.02, 0.05, 0.1, 0.5, 1],
    "alpha": [0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, *(n / 10 for n in range(1, 11))],
    "epsilon": [0, 0.01, 0.02, 0.05, 0.15, *(n / 10 for n in range(1, 11))],
    "planning_steps": [0, 1, 2, 5, 10, 20, 50, 100],
}


class Slider:
    def __init__(self, rule: str, home: float) -> None:
        self.rule = rule
        self.stops = sorted({*map(float, STOPS[rule]), home})

    def value_at(self, fraction: float) -> float:
        return self.stops[round(float(np.clip(fraction, 0, 1)) * (len(self.stops) - 1))]

    def fraction_of(self, value: float) -> float:
        return float(np.interp(value, self.stops, np.linspace(0, 1, len(self.stops))))

    def nudged(self, value: float, by: int) -> float:
        return self.value_at(self.fraction_of(value) + by / (len(self.stops) - 1))


class Marks:
    """Found a little in every frame. They hold for as long as the other rules stay the same."""

    def __init__(self, world: World, slider: Slider) -> None:
        self.found: list[float] = []
        self.done = world.mdp.n_states > MARKED_STATES
        low, high = slider.stops[0], slider.stops[-1]
        self._search = breakpoints(
            lambda at: world.with_rules(**{slider.rule: at}).mdp, low, high, 1e-5, 30
        )

    def search_a_little(self) -> None:
        try:
            if isinstance(breakpoint := next(self._search), Breakpoint):
                self.found.append(breakpoint.at)
        except (StopIteration, UnboundedError):
            self.done = True
