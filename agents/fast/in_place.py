"""Value iteration in place on a packed MDP, with three changes.

- It works behind a front that moves outwards from the goals, one step in each sweep.
- It skips each block of states until something that the block depends on has moved.
- It overshoots. Where a share f of a state's next step is onto states that this sweep has already
  updated, it moves nearly 1/f times as far, which makes up for the share that is out of date.

Importing this file loads numba.
"""

from typing import Any

import numpy as np

from valuecraft.agents.bellman import UNDERFLOW
from valuecraft.agents.fast.packing import BLOCK, Packed, U, pack
from valuecraft.agents.fast.synchronous import LEAST_CHANGE, SETTLED, Swept
from valuecraft.agents.fast.vectors import highest_q
from valuecraft.world.arrays import Floats
from valuecraft.world.graph import Graph
from valuecraft.world.kernels import compiled
from valuecraft.world.mdp import MDP

MOST_OVERSHOOT, DAMPING = 1.8, 0.8
PATIENCE = 256  # visits to a block, after which it overshoots by half as much
MOST_VISITS = 1024  # and then it is left unsettled, for an exact evaluation


class InPlace:
    def __init__(self, mdp: MDP, graph: Graph, overshoot: bool) -> None:
        self.packed, self.layout = pack(mdp, graph)
        self.gamma = float(mdp.gamma)
        self.boosts = np.ones(len(self.packed.kinds), np.float32)
        if overshoot and mdp.next_state.shape[2] > 1:
            compiled(_choose_boosts)(self.packed, self.layout.stranded, self.boosts)

    def sweep(self, values: Floats) -> Swept:
        order, _, *lists = self.layout
        new, unsettled = np.empty(len(values)), np.zeros(len(values), bool)
        arrays = self.boosts, order, *lists, values, new, unsettled
        visits = compiled(_sweep)(self.packed, self.gamma, *arrays)
        return Swept(new, unsettled, visits * BLOCK / len(values))


def _choose_boosts(packed: Packed, stranded: int, boosts: Any) -> None:
    width, lanes = len(packed.slots), len(packed.actions)
    for state in range(U(len(boosts))):
        fresh, whole = 0.0, 0.0
        for action in range(lanes):
            share, total = 0.0, 0.0
            for slot in range(width):
                place = packed.kinds[state] * U((width + 1) * lanes) + U(slot * lanes + action)
                to = packed.successors[state * U(width) + U(slot)]
                is_updated = (to < state) & ((to >= stranded) | (state < stranded))
                total += packed.coefficients[place]
                share += packed.coefficients[place] * is_updated
            fresh, whole = max(fresh, share), max(whole, total)
        boosts[state] = 1 + DAMPING * (min(whole / fresh, MOST_OVERSHOOT) - 1) if fresh else 1


def _sweep(
    packed: Packed,
    gamma: float,
    boosts: Any,
    order: Any,
    depths: Any,
    first_dependent: Any,
    dependents: Any,
    given: Any,
    result: Any,
    unsettled: Any,
) -> int:
    """Returns how many visits it made to blocks."""
    successors, kinds, coefficients, actions, slots = packed
    values, blocks = np.zeros(len(kinds)), len(depths)
    for state in range(len(order)):
        values[state] = given[order[state]]
    visits, stale = np.zeros(blocks, np.int32), np.zeros((blocks + 7) // 8 * 8, np.bool_)
    stale[:blocks] = True
    eights = stale.view(np.uint64)  # to pass over eight idle blocks at a glance

    back, front = 0, 0
    while back < blocks:
        front = min(front + 4, blocks)
        while front < blocks and depths[front] == depths[front - 1]:
            front += 1
        begin, back = back, front
        for eight in range(begin // 8, (front + 7) // 8):
            if not eights[eight]:
                continue
            for block in range(U(8 * eight), U(min(8 * eight + 8, front))):
                if not stale[block]:
                    continue
                stale[block] = False
                visits[block] += 1
                if visits[block] > MOST_VISITS:
                    continue
                states = range(block * U(BLOCK), block * U(BLOCK) + U(BLOCK))
                if visits[block] & (PATIENCE - 1) == 0:
                    for state in states:
                        boosts[state] = (boosts[state] + 1) / 2
                moved = False
                for offset in range(BLOCK):
                    state = block * U(BLOCK) + U(offset)
                    best = highest_q(
                        coefficients, kinds[state], successors, state, values, slots, actions
                    )
                    change = best - values[state]
                    new = best + (boosts[state] - 1.0) * change
                    if len(actions) > 1:
                        # A new peak would hold itself up, and sink only as fast as γ lets it.
                        peak = values[successors[state * U(len(slots))]]
                        for slot in range(1, len(slots)):
                            peak = max(peak, values[successors[state * U(len(slots)) + U(slot)]])
                        new = min(new, max(best, gamma * peak))
                    values[state] = new if abs(new) > UNDERFLOW else 0.0
                    moved |= abs(change) > SETTLED * abs(best) + LEAST_CHANGE
                if moved:
                    stale[block], back = True, min(back, int(block))
                    for link in range(first_dependent[block], first_dependent[block + U(1)]):
                        stale[dependents[link]] = True
                        back = min(back, int(dependents[link]))

    for state in range(len(order)):
        result[order[state]] = values[state]
        if visits[state // BLOCK] > MOST_VISITS:
            unsettled[order[state]] = True
    return int(visits.sum())
