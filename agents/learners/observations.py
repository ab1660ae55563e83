"""What a learner is told of where it is: the whole state, or only its position.

States that it can't tell apart all pass for the first of them, and so share that state's row of Q.
"""

from collections.abc import Callable

import numpy as np

from valuecraft.world.arrays import Ints
from valuecraft.world.errors import InputError
from valuecraft.world.mdp import MDP


def whole_state(mdp: MDP) -> Ints:
    return np.arange(mdp.n_states)


def position(mdp: MDP) -> Ints:
    """It also knows what it can do there, so it notices when its time has run out."""
    if mdp.geometry is None:
        raise InputError(
            'A learner can\'t see only its position in an MDP that has no cells. Give sees="state".'
        )
    cells, observations = mdp.geometry.cells, whole_state(mdp)
    columns = np.vstack([cells.T, mdp.valid[: len(cells)].T])
    looks = np.ravel_multi_index(tuple(columns), columns.max(axis=1) + 1)
    _, first, kind = np.unique(looks, return_index=True, return_inverse=True)
    observations[: len(cells)] = first[kind]
    return observations


# Each gives [state] → the state that it passes for.
OBSERVATIONS: dict[str, Callable[[MDP], Ints]] = {"state": whole_state, "position": position}
