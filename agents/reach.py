"""What can lead where. These questions are about which outcomes are possible, not how likely."""

import numpy as np

from valuecraft.world.arrays import Bools, Ints
from valuecraft.world.mdp import MDP

NEVER = -1
NO_ACTION = -1


def steps_to(mdp: MDP, targets: Bools, allowed: Bools) -> Ints:
    """The fewest moves from each state to a target, with luck and allowed actions; or NEVER."""
    possible = mdp.possible & allowed[:, :, None]
    sources = np.repeat(np.arange(mdp.n_states, dtype=np.int32), possible.sum(axis=(1, 2)))
    arrivals = mdp.next_state[possible]
    comes_from = sources[np.argsort(arrivals, kind="stable")]
    first = np.append(0, np.bincount(arrivals, minlength=mdp.n_states).cumsum())
    steps = np.where(targets, 0, NEVER)
    queue = np.argsort(~targets, kind="stable")
    _search_backwards(first.data, comes_from.data, steps.data, queue.data, int(targets.sum()))
    return steps


def _search_backwards(
    first: memoryview, comes_from: memoryview, steps: memoryview, queue: memoryview, queued: int
) -> None:
    done = 0
    while done < queued:
        state = queue[done]
        done += 1
        for earlier in comes_from[first[state] : first[state + 1]]:
            if steps[earlier] == NEVER:
                steps[earlier] = steps[state] + 1
                queue[queued] = earlier
                queued += 1


def can_reach(mdp: MDP, targets: Bools, allowed: Bools) -> Bools:
    return steps_to(mdp, targets, allowed) != NEVER


def approach(mdp: MDP, targets: Bools, allowed: Bools) -> Ints:
    """For each state, the allowed action that makes most progress to a target; or NO_ACTION."""
    steps = steps_to(mdp, targets, allowed)
    steps = np.where(steps == NEVER, steps.max() + 1, steps).astype(np.float32)
    steps_after = steps[mdp.next_state]
    may_get_closer = allowed & (mdp.possible & (steps_after < steps[:, None, None])).any(axis=2)
    choice = np.where(may_get_closer, mdp.expect(steps_after), np.inf).argmin(axis=1)
    return np.where(may_get_closer.any(axis=1), choice, NO_ACTION)


def stays_within(mdp: MDP, region: Bools) -> Bools:
    """[state, action]: whether the action is sure to land in the region."""
    return mdp.expect(~region[mdp.next_state]) == 0
