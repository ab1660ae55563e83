"""Dijkstra and A*, against lengths by hand and scipy's shortest paths."""

import json

import numpy as np
import pytest
from helpers import BUNDLED, run
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

import valuecraft as vc
from valuecraft.agents.policy import path
from valuecraft.levels.generator import generated_level
from valuecraft.world.world import build_world

METHODS = ("dijkstra", "a-star")


def world_from(tmp_path, rows, keys="", legend=""):
    grid = "\n".join(rows.split())
    file = tmp_path / "level.toml"
    file.write_text(f'{keys}\nmap = """\n{grid}\n"""\n[legend]\n{legend}', encoding="utf-8")
    return vc.load(file)


def lengths_of(world):
    return [world.level.rules.diagonal_cost if "-" in a.name else 1 for a in world.actions]


def lengths_to_go(world):
    """By scipy, from each state with a cell, over moves that neither slip nor end badly."""
    count, shortest = len(world.cells), {}
    for state in np.flatnonzero(~world.ends).tolist():
        for action in world.mdp.actions(state):
            to = int(world.mdp.next_state[state, action, 0])
            if to < count and to != state:
                known = shortest.get((to, state), np.inf)
                shortest[to, state] = min(known, lengths_of(world)[action])
    goals = [state for state in range(count) if world.block(state).goal]
    if not goals or not shortest:
        return np.where(np.isin(range(count), goals), 0, np.inf)
    links = tuple(np.array(list(shortest), np.int32).T)
    graph = csr_array((np.array(list(shortest.values()), float), links), (count, count))
    return dijkstra(graph, indices=goals, min_only=True)


def check(world):
    to_go, count, mdp = lengths_to_go(world), len(world.cells), world.mdp
    found = {method: vc.solve(mdp, method=method) for method in METHODS}
    assert (found["a-star"].search.h[:count] <= to_go + 1e-6).all()
    assert found["a-star"].expanded <= found["dijkstra"].expanded
    nearer = np.flatnonzero(np.isfinite(to_go) & ~world.ends)
    for each in found.values():
        if np.isinf(to_go[mdp.start]):
            assert each.length is None
            assert not len(each.way)
        else:
            assert each.length == pytest.approx(to_go[mdp.start])
            assert each.way.tolist() == [s for s in path(mdp, each.policy, mdp.start) if s < count]
        actions = each.policy[nearer]
        after = to_go[mdp.next_state[nearer, actions, 0]] + np.take(lengths_of(world), actions)
        assert after == pytest.approx(to_go[nearer])
        assert mdp.valid[~mdp.terminal, each.policy[~mdp.terminal]].all()


def random_world(tmp_path, seed, largest=12):
    rng = np.random.default_rng(seed)
    depth, width = rng.integers(largest // 3, largest, 2)
    weights = np.array([30, 6, 2, *rng.choice([0, 1, 1.5], 5)])
    grid = rng.choice(list(".#LGCTEX"), (depth, width), p=weights / weights.sum())
    start, target, goal = rng.choice(grid.size, 3, replace=False)
    grid.flat[[start, target, goal]] = "S", "t", "G"
    moves = rng.choice(["4", "8", "8", '["east", "south", "north-west"]'])
    keys = f"moves = {moves}\nslip = {rng.choice([0, 0.2])}\nwait = {rng.choice(['true', 'false'])}"
    if moves != "4":
        keys += f"\ndiagonal_cost = {rng.choice([0.3, 1, 2**0.5, 1.9, 5])}"
    if rng.random() < 0.3:
        keys += f'\nwind = "{"".join(rng.choice(list("0012"), width))}"'
    legend = """
        C = { block = "stone", respawn = true }
        T = { block = "stone", teleport = "t" }
        t = { block = "stone" }
        E = { block = "goal", exit_reward = 1 }
        X = { block = "lava", exit_reward = -1 }"""
    return world_from(tmp_path, " ".join(map("".join, grid)), keys, legend)


@pytest.mark.parametrize("name", BUNDLED)
def test_every_bundled_level_gets_a_shortest_way_from_everywhere(name):
    check(vc.load(name))


def test_so_do_random_levels_with_every_kind_of_shortcut(tmp_path):
    for seed in range(60):
        check(random_world(tmp_path, seed))


def test_and_those_large_enough_to_compile_for():
    world = build_world(generated_level("terrain", 40, 1))
    assert world.mdp.n_states > 1000
    check(world)


def test_on_open_ground_a_star_looks_only_along_its_way(tmp_path):
    rows = "....... S.....G ......."
    beam, flood = (vc.solve(world_from(tmp_path, rows).mdp, method=m) for m in METHODS[::-1])
    assert (beam.length, beam.expanded) == (6, 7)
    assert (flood.length, flood.expanded) == (6, 18)  # 16 are nearer, and one ties and comes first
    diagonal = vc.solve(world_from(tmp_path, "S.... ..... ....G", "moves = 8").mdp, method="a-star")
    assert (diagonal.length, diagonal.expanded) == (pytest.approx(2 + 2 * 2**0.5, abs=1e-14), 5)


def test_the_figures_are_those_of_the_real_rules(tmp_path):
    """Each of two moves gets across four times in five, and else ends in lava."""
    world_from(tmp_path, "LLL S.G LLL", "slip = 0.2\ngamma = 0.9")
    answer = json.loads(
        run("solve", tmp_path / "level.toml", "--method", "a-star", "--json").stdout
    )
    assert (answer["length"], answer["expanded"], answer["converged"]) == (2, 3, True)
    assert answer["path"] == [[0, 1, 1], [1, 1, 1], [2, 1, 1]]
    start = answer["start"]
    assert [start["success"], start["death"], start["steps"]] == pytest.approx([0.64, 0.36, 1.8])
    assert start["value"] == pytest.approx(-0.2 + 0.8 * 0.9 * (0.8 - 0.2))


@pytest.mark.parametrize("method", METHODS)
def test_it_says_when_there_is_no_way_and_does_not_walk_into_lava(tmp_path, method):
    world_from(tmp_path, "LLL SLG")
    answer = json.loads(run("solve", tmp_path / "level.toml", "--method", method, "--json").stdout)
    assert (answer["length"], answer["path"], answer["start"]["death"]) == (None, [[0, 1, 1]], 0)
    assert "can't be reached from the start. Lava is in the way" in answer["notes"][0]
    world_from(tmp_path, "S G", 'moves = ["east"]\nslip = 0.5')
    assert "only a slip" in run("solve", tmp_path / "level.toml", "--method", method).stdout


def test_a_table_has_no_coordinates_to_guess_from():
    table = [[[(1, 1, 0, False)], [(1, 0, -1, True)]], [[(1, 0, 0, False)], [(1, 0, 1, True)]]]
    found = vc.solve(vc.MDP.from_table(table), method="a-star")
    assert not found.search.h.any()
    assert (found.length, found.values[0]) == (2, pytest.approx(0.9))


def test_a_search_makes_no_sweeps():
    with pytest.raises(vc.InputError, match="makes no sweeps"):
        vc.solve(vc.load("creeper").mdp, method="a-star", sweeps=2)
