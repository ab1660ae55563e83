"""Moving a timeline on as a job, while the window shows the last moment that is ready."""

from collections.abc import Callable
from math import inf
from typing import Literal, NamedTuple, TypeAlias

from valuecraft.viewer.jobs import Job, Work, Workers
from valuecraft.viewer.sim.search_timeline import SearchMoment, SearchTimeline
from valuecraft.viewer.sim.timeline import Moment, Timeline

AnyTimeline: TypeAlias = Timeline | SearchTimeline
Step = Literal["back", "next_cell", "forward"]  # a timeline's methods

STEPS_PER_SECOND = 1.8  # at first; a long run speeds up as it goes
SHOWN_PER_SECOND = 12  # of faster steps; each moment shown costs a new field and new panels


class _Done(NamedTuple):
    timeline: AnyTimeline
    moment: Moment | SearchMoment
    steps_made: int


class Stepper:
    def __init__(
        self, workers: Workers, timeline: AnyTimeline | None, when_played: Callable[[], object]
    ) -> None:
        self.when_played = when_played
        self.moment = timeline.moment() if timeline else None
        self.playing = False
        self.last_sweep: int | None = None  # where playing stops, if before the end
        self._timeline = timeline  # which only the job moves. None while a new one is made
        self._make_timeline: Callable[[], AnyTimeline] | None = None
        self._destination = 0.0  # the place to run to
        self._steps: list[Step] = []  # that are asked for, and not yet shown
        self._job: Job[_Done] = Job(workers)

    @property
    def is_late(self) -> bool:
        return self._job.is_late

    @property
    def is_at_the_end(self) -> bool:
        return bool(self._timeline and not self._steps and self.moment and self.moment.is_last)

    def clear(self) -> None:
        self._job.cancel()
        self.moment = self._timeline = self._make_timeline = None

    def begin(self, make_timeline: Callable[[], AnyTimeline]) -> None:
        self._destination, self._steps = 0, []
        self._change_to(make_timeline)

    def begin_at_the_same_place(self, make_timeline: Callable[[], AnyTimeline]) -> None:
        """What had been run to its end is run to its end again."""
        if self._timeline and (moment := self.moment):
            self._destination = max(self._destination, moment.place)
            if moment.is_last and moment.place >= max(self._destination, 1):
                self._destination = inf
            if not self.playing:
                cells: list[Step] = ["next_cell"] * moment.cells
                self._steps = cells + self._steps
        self._change_to(make_timeline)

    def _change_to(self, make_timeline: Callable[[], AnyTimeline]) -> None:
        self._job.cancel()
        self._timeline, self._make_timeline = None, make_timeline

    def pause(self) -> None:
        """A new timeline must still be brought to the old one's place."""
        self.playing = False
        if self._timeline:
            self._destination = 0

    def ask_for(self, step: Step) -> None:
        self.pause()
        self._steps.append(step)

    def advance(self, seconds: float) -> None:
        if self._timeline and self.moment:
            place, stride = self.moment.place, 1.0
            if self.playing and not self.is_late:
                rate = STEPS_PER_SECOND * (1 + place / self._timeline.slow_steps)
                self._destination = max(self._destination, place) + seconds * rate
                stride = max(stride, rate / SHOWN_PER_SECOND)
            has_work = bool(self._steps) or (
                self._destination >= place + stride and (self.playing or not self.moment.is_last)
            )
        else:
            has_work = self._make_timeline is not None
        if has_work and not self._job.is_busy:
            work = self._work(self._timeline, self._destination, self._steps.copy())
            self._job.request(work, self._take)

    def _work(
        self, timeline: AnyTimeline | None, destination: float, steps: list[Step]
    ) -> Work[_Done]:
        if timeline is None:
            assert self._make_timeline is not None
            timeline = self._make_timeline()
        # It shows how far it has got now and then, unless steps must be made from a certain place.
        seconds = inf if steps and destination < inf else self._job.workers.patience
        last_sweep = self.last_sweep if self.playing else None
        yield from timeline.run_to(destination, seconds, last_sweep, self.playing)
        for step in steps:
            getattr(timeline, step)()
            yield
        return _Done(timeline, timeline.moment(), len(steps))

    def _take(self, done: _Done) -> None:
        self._timeline, self.moment = done.timeline, done.moment
        del self._steps[: done.steps_made]
        if done.steps_made:
            self._destination = 0
        elif done.timeline.has_stopped and self.playing:
            self.pause()
            self.when_played()
