import numpy as np
import pytest
from helpers import BUNDLED, EAST, NORTH, flat, layered, random_layers
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import LEGEND, optimal_values, policy_values

import valuecraft as vc
from valuecraft.agents.notes import notes
from valuecraft.agents.policy import path

METHODS = ["auto", "value-iteration"]
LAKE = "SFFF/FHFH/FFFH/HFFG"
each_method = pytest.mark.parametrize("method", METHODS)


def solved(world, method="auto", **options):
    result = vc.solve(world.mdp, method=method, **options)
    route = path(world.mdp, result.policy, world.mdp.start)
    return result, result.values[world.mdp.start], route


@each_method
def test_creeper_counts_back_from_the_goal(method):
    world = vc.load("creeper")
    result, _, route = solved(world, method)
    by_name = {world.name(state): value for state, value in enumerate(result.values)}
    assert [by_name[name] for name in "GDABC"] == pytest.approx([1, 0.9, 0.81, 0.729, 0.6561])
    assert sorted(by_name) == list("ABCDFGHIJKL")
    assert (world.name(route[-1]), world.block(route[-1]).look, len(route)) == ("J", "dirt", 6)


def test_sweeps_start_from_zero_and_spread_one_block_each():
    result, _, _ = solved(flat("S...G"), sweeps=2)
    assert result.values.tolist() == [0, 0, 0.9, 1, 0]
    assert (result.sweeps, result.converged) == (2, False)


@each_method
def test_the_goal_is_counted_once(method):
    assert solved(flat("SG"), method)[1] == 1


@each_method
def test_the_slippery_lake(method):
    assert solved(flat(LAKE, gamma=0.99, slip=2 / 3), method)[1] == pytest.approx(
        0.542026, abs=2e-6
    )
    assert solved(flat(LAKE, gamma=1, slip=2 / 3), method)[1] == pytest.approx(14 / 17, abs=1e-6)


@pytest.mark.parametrize("tol", [1e-1, 1e-3, 1e-6, 1e-9])
def test_the_tolerance_bounds_the_distance_to_the_optimal_values(tol):
    mdp = flat(LAKE, gamma=0.99, slip=2 / 3).mdp
    result = vc.solve(mdp, tol=tol, method="value-iteration")
    assert np.abs(result.values - optimal_values(mdp)).max() <= result.error_bound <= tol
    assert result.converged


@each_method
def test_tied_actions_make_progress(method):
    result, value, route = solved(flat(LAKE, gamma=1), method)
    assert (value, len(route) - 1) == (1, 6)
    assert result.mdp.goal[route[-1]]


@each_method
@pytest.mark.parametrize(
    ("length", "rules"),
    [
        (100, {}),
        (10_000, {}),
        (400, {"step_reward": -0.04}),
        (9000, {"slip": 0.2}),
        (9, {"gamma": 0}),
    ],
)
def test_the_creeper_arrives_down_any_corridor(method, length, rules):
    _, value, route = solved(flat("S" + "." * (length - 1) + "G", **rules), method)
    assert len(route) == length + 1
    if length == 100:
        assert value == pytest.approx(2.9513e-5, rel=1e-4)


def test_tiny_values_keep_their_digits():
    for length in (400, 2000):  # solved with numpy, and with scipy
        value = solved(flat("S" + "." * length + "G"))[1]
        assert value == pytest.approx(0.9**length, rel=1e-9, abs=0)


@each_method
@pytest.mark.parametrize("rows", ["S.G", "S", "SG#."])
def test_unbounded_values_are_refused(method, rows):
    with pytest.raises(vc.UnboundedError, match="for ever"):
        solved(flat(rows, gamma=1, step_reward=0.1), method)


def test_a_gaining_loop_is_found_among_states_that_can_never_finish():
    legend = '[legend]\nc = { block = "sand", reward = 3 }'
    with pytest.raises(vc.UnboundedError):
        solved(flat("S.../..../...c", legend, gamma=1, step_reward=-1))
    assert solved(flat("S.../..../...c", legend, gamma=1, step_reward=-4))[1] == -np.inf


@each_method
def test_paying_for_ever_is_worth_minus_infinity(method):
    result, value, _ = solved(flat("S.G#.", gamma=1, step_reward=-1), method)
    assert (value, result.values[-1], result.converged) == (0, -np.inf, True)
    assert "-∞" in notes(result)[0]


@each_method
def test_waiting_for_nothing_beats_a_goal_that_costs(method):
    legend = "[legend]\nG = { reward = -1 }"
    assert solved(flat("S.G", legend, gamma=1), method)[1] == 0


@pytest.mark.parametrize(("rows", "words"), [("S#G", "can't be reached"), ("S..", "no goal")])
def test_a_level_with_no_way_to_a_goal_says_so(rows, words):
    result, value, route = solved(flat(rows))
    assert (value, len(route)) == (0, 1)
    assert words in notes(result)[0]


def test_a_large_level_is_solved_to_the_tolerance():
    side = 150
    rows = ["." * side] * side
    rows[0], rows[-1] = "S" + rows[0][1:], rows[-1][1:] + "G"
    result, value, route = solved(flat("/".join(rows), gamma=0.99))
    assert value == pytest.approx(0.99 ** (2 * side - 3), abs=1e-6)
    assert (len(route), result.converged) == (2 * side - 1, True)


@settings(max_examples=150)
@given(
    random_layers(most=(4, 3, 4)),
    st.sampled_from([0, 0.5, 0.9, 0.99]),
    st.sampled_from([0, 0.2, 2 / 3, 1]),
    st.sampled_from([0, -0.04, -1, 0.05]),
    st.sampled_from(METHODS),
)
def test_random_levels_agree_with_linear_programming(layers, gamma, slip, step, method):
    mdp = layered(layers, LEGEND, gamma=gamma, slip=slip, step_reward=step).mdp
    result, best = vc.solve(mdp, method=method), optimal_values(mdp)
    assert np.abs(result.values - best).max() <= result.error_bound + 1e-8
    assert result.error_bound <= 1e-6
    assert policy_values(mdp, result.policy) == pytest.approx(best, abs=2e-4)


@settings(max_examples=150)
@given(random_layers(most=(4, 3, 4)), st.sampled_from([0, 0.2, 2 / 3]), st.sampled_from([0, -0.04]))
def test_undiscounted_values_are_the_limit_of_discounted_ones(layers, slip, step):
    mdp = layered(layers, LEGEND, gamma=1, slip=slip, step_reward=step).mdp
    result, patient = vc.solve(mdp), 1 - 1e-7
    limit = optimal_values(mdp, patient)
    finite = limit > -1e3
    assert np.isfinite(result.values).tolist() == finite.tolist()
    assert result.values[finite] == pytest.approx(limit[finite], abs=2e-3)
    assert policy_values(mdp, result.policy, patient)[finite] == pytest.approx(
        limit[finite], abs=2e-3
    )


@pytest.mark.parametrize("name", BUNDLED)
def test_every_bundled_level_is_solved_exactly(name):
    world = vc.load(name)
    result, _, route = solved(world)
    assert result.values == pytest.approx(optimal_values(world.mdp), abs=1e-8)
    assert world.mdp.goal[route[-1]]


def test_slip_changes_the_route_at_the_lava_bridge():
    def crosses(world):
        return any(world.block(state).name == "planks" for state in solved(world)[2])

    assert crosses(vc.load("lava-bridge", slip=0))
    assert not crosses(vc.load("lava-bridge"))


def test_the_meadow_has_a_way_round_each_side_of_the_lava():
    world = vc.load("meadow")
    policy = vc.solve(world.mdp).policy
    north, south = (
        path(world.mdp, policy, world.state_at[cell]) for cell in [(1, 1, 0), (0, 1, 1)]
    )
    assert set(north) & set(south) == set(np.flatnonzero(world.mdp.goal))


def test_a_student_can_write_value_iteration_from_the_interface():
    mdp = flat("S.G", slip=0.2, gamma=0.5).mdp
    values = [0.0] * mdp.n_states
    for _ in range(60):
        values = [
            max(
                (
                    sum(p * (r + mdp.gamma * values[t]) for p, t, r in mdp.outcomes(s, a))
                    for a in mdp.actions(s)
                ),
                default=0,
            )
            for s in range(mdp.n_states)
        ]
    assert values == pytest.approx([0.8 * 0.5 / 0.9 * 0.8 / 0.9, 0.8 / 0.9, 0])  # by hand
    assert vc.solve(mdp).policy.tolist() == [EAST, EAST, -1]
    assert mdp.outcomes(2, NORTH) == []
