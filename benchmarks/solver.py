"""The default `vc.solve`, warm and with its policy, beside other solvers at an accuracy of 1e-6.

    uv run --group peers benchmarks/solver.py [--seed 0] [--limit 30] [RACE ...]

Each tool runs in a process of its own: one warm-up call on a small problem, then the timed solves.
"""

import argparse
import multiprocessing
import statistics
import time
from collections.abc import Callable
from dataclasses import replace
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

import numpy as np
import peers
from workloads import FLAT, PATHS, UNTUNED, table_of, world_of

import valuecraft as vc
from valuecraft.agents.bellman import distance
from valuecraft.world.arrays import Floats

Workload = tuple[Any, ...]  # a level's name and side; or a table's states, outcomes and γ


class Race(NamedTuple):
    workloads: list[Workload]
    peers: tuple[str, ...]
    target: str


def tables(*sizes: int) -> list[Workload]:
    return [(n, k, gamma) for n in sizes for k in (3, 20) for gamma in (0.9, 0.999)]


ON_GRIDS, ON_TABLES = ("QE vi", "QE mpi", "Storm"), ("QE mpi", "MDPSolver")
RACES = {
    "256": Race([(name, 256) for name in FLAT], ON_GRIDS, "10× each, 30× in the mean"),
    "1024": Race([(name, 1024) for name in FLAT], ON_GRIDS, "10× each, 30× in the mean"),
    "shapes": Race([(name, 256) for name in UNTUNED], ON_GRIDS, "10×"),
    "small-tables": Race(tables(3000, 6000, 12_000), ON_TABLES, "1×, or under 20 ms"),
    "tables": Race(tables(20_000, 100_000, 1_000_000), ON_TABLES, "2×"),
    "paths": Race([(name, 512) for name in PATHS], ("tcod",), "2×"),
    "undiscounted": Race([("costly", 256), ("costly-lake", 256)], ("Storm",), "5×"),
}


def ours(mdp: vc.MDP) -> peers.Run:
    def run() -> Callable[[], Floats]:
        result = vc.solve(replace(mdp))  # a fresh MDP, with nothing cached on it
        assert result.converged and len(result.policy)
        return lambda: result.values

    return run


TOOLS: dict[str, Callable[[vc.MDP], peers.Run]] = {
    "ours": ours,
    "QE vi": lambda mdp: peers.quantecon(mdp, "vi"),
    "QE mpi": lambda mdp: peers.quantecon(mdp, "mpi"),
    "Storm": peers.storm,
    "MDPSolver": peers.mdpsolver,
}


def prepare(tool: str, workload: Workload, seed: int) -> peers.Run:
    if not isinstance(workload[0], str):
        return TOOLS[tool](table_of(*workload, seed))
    world = world_of(*workload, seed)
    return peers.tcod(world) if tool == "tcod" else TOOLS[tool](world.mdp)


def child(tool: str, workload: Workload, seed: int, parent: Connection) -> None:
    small = (workload[0], 128) if isinstance(workload[0], str) else (2000, *workload[1:])
    try:
        prepare(tool, small, seed)()
        run = prepare(tool, workload, seed)
        for _ in range(7):
            parent.send(None)
            began = time.perf_counter()
            fetch = run()
            seconds = time.perf_counter() - began
            parent.send((seconds, np.array(fetch())))
            if seconds > 2:
                break
            if tool == "MDPSolver":  # which would go on from its last answer
                del run, fetch
                run = prepare(tool, workload, seed)
    except NotImplementedError:
        pass


def timed(tool: str, workload: Workload, seed: int, limit: float) -> tuple[float, Floats | None]:
    """The best of up to seven runs. Past the limit, the limit; and NaN if the tool can't do it."""
    context = multiprocessing.get_context("spawn")
    ours_, theirs = context.Pipe()
    process = context.Process(target=child, args=(tool, workload, seed, theirs))
    process.start()
    theirs.close()
    runs = []
    try:
        while ours_.recv() is None and ours_.poll(limit):
            runs.append(ours_.recv())
    except EOFError:
        limit = np.nan
    process.kill()
    return min(runs, key=lambda run: run[0], default=(limit, None))


def run_race(race: Race, seed: int, limit: float) -> None:
    tools, ratios = ("ours", *race.peers), []
    print(f"\n{'seconds':22}", *(f"{tool:>9}" for tool in tools), "   ratio  largest difference")
    for workload in race.workloads:
        (own, values), *others = results = [timed(tool, workload, seed, limit) for tool in tools]
        assert values is not None
        gap = max((distance(values, v) for _, v in others if v is not None), default=np.nan)
        best = min((seconds for seconds, _ in others if not np.isnan(seconds)), default=np.nan)
        ratios.append(best / own)
        ratio = f"{'>' if best == limit else ''}{ratios[-1]:.1f}"
        name = " ".join(map(str, workload))
        print(f"{name:22}", *(f"{cell(*each):>9}" for each in results), f"{ratio:>8}  {gap:.1e}")
    known = [ratio for ratio in ratios if not np.isnan(ratio)]
    mean = statistics.geometric_mean(known)
    print(f"geometric mean {mean:.1f}×, least {min(known):.1f}×. Target: {race.target}", flush=True)


def cell(seconds: float, values: Floats | None) -> str:
    if values is not None:
        return f"{seconds:.4f}"
    return "n/a" if np.isnan(seconds) else f">{seconds:g}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("races", nargs="*", help=f"of {list(RACES)}", default=list(RACES))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--limit", type=float, default=30, help="seconds for each solve")
    given = parser.parse_args()
    for race in given.races:
        run_race(RACES[race], given.seed, given.limit)


if __name__ == "__main__":
    main()
