"""Diagonals, waiting, other slips, ladders and trapdoors: the rules themselves."""

import json
import random

import numpy as np
import pytest
from helpers import flat, layered
from reference import ALL_SYMBOLS, ROSE, SIDES, THIN_LEGEND, THIN_SYMBOLS, SlowWorld

import valuecraft as vc

ORDER = [*SIDES, "north-east", "south-east", "south-west", "north-west", "wait", "up", "down"]


def random_level(seed):
    rng = random.Random(seed)
    width, height, depth = rng.randint(1, 4), rng.randint(3, 6), rng.randint(1, 4)
    symbols = rng.choice([ALL_SYMBOLS + THIN_SYMBOLS, "____XXhhh0", "___XLWWhhbt", "____X0123bt"])
    cells = [[rng.choices(symbols, k=width) for _ in range(depth)] for _ in range(height)]
    x, z = rng.randrange(width), rng.randrange(depth)
    for y, symbol in enumerate(".S_"):
        cells[y][z][x] = symbol
    some = rng.sample(list(ROSE), rng.randint(1, 8))
    moves = {
        "moves": rng.choice([4, 8, sorted(some, key=ORDER.index)]),
        "diagonal_cost": rng.choice([1, 2**0.5, 3]),
        "wait": rng.random() < 0.5,
        "slip_to": rng.choice(["sides", "stay", "any"]),
    }
    layers = [["".join(row) for row in layer] for layer in cells]
    wind = [rng.choices([0, 1, 2], [rng.choice([2, 99]), 1, 1], k=width) for _ in range(depth)]
    safe_drop, bump, downwind = rng.randint(0, 3), rng.choice([None, -2]), rng.randrange(4)
    slow = SlowWorld(layers, safe_drop, -0.01, bump, wind, downwind)
    slow.set_moves(**moves)
    rules = moves | {"safe_drop": safe_drop, "slip": rng.choice([0, 0.3, 1]), "step_reward": -0.01}
    rules["wind"] = "\n".join("".join(map(str, row)) for row in wind)
    rules |= {"wind_direction": SIDES[downwind]} | ({"bump_reward": bump} if bump else {})
    keys = {key: json.dumps(value) for key, value in rules.items()}
    return layered(layers, THIN_LEGEND, **keys), slow, rules["slip"]


def check_against_the_slow_rules(seed):
    world, slow, slip = random_level(seed)
    mdp, names = world.mdp, [action.name for action in world.actions]
    cells = list(map(tuple, world.cells.tolist()))
    assert sorted(cells) == sorted(slow.cells())
    assert names == sorted(set().union(*map(slow.actions, cells)), key=ORDER.index)
    places = cells + ["won" if won else "dead" for won in mdp.goal[len(cells) :]]
    for state, cell in enumerate(cells):
        assert {names[action] for action in mdp.actions(state)} == slow.actions(cell)
        assert mdp.goal[state] == (slow.under(cell) == "G")
        for action in mdp.actions(state):
            found = [(p, places[to], pay) for p, to, pay in mdp.outcomes(state, action)]
            expected = slow.outcomes(cell, names[action], slip)
            assert sorted(found, key=_order) == sorted(expected, key=_order)
            assert places[mdp.next_state[state, action, 0]] == slow.move(cell, names[action])[0]
        for action in mdp.actions(state)[-1:] + mdp.actions(state)[:1]:
            outcome = mdp.possible[state, action].nonzero()[0][-1]
            shown = world.move(state, action, outcome)  # what the window would animate
            assert places[shown.next_state] in ("won", "dead" if shown.fatal else shown.landing)


def _order(outcome):
    chance, place, reward = outcome
    return str(place), chance, reward


@pytest.mark.parametrize("first", range(0, 120, 40))
def test_random_levels_agree_with_the_slow_rules(first):
    for seed in range(first, first + 40):
        check_against_the_slow_rules(seed)


def after(picture, actions):
    """Where the actions leave the Creeper. The picture is from the side, with its top row first."""
    world = layered([[row] for row in picture.split()[::-1]], THIN_LEGEND)
    state = world.mdp.start
    for name in actions.split():
        [(_, state, _)] = world.mdp.outcomes(state, world.action_named(name))
    return world.cell(state) if state < len(world.cells) else "dead"


SCENES = {
    "a door is walked through": ("SD_ ...", "east east", (2, 1, 0)),
    "an iron door is not": ("SN_ ...", "east", (0, 1, 0)),
    "up a ladder and onto its wall": ("_hX _hX ShX ...", "east up up east", (2, 4, 0)),
    "there is nothing over the last rung": ("_h Sh ..", "east up up", (1, 2, 0)),
    "into a shaft from above, and down": ("S_ Xh Xh ..", "east down down", (1, 1, 0)),
    "a ladder catches a long fall": ("S_ X_ X_ X_ X_ X_ Xh X_ ..", "east", (1, 2, 0)),
    "letting go at a hanging foot": ("Sh X_ X_ ..", "east down", (1, 1, 0)),
    "letting go over nothing": ("Sh .h", "east down down", "dead"),
    "a shut trapdoor ends a ladder": ("_h _b _h _h Sh ..", "east up up", (1, 2, 0)),
    "an open one carries it on": ("_0X ShX ...", "east up east", (2, 3, 0)),
    "a head fits under a top trapdoor": ("XXX _t_ S__ ...", "east east", (2, 1, 0)),
    "feet stand in a bottom one, over lava": ("XXX ___ Sb_ .L.", "east east", (2, 1, 0)),
    "but not both at once": ("_t_ Sb_ ...", "east", (0, 1, 0)),
    "a top one is a step": ("St ..", "east", (1, 2, 0)),
    "an open trapdoor bars its own side": ("S3_ ...", "east east", (1, 1, 0)),
    "and no other": ("S0_ ...", "east east", (2, 1, 0)),
    "climbing down into lava": ("Sh .L", "east down", "dead"),
}


@pytest.mark.parametrize("scene", SCENES)
def test_doors_ladders_and_trapdoors(scene):
    picture, actions, end = SCENES[scene]
    assert after(picture, actions) == end


def test_the_ground_is_what_really_holds_the_creeper():
    world = layered([[".LLG"], ["Shbh"]], THIN_LEGEND)
    assert [world.block(state).name for state in range(4)] == [
        "grass",
        "ladder",
        "trapdoor",
        "goal",
    ]


def test_a_ladder_that_is_only_in_the_legend_adds_no_action():
    assert flat("S.G", THIN_LEGEND).mdp.n_actions == 4


def test_a_diagonal_pays_its_length_and_cuts_no_corner():
    open_, fenced = (flat(rows, moves=8, step_reward=-1) for rows in ("../S.", "#./S."))
    north_east = open_.action_named("north-east")
    assert open_.mdp.outcomes(2, north_east) == [(1, 1, -(2**0.5))]
    assert fenced.mdp.outcomes(1, north_east) == [(1, 1, -(2**0.5))]  # where it began


def test_the_random_walk_of_sutton_and_barto_s_example_6_2():
    rules = {"moves": '["east", "west"]', "slip_to": '"any"', "slip": 0.5, "gamma": 1}
    values = vc.solve(flat("H..S..G", **rules).mdp).values
    assert values[1:6] == pytest.approx(np.arange(1, 6) / 6)


def test_the_windy_grid_with_king_s_moves_takes_seven_steps():
    """Sutton and Barto's exercise 6.9."""
    assert vc.solve(vc.load("windy").with_rules(moves=8).mdp).odds.steps == pytest.approx(7)


@pytest.mark.parametrize(
    ("n_actions", "wait", "symbols"), [(8, 0, "X"), (9, 1, "X"), (11, 1, "Xh")]
)
def test_the_fast_solver_agrees_with_plain_sweeps(n_actions, wait, symbols):
    rng = np.random.default_rng(n_actions)
    floor, over = rng.choice([*"........L"], (34, 34)), rng.choice([*"_" * 12, *symbols], (34, 34))
    floor[0, 0], floor[-1, -1], over[0, 0], over[-1, -1] = ".G__"
    feet = over.copy()
    feet[0, 0] = "S"
    layers = [list(map("".join, grid)) for grid in (floor, feet, over, over)]
    rules = {"moves": 8, "wait": json.dumps(bool(wait)), "slip": 0.2, "step_reward": -0.01}
    mdp = layered(layers, THIN_LEGEND, **rules).mdp
    assert mdp.n_actions == n_actions and mdp.n_states > 1000
    values = np.zeros(mdp.n_states)
    for _ in range(250):
        q = (mdp.probability * (mdp.reward + 0.9 * values[mdp.next_state])).sum(axis=2)
        values = np.where(mdp.terminal, 0, np.where(mdp.valid, q, -np.inf).max(axis=1))
    solution, acts = vc.solve(mdp), np.flatnonzero(~mdp.terminal)
    assert solution.values == pytest.approx(values, abs=1e-9)
    assert mdp.valid[acts, solution.policy[acts]].all()
    assert q[acts, solution.policy[acts]] == pytest.approx(values[acts], abs=1e-9)
