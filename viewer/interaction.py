"""What keys, clicks, drags and scrolling do to the viewer."""

from dataclasses import dataclass
from math import dist

from valuecraft.viewer.controls import BY_KEY
from valuecraft.viewer.dialogs import LEVELS_PER_PAGE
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
            viewer.picker.move(down + right * LEVELS_PER_PAGE)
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
            self.viewer.zoom(SCROLL_STEP**up)

    def button_down(self, pixel: Pixel, left_button: bool = True, shift: bool = False) -> None:
        self.press = Press(pixel, pixel, left_button, pans=shift or not left_button)

    def point_at(self, pixel: Pixel | None) -> None:
        self.viewer.pointer = pixel
        press = self.press
        if press is None or pixel is None:
            return
        press.is_drag |= dist(pixel, press.began) > CLICK_PIXELS
        if press.is_drag and not self.frame.hud.covers(press.began):
            self._drag(pixel[0] - press.last[0], pixel[1] - press.last[1], press.pans)
            press.last = pixel

    def button_up(self, pixel: Pixel | None) -> None:
        self.point_at(pixel)
        press, self.press = self.press, None
        if press and press.left_button and not press.is_drag:
            self._click(press.began)

    def _click(self, pixel: Pixel) -> None:
        viewer, hud = self.viewer, self.frame.hud
        if act := hud.action_at(pixel):
            act(viewer)
        elif hud.covers(pixel):
            return
        elif viewer.dialog:
            viewer.dialog = None
        elif (state := viewer.floor.pick(self.frame.camera, pixel)) is not None:
            viewer.start_from(state)

    def _drag(self, right: float, down: float, pans: bool) -> None:
        if pans != self.viewer.dragging_pans:
            self.viewer.pan(self.frame.camera, right, down)
        else:
            self.viewer.turn(-right * DEGREES_PER_PIXEL, down * DEGREES_PER_PIXEL)
