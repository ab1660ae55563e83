"""The open level and its file: what is unsaved, what has changed on disk, and saving."""

import time
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from valuecraft.levels import files
from valuecraft.levels.reader import decode_level
from valuecraft.levels.source import Source, read_bytes
from valuecraft.levels.template import TEMPLATE
from valuecraft.levels.writer import write_level
from valuecraft.viewer.background import in_background
from valuecraft.viewer.sim.history import History
from valuecraft.world.errors import InputError
from valuecraft.world.level import Level, Rules

COARSE_CLOCK = 2.5  # seconds: some disks can't tell apart two saves this close together
SMALL_FILE = 1_000_000


class Revision(NamedTuple):
    """The file as someone else has saved it."""

    level: Level
    rules_before: Rules


class Document:
    def __init__(self, level: Level) -> None:
        self.history = History(level)
        self.file, self.build = level.file, level.imported_from
        self.data = level.data or TEMPLATE.encode()  # the text that the level came from
        self.problem = ""  # with the file as it now is
        self.put_off: Revision | None = None  # one that came while there were unsaved edits
        self._saved_version = self.history.version
        self._stamp: object = None
        self._seen = self.data
        self._reading: Future[Revision] | None = None

    @property
    def unsaved(self) -> bool:
        return self.history.version != self._saved_version

    @property
    def is_edited(self) -> bool:
        """So that its description may no longer be true. A file's own can be put right."""
        return self.unsaved or (self.build is not None and self.history.version != 0)

    @property
    def is_gone(self) -> bool:
        return self.file is not None and not self.file.exists()

    def mark_unsaved(self) -> None:
        self._saved_version = -1

    def changed_on_disk(self) -> bool:
        return self.file is not None and self.file.exists() and read_bytes(self.file) != self.data

    def look(self) -> Revision | None:
        """Look at the file by name, since many editors save by renaming another over it."""
        try:
            if self._reading is None:
                self._start_reading()
            elif self._reading.done():
                reading, self._reading = self._reading, None
                revision, self.problem = reading.result(), ""
                return revision
        except InputError as error:
            self.problem = str(error)
        return None

    def _start_reading(self) -> None:
        file, old = self.file, self.data
        if file is None:
            return
        try:
            now = file.stat()
        except OSError:
            self._stamp, self._seen = None, b"\0"
            raise InputError(
                f"{file}: has been deleted or moved. Saving writes it again."
            ) from None
        stamp = now.st_mtime_ns, now.st_size, now.st_ino
        unsure = now.st_size < SMALL_FILE and abs(time.time() - now.st_mtime) < COARSE_CLOCK
        if stamp == self._stamp and not unsure:
            return
        data, self._stamp = read_bytes(file), stamp
        if data == old:
            self.problem, self.put_off = "", None
        elif data != self._seen:
            self._reading = in_background(
                lambda: Revision(decode_level(file, data), decode_level(file, old).rules)
            )
        self._seen = data

    def adopt(self, level: Level) -> None:
        """Take the file's version. The one on screen stays an undo away."""
        self.history.change(level)
        self.put_off = None
        self.data, self._saved_version = level.data, self.history.version

    def encoded(self, level: Level) -> bytes:
        """A version of the level, written over the text that it came from."""
        old = Source.decode(self.file or Path("new.toml"), self.data)
        return files.encoded_like(write_level(level, old), self.data)

    def save(self, file: Path, rules: Rules) -> None:
        data = self.encoded(replace(self.history.level, rules=rules))
        files.save(file, data)
        self.file, self.data, self._seen, self.put_off = file, data, data, None
        self._saved_version, self._reading, self.problem = self.history.version, None, ""
