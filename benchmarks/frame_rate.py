"""Each activity on each bundled level, at 1280×720 with every overlay on. Needs a display.

uv run benchmarks/frame_rate.py [LEVEL ...]
"""

import sys
from collections.abc import Callable
from functools import partial

import numpy as np
from timed_window import TimedWindow

import valuecraft as vc
from valuecraft.levels.catalog import Catalog
from valuecraft.teaching.scene import Scene
from valuecraft.viewer.jobs import finish
from valuecraft.viewer.sim.keys import Key
from valuecraft.viewer.sim.sliders import RULES
from valuecraft.viewer.sim.staging import stage

MOST_MILLISECONDS, LEAST_RATE = 8, 30  # in 95% of frames; and frames a second
SECONDS = 1.5
OVERLAYS = frozenset({"values", "heat", "arrows", "rewards", "names"})


def to_and_fro(window: TimedWindow) -> float:
    return abs(window.display.time * 2 % 2 - 1)


def drag_sliders(window: TimedWindow) -> None:
    """So fast that nearly every frame has a new value to solve for."""
    names = [name for name, _ in RULES.values()]
    window.sim.game.live.reset()
    slider = window.session._control(names[int(window.display.time * 2) % len(names)])
    slider.drag(to_and_fro(window))


def point(window: TimedWindow) -> None:
    window.pointer = 300 + 700 * to_and_fro(window), 330


def run_about(window: TimedWindow) -> None:
    window.session.key(Key("wasd"[int(window.display.time * 2) % 4]))


# The keys to press first, and what to do in each frame.
CASES: dict[str, tuple[str, Callable[[TimedWindow], object] | None]] = {
    "walking": ("f f", None),
    "orbiting": ("", lambda window: window.sim.game.rig.turn(1, 0)),
    "pointing": ("", point),
    "Q, columns": ("q 0 f f", None),
    "crowd": ("9", None),
    "sliders": ("w", drag_sliders),
    "sweeps": ("1 1 5 f f", None),
    "learning": ("ctrl+l f f", None),
    "unseen": ("ctrl+l 4" + " f" * 12, None),
    "editing": ("e", point),
    "chase": ("tab", run_about),
}


def main(names: list[str]) -> None:
    vc.learn(vc.load().mdp)  # loads the compiled code
    window, results = TimedWindow(Scene(vc.load())), {}
    window.step()
    print(window.app.win.get_gsg().get_driver_renderer(), window.display.size)
    print("Our own milliseconds in 95% of frames / frames a second.")
    print(" " * 14, *(f"{case:>10}" for case in CASES))
    for name in names or Catalog().bundled():
        for case, (keys, each_frame) in CASES.items():
            window.sim.show(finish(stage(Scene(vc.load(name), overlays=OVERLAYS))))
            window.pointer = None
            window.press(keys)
            window.play(0.2)
            window.milliseconds()
            rate = window.play(SECONDS, partial(each_frame, window) if each_frame else lambda: None)
            results[name, case] = np.percentile(window.milliseconds(), 95), rate
        print(
            f"{name:14}",
            *("{:6.1f}/{:3.0f}".format(*results[name, case]) for case in CASES),
            flush=True,
        )
    for case in CASES:
        own, rates = np.array([each for (_, of), each in results.items() if of == case]).T
        met = (own < MOST_MILLISECONDS) & (rates >= LEAST_RATE)
        print(f"{case:12} median {np.median(own):4.1f} ms, most {own.max():4.1f};", end=" ")
        print(f"least {rates.min():.0f} a second; both targets met on {met.sum()} of {len(met)}")


if __name__ == "__main__":
    main(sys.argv[1:])
