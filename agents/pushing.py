"""The odds on a large MDP, found by pushing the start's chance forwards until it has all ended.

What is still under way bounds the error. Importing this file loads numba.
"""

from typing import Any

import numpy as np

from valuecraft.agents.compiled import compiled
from valuecraft.world.arrays import Floats, Ints

ACCURACY = 1e-8  # relative
WORK = 1500  # pushes a state, at the most; a chain that needs more is better solved directly


def pushed(
    rows: Ints, columns: Ints, weights: Floats, rewards: Floats, order: Ints
) -> Floats | None:
    """The sums of rewards [state, kind] from the first state in `order`; None if it is too slow."""
    rank = np.empty(len(order), dtype=np.uint32)
    rank[order] = np.arange(len(order))
    stays = np.bincount(rows, weights * (rows == columns), len(order))
    first = np.append(0, np.bincount(rows, minlength=len(order)).cumsum())
    visits, waiting = np.zeros(len(order)), np.zeros(len(order))
    waiting[0] = 1.0
    chain = (
        first[:-1][order],
        first[1:][order],
        rank[columns],
        weights * (rows != columns),
        1 - stays[order],
    )
    rewards, least, work = rewards[order], 1e-12, 0
    wanted = rewards.max(axis=0) > 0
    while work < WORK * len(order) and least > 1e-300 and stays.max() < 1 - 1e-7:
        work += _push(*chain, waiting, visits, least, 50 * len(order))
        sums = visits @ rewards
        if waiting.sum() <= ACCURACY * min(sums[wanted].min(), 0.01):
            return sums
        if waiting.max() <= least:
            least *= 1e-4
    return None


@compiled
def _push(
    low: Any,
    high: Any,
    columns: Any,
    weights: Any,
    leaves: Any,
    waiting: Any,
    visits: Any,
    least: float,
    budget: int,
) -> int:
    work, before, begin, end = 0, -1, 0, len(waiting)
    while before < work < budget:
        before, state, first_left, last_left = work, begin, len(waiting), 0
        while state < end:  # only the stretch that holds anything is gone through
            if waiting[state] > least:
                spent, waiting[state] = waiting[state] / leaves[state], 0.0
                visits[state] += spent
                for link in range(low[state], high[state]):
                    to = np.int64(columns[link])
                    waiting[to] += spent * weights[link]
                    end, first_left = max(end, to + 1), min(first_left, to)
                work, last_left = work + 1, state
            state += 1
        begin, end = first_left, last_left + 1
    return work
