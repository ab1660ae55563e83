"""Keeps a recovery copy of unsaved edits, and offers back those that were left behind."""

from concurrent.futures import Future, wait
from dataclasses import replace
from functools import partial

from valuecraft.levels import recovery
from valuecraft.levels.recovery import RecoveryCopy
from valuecraft.viewer.background import in_background
from valuecraft.viewer.sim import filing, modes
from valuecraft.viewer.sim.solved import Solved
from valuecraft.viewer.sim.state import Question, Viewer
from valuecraft.world.errors import InputError
from valuecraft.world.level import Level
from valuecraft.world.world import build_world


class Autosave:
    def __init__(self, viewer: Viewer) -> None:
        self.viewer = viewer
        self._copy: RecoveryCopy | None = None
        self._kept: object = None  # what the copy holds
        self._writing: Future[None] | None = None
        self._has_warned = False
        self._abandoned = recovery.abandoned()
        self._opening: tuple[RecoveryCopy, Future[Solved]] | None = None
        self._offer_next()

    def keep_up(self) -> None:
        if self._writing and self._writing.done():
            self._check(self._writing)
        if self._writing is None and self._unsaved() != self._kept:
            self._kept = self._unsaved()
            self._writing = in_background(partial(self._write, self._level()))
        if self._opening and self._opening[1].done() and not self.viewer.question:
            (copy, job), self._opening = self._opening, None
            filing.leave(self.viewer, partial(self._restore, copy, job.result()))

    def close(self, knowingly: bool) -> bool:
        """Whether a copy is left. None is, if the user was asked what to do with the edits."""
        wait([self._writing] if self._writing else [])
        try:
            self._write(None if knowingly else self._level())
        except InputError:
            return False
        return self._copy is not None

    def _unsaved(self) -> object:
        document = self.viewer.document
        if not document.unsaved:
            return None
        return document, document.history.version, self.viewer.lab.tuning.rules

    def _level(self) -> Level | None:
        document = self.viewer.document
        if not document.unsaved:
            return None
        rules = self.viewer.lab.tuning.rules
        return replace(document.history.level, rules=rules, file=document.file, data=document.data)

    def _write(self, level: Level | None) -> None:
        if level:
            self._copy = self._copy or RecoveryCopy()
            self._copy.write(level)
        elif self._copy:
            self._copy.delete()
            self._copy = None

    def _check(self, writing: Future[None]) -> None:
        self._writing = None
        if (error := writing.exception()) and not self._has_warned:
            self._has_warned = True
            self.viewer.say(f"No recovery copy can be kept, so save often. {error}")

    def _offer_next(self) -> None:
        if not self._abandoned:
            return
        copy = self._abandoned.pop(0)
        try:
            level = copy.read()
        except InputError as error:
            self.viewer.question = Question(
                str(error),
                ("Delete it", partial(self._discard, copy)),
                ("Keep it", self._offer_next),
            )
            return
        file = level.file or level.imported_from
        self.viewer.question = Question(
            f"Unsaved edits to {file.name if file else 'a new level'} were left on "
            f"{copy.written:%d %B at %H:%M}.",
            ("Bring them back", partial(self._open, copy, level)),
            ("Discard them", partial(self._discard, copy)),
            ("Ask me next time", self._offer_next),
        )

    def _discard(self, copy: RecoveryCopy) -> None:
        copy.delete()
        self._offer_next()

    def _open(self, copy: RecoveryCopy, level: Level) -> None:
        self.viewer.say("Opening…")
        self._opening = copy, in_background(lambda: Solved.of(build_world(level)))

    def _restore(self, copy: RecoveryCopy, solved: Solved) -> None:
        modes.switch_to(self.viewer, solved)
        self.viewer.document.mark_unsaved()
        self.close(knowingly=True)
        self._copy, self._kept = copy, self._unsaved()
        more = " There are more, for the next start." if self._abandoned else ""
        self.viewer.say(f"The edits are back, and not yet saved. Ctrl+S saves them.{more}")
