"""How long the program takes to answer, and to show its first frame. Needs a display."""

import statistics
import subprocess
import sys
import time

ROUNDS = 11
SOLVE_TARGET = 4.0  # times a bare `import numpy`
FIRST_FRAME_TARGET = 1.5  # seconds

MAIN = "from valuecraft.cli import main; main()"
# The real program, but leaving as soon as the first frame has been drawn and flipped.
FIRST_FRAME = f"""
import os
from valuecraft.viewer.shell.window import Window
def run(window):
    window.app.step()
    window.app.graphicsEngine.flip_frame()
    os._exit(0)
Window.run = run
{MAIN}
"""
COMMANDS = {
    "import numpy": ["import numpy"],
    "solve creeper": [MAIN, "solve", "creeper"],
    "solve creeper --json": [MAIN, "solve", "creeper", "--json"],
    "solve lake-8x8": [MAIN, "solve", "lake-8x8"],
    "solve windy": [MAIN, "solve", "windy"],
    "solve lake-8x8 in place": [MAIN, "solve", "lake-8x8", "--method", "in-place"],
    "vc.load and vc.solve": ["import valuecraft as vc; vc.solve(vc.load('creeper').mdp)"],
    "first frame": [FIRST_FRAME],
}


def seconds(arguments: list[str]) -> float:
    began = time.perf_counter()
    done = subprocess.run([sys.executable, "-c", *arguments], check=True, capture_output=True)
    if b"no display" in done.stdout:
        sys.exit("This needs a display. On a server, run it under xvfb-run.")
    return time.perf_counter() - began


def main() -> None:
    # Round by round, so that a busy spell slows every command alike.
    rounds = [[seconds(command) for command in COMMANDS.values()] for _ in range(ROUNDS)]
    medians = dict(zip(COMMANDS, map(statistics.median, zip(*rounds, strict=True)), strict=True))
    bare = medians["import numpy"]
    for name, median in medians.items():
        target = FIRST_FRAME_TARGET if name == "first frame" else SOLVE_TARGET * bare
        verdict = "met" if median <= target else "MISSED"
        print(f"{name:28} {median:5.2f} s  {median / bare:4.1f}×  target {target:.2f} s: {verdict}")


if __name__ == "__main__":
    main()
