"""The one table of controls. It feeds the keyboard, the buttons, the help and the manual."""

from collections.abc import Callable
from dataclasses import dataclass

from valuecraft.viewer.state import Viewer

ZOOM_STEP = 1.25


@dataclass(frozen=True, eq=False)
class Control:
    keys: tuple[str, ...]  # the first is the one on its button
    help: str
    act: Callable[[Viewer], object]
    button: str = ""
    is_on: Callable[[Viewer], bool] = lambda viewer: False


def _overlay(key: str, name: str, text: str) -> Control:
    return Control(
        (key,), text, lambda v: v.toggle(name), name.title(), lambda v: name in v.overlays
    )


def _switch(
    keys: tuple[str, ...], text: str, button: str, owner: Callable[[Viewer], object], name: str
) -> Control:
    def is_on(viewer: Viewer) -> bool:
        return bool(getattr(owner(viewer), name))

    return Control(keys, text, lambda v: setattr(owner(v), name, not is_on(v)), button, is_on)


GROUPS = {
    "Overlays": (
        _overlay("v", "values", "Values"),
        _overlay("h", "heat", "Heat: values as colours"),
        _overlay("a", "arrows", "Arrows: the policy"),
        _overlay("r", "rewards", "Rewards"),
        _overlay("n", "names", "Block names"),
        Control(
            ("c",),
            "Cutaway: the next floor",
            Viewer.next_cutaway,
            "Cutaway",
            lambda v: v.floor.cut is not None,
        ),
    ),
    "The Creeper": (
        _switch(("space",), "Pause or play", "Pause", lambda v: v.playback, "paused"),
        Control(("s",), "One step", lambda v: v.playback.step(), "Step"),
        Control(("d",), "Slower", lambda v: v.change_speed(-1), "Slower"),
        Control(("f",), "Faster", lambda v: v.change_speed(1), "Faster"),
        Control(
            ("b",),
            "Back to the level's start",
            lambda v: v.playback.restart(v.solved.world.mdp.start),
            "Restart",
        ),
    ),
    "Camera": (
        Control(("t",), "Top view", Viewer.toggle_top_view, "Top", lambda v: v.from_top),
        Control(("o", "0"), "Reset the camera", Viewer.reset_camera, "Reset"),
        _switch(("m",), "Dragging and arrows pan", "", lambda v: v, "dragging_pans"),
        Control(("z",), "Zoom in", lambda v: v.zoom(ZOOM_STEP)),
        Control(("x",), "Zoom out", lambda v: v.zoom(1 / ZOOM_STEP)),
    ),
    "Window": (
        Control(
            ("l",),
            "Pick a level",
            lambda v: v.toggle_dialog("levels"),
            "Levels",
            lambda v: v.dialog == "levels",
        ),
        _switch(("p",), "Present on a projector", "Present", lambda v: v, "presenting"),
        Control(("u", "+", "="), "Larger text", lambda v: v.change_text_size(1)),
        Control(("y", "-"), "Smaller text", lambda v: v.change_text_size(-1)),
        Control(("i",), "Save a screenshot", lambda v: v.requests.append("screenshot")),
        Control(
            ("g", "?", "/"),
            "This guide",
            lambda v: v.toggle_dialog("help"),
            "Help",
            lambda v: v.dialog == "help",
        ),
        Control(("escape",), "Close, or stop presenting", Viewer.back_out),
        Control(("ctrl+q",), "Quit", lambda v: v.requests.append("quit")),
    ),
}
GESTURES = {
    "The Creeper": {"Click": "Start from that block"},
    "Camera": {"Drag, arrows": "Orbit", "Shift + those": "Pan", "Scroll": "Zoom"},
}
BY_KEY = {key: control for group in GROUPS.values() for control in group for key in control.keys}


def guide() -> dict[str, list[tuple[str, str]]]:
    """For each group, rows of what to press and what it does."""
    return {
        name: [
            *GESTURES.get(name, {}).items(),
            *((" or ".join(map(str.title, c.keys[:2])), c.help) for c in controls),
        ]
        for name, controls in GROUPS.items()
    }
