"""`vc.solve` beside QuantEcon and Storm, each with its best method, to an accuracy of 1e-6.

    uv run --group peers benchmarks/solver.py [--sides 256 1024] [--seed 0] [WORKLOAD ...]

Each tool runs in a process of its own: one warm-up call on a small level, then the timed solve.
A peer is given the MDP ready built in its own form, and that is not timed. Ours packs its own.
"""

import argparse
import multiprocessing
import statistics
import time
from collections.abc import Callable
from dataclasses import replace
from multiprocessing.connection import Connection
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from workloads import FLAT, UNTUNED, world_of

import valuecraft as vc
from valuecraft.world.arrays import Floats, Ints

Run = Callable[[], Any]  # gives the values, or Storm's result, which holds them


def ours(mdp: vc.MDP) -> Run:
    def run() -> Floats:
        result = vc.solve(replace(mdp))  # a fresh MDP, with nothing cached on it
        assert result.converged and len(result.policy)
        return result.values

    return run


def sparse_form(mdp: vc.MDP) -> tuple[Ints, Ints, Floats, csr_array]:
    """A row for each state and action. A terminal state gets one action, which stays put."""
    valid = mdp.valid.copy()
    valid[mdp.terminal, 0] = True
    state, action = np.nonzero(valid)
    ends = mdp.terminal[state]
    to = np.where(ends[:, None], state[:, None], mdp.next_state[state, action])
    chances = mdp.probability[state, action]
    rows = np.arange(len(state)).repeat(to.shape[1])
    matrix = csr_array((chances.ravel(), (rows, to.ravel())), (len(state), mdp.n_states))
    matrix.eliminate_zeros()
    return state, action, mdp.expected_reward[state, action] * ~ends, matrix


def quantecon(mdp: vc.MDP, method: str) -> Run:
    from quantecon.markov import DiscreteDP

    state, action, reward, matrix = sparse_form(mdp)
    problem = DiscreteDP(reward, matrix, mdp.gamma, state, action)
    return lambda: problem.solve(method, epsilon=2e-6, max_iter=10**7).v  # within epsilon / 2


def storm(mdp: vc.MDP) -> Run:
    import stormpy
    from stormpy import datastructures, models

    if mdp.gamma == 1:
        raise NotImplementedError
    state, _, reward, matrix = sparse_form(mdp)
    entries = matrix.tocoo()
    builder = datastructures.SparseMatrixBuilder[float](
        0, 0, 0, force_dimensions=False, has_custom_row_grouping=True
    )
    groups = np.searchsorted(state, np.arange(mdp.n_states)).tolist()
    builder.add_next_values(
        entries.row.tolist(), entries.col.tolist(), entries.data.tolist(), groups
    )
    labels = models.StateLabeling(mdp.n_states)
    labels.add_label("init")
    labels.add_label_to_state("init", mdp.start)
    rewards = {
        "": models.SparseRewardModel[float](optional_state_action_reward_vector=reward.tolist())
    }
    model = models.SparseMdp[float](
        models.SparseModelComponents[float](builder.build(), labels, rewards)
    )
    [query] = stormpy.parse_properties(f"Rmax=? [Cdiscount={mdp.gamma}]")
    return lambda: stormpy.model_checking(model, query, only_initial_states=False)


TOOLS: dict[str, Callable[[vc.MDP], Run]] = {
    "ours": ours,
    "QE vi": lambda mdp: quantecon(mdp, "vi"),
    "QE mpi": lambda mdp: quantecon(mdp, "mpi"),
    "Storm": storm,
}


def child(tool: str, workload: str, side: int, seed: int, parent: Connection) -> None:
    try:
        TOOLS[tool](world_of(workload, 128, seed).mdp)()
        run = TOOLS[tool](world_of(workload, side, seed).mdp)
        for _ in range(5):
            parent.send(None)
            began = time.perf_counter()
            values = run()
            seconds = time.perf_counter() - began
            parent.send(
                (seconds, np.array(values.get_value_vector() if tool == "Storm" else values))
            )
            if seconds > 1:
                break
    except (NotImplementedError, RuntimeError):  # it has no method for this problem
        pass


def timed(
    tool: str, workload: str, side: int, seed: int, limit: float
) -> tuple[float, Floats | None]:
    """The best of up to five runs. Past the limit, the limit; and NaN if the tool refuses."""
    context = multiprocessing.get_context("spawn")
    ours_, theirs = context.Pipe()
    process = context.Process(target=child, args=(tool, workload, side, seed, theirs))
    process.start()
    theirs.close()
    runs = []
    try:
        while ours_.recv() is None and ours_.poll(limit):
            runs.append(ours_.recv())
        return limit, None
    except EOFError:
        return min(runs, key=lambda run: run[0], default=(np.nan, None))
    finally:
        process.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", help=f"of {[*FLAT, *UNTUNED]}", default=list(FLAT))
    parser.add_argument("--sides", nargs="+", type=int, default=[256, 1024])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--limit", type=float, default=60, help="seconds for each solve")
    given = parser.parse_args()
    print(f"{'seconds':18}", *(f"{tool:>8}" for tool in TOOLS), "  ratio  largest difference")
    for side in given.sides:
        ratios = []
        for workload in given.workloads:
            (own, values), *peers = results = [
                timed(tool, workload, side, given.seed, given.limit) for tool in TOOLS
            ]
            assert values is not None
            gap = max((np.abs(v - values).max() for _, v in peers if v is not None), default=np.nan)
            best = min((seconds for seconds, _ in peers if not np.isnan(seconds)), default=np.nan)
            ratios.append(best / own)
            cells = (
                f"{s:8.3f}" if v is not None else f"{'n/a' if np.isnan(s) else f'>{s:g}':>8}"
                for s, v in results
            )
            ratio = f"{'>' * (best == given.limit)}{ratios[-1]:.1f}"
            print(
                f"{workload:12} {side:5}",
                *cells,
                f"{ratio:>7}  {gap:.1e}",
                "DISAGREE" * bool(gap > 3e-6),
                flush=True,
            )
        known = [ratio for ratio in ratios if not np.isnan(ratio)]
        if known:
            print(
                f"geometric mean {statistics.geometric_mean(known):.1f}× (target 15×),",
                f"least {min(known):.1f}× (target 5×)",
            )


if __name__ == "__main__":
    main()
