"""Value iteration in place on a packed MDP, with three changes.

- It works behind a front that moves outwards from the goals, one step in each sweep.
- It skips each block of states until something that the block depends on has moved.
- It overshoots. Where a share f of a state's next step is onto states that this sweep has already
  updated, it moves nearly 1/f times as far, which makes up for the share that is out of date.

Importing this file loads numba.
"""

from typing import Any

import numpy as np

from valuecraft.agents.fast.packing import BLOCK, Packed, U, pack
from valuecraft.agents.fast.synchronous import Swept
from valuecraft.agents.fast.vectors import update_block
from valuecraft.world.arrays import Floats
from valuecraft.world.graph import Graph
from valuecraft.world.kernels import compiled
from valuecraft.world.mdp import MDP

MOST_OVERSHOOT, DAMPING = 1.5, 0.85
PATIENCE = 256  # visits to a block, after which it overshoots by half as much
MOST_VISITS = 768  # and then it is left unsettled, for an exact evaluation
SPARE_VISITS = 16  # a block, shared among the few that need more


class InPlace:
    def __init__(self, mdp: MDP, graph: Graph, overshoot: bool) -> None:
        self.packed, self.layout = pack(mdp, graph)
        self.gamma = float(mdp.gamma)
        self.overshoots = np.zeros(len(self.packed.kinds), np.float32)
        # With stages come clocks, whose long loops would magnify an overshoot.
        if overshoot and mdp.next_state.shape[2] > 1 and mdp.stages is None:
            compiled(_choose_overshoots)(self.packed, self.layout.stranded, self.overshoots)

    def sweep(self, values: Floats) -> Swept:
        order, _, *lists = self.layout
        new, unsettled = np.empty(len(values)), np.zeros(len(values), bool)
        arrays = self.overshoots, order, *lists, values, new, unsettled
        visits = compiled(_sweep)(self.packed, self.gamma, *arrays)
        return Swept(new, unsettled, visits * BLOCK / len(values))


def _choose_overshoots(packed: Packed, stranded: int, overshoots: Any) -> None:
    width, lanes = len(packed.slots), len(packed.actions)
    for state in range(U(len(overshoots))):
        fresh, whole = 0.0, 0.0
        for action in range(lanes):
            share, total = 0.0, 0.0
            for slot in range(width):
                place = packed.kinds[state] * U((width + 1) * lanes) + U(slot * lanes + action)
                to = packed.successors[state * U(width) + U(slot)]
                is_updated = (to < state - state % U(BLOCK)) & (
                    (to >= stranded) | (state < stranded)
                )
                total += packed.coefficients[place]
                share += packed.coefficients[place] * is_updated
            fresh, whole = max(fresh, share), max(whole, total)
        overshoots[state] = DAMPING * (min(whole / fresh, MOST_OVERSHOOT) - 1) if fresh else 0


def _sweep(
    packed: Packed,
    gamma: float,
    overshoots: Any,
    order: Any,
    spans: Any,
    first_dependent: Any,
    dependents: Any,
    given: Any,
    result: Any,
    unsettled: Any,
) -> int:
    """Returns how many visits it made to blocks."""
    values, blocks = np.zeros(len(packed.kinds)), len(spans)
    for state in range(len(order)):
        values[state] = given[order[state]]
    visits, stale = np.zeros(blocks, np.int32), np.zeros((blocks + 7) // 8 * 8, np.bool_)
    stale[:blocks] = True
    eights = stale.view(np.uint64)  # to pass over eight idle blocks at a glance

    next_damping = np.full(blocks, PATIENCE, np.int32)
    given_up, spare = np.zeros(blocks, np.bool_), SPARE_VISITS * blocks

    back, front = 0, 0
    while back < blocks:
        front = min(front + 4, blocks)
        while front < blocks and not spans[front - 1]:
            front += 1
        begin, back = back, front
        spare -= (front - begin) // 512  # passing over idle blocks takes time too
        for eight in range(begin // 8, (front + 7) // 8):
            if not eights[eight]:
                continue
            for block in range(U(8 * eight), U(min(8 * eight + 8, front))):
                if not stale[block]:
                    continue
                stale[block] = False
                visits[block] += 1
                spare -= visits[block] > MOST_VISITS
                if visits[block] > MOST_VISITS and spare < 0:
                    given_up[block] = True
                    continue
                if visits[block] >= next_damping[block]:
                    next_damping[block] += PATIENCE
                    for state in range(block * U(BLOCK), block * U(BLOCK) + U(BLOCK)):
                        overshoots[state] = overshoots[state] / 2
                moved = update_block(packed, block, values, overshoots, gamma)
                for _ in range(1, min(spans[block], BLOCK) if moved else 0):
                    update_block(packed, block, values, overshoots, gamma)
                    visits[block] += 1
                if moved:
                    stale[block], back = True, min(back, int(block))
                    for link in range(first_dependent[block], first_dependent[block + U(1)]):
                        stale[dependents[link]] = True
                        back = min(back, int(dependents[link]))

    for state in range(len(order)):
        result[order[state]] = values[state]
        if given_up[state // BLOCK]:
            unsettled[order[state]] = True
    return int(visits.sum())
