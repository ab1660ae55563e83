"""Saving, reloading, leaving and starting afresh. Where work could be lost, the user is asked."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from valuecraft.levels import files
from valuecraft.levels.reader import decode_level
from valuecraft.levels.template import TEMPLATE
from valuecraft.viewer.sim import modes
from valuecraft.viewer.sim.document import Revision
from valuecraft.viewer.sim.picker import own_folder
from valuecraft.viewer.sim.solved import Solved
from valuecraft.viewer.sim.state import Question, Viewer
from valuecraft.world.errors import TOO_LITTLE_MEMORY, InputError, ValuecraftError
from valuecraft.world.level import VARIABLE_RULES
from valuecraft.world.world import build_world

Then = Callable[[], object]


def keep_up(viewer: Viewer) -> None:
    """Take in a level that has been picked, or a change to the open file."""
    if viewer.question or viewer.editor.stroke:
        return
    if viewer.picker.is_ready():
        try:
            solved = viewer.picker.take()
            viewer.say("")
            leave(viewer, partial(modes.switch_to, viewer, solved))
        except ValuecraftError as error:
            viewer.say(str(error))
        except MemoryError:
            viewer.say(TOO_LITTLE_MEMORY)
    elif viewer.document.put_off and not viewer.document.unsaved:
        _reload(viewer, viewer.document.put_off)
    elif revision := viewer.document.look():
        reload = partial(_reload, viewer, revision)
        if not viewer.document.unsaved:
            reload()
            return
        viewer.document.put_off = revision
        viewer.question = Question(
            "The file has changed on disk, and you have unsaved edits here.",
            ("Keep both: save mine as a copy", partial(_save_copy, viewer, _nothing)),
            ("Load the file (Undo brings mine back)", reload),
            ("Decide when I save", _nothing),
        )


def _reload(viewer: Viewer, revision: Revision) -> None:
    """A slider stays where it was put, unless the file has changed that very rule."""
    level, tuning, history = revision.level, viewer.lab.tuning, viewer.document.history
    modes.stop_chasing(viewer)
    unchanged = (
        r for r in VARIABLE_RULES if getattr(level.rules, r) == getattr(revision.rules_before, r)
    )
    rules = replace(level.rules, **{rule: getattr(tuning.rules, rule) for rule in unchanged})
    history.level = replace(history.level, rules=tuning.rules)  # for Undo to come back to
    viewer.relay.rules = tuning.rules
    viewer.document.adopt(replace(level, rules=rules))
    tuning.set_home_rules(level.rules)
    viewer.say("Reloaded.")


def save(viewer: Viewer, then: Then = lambda: None) -> None:
    """`then` is done only once the level is safely saved."""
    file = viewer.document.file
    try:
        changed = viewer.document.changed_on_disk()
    except InputError:
        changed = True
    if file is None or viewer.picker.catalog.is_bundled(file):
        _save_copy(viewer, then)
    elif changed:
        viewer.question = Question(
            "The file has changed on disk since it was read.",
            ("Keep both: save mine as a copy", partial(_save_copy, viewer, then)),
            ("Replace the file with mine", partial(_save_to, viewer, file, then)),
            ("Cancel", _nothing),
        )
    else:
        _save_to(viewer, file, then)


def _save_copy(viewer: Viewer, then: Then, folder: Path | None = None) -> None:
    """Beside the user's own file, or else in their own folder."""
    document = viewer.document
    file = document.file or (document.build and document.build.with_suffix(".toml"))
    is_own = file is not None and not viewer.picker.catalog.is_bundled(file)
    folder = folder or (file.parent if file and is_own else own_folder())
    files.make_folder(folder)
    _save_to(viewer, files.unused_name(folder / (file.name if file else "my-level.toml")), then)


def _save_to(viewer: Viewer, file: Path, then: Then) -> None:
    tuning = viewer.lab.tuning
    try:
        viewer.document.save(file, tuning.rules)
    except InputError as error:
        viewer.question = Question(
            f"Not saved. {error}",
            ("Save a copy in Documents", partial(_save_copy, viewer, then, own_folder())),
            ("Cancel", _nothing),
        )
        return
    tuning.set_home_rules(tuning.rules)
    then()
    viewer.say(
        f"Saved as {file.absolute()}" + ", without what was built in the chase" * bool(viewer.chase)
    )


def leave(viewer: Viewer, then: Then) -> None:
    document = viewer.document
    if not document.unsaved and not document.is_gone:
        then()
        return
    viewer.question = Question(
        "This level has unsaved edits." if document.unsaved else "This level's file has gone.",
        ("Save it", partial(save, viewer, then)),
        ("Leave without saving", then),
        ("Cancel", _nothing),
    )


def quit_(viewer: Viewer) -> None:
    leave(viewer, partial(viewer.requests.append, "quit"))


def new_level(viewer: Viewer) -> None:
    def begin() -> None:
        level = replace(decode_level(Path("new.toml"), TEMPLATE.encode()), file=None)
        modes.switch_to(viewer, Solved.of(build_world(level)))
        viewer.mode = "edit"

    leave(viewer, begin)


def _nothing() -> None:
    pass
