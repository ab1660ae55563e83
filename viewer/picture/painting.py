"""Which numbers are written on the blocks, and the scale that colours them."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from valuecraft.agents.analysis.scorecard import Scorecard
from valuecraft.agents.estimate import Estimate
from valuecraft.agents.learners.train import Learned
from valuecraft.agents.planners.options import SolverOptions
from valuecraft.agents.solve import Solution
from valuecraft.viewer.picture import heat
from valuecraft.viewer.sim.state import Viewer


class Painting(NamedTuple):
    numbers: Solution  # errors and visits are shown just as values are
    scale: heat.Scale


def painted(viewer: Viewer) -> Painting:
    overlays, solution, timeline = viewer.showing, viewer.solution, viewer.lab.timeline
    if "errors" in overlays:
        return _errors(viewer.scorecard)
    if "visits" in overlays and isinstance(solution, Learned):
        return _visits(solution)
    exact = timeline.exact if timeline else None
    exact = viewer.scorecard.exact.values if viewer.practice else exact
    return Painting(solution, heat.scale(viewer.floor.world, solution, exact, "q" in overlays))


@lru_cache(maxsize=1)
def _errors(card: Scorecard) -> Painting:
    """The scale is set by the exact values, unless errors outgrow them, so colours fade."""
    exact = card.exact.values
    span = float(f"{np.abs(exact[np.isfinite(exact)]).max(initial=0) / 2:.1g}") or 1.0
    usual = np.percentile(np.abs(card.errors[np.isfinite(card.errors)]), 80)
    span *= 2 ** float(np.ceil(np.log2(max(usual / span, 1))))
    errors = np.where(np.abs(card.errors) < 1e-6 * np.abs(exact), 0, card.errors)
    numbers = Solution(card.guess.mdp, SolverOptions(), Estimate(errors))
    return Painting(numbers, heat.Scale(-span, span, of="error"))


@lru_cache(maxsize=1)
def _visits(learned: Learned) -> Painting:
    visits = learned.visits.sum(axis=1).astype(float)
    most = 10 ** float(np.ceil(np.log10(max(visits.max(), 10))))
    least = 10 ** float(np.floor(np.log10(visits[visits > 0].min(initial=most / 10))))
    numbers = Solution(learned.mdp, SolverOptions(), Estimate(visits))
    return Painting(numbers, heat.Scale(0, most, least, of="visits"))
