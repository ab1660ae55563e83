"""Keys, coins, cats and a horizon: by hand, and against the slow reference on random levels."""

import json
import random
from collections import Counter

import pytest
from helpers import flat, layered
from reference import SIDES
from reference_facts import DOORS, FACT_LEGEND, KEYS, SlowFacts, State, values_of

import valuecraft as vc
from valuecraft.world.facts.cats import Cats
from valuecraft.world.facts.coins import Coins
from valuecraft.world.facts.horizon import Horizon
from valuecraft.world.facts.keys import Keys

LEGEND = """[legend]
k = { block = "key", name = "gold" }
D = { block = "iron door", needs = "gold" }
c = { block = "coin", reward = 0.3 }
"""


def cat(x, route, z=0):
    return f'[{{ from = [{x}, 1, {z}], route = "{route}" }}]'


@pytest.mark.parametrize(
    ("rows", "rules", "value"),
    [
        ("kS.DG", {}, 0.6561),
        ("ScG", {}, 1.2),
        ("S..G", {"horizon": 2}, 0),
        ("S..G", {"horizon": 3}, 0.81),
        ("S.DkG", {}, 0),
        ("cSG", {}, 0.3 + 0.81),
        ("S.G", {"cats": cat(1, ".")}, 0),
        ("S.G/#.#", {"cats": cat(1, "NS", z=1)}, 0.81),  # it bumps once, to let the cat go by
        ("S.", {"cats": cat(1, "WE"), "moves": '["east"]'}, -1),  # they swap
        ("S..", {"cats": cat(2, "WE"), "moves": '["east"]', "horizon": 1}, -1),
        ("SG.", {"cats": cat(2, "WE")}, 1),  # the episode is over before the cat moves
    ],
)
def test_by_hand(rows, rules, value):
    world = flat(rows, LEGEND, **rules)
    assert vc.solve(world.mdp).values[world.mdp.start] == pytest.approx(value, abs=1e-9)


def test_a_ladder_elsewhere_does_not_bring_a_walled_in_coin_within_reach():
    assert len(flat("c#Sh", LEGEND + 'h = "ladder"').contexts) == 1


def random_layers(chance):
    """Ground of a few heights with things on it, and then a few blocks anywhere."""
    width, depth, height = chance.randint(2, 4), chance.randint(1, 3), 6
    layers = [[["_"] * width for _ in range(depth)] for _ in range(height)]
    columns = [(x, z) for x in range(width) for z in range(depth)]
    chance.shuffle(columns)
    for count, (x, z) in enumerate(columns):
        ground = "X" if count == 0 else chance.choice("X" * 14 + "GGLHceRTWI_")
        on_it = "S" if count == 0 else chance.choice([*"_____kkroopKQ#", "KK", "QQ", "hh", "hhh"])
        for y, symbol in enumerate("X" * chance.choice([0, 0, 0, 0, 1, 1, 2]) + ground + on_it):
            layers[y][z][x] = symbol
    for _ in range(chance.randint(0, 3)):
        x, z = chance.choice(columns[1:])
        layers[chance.randrange(height)][z][x] = chance.choice("XXWLkoKhbt1")
    present = {symbol for layer in layers for row in layer for symbol in row}
    names = {KEYS[symbol] for symbol in present & KEYS.keys()}
    keyless = str.maketrans({door: "N" for door, name in DOORS.items() if name not in names})
    return [["".join(row).translate(keyless) for row in layer] for layer in layers]


def random_cat(chance, slow):
    """The first random walk that comes home."""
    cells = sorted(filter(slow.cat_can_stand, slow.world().cells() - {slow.world().start()}))
    for _ in range(30 if cells else 0):
        loop, route = [chance.choice(cells)], chance.choices("NESW.", k=chance.randint(2, 4))
        for letter in route:
            loop.append(loop[-1] and slow.cat_step(loop[-1], letter))
        if loop.pop() == loop[0] and len(set(loop)) > 1:
            slow.loops.append(loop)
            return [f'{{ from = {list(loop[0])}, route = "{"".join(route)}" }}']
    return []


def random_level(seed):
    chance = random.Random(seed)
    layers, pick = random_layers(chance), chance.choice
    rules = {"safe_drop": pick([1, 3]), "step_reward": -0.04, "bump_reward": pick([None, -0.5])}
    moves = {"moves": pick([4, 4, 8, ["east", "south"]]), "wait": pick([False, True])}
    moves["slip_to"] = pick(["sides", "stay", "any"])
    # With fewer moves a slip reaches more, and the slider must find its states waiting.
    slip = pick([0, 0.2]) if moves["moves"] in (4, 8) else 0.2
    wind = [[pick([0, 0, 1, 2]) for _ in row] for row in layers[0]] if pick([0, 0, 1]) else None
    downwind = chance.randrange(4)
    slow = SlowFacts(layers, rules | {"wind": wind, "downwind": downwind}, moves, slip)
    cats = [each for _ in range(pick([0, 1, 1, 2])) for each in random_cat(chance, slow)]
    slow.horizon = pick([None, None, 1, 3, 5])
    keys = rules | moves | {"slip": slip, "gamma": 0.5, "horizon": slow.horizon}
    if wind:
        keys["wind"] = "\n".join("".join(map(str, row)) for row in wind)
        keys["wind_direction"] = SIDES[downwind]
    keys = {key: json.dumps(value) for key, value in keys.items() if value is not None}
    return layered(layers, FACT_LEGEND, cats=f"[{', '.join(cats)}]", **keys), slow


def described(world, state):
    """One of the product's states, in the reference's terms."""
    if state >= len(world.cells):
        return "won" if world.mdp.goal[state] else "dead"
    values = world.contexts.values(world.context(state))
    keys, coins, cats, horizon = map(world.contexts.fact, (Keys, Coins, Cats, Horizon))
    held = (frozenset(fact.taken(values[fact]) if fact else ()) for fact in (keys, coins))
    return State(world.cell(state), *held, values.get(cats, 0), values.get(horizon))


def merged(outcomes):
    chances = Counter()
    for p, after, reward in outcomes:
        chances[after, round(reward, 9)] += p
    return {outcome: round(p, 9) for outcome, p in chances.items()}


def check_against_the_reference(seed):
    world, slow = random_level(seed)
    mdp, table = world.mdp, slow.table()
    names = [described(world, state) for state in range(mdp.n_states)]
    numbers = {name: state for state, name in enumerate(names)}
    assert len(numbers) == mdp.n_states
    assert names[mdp.start] == slow.start()
    if mdp.stages is not None:
        assert (mdp.stages[mdp.next_state] >= mdp.stages[:, None, None])[mdp.possible].all()
    for name, actions in table.items():
        state, ending = numbers[name], slow.ending(name)
        assert {world.actions[action].name for action in mdp.actions(state)} == set(actions)
        assert (mdp.goal[state], mdp.deaths[state]) == (ending == "won", ending == "dead")
        for action, outcomes in actions.items():
            ours = mdp.outcomes(state, world.action_named(action))
            assert merged((p, names[s], r) for p, s, r in ours) == merged(outcomes)

    if len(table) < 100:
        solution = vc.solve(mdp)
        for name, value in values_of(table, gamma=0.5, sweeps=30).items():
            assert solution.values[numbers[name]] == pytest.approx(value, abs=1e-6)
        if slow.horizon:
            ends = Counter()
            spread(
                slow, table, slow.start(), 1, ends, lambda s: policy_at(solution, world, numbers[s])
            )
            assert solution.odds.success == pytest.approx(ends["won"], abs=1e-6)
            assert solution.odds.death == pytest.approx(ends["dead"], abs=1e-6)

    slow.loops, slow.horizon = [], None  # a holding is kept if it could arise, given the time
    arising = {name[1:3] for name in slow.table() if isinstance(name, State)}
    assert {name[1:3] for name in names if isinstance(name, State)} == arising


def policy_at(solution, world, state):
    return world.actions[solution.policy[state]].name


def spread(slow, table, state, chance, ends, policy):
    if ending := slow.ending(state):
        ends[ending] += chance
        return
    for p, after, _ in table[state][policy(state)]:
        spread(slow, table, after, chance * p, ends, policy)


@pytest.mark.parametrize("seed", range(24))
def test_random_levels_agree_with_the_reference(seed):
    check_against_the_reference(seed)
