"""A* on a 512² maze beside python-pathfinding's. The target is ten times as fast.

uv run --group peers benchmarks/search.py [--size 512] [--seeds 5]

Each is the best of 3 runs, from a loaded map to a list of the path's cells. Ours includes making
the graph and the heuristic. Theirs does not include making its grid, which is shown beside it.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import TypeVar

import numpy as np
from pathfinding.core.grid import Grid
from pathfinding.finder.a_star import AStarFinder

import valuecraft as vc
from valuecraft.levels.generator import generate

TARGET, RUNS = 10, 3

T = TypeVar("T")


def timed(work: Callable[[], T]) -> tuple[float, T]:
    began = time.perf_counter()
    result = work()
    return time.perf_counter() - began, result


def ours(world: vc.World) -> tuple[float, int]:
    mdp = replace(world.mdp)  # with nothing cached
    seconds, path = timed(lambda: world.cells[vc.solve(mdp, method="a-star").way].tolist())
    return seconds, len(path) - 1


def theirs(world: vc.World) -> tuple[float, float, int]:
    (start_x, feet, start_z), [goal] = world.level.start, np.flatnonzero(world.mdp.goal)
    goal_x, _, goal_z = world.cell(goal)
    matrix = (world.state_at[:, feet].T >= 0).astype(int).tolist()
    building, grid = timed(lambda: Grid(matrix=matrix))
    ends = grid.node(start_x, start_z), grid.node(goal_x, goal_z)
    seconds, (path, _) = timed(lambda: AStarFinder().find_path(*ends, grid))
    return seconds, building, len(path) - 1


def command_line(file: Path, *options: str) -> tuple[float, bytes]:
    command = [sys.executable, "-c", "from valuecraft.cli import main; main()", "solve", str(file)]
    return timed(lambda: subprocess.check_output([*command, "--method", "a-star", *options]))


def compare(file: Path) -> float:
    loading, world = timed(lambda: vc.load(file))
    runs = [(*ours(world), *theirs(world)) for _ in range(RUNS)]
    our_time, length, their_time, building, their_length = map(min, zip(*runs, strict=True))
    found = vc.solve(world.mdp, method="a-star")
    figures = min(timed(lambda: ((new := replace(found)).values, new.odds))[0] for _ in range(RUNS))
    (as_text, _), (as_json, output) = command_line(file), command_line(file, "--json")
    assert length == their_length == json.loads(output)["length"]
    times = our_time, their_time, loading, building, figures, as_text, as_json
    columns = "".join(f"{seconds:9.3f}" for seconds in times)
    print(f"{length:7}{found.expanded:9}{their_time / our_time:6.1f}×{columns}", flush=True)
    return their_time / our_time


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=512)
    parser.add_argument("--seeds", type=int, default=5)
    given, ratios = parser.parse_args(), []
    print(f"{'':23}  seconds to find   and to load the map  policy,    the whole command")
    print(" length expanded  ratio     ours   theirs     ours   theirs  V, odds     text   --json")
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(given.seeds):
            file = Path(folder, "maze.toml")
            file.write_text(generate("maze", given.size, seed), encoding="utf-8")
            ratios.append(compare(file))
    print(f"The median is {median(ratios):.1f}×, and the least {min(ratios):.1f}×.")
    sys.exit(min(ratios) < TARGET)


if __name__ == "__main__":
    main()
