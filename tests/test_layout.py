"""The level gets the room: no panel covers a state, and no label covers another."""

from itertools import combinations

import numpy as np
import pytest
from helpers import BUNDLED
from user import User

from valuecraft.levels.catalog import Catalog
from valuecraft.teaching import course
from valuecraft.teaching.lesson import read_lesson
from valuecraft.viewer.drawing import mesh
from valuecraft.viewer.jobs import finish
from valuecraft.viewer.sim.activities.table import ACTIVITIES
from valuecraft.viewer.sim.lesson_player import prepare_slide
from valuecraft.viewer.view.panels import Button

SIZES = [(1024, 768), (1280, 720), (1920, 1080)]
KEYS = ["", *(kind.key for kind in ACTIVITIES if kind.key)]


def overlap(one, other):
    return all(one[axis] < other[axis + 2] and other[axis] < one[axis + 2] for axis in (0, 1))


def boxes_of(corners):
    return np.concatenate([corners.min(axis=1), corners.max(axis=1)], axis=1)


def block_boxes(user):
    cells = user.world.plain.cells[user.field.floor.states]
    return boxes_of(user.frame.camera.project(cells[:, None] + mesh.CUBE[mesh.BOTTOM])[0])


def check_panels(user):
    width, height = user.display.size
    placed = user.frame.hud.panels
    boxes = [(*each.box[:2], each.box.right, each.box.bottom) for each in placed.values()]
    assert np.all((np.array(boxes) >= 0) & (np.array(boxes) <= (width, height) * 2))
    assert not any(overlap(*pair) for pair in combinations(boxes, 2))
    assert not any(overlap(panel, block) for panel in boxes for block in block_boxes(user))
    for name, each in placed.items():
        canvas = each.drawn.canvas
        assert canvas.scale >= 0.75 * user.frame.view.scale, name  # so it can still be read
        for words in canvas.words:
            assert words.left + canvas.font.width(words.text, words.size) <= each.box.width, name
            assert not words.text.endswith("…") or len(words.text) < 10, words.text


def check_labels(user):
    frame, field = user.frame, user.field
    numbers = list(user.numbers.boxes) if field.writes_numbers else []
    names = list(user.block_names.boxes) if field.names else []
    others = []
    if field.rewards:
        others += list(boxes_of(frame.layers["rewards"].quads.corners[..., :2]))
    if "arrows" in frame.layers:
        corners = frame.layers["arrows"].quads.corners
        inked = corners.mean(axis=1, keepdims=True) * 0.1 + 0.9 * corners  # less a tile's margin
        others += list(boxes_of(frame.camera.project(inked)[0]))
    if field.names:
        assert len(names) >= len(field.floor.states)
    if field.writes_numbers:
        states = user.world.contexts.states[user.game.context, field.floor.states]
        assert len(numbers) == (~user.world.mdp.terminal[states]).sum()
    assert not any(overlap(name, other) for name in names for other in others)
    assert not any(overlap(*pair) for pair in combinations([*numbers, *names], 2))
    if field.writes_numbers and max(user.level.blocks.shape[::2]) <= 5:
        assert user.numbers.height >= 18 * frame.view.scale


@pytest.mark.parametrize("name", course.bundled())
def test_every_step_of_every_lesson(name):
    lesson, user = read_lesson(course.find_lesson(name), Catalog()), User("creeper")
    for place in range(len(lesson.steps)):
        user.sim.show_slide(finish(prepare_slide(lesson, place, user.sim.host)))
        for user.display.size in SIZES:
            for user.display.presenting in (False, True):
                user.tick()
                try:
                    check_panels(user)
                    check_labels(user)
                except AssertionError as error:
                    error.add_note(
                        f"Step {place + 1}, {user.display.size}, {user.display.presenting}"
                    )
                    raise


@pytest.mark.parametrize("level", BUNDLED)
def test_every_activity_on_every_level(level):
    user = User(level)
    for key in KEYS:
        user.keys(key)
        for user.display.size in SIZES:
            user.tick()
            check_panels(user)


@pytest.mark.parametrize("level, edge", [("creeper", "side"), ("cliff", "bottom")])
def test_an_equation_goes_where_the_level_has_room_to_spare(level, edge):
    user = User(level)
    before = np.ptp(block_boxes(user)[:, [0, 2]])
    user.keys("k")
    box = user.frame.hud.panels["equation"].box
    assert (box.width < 640) == (edge == "side")
    assert np.ptp(block_boxes(user)[:, [0, 2]]) > 0.85 * before


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize("lesson", [False, True])
def test_ten_buttons_at_most_each_with_its_own_key_and_a_tip(key, lesson):
    user = User.in_lesson(1) if lesson else User("creeper")
    user.keys(key)
    controls = [user.control(name) for name in user.names()]
    slots = user.names("hotbar")
    buttons = [each for each in controls if isinstance(each, Button) and each.name not in slots]
    assert 3 <= len(buttons) <= 10
    keys = [key for each in controls if isinstance(each, Button) for key in each.keys]
    keys += user.activity.taken_keys
    assert len(set(keys)) == len(keys)
    for button in buttons:
        user.point(button.name)
        assert button.tip and user.text("tip").startswith(button.tip)


@pytest.mark.parametrize("size", [(64, 64), (64, 720), (1280, 64), (3840, 2160)])
def test_no_window_is_too_small_or_too_large(size):
    user = User("aima", size)
    for keys in ("g", "l", "w 4", "ctrl+l", "e 9 9", "tab", "j", "u u u u u u k"):
        user.keys(f"{keys} escape")
        assert all(np.isfinite(each.quads.corners).all() for each in user.frame.layers.values())
