"""Elimination, a state at a time, for a chain whose states lead only to near ones in their order.

On a level a few dozen blocks wide, compiled, that is quicker than either sweeps or cutting it up.
"""

from typing import Any

import numpy as np

from valuecraft.agents.fast.elimination import LONGEST, links_of, own_columns
from valuecraft.world.arrays import Floats
from valuecraft.world.kernels import compiled
from valuecraft.world.mdp import MDP

MOST_WORK = 10_000_000  # states × reach²
ALWAYS_NARROW = 12  # a reach at which it is the quickest way at any size


def eliminate_band(chain: MDP, rewards: Floats) -> Floats | None:
    """The sums of rewards [state, kind]; or None if the band is too wide."""
    size = chain.n_states - 2
    widest = max((MOST_WORK / size) ** 0.5, ALWAYS_NARROW)
    sample = np.arange(0, size, 1 + size // 50)
    ahead = chain.next_state[sample, 0]
    if ((np.abs(ahead - sample[:, None]) > widest) & (ahead < size)).any():
        return None  # without going through a million links to find out
    tails, heads, chances = links_of(chain)
    reach = int(np.abs(heads - tails).max(initial=1))
    if reach > widest:
        return None
    width = 2 * reach + 1
    cells = tails * width + heads - tails + reach
    band = np.bincount(cells, chain.gamma * chances, size * width).astype(float, copy=False)
    own = own_columns(chain, rewards, leak=1 - chain.gamma)
    compiled(_eliminate)(band.reshape(size, width), own, reach)
    return np.vstack([own[:, 1:], np.zeros_like(rewards[-2:])])


def _eliminate(band: Any, own: Any, reach: int) -> None:
    """band[s, reach + t − s] is the chance of going from s to t. The rewards become their sums."""
    size, extra = own.shape
    for state in range(size):
        onward = band[state, reach + 1 :]
        leaving = max(own[state, 0] + onward.sum(), 1 / LONGEST)
        for step in range(reach):
            onward[step] /= leaving
        for column in range(extra):
            own[state, column] = min(max(own[state, column] / leaving, -LONGEST), LONGEST)
        for offset in range(1, min(reach + 1, size - state)):
            chance = band[state + offset, reach - offset]
            if chance > 0:
                theirs = band[state + offset, reach - offset + 1 :]
                for step in range(reach):
                    theirs[step] += chance * onward[step]
                for column in range(extra):
                    own[state + offset, column] += chance * own[state, column]
    for state in range(size - 1, -1, -1):
        for column in range(1, extra):
            total = own[state, column]
            for offset in range(1, min(reach + 1, size - state)):
                total += band[state, reach + offset] * own[state + offset, column]
            own[state, column] = total
