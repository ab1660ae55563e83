"""Commands that show a level, in the window or in a file."""

import io
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from valuecraft import options as o
from valuecraft.agents.analysis.explanations import notes
from valuecraft.agents.solve import run_planner
from valuecraft.levels.catalog import DEFAULT_LEVEL
from valuecraft.levels.files import check_suffix, save
from valuecraft.levels.schema import checked_rules
from valuecraft.progress import Progress, progress_bar, with_progress
from valuecraft.world.errors import InputError
from valuecraft.world.text import printable

PLOTS = ("values", "start-value", "convergence", "learning")


def open_window(
    context: typer.Context,
    level: o.LevelName = DEFAULT_LEVEL,
    paused: Annotated[bool, typer.Option("--paused", help="Wait before the first move.")] = False,
    present: o.Present = False,
    overlay: o.Overlay = None,
    method: o.AnyMethod = None,
    policy: o.Policy = None,
    init: o.Init = "zero",
    seed: Annotated[int | None, typer.Option(min=0, help="Repeat the same slips and ties.")] = None,
    episodes: o.Episodes = None,
    alpha: o.Alpha = None,
    epsilon: o.Epsilon = None,
    max_steps: o.MaxSteps = None,
    planning_steps: o.PlanningSteps = None,
    gamma: o.Gamma = None,
    slip: o.Slip = None,
    step_reward: o.StepReward = None,
) -> None:
    """Open a level in the window."""
    from valuecraft.showing import show
    from valuecraft.viewer.sim import modes
    from valuecraft.viewer.sim.practice import Practice
    from valuecraft.viewer.sim.state import Viewer

    overlays, learner_options = o.overlays_named(overlay), o.practice_of(context)
    world, solver_options, solved = with_progress(partial(o.solved_of, context))
    viewer = Viewer(solved, context.obj, overlays, seed=seed, solver_options=solver_options)
    viewer.playback.paused, viewer.presenting = paused, present
    if solver_options.method != "auto":
        modes.to_lab(viewer).playing = not paused
    if learner_options:
        with progress_bar("Learning"):
            modes.start_learning(viewer, Practice(solved, learner_options))
    show(viewer, "Here is the solved map; `render` draws the 3D view to a file.")

    from valuecraft.terminal import print_solved

    solution = (
        solved.solution
        if solved.solution.converged and solver_options.method == "auto"
        else run_planner(world.mdp, solver_options)
    )
    print_solved(world, solution, notes(solution), context.obj)


def render_level(
    context: typer.Context,
    output: Annotated[Path, typer.Option("--output", "-o", help="A .png, .gif or .mp4 file.")],
    level: o.LevelName = DEFAULT_LEVEL,
    overlay: o.Overlay = None,
    size: Annotated[str, typer.Option(metavar="WxH", help="In pixels.")] = "1280x720",
    present: o.Present = False,
    method: o.AnyMethod = None,
    policy: o.Policy = None,
    init: o.Init = "zero",
    seed: o.Seed = 0,
    sweeps: o.Sweeps = None,
    episodes: o.Episodes = None,
    alpha: o.Alpha = None,
    epsilon: o.Epsilon = None,
    max_steps: o.MaxSteps = None,
    planning_steps: o.PlanningSteps = None,
    gamma: o.Gamma = None,
    slip: o.Slip = None,
    step_reward: o.StepReward = None,
) -> None:
    """Draw the 3D view to a file. With a method, a film shows its sweeps."""
    from valuecraft.viewer.export import export
    from valuecraft.viewer.sim import modes
    from valuecraft.viewer.sim.practice import Practice
    from valuecraft.viewer.sim.state import Viewer

    overlays, pixels = o.overlays_named(overlay), o.size_of(size)
    learner_options = o.practice_of(context)
    world, solver_options, solved = with_progress(partial(o.solved_of, context))
    if not solved.solution.converged:
        # This raises, if what was asked for has no answer.
        run_planner(world.mdp, solver_options, sweeps)
    viewer = Viewer(solved, context.obj, overlays, pixels, seed, solver_options)
    viewer.presenting = present
    with progress_bar("Drawing"):
        if learner_options:
            modes.start_learning(viewer, Practice(solved, learner_options))
        export(viewer, output, sweeps)
    print(f"Saved {printable(str(output))}")


def plot_level(
    context: typer.Context,
    output: Annotated[Path, typer.Option("--output", "-o", help="A .png, .svg or .pdf file.")],
    level: o.LevelName = DEFAULT_LEVEL,
    kind: Annotated[str, typer.Option(metavar="|".join(PLOTS), help="What to draw.")] = "values",
    gammas: Annotated[
        str | None, typer.Option(metavar="LIST", help="Maps side by side, such as 0.5,0.9,0.99.")
    ] = None,
    method: Annotated[
        str | None, typer.Option(metavar="NAME|LIST", help="A planner; or learners, to compare.")
    ] = None,
    policy: o.Policy = None,
    init: o.Init = "zero",
    seed: o.Seed = 0,
    sweeps: o.Sweeps = None,
    seeds: Annotated[int, typer.Option(min=1, max=1000, help="Runs of each learner.")] = 30,
    episodes: o.Episodes = None,
    alpha: o.Alpha = None,
    epsilon: o.Epsilon = None,
    final_alpha: o.FinalAlpha = None,
    final_epsilon: o.FinalEpsilon = None,
    max_steps: o.MaxSteps = None,
    planning_steps: Annotated[
        str | None, typer.Option(metavar="LIST", help="A Dyna-Q for each, such as 0,5,50.")
    ] = None,
    gamma: o.Gamma = None,
    slip: o.Slip = None,
    step_reward: o.StepReward = None,
) -> None:
    """Draw a flat figure for a slide."""
    if kind not in PLOTS:
        raise InputError(f"--kind can't be {kind!r}. Give one of: {', '.join(PLOTS)}.")
    learns = o.wants_to_learn(context) or kind == "learning"
    if learns and (kind not in ("values", "learning") or gammas or policy or sweeps is not None):
        raise InputError("Learning curves take no other --kind, --gammas, --policy or --sweeps.")
    if not learns and kind != "values" and (gammas, method, policy, sweeps) != (None,) * 4:
        raise InputError("--gammas, --method, --policy and --sweeps go only with --kind values.")
    listed = [o.parse_number(text) for text in o.words(gammas)]

    def work(progress: Progress) -> bytes:
        from valuecraft.viewer.flat import curves, maps, plots

        world = o.world_of(context)
        worlds = [world.with_rules(**checked_rules({"gamma": each})) for each in listed] or [world]
        progress.begin("Learning" if learns else "Solving and drawing")
        with plots.drawing(picture := io.BytesIO(), output.suffix) as figure:
            if learns:
                compared = o.curves_of(context)
                curves.learning_curves(figure, world, compared, seeds, progress.reach)
            elif kind == "values":
                solver_options = o.solver_options_of(context, world)
                maps.heat_maps(
                    figure, world, [run_planner(w.mdp, solver_options, sweeps) for w in worlds]
                )
            elif kind == "start-value":
                plots.value_against_gamma(figure, world)
            else:
                plots.convergence(figure, world, o.solver_options_of(context, world).init, seed)
        return picture.getvalue()

    check_suffix(output, (".png", ".svg", ".pdf"))
    save(output, with_progress(work))
    print(f"Saved {printable(str(output))}")
