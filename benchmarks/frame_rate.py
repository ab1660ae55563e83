"""Frames a second in the real window, at 1280×720 with every overlay on. Needs a display."""

import time
from collections.abc import Callable

import numpy as np

from valuecraft.levels.catalog import DEFAULT_LEVEL, Catalog
from valuecraft.viewer.solved import Solved
from valuecraft.viewer.state import OVERLAYS, Viewer
from valuecraft.viewer.window import Window

TARGET = 30
SECONDS = 3


def measure(window: Window, each_frame: Callable[[], object]) -> str:
    window.app.step()
    times = [time.perf_counter()]
    while times[-1] - times[0] < SECONDS:
        each_frame()
        window.app.step()
        times.append(time.perf_counter())
    frames = np.diff(times)
    rate = 1 / frames.mean()
    return (
        f"{rate:5.0f} fps, worst {1000 * frames.max():3.0f} ms{'' if rate >= TARGET else ' MISSED'}"
    )


def main() -> None:
    catalog = Catalog()
    viewer = Viewer(Solved.of(catalog.load(DEFAULT_LEVEL, {})), catalog, OVERLAYS)
    window = Window(viewer)
    window.clock.set_frame_rate(10_000)
    window.app.step()
    print(window.app.win.get_gsg().get_driver_renderer(), viewer.size)
    for name in catalog.bundled():
        viewer.show(Solved.of(catalog.load(name, {})))
        viewer.playback.speed = 4  # so that the time covers an ending too
        walking = measure(window, lambda: None)
        orbiting = measure(window, lambda: viewer.turn(1, 0))
        print(f"{name:14} walking {walking}   orbiting {orbiting}")


if __name__ == "__main__":
    main()
