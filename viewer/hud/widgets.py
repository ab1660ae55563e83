"""The buttons and sliders of which a side column is made."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from valuecraft.viewer.controls import Control
from valuecraft.viewer.hud.panel import ACCENT, BUTTON, FAINT, HOVER, SOLID, Action, Drag, Panel
from valuecraft.viewer.picture.camera import Box
from valuecraft.viewer.sim.state import Viewer

WIDTH, PAD, ROW, SLIDER_HEIGHT = 284, 8, 31, 47
MARK, CHART = (110, 225, 255, 255), (30, 35, 48, 255)


class Button(NamedTuple):
    key: str
    words: str
    lit: bool
    act: Action

    @classmethod
    def of(cls, control: Control, words: str, viewer: Viewer) -> "Button":
        return cls(control.hint, words, control.is_on(viewer), control.act)


@dataclass(frozen=True, eq=False)
class Handle:
    """What a slider is called, and what moving it does."""

    name: str
    drag: Drag
    nudge: Callable[[Viewer, int], object]

    def less(self, viewer: Viewer) -> None:
        self.nudge(viewer, -1)

    def more(self, viewer: Viewer) -> None:
        self.nudge(viewer, 1)


class Knob(NamedTuple):
    """Where a slider stands, and its marks, as fractions of its length."""

    handle: Handle
    text: str
    fraction: float
    marks: tuple[float, ...] = ()


@lru_cache(maxsize=4)
def buttons(rows: tuple[tuple[Button, ...], ...], padding: float, scale: float) -> Panel:
    panel = Panel(WIDTH, len(rows) * ROW + padding, scale, SOLID)
    for row, side_by_side in enumerate(rows):
        width = (WIDTH - 2 * PAD + 3) / len(side_by_side)
        for place, (key, words, lit, act) in enumerate(side_by_side):
            box = Box(PAD + place * width, padding - 4 + row * ROW, width - 3, ROW - 3)
            panel.labelled_button(box, act, key, words, lit)
    return panel


@lru_cache(maxsize=2)
def sliders(knobs: tuple[Knob, ...], scale: float) -> Panel:
    panel = Panel(WIDTH, len(knobs) * SLIDER_HEIGHT + 4, scale, SOLID)
    for row, (handle, text, fraction, marks) in enumerate(knobs):
        top = row * SLIDER_HEIGHT
        panel.text(PAD, top + 12, handle.name, 16, FAINT)
        panel.text(WIDTH - PAD, top + 12, text, 18, align=1)
        for left, sign, act in ((PAD, "−", handle.less), (WIDTH - PAD - 20, "+", handle.more)):
            panel.button(Box(left, top + 24, 20, 22), act, BUTTON)
            panel.text(left + 10.5, top + 33, sign, 17, align=0.5)
        track = Box(PAD + 28, top + 22, WIDTH - 2 * PAD - 56, 26)
        panel.fill(Box(track.left, top + 32, track.width, 6), HOVER)
        for mark in marks:
            panel.fill(Box(track.left + mark * track.width - 1, top + 27, 2, 16), MARK)
        panel.fill(Box(track.left + fraction * track.width - 4, top + 24, 8, 22), ACCENT)
        panel.track(track, handle.drag)
    return panel


def in_pairs(row: list[Button]) -> list[tuple[Button, ...]]:
    return [tuple(row[first : first + 2]) for first in range(0, len(row), 2)]
