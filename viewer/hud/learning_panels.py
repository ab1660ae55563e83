"""The learner's column: its methods, its curve of returns and its sliders."""

from functools import lru_cache, partial

import numpy as np

from valuecraft.agents.learners.table import LEARNERS
from valuecraft.viewer.controls import BY_KEY, LEARN_KEYS
from valuecraft.viewer.hud.panel import ACCENT, FAINT, HOVER, SOLID, TEXT, Panel
from valuecraft.viewer.hud.widgets import (
    CHART,
    MARK,
    PAD,
    WIDTH,
    Button,
    Handle,
    Knob,
    buttons,
    in_pairs,
    sliders,
)
from valuecraft.viewer.picture.camera import Box
from valuecraft.viewer.sim.practice import PACES, Point, Practice
from valuecraft.viewer.sim.state import Viewer
from valuecraft.world.text import counted, number

CURVE_HEIGHT = 226
SMOOTHED = 10  # points in the running mean
DOT = (128, 138, 162, 255)
DIAL_NAMES = {
    "alpha": "learning rate α",
    "epsilon": "exploration ε",
    "planning_steps": "planning steps",
}


def _choose(viewer: Viewer, method: str) -> None:
    viewer.learning.choose(method)


def _dial(name: str) -> Handle:
    def drag(viewer: Viewer, fraction: float) -> None:
        practice = viewer.learning
        practice.dials[name] = practice.sliders[name].value_at(fraction)

    def nudge(viewer: Viewer, by: int) -> None:
        practice = viewer.learning
        practice.dials[name] = practice.sliders[name].nudged(practice.dials[name], by)

    return Handle(DIAL_NAMES[name], drag, nudge)


def _drag_speed(viewer: Viewer, fraction: float) -> None:
    viewer.learning.pace = PACES[round(min(max(fraction, 0), 1) * (len(PACES) - 1))]


_CHOOSERS = {method: partial(_choose, method=method) for method in LEARNERS}
_DIALS = {name: _dial(name) for name in DIAL_NAMES}
_SPEED = Handle("speed", _drag_speed, Viewer.change_speed)


def column(viewer: Viewer, scale: float) -> dict[str, Panel]:
    practice = viewer.learning

    def keyed(key: str, words: str) -> Button:
        return Button.of((BY_KEY | LEARN_KEYS)[key], words, viewer)

    methods = [
        Button("", learner.label, method == practice.method, _CHOOSERS[method])
        for method, learner in LEARNERS.items()
    ]
    rows = (
        *in_pairs([*methods, keyed("2", "Forget all")]),
        (keyed("3", "Steer"), keyed("4", "Errors"), keyed("5", "Visits")),
    )
    speed, hurries = practice.pace
    pace = f"up to {hurries:,} episodes/s" if hurries else f"{speed:g}×"
    knobs = [Knob(_SPEED, pace, PACES.index(practice.pace) / (len(PACES) - 1))]
    knobs += [
        Knob(_DIALS[name], number(value, 4), practice.sliders[name].fraction_of(value))
        for name, value in practice.dials.items()
        if name in practice.learner.parameters
    ]
    return {
        "learners": buttons(rows, 12, scale),
        "curve": curve(practice, scale),
        "dials": sliders(tuple(knobs), scale),
    }


def curve(practice: Practice, scale: float) -> Panel:
    return _curve(tuple(practice.curve), practice.optimal, practice.total_steps, scale)


@lru_cache(maxsize=2)
def _curve(points: tuple[Point, ...], optimal: float, steps: int, scale: float) -> Panel:
    panel = Panel(WIDTH, CURVE_HEIGHT, scale, SOLID)
    done = counted(points[-1].episode if points else 0, "episode")
    panel.text(PAD, 12, done, 17)
    if len(done) < 17:
        panel.text(WIDTH - PAD, 13, counted(steps, "step"), 14, FAINT, align=1)
    box = Box(PAD, 28, WIDTH - 2 * PAD, CURVE_HEIGHT - 32)
    panel.fill(box, CHART)
    plot = Box(box.left + 44, box.top + 32, box.width - 52, box.height - 56)
    if not points:
        panel.text(WIDTH / 2, box.top + box.height / 2, "No returns yet", 16, FAINT, align=0.5)
        return panel

    episodes, means, optima = np.array(points).T
    counts = np.diff(episodes, prepend=episodes[0] - 1)
    window = np.ones(SMOOTHED)
    running = (np.convolve(means * counts, window) / np.convolve(counts, window))[: len(means)]
    # The worst few are left off the scale, or the rest would look flat.
    shown = np.concatenate([np.percentile(means, [10, 100]), running[-1:], optima, [optimal]])
    low, high = shown[np.isfinite(shown)].min(), shown[np.isfinite(shown)].max()
    low = low if low < high else high - (abs(high) or 1)
    x = plot.left + plot.width * (episodes - episodes[0]) / max(episodes[-1] - episodes[0], 10)

    def line_of(values: np.ndarray) -> list[tuple[float, float]]:
        y = plot.bottom - plot.height * np.clip((values - low) / (high - low), 0, 1)
        return list(zip(x.tolist(), y.tolist(), strict=True))

    panel.text(box.left + 6, box.top + 12, f"return {number(running[-1], 3)}", 15, ACCENT)
    panel.text(box.right - 6, box.top + 12, f"optimal {number(optimal, 3)}", 15, MARK, align=1)
    for value, y in ((high, plot.top), (low, plot.bottom)):
        panel.text(plot.left - 5, y, number(value, 3 if abs(value) >= 1 else 2), 12, FAINT, align=1)
        panel.fill(Box(plot.left, y, plot.width, 1), HOVER)
    last = max(points[-1].episode, points[0].episode + 10)
    panel.text(plot.left, box.bottom - 11, f"episode {points[0].episode:,}", 12, FAINT)
    panel.text(plot.right, box.bottom - 11, f"{last:,}", 12, FAINT, align=1)
    for left, top in line_of(means):
        panel.fill(Box(left - 1.5, top - 1.5, 3, 3), DOT)
    best = line_of(optima)
    panel.line([*best, (plot.right, best[-1][1])], MARK)
    panel.line(mean := line_of(running), ACCENT)
    panel.fill(Box(mean[-1][0] - 3, mean[-1][1] - 3, 7, 7), TEXT)
    return panel
