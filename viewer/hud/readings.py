"""The numbers along the top of the window."""

from functools import lru_cache

from valuecraft.agents.analysis.odds import Odds, odds
from valuecraft.agents.solve import Solution
from valuecraft.viewer.sim.state import Viewer
from valuecraft.world.text import number, percent, signed

ODDS_LIMIT = 5000  # states; in more, working them out for every sweep would stall the window


@lru_cache(maxsize=4)
def odds_from(solution: Solution, start: int) -> Odds:
    mdp = solution.mdp
    return solution.odds if start == mdp.start else odds(mdp, solution.chances, start)


def odds_in_words(exact: Odds) -> dict[str, str]:
    steps = "∞" if exact.steps is None else number(exact.steps, 4)
    return {"success": percent(exact.success), "death": percent(exact.death), "mean steps": steps}


def readings(viewer: Viewer) -> tuple[tuple[str, str], ...]:
    rules, episode, solution = viewer.world.level.rules, viewer.playback.episode, viewer.solution
    shown = {"discount": f"γ = {number(rules.gamma, 8)}"}
    if rules.slip and not (viewer.lab_open or viewer.practice):
        shown["slip"] = number(rules.slip, 3)
    if rules.step_reward and not (viewer.lab_open or viewer.practice):
        shown["step reward"] = signed(rules.step_reward)
    if rules.bump_reward is not None:
        shown["bump"] = signed(rules.bump_reward)
    if viewer.keeps_the_answer_back:
        return tuple(shown.items())
    if viewer.chase:
        here = number(solution.values[episode.standing], 3)
        return (
            *shown.items(),
            ("the Creeper's value", here),
            ("its steps", str(len(episode.moves))),
        )
    so_far = {"steps": str(len(episode.moves)), "return": number(episode.totals[-1])}
    if viewer.practice:
        worth = viewer.practice.policy_value
        shown |= {
            "learned V": number(solution.values[episode.start], 3),
            "exact V": number(viewer.scorecard.exact.values[episode.start], 3),
            "greedy policy": "…" if worth is None else number(worth, 3),
            "wrong arrows": f"{viewer.scorecard.wrong.sum():,}",
        }
        return (*shown.items(), *so_far.items())
    if viewer.playback.driver:
        best = number(solution.values[episode.start])
        return (*shown.items(), ("optimal value", best), *so_far.items())
    shown["start's value"] = number(solution.values[episode.start])
    if not viewer.lab.solved.has_odds or not (
        solution.converged or solution.mdp.n_states <= ODDS_LIMIT
    ):
        shown |= dict.fromkeys(("success", "death", "mean steps"), "…")
    else:
        shown |= odds_in_words(odds_from(solution, episode.start))
    shown |= so_far
    if viewer.playback.speed != 1:
        shown["speed"] = f"{viewer.playback.speed:g}×"
    return tuple(shown.items())
