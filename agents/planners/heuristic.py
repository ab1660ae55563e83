"""A*'s guess, h: how far a goal would be over open ground. No real way is shorter.

Heights are left out, since a jump or a fall is no longer than a step. The wind, a teleport or a
respawn can beat open ground. But a way that uses any of those shortcuts must walk to the first of
them, and on from the last, so

    h(s) = min(s to a goal,  s to a shortcut + the least that is left after taking one)

No move lowers h by more than its length, so A* never has to look at a state twice.
"""

import numpy as np

from valuecraft.agents.search_problem import Problem
from valuecraft.world.arrays import Floats, Ints

MOST_BOXES = 16


def heuristic(problem: Problem) -> Floats:
    """It is 0 where states have no coordinates."""
    h, geometry = np.zeros(problem.mdp.n_states), problem.mdp.geometry
    if geometry is None or not problem.is_goal[: len(geometry.cells)].any():
        return h
    x, _, z = geometry.cells.T
    east, _, south = geometry.offsets.T
    diagonal = float(problem.lengths[(east != 0) & (south != 0)].min(initial=2))

    guess = _to_nearest(np.flatnonzero(problem.is_goal[: len(x)]), x, z, diagonal)
    states, actions = _shortcuts(problem, _column(x, z), _column(east, south))
    if len(states):
        left = np.min(problem.lengths[actions] + guess[problem.ahead[states, actions]])
        guess = np.minimum(guess, _to_nearest(np.unique(states), x, z, diagonal) + left)
    h[: len(x)] = guess
    return h


def open_ground(across: Ints, along: Ints, diagonal: float) -> Floats:
    """Manhattan distance if a diagonal takes two moves; octile distance if it is cheaper."""
    longer, shorter = np.maximum(across, along), np.minimum(across, along)
    return diagonal * shorter + min(diagonal, 1.0) * (longer - shorter)  # it may zigzag


def _to_nearest(targets: Ints, x: Ints, z: Ints, diagonal: float) -> Floats:
    """For speed, many targets are taken in groups, and it is the distance to a box round each."""
    nearest = np.full(len(x), np.inf)
    for group in np.array_split(targets, min(len(targets), MOST_BOXES)):
        across, along = (np.abs(c - c.clip(c[group].min(), c[group].max())) for c in (x, z))
        np.minimum(nearest, open_ground(across, along, diagonal), out=nearest)
    return nearest


def _shortcuts(problem: Problem, columns: Ints, aims: Ints) -> tuple[Ints, Ints]:
    """The states and actions that end in neither their own column nor the one aimed at."""
    moved = columns.take(problem.ahead[: len(columns)]) - columns[:, None]
    return np.divmod(np.flatnonzero((moved != 0) & (moved != aims)), len(aims))


def _column(x: Ints, z: Ints) -> Ints:
    """One number for both."""
    return (x.astype(np.int64) << 32) + z
