"""Blocks that are not cubes, as they are meshed and stood on. Sizes are worked out by hand."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import layered
from user import User

from valuecraft.viewer.drawing.samples import model, sample_of
from valuecraft.viewer.render.culling import Culler
from valuecraft.world.blocks import BLOCKS
from valuecraft.world.compass import COMPASS

AIR = BLOCKS["air"]


def height_at(quads, x, z):
    """Of the highest level face over a point."""
    low, high = quads.corners.min(axis=1), quads.corners.max(axis=1)
    is_over = (low[:, 1] == high[:, 1]) & (low[:, 0] < x) & (x < high[:, 0])
    return float(high[is_over & (low[:, 2] < z) & (z < high[:, 2]), 1].max(initial=0))


def quarters(quads, x=0, z=0):
    """The heights of a cell's north-west, north-east, south-west and south-east."""
    return [
        height_at(quads, x + east, z + south) for south in (0.25, 0.75) for east in (0.25, 0.75)
    ]


def stairs(facing):
    return replace(BLOCKS["stairs"], facing=facing)


@pytest.mark.parametrize(
    ("facing", "heights"),
    list(zip(COMPASS, ([2, 2, 1, 1], [1, 2, 1, 2], [1, 1, 2, 2], [2, 1, 2, 1]), strict=True)),
)
def test_stairs_rise_towards_their_facing(facing, heights):
    assert quarters(sample_of(stairs(facing))) == [height / 2 for height in heights]


def test_stairs_turn_inner_and_outer_corners():
    column = np.array([[[0, 1]]])  # one to the north of the other
    outer = model([stairs("east"), stairs("north")], column)
    assert quarters(outer, z=1) == [0.5, 1, 0.5, 0.5]
    inner = model([stairs("north"), stairs("east")], column)
    assert quarters(inner) == [1, 1, 0.5, 1]


@pytest.mark.parametrize("name", ["ladder", "wall torch", "open trapdoor", "door"])
@pytest.mark.parametrize(
    ("facing", "wall"), list(zip(COMPASS, ("z+", "x-", "z-", "x+"), strict=True))
)
def test_what_hangs_on_a_wall_faces_away_from_it(name, facing, wall):
    corners = sample_of(replace(BLOCKS[name], facing=facing)).corners[..., "xyz".index(wall[0])]
    assert corners.min() > 0.6 if wall[1] == "+" else corners.max() < 0.4


@pytest.mark.parametrize("name", ["fence", "wall", "pane", "bars"])
def test_arms_reach_the_neighbours_and_only_those(name):
    palette = [AIR, BLOCKS[name], BLOCKS["stone"], BLOCKS["water"]]
    quads = model(palette, np.array([1, 1, 0, 1, 3, 1, 2]).reshape(-1, 1, 1))
    reaches = [height_at(quads, x, 0.5) > 0 for x in (0.05, 0.95, 1.05, 1.95, 3.95, 5.05, 5.95)]
    assert reaches == [False, True, True, False, False, False, True]


def test_stacked_fences_make_one_post():
    heights = model([BLOCKS["fence"]], np.zeros((1, 3, 1), int)).corners[..., 1]
    spans = {(low, high) for low, high in zip(heights.min(1), heights.max(1), strict=True)}
    assert {span for span in spans if span[0] < span[1]} == {(0, 1), (1, 2), (2, 2 + 11 / 16)}


def test_a_door_is_two_high_whether_it_is_given_once_or_twice():
    for column in ([1, 0], [1, 1]):
        quads = model([AIR, BLOCKS["door"]], np.reshape(column, (1, 2, 1)))
        assert quads.corners[..., 1].max() == 2


@pytest.mark.parametrize("block", [each for each in BLOCKS.values() if not each.is_empty])
def test_every_block_can_be_drawn_and_lent_as_a_look(block):
    assert len(sample_of(block)) and len(sample_of(replace(BLOCKS["stairs"], look=block.name)))


def test_feet_rest_on_slabs_carpets_and_trapdoors():
    legend = (
        '[legend]\ns = "slab"\nt = { block = "slab", half = "top" }\nc = "carpet"\nd = "trapdoor"'
    )
    user = User(layered([[".st..G"], ["S__cd_"]], legend), speed=4)
    heights = {}
    while len(heights) < 5:
        user.keys("s")
        user.wait(0.5)
        figures = user.frame.layers["figures"].quads.corners
        x = user.world.cell(user.playback.standing)[0]
        own = figures[(np.abs(figures[..., 0] - x - 0.5) < 0.45).all(axis=1)]
        heights[x] = own[..., 1].min()
    expected = [0.5, 1, 1 + 1 / 16, 1 + 3 / 16]
    assert [heights[x] for x in range(1, 5)] == pytest.approx(expected, abs=0.04)


def test_a_door_is_out_of_the_way_as_the_creeper_passes_and_shuts_behind_it():
    walls = ["__X__", "S_d__", "__X__"]
    user = User(layered([[".....", "....G", "....."], walls], '[legend]\nd = "door"'))

    def spans_the_way():
        z = user.frame.layers["doors (0, 0)"].quads.corners[..., 2]
        return z.min() < 1.3 and z.max() > 1.7

    shut_at = {}
    while not user.playback.finished_episodes and user.frame.view.actors.place[0] < 4:
        user.tick(0.05)
        shut_at[user.frame.view.actors.place[0]] = spans_the_way()
    assert all(is_shut for x, is_shut in shut_at.items() if abs(x - 2.5) > 1)
    assert not any(is_shut for x, is_shut in shut_at.items() if abs(x - 2.5) < 0.65)


@pytest.mark.parametrize("eye", [(-9, 20, 4), (30, 9, 30), (5, 30, -2), (6, 9, 6)])
def test_culling_keeps_every_face_that_is_turned_to_the_eye(eye):
    palette = [AIR, AIR, BLOCKS["stone"], stairs("east"), BLOCKS["poppy"]]
    quads = model(palette, np.random.default_rng(0).integers(5, size=(12, 4, 12)))

    def facing(quads):
        first, second, _, last = quads.corners.swapaxes(0, 1)
        return ((np.cross(second - first, last - first) * (eye - first)).sum(axis=1) > 0).sum()

    kept = Culler().facing(quads, np.array(eye))
    assert facing(kept) == facing(quads)
    assert (len(kept) < len(quads)) == (eye != (6, 9, 6))
