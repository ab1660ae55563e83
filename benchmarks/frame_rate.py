"""Frames a second in the real window, at 1280×720 with every overlay on. Needs a display."""

import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np

import valuecraft as vc
from valuecraft.agents.planners.options import SolverOptions
from valuecraft.levels.catalog import Catalog
from valuecraft.viewer.sim import modes
from valuecraft.viewer.sim.lab import Lab
from valuecraft.viewer.sim.practice import PACES
from valuecraft.viewer.sim.solved import Solved
from valuecraft.viewer.sim.state import Viewer
from valuecraft.viewer.window import Window

TARGET = 30
SECONDS = 2
OVERLAYS = {"values", "heat", "arrows", "rewards", "names"}


def measure(window: Window, each_frame: Callable[[], object]) -> str:
    window.app.step()
    times = [time.perf_counter()]
    while times[-1] - times[0] < SECONDS:
        each_frame()
        window.app.step()
        times.append(time.perf_counter())
    frames = np.diff(times)
    rate = 1 / frames.mean()
    return f"{rate:4.0f} ({1000 * frames.max():3.0f}){' ' if rate >= TARGET else '!'}"


def drag_sliders(viewer: Viewer) -> None:
    """To and fro, so fast that nearly every frame has a new value to solve for."""
    rules = list(viewer.lab.tuning.sliders)
    rule = rules[int(viewer.time * 3 / SECONDS) % len(rules)]
    viewer.lab.tuning.reset()
    viewer.lab.tuning.drag(rule, abs(viewer.time * 3 % 2 - 1))


def learn(viewer: Viewer, pace: int) -> None:
    if viewer.practice is None:
        modes.toggle_mode(viewer, "learn")
    viewer.learning.pace = PACES[pace]


def main(names: list[str]) -> None:
    vc.learn(vc.load().mdp)  # loads the compiled code
    catalog = Catalog()
    viewer = Viewer(Solved.of(vc.load()), catalog)
    window = Window(viewer)
    window.clock.set_frame_rate(10_000)
    window.app.step()
    print(window.app.win.get_gsg().get_driver_renderer(), viewer.size)
    print(f"Frames a second (the worst frame in ms); ! is under {TARGET}.")
    cases = {
        "walking": (OVERLAYS, "auto", lambda: None),
        "orbiting": (OVERLAYS, "auto", lambda: viewer.rig.turn(1, 0)),
        "Q, columns": (OVERLAYS ^ {"values", "q", "columns"}, "auto", lambda: None),
        "sliders": (OVERLAYS, "auto", partial(drag_sliders, viewer)),
        "sweeps": (OVERLAYS, "in-place", lambda: setattr(viewer.lab, "playing", True)),
        "crowd": (OVERLAYS, "auto", lambda: viewer.crowd or viewer.toggle_crowd()),
        "learning": (OVERLAYS, "auto", partial(learn, viewer, 3)),
        "in a hurry": ({"errors", "arrows"}, "auto", partial(learn, viewer, -1)),
    }
    print(" " * 14, *(f"{case:>11}" for case in cases))
    for name in names or catalog.bundled():
        rates = []
        for case, (viewer.overlays, method, each_frame) in cases.items():
            viewer.show(Lab(Solved.of(vc.load(name)), SolverOptions(method)))
            viewer.mode = "lab" if case in ("sliders", "sweeps") else "watch"
            viewer.playback.speed = 1 if case == "crowd" else 6  # to take in an ending too
            rates.append(measure(window, each_frame))
        episodes = viewer.learning.runner.at.episode / SECONDS
        print(f"{name:14}", *rates, f"{episodes:7,.0f} episodes a second")


if __name__ == "__main__":
    main(sys.argv[1:])
