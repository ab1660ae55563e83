"""The worst frame as a large level is used, and the time from an edit to new values.

    uv run benchmarks/stalls.py [--seed 0] [FILE ...]

It needs a display. The targets: no frame over 50 ms; new values in 16 ms at 64², and 50 at 256².
"""

import argparse
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from timed_window import TimedWindow
from workloads import level_text

import valuecraft as vc
from valuecraft.levels import edits
from valuecraft.levels.generator import generate
from valuecraft.teaching.scene import Scene
from valuecraft.world.blocks import BLOCKS

EDITS = 15


def edit_to_values(window: TimedWindow) -> float:
    """Milliseconds, until the simulation has them. No frame is drawn meanwhile."""
    sim, rng, times = window.sim, np.random.default_rng(0), []
    history = sim.game.document.history
    for x, z in rng.integers(3, history.level.blocks.shape[0] - 3, (EDITS, 2)).tolist():
        began = time.perf_counter()
        history.change(edits.swap(history.level, (x, 0, z), BLOCKS["lava"]))
        with sim.host.workers.frame():
            sim.advance(0)
        while not sim.game.live.has_solved(history.level):
            time.sleep(0.001)
            sim.host.workers.hand_over()
        times.append(time.perf_counter() - began)
        window.settle()
    return 1000 * statistics.median(times)


def worst_frames(window: TimedWindow) -> str:
    game, found = window.sim.game, []

    def reload() -> None:
        assert game.document.file
        with game.document.file.open("a", encoding="utf-8") as text:
            text.write("# A comment.\n")
        window.play(0.5)

    def near_the_start() -> tuple[float, float]:
        world = game.world
        return window.pixel_of(
            world.cell(int(world.mdp.next_state[world.mdp.start].max()) % len(world.cells))
        )

    for name, act in {
        "afar": lambda: None,
        "zoom": lambda: (window.press("enter"), window.play(1.5)),
        "click": lambda: window.click(near_the_start()),
        "edit": lambda: (window.press("e 8"), window.click(near_the_start())),
        "undo": lambda: window.press("ctrl+z"),
        "save": lambda: window.press("ctrl+y ctrl+s"),
        "reload": reload,
        "sweep": lambda: (window.press("e w 4"), window.settle(), window.press("4 4")),
    }.items():
        act()
        window.settle()
        found.append(f"{name} {window.milliseconds().max():3.0f}")
    return ", ".join(found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    with TemporaryDirectory() as folder:

        def opened(name: str, data: bytes) -> TimedWindow:
            (file := Path(folder, name)).write_bytes(data)
            window = TimedWindow(Scene(vc.load(file), paused=True))
            window.step()
            window.milliseconds()
            return window

        levels = {file.name: file.read_bytes() for file in given.files}
        if not levels:
            for side in (64, 256):
                window = opened("edited.toml", level_text("slippery", side, given.seed).encode())
                print(f"Edit to new values at {side}²: {edit_to_values(window):.0f} ms", flush=True)
                window.autosave.close(knowingly=True)
                window.close()
            for kind, side in (("slippery", 256), ("slippery", 1024), ("lake", 1024)):
                levels[f"{kind}-{side}.toml"] = level_text(kind, side, given.seed).encode()
            for kind in ("terrain", "caves"):
                levels[f"{kind}-256.toml"] = generate(kind, 256, given.seed).encode()
        for name, data in levels.items():
            window = opened(name, data)
            print(f"{name:22} {worst_frames(window)}", flush=True)
            window.autosave.close(knowingly=True)
            window.close()


if __name__ == "__main__":
    main()
