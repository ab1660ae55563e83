"""What would surprise a student about the values on show."""

from valuecraft.teaching.typesetting import with_minus_signs
from valuecraft.viewer.sim.game import Game
from valuecraft.viewer.sim.search_timeline import SearchMoment
from valuecraft.viewer.sim.solved import SWEEPS_IF_UNBOUNDED
from valuecraft.viewer.sim.timeline import Moment


def surprises(game: Game, moment: Moment | SearchMoment | None = None) -> str:
    return with_minus_signs(_surprises(game, moment))


def _surprises(game: Game, moment: Moment | SearchMoment | None) -> str:
    solved = game.live.solved
    if isinstance(moment, SearchMoment):  # whose own words say how it went
        return moment.shown.problem if moment.is_last else ""
    if moment and moment.evaluated is not None:
        if moment.exact is None:
            return "This policy's values are unbounded: it collects rewards for ever."
        return game.notes(moment.shown.solution) if moment.shown.solution.converged else ""
    if solved.problem and not moment:
        return f"{solved.problem} These are the values after {SWEEPS_IF_UNBOUNDED} sweeps."
    return solved.problem or game.notes(solved.solution)
