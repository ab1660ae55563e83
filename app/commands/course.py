"""Commands for a teacher and a class: lessons, homework and grading."""

import os
import sys
from pathlib import Path
from textwrap import fill
from typing import Annotated

import numpy as np
import typer
from msgspec.json import encode

from valuecraft import options as o
from valuecraft.agents.analysis.scorecard import Scorecard
from valuecraft.agents.estimate import Estimate
from valuecraft.agents.planners.options import SolverOptions
from valuecraft.agents.solve import Solution
from valuecraft.levels import files
from valuecraft.levels.catalog import Catalog
from valuecraft.progress import with_progress
from valuecraft.viewer.sim.solved import Solved
from valuecraft.world.errors import InputError
from valuecraft.world.graph import Graph
from valuecraft.world.text import printable

TaskName = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="value-iteration, policy-evaluation, policy-iteration or q-learning."
    ),
]
WATCHED = "aima"  # which, with a discount, shows every usual mistake


def give_lesson(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(help="A name, a number or a file.")] = None,
    step: Annotated[int, typer.Option(min=1, help="Begin at this one.")] = 1,
    present: o.Present = False,
    script: Annotated[bool, typer.Option("--script", help="Print the captions instead.")] = False,
    copy: Annotated[
        Path | None, typer.Option("--output", "-o", help="Copy it, to change it.")
    ] = None,
) -> None:
    """Give a lesson in the window. With no name, list them."""
    from valuecraft.teaching import course

    if name is None:
        for number, (known, title) in enumerate(
            zip(course.bundled(), course.titles().values(), strict=True), 1
        ):
            print(f"{number}  {known:13} {title}")
    elif copy:
        files.check_new(copy, replace=False)
        course.copy_lesson(course.find_lesson(name), copy, context.obj)
        print(printable(f"Saved {copy}. Give it with: valuecraft lesson {copy}"))
    else:
        _give(course.find_lesson(name), context.obj, step, present, script)


def _give(file: Path, catalog: Catalog, step: int, present: bool, script: bool) -> None:
    from valuecraft.showing import show
    from valuecraft.teaching.lesson import read_lesson
    from valuecraft.viewer.sim import lecturing, slides
    from valuecraft.viewer.sim.state import Viewer

    lesson = with_progress(lambda _: read_lesson(file, catalog))
    if step > len(lesson.steps):
        raise InputError(f"--step can't be {step}. This lesson has {len(lesson.steps)}.")
    slide = with_progress(lambda _: slides.prepare(lesson, step - 1, with_figure=not script))
    viewer = Viewer(slide.lab.solved, catalog)
    viewer.presenting = present
    lecturing.enact(viewer, slide)
    if not script:
        show(viewer, "Here are the lesson's captions.")
    print(lesson.title)
    for place in range(len(lesson.steps)):
        lecturing.enact(viewer, slide := slides.prepare(lesson, place, with_figure=False))
        words = "Predict: " * slide.step.asks + lecturing.words(viewer, slide)
        print("\n" + fill(words, 96, initial_indent=f"{place + 1:2}. ", subsequent_indent="    "))


def write_homework(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Write the starter files. None that is there already is touched."""
    from valuecraft.teaching.homework import hand_out

    for file, written in hand_out(folder).items():
        print(printable(f"Wrote {file}" if written else f"Left {file} as it is"))
    print(printable(f"Begin with {folder / 'README.txt'}"))


def grade_homework(
    file: Annotated[Path, typer.Argument(metavar="FILE|DIR", help="A folder gives a CSV.")],
    task: TaskName = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="A .csv file.")] = None,
    force: o.Force = False,
    json: o.Json = False,
) -> None:
    """Check homework, and name the mistake. It runs the code, with your rights."""
    from valuecraft.teaching import grading, verdicts

    wanted, is_folder = task and grading.task_named(task), os.path.isdir(file)  # noqa: PTH112
    if output:
        files.check_new(output, force, (".csv",))
    found = with_progress(
        lambda progress: (
            grading.grade_folder(file, wanted or None, progress.reach)
            if is_folder
            else grading.grade_file(file, wanted or None)
        ),
        "Grading",
    )
    if output:
        files.save(output, verdicts.as_csv(found).encode("utf-8-sig"))  # Excel needs the mark
    if json:
        sys.stdout.buffer.write(encode(verdicts.as_json(found)) + b"\n")
    elif output:
        print(
            printable(
                f"Saved {output}: {sum(each.passed for each in found)} of {len(found)} passed."
            )
        )
    elif is_folder:
        sys.stdout.buffer.write(verdicts.as_csv(found).encode())
    else:
        print(*map(verdicts.as_text, found), sep="\n\n")


def watch_homework(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Your value_iteration.py.")],
    level: Annotated[str | None, typer.Argument(metavar="LEVEL")] = None,
    task: TaskName = None,
    sweeps: o.Sweeps = None,
    gamma: o.Gamma = None,
    slip: o.Slip = None,
    step_reward: o.StepReward = None,
) -> None:
    """Let your own values steer the Creeper. Wrong blocks are red."""
    from valuecraft.showing import show
    from valuecraft.teaching import grading
    from valuecraft.terminal import print_marked
    from valuecraft.viewer.sim.state import Viewer

    if level is None:
        context.params |= {"level": WATCHED, "gamma": 0.9 if gamma is None else gamma}
    world = o.world_of(context)
    mdp = world.mdp
    enough = int(Graph.of(mdp).to_goal.steps.max()) + 3
    values, right = with_progress(
        lambda _: grading.values_of(file, task, mdp, enough if sweeps is None else sweeps),
        "Running",
    )
    card = Scorecard(Solution(mdp, SolverOptions(), Estimate(np.array(values))), right)
    viewer = Viewer(Solved.of(world), context.obj)
    viewer.handed_in, viewer.locked = card, True
    show(viewer, "Here are your values.")
    print_marked(world, card, context.obj)
