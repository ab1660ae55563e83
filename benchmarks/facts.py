"""From file to solved, for levels whose states hold more than a place.

    uv run benchmarks/facts.py [SEED]

The target: 64² with two keys, four coins and a cat on a loop of eight, in 5 s and 1.5 GB.
Each figure is for a new process. The first run compiles numba's kernels, so time the second.
A seed gives other layouts.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

SIDE = 64
USUAL = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
# `resource` is not on Windows.
MEASURED = """
import atexit, resource, sys, time
used = lambda: print(time.process_time(), resource.getrusage(0).ru_maxrss / 1024, file=sys.stderr)
atexit.register(used)
"""
COMMAND = "from valuecraft.cli import main; sys.argv[1:1] = ['solve']; main()"
LIBRARY = "import valuecraft as vc; print(vc.solve(vc.load(sys.argv[1]).mdp).mdp.n_states)"
LEGEND = """[legend]
a = { block = "key", name = "gold" }
b = { block = "key", name = "iron" }
A = { block = "iron door", needs = "gold" }
B = { block = "iron door", needs = "iron" }
c = { block = "coin", reward = 0.3 }
"""
CASES = [  # the facts, slip and γ
    ("things", 0, 0.9),
    ("things", 0, 0.99),
    ("things", 0.2, 0.9),
    ("things", 0.2, 0.99),
    ("horizon", 0.2, 0.99),
]


def level_text(facts: str, slip: float, gamma: float, seed: int) -> str:
    """The goal is behind two doors, and all else is in the open, so that every context arises."""
    rng = np.random.default_rng([seed, round(100 * slip), round(100 * gamma)])
    blocks = rng.choice(list("#L."), (SIDE, SIDE), p=[0.04, 0.01, 0.95])
    x, z = rng.integers(8, SIDE - 12, 2).tolist()
    blocks[z : z + 3, x : x + 3] = blocks[:3, :3] = blocks[-6:, -7:] = "."
    blocks[0, 0], blocks[-1, -1] = "S", "G"
    rules, legend = "horizon = 400", ""
    if facts == "things":
        rules, legend = f'cats = [{{ from = [{x}, 1, {z}], route = "EESSWWNN" }}]', LEGEND
        blocks[-2, -5:], blocks[-1, -5], blocks[-1, -3] = "#", "A", "B"
        open_ground = np.argwhere(blocks[:-6] == ".")
        blocks[tuple(rng.choice(open_ground, 6, replace=False).T)] = list("abcccc")
    rows = "\n".join(map("".join, blocks))
    return f'gamma = {gamma}\nslip = {slip}\n{rules}\nmap = """\n{rows}\n"""\n{legend}'


def measure(program: str, file: Path) -> tuple[str, str]:
    """The figures, and what it printed."""
    began = time.perf_counter()
    words = [sys.executable, "-c", MEASURED + program, str(file)]
    done = subprocess.run(words, check=True, capture_output=True, env=USUAL, encoding="utf-8")
    wall, (cpu, megabytes) = time.perf_counter() - began, map(float, done.stderr.split())
    return f"{wall:5.2f} s ({cpu:5.2f} s of CPU) {megabytes:4.0f} MB", done.stdout


def main(seed: int) -> None:
    print(f"{'facts':8} slip     γ     states  {'the solve command':33}the library")
    with TemporaryDirectory() as folder:
        file = Path(folder, "level.toml")
        for facts, slip, gamma in CASES:
            file.write_text(level_text(facts, slip, gamma, seed), encoding="utf-8")
            (library, states), (command, _) = measure(LIBRARY, file), measure(COMMAND, file)
            print(
                f"{facts:8} {slip:4} {gamma:5} {int(states):10,}  {command} {library}", flush=True
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 0)
