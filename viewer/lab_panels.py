"""The lab's column: the planner's buttons, what it is doing, the sliders and the tools."""

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from valuecraft.viewer import narration
from valuecraft.viewer.camera import Box
from valuecraft.viewer.controls import BY_KEY
from valuecraft.viewer.panel import ACCENT, BUTTON, FAINT, HOVER, SOLID, TEXT, Action, Panel, wrap
from valuecraft.viewer.sliders import Slider
from valuecraft.viewer.state import Viewer
from valuecraft.world.text import number

WIDTH, PAD, ROW = 284, 8, 31
STATUS_HEIGHT, SLIDER_HEIGHT = 186, 47
HEIGHT = (5 * ROW + 12) + STATUS_HEIGHT + (3 * SLIDER_HEIGHT + 4) + (3 * ROW + 8)
CHART_POINTS = 130
MARK = (110, 225, 255, 255)
METHOD_NAMES = {
    "auto": "Solved",
    "value-iteration": "Value iteration",
    "in-place": "In place",
    "policy-iteration": "Policy iteration",
    "evaluate": "Evaluate a policy",
    "mark-path": "Mark the path",
}
RULE_NAMES = {"gamma": "discount γ", "slip": "slip", "step_reward": "step reward"}

Button = tuple[str, str, bool]  # its key or its method, its words, and whether it is lit


def column(viewer: Viewer, scale: float) -> dict[str, Panel]:
    lab, timeline, tuning = viewer.lab, viewer.lab.timeline, viewer.lab.tuning

    def keyed(key: str, words: str) -> Button:
        return key, words, BY_KEY[key].is_on(viewer)

    methods = [(method, name, method == lab.plan.method) for method, name in METHOD_NAMES.items()]
    whole = {"policy-iteration": "Phase", "mark-path": "Next"}.get(lab.plan.method, "Sweep")
    planner = (
        *(tuple(methods[first : first + 2]) for first in (0, 2, 4)),
        (keyed("6", f"From {lab.plan.init}"), keyed("7", f"Policy: {lab.policy_shown}")),
        (keyed("2", "Back"), keyed("3", "Cell"), keyed("4", whole), keyed("5", "Play")),
    )
    tools = (
        (keyed("8", "Reset the sliders"),),
        (keyed("j", "Ledger"), keyed("9", "100 Creepers")),
        (keyed("k", "Pin"), keyed("0", "Columns")),
    )
    errors: Sequence[float] = ()
    if timeline and timeline.exact is not None and lab.plan.method != "mark-path":
        places = np.linspace(0, timeline.place, min(timeline.place + 1, CHART_POINTS)).astype(int)
        errors = [timeline.errors[place] for place in places]
    sliders = tuple(
        (slider, getattr(tuning.rules, rule), tuple(tuning.marks(rule).found))
        for rule, slider in tuning.sliders.items()
    )
    return {
        "planner": _buttons(planner, 12, scale),
        "status": _status(narration.progress(lab), narration.surprises(lab), tuple(errors), scale),
        "sliders": _sliders(sliders, scale),
        "tools": _buttons(tools, 8, scale),
    }


def _choose(viewer: Viewer, method: str) -> None:
    viewer.to_lab().choose(method)
    viewer.playback.paused = method != "auto"


@lru_cache(maxsize=4)
def _buttons(rows: tuple[tuple[Button, ...], ...], padding: float, scale: float) -> Panel:
    panel = Panel(WIDTH, len(rows) * ROW + padding, scale, SOLID)
    for row, buttons in enumerate(rows):
        width = (WIDTH - 2 * PAD + 3) / len(buttons)
        for place, (key, words, lit) in enumerate(buttons):
            box = Box(PAD + place * width, padding - 4 + row * ROW, width - 3, ROW - 3)
            act: Action = BY_KEY[key].act if key in BY_KEY else partial(_choose, method=key)
            panel.labelled_button(box, act, key.upper() if key in BY_KEY else "", words, lit)
    return panel


@lru_cache(maxsize=2)
def _status(progress: str, surprises: str, errors: tuple[float, ...], scale: float) -> Panel:
    panel, y = Panel(WIDTH, STATUS_HEIGHT, scale, SOLID), 0
    lines = [(line, TEXT) for line in wrap(progress, 16, scale, WIDTH - 2 * PAD, 4)]
    lines += [
        (line, ACCENT) for line in wrap(surprises, 16, scale, WIDTH - 2 * PAD, 9 - len(lines))
    ]
    for line, ink in lines:
        panel.text(PAD, y + 11, line, 16, ink)
        y += 20
    top = max(y, 60) + 6
    if errors and top < STATUS_HEIGHT - 60:
        _chart(panel, Box(PAD, top, WIDTH - 2 * PAD, STATUS_HEIGHT - top - 4), errors)
    return panel


def _chart(panel: Panel, box: Box, errors: tuple[float, ...]) -> None:
    """The largest error of any value, on a scale of powers of ten that ends at a millionth."""
    finite = [error for error in errors if np.isfinite(error)]
    highest = int(np.ceil(np.log10(max([*finite, 1]))))
    lowest = int(np.clip(np.floor(np.log10(min([*finite, 1]) + 1e-9)), -6, highest - 1))
    plot = Box(box.left + 40, box.top + 30, box.width - 48, box.height - 38)
    panel.fill(box, (30, 35, 48, 255))
    now = "0" if errors[-1] < 1e-12 else number(errors[-1], 3)
    panel.text(box.left + 6, box.top + 11, f"largest error: {now}", 14, FAINT)
    for power, y in ((highest, plot.top), (lowest, plot.bottom)):
        panel.text(plot.left - 5, y, number(10.0**power, 3), 12, FAINT, align=1)
        panel.fill(Box(plot.left, y, plot.width, 1), HOVER)
    powers = np.log10(np.clip(errors, 10.0**lowest, 10.0**highest))
    x = plot.left + plot.width * np.arange(len(errors)) / max(len(errors) - 1, 8)
    y_ = plot.top + plot.height * (highest - powers) / (highest - lowest)
    panel.line(list(zip(x, y_, strict=True)), ACCENT)
    panel.fill(Box(x[-1] - 3, y_[-1] - 3, 7, 7), TEXT)


@lru_cache(maxsize=2)
def _sliders(sliders: tuple[tuple[Slider, float, tuple[float, ...]], ...], scale: float) -> Panel:
    panel = Panel(WIDTH, len(sliders) * SLIDER_HEIGHT + 4, scale, SOLID)
    for row, (slider, value, marks) in enumerate(sliders):
        top, rule = row * SLIDER_HEIGHT, slider.rule
        panel.text(PAD, top + 12, RULE_NAMES[rule], 16, FAINT)
        panel.text(WIDTH - PAD, top + 12, number(value, 4), 18, align=1)
        for left, sign, by in ((PAD, "−", -1), (WIDTH - PAD - 20, "+", 1)):
            panel.button(Box(left, top + 24, 20, 22), partial(_nudge, rule=rule, by=by), BUTTON)
            panel.text(left + 10.5, top + 33, sign, 17, align=0.5)
        track = Box(PAD + 28, top + 22, WIDTH - 2 * PAD - 56, 26)
        panel.fill(Box(track.left, top + 32, track.width, 6), HOVER)
        for mark in marks:
            panel.fill(
                Box(track.left + slider.fraction_of(mark) * track.width - 1, top + 27, 2, 16), MARK
            )
        panel.fill(
            Box(track.left + slider.fraction_of(value) * track.width - 4, top + 24, 8, 22), ACCENT
        )
        panel.track(track, partial(_drag, rule=rule))
    return panel


def _nudge(viewer: Viewer, rule: str, by: int) -> None:
    viewer.lab.tuning.nudge(rule, by)


def _drag(viewer: Viewer, fraction: float, rule: str) -> None:
    viewer.lab.tuning.drag(rule, fraction)
