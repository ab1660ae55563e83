"""Other questions that the solver answers, and the solver with numpy alone.

uv run benchmarks/questions.py [--seed 0] [figures] [vary] [numpy]
"""

import argparse
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from workloads import FLAT, table_of, world_of

import valuecraft as vc
from valuecraft.levels.generator import generated_level
from valuecraft.world.world import build_world

WORKLOADS = [
    *((name, side) for side in (256, 1024) for name in FLAT),
    ("wide-maze", 512),
    ("costly", 256),
    *((states, k, 0.999) for states in (3000, 20_000, 1_000_000) for k in (3, 20)),
]
WITHOUT_NUMBA = """
import pickle, sys, time
sys.modules["numba"] = sys.modules["scipy"] = None
import valuecraft as vc
mdp = pickle.load(sys.stdin.buffer)
began = time.perf_counter()
result = vc.solve(mdp)
solved = time.perf_counter()
result.odds
print(f"{solved - began:8.2f}{time.perf_counter() - solved:8.2f}")
"""


def mdp_of(workload: tuple, seed: int) -> vc.MDP:
    is_level = isinstance(workload[0], str)
    return world_of(*workload, seed).mdp if is_level else table_of(*workload, seed)


def seconds(work: Callable[[], object]) -> float:
    """The best of a few runs, of which the first warms up."""
    runs: list[float] = []
    while len(runs) < 2 or (len(runs) < 5 and sum(runs) < 1):
        began = time.perf_counter()
        work()
        runs.append(time.perf_counter() - began)
    return min(runs)


def figures(seed: int) -> None:
    print("Seconds for auto, and then the others as multiples of that. The target is 10.")
    print(f"{'':20}    auto  evaluate: optimal, random  policy iteration  odds  learn's")
    for workload in WORKLOADS:
        mdp = mdp_of(workload, seed)
        solved, learned = vc.solve(mdp), vc.learn(mdp, episodes=20)

        def solve(mdp: vc.MDP = mdp, **options: object) -> None:
            vc.solve(replace(mdp), **options)

        auto = seconds(solve)
        others = [
            partial(solve, method="evaluate", policy=solved.policy),
            partial(solve, method="evaluate", policy="random"),
            partial(solve, method="policy-iteration"),
            lambda solved=solved: replace(solved).odds,
            lambda learned=learned: ((fresh := replace(learned)).policy_value, fresh.odds),
        ]
        ratios = "".join(f"{seconds(work) / auto:10.1f}" for work in others)
        print(f"{' '.join(map(str, workload)):20}{auto:8.3f}{ratios}", flush=True)


def vary(seed: int) -> None:
    print("vary on lakes. The target is 10 s at 1,200 states.")
    sides = [*(("gamma", side) for side in (11, 16, 20, 28, 35)), ("slip", 35), ("step_reward", 35)]
    vc.vary(build_world(generated_level("lake", 16)), "gamma", 0.8, 0.9)
    for rule, side in sides:
        world, began = build_world(generated_level("lake", side, seed)), time.perf_counter()
        found = vc.vary(world, rule, *((-2, 0) if rule == "step_reward" else (0, 1)))
        taken = time.perf_counter() - began
        print(f"{rule:12}{world.mdp.n_states:6} states{len(found):6} changes{taken:7.1f} s")


def numpy(seed: int) -> None:
    print("Seconds to solve, and for the odds, with numba and scipy blocked.")
    levels = [("firm", 160), ("slippery", 160), ("far-sighted", 160), ("maze", 200), ("lake", 142)]
    levels += [("costly", 150), ("free", 150), ("caves", 104)]
    for workload in [*levels, (20_000, 3, 0.999), (20_000, 20, 0.999)]:
        mdp = replace(mdp_of(workload, seed), source=None)
        command = [sys.executable, "-c", WITHOUT_NUMBA]
        done = subprocess.run(command, input=pickle.dumps(mdp), stdout=subprocess.PIPE, check=True)
        print(
            f"{' '.join(map(str, workload)):20}{mdp.n_states:7} states{done.stdout.decode()}",
            end="",
        )


def main() -> None:
    parts = {part.__name__: part for part in (figures, vary, numpy)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    for name in given.parts:
        parts[name](given.seed)


if __name__ == "__main__":
    main()
