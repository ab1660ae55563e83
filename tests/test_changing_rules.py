"""Rules that are typed, slid and undone, in any order; and what must not outlive a change."""

import pytest
from user import User

from valuecraft.levels.catalog import Catalog
from valuecraft.viewer.jobs import Workers
from valuecraft.viewer.sim.host import Host
from valuecraft.viewer.sim.keys import Key
from valuecraft.viewer.sim.playback import Act


def with_gamma_typed(level, gamma):
    user = User(level)
    user.keys("e")
    user.click("Settings")
    user.fill_in("gamma", gamma)
    return user


def test_the_return_is_discounted_by_a_gamma_that_was_typed():
    user = with_gamma_typed("creeper", "0.5")
    user.until(lambda: user.playback.act is Act.ENDING)
    assert user.playback.episode.totals[-1] == pytest.approx(0.5**4)  # paid on the fifth move


def test_resetting_the_sliders_keeps_a_rule_that_was_typed():
    user = with_gamma_typed("creeper", "0.5")
    user.keys("e w")
    user.slide("slip", 0.3)
    user.keys("8")
    assert (user.game.live.rules.gamma, user.game.live.rules.slip) == (0.5, 0)


def test_undoing_a_block_leaves_the_sliders_where_they_are():
    user = User("meadow")
    user.keys("e")
    user.click(user.world.cell(5))
    user.keys("e w")
    user.slide("discount γ", 0.3)
    slid = user.game.live.rules.gamma
    user.keys("e")
    user.click("Settings")
    user.fill_in("title", "Mine")
    user.keys("ctrl+z ctrl+z")
    assert user.game.live.rules.gamma == slid != 0.9


def test_a_pin_does_not_slide_to_another_block_when_the_level_grows():
    user = User("aima")
    user.keys("space k e")
    assert user.game.pinned is not None
    user.click("Settings", "Set size", "Grow west")
    assert user.game.pinned is None


def test_a_refusal_shows_while_the_file_is_missing(tmp_path):
    file = tmp_path / "mine.toml"
    file.write_bytes(Catalog().bundled()["creeper"].read_bytes())
    user = User(file)
    user.wait(0.2)
    file.unlink()
    user.wait(0.3)
    user.keys("e")
    user.click("Settings")
    user.fill_in("gamma", "7")
    assert "from 0 to 1" in user.text("message")


def test_a_menu_closes_with_its_step():
    user = User.in_lesson(1, 0)
    user.keys("e")
    user.click("Settings", "Set size")
    user.keys("arrow_right")
    assert (user.sim.lesson.slide.place, user.display.dialog) == (1, None)


def test_next_counts_in_the_very_frame_that_a_step_is_ready():
    workers = Workers()
    user = User.in_lesson(1, 0, host=Host(workers))
    user.key(Key("arrow_right"))
    while not user.sim.lesson._slides.task.is_over:
        workers.work()
    with workers.frame():
        user.key(Key("arrow_right"))
        user.advance(0)
    user.settle()
    assert user.sim.lesson.slide.place == 2


def test_the_ground_can_be_raised_in_a_chase_and_that_is_not_saved():
    user = User("meadow")
    user.keys("tab u")
    assert user.activity.brush.tool.name == "Raise"
    user.keys("ctrl+s")
    assert user.display.message.endswith("without what was built in the chase")
