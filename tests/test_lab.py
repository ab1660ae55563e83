"""The planning lab, used through its keys and buttons with no window."""

import time
from itertools import combinations

import numpy as np
import pytest
from helpers import BUNDLED, EAST, SOUTH, click, click_button, flat, pixel_of, until, viewer_of
from hypothesis import given, settings
from hypothesis import strategies as st

import valuecraft as vc
from valuecraft.agents.planners.table import PLANNERS
from valuecraft.viewer.hud import narration, tables
from valuecraft.viewer.hud.readings import readings
from valuecraft.viewer.interaction import Interaction
from valuecraft.viewer.picture import acting
from valuecraft.viewer.sim.equation import equation


def lab_on(level, method="auto", **options):
    user = Interaction(viewer_of(level, **options))
    press(user, "w")
    click_button(user, "planner", list(PLANNERS).index(method))
    return user


def press(user, keys):
    for key in keys.split():
        user.key(key)
        user.advance(0)
    return user.viewer.solution.values


def play(user):
    press(user, "5")
    while user.viewer.lab.playing:
        user.viewer.advance(0.1)
    user.advance(0)


def drag(user, rule, fraction):
    placed = user.frame.hud.panels["sliders"]
    track, _ = placed.panel.tracks[["gamma", "slip", "step_reward"].index(rule)]
    y = placed.top + track.top + 10
    user.button_down((placed.left + track.left + 50, y))
    user.point_at((placed.left + track.left + fraction * track.width, y + 200))
    user.advance(0)


def test_values_spread_by_sweeps_and_cells_and_step_back():
    user = lab_on(flat("G..S"), "value-iteration")
    assert press(user, "4").tolist() == [0, 1, 0, 0]
    assert press(user, "3").tolist() == [0, 1, 0, 0]
    assert press(user, "3 3").tolist() == [0, 1, 0.9, 0]  # synchronous: 0.9 is not used yet
    assert press(user, "4").tolist() == [0, 1, 0.9, 0.81]
    assert user.viewer.lab.timeline.changed.tolist() == [False, False, False, True]
    assert press(user, "2 2").tolist() == [0, 1, 0, 0]
    assert "Sweep 1, synchronous" in narration.progress(user.viewer.lab)
    assert user.viewer.lab.timeline.errors[:4] == pytest.approx([1, 0.9, 0.81, 0])


def test_in_place_uses_each_new_value_at_once():
    user = lab_on(flat("G..S"), "in-place")
    assert press(user, "3 3").tolist() == [0, 1, 0.9, 0]
    written = equation(user.viewer.lab, user.viewer.inspected)
    assert (written.result, written.remark) == (0.9, "just updated from 0")
    assert press(user, "4").tolist() == [0, 1, 0.9, 0.81]


def test_policy_iteration_shows_its_phases_apart():
    user = lab_on(flat("S.G"), "policy-iteration")
    seen = []
    for _ in range(6):
        values = press(user, "4").tolist()
        lab = user.viewer.lab
        seen.append(
            (values[:2], lab.shown.arrows[:2, EAST].tolist(), equation(lab, 1).is_of_a_policy)
        )
    assert seen[:4] == [
        ([0, 0], [False, False], True),
        ([0, 0], [False, True], False),
        ([0, 1], [False, True], True),
        ([0, 1], [True, True], False),
    ]
    assert "so it is optimal" in narration.progress(lab)


def test_playing_ends_at_the_answer_and_lets_the_creeper_go():
    user = lab_on("lake-4x4", "value-iteration")
    assert user.viewer.playback.paused
    play(user)
    shown = dict(readings(user.viewer))
    assert (shown["start's value"], shown["success"], shown["death"]) == (
        "0.54203",
        "82.4%",
        "17.6%",
    )
    assert not user.viewer.playback.paused


def test_the_creeper_can_be_let_loose_on_half_finished_values():
    user = lab_on("creeper", "value-iteration")
    press(user, "4 space")
    firsts = set()
    for _ in range(40):
        press(user, "b")
        until(user.viewer, lambda playback: playback.move)
        firsts.add(user.viewer.playback.move.action)
    assert len(firsts) == 4


def test_a_policy_is_painted_by_clicking():
    user = lab_on(flat("S.G"), "evaluate")
    play(user)
    for cell in [(0, 1, 0), (1, 1, 0)] * 2:  # north, then east
        click(user, pixel_of(user, cell))
    user.advance(0)
    assert user.viewer.solution.values.tolist() == [0.9, 1, 0]
    assert user.viewer.lab.policy_shown == "painted"


def test_marking_the_path_fails_and_discounting_mends_it():
    user = lab_on("creeper", "mark-path")
    viewer = user.viewer
    play(user)
    marks = {viewer.world.name(s): v for s, v in enumerate(viewer.solution.values) if v}
    assert marks == dict.fromkeys("CBADG", 1)
    assert viewer.world.name(viewer.playback.episode.start) == "A"
    assert np.flatnonzero(viewer.solution.arrows[0]).tolist() == [EAST, SOUTH]
    assert press(user, "4")[0] == pytest.approx(0.81)
    assert np.flatnonzero(viewer.solution.arrows[0]).tolist() == [SOUTH]


@pytest.mark.parametrize("name", ["corners", "cliff", "windy", "maze", "tower"])
def test_discounted_marks_lead_to_the_goal(name):
    assert vc.solve(vc.load(name).mdp, method="mark-path").odds.success == 1


def test_pointing_at_a_block_writes_out_its_equation():
    """Russell and Norvig work this one out: 0.8·0.762 + 0.1·0.655 + 0.1·0.705 − 0.04."""
    user = Interaction(viewer_of("aima"))
    user.point_at(pixel_of(user, (0, 1, 2)))
    assert "hover" not in user.advance(0).hud.panels  # the pointer was only lying there
    camera = user.frame.camera
    user.point_at(np.add(pixel_of(user, (0, 1, 2)), 1).tolist())
    assert "hover" in user.advance(0).hud.panels
    assert user.frame.camera is camera
    written = equation(user.viewer.lab, user.viewer.inspected)
    [best] = [row for row in written.rows if row.counts]
    assert (written.name, best.action, round(written.result, 3)) == ("1,1", "north", 0.705)
    terms = [(t.probability, t.reward, t.name, round(t.value, 3)) for t in best.terms]
    assert terms == [
        (0.8, -0.04, "1,2", 0.762),
        (0.1, -0.04, "1,1", 0.705),
        (0.1, -0.04, "2,1", 0.655),
    ]
    assert sorted(map(user.viewer.world.name, written.successors)) == ["1,1", "1,2", "2,1"]
    press(user, "k")
    user.point_at(None)
    assert "inspector" in user.advance(0).hud.panels


def test_a_policys_equation_has_no_max():
    user = lab_on("corners", "evaluate")
    play(user)
    written = equation(user.viewer.lab, 1)
    assert [row.chance for row in written.rows] == [0.25] * 4
    assert [round(row.q) for row in written.rows] == [-15, -21, -19, -1]
    assert written.result == pytest.approx(-14)


def test_the_ledger_ends_at_the_starts_value():
    viewer = viewer_of(vc.load("creeper", step_reward=-0.1))
    until(viewer, acting.ending_of)
    rows = tables.entries(viewer)
    assert (rows[1], rows[-1]) == (
        ("1", "B", "-0.1", "0.9", "-0.19"),
        ("4", "G", "+1", "0.6561", "0.3122"),
    )
    assert dict(readings(viewer))["start's value"] == "0.3122"


def test_q_shows_four_numbers_a_block_and_columns_rise_with_the_values():
    user = Interaction(viewer_of("creeper"))
    press(user, "q")
    assert "values" not in user.frame.layers
    assert len(user.frame.layers["wedges"].quads) == 9 * (1 + 4)
    assert "q" in user.frame.layers
    press(user, "q")
    assert "values" in user.frame.layers
    press(user, "0")
    assert np.all(np.diff(user.frame.spots.floor.rise[0, :3]) > 0)  # A, D, G
    click(user, pixel_of(user, (0, 1, 2)))
    assert user.viewer.world.name(user.viewer.playback.episode.start) == "G"


def test_sliders_solve_as_they_are_dragged_and_one_key_resets_them():
    user = lab_on("creeper")
    hits = []
    for pixel in range(213):
        drag(user, "gamma", pixel / 212) if pixel % 50 == 0 else user.viewer.lab.tuning.drag(
            "gamma", pixel / 212
        )
        user.viewer.advance(0)
        hits.append(user.viewer.world.mdp.gamma)
        assert user.viewer.solution.values[2] == pytest.approx(hits[-1] ** 4)
    assert (hits[0], hits[-1]) == (0, 1)
    assert hits.count(0.9) >= 6  # pixels
    assert press(user, "8")[2] == pytest.approx(0.6561)


def test_a_slider_keeps_a_planner_at_its_sweep():
    user = lab_on(flat("G..S"), "value-iteration")
    press(user, "4 4")
    user.viewer.lab.tuning.set("gamma", 0.5)
    user.advance(0)
    assert user.viewer.solution.values.tolist() == [0, 1, 0.5, 0]


def test_unbounded_values_are_explained_in_the_window():
    user = lab_on("aima")
    drag(user, "step_reward", 1)
    assert "unbounded" in narration.surprises(user.viewer.lab)
    for _ in PLANNERS:
        press(user, "1 4 4 4 4")
    press(user, "8")
    assert narration.surprises(user.viewer.lab) == ""


def test_a_large_level_is_solved_beside_the_window():
    user = lab_on(flat("S" + "." * 999 + "G"))
    user.viewer.lab.tuning.set("gamma", 1)
    while user.viewer.world.mdp.gamma != 1:
        time.sleep(0.01)
        user.advance(0)
    assert user.viewer.solution.values[0] == 1


def test_the_slider_is_marked_where_the_policy_changes():
    viewer = lab_on("aima").viewer
    marks = viewer.lab.tuning.marks("step_reward")
    while not marks.done:
        viewer.advance(0)
    book = [-1.6497, -1.5643, -0.7311, -0.4526, -0.085, -0.0448, -0.0274, -0.0221]
    assert marks.found == pytest.approx(book, abs=2e-4)


def test_a_hundred_creepers_come_near_the_exact_odds():
    viewer = viewer_of("lake-4x4")
    tallies = []
    for viewer.seed in range(10):
        viewer.crowd = None
        viewer.toggle_crowd()
        assert len(viewer.crowd.poses()) == 100
        viewer.advance(1e4)
        tallies.append(viewer.crowd.tally())
    won, died, walking, steps = np.mean(tallies, axis=0)
    assert (won + died, walking) == (100, 0)
    assert won == pytest.approx(100 * 14 / 17, abs=4)
    assert steps == pytest.approx(viewer.solution.odds.steps, rel=0.1)


@pytest.mark.parametrize(("size", "presenting"), [((1280, 720), False), ((1024, 768), True)])
@pytest.mark.parametrize("name", BUNDLED)
def test_no_panel_of_the_lab_covers_another_or_the_level(name, size, presenting):
    user = lab_on(name, size=size)
    user.viewer.presenting = presenting
    press(user, "j h")
    boxes = [user.frame.hud.free, *(placed.box for placed in user.frame.hud.panels.values())]
    for a, b in combinations(boxes, 2):
        assert a.right <= b.left or b.right <= a.left or a.bottom <= b.top or b.bottom <= a.top


@settings(max_examples=30)
@given(
    st.sampled_from(["aima", "cliff", "teleports", "windy", "tower", "corners"]),
    st.lists(
        st.sampled_from([*"1234567890qkjwhnsbc", "space", "drag", "click"]),
        min_size=25,
        max_size=25,
    ),
    st.randoms(),
)
def test_any_run_of_keys_leaves_a_picture(name, keys, random):
    user = lab_on(name)
    for key in keys:
        if key == "drag":
            user.viewer.lab.tuning.drag(
                random.choice(["gamma", "slip", "step_reward"]), random.choice([0, 0.5, 1])
            )
        elif key == "click":
            click(user, pixel_of(user, random.choice(user.viewer.world.cells.tolist())))
        else:
            user.key(key)
        layers = user.advance(0.3).layers.values()
        assert all(np.isfinite(layer.quads.corners).all() for layer in layers)
