"""What keys, clicks, drags and scrolling do to the viewer."""

from dataclasses import dataclass
from math import dist

from valuecraft.viewer.controls import BY_KEY
from valuecraft.viewer.dialogs import ROWS
from valuecraft.viewer.panel import Placed
from valuecraft.viewer.scene import Frame, compose
from valuecraft.viewer.state import Viewer

ARROWS = {"arrow_left": (-1, 0), "arrow_right": (1, 0), "arrow_up": (0, -1), "arrow_down": (0, 1)}
CLICK_PIXELS = 5  # a press that strays further is a drag
DEGREES_PER_PIXEL = 0.3
ARROW_PIXELS = 25  # an arrow key acts like a drag this long
SCROLL_STEP = 1.1
SCROLLS_PER_FRAME = 2  # a trackpad sends dozens at a flick

Pixel = tuple[float, float]


@dataclass
class Press:
    began: Pixel
    last: Pixel
    left_button: bool
    pans: bool
    on_panel: Placed | None
    is_drag: bool = False


class Interaction:
    def __init__(self, viewer: Viewer) -> None:
        self.viewer = viewer
        self.frame = compose(viewer)  # what the user is looking at
        self.press: Press | None = None
        self.scrolls = 0

    def advance(self, seconds: float) -> Frame:
        self.viewer.advance(seconds)
        self.scrolls = 0
        self.frame = compose(self.viewer)
        return self.frame

    def key(self, key: str, shift: bool = False) -> None:
        viewer = self.viewer
        if viewer.dialog == "levels" and key in ARROWS:
            right, down = ARROWS[key]
            viewer.picker.move(down + right * ROWS)
        elif viewer.dialog == "levels" and key in ("enter", "space"):
            viewer.open_level(viewer.picker.chosen)
        elif key in ARROWS:
            right, down = ARROWS[key]
            self._drag(-right * ARROW_PIXELS, -down * ARROW_PIXELS, shift)
        elif key in BY_KEY:
            BY_KEY[key].act(viewer)

    def scroll(self, up: int) -> None:
        self.scrolls += 1
        if self.scrolls <= SCROLLS_PER_FRAME:
            self.viewer.rig.zoom(SCROLL_STEP**up)

    def button_down(self, pixel: Pixel, left_button: bool = True, shift: bool = False) -> None:
        pans = shift or not left_button
        self.press = Press(pixel, pixel, left_button, pans, self.frame.hud.panel_at(pixel))
        self.point_at(pixel)

    def point_at(self, pixel: Pixel | None) -> None:
        viewer, press = self.viewer, self.press
        was, viewer.pointer = viewer.pointer, pixel
        if pixel is None or press or viewer.dialog or self.frame.hud.panel_at(pixel):
            viewer.hovered = None if pixel is None or not press or press.is_drag else viewer.hovered
        elif was not in (None, pixel) or viewer.hovered is not None:  # not for a pointer left lying
            viewer.hovered = self._state_at(pixel)
        if press is None or pixel is None:
            return
        press.is_drag |= dist(pixel, press.began) > CLICK_PIXELS
        if press.on_panel is None:
            if press.is_drag:
                self._drag(pixel[0] - press.last[0], pixel[1] - press.last[1], press.pans)
                press.last = pixel
        elif track := press.on_panel.track_at(*press.began):
            box, drag = track
            drag(viewer, (pixel[0] - box.left) / box.width)

    def button_up(self, pixel: Pixel | None) -> None:
        self.point_at(pixel)
        viewer, press, self.press = self.viewer, self.press, None
        viewer.lab.tuning.dragging = False
        if press is None or press.is_drag or not press.left_button:
            return
        if press.on_panel:
            if act := press.on_panel.action_at(*press.began):
                act(viewer)
        elif viewer.dialog:
            viewer.dialog = None
        elif (state := self._state_at(press.began)) is not None:
            viewer.click(state)

    def _state_at(self, pixel: Pixel) -> int | None:
        floor = self.frame.spots.floor
        on_show = floor.world is self.viewer.floor.world  # a new level has no frame yet
        return floor.pick(self.frame.camera, pixel) if on_show else None

    def _drag(self, right: float, down: float, pans: bool) -> None:
        if pans != self.viewer.dragging_pans:
            self.viewer.rig.pan(self.frame.camera, right, down)
        else:
            self.viewer.rig.turn(-right * DEGREES_PER_PIXEL, down * DEGREES_PER_PIXEL)
