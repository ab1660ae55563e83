"""What the user does while a save, a reload or a solve is under way, with and without threads."""

from contextlib import contextmanager
from threading import Event

import pytest
from builder import LAVA, MINE, Builder

from valuecraft.levels import files
from valuecraft.viewer.jobs import Threads, Workers
from valuecraft.viewer.sim.host import Host
from valuecraft.world.errors import InputError


@pytest.fixture
def file(tmp_path):
    (tmp_path / "mine.toml").write_text(MINE)
    return tmp_path / "mine.toml"


@pytest.fixture(params=[Threads, Workers])
def user(request, file):
    """With lava at x = 1, which is not yet saved."""
    user = Builder(file, host=Host(request.param()))
    user.use(LAVA, 1)
    user.settle()
    return user


@contextmanager
def slow_disk(user, error=None):
    """No save ends until this does. With no threads, that means that no work is done at all."""
    may_end, save = Event(), files.save

    def slow_save(*arguments):
        assert may_end.wait(60)
        if error:
            raise error
        save(*arguments)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "save", slow_save)
        patch.setattr(user.sim.host.workers, "work", lambda: None)
        try:
            yield
            assert user.document.is_saving
        finally:
            may_end.set()
        patch.delattr(user.sim.host.workers, "work")
        user.until(lambda: not user.document.is_saving)


def row(file):
    return file.read_text().splitlines()[2]


def lava(user):
    return [x for x in range(5) if user.level.block_under((x, 1, 0)).name == "lava"]


def test_an_edit_during_a_save_is_still_unsaved(user, file):
    with slow_disk(user):
        user.keys("ctrl+s")
        user.use(LAVA, 2)
    user.wait(0.3)
    user.settle()
    assert (row(file), lava(user), user.document.unsaved, user.question) == (
        "SL..G",
        [1, 2],
        True,
        "",
    )
    user.keys("ctrl+z")
    assert not user.document.unsaved


def test_a_save_during_save_as_goes_to_the_new_file(user, file):
    with slow_disk(user):
        user.save_as("other")
        user.use(LAVA, 2)
        user.keys("ctrl+s ctrl+s")
    user.settle()
    assert (row(file), row(file.with_name("other.toml"))) == ("S...G", "SLL.G")
    assert (user.document.unsaved, user.question) == (False, "")


@pytest.mark.parametrize("leave", ["ctrl+q", "ctrl+n"])
def test_leaving_waits_for_a_save(user, file, leave):
    document = user.document
    with slow_disk(user):
        user.keys(f"ctrl+s {leave}")
        user.wait(0.2)
        assert (user.display.requests, user.document, user.question) == ([], document, "")
    user.until(lambda: user.display.requests or user.document is not document)
    assert row(file) == "SL..G"


@pytest.mark.parametrize("keys", ["ctrl+s ctrl+q", "ctrl+s ctrl+n", "ctrl+q 1"])
def test_leaving_asks_about_an_edit_made_during_the_save(user, file, keys):
    with slow_disk(user):
        user.keys(keys)
        user.use(LAVA, 2)
    user.until(lambda: user.display.dialog)
    assert "unsaved edits" in user.question and user.display.requests == []
    user.click("Save it")
    user.until(lambda: user.display.requests or user.document.file is None)
    assert row(file) == "SLL.G"


@pytest.mark.parametrize("leave", ["ctrl+q", "ctrl+n"])
def test_leaving_is_held_up_by_a_save_that_fails(user, leave):
    with slow_disk(user, InputError("The disk is full.")):
        user.keys(f"ctrl+s {leave}")
    user.until(lambda: user.display.dialog)
    assert "The disk is full" in user.question
    user.click("Cancel")
    user.until(lambda: user.display.dialog)
    assert "unsaved edits" in user.question
    assert (user.display.requests, lava(user)) == ([], [1])


def test_a_save_that_fails_does_not_take_away_what_is_being_typed(user):
    with slow_disk(user, InputError("The disk is full.")):
        user.keys("ctrl+s")
        user.click("Settings", "Set title")
        user.type("Half")
    user.type(" typed")
    user.keys("enter")
    assert user.level.title == "Half typed" and "The disk is full" in user.question


def test_a_change_on_disk_waits_for_the_end_of_a_stroke(user, file):
    user.keys("ctrl+z")
    user.settle()
    user.button_down(user.pixel_of((1, 1, 0)))
    file.write_text('map = "SG"')
    user.wait(0.3)
    user.settle()
    user.button_up(user.pixel_of((3, 1, 0)))
    assert (lava(user), user.question) == ([1, 2, 3], "")
    user.until(lambda: user.display.dialog)
    user.click("Keep both: save mine as a copy")
    user.settle()
    assert (file.read_text(), row(file.with_name("mine-2.toml"))) == ('map = "SG"', "SLLLG")


def test_an_edit_that_can_not_be_solved_can_be_saved_and_undone(user, file, monkeypatch):
    def fail(_):
        raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr("valuecraft.viewer.sim.live_solution.build_world", fail)
        user.use(LAVA, 2)
        user.until(lambda: "memory" in user.display.message)
    user.keys("ctrl+s")
    user.settle()
    assert (lava(user), row(file)) == ([1, 2], "SLL.G")
    user.keys("ctrl+z ctrl+z")
    user.settle()
    assert user.start_value == pytest.approx(0.729)
