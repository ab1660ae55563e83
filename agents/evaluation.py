"""The exact value of a policy. With the actions fixed, Bellman's equation is linear:

V = r + γ·P·V,  so  (I − γ·P)·V = r
"""

import numpy as np

from valuecraft.agents.reach import can_reach
from valuecraft.world.arrays import Bools, Floats
from valuecraft.world.mdp import MDP

DENSE_LIMIT = 500  # numpy solves for this many states in less time than scipy takes to import
ALMOST_ONE = 1 - 1e-10


def evaluate(mdp: MDP, chances: Floats) -> Floats:
    """The values of taking each action with these chances [state, action]. They may be ±∞."""
    taken = chances > 0
    reward = (chances * mdp.expected_reward).sum(axis=1)
    unsettled = can_reach(mdp, reward != 0, taken)  # every other state is worth exactly 0
    values = np.zeros(mdp.n_states)

    if mdp.gamma == 1 and (endless := ~can_reach(mdp, ~unsettled, taken)).any():
        # These states collect rewards for ever, and their average decides which way the sum runs.
        net, gross = (total(mdp, chances, r, endless, ALMOST_ONE) for r in (reward, abs(reward)))
        gaining = net > 1e-6 * gross
        values[can_reach(mdp, endless & ~gaining, taken)] = -np.inf
        values[can_reach(mdp, gaining, taken)] = np.inf
        unsettled &= values == 0

    return values + total(mdp, chances, reward, unsettled, mdp.gamma)


def total(mdp: MDP, chances: Floats, reward: Floats, region: Bools, gamma: float) -> Floats:
    """The discounted sum of a reward [state], collected until the policy leaves a region."""
    size = int(region.sum())
    place = np.cumsum(region) - 1
    taken = (chances > 0) & region[:, None]
    state, action, outcome = np.nonzero(mdp.possible & taken[:, :, None] & region[mdp.next_state])
    rows, columns = place[state], place[mdp.next_state[state, action, outcome]]
    weights = gamma * chances[state, action] * mdp.probability[state, action, outcome]

    # Both ways eliminate without swapping rows, so even a value of 1e-100 keeps its digits.
    totals = np.zeros(mdp.n_states)
    if size <= DENSE_LIMIT:
        matrix = np.eye(size)
        np.subtract.at(matrix, (rows, columns), weights)
        totals[region] = reward[region] @ np.linalg.inv(matrix.T)
    else:
        from scipy.sparse import csc_array, eye_array
        from scipy.sparse.linalg import splu

        sparse = eye_array(size, format="csc") - csc_array((weights, (rows, columns)), (size, size))
        totals[region] = splu(sparse, diag_pivot_thresh=0).solve(reward[region])
    return totals
