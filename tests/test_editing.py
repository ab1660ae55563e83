"""The edit mode, following the file, and the chase, used with no window."""

import time
from random import Random

import numpy as np
import pytest
from helpers import EAST, click, click_button, flat, pixel_of, until, viewer_of
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import optimal_values

import valuecraft as vc
from valuecraft.levels import edits
from valuecraft.viewer.interaction import Interaction
from valuecraft.viewer.picture import acting, comparison, textures
from valuecraft.viewer.sim.editor import FIRST_SLOTS, OTHER_BLOCKS
from valuecraft.viewer.sim.playback import Act
from valuecraft.world.blocks import BLOCKS

GRASS, STONE, FENCE, LAVA, GOAL, WATER, BREAK = "1234560"


def editing(level, keys="e"):
    user = Interaction(viewer_of(level))
    user.viewer.playback.paused = True
    press(user, keys)
    return user


def press(user, keys):
    for key in keys.split():
        user.key(key)
        user.hold(set())
        user.advance(0)


def use(user, tool, x, z=0, y=1):
    press(user, tool)
    click(user, pixel_of(user, (x, y, z)))


def start_value(user):
    return user.viewer.solution.values[user.viewer.world.mdp.start]


def wait(user, condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)
        user.advance(0.03)


@pytest.fixture
def file(tmp_path):
    (tmp_path / "mine.toml").write_text('# mine\nmap = """\nS...G\n"""\n')
    return tmp_path / "mine.toml"


def test_every_block_has_a_texture_and_a_place_in_the_hotbar():
    assert {*FIRST_SLOTS, *OTHER_BLOCKS} == set(BLOCKS) - {"air"}
    assert all(textures.icon(name).size == (16, 16) for name in {*FIRST_SLOTS, *OTHER_BLOCKS})


def test_values_answer_each_edit_in_the_same_frame():
    user = editing(flat("S...G"))
    use(user, FENCE, 2)
    assert start_value(user) == 0
    use(user, BREAK, 2)
    assert start_value(user) == pytest.approx(0.729)
    use(user, GOAL, 2)
    assert start_value(user) == pytest.approx(0.9)
    use(user, "k", 1)
    assert user.viewer.world.mdp.outcomes(0, EAST) == [(1, 1, 0.5)]
    use(user, "j", 3)
    assert user.viewer.world.cell(user.viewer.playback.standing) == (3, 1, 0)


def test_building_raising_and_growing():
    user = editing(flat("S...G"))
    use(user, STONE, 1)
    use(user, "u", 3)
    use(user, "u", 3, y=2)
    assert user.viewer.world.cells[:, 1].tolist() == [1, 2, 1, 3, 1]
    assert start_value(user) == 0
    use(user, "y", 3, y=3)
    assert start_value(user) == pytest.approx(0.729)
    user.viewer.resize_level("west", 1)
    user.viewer.resize_level("north", 1)
    user.advance(0)
    assert (user.viewer.world.level.start, start_value(user)) == ((1, 1, 1), pytest.approx(0.729))


def test_a_ghost_shows_the_block_to_come_and_a_right_click_breaks():
    user = editing(flat("S...G"), f"e {STONE}")
    user.point_at(pixel_of(user, (2, 1, 0)))
    corners = user.advance(0).layers["ghost"].quads.corners.reshape(-1, 3)
    assert (corners.min(axis=0) + corners.max(axis=0)) / 2 == pytest.approx(
        [2.5, 1.5, 0.5], abs=0.05
    )
    user.button_down(pixel_of(user, (2, 1, 0)), left_button=False)
    user.button_up(pixel_of(user, (2, 1, 0)))
    user.advance(0)
    assert user.viewer.world.cells[:, 0].tolist() == [0, 1, 3, 4]
    use(user, GRASS, 2)  # a pit can be pointed at, and filled
    assert start_value(user) == pytest.approx(0.729)


@pytest.mark.parametrize("tool", [LAVA, STONE, FENCE])
def test_a_quick_drag_paints_every_block_once_and_is_one_undo(tool):
    user = editing(flat("S.......G/........."), f"e {tool}")
    original = user.viewer.history.level
    user.button_down(pixel_of(user, (1, 1, 1)))
    for x in (7, 1, 7):
        user.point_at(pixel_of(user, (x, 1, 1)))
        user.advance(0.02)
    user.button_up(pixel_of(user, (7, 1, 1)))
    painted = user.viewer.history.level
    assert np.argwhere(painted.blocks != original.blocks)[:, ::2].tolist() == [
        [x, 1] for x in range(1, 8)
    ]
    assert user.viewer.rig.wanted.yaw == 0
    press(user, "ctrl+z")
    assert np.array_equal(user.viewer.world.level.blocks, original.blocks)
    assert not user.viewer.document.unsaved
    press(user, "ctrl+y")
    assert np.array_equal(user.viewer.world.level.blocks, painted.blocks)


def test_undo_has_no_limit():
    history = editing(flat("S.G")).viewer.history
    for edit in range(3000):
        history.change(edits.set_reward(history.level, (1, 0, 0), float(edit % 7)))
    for _ in range(2999):
        history.undo()
    assert history.level.block_under((1, 1, 0)).reward == 0
    history.undo()
    assert history.level.block_under((1, 1, 0)).reward is None


def walking(rows):
    """A Creeper half way through its second step."""
    user = editing(flat(rows))
    user.viewer.playback.paused = False
    until(
        user.viewer,
        lambda p: len(p.episode.moves) == 1 and p.act is Act.MOVING and p.progress > 0.3,
    )
    return user


def change(user, edit, *arguments):
    user.viewer.history.change(edit(user.viewer.history.level, *arguments))
    user.advance(0)


def test_the_creeper_reroutes_in_mid_walk():
    user = walking("S....G/......")
    place = acting.creeper_place(user.viewer.playback)
    change(user, edits.swap, (3, 0, 0), BLOCKS["lava"])
    assert acting.creeper_place(user.viewer.playback).tolist() == place.tolist()
    until(user.viewer, acting.ending_of)
    assert acting.ending_of(user.viewer.playback) == "explodes"
    assert len(user.viewer.playback.episode.moves) == 7


@pytest.mark.parametrize(
    ("edit", "arguments", "result"),
    [
        (edits.place, ((1, 1, 0), BLOCKS["stone"]), (1, 2, 0)),
        (edits.swap, ((1, 0, 0), BLOCKS["fence"]), (0, 1, 0)),
        (edits.swap, ((2, 0, 0), BLOCKS["fence"]), (1, 1, 0)),
        (edits.swap, ((1, 0, 0), BLOCKS["lava"]), "burns"),
        (edits.dig, ((1, 0, 0),), "crashes"),
    ],
)
def test_an_edit_where_the_creeper_is(edit, arguments, result):
    user = walking("S....G")
    playback = user.viewer.playback
    playback.paused = True
    change(user, edit, *arguments)
    until(user.viewer, lambda p: p.act is not Act.MOVING)
    user.advance(0.1)
    assert (acting.ending_of(playback) or user.viewer.world.cell(playback.standing)) == result


def test_before_and_after():
    user = editing(flat("S.G/..."), "e b")
    use(user, FENCE, 1)
    before, after = user.viewer.lab.tuning.before, user.viewer.lab.solved
    changes = comparison.changes(before, after)
    assert changes.values == pytest.approx([0.729 - 0.9, 0, 0, 0, 0])
    assert changes.turned.tolist() == [True, False, True, True, False]
    assert comparison.numbers(user.frame.spots, before, after).texts == ["-.17"]
    assert "comparison" in user.frame.hud.panels


def test_only_the_chunks_that_an_edit_touches_are_meshed_again():
    user = editing(flat("/".join(["S" + "." * 62 + "G"] + ["." * 64] * 63)))
    before = user.frame.layers
    change(user, edits.swap, (20, 0, 20), BLOCKS["sand"])
    after = user.frame.layers
    assert [
        n for n in after if n.startswith("blocks") and after[n].quads is not before[n].quads
    ] == ["blocks (1, 1)"]
    assert after["island"] is before["island"]


def test_a_newer_edit_cancels_a_solve_and_old_values_do_not_survive():
    user = editing(flat("/".join(["S" + "." * 28 + "G"] + ["." * 30] * 29), gamma=1, slip=0.2))
    assert start_value(user) == pytest.approx(1)
    change(user, edits.swap, (28, 0, 0), BLOCKS["fence"])
    outdated = user.viewer.lab.tuning._outdated
    change(user, edits.swap, (29, 0, 1), BLOCKS["fence"])
    assert outdated.is_set()
    wait(user, lambda: not user.viewer.lab.solved.provisional)
    assert not user.viewer.solution.values.any()


@settings(max_examples=25)
@given(
    st.sampled_from(["lava-bridge", "teleports", "cliff", "tower", "windy", "aima"]),
    st.integers(0, 10**6),
)
def test_after_any_run_of_edits_the_values_are_a_fresh_solves(name, seed):
    user, random = editing(vc.load(name, gamma=0.9)), Random(seed)
    user.viewer.playback.paused = False
    keys = [*"1234567890ujykmb", "ctrl+z", "ctrl+y", "w 4 e", "w 7 e", "tab w a e"]
    for _ in range(12):
        press(user, random.choice(keys))
        click(user, pixel_of(user, random.choice(user.viewer.world.cells.tolist())))
        if random.random() < 0.15:
            user.viewer.resize_level(random.choice(["north", "east"]), random.choice([-1, 1]))
        assert all(
            np.isfinite(layer.quads.corners).all() for layer in user.advance(0.4).layers.values()
        )
    solved = user.viewer.lab.solved
    assert solved.solution.values == pytest.approx(optimal_values(solved.world.mdp), abs=1e-7)


def test_saving_includes_the_sliders_and_is_not_taken_for_a_change_on_disk(file):
    user = editing(vc.load(file))
    use(user, WATER, 2)
    user.viewer.lab.tuning.set("slip", 0.2)
    press(user, "ctrl+s")
    assert file.read_text() == '# mine\nmap = """\nS.W.G\n"""\nslip = 0.2\n'
    for _ in range(10):
        user.advance(0.1)
    assert (user.viewer.question, len(user.viewer.history.past)) == (None, 1)


def test_saving_a_bundled_level_makes_a_copy_and_says_where(documents):
    for name in ("creeper.toml", "creeper-2.toml"):
        user = editing("creeper")
        original = user.viewer.document.file.read_bytes()
        use(user, LAVA, 0)
        press(user, "ctrl+s")
        copy = documents / "Valuecraft" / name
        assert str(copy) in user.viewer.message
        assert copy.read_bytes() == original.replace(b"..S", b"L.S")
        assert vc.load("creeper").level.data == original


@pytest.mark.parametrize("leave", ["ctrl+q", "ctrl+n", "l enter"])
@pytest.mark.parametrize(
    ("answer", "saved", "left"),
    [("1", True, True), ("2", False, True), ("3", False, False), ("escape", False, False)],
)
def test_leaving_with_unsaved_edits_asks_first(file, leave, answer, saved, left):
    user = editing(vc.load(file))
    viewer, document = user.viewer, user.viewer.document
    use(user, LAVA, 2)
    press(user, leave)
    wait(user, lambda: viewer.question)
    assert (viewer.requests, viewer.document) == ([], document)
    press(user, answer)
    assert ("L" in file.read_text()) == saved
    assert (viewer.requests == ["quit"] or viewer.document is not document) == left


def test_a_failed_save_does_not_quit(file, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    user = editing(vc.load(file))
    use(user, LAVA, 2)
    monkeypatch.setattr("os.fsync", fail)
    press(user, "ctrl+q 1")
    assert "No space left" in user.viewer.question.text
    assert (user.viewer.requests, user.viewer.document.unsaved) == ([], True)


def test_the_window_follows_the_file(file):
    user = editing(vc.load(file, slip=0), "h t")
    viewer = user.viewer
    viewer.lab.tuning.set("gamma", 0.5)
    draft = file.with_name("draft")
    draft.write_text('map = "S.G.."')
    draft.replace(file)
    wait(user, lambda: start_value(user) == 0.5)
    assert viewer.rig.from_top and "heat" in viewer.overlays

    file.write_text('gamma = 0.8\nmap = "S.G.')
    wait(user, lambda: viewer.document.problem)
    assert "line 2" in viewer.document.problem
    file.unlink()
    wait(user, lambda: "deleted" in viewer.document.problem)
    assert start_value(user) == 0.5 and "message" in user.frame.hud.panels

    file.write_text('gamma = 0.8\nmap = "S.G.."')
    wait(user, lambda: start_value(user) == 0.8)
    assert viewer.document.problem == ""


@pytest.mark.parametrize("answers", ["1", "2", "3 ctrl+s 1", "escape ctrl+s 3"])
def test_neither_version_is_dropped_when_both_have_changed(file, answers):
    user = editing(vc.load(file))
    use(user, LAVA, 2)
    file.write_text('map = "SW..G"')
    wait(user, lambda: user.viewer.question)
    press(user, answers)
    assert file.read_text() == 'map = "SW..G"'
    if answers == "2":
        assert user.viewer.world.block(1).name == "water"
        press(user, "ctrl+z")
    assert user.viewer.world.block(2).name == "lava"
    assert file.with_name("mine-2.toml").exists() == answers.endswith("1")


def test_a_new_level_is_saved_in_the_users_folder(documents):
    user = editing("creeper", "ctrl+n")
    use(user, FENCE, 4, 2)
    click_button(user, "edit tools", -3)
    assert start_value(
        editing(vc.load(documents / "Valuecraft" / "my-level.toml"))
    ) == pytest.approx(0.9**7)


def test_in_a_chase_the_values_follow_the_player_who_keeps_to_the_rules():
    user = editing(flat("S#......G./.#........"), "tab")
    viewer = user.viewer

    def run(keys):
        for key in keys:
            press(user, key)
            user.advance(0.3)
        return viewer.world.cells[viewer.world.mdp.goal].tolist()

    assert run("aas") == [[6, 1, 1]]
    assert viewer.solution.values[viewer.world.state_at[9, 1, 1]] == pytest.approx(0.81)
    assert run("aaaaaaa") == [[2, 1, 1]]  # and no further, for the fence
    use(user, BREAK, 1, 0)
    wait(user, lambda: viewer.message.startswith("Caught"))
    press(user, "tab")
    assert (start_value(user), viewer.document.unsaved) == (0, False)


def test_a_fence_holds_the_creeper_off_and_lava_is_deadly_to_the_player():
    user = editing(flat("S.....GL"), "tab")
    use(user, FENCE, 4)
    for _ in range(100):
        user.advance(0.1)
    assert user.viewer.playback.finished_episodes == 0
    press(user, "d")
    wait(user, lambda: "died" in user.viewer.message)
    assert user.viewer.chase.cell == (6, 1, 0)


def test_undoing_a_reload_brings_back_the_rules_too(file):
    user = editing(vc.load(file))
    user.viewer.lab.tuning.set("gamma", 0.5)
    file.write_text('gamma = 0.7\nmap = "S.G"')
    wait(user, lambda: start_value(user) == 0.7)
    press(user, "ctrl+z")
    assert start_value(user) == 0.125


def test_a_change_on_disk_that_was_put_off_comes_in_once_the_edits_are_undone(file):
    user = editing(vc.load(file))
    use(user, LAVA, 2)
    file.write_text('map = "S.G"')
    wait(user, lambda: user.viewer.question)
    press(user, "3 ctrl+z")
    wait(user, lambda: start_value(user) == 0.9)


def test_quitting_asks_if_the_window_holds_the_only_copy(file):
    user = editing(vc.load(file))
    file.unlink()
    press(user, "ctrl+q 1")
    assert "S...G" in file.read_text()


def test_only_an_edit_is_compared():
    user = editing(flat("S...G/....."))
    for other_change in (
        lambda: press(user, "tab a tab e"),
        lambda: user.viewer.lab.tuning.set("gamma", 0.5),
    ):
        use(user, "u", 2, 1)
        assert user.viewer.lab.tuning.before
        other_change()
        user.advance(0)
        assert user.viewer.lab.tuning.before is None


def test_no_other_prize_distracts_the_creeper_from_the_chase():
    user = editing("teleports", "tab")
    wait(user, lambda: user.viewer.message.startswith("Caught"))
