"""Saving, reloading and leaving. Where work could be lost, the user is asked."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from valuecraft.levels import files
from valuecraft.levels.catalog import SUFFIXES
from valuecraft.viewer.sim.dialogs.question import Question
from valuecraft.viewer.sim.dialogs.typing_box import Prompt
from valuecraft.viewer.sim.document import Revision
from valuecraft.viewer.sim.game import Game
from valuecraft.viewer.sim.library import own_folder
from valuecraft.world.errors import InputError
from valuecraft.world.level import VARIABLE_RULES
from valuecraft.world.text import printable

Then = Callable[[], object] | None


def watch_the_file(game: Game) -> None:
    document = game.document
    if document.put_off and not document.unsaved:
        _reload(game, document.put_off)
    elif revision := document.look(game.display.time):
        if not document.unsaved:
            _reload(game, revision)
            return
        document.put_off = revision
        _ask(
            game,
            "The file has changed on disk, and you have unsaved edits here.",
            ("Keep both: save mine as a copy", partial(_save_copy, game, None)),
            ("Load the file (Undo brings mine back)", partial(_reload, game, revision)),
            ("Decide when I save", None),
        )


def _reload(game: Game, revision: Revision) -> None:
    """A slider stays where it was put, unless the file has changed that very rule."""
    level, live = revision.level, game.live
    kept = {
        rule: getattr(live.rules, rule)
        for rule in VARIABLE_RULES
        if getattr(level.rules, rule) == getattr(revision.rules_before, rule)
    }
    game.take_in_sliders()
    game.document.adopt(replace(level, rules=replace(level.rules, **kept)))
    live.home_rules = level.rules
    game.display.say("Reloaded.")


def save(game: Game, then: Then = None) -> None:
    """`then` is done only once the level is safely saved."""
    file = game.document.file
    if file is None or game.host.catalog.is_bundled(file):
        _save_copy(game, then)
    else:
        _save_to(game, file, then, unless_changed=True)


def save_as(game: Game) -> None:
    usual = _usual_place(game, None)

    def accept(text: str) -> None:
        typed = Path(text.strip().strip('"')).expanduser()
        if not typed.name:
            raise InputError("Not saved. Give the file a name.")
        file = usual.parent / typed
        if file.suffix.lower() not in SUFFIXES:
            file = file.with_name(f"{file.name}.toml")
        write = partial(_save_to, game, file, None)
        if os.path.lexists(file):
            _ask(game, f"{file} exists already.", ("Replace it", write), ("Cancel", None))
        else:
            write()

    note = f"It goes in {usual.parent.absolute()}, unless you type a path."
    game.display.open(Prompt("Save as", "File name", usual.name, printable(note), accept))


def _usual_place(game: Game, folder: Path | None) -> Path:
    """A name that is not in use: beside the user's own file, or else in their own folder."""
    document = game.document
    file = document.file or (document.build and document.build.with_suffix(".toml"))
    if folder is None:
        folder = file.parent if file and not game.host.catalog.is_bundled(file) else own_folder()
    files.make_folder(folder)
    return files.unused_name(folder / (file.name if file else "my-level.toml"))


def _save_copy(game: Game, then: Then, folder: Path | None = None) -> None:
    _save_to(game, _usual_place(game, folder), then)


def _save_to(game: Game, file: Path, then: Then, unless_changed: bool = False) -> None:
    level = game.live.with_sliders(game.document.history.level)

    def done(outcome: bool | InputError) -> None:
        if isinstance(outcome, InputError):
            copy = partial(_save_copy, game, then, own_folder())
            _ask(
                game, f"Not saved. {outcome}", ("Save a copy in Documents", copy), ("Cancel", None)
            )
        elif not outcome:
            _ask(
                game,
                "The file has changed on disk since it was read.",
                ("Keep both: save mine as a copy", partial(_save_copy, game, then)),
                ("Replace the file with mine", partial(_save_to, game, file, then)),
                ("Cancel", None),
            )
        else:
            game.live.home_rules = level.rules
            game.display.say(f"Saved as {file.absolute()}")
            if then:
                leave(game, then)  # which asks again if there were edits meanwhile

    game.display.say("Saving…")
    game.document.save(file, level, unless_changed, done)


def leave(game: Game, then: Callable[[], object]) -> None:
    document = game.document
    if document.is_saving:
        game.display.waiting.append(partial(leave, game, then))
    elif document.unsaved or document.is_gone:
        _ask(
            game,
            "This level has unsaved edits." if document.unsaved else "This level's file has gone.",
            ("Save it", partial(save, game, then)),
            ("Leave without saving", then),
            ("Cancel", None),
        )
    else:
        then()


def quit_(game: Game) -> None:
    leave(game, partial(game.display.requests.append, "quit"))


def _ask(game: Game, text: str, *answers: tuple[str, Then]) -> None:
    game.display.close()
    game.display.say("")
    game.display.open(Question(text, *answers))
