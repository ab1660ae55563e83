"""Long work goes on beside the window, as a job in which the newest request wins.

Work is a generator. At each `yield` it can be paused or given up, and it returns its result.
"""

import atexit
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from functools import partial
from math import inf
from threading import Event, Thread
from time import perf_counter
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np

from valuecraft.world.errors import TOO_LITTLE_MEMORY, ValuecraftError

T = TypeVar("T")
Work: TypeAlias = Generator[None, None, T]

SLICE_SECONDS = 0.004
LATE_SECONDS = 0.25  # after which an old result should no longer pass for the new one


def in_one_step(function: Callable[..., T], *arguments: Any) -> Work[T]:
    yield
    return function(*arguments)


def finish(work: Work[T]) -> T:
    """Do it all, here and now."""
    task = Task(work)
    task.run()
    return task.outcome()


class Task(Generic[T]):
    """One piece of work, as far as it has got."""

    def __init__(self, work: Work[T]) -> None:
        self.work = work
        self.is_over, self.is_wanted = False, True
        self._result: T
        self._error: Exception | None = None

    def step(self) -> None:
        try:
            if self.is_wanted:
                next(self.work)
                return
        except StopIteration as finished:
            self._result = finished.value
        except Exception as error:
            self._error = error
        self.is_over = True

    def run(self, before_each_step: Callable[[], object] = lambda: None) -> None:
        while not self.is_over:
            before_each_step()
            self.step()

    def outcome(self) -> T:
        if self._error:
            raise self._error
        return self._result


class Workers:
    """These do a slice of the work in each frame, so they need no threads."""

    patience = 0.1  # seconds that work should go on for before it shows how far it has got

    def __init__(self) -> None:
        self.busy: list[Job[Any]] = []
        self.complain: Callable[[str], object] | None = None  # about work that has failed

    def start(self, task: Task[Any], is_spare: bool) -> None:
        pass

    @contextmanager
    def frame(self) -> Iterator[None]:
        """Results are handed over before a frame, and work is done after it."""
        self.hand_over()
        yield
        self.work()

    def hand_over(self) -> None:
        for job in self.busy.copy():
            job.hand_over()

    def work(self) -> None:
        deadline = perf_counter() + SLICE_SECONDS
        for job in sorted(self.busy, key=lambda job: job.is_spare):
            while job.task and not job.task.is_over and perf_counter() < deadline:
                job.task.step()


class Threads(Workers):
    """A thread for each job. They hold back during a frame, which would have to share Python."""

    def __init__(self) -> None:
        super().__init__()
        self._between_frames = Event()
        self._threads: list[Thread] = []
        atexit.register(self.stop)  # Python can crash if it ends under a thread in compiled code

    def start(self, task: Task[Any], is_spare: bool) -> None:
        thread = Thread(target=task.run, args=[self._between_frames.wait], daemon=True)
        self._threads = [*filter(Thread.is_alive, self._threads), thread]
        thread.start()

    def stop(self, seconds: float | None = None) -> bool:
        """Give up each job at its next step. Returns whether they all ended in time."""
        for job in self.busy:
            job.cancel()
        self._between_frames.set()
        for thread in self._threads:
            thread.join(seconds)
        return not any(map(Thread.is_alive, self._threads))

    @contextmanager
    def frame(self) -> Iterator[None]:
        self._between_frames.clear()
        try:
            self.hand_over()
            yield
        finally:
            self._between_frames.set()


class AtOnce(Workers):
    """For pictures and films, which wait for everything and so always come out the same."""

    patience = inf

    def start(self, task: Task[Any], is_spare: bool) -> None:
        if not is_spare:
            task.run()


class Job(Generic[T]):
    """It does one piece of work at a time, and keeps the last result. No one waits for a spare."""

    def __init__(self, workers: Workers, is_spare: bool = False) -> None:
        self.workers, self.is_spare = workers, is_spare
        self.result: T | None = None
        self.task: Task[T] | None = None
        self._then: Callable[[T], object] | None = None
        self._next: tuple[Work[T], Callable[[T], object] | None] | None = None
        self._followed: partial[T] | None = None
        self._began = 0.0

    @property
    def is_busy(self) -> bool:
        return self.task is not None

    @property
    def is_late(self) -> bool:
        return self.is_busy and perf_counter() - self._began > LATE_SECONDS

    def request(
        self, work: Work[T], then: Callable[[T], object] | None = None, interrupt: bool = True
    ) -> None:
        """A stream of requests should not `interrupt`, or none of them would ever finish."""
        if interrupt:
            self.cancel()
        self._next = work, then
        if not self.is_busy:
            self._start_next()

    def cancel(self) -> None:
        self._next = None
        if self.task:
            self.task.is_wanted = False

    def follow(self, call: partial[T], is_quick: bool = False) -> T | None:
        """The last result of a call, which is made again whenever its arguments change."""
        if not (self._followed and _is_same(call, self._followed)):
            self._followed = call
            if is_quick:
                self.cancel()
                self.result = call()
            else:
                self.request(in_one_step(call), interrupt=False)
        return self.result

    def hand_over(self) -> None:
        task, then = self.task, self._then
        if task is None or not task.is_over:
            return
        self.task = None
        self.workers.busy.remove(self)
        try:
            if task.is_wanted:
                self.result = task.outcome()
                if then:
                    then(self.result)
        except (ValuecraftError, MemoryError) as error:
            if self.workers.complain is None:
                raise
            self.workers.complain(
                TOO_LITTLE_MEMORY if isinstance(error, MemoryError) else str(error)
            )
        if not self.is_busy:
            self._start_next()

    def _start_next(self) -> None:
        if self._next:
            (work, self._then), self._next = self._next, None
            self.task, self._began = Task(work), perf_counter()
            self.workers.busy.append(self)
            self.workers.start(self.task, self.is_spare)
            self.hand_over()


def _is_same(one: partial[Any], other: partial[Any]) -> bool:
    """Arrays are the same only if they are one and the same."""
    pairs = zip((one.func, *one.args), (other.func, *other.args), strict=False)
    return all(a is b or not (np.ndarray in (type(a), type(b)) or a != b) for a, b in pairs)
