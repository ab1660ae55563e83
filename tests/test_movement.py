"""Each picture is a corridor from the side. The Creeper, S, steps east and ends at the star."""

import json

import pytest
from helpers import EAST, NORTH, SOUTH, WEST, flat, layered, random_layers
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import ALL_SYMBOLS, ENDS, LEGEND, SIDES, SlowWorld

import valuecraft as vc


def step_east(picture, **rules):
    rows = picture.split()[::-1]
    world = layered([[row.replace("*", "_")] for row in rows], **rules)
    stars = [(row.index("*"), y, 0) for y, row in enumerate(rows) if "*" in row]
    return world, world.move(world.mdp.start, EAST), stars


MOVES = {
    "walks": """
        S*
        ..""",
    "jumps one block": """
        _*
        SX
        ..""",
    "walks under a roof two high": """
        XX
        __
        S*
        ..""",
    "drops three": """
        S_
        X_
        X_
        X*
        ..""",
    "drops in under a ledge": """
        _X
        __
        S_
        X*
        ..""",
    "stands on a block that lies on a fence": """
        S*
        XX
        X#
        ..""",
}
BLOCKED = {
    "a fence": """
        S#
        ..""",
    "the upper half of a fence": """
        S_
        X#
        ..""",
    "a drop onto a fence": """
        S_
        X_
        X_
        X#
        ..""",
    "a fence on a step": """
        _#
        SX
        ..""",
    "a wall two high": """
        _X
        SX
        ..""",
    "a step, with a ceiling right above its head": """
        X_
        __
        SX
        ..""",
    "a step with only one block of room on it": """
        _X
        __
        SX
        ..""",
    "a gap one block high": """
        _X
        S_
        ..""",
    "the side of the level": """
        _S
        ..""",
}
FATAL = {
    "four blocks": """
        S_
        X_
        X_
        X_
        X_
        ..""",
    "four blocks onto the goal": """
        S_
        X_
        X_
        X_
        X_
        .G""",
    "out of the world": """
        S_
        ._""",
}
INTO_LAVA = {
    "level with the floor": """
        S*
        .L""",
    "after a long fall": """
        S_
        X_
        X_
        X_
        X_
        X*
        .L""",
    "at its feet": """
        _*
        SL
        ..""",
    "at its head": """
        _*
        _L
        S_
        ..""",
}


@pytest.mark.parametrize("picture", MOVES.values(), ids=MOVES)
def test_moves(picture):
    world, move, [star] = step_east(picture, step_reward=-0.1)
    assert world.cell(move.next_state) == star
    assert move.reward == -0.1


@pytest.mark.parametrize("picture", BLOCKED.values(), ids=BLOCKED)
def test_is_blocked_by(picture):
    _, move, _ = step_east(picture)
    assert move.legs[0].kind == "bump"
    assert move.next_state == move.state


@pytest.mark.parametrize("picture", FATAL.values(), ids=FATAL)
def test_dies_falling(picture):
    world, move, _ = step_east(picture)
    assert (move.next_state, move.reward) == (len(world.cells), -1)
    assert world.mdp.terminal[move.next_state]
    assert not world.mdp.goal[move.next_state]


@pytest.mark.parametrize("picture", INTO_LAVA.values(), ids=INTO_LAVA)
def test_lava_counts_as_the_cell_above_it(picture):
    world, move, [star] = step_east(picture)
    assert (world.cell(move.next_state), move.reward) == (star, -1)
    assert world.mdp.terminal[move.next_state]


def test_safe_drop_can_be_raised():
    _, move, _ = step_east(FATAL["four blocks onto the goal"], safe_drop=4)
    assert (move.fatal, move.reward) == (False, 1)


def test_a_fence_shuts_a_corridor_but_a_stone_is_jumped():
    fenced, stepped = layered([["..G"], ["S#_"]]), layered([["..G"], ["SX_"]])
    assert vc.solve(fenced.mdp).values[fenced.mdp.start] == 0
    assert vc.solve(stepped.mdp).values[stepped.mdp.start] == pytest.approx(0.9)


def test_a_short_drop_into_lava_is_never_chosen():
    world = layered([["XLG"], ["X__"], ["S__"]])
    result = vc.solve(world.mdp)
    assert result.policy[world.mdp.start] != EAST
    assert result.q[world.mdp.start, EAST] == -1


def test_the_same_drop_into_water_is_safe_from_any_height():
    world = layered([["XWG"], *[["X__"]] * 9, ["S__"]])
    result = vc.solve(world.mdp)
    assert (result.policy[world.mdp.start], result.values[world.mdp.start]) == (EAST, 0.9)
    assert world.move(world.mdp.start, EAST).landing == (1, 1, 0)


def test_ice_has_its_own_slip_and_soul_sand_costs():
    mdp = flat("SIiu", '[legend]\ni = { block = "ice", slip = 0.1 }\nu = "soul_sand"').mdp
    assert [mdp.outcomes(state, EAST)[0] for state in range(3)] == [
        (1, 1, 0),
        (1 - 2 / 3, 2, 0),
        (0.9, 3, -0.2),
    ]


def test_a_bridge_over_a_path_gives_two_states_in_one_column():
    empty = ["___", "___", "___"]
    world = layered([["___", "..G", "___"], ["___", "S__", "___"], empty, ["_X_", "_X_", "_X_"]])
    values = vc.solve(world.mdp).values
    under, over = world.state_at[1, 1, 1], world.state_at[1, 4, 1]
    assert (values[under], values[over], values[world.state_at[1, 4, 0]]) == (1, 1, 0.9)
    assert under != over
    assert world.move(over, WEST).landing == (0, 1, 1)


def test_slip_goes_half_to_each_side_and_outcomes_are_not_merged():
    world = flat("S.G", slip=0.2)
    assert world.mdp.outcomes(0, EAST) == [(0.8, 1, 0), (0.1, 0, 0), (0.1, 0, 0)]
    assert [world.move(0, EAST, outcome).direction for outcome in range(3)] == [EAST, NORTH, SOUTH]


def test_a_blocked_move_is_not_an_arrival():
    world = flat("Sc", LEGEND, step_reward=-0.1)
    assert world.mdp.outcomes(0, EAST) == [(1, 1, -0.25)]
    assert world.mdp.outcomes(1, EAST) == [(1, 1, -0.1)]


def test_levels_and_mdps_are_read_only():
    world = flat("SG")
    for array in (world.level.blocks, world.cells, world.mdp.reward, world.mdp.terminal):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0


def test_only_the_cell_where_the_wind_leaves_it_counts():
    world = flat("..../.G../.L../S...", 'wind = "3000"\n', step_reward=-1)
    move = world.move(world.mdp.start, EAST)
    assert (move.landing, move.reward) == ((1, 1, 0), -1)  # over the lava and the goal
    assert [leg.kind for leg in move.legs] == ["walk", "wind", "wind", "wind"]


def test_a_teleport_has_no_slip_and_a_respawn_block_is_no_state():
    world = flat("RST.", LEGEND, slip=0.5)
    assert world.cells[:, 0].tolist() == [1, 2, 3]
    assert {tuple(world.mdp.outcomes(1, action)) for action in range(4)} == {((1, 0, 2),)}
    assert world.mdp.outcomes(0, WEST) == [(0.5, 0, -7), (0.25, 0, 0), (0.25, 0, 0)]


@settings(max_examples=400)
@given(
    random_layers(ALL_SYMBOLS),
    st.integers(0, 3),
    st.sampled_from([0, 0.3, 1]),
    st.sampled_from([None, -2]),
    st.integers(0, 3),
    st.data(),
)
def test_random_levels_agree_with_the_slow_rules(layers, safe_drop, slip, bump, downwind, data):
    wind = [[data.draw(st.sampled_from([0, 0, 1, 2])) for _ in row] for row in layers[0]]
    rules = {"safe_drop": safe_drop, "slip": slip, "step_reward": -0.01}
    rules["wind"] = json.dumps("\n".join("".join(map(str, row)) for row in wind))
    rules["wind_direction"] = json.dumps(["north", "east", "south", "west"][downwind])
    world = layered(layers, LEGEND, **rules, **({"bump_reward": bump} if bump else {}))
    slow, mdp = SlowWorld(layers, safe_drop, -0.01, bump, wind, downwind), world.mdp
    cells = list(map(tuple, world.cells.tolist()))
    assert sorted(cells) == sorted(slow.cells())
    places = cells + ["won" if won else "dead" for won in mdp.goal[len(cells) :]]
    for state, cell in enumerate(cells):
        assert mdp.actions(state) == ([] if slow.under(cell) in ENDS else [0, 1, 2, 3])
        assert mdp.goal[state] == (slow.under(cell) == "G")
        for action in mdp.actions(state):
            found = [(p, places[to], pay) for p, to, pay in mdp.outcomes(state, action)]
            assert found == slow.outcomes(cell, SIDES[action], slip)
            shown = world.move(state, action)  # what the window would animate
            assert places[shown.next_state] in ("won", "dead" if shown.fatal else shown.landing)
