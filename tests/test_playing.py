"""The Creeper's episodes and the controls, with no window."""

import numpy as np
import pytest
from helpers import ROOT, flat
from user import User

from valuecraft.viewer.sim import controls
from valuecraft.viewer.sim.activities.table import ACTIVITIES
from valuecraft.viewer.sim.animation import creeper_place, ending_of
from valuecraft.viewer.sim.keys import Key
from valuecraft.viewer.sim.playback import Act
from valuecraft.viewer.space.camera import Orbit
from valuecraft.viewer.space.motion import place_along
from valuecraft.viewer.view.panels import Reading

each_activity = pytest.mark.parametrize("kind", ACTIVITIES, ids=lambda kind: kind.name)


def readings(user):
    [bar] = [panel for panel in user.frame.view.panels if panel.name == "top bar"]
    return dict(item for item in bar.contents.items if isinstance(item, Reading))


def turned_to(kind):
    user = User("creeper")
    user.sim.turn_to(kind)
    user.tick()
    return user


def test_the_creeper_reaches_the_goal_explodes_and_starts_again():
    user = User("creeper")
    user.click("More", "Window menu", "Every figure")
    user.until(lambda: ending_of(user.playback))
    shown = readings(user)
    assert (shown["steps"], shown["return"], shown["start's value"]) == ("5", "0.6561", "0.6561")
    assert ending_of(user.playback) == "explodes"
    assert "paid" in user.frame.layers
    user.until(lambda: user.playback.finished_episodes)
    assert user.playback.episode.moves == []


@pytest.mark.parametrize(("rows", "ending"), [("SL", "burns"), ("SH", "sinks"), ("S_", "crashes")])
def test_each_ending_has_its_own_look(rows, ending):
    user = User(flat(rows, step_reward=-5))
    user.until(lambda: ending_of(user.playback))
    assert ending_of(user.playback) == ending


@pytest.mark.parametrize("name", ["hills", "tower", "lava-bridge", "windy"])
def test_the_creeper_moves_smoothly_through_the_states_of_the_mdp(name):
    user = User(name)
    places = []
    while user.playback.act is not Act.ENDING:
        places.append(creeper_place(user.playback))
        user.sim.advance(0.01)
    assert np.abs(np.diff(places, axis=0)).max() < 0.1
    for move in user.playback.episode.moves:
        cell = user.world.cells[move.next_state]
        assert place_along(move.legs[-1], 1.0) == pytest.approx(cell + np.array([0.5, 0, 0.5]))


def test_slips_are_shown_and_come_as_often_as_the_level_says():
    user = User(flat("S" + "." * 3000 + "G", slip=0.3))
    user.until(lambda: user.playback.is_slipping)
    assert {"slipped!", "meant"} <= set(user.frame.layers)
    user.playback.advance(1200)
    moves = user.playback.episode.moves
    assert len(moves) > 1500
    assert np.mean([move.slipped for move in moves]) == pytest.approx(0.3, abs=0.04)


def test_pause_step_speed_and_restart():
    user = User("meadow")
    playback = user.playback

    def steps_after(keys, seconds):
        for key in keys.split():
            user.key(Key(key))
        user.tick(seconds)
        return len(playback.episode.moves)

    assert steps_after("space", 9) == 0
    assert steps_after("s", 9) == 1
    assert steps_after("s s s", 9) == 4
    assert steps_after("space", 1.1) == 6
    assert steps_after("f", 1) == 10
    assert steps_after("b", 0) == 0


@pytest.mark.parametrize(
    ("key", "name"),
    [("v", "Values"), ("h", "Heat"), ("a", "Arrows"), ("r", "Rewards"), ("n", "Names"), ("q", "Q")],
)
def test_each_overlay_has_a_key_and_a_button(key, name):
    user = User("meadow", overlays=[])
    user.keys(key)
    assert name.lower() in user.frame.layers
    user.click("Show", name)
    assert name.lower() not in user.frame.layers


def test_a_click_starts_the_creeper_from_a_block_but_a_drag_does_not():
    user = User("hills")
    cell = (7, 5, 1)
    there = user.pixel_of(cell)
    user.button_down(there)
    user.point_at((there[0] + 40, there[1]))
    user.button_up(there)
    assert user.playback.episode.start == user.world.mdp.start
    user.click_at(there)
    assert user.world.cell(user.playback.episode.start) == cell
    user.click((6, 1, 5))  # lava
    assert user.world.cell(user.playback.episode.start) == cell


def test_the_camera_orbits_pans_zooms_and_resets():
    user = User("meadow")
    cell = (5, 1, 3)
    before = user.pixel_of(cell)
    user.button_down(before, shift=True)
    user.button_up((before[0] + 80, before[1] + 40))
    user.tick(5)
    assert user.pixel_of(cell) == pytest.approx((before[0] + 80, before[1] + 40), abs=6)
    for _ in range(50):
        user.scroll(1)
    user.keys("arrow_left")
    user.tick(5)
    assert 1 < user.game.rig.orbit.zoom < 1.3  # a flick of a trackpad is damped
    assert user.game.rig.orbit.yaw != 0
    user.keys("t")
    assert user.tick(5).camera.axes[2] == pytest.approx([0, -1, 0])
    user.keys("o")
    user.tick(5)
    assert user.game.rig.orbit == Orbit()


@each_activity
def test_no_key_does_two_things(kind):
    sim = turned_to(kind).sim
    buttons = [button for group in controls.groups(sim) for button in group.buttons]
    keys = [*kind.taken_keys, *(key for button in buttons for key in button.keys)]
    assert len(keys) == len(set(keys))


@each_activity
def test_every_button_is_on_the_bar_of_ten_or_in_a_menu(kind):
    user = turned_to(kind)
    bar = user.names("bar")
    reached = set(user.names())

    def explore(*path):
        user.click(*path)
        listed = user.names(user.display.dialog.name)
        reached.update(listed)
        user.keys("escape")
        for name in listed:
            if name.endswith(" menu"):
                explore(*path, name)

    for name in bar:
        if user.control(name).label.endswith("▲"):
            explore(name)
    assert len(bar) <= 10
    assert {each.name for group in controls.groups(user.sim) for each in group.buttons} <= reached


@pytest.mark.parametrize(
    ("keys", "has", "lacks"),
    [
        ("", "Space Pause the Creeper", "Raise"),
        ("e", "U Raise: click or drag", "Pause"),
        ("tab", "W A S D Run", "Reward:"),
    ],
)
def test_the_help_lists_the_current_keys_first(keys, has, lacks):
    user = User("creeper")
    user.keys(f"{keys} g")
    assert has in user.text("help") and lacks not in user.text("help")


def test_the_help_leaves_out_a_key_that_now_does_something_else():
    user = User("creeper")
    user.keys("g")
    user.click("Help on Creeper")
    assert "B Back to the level's start" in user.text("help")
    user.keys("e g")
    assert "B What the last edit changed" in user.text("help")
    user.click("Help on Creeper")
    assert "S One step" in user.text("help") and "Back to" not in user.text("help")


def test_the_manual_lists_every_key():
    page = (ROOT / "docs" / "window.md").read_text("utf-8")
    guides = [controls.guide(turned_to(kind).sim) for kind in ACTIVITIES]
    rows = {row for guide in guides for rows in guide.values() for row in rows}
    rows -= {("+ or =", "Larger text"), ("-", "Smaller text")}  # what the editor leaves them
    assert [row for row in sorted(rows) if "| {} | {} |".format(*row) not in page] == []
