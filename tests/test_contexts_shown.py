"""One context at a time in the window. The values are powers of γ, counted by hand."""

import numpy as np
import pytest
from helpers import flat
from user import User

LEGEND = """[legend]
k = { block = "key", name = "gold" }
D = { block = "iron door", needs = "gold" }
c = { block = "coin", reward = 0.3 }
"""
WITHOUT_THE_KEY = {1: 0.9**4, 2: 0.9**5}
WITH_THE_KEY = {0: 0.9**3, 1: 0.9**2, 2: 0.9, 3: 1}


def written(overlays, view, spots):
    """By x: the number that is drawn over each block."""
    labels = overlays.numbers(view, spots)
    middles = spots.camera.project([(x + 0.5, 1, 0.5) for x in range(5)])[0][:, 0]
    places = np.abs(labels.boxes[:, ::2].mean(axis=1, keepdims=True) - middles).argmin(axis=1)
    return dict(zip(places.tolist(), map(float, labels.texts), strict=True))


def on_show(user):
    return written(user.renderer.world.overlays, user.frame.view, user.frame.spots)


def step(user):
    user.keys("s")
    user.wait(1.5)


def test_the_values_turn_to_the_door_as_the_key_is_taken():
    user = User(flat("kS.DG", LEGEND), paused=True)
    props = user.frame.view.props
    assert on_show(user) == pytest.approx(WITHOUT_THE_KEY, abs=1e-4)
    assert [each.cell for each in (*props.items, *props.locked)] == [(0, 1, 0), (3, 1, 0)]

    step(user)
    props = user.frame.view.props
    assert on_show(user) == pytest.approx(WITH_THE_KEY, abs=1e-4)
    assert (props.items, props.locked, props.keys_held) == ([], [], ["gold"])
    assert user.field.arrows[0].directions[:4].argmax(axis=1).tolist() == [1] * 4


def test_any_other_context_can_be_looked_at_and_pointed_at():
    user = User(flat("kS.DG", LEGEND), paused=True)
    user.click("Context")
    user.slide("held", 1)
    assert user.frame.view.title == "gold key" and user.frame.view.actors.creeper is None
    assert on_show(user) == pytest.approx(WITH_THE_KEY, abs=1e-4)
    user.point((2, 1, 0))
    assert user.solution.values[user.game.hovered] == pytest.approx(0.9)
    user.click("The Creeper's own")
    assert on_show(user) == pytest.approx(WITHOUT_THE_KEY, abs=1e-4)


def test_two_contexts_side_by_side_each_keep_to_their_half():
    user = User(flat("kS.DG", LEGEND), paused=True)
    user.click("Context", "Side by side")
    frame, other = user.frame, user.renderer._make_twin().overlays
    assert (frame.view.title, frame.view.twin.title) == ("no key", "gold key")
    assert on_show(user) == pytest.approx(WITHOUT_THE_KEY, abs=6e-3)
    assert written(other, frame.view.twin, frame.twin.spots) == pytest.approx(
        WITH_THE_KEY, abs=6e-3
    )
    left, right = (frame.layers[name].quads.corners[..., 0] for name in ("values", "twin values"))
    assert left.max() < frame.camera.window.right < right.min()

    pixel = tuple(frame.twin.sight.camera.project((2.5, 1, 0.5))[0])
    assert user.solution.values[user._state_at(pixel)] == pytest.approx(0.9)
    goal = frame.twin.sight.camera.project((4.85, 1, 0.85))[0].astype(int)
    red, green, blue = user.photograph().getpixel(tuple(goal))
    assert red > green > blue + 50  # gold


def test_a_coin_is_gone_once_it_is_taken():
    user = User(flat("ScG", LEGEND), paused=True)
    assert len(user.frame.view.props.items) == 1 and "coins" in user.frame.layers
    step(user)
    assert not user.frame.view.props.items and "coins" not in user.frame.layers


def test_a_cat_is_drawn_where_the_rules_have_it():
    world = flat("S....G/......", cats='[{ from = [1, 1, 1], route = "EEWW" }]')
    user, seen = User(world, paused=True), []
    for _ in range(5):
        [cat] = user.frame.view.props.cats
        seen.append(cat.place[0] - 0.5)
        step(user)
    assert seen == [1, 2, 3, 2, 1]


def test_a_level_with_no_facts_has_no_button_for_them():
    assert "Context" not in User("meadow").names()
