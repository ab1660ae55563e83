"""Long work on the command line: a bar once it has taken a second, and a prompt Ctrl-C."""

import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from math import log
from threading import Event, Thread
from typing import TypeVar

from valuecraft.agents.estimate import Estimate

QUIET_SECONDS = 1.0
INTERRUPTED = 130

T = TypeVar("T")


class Progress:
    def __init__(self, stage: str = "") -> None:
        self.stage = stage
        self.fraction: float | None = None

    def begin(self, stage: str) -> None:
        self.stage, self.fraction = stage, None

    def reach(self, fraction: float) -> None:
        self.fraction = fraction

    def watch(self, estimate: Estimate) -> None:
        """The error falls by about the same factor each sweep, so its log is a fair measure."""
        if estimate.error_bound:
            done = log(estimate.error_bound / 100) / log(1e-8)
            self.fraction = min(max(done, self.fraction or 0), 1)


def with_progress(work: Callable[[Progress], T], stage: str = "Reading") -> T:
    """The work runs in a thread, since a long call into a library can't be interrupted."""
    # The bar is inside the executor, so that Ctrl-C quits before that waits for the work.
    with ThreadPoolExecutor(max_workers=1) as executor, progress_bar(stage) as progress:
        job = executor.submit(work, progress)
        while not wait([job], 0.1).done:  # on Windows, Ctrl-C can't end a wait with no limit
            pass
    return job.result()


@contextmanager
def progress_bar(stage: str) -> Iterator[Progress]:
    progress, done = Progress(stage), Event()
    bar = Thread(target=_show, args=(progress, done), daemon=True)
    bar.start()
    try:
        try:
            yield progress
        finally:
            done.set()
            bar.join()  # so that the bar is wiped before anything else is printed
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr, flush=True)
        os._exit(INTERRUPTED)  # without waiting for any thread


def _show(progress: Progress, until: Event) -> None:
    if until.wait(QUIET_SECONDS) or not sys.stderr.isatty():
        return
    from rich import progress as bars
    from rich.console import Console

    columns = bars.TextColumn("{task.description}"), bars.BarColumn(), bars.TimeElapsedColumn()
    with bars.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(progress.stage, total=None)
        while not until.wait(0.1):
            bar.tasks[0].total = None if progress.fraction is None else 1
            bar.update(task, description=progress.stage, completed=progress.fraction or 0)
