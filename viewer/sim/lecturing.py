"""Giving a lesson: going from step to step, and the words that go with the scene."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from valuecraft.levels.source import Source
from valuecraft.teaching import captions
from valuecraft.teaching.lesson import Lesson, read_lesson
from valuecraft.viewer.background import in_background
from valuecraft.viewer.hud.readings import odds_from
from valuecraft.viewer.sim import filing, modes, slides
from valuecraft.viewer.sim.playback import SPEEDS
from valuecraft.viewer.sim.practice import PACES
from valuecraft.viewer.sim.slides import Slide
from valuecraft.viewer.sim.state import Viewer
from valuecraft.world.errors import ValuecraftError


def open_lesson(viewer: Viewer, file: Path) -> None:
    viewer.dialog = None
    _prepare(viewer, file, 0)


def turn(viewer: Viewer, by: int) -> None:
    """Presses count even while the next step is still being prepared."""
    if slide := viewer.slide:
        place = (viewer.coming[0] if viewer.coming else slide.place) + by
        if place >= 0:
            _prepare(viewer, slide.lesson.file, place, slide.lesson)


def close_lesson(viewer: Viewer) -> None:
    viewer.slide = viewer.coming = None
    viewer.slim = viewer.keeps_the_answer_back = False


def _prepare(viewer: Viewer, file: Path, place: int, known: Lesson | None = None) -> None:
    def work() -> Slide:
        is_current = known and Source.read(file).text == known.text
        lesson = known if known and is_current else read_lesson(file, viewer.picker.catalog)
        if place >= len(lesson.steps) and viewer.slide and viewer.slide.is_last_of(lesson):
            raise ValuecraftError("That was the last step.")
        return slides.prepare(lesson, min(place, len(lesson.steps) - 1))

    viewer.coming = place, in_background(work)


def keep_up(viewer: Viewer) -> None:
    if viewer.coming and viewer.coming[1].done() and not (viewer.question or viewer.editor.stroke):
        (_, job), viewer.coming = viewer.coming, None
        try:
            filing.leave(viewer, partial(enact, viewer, job.result()))
            slides.draw_ahead(job.result())
        except ValuecraftError as error:
            viewer.say(str(error))


def enact(viewer: Viewer, slide: Slide) -> None:
    step = slide.step
    viewer.mode = "lab" if step.sliders else "watch"
    viewer.show(slide.lab)
    viewer.slide, viewer.slim, viewer.overlays = slide, True, set(step.overlays)
    viewer.keeps_the_answer_back = step.asks
    viewer.ledger_open, viewer.pinned = step.ledger, step.pinned
    viewer.rig.orbit = viewer.rig.wanted = replace(viewer.rig.home, **step.camera)
    viewer.playback.speed = min(SPEEDS, key=lambda speed: abs(speed - step.speed))
    if practice := slide.practice:
        modes.start_learning(viewer, practice)
        practice.pace = min(
            PACES, key=lambda pace: (abs(pace.hurries - step.hurry), abs(pace.speed - step.speed))
        )
        if step.steer:
            practice.toggle_steering()
    elif visit := viewer.solution.estimate.visit:
        viewer.start_from(visit[0])
    if step.start is not None:
        viewer.start_from(step.start)
    viewer.lab.playing = step.play and viewer.lab.timeline is not None
    viewer.playback.paused = step.paused or step.asks or viewer.lab.playing
    if step.crowd:
        viewer.toggle_crowd()


def words(viewer: Viewer, slide: Slide) -> str:
    start, practice = viewer.playback.episode.start, viewer.practice
    scene = captions.Scene(
        viewer.world,
        viewer.solution,
        viewer.lab.solved.solution,
        start,
        partial(odds_from, viewer.solution, start),
        practice.runner.at.episode if practice else 0,
        practice.mean_return if practice else 0,
    )
    return captions.fill(slide.step.words, scene)
