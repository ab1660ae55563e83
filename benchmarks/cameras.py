"""Builds and terrain in each camera, at 1280×720, while the Creeper walks. Needs a display.

uv run benchmarks/cameras.py [BUILD ...]
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from timed_window import TimedWindow

import valuecraft as vc
from valuecraft.levels.generator import generated_level
from valuecraft.teaching.scene import Scene
from valuecraft.viewer.jobs import finish
from valuecraft.viewer.sim.staging import stage
from valuecraft.world.world import World, build_world

LEAST_RATE, LONGEST_FRAME = 30, 50  # frames a second, and milliseconds
SECONDS = 4

# The keys to press first, and what to do in each frame.
CAMERAS: dict[str, tuple[str, Callable[[TimedWindow], object]]] = {
    "whole": ("", lambda window: None),
    "orbiting": ("", lambda window: window.sim.game.rig.turn(1, 0)),
    "roof off": ("c", lambda window: None),
    "following": ("enter", lambda window: None),
    "riding": ("f5", lambda window: None),
}


def frames(window: TimedWindow, world: World, camera: str) -> np.ndarray:
    """Whole frames' milliseconds, drawing included, from the key that changes the camera."""
    keys, each_frame = CAMERAS[camera]
    window.sim.show(finish(stage(Scene(world, speed=4))))
    window.display.overlays |= {"route"}
    window.settle()
    window.play(0.5)
    stamps = [time.perf_counter()]

    def stamp() -> None:
        each_frame(window)
        stamps.append(time.perf_counter())

    window.press(keys)
    window.play(SECONDS, stamp)
    return 1000 * np.diff(stamps[1:])


def main(files: list[str]) -> None:
    window, missed = TimedWindow(Scene(vc.load())), []
    window.step()
    print(window.app.win.get_gsg().get_driver_renderer(), window.display.size)
    print("Frames a second / the longest frame's milliseconds.")
    print(" " * 20, *(f"{camera:>10}" for camera in CAMERAS))
    for file in files or ["village", "nether", "terrain"]:
        is_generated = file == "terrain"
        world = build_world(generated_level(file, 256)) if is_generated else vc.load(file)
        name = "terrain 256" if is_generated else Path(file).stem[:20]
        print(f"{name:20}", end="")
        for camera in CAMERAS:
            times = frames(window, world, camera)
            rate = 1000 / times.mean()
            print(f" {rate:6.0f}/{times.max():3.0f}", end="", flush=True)
            if rate < LEAST_RATE or times.max() > LONGEST_FRAME:
                missed.append(f"{name}, {camera}")
        print()
    print(f"Under {LEAST_RATE} a second, or a frame over {LONGEST_FRAME} ms:", "; ".join(missed))


if __name__ == "__main__":
    main(sys.argv[1:])
