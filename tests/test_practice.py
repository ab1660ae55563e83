"""Learning in the window, with no window."""

import numpy as np
import pytest
from helpers import EAST, click_button, flat, until, viewer_of
from hypothesis import given, settings
from hypothesis import strategies as st

import valuecraft as vc
from valuecraft.agents.learners.options import LearnerOptions
from valuecraft.agents.learners.table import LEARNERS
from valuecraft.levels import edits
from valuecraft.viewer.hud.workings import working_on_show
from valuecraft.viewer.interaction import Interaction
from valuecraft.viewer.picture import effects
from valuecraft.viewer.picture.painting import painted
from valuecraft.viewer.sim import modes
from valuecraft.viewer.sim.playback import Act
from valuecraft.viewer.sim.practice import Pace, Practice
from valuecraft.world.blocks import BLOCKS


def learning(level, method="q-learning", episodes=0, **options):
    viewer = viewer_of(level)
    modes.start_learning(
        viewer, Practice(viewer.lab.solved, LearnerOptions(method, episodes, **options))
    )
    return Interaction(viewer)


def steer(user, *keys):
    for key in keys:
        user.key(f"arrow_{key}")
        until(user.viewer, lambda playback: playback.act is Act.MOVING)
        until(user.viewer, lambda playback: playback.act is not Act.MOVING)


def hurry(viewer, episodes):
    viewer.practice.pace = Pace(2.0, 100_000)
    last = viewer.practice.runner.at.episode + episodes
    while viewer.practice.runner.at.episode < last:
        viewer.advance(0.2)


def inspector(viewer):
    rows = working_on_show(viewer).rows
    return ["".join(text for cell in row for text, _ in cell) for row in rows]


@pytest.mark.parametrize("method", LEARNERS)
def test_what_is_watched_is_what_the_library_learns(method):
    viewer = learning("lake-4x4", method, seed=3, max_steps=9).viewer
    viewer.practice.pace = Pace(32.0)
    while viewer.practice.runner.at.episode < 12:
        viewer.advance(0.005)
    same = vc.learn(viewer.world.mdp, method, 12, 0.5, 0.1, seed=3, max_steps=9)
    assert np.array_equal(viewer.practice.runner.agent.visits, same.visits)


def test_steering_fills_in_q_and_writes_out_each_update():
    user = learning(flat("S.G", step_reward=-0.1))
    user.key("3")
    user.advance(5)
    assert user.viewer.solution.total_steps == 0
    steer(user, "right", "right", "right")
    assert user.viewer.solution.q[:2, EAST] == pytest.approx([0.15, 0.5])
    told, ahead, sum_ = inspector(user.viewer)
    assert told == "You steered: east from 0,1,0 led to s' = 1,1,0, and paid r = −0.1."
    assert ahead.endswith("east 0.5, south 0, west 0. The highest is 0.5")
    assert sum_ == "Q = −0.05 + 0.5 × (−0.1 + 0.9 × 0.5 − (−0.05)) = 0.15"
    assert user.viewer.practice.curve[0] == pytest.approx((1, 0.8, 0.8))


@pytest.mark.parametrize("epsilon", [0, 1])
def test_exploring_moves_look_different(epsilon):
    user = learning("cliff", epsilon=epsilon)
    until(user.viewer, lambda playback: playback.episode.moves and playback.act is Act.MOVING)
    frame = user.advance(0)
    pink = np.isclose(frame.layers["trail"].quads.colours, effects.EXPLORING).all(axis=-1).any()
    assert ("exploring" in frame.layers, pink) == (epsilon, epsilon)


def test_errors_and_visits_are_painted_on_the_blocks():
    user = learning(flat("S.G"))
    user.key("3")
    steer(user, "right", "left", "right", "right")
    user.key("4")
    assert painted(user.viewer).numbers.values == pytest.approx([-0.9, -0.5, 0])
    user.key("5")
    assert painted(user.viewer).numbers.values.tolist() == [2, 2, 0]
    user.key("v")
    assert painted(user.viewer).numbers is user.viewer.solution


@pytest.mark.parametrize("method", ["q-learning", "dyna-q"])
def test_it_keeps_its_beliefs_through_an_edit_and_then_adapts(method):
    user = learning(flat("S.G/..."), method, episodes=300, epsilon=0.5)
    viewer = user.viewer
    user.key("e")
    viewer.history.change(edits.swap(viewer.history.level, (1, 0, 0), BLOCKS["fence"]))
    user.advance(0)
    start = viewer.world.mdp.start
    assert (viewer.solution.values[start], viewer.scorecard.wrong[start]) == (pytest.approx(0.9), 1)
    hurry(viewer, 500)
    assert viewer.solution.values[start] == pytest.approx(0.9**3)
    assert not viewer.scorecard.wrong.any()
    user.key("e")
    assert viewer.mode == "learn"


def test_sliders_change_the_rates_and_leaving_keeps_what_was_learned():
    user = learning("creeper", episodes=50)
    click_button(user, "dials", 2)
    click_button(user, "dials", 5)
    assert (
        user.viewer.practice.learner_options.alpha,
        user.viewer.practice.learner_options.epsilon,
    ) == (
        0.4,
        0.15,
    )
    user.key("ctrl+l")
    assert user.viewer.solution.is_optimal
    user.key("ctrl+l")
    assert user.viewer.practice.runner.at.episode == 50


KEYS = [*"12345sffdbeq9jkw0", "ctrl+l", "tab", "space", "arrow_up", "arrow_right", "ctrl+z", "wall"]


@settings(max_examples=15)
@given(st.sampled_from(["aima", "cliff"]), st.lists(st.sampled_from(KEYS), min_size=8, max_size=20))
def test_any_run_of_keys_is_safe(level, keys):
    user = learning(level, "dyna-q", episodes=3, max_steps=4)
    for place, key in enumerate(keys):
        if key == "wall":
            history, block = user.viewer.history, BLOCKS[("fence", "lava", "goal")[place % 3]]
            history.change(edits.swap(history.level, (1 + place % 2, 0, place % 3), block))
        user.key(key)
        user.advance(0.7)
        assert user.viewer.solution.mdp.n_states == user.viewer.world.mdp.n_states
