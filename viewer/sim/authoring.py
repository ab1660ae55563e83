"""Saving the scene as a step of a lesson."""

import os
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from valuecraft.levels import files
from valuecraft.levels.policies import NAMED_POLICIES, write_policy
from valuecraft.levels.reader import name_of
from valuecraft.teaching import course
from valuecraft.teaching.lesson import OVERLAYS
from valuecraft.viewer.sim.picker import own_folder
from valuecraft.viewer.sim.state import Viewer
from valuecraft.world.errors import InputError
from valuecraft.world.level import VARIABLE_RULES

CAPTION = "The start is worth {value}."


def save_step(viewer: Viewer) -> None:
    """At the end of the open lesson if it is the user's own, and otherwise of my-lesson.toml."""
    file = own_folder() / "my-lesson.toml"
    if viewer.slide and not course.is_bundled(viewer.slide.lesson.file):
        file = viewer.slide.lesson.file
    try:
        files.make_folder(file.parent)
        course.append_step(
            file, {"caption": CAPTION, "level": _level(viewer, file), **_scene(viewer)}
        )
    except InputError as error:
        viewer.say(f"The step was not saved. {error}")
    else:
        viewer.say(f"Added a step to {file.absolute()}. Open it to write the caption.")


def _level(viewer: Viewer, lesson: Path) -> str:
    """A level that is not in a file, just as it is on screen, is saved beside the lesson."""
    document = viewer.document
    file = None if document.unsaved or document.is_gone or viewer.chase else document.file
    if file and viewer.picker.catalog.is_bundled(file):
        return name_of(file)
    if file is None:
        file = files.unused_name(lesson.with_name(f"{lesson.stem}-level.toml"))
        files.save(file, document.encoded(viewer.history.level))
    same_drive = file.resolve().anchor == lesson.resolve().anchor
    near = (
        os.path.relpath(file.resolve(), lesson.resolve().parent) if same_drive else file.resolve()
    )
    return Path(near).as_posix()


def _scene(viewer: Viewer) -> dict[str, Any]:
    world, playback, home = viewer.world, viewer.playback, asdict(viewer.rig.home)
    keys: dict[str, Any] = {rule: getattr(viewer.lab.tuning.rules, rule) for rule in VARIABLE_RULES}
    keys |= _method(viewer) | {"overlays": [name for name in OVERLAYS if name in viewer.overlays]}
    orbit = asdict(replace(viewer.rig.wanted, yaw=viewer.rig.wanted.yaw % 360))
    start, pinned = playback.episode.start, viewer.pinned
    if_set = {
        "camera": {key: round(value, 2) for key, value in orbit.items() if value != home[key]},
        "start": start != world.mdp.start and "{},{},{}".format(*world.cell(start)),
        "equation": viewer.writes_out if pinned is None else "{},{},{}".format(*world.cell(pinned)),
        "speed": playback.speed != 1 and playback.speed,
        "paused": playback.paused and not viewer.lab.playing,
        "sliders": viewer.lab_open,
        "ledger": viewer.ledger_open,
        "crowd": viewer.crowd is not None,
        "play": viewer.lab.playing,
        "hurry": viewer.practice and viewer.practice.pace.hurries,
        "steer": viewer.practice and viewer.practice.steering,
    }
    return keys | {key: value for key, value in if_set.items() if value}


def _method(viewer: Viewer) -> dict[str, Any]:
    lab, practice = viewer.lab, viewer.practice
    if practice:
        dials = {name: getattr(practice.learner_options, name) for name in practice.dials}
        episodes = min(practice.runner.at.episode, 1_000_000)
        return {"method": practice.method, "episodes": episodes, **dials, "seed": practice.seed}
    if lab.timeline is None:
        return {}
    keys: dict[str, Any] = {"method": lab.options.method, "sweeps": lab.timeline.place}
    if lab.options.init != "zero" or lab.options.seed:
        keys |= {"init": lab.options.init, "seed": lab.options.seed}
    if lab.options.policy is not None:
        is_named = lab.policy_name in NAMED_POLICIES
        keys["policy"] = (
            lab.policy_name if is_named else write_policy(viewer.world, lab.options.policy)
        )
    return keys
