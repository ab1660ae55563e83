"""The top bar: which level this is, and the few figures that matter now."""

from valuecraft.teaching.scene import READINGS, RULE_READINGS, Scene
from valuecraft.viewer.sim.activities.activity import Activity
from valuecraft.viewer.sim.equation_text import figure
from valuecraft.viewer.sim.game import Game
from valuecraft.viewer.sim.tables import odds_in_words
from valuecraft.viewer.view.heat import Scale
from valuecraft.viewer.view.panels import FAINT, Column, Legend, Panel, Reading, Row, Text, phrase
from valuecraft.world.text import signed

OF_THE_ODDS = {"success", "death", "mean-steps"}


def status_bar(activity: Activity, scene: Scene, scale: Scale | None, names_file: bool) -> Panel:
    game, names = activity.game, _chosen(activity, scene)
    found = _readings(game, needs_odds=not OF_THE_ODDS.isdisjoint(names)) | activity.own_readings()
    if scene.readings is None and found.get("success") == Reading("success", "100%"):
        names = tuple(
            name for name in names if name != "success" or game.display.shows_every_reading
        )
    readings = [found[name] for name in names if name in found]
    if (speed := game.playback.speed) != 1 and not (game.playback.driver or scene.panels):
        readings.append(Reading("speed", f"{speed:g}×"))

    rules, document = game.world.level.rules, game.document
    others = {"slip": rules.slip, "step-reward": rules.step_reward}
    small = [" ".join(found[name]) for name, value in others.items() if value and name not in names]
    if rules.bump_reward is not None:
        small.append(f"bump {signed(rules.bump_reward)}")
    if names_file:
        file = game.host.catalog.describe(document.file or document.build)
        small.append(f"{file} (edited)" if document.unsaved else file)
    title = Text(phrase(activity.level.title), 20 if small else 24)
    heading = Column(
        (title, Text(phrase("   ·   ".join(small), FAINT), 14)) if small else (title,), height=44
    )
    legend = [Legend(scale)] if scale else []
    return Panel("top bar", Row((heading, *legend, *readings), grows=0), ("top",))


def _chosen(activity: Activity, scene: Scene) -> tuple[str, ...]:
    if scene.readings is not None:
        return scene.readings
    names = READINGS if activity.game.display.shows_every_reading else activity.readings
    if scene.hides_answer:
        return ("gamma",)
    return tuple(name for name in names if name not in RULE_READINGS[1:])


def _readings(game: Game, needs_odds: bool) -> dict[str, Reading]:
    rules, episode, solved = game.world.level.rules, game.playback.episode, game.live.solved
    readings = {
        "gamma": Reading("discount", f"γ = {figure(rules.gamma, 8)}"),
        "slip": Reading("slip", figure(rules.slip, 3)),
        "step-reward": Reading("step reward", signed(rules.step_reward).replace("-", "−")),
        "value": Reading("start's value", figure(game.shown.solution.values[episode.start])),
        "steps": Reading("steps", str(len(episode.moves))),
        "return": Reading("return", figure(episode.totals[-1])),
    }
    if solved.world.cells is game.world.cells:
        readings["optimal"] = Reading(
            "optimal value", figure(solved.solution.values[episode.start])
        )
    if needs_odds:
        for label, text in odds_in_words(game.odds()).items():
            readings[label.replace(" ", "-")] = Reading(label, text)
    return readings
