"""The village and the Nether crossing do what their descriptions say."""

from dataclasses import replace

import numpy as np
import pytest
from user import User

import valuecraft as vc
from valuecraft.world.blocks import BLOCKS
from valuecraft.world.world import build_world

BROKEN_SPAN = {(8, 3, 8), (9, 3, 8)}


def route(world):
    policy, states = vc.solve(world.mdp).policy, [world.mdp.start]
    while not world.mdp.terminal[states[-1]] and len(states) < 100:
        states.append(world.mdp.next_state[states[-1], policy[states[-1]], 0])
    assert world.mdp.goal[states[-1]]
    return [world.cell(state) for state in states]


def test_the_way_to_the_top_of_the_tower_is_by_two_doors_and_six_rungs():
    world = vc.load("village")
    level, cells = world.level, route(world)
    passed = [level.palette[level.blocks[cell]].name for cell in cells]
    assert [name for name in passed if name in ("door", "ladder")] == ["door"] * 2 + ["ladder"] * 6
    # Lane 3, street 4, in at the door 3, out into the garden 4, to the ladder 5, up 5, and over 2.
    assert len(cells) - 1 == 26
    assert vc.solve(world.mdp).values[world.mdp.start] == pytest.approx(0.95**25)


@pytest.mark.parametrize("needed, instead", [("door", "iron door"), ("ladder", "air")])
def test_there_is_no_other_way_up(needed, instead):
    level = vc.load("village").level
    palette = tuple(BLOCKS[instead] if block.name == needed else block for block in level.palette)
    mdp = build_world(replace(level, palette=palette)).mdp
    assert vc.solve(mdp).values[mdp.start] == 0


def test_with_no_slip_the_nether_is_crossed_straight_over_the_bridge():
    world = vc.load("nether", slip=0)
    assert route(world) == [(x, 3, 8) for x in range(1, 16)]
    assert vc.solve(world.mdp).values[world.mdp.start] == pytest.approx(0.95**13)


def test_at_a_slip_of_a_tenth_it_risks_both_blocks_of_the_broken_span():
    world = vc.load("nether", slip=0.1)
    assert set(route(world)) >= BROKEN_SPAN
    assert vc.solve(world.mdp).odds.success == pytest.approx(0.9**2, abs=0.01)


def test_at_its_own_slip_it_pays_to_go_round():
    world = vc.load("nether")
    cells = route(world)
    assert BROKEN_SPAN.isdisjoint(cells)
    assert [world.level.block_under(cell).name for cell in cells].count("soul sand") == 2
    assert vc.solve(world.mdp).odds.success > 0.99


@pytest.mark.parametrize("name", ["village", "nether"])
def test_every_number_in_view_is_shown_as_it_opens(name):
    spots = User(name).frame.spots
    assert not spots.thinned and np.size(spots.states) > 60
