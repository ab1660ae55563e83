"""Recovery copies. tests/test_window.py kills the real window."""

from dataclasses import fields

import numpy as np
import pytest
from builder import Builder
from helpers import BUNDLED

from valuecraft import load
from valuecraft.levels import edits, recovery
from valuecraft.viewer.jobs import Threads
from valuecraft.viewer.shell.autosave import Autosave
from valuecraft.viewer.sim.host import Host
from valuecraft.world.blocks import BLOCKS

TEXT = '# Mine.\nmap = """\nS..\n..G\n"""\n'


@pytest.mark.parametrize("name", BUNDLED)
def test_a_copy_holds_the_whole_level(name):
    level = edits.resize(load(name).level, "west", 1)
    (copy := recovery.RecoveryCopy()).write(level)
    back = copy.read()
    for field in fields(level):
        np.testing.assert_equal(getattr(back, field.name), getattr(level, field.name), field.name)


class Window(Builder):
    """As the real one does, it has threads, and keeps its copy up to date after each frame."""

    def __init__(self, level="meadow"):
        super().__init__(level, keys="", host=Host(Threads()))
        self.autosave = Autosave(self.sim)
        self.tick()

    def until(self, condition):
        def is_true_after_keeping_up():
            self.autosave.keep_up()
            return condition()

        super().until(is_true_after_keeping_up)


def kept():
    return list(recovery.folder().glob("[!.]*.recovery"))


def edited(file):
    file.write_bytes(TEXT.encode())
    user = Window(file)
    user.change(edits.swap, (1, 0, 0), BLOCKS["lava"])
    return user


def crash(file):
    user = edited(file)
    user.game.live.set("gamma", 0.5)
    assert user.autosave.close(knowingly=False)
    user.autosave._copy.release()  # as the system does when a program ends


def restored():
    user = Window()
    assert "mine.toml" in user.question
    user.click("Bring them back")
    user.until(lambda: user.document.unsaved)
    return user


def test_restored_edits_are_saved_with_the_file_s_comments(tmp_path):
    crash(file := tmp_path / "mine.toml")
    user = restored()
    assert file.read_text() == TEXT and len(kept()) == 1
    user.keys("ctrl+s")
    user.until(lambda: not kept())
    assert file.read_text() == TEXT.replace("S..", "SL.") + "gamma = 0.5\n"


def test_a_file_that_has_changed_since_is_not_overwritten(tmp_path):
    crash(file := tmp_path / "mine.toml")
    file.write_text("SG")
    user = restored()
    user.keys("ctrl+s")
    user.until(lambda: user.display.dialog)
    assert file.read_text() == "SG" and "changed on disk since" in user.question


@pytest.mark.parametrize("answer, left", [("Discard them", 0), ("Ask me next time", 1)])
def test_a_copy_goes_only_if_it_is_discarded(tmp_path, answer, left):
    crash(tmp_path / "mine.toml")
    user = Window()
    user.click(answer)
    user.autosave.close(knowingly=True)
    assert len(kept()) == left


def test_undoing_every_edit_removes_the_copy(tmp_path):
    user = edited(tmp_path / "mine.toml")
    user.until(kept)
    assert recovery.abandoned() == []
    user.keys("ctrl+z")
    user.until(lambda: not kept())


def test_a_damaged_copy_is_one_message(tmp_path):
    crash(tmp_path / "mine.toml")
    kept()[0].write_bytes(kept()[0].read_bytes()[:40])
    assert "is damaged" in Window().question


def test_with_nowhere_to_keep_a_copy_the_user_is_told(tmp_path):
    recovery.folder().write_text("a file is in the way")
    user = edited(tmp_path / "mine.toml")
    user.until(lambda: user.display.message.startswith("No recovery copy"))
