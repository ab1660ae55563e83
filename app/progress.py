"""Long work on the command line: a bar once it has taken a second, and a prompt Ctrl-C."""

import os
import sys
from collections.abc import Callable
from concurrent.futures import Future, wait
from math import log
from typing import TypeVar

from valuecraft.agents.estimate import Estimate
from valuecraft.viewer.background import in_background

QUIET_SECONDS = 1.0
INTERRUPTED = 130

T = TypeVar("T")


class Progress:
    def __init__(self) -> None:
        self.stage = "Reading"
        self.fraction: float | None = None

    def begin(self, stage: str) -> None:
        self.stage, self.fraction = stage, None

    def watch(self, estimate: Estimate) -> None:
        """The error falls by about the same factor each sweep, so its log is a fair measure."""
        if estimate.error_bound:
            self.fraction = min(
                max(log(estimate.error_bound / 100) / log(1e-8), self.fraction or 0), 1
            )


def with_progress(work: Callable[[Progress], T]) -> T:
    """The work runs in a thread, since a long call into a library can't be interrupted."""
    progress = Progress()
    job = in_background(lambda: work(progress))
    try:
        if not wait([job], QUIET_SECONDS).done:
            _show_until_done(job, progress)
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr, flush=True)
        os._exit(INTERRUPTED)  # without waiting for the thread
    return job.result()


def _show_until_done(job: Future[T], progress: Progress) -> None:
    from rich import progress as bars
    from rich.console import Console

    columns = bars.TextColumn("{task.description}"), bars.BarColumn(), bars.TimeElapsedColumn()
    with bars.Progress(
        *columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task(progress.stage, total=None)
        while not wait([job], 0.1).done:
            bar.tasks[0].total = None if progress.fraction is None else 1
            bar.update(task, description=progress.stage, completed=progress.fraction or 0)
