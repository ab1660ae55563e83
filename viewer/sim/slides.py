"""One step of a lesson, made ready to be shown. This work goes on in the background."""

import io
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import lru_cache

from PIL import Image

from valuecraft.agents.learners.options import LearnerOptions
from valuecraft.teaching.lesson import Lesson, Step
from valuecraft.viewer.background import in_background
from valuecraft.viewer.sim.lab import Lab
from valuecraft.viewer.sim.practice import USUAL, Practice
from valuecraft.viewer.sim.solved import Solved

SEEDS, EPISODES = 30, 500  # for a figure of learning curves


@dataclass(frozen=True, eq=False)
class Slide:
    lesson: Lesson
    place: int
    lab: Lab
    practice: Practice | None
    figure: Image.Image | None

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.place]

    def is_last_of(self, lesson: Lesson) -> bool:
        return self.place >= len(lesson.steps) - 1


def prepare(lesson: Lesson, place: int, with_figure: bool = True) -> Slide:
    step = lesson.steps[place]
    lab = Lab(Solved.of(step.world), step.solver_options)
    if lab.timeline:
        lab.timeline.forward(step.sweeps)
    if step.figure:
        return Slide(lesson, place, lab, None, _drawing(step).result() if with_figure else None)
    return Slide(
        lesson,
        place,
        lab,
        Practice(lab.solved, step.learner_options) if step.learner_options else None,
        None,
    )


def draw_ahead(slide: Slide) -> None:
    """A figure takes seconds, so it is begun a step early."""
    for step in slide.lesson.steps[slide.place + 1 :][:1]:
        if step.figure:
            _drawing(step)


@lru_cache(maxsize=4)
def _drawing(step: Step) -> Future[Image.Image]:
    return in_background(lambda: _figure(step))


def _figure(step: Step) -> Image.Image:
    from valuecraft.viewer.flat import curves, plots

    with plots.drawing(picture := io.BytesIO(), ".png") as figure:
        if step.figure == "convergence":
            plots.convergence(
                figure, step.world, step.solver_options.init, step.solver_options.seed
            )
        elif step.figure == "start-value":
            plots.value_against_gamma(figure, step.world)
        else:
            given = step.learner_options or LearnerOptions(episodes=0)
            rates = {name: usual for name, usual in USUAL.items() if getattr(given, name) is None}
            learner_options = replace(given, episodes=given.episodes or EPISODES, **rates)  # type: ignore[arg-type]
            methods = dict.fromkeys(("q-learning", "sarsa", learner_options.method))
            compared = [replace(learner_options, method=method) for method in methods]
            curves.learning_curves(figure, step.world, compared, SEEDS, lambda share: None)
    return Image.open(picture).convert("RGBA")
