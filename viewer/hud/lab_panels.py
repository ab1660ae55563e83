"""The lab's column: the planner's buttons, what it is doing, the sliders and the tools."""

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from valuecraft.agents.planners.table import PLANNERS
from valuecraft.viewer.controls import BY_KEY
from valuecraft.viewer.hud import narration
from valuecraft.viewer.hud.panel import ACCENT, FAINT, HOVER, SOLID, TEXT, Panel, wrap
from valuecraft.viewer.hud.widgets import (
    CHART,
    PAD,
    ROW,
    SLIDER_HEIGHT,
    WIDTH,
    Button,
    Handle,
    Knob,
    buttons,
    in_pairs,
    sliders,
)
from valuecraft.viewer.picture.camera import Box
from valuecraft.viewer.sim import modes
from valuecraft.viewer.sim.state import Viewer
from valuecraft.world.text import number

STATUS_HEIGHT = 186
PLANNER_ROWS = (len(PLANNERS) + 1) // 2 + 2
HEIGHT = (PLANNER_ROWS * ROW + 12) + STATUS_HEIGHT + (3 * SLIDER_HEIGHT + 4) + (3 * ROW + 8)
CHART_POINTS = 130
RULE_NAMES = {"gamma": "discount γ", "slip": "slip", "step_reward": "step reward"}


def _choose(viewer: Viewer, method: str) -> None:
    modes.to_lab(viewer).choose(method)
    viewer.playback.paused = method != "auto"


def _handle(rule: str) -> Handle:
    return Handle(
        RULE_NAMES[rule],
        drag=lambda viewer, fraction: viewer.lab.tuning.drag(rule, fraction),
        nudge=lambda viewer, by: viewer.lab.tuning.nudge(rule, by),
    )


_CHOOSERS = {method: partial(_choose, method=method) for method in PLANNERS}
_HANDLES = {rule: _handle(rule) for rule in RULE_NAMES}


def column(viewer: Viewer, scale: float) -> dict[str, Panel]:
    lab, timeline, tuning = viewer.lab, viewer.lab.timeline, viewer.lab.tuning

    def keyed(key: str, words: str) -> Button:
        return Button.of(BY_KEY[key], words, viewer)

    methods = [
        Button("", planner.label, method == lab.options.method, _CHOOSERS[method])
        for method, planner in PLANNERS.items()
    ]
    whole = lab.options.planner.step
    planner = (
        *in_pairs(methods),
        (keyed("6", f"From {lab.options.init}"), keyed("7", f"Policy: {lab.policy_shown}")),
        (keyed("2", "Back"), keyed("3", "Cell"), keyed("4", whole), keyed("5", "Play")),
    )
    tools = (
        (keyed("8", "Reset the sliders"),),
        (keyed("j", "Ledger"), keyed("9", "100 Creepers")),
        (keyed("k", "Pin"), keyed("0", "Columns")),
    )
    errors: Sequence[float] = ()
    if timeline and timeline.exact is not None and whole != "Next":
        places = np.linspace(0, timeline.place, min(timeline.place + 1, CHART_POINTS)).astype(int)
        errors = [timeline.errors[place] for place in places]
    knobs = tuple(
        Knob(
            _HANDLES[rule],
            number(value := getattr(tuning.rules, rule), 4),
            slider.fraction_of(value),
            tuple(map(slider.fraction_of, tuning.marks(rule).found)),
        )
        for rule, slider in tuning.sliders.items()
    )
    return {
        "planner": buttons(planner, 12, scale),
        "status": _status(narration.progress(lab), narration.surprises(lab), tuple(errors), scale),
        "sliders": sliders(knobs, scale),
        "tools": buttons(tools, 8, scale),
    }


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
    panel.fill(box, CHART)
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
