"""Other solvers. Each is given the MDP ready built in its own form, and that is not timed."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array

import valuecraft as vc
from valuecraft.world.arrays import Floats, Ints

Run = Callable[[], Callable[[], Any]]  # solves, and gives a way to fetch the values afterwards


def _fetch(values: Any) -> Callable[[], Any]:
    return lambda: values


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
    return lambda: _fetch(problem.solve(method, epsilon=2e-6, max_iter=10**7).v)  # to epsilon / 2


def storm(mdp: vc.MDP) -> Run:
    import stormpy
    from stormpy import datastructures, models

    state, action, reward, matrix = sparse_form(mdp)
    prize = mdp.reward.max()
    if mdp.gamma == 1:  # it wants costs that are never negative; and every way ends just once
        ending = mdp.expect(mdp.terminal[mdp.next_state])[state, action] * ~mdp.terminal[state]
        reward = np.maximum(prize * ending - reward, 0)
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
    labels.add_label("end")
    for end in np.flatnonzero(mdp.terminal).tolist():
        labels.add_label_to_state("end", end)
    rewards = {
        "": models.SparseRewardModel[float](optional_state_action_reward_vector=reward.tolist())
    }
    model = models.SparseMdp[float](
        models.SparseModelComponents[float](builder.build(), labels, rewards)
    )
    formula = 'Rmin=? [F "end"]' if mdp.gamma == 1 else f"Rmax=? [Cdiscount={mdp.gamma}]"
    [query] = stormpy.parse_properties(formula)

    def values_of(result: Any) -> Floats:
        found = np.array(result.get_value_vector())
        return np.where(mdp.terminal, 0, prize - found) if mdp.gamma == 1 else found

    return lambda: partial(
        values_of, stormpy.model_checking(model, query, only_initial_states=False)
    )


def mdpsolver(mdp: vc.MDP) -> Run:
    """Its default: modified policy iteration, on every core. Only for MDPs with no endings."""
    from mdpsolver import model

    problem = model()
    problem.mdp(
        discount=mdp.gamma,
        rewards=mdp.expected_reward.tolist(),
        tranMatProbs=mdp.probability.tolist(),
        tranMatColumns=mdp.next_state.tolist(),
    )

    def run() -> Callable[[], Any]:
        problem.solve(tolerance=1e-6)
        return problem.getValueVector

    return run


def tcod(world: vc.World) -> Run:
    """The whole field of steps to the goal. Only for flat levels with no slip and no lava."""
    from tcod.path import dijkstra2d, maxarray

    x, _, z = world.cells.T
    if len(set(zip(x.tolist(), z.tolist(), strict=True))) < len(x):
        raise NotImplementedError
    cost = np.zeros(world.state_at.shape[::2], np.int32)
    cost[x, z] = 1

    def run() -> Callable[[], Any]:
        steps = maxarray(cost.shape, np.int32)
        steps[x[world.mdp.goal], z[world.mdp.goal]] = 0
        dijkstra2d(steps, cost, 1, 0, out=steps)
        return lambda: np.where(steps[x, z] < 2**31 - 1, -steps[x, z], -np.inf)

    return run
