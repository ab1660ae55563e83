"""`valuecraft render`: the 3D view as a picture or a film."""

from pathlib import Path
from typing import Annotated

import typer

from valuecraft import options as o
from valuecraft.agents.solve import run_planner
from valuecraft.levels.catalog import DEFAULT_LEVEL
from valuecraft.method_choice import MethodChoice
from valuecraft.progress import progress_bar, with_progress
from valuecraft.world.text import printable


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
    from valuecraft.viewer.sim.solved import Solved
    from valuecraft.viewer.sim.state import Viewer

    choice = MethodChoice(
        method=method,
        seed=seed,
        policy=policy,
        init=init,
        sweeps=sweeps,
        episodes=episodes,
        alpha=alpha,
        epsilon=epsilon,
        max_steps=max_steps,
        planning_steps=planning_steps,
    )
    overlays, pixels = o.overlays_named(overlay), o.size_of(size)
    learner_options = choice.learner_to_show(overlays)
    world = with_progress(lambda _: o.load_world(context.obj, level, gamma, slip, step_reward))
    solver_options = choice.solver_options(world)
    solved = with_progress(lambda _: Solved.of(world), "Solving")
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
