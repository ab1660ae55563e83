"""Generated terrain and caves are worth crossing."""

from functools import cache

import numpy as np
import pytest

import valuecraft as vc
from valuecraft.levels.generator import generated_level
from valuecraft.world.errors import InputError
from valuecraft.world.graph import Graph
from valuecraft.world.world import build_world

SEEDS = range(10)


@cache
def crossed(kind, size, seed):
    """A world, its solution, and the states that the Creeper goes through."""
    world = build_world(generated_level(kind, size, seed))
    solution, states = vc.solve(world.mdp), [world.mdp.start]
    while not world.mdp.terminal[states[-1]] and len(states) < size * size:
        states.append(world.mdp.next_state[states[-1], solution.policy[states[-1]], 0])
    assert world.mdp.goal[states[-1]]
    return world, solution, states


def names_in(world):
    return {world.level.palette[place].name for place in np.unique(world.level.blocks)}


def test_a_route_over_terrain_goes_round_things_and_keeps_inland():
    detours, rim = [], []
    for seed in SEEDS:
        world, _, states = crossed("terrain", 64, seed)
        route = world.cells[states][:, ::2]
        assert route[[0, -1]].min() >= 6 and route[[0, -1]].max() <= 57
        detours.append((len(route) - 1) / np.abs(route[0] - route[-1]).sum())
        rim += np.isin(route, (0, 63)).any(axis=1).tolist()
    assert np.median(detours) >= 1.25 and np.mean(rim) < 0.1


def test_routes_cross_bridges_and_end_in_huts():
    doors = bridges = 0
    for seed in SEEDS:
        world, _, states = crossed("terrain", 64, seed)
        level = world.level
        doors += any(level.palette[level.blocks[world.cell(s)]].name == "door" for s in states)
        bridges += sum(world.block(state).name == "planks" for state in states) >= 5
        assert names_in(world) >= {"water", "lava", "door", "pane", "stairs", "torch", "tuft"}
    assert doors >= 8 and bridges >= 4


@pytest.mark.parametrize("kind, size", [("terrain", 64), ("caves", 32)])
def test_water_costs_and_yet_going_is_better_than_hiding(kind, size):
    for seed in SEEDS[:4]:
        world, solution, _ = crossed(kind, size, seed)
        mdp = world.mdp
        assert mdp.reward[(mdp.reward < 0) & (mdp.reward > -1)].size
        has_a_way = Graph.of(mdp).can_reach(mdp.goal) & ~mdp.terminal
        assert solution.values[has_a_way].min() >= 0.1  # and walking into a wall for ever pays 0


def test_caves_are_lit_and_have_both_ends_under_rock():
    for seed in SEEDS[:4]:
        world, _, states = crossed("caves", 32, seed)
        assert names_in(world) >= {"water", "lava", "torch"}
        for x, y, z in world.cells[[states[0], states[-1]]]:
            assert world.terrain.solid[x, y:, z].any()


@pytest.mark.parametrize("kind, largest", [("terrain", 1054), ("caves", 1154)])
def test_the_largest_size_is_that_of_the_first_release(kind, largest):
    with pytest.raises(InputError, match=f"4 to {largest}"):
        generated_level(kind, largest + 1)
