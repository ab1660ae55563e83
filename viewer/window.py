"""The real window: it passes events to the interaction, and frames to the stage."""

import sys
from datetime import datetime
from typing import Any

import panda3d.core as p3d
from platformdirs import user_pictures_path

from valuecraft.viewer import engine
from valuecraft.viewer.interaction import Interaction, Pixel
from valuecraft.viewer.keyboard import Keyboard
from valuecraft.viewer.picture.camera import Box
from valuecraft.viewer.sim import filing
from valuecraft.viewer.sim.autosave import Autosave
from valuecraft.viewer.sim.state import Viewer
from valuecraft.viewer.stage import Stage
from valuecraft.world.text import printable

MOST_FRAMES_PER_SECOND = 60
LONGEST_FRAME = 0.1  # seconds; after a hiccup the Creeper carries on, and does not leap ahead
MOST_OF_SCREEN = 0.96, 0.84  # of its width and height, to leave room for title and task bars


class Window:
    def __init__(self, viewer: Viewer) -> None:
        self.viewer = viewer
        self.app = app = engine.open_window(viewer.size)
        self.stage = Stage(app.win)
        self.interaction = Interaction(viewer)
        self.keyboard = Keyboard(self._label_at)
        self.has_focus = False
        self.title = ""
        self.windowed: Box | None = None  # where to go back to, while filling the screen
        self.clock = p3d.ClockObject.get_global_clock()
        self.clock.set_mode(p3d.ClockObject.M_limited)
        self.clock.set_frame_rate(MOST_FRAMES_PER_SECOND)

        # Ursina's own handlers name every letter by its place on a US keyboard, and drop Cmd.
        app.ignore_all()
        app.accept("window-event", app.windowEvent)
        thrower = app.buttonThrowers[0].node()
        thrower.set_modifier_buttons(p3d.ModifierButtons())
        for event, handler in {
            "button_down": self._down,
            "button_up": self._up,
            "raw_button_down": self._raw_down,
            "raw_button_up": self.keyboard.release,
            "button_repeat": self.keyboard.hold,
            "keystroke": self.keyboard.type,
        }.items():
            getattr(thrower, f"set_{event}_event")(event)
            app.accept(event, handler)
        app.win.set_close_request_event("close")
        app.accept("close", filing.quit_, [viewer])
        app.taskMgr.remove("update")
        app.taskMgr.remove("valuecraft")
        app.taskMgr.add(self._update, "valuecraft")
        self._fit_on_screen()

    def run(self) -> None:
        """Until the window is closed, which raises SystemExit."""
        autosave = Autosave(self.viewer)
        try:
            while True:
                self.step()
                autosave.keep_up()
        finally:
            if autosave.close(knowingly="quit" in self.viewer.requests):
                print("Your unsaved edits will be offered back at the next start.", file=sys.stderr)

    def step(self) -> None:
        self.app.step()

    def close(self) -> None:
        """Without ending the program."""
        self.app.taskMgr.remove("valuecraft")
        self.app.ignore_all()
        self.app.close_window(self.app.win)

    def _update(self, task: Any) -> Any:
        viewer, win = self.viewer, self.app.win
        if win is None or "quit" in viewer.requests:
            raise SystemExit
        viewer.size = max(win.get_x_size(), 64), max(win.get_y_size(), 64)
        if "screenshot" in viewer.requests:
            self._save_screenshot()
        viewer.requests.clear()
        if viewer.presenting != (self.windowed is not None):
            self._toggle_full_screen()
        if (title := f"Valuecraft: {viewer.world.level.title}") != self.title:
            self.title = title
            win.request_properties(p3d.WindowProperties(title=title))
        self._pass_on_keys()
        self.interaction.point_at(self._pointer())
        self.stage.show(self.interaction.advance(min(self.clock.get_dt(), LONGEST_FRAME)))
        return task.cont

    def _pointer(self) -> Pixel | None:
        pointer = self.app.win.get_pointer(0)
        return (pointer.x, pointer.y) if pointer.in_window else None

    def _down(self, button: str) -> None:
        if button in ("wheel_up", "wheel_down"):
            self.interaction.scroll(1 if button == "wheel_up" else -1)
        elif button.startswith("mouse"):
            self._pass_on_keys()  # which came first
            if pixel := self._pointer():
                shift = "shift" in self.keyboard.modifiers
                self.interaction.button_down(pixel, button == "mouse1", shift)
        elif len(button) > 1:
            self.keyboard.press(button)

    def _raw_down(self, place: str) -> None:
        """Keys that type come by their place, since Panda3D names only those that type ASCII."""
        if len(place) == 1:
            self.keyboard.press(place)

    def _up(self, button: str) -> None:
        if button.startswith("mouse"):
            self.interaction.button_up(self._pointer())
        elif len(button) > 1:
            self.keyboard.release(button)

    def _label_at(self, place: str) -> str:
        return self.app.win.get_keyboard_map().get_mapped_button(place).name

    def _pass_on_keys(self) -> None:
        for key in self.keyboard.take():
            self.interaction.key(*key)
        self.interaction.hold(self.keyboard.held)
        had_focus, self.has_focus = self.has_focus, self.app.win.get_properties().foreground
        if had_focus and not self.has_focus:  # another window will be told of the releases
            self.keyboard.held.clear()

    def _save_screenshot(self) -> None:
        folder = user_pictures_path() / "Valuecraft"
        file = folder / f"{datetime.now():%Y-%m-%d_%H.%M.%S.%f}.png"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self.stage.picture().save(file, compress_level=1)
            self.viewer.say(f"Saved {printable(str(file))}")
        except OSError as error:
            self.viewer.say(f"The screenshot can't be saved in {folder}: {error.strerror}.")

    def _place(self) -> Box:
        now = self.app.win.get_properties()
        return Box(now.get_x_origin(), now.get_y_origin(), now.get_x_size(), now.get_y_size())

    def _screen(self) -> Box:
        """The one that the window is on, which may well be the projector."""
        here, pipe = self._place(), self.app.pipe
        screens = [Box(*monitor) for monitor in engine.monitors()]
        screens.append(Box(0, 0, pipe.get_display_width(), pipe.get_display_height()))
        middle = here.left + here.width / 2, here.top + here.height / 2
        return next((screen for screen in screens if screen.contains(*middle)), screens[0])

    def _move_to(self, box: Box, fills_screen: bool = False) -> None:
        left, top, width, height = map(int, box)
        wanted = p3d.WindowProperties(origin=(left, top), size=(width, height))
        # On Windows and Macs, true full screen takes the main monitor, and not the projector.
        is_linux = sys.platform == "linux"
        setattr(wanted, "fullscreen" if is_linux else "undecorated", fills_screen)
        self.app.win.request_properties(wanted)

    def _fit_on_screen(self) -> None:
        screen, zoom = self._screen(), self.app.pipe.get_display_zoom()
        width = min(self.viewer.size[0] * zoom, screen.width * MOST_OF_SCREEN[0])
        height = min(self.viewer.size[1] * zoom, screen.height * MOST_OF_SCREEN[1])
        left, top = (screen.width - width) / 2, (screen.height - height) / 2
        self._move_to(Box(screen.left + left, screen.top + top, width, height))

    def _toggle_full_screen(self) -> None:
        if self.windowed is None:
            self.windowed = self._place()
            self._move_to(self._screen(), fills_screen=True)
        else:
            self._move_to(self.windowed)
            self.windowed = None
