"""Runs a student's function in a process of its own, and writes down what happens as it goes."""

import json
import os
import pickle
import sys
import threading
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from valuecraft.teaching.answers import answer_of
from valuecraft.world.errors import InputError

Write = Callable[..., None]
TICK = 0.05  # seconds between looks at the time used


def main(folder: Path) -> None:
    limit, file, source, function, calls = pickle.loads((folder / "calls").read_bytes())
    with (folder / "answers").open("w", encoding="utf-8") as answers:
        turn = threading.Lock()

        def write(**entry: Any) -> None:
            with turn:
                answers.write(json.dumps(entry) + "\n")
                answers.flush()

        threading.Thread(target=_stop_after, args=(limit, Path(file).parent, write)).start()
        try:
            _run(file, source, function, calls, write)
        except BaseException as error:
            write(error=type(error).__name__, text=str(error)[:300], line=_line_of(error, file))
        os._exit(0)  # without waiting for any thread that the student has started


def _run(file: str, source: str, function: str, calls: list[Any], write: Write) -> None:
    module = sys.modules["submission"] = ModuleType("submission")
    module.__file__, sys.argv = file, [file]
    sys.path.append(str(Path(file).parent))  # last, so that no one's random.py hides the real one
    try:
        exec(compile(source, file, "exec"), vars(module))
    except (FileNotFoundError, InputError) as error:
        # Students try their function on a level of their own, and then don't hand that in.
        if not hasattr(module, function):
            raise
        write(trial_stopped=_line_of(error, file))
    found = getattr(module, function, None)
    write(found=callable(found))
    if callable(found):
        for arguments in calls:
            write(answer=answer_of(found, arguments))


def _line_of(error: BaseException, file: str) -> int | None:
    frames = traceback.extract_tb(error.__traceback__)
    return next((frame.lineno for frame in reversed(frames) if frame.filename == file), None)


def _stop_after(limit: float, own_folder: Path, write: Write) -> None:
    """Count the processor's time, which other programs can't use up, and leave out imports.

    A thread does it, because Windows has no signals or limits for this.
    """
    used, before = 0.0, time.process_time()
    while used < limit:
        time.sleep(TICK)
        now = time.process_time()
        if not _is_importing(own_folder):
            used += now - before
        before = now
    write(over_limit=True)
    os._exit(0)


def _is_importing(own_folder: Path) -> bool:
    """Whether a library is being imported. The student's own modules do count."""
    frame = sys._current_frames().get(threading.main_thread().ident or 0)
    while frame:
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            return True
        if Path(frame.f_code.co_filename).parent == own_folder:
            return False
        frame = frame.f_back
    return False


if __name__ == "__main__":
    main(Path(sys.argv[1]))
