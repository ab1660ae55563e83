"""Recovery copies of unsaved levels, in the user's data folder.

Each window locks its own copy. The system frees that lock however the program ends, so a copy that
can be locked has been abandoned. It is no level file: a large one of those takes seconds to write.
"""

import os
import zlib
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any
from uuid import uuid4

import msgspec
import numpy as np
from platformdirs import user_data_path

from valuecraft.levels import files
from valuecraft.world.errors import InputError
from valuecraft.world.level import Level

SUFFIX = ".recovery"


def folder() -> Path:
    return user_data_path("Valuecraft", appauthor=False) / "recovery"


class RecoveryCopy:
    def __init__(self, file: Path | None = None) -> None:
        from filelock import FileLock  # which is slow to import, and is seldom needed at the start

        self.file = file or folder() / f"{uuid4().hex}{SUFFIX}"
        self._lock = FileLock(self.file.with_suffix(".lock"), thread_local=False)

    def claim(self) -> bool:
        """False if another window has it."""
        with suppress(OSError):
            if not self._lock.is_locked:
                self._lock.acquire(blocking=False)
        return self._lock.is_locked

    def write(self, level: Level) -> None:
        files.make_folder(self.file.parent)
        self.claim()
        files.save(self.file, msgspec.msgpack.encode(level, enc_hook=_encoded))

    def read(self) -> Level:
        try:
            return msgspec.msgpack.decode(self.file.read_bytes(), type=Level, dec_hook=_decoded)
        except (OSError, msgspec.DecodeError, zlib.error):
            raise InputError(f"{self.file}: is damaged, and can't be brought back.") from None

    @property
    def written(self) -> datetime:
        return datetime.fromtimestamp(self.file.stat().st_mtime)

    def release(self) -> None:
        self._lock.release()

    def delete(self) -> None:
        with suppress(OSError):
            self.file.unlink(missing_ok=True)
            self.release()
            self.file.with_suffix(".lock").unlink(missing_ok=True)


def abandoned() -> list[RecoveryCopy]:
    """Those whose window has gone, the newest first. Each is claimed, so it is offered once."""
    copies = map(RecoveryCopy, folder().glob(f"[!.]*{SUFFIX}"))  # drafts begin with a dot
    claimed = [copy for copy in copies if copy.claim()]
    still_there = [copy for copy in claimed if copy.file.exists()]
    return sorted(still_there, key=lambda copy: copy.written, reverse=True)


def _encoded(value: Any) -> Any:
    if isinstance(value, Path):
        return os.fsencode(value.absolute())  # the next start may be in another folder
    if isinstance(value, np.generic):
        return value.item()
    return value.dtype.str, value.shape, zlib.compress(value.tobytes(), 1)


def _decoded(kind: type, value: Any) -> Any:
    if kind is Path:
        return Path(os.fsdecode(value))
    dtype, shape, squeezed = value
    return np.frombuffer(zlib.decompress(squeezed), dtype).reshape(shape)
