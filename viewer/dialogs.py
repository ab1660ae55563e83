"""The panels that open over the picture: the guide to the controls, and the level picker."""

from functools import lru_cache, partial

from valuecraft.viewer.camera import Box
from valuecraft.viewer.controls import guide
from valuecraft.viewer.panel import ACCENT, BUTTON, FAINT, HOVER, SOLID, TEXT, Panel, shorten
from valuecraft.viewer.picker import Entry
from valuecraft.viewer.state import Viewer

WIDTH, HEIGHT = 800, 560
LEVELS_PER_PAGE = 11


def _dialog(title: str, height: float, scale: float) -> Panel:
    panel = Panel(WIDTH, height, scale, SOLID)
    panel.text(24, 32, title, 24)
    panel.button(Box(WIDTH - 104, 16, 80, 32), Viewer.back_out, BUTTON)
    panel.text(WIDTH - 64, 31, "Close", 16, align=0.5)
    return panel


@lru_cache(maxsize=1)
def help_dialog(scale: float) -> Panel:
    panel = _dialog("Controls", HEIGHT, scale)
    groups = list(guide().items())
    half = len(groups) // 2
    for left, column in ((24, groups[:half]), (WIDTH / 2 - 10, groups[half:])):
        y = 50
        for name, rows in column:
            y += 34
            panel.text(left, y, name, 19)
            for keys, meaning in rows:
                y += 25
                panel.text(left, y, keys, 17, ACCENT)
                panel.text(left + (70 if left < 100 else 130), y, meaning, 17, FAINT)
    return panel


@lru_cache(maxsize=1)
def levels_dialog(entries: tuple[Entry, ...], chosen: int, scale: float) -> Panel:
    first = chosen - chosen % LEVELS_PER_PAGE
    height = 118 + 40 * min(len(entries), LEVELS_PER_PAGE)
    panel = _dialog("Levels", height, scale)
    for place, entry in list(enumerate(entries))[first : first + LEVELS_PER_PAGE]:
        box, on = Box(24, 64 + 40 * (place - first), WIDTH - 48, 36), place == chosen
        panel.button(box, partial(Viewer.open_level, place=place), ACCENT if on else BUTTON)
        name = shorten(entry.name, 18, scale, 210)
        about = shorten(entry.about, 17, scale, WIDTH - 300, keep_end=True)
        panel.text(36, box.top + 17, name, 18, SOLID if on else TEXT)
        panel.text(260, box.top + 17, about, 17, SOLID if on else FAINT)

    hint = "Your own levels are found in this folder and in Documents/Valuecraft."
    panel.text(24, height - 28, hint, 15, FAINT)
    if len(entries) > LEVELS_PER_PAGE:
        for left, name, by in ((WIDTH - 212, "Previous", -1), (WIDTH - 114, "Next", 1)):
            turn = partial(_turn_page, by=by * LEVELS_PER_PAGE)
            panel.button(Box(left, height - 44, 90, 32), turn, HOVER)
            panel.text(left + 45, height - 29, name, 16, align=0.5)
    return panel


def _turn_page(viewer: Viewer, by: int) -> None:
    viewer.picker.move(by)
