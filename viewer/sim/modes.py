"""Going from one mode to another, and what each leaves behind."""

from random import getrandbits

from valuecraft.agents.learners.options import LearnerOptions
from valuecraft.agents.planners.options import SolverOptions
from valuecraft.viewer.sim.chase import Chase
from valuecraft.viewer.sim.lab import Lab
from valuecraft.viewer.sim.practice import Practice
from valuecraft.viewer.sim.solved import Solved
from valuecraft.viewer.sim.state import Mode, Viewer
from valuecraft.world.errors import InputError


def toggle_mode(viewer: Viewer, mode: Mode) -> None:
    leaving, viewer.slim = viewer.mode == mode and not viewer.slim, False
    stop_chasing(viewer)
    if mode == "learn" and not leaving:
        _learn(viewer)
        return
    if mode != "edit":
        stop_learning(viewer)
    viewer.mode = mode if not leaving else "learn" if viewer.practice else "watch"
    viewer.hovered = viewer.editor.aim = viewer.editor.stroke = None
    if viewer.mode != "edit":
        viewer.overlays -= {"changes"}
    if viewer.mode == "chase":
        viewer.catch_up()
        viewer.chase, viewer.playback.paused = Chase(viewer.world), False
        viewer.lab.choose("auto")
        viewer.start_from(viewer.playback.world.mdp.start)


def to_lab(viewer: Viewer) -> Lab:
    """Open the lab, and have the Creeper wait while the planner works."""
    stop_chasing(viewer)
    stop_learning(viewer)
    viewer.mode = viewer.mode if viewer.slim and viewer.mode == "watch" else "lab"
    viewer.playback.paused = True
    return viewer.lab


def start_learning(viewer: Viewer, practice: Practice) -> None:
    stop_chasing(viewer)
    viewer.practice, viewer.mode, viewer.editor.aim = practice, "learn", None
    viewer.lab.choose("auto")
    viewer.catch_up()
    viewer.start_from(viewer.world.mdp.start)


def _learn(viewer: Viewer, learner_options: LearnerOptions | None = None) -> None:
    """With no training, it goes on from where it left off."""
    stop_chasing(viewer)
    viewer.catch_up()
    earlier = None if learner_options else viewer.practice or viewer.set_aside
    usual = LearnerOptions(episodes=0, seed=getrandbits(32) if viewer.seed is None else viewer.seed)
    try:
        start_learning(viewer, earlier or Practice(viewer.lab.solved, learner_options or usual))
    except InputError as error:
        viewer.say(str(error))


def stop_learning(viewer: Viewer) -> None:
    if viewer.practice:
        viewer.practice, viewer.set_aside = None, viewer.practice
        viewer.playback.driver, viewer.playback.speed = None, 1.0
        viewer.overlays -= {"errors", "visits"}
        viewer.start_from(viewer.playback.episode.start)


def stop_chasing(viewer: Viewer) -> None:
    if viewer.chase:
        viewer.chase, viewer.mode = None, "watch"


def back_out(viewer: Viewer) -> None:
    if viewer.dialog or viewer.question:
        viewer.dialog = viewer.question = None
    elif viewer.is_building:
        toggle_mode(viewer, viewer.mode)
    else:
        viewer.presenting = False


def switch_to(viewer: Viewer, solved: Solved) -> None:
    old, practice = viewer.playback, viewer.practice
    viewer.show(Lab(solved, SolverOptions()))
    viewer.coming = None
    viewer.playback.paused = old.paused
    if practice:
        _learn(viewer, practice.learner_options)
    else:
        viewer.playback.speed = old.speed
