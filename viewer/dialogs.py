"""The panels that open over the picture: the guide to the controls, and the level picker."""

from functools import lru_cache, partial

from valuecraft.viewer.camera import Box
from valuecraft.viewer.controls import guide
from valuecraft.viewer.panel import ACCENT, BUTTON, FAINT, HOVER, SOLID, TEXT, Panel, shorten
from valuecraft.viewer.picker import Entry
from valuecraft.viewer.state import Viewer

WIDTH, HEIGHT = 1080, 600
ROWS, COLUMNS = 12, 2
LEVELS_PER_PAGE = ROWS * COLUMNS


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
    for column, (left, key_width) in enumerate(((24, 62), (370, 122), (750, 76))):
        y = 46
        for name, rows in groups[2 * column : 2 * column + 2]:
            y += 34
            panel.text(left, y, name, 19)
            for keys, meaning in rows:
                y += 24
                panel.text(left, y, keys, 17, ACCENT)
                panel.text(left + key_width, y, meaning, 17, FAINT)
    return panel


@lru_cache(maxsize=1)
def levels_dialog(entries: tuple[Entry, ...], chosen: int, scale: float) -> Panel:
    first = chosen - chosen % LEVELS_PER_PAGE
    height = 118 + 40 * min(len(entries), ROWS)
    panel = _dialog("Levels", height, scale)
    for place, entry in list(enumerate(entries))[first : first + LEVELS_PER_PAGE]:
        column, row = divmod(place - first, ROWS)
        width = (WIDTH - 40) / COLUMNS
        box, on = Box(24 + width * column, 64 + 40 * row, width - 8, 36), place == chosen
        panel.button(box, partial(Viewer.open_level, place=place), ACCENT if on else BUTTON)
        name = shorten(entry.name, 18, scale, 160)
        about = shorten(entry.about, 17, scale, width - 205, keep_end=True)
        panel.text(box.left + 12, box.top + 17, name, 18, SOLID if on else TEXT)
        panel.text(box.left + 185, box.top + 17, about, 17, SOLID if on else FAINT)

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
