"""Files that the release 82ec00c saved still mean what they did.

Its own editor, `new`, `generate`, `import`, `lesson -o` and Ctrl+K wrote those in `released`, and
`answers.json` is what it made of them. They stand for users' files, so they are never made again.
"""

import json
from pathlib import Path

import numpy as np
import pytest
from user import User

import valuecraft as vc
from valuecraft.levels.catalog import Catalog
from valuecraft.teaching.lesson import read_lesson

FOLDER = Path(__file__).parent / "released"
ANSWERS = json.loads((FOLDER / "answers.json").read_text("utf-8"))


def assert_same_states(world, then):
    assert [f"{x},{y},{z}" for x, y, z in world.cells] == then["cells"].split()
    assert world.mdp.start == then["start"]
    assert np.flatnonzero(world.mdp.terminal).tolist() == then["terminal"]
    assert np.flatnonzero(world.mdp.goal).tolist() == then["goals"]


@pytest.mark.parametrize("name", ANSWERS["levels"])
def test_a_level_has_the_same_states_and_values(name):
    world, then = vc.load(FOLDER / name), ANSWERS["levels"][name]
    assert_same_states(world, then)
    assert world.level.title == then["title"]
    assert vc.solve(world.mdp).values == pytest.approx(then["values"], abs=2e-6)
    # A random walk also meets the blocks that the best way avoids.
    wandering = vc.solve(world.mdp, method="evaluate", policy="random")
    assert wandering.values == pytest.approx(then["random"], abs=2e-6)


@pytest.mark.parametrize("name", ANSWERS["lessons"])
def test_a_lesson_shows_the_same_states_and_values(name):
    lesson = read_lesson(FOLDER / name, Catalog())
    for place, (step, then) in enumerate(zip(lesson.steps, ANSWERS["lessons"][name], strict=True)):
        assert_same_states(step.scene.world, then)
        user = User.in_lesson(FOLDER / name, place)
        assert user.solution.values == pytest.approx(then["values"], abs=2e-6), place
