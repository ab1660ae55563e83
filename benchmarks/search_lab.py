"""The lab playing each search on a 512² maze, and the race, in the real window. Needs a display.

uv run benchmarks/search_lab.py
"""

import sys

import numpy as np
from timed_window import TimedWindow

import valuecraft as vc
from valuecraft.agents.planners.options import SolverOptions
from valuecraft.levels.generator import generated_level
from valuecraft.teaching.scene import Scene
from valuecraft.viewer.jobs import finish
from valuecraft.viewer.sim.staging import stage
from valuecraft.world.world import build_world

MOST_MILLISECONDS, LEAST_RATE = 50, 30  # in any frame; and frames a second
SECONDS = 8


def main() -> None:
    maze, bridge = build_world(generated_level("maze", 512)), vc.load("lava-bridge")
    cases = {
        "the maze, with no search": Scene(maze),
        **{
            f"{method} on the maze{where}": Scene(
                maze, SolverOptions(method), sweeps=10_000, play=True, camera=camera
            )
            for method in ("dijkstra", "a-star")
            for where, camera in (("", {}), (", close", {"zoom": 24.0}))
        },
        "the race": Scene(bridge, race=True),
        "the race, 100 each": Scene(bridge, race=True, crowd=True),
    }
    window, is_met = TimedWindow(Scene(bridge)), True
    print(f"{'':30}frames/s  our ms: median  worst")
    for name, scene in cases.items():
        window.sim.show(finish(stage(scene)))
        window.play(1)
        window.milliseconds()
        rate, own = window.play(SECONDS), window.milliseconds()
        print(f"{name:30}{rate:8.0f}{np.median(own):16.1f}{own.max():7.1f}", flush=True)
        is_met &= rate >= LEAST_RATE and own.max() <= MOST_MILLISECONDS
    sys.exit(not is_met)


if __name__ == "__main__":
    main()
