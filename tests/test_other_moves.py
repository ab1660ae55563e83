"""Diagonals, waiting, other slips, ladders and trapdoors: the rules themselves."""

import json
import random

import pytest
from helpers import layered
from reference import ALL_SYMBOLS, ROSE, SIDES, THIN_LEGEND, THIN_SYMBOLS, SlowWorld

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


@pytest.mark.parametrize("first", range(0, 200, 50))
def test_random_levels_agree_with_the_slow_rules(first):
    for seed in range(first, first + 50):
        check_against_the_slow_rules(seed)
