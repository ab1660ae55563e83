"""Recovery copies. tests/test_window.py kills the real window."""

import time
from dataclasses import fields

import numpy as np
import pytest
from helpers import BUNDLED, viewer_of

from valuecraft import load
from valuecraft.levels import edits, recovery
from valuecraft.viewer.sim import filing
from valuecraft.viewer.sim.autosave import Autosave
from valuecraft.world.blocks import BLOCKS

TEXT = '# Mine.\nmap = """\nS..\n..G\n"""\n'


@pytest.mark.parametrize("name", BUNDLED)
def test_a_copy_holds_the_whole_level(name):
    level = edits.resize(load(name).level, "west", 1)
    (copy := recovery.RecoveryCopy()).write(level)
    back = copy.read()
    for field in fields(level):
        assert np.array_equal(getattr(back, field.name), getattr(level, field.name)), field.name


def wait(autosave, condition):
    for _ in range(2000):
        autosave.keep_up()
        if condition():
            return
        time.sleep(0.005)
    pytest.fail("It never happened.")


def kept():
    return list(recovery.folder().glob("[!.]*.recovery"))


def edited(file):
    file.write_bytes(TEXT.encode())
    autosave = Autosave(viewer := viewer_of(load(file)))
    viewer.history.change(edits.swap(viewer.history.level, (1, 0, 0), BLOCKS["lava"]))
    return viewer, autosave


def crash(file):
    viewer, autosave = edited(file)
    viewer.lab.tuning.set("gamma", 0.5)
    assert autosave.close(knowingly=False)


def restored():
    autosave = Autosave(viewer := viewer_of("meadow"))
    assert "mine.toml" in viewer.question.text
    viewer.answer(0)
    wait(autosave, lambda: viewer.document.unsaved)
    return viewer, autosave


def test_restored_edits_are_saved_with_the_file_s_comments(tmp_path):
    crash(file := tmp_path / "mine.toml")
    viewer, autosave = restored()
    assert file.read_text() == TEXT and len(kept()) == 1
    filing.save(viewer)
    assert file.read_text() == TEXT.replace("S..", "SL.") + "gamma = 0.5\n"
    wait(autosave, lambda: not kept())


def test_a_file_that_has_changed_since_is_not_overwritten(tmp_path):
    crash(file := tmp_path / "mine.toml")
    file.write_text("SG")
    viewer, _ = restored()
    filing.save(viewer)
    assert file.read_text() == "SG" and "changed on disk" in viewer.question.text


@pytest.mark.parametrize("answer, left", [(1, 0), (2, 1)])
def test_a_copy_goes_only_if_it_is_discarded(tmp_path, answer, left):
    crash(tmp_path / "mine.toml")
    autosave = Autosave(viewer := viewer_of("meadow"))
    viewer.answer(answer)
    autosave.close(knowingly=True)
    assert len(kept()) == left


def test_undoing_every_edit_removes_the_copy(tmp_path):
    viewer, autosave = edited(tmp_path / "mine.toml")
    wait(autosave, kept)
    assert recovery.abandoned() == []
    viewer.history.undo()
    wait(autosave, lambda: not kept())


def test_a_damaged_copy_is_one_message(tmp_path):
    crash(tmp_path / "mine.toml")
    kept()[0].write_bytes(kept()[0].read_bytes()[:40])
    Autosave(viewer := viewer_of("meadow"))
    assert "is damaged" in viewer.question.text


def test_with_nowhere_to_keep_a_copy_the_user_is_told(tmp_path):
    recovery.folder().write_text("a file is in the way")
    viewer, autosave = edited(tmp_path / "mine.toml")
    wait(autosave, lambda: viewer.message.startswith("No recovery copy"))
