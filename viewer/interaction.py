"""What keys, clicks, drags and scrolling do to the viewer."""

from dataclasses import dataclass
from functools import partial
from math import dist

import numpy as np

from valuecraft.viewer.controls import BY_KEY, EDIT_KEYS, LEARN_KEYS, LOOKING
from valuecraft.viewer.hud.dialogs import ROWS, pick
from valuecraft.viewer.hud.panel import Action, Placed
from valuecraft.viewer.picture.scene import Frame, compose
from valuecraft.viewer.sim import chase, filing, lecturing
from valuecraft.viewer.sim.editor import Stroke, Tool
from valuecraft.viewer.sim.state import Viewer
from valuecraft.world.errors import InputError

ARROWS = {"arrow_up": (0, -1), "arrow_right": (1, 0), "arrow_down": (0, 1), "arrow_left": (-1, 0)}
# A presentation clicker sends either pair of arrows, or the page keys.
TURNS = dict.fromkeys(("arrow_right", "arrow_down", "page_down"), 1)
TURNS |= dict.fromkeys(("arrow_left", "arrow_up", "page_up"), -1)
REPEATING = ("z", "x", "ctrl+z", "ctrl+y")  # while held, as the arrows do outside a lesson
LOOK_SECONDS = 0.05
STROKE_PIXELS = 6  # between the points of a drag that are painted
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
        self.since_looking = 0.0  # at the level's file

    def advance(self, seconds: float) -> Frame:
        self.since_looking += seconds
        is_time = self.since_looking >= LOOK_SECONDS or self.viewer.picker.is_ready()
        if is_time and not self.viewer.locked:
            self.since_looking = 0.0
            filing.keep_up(self.viewer)
        lecturing.keep_up(self.viewer)
        self.viewer.advance(seconds)
        if self.viewer.rig.following:
            self.viewer.rig.look_at(self.frame.camera, self.viewer.followed)
        self.scrolls = 0
        self.frame = compose(self.viewer)
        return self.frame

    def key(self, key: str, shift: bool = False, place: str = "", is_repeat: bool = False) -> None:
        viewer, place = self.viewer, place or key
        if is_repeat and key not in REPEATING and (viewer.slide or key not in ARROWS):
            return
        if viewer.chase and place in chase.KEYS and not key.startswith("ctrl+"):
            viewer.chase.press(place)
        elif viewer.editor.stroke:
            return
        elif viewer.question and key != "escape":
            if key.isdecimal() and key != "0":
                viewer.answer(int(key) - 1)
        elif viewer.dialog in ("levels", "lessons") and key in ARROWS:
            right, down = ARROWS[key]
            viewer.picker.move(down + right * ROWS)
        elif viewer.dialog in ("levels", "lessons") and key in ("enter", "space"):
            pick(viewer, viewer.picker.chosen)
        elif key in ARROWS and viewer.practice and viewer.practice.steering and not shift:
            viewer.practice.steer(viewer.rig.orbit.direction(list(ARROWS).index(key)))
            viewer.playback.paused = False
        elif viewer.slide and key in TURNS and not shift:
            lecturing.turn(viewer, TURNS[key])
        elif key in ARROWS:
            right, down = ARROWS[key]
            self._drag(-right * ARROW_PIXELS, -down * ARROW_PIXELS, shift)
        elif viewer.is_building and key in EDIT_KEYS:
            EDIT_KEYS[key].act(viewer)
        elif viewer.practice and key in LEARN_KEYS:
            LEARN_KEYS[key].act(viewer)
        elif key in BY_KEY:
            self._act(BY_KEY["ctrl+y" if key == "ctrl+z" and shift else key].act)

    def _act(self, act: Action) -> None:
        if self.viewer.locked and act not in LOOKING:
            self.viewer.say("Not while a program is steering the Creeper.")
        else:
            act(self.viewer)

    def hold(self, places: set[str]) -> None:
        """The keys that are still down."""
        if self.viewer.chase:
            for place in chase.KEYS.keys() - places:
                self.viewer.chase.release(place)

    def scroll(self, up: int) -> None:
        self.scrolls += 1
        if self.scrolls <= SCROLLS_PER_FRAME:
            self.viewer.rig.zoom(SCROLL_STEP**up)

    def button_down(self, pixel: Pixel, left_button: bool = True, shift: bool = False) -> None:
        viewer, pans = self.viewer, shift or not left_button
        self.press = Press(pixel, pixel, left_button, pans, self.frame.hud.panel_at(pixel))
        if not pans and self._can_build_at(pixel):
            self._begin_stroke(pixel, viewer.editor.tool)
        self.point_at(pixel)

    def point_at(self, pixel: Pixel | None) -> None:
        viewer, press = self.viewer, self.press
        self._hover(pixel)
        if press is None or pixel is None:
            return
        press.is_drag |= dist(pixel, press.began) > CLICK_PIXELS
        if press.on_panel:
            if not viewer.question and (track := press.on_panel.track_at(*press.began)):
                box, drag = track
                drag(viewer, (pixel[0] - box.left) / box.width)
        elif press.is_drag:
            if viewer.editor.stroke:
                points = np.linspace(
                    press.last, pixel, 2 + int(dist(press.last, pixel) / STROKE_PIXELS)
                )
                for x, y in points[1:].tolist():
                    self._paint((x, y))
            else:
                self._drag(pixel[0] - press.last[0], pixel[1] - press.last[1], press.pans)
            press.last = pixel

    def button_up(self, pixel: Pixel | None) -> None:
        self.point_at(pixel)
        viewer, press, self.press = self.viewer, self.press, None
        if press and not press.is_drag and not viewer.editor.stroke:
            self._click(press)
        viewer.lab.tuning.dragging = False
        viewer.end_stroke()

    def _click(self, press: Press) -> None:
        viewer = self.viewer
        if not press.left_button:
            if self._can_build_at(press.began):
                self._begin_stroke(press.began, "break")
        elif press.on_panel:
            is_open = not viewer.question or press.on_panel == self.frame.hud.panels.get("question")
            if is_open and (act := press.on_panel.action_at(*press.began)):
                self._act(act)
        elif viewer.dialog:
            viewer.dialog = None
        elif (
            not (viewer.question or viewer.is_building)
            and (state := self._state_at(press.began)) is not None
        ):
            self._act(partial(Viewer.click, state=state))

    def _hover(self, pixel: Pixel | None) -> None:
        viewer, editor = self.viewer, self.viewer.editor
        was, viewer.pointer = viewer.pointer, pixel
        is_dragging = self.press is not None and self.press.is_drag
        editor.aim = None
        if pixel is None or is_dragging or viewer.dialog or self.frame.hud.panel_at(pixel):
            viewer.hovered = None
        elif self._can_build_at(pixel):
            editor.aim = (
                None if editor.stroke else self.frame.spots.floor.aim(self.frame.camera, pixel)
            )
        elif not viewer.is_building and (was not in (None, pixel) or viewer.hovered is not None):
            viewer.hovered = self._state_at(pixel)  # but not for a pointer that was left lying

    def _can_build_at(self, pixel: Pixel) -> bool:
        viewer = self.viewer
        in_the_way = viewer.dialog or viewer.question or self.frame.hud.panel_at(pixel)
        same_size = (
            self.frame.spots.floor.opaque.shape[::2] == viewer.history.level.blocks.shape[::2]
        )
        return viewer.is_building and same_size and not in_the_way

    def _begin_stroke(self, pixel: Pixel, tool: Tool) -> None:
        """A press that misses the level turns the camera instead."""
        floor = self.frame.spots.floor
        if aim := floor.aim(self.frame.camera, pixel):
            self.viewer.editor.stroke = Stroke(floor, aim, tool)
            self._paint(pixel)

    def _paint(self, pixel: Pixel) -> None:
        viewer, stroke = self.viewer, self.viewer.editor.stroke
        if stroke and (aim := stroke.floor.aim(self.frame.camera, pixel)):
            try:
                viewer.editor.apply(viewer.history, aim)
            except InputError as error:
                viewer.say(str(error))

    def _state_at(self, pixel: Pixel) -> int | None:
        floor = self.frame.spots.floor
        on_show = floor.world is self.viewer.floor.world  # a new level has no frame yet
        return floor.pick(self.frame.camera, pixel) if on_show else None

    def _drag(self, right: float, down: float, pans: bool) -> None:
        if pans != self.viewer.dragging_pans:
            self.viewer.rig.pan(self.frame.camera, right, down)
        else:
            self.viewer.rig.turn(-right * DEGREES_PER_PIXEL, down * DEGREES_PER_PIXEL)
