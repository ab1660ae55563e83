"""`valuecraft open`: a level in the window, or with no display, in the terminal."""

from typing import Annotated

import typer

from valuecraft import options as o
from valuecraft.agents.analysis.explanations import notes
from valuecraft.agents.solve import run_planner
from valuecraft.levels.catalog import DEFAULT_LEVEL
from valuecraft.method_choice import MethodChoice
from valuecraft.progress import progress_bar, with_progress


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
    from valuecraft.viewer.sim.solved import Solved
    from valuecraft.viewer.sim.state import Viewer

    choice = MethodChoice(
        method=method,
        seed=seed,
        policy=policy,
        init=init,
        episodes=episodes,
        alpha=alpha,
        epsilon=epsilon,
        max_steps=max_steps,
        planning_steps=planning_steps,
    )
    overlays = o.overlays_named(overlay)
    learner_options = choice.learner_to_show(overlays)
    world = with_progress(lambda _: o.load_world(context.obj, level, gamma, slip, step_reward))
    solver_options = choice.solver_options(world)
    solved = with_progress(lambda _: Solved.of(world), "Solving")
    viewer = Viewer(solved, context.obj, overlays, seed=seed, solver_options=solver_options)
    viewer.playback.paused, viewer.presenting = paused, present
    if solver_options.method != "auto":
        modes.to_lab(viewer).playing = not paused
    if learner_options:
        with progress_bar("Learning"):
            modes.start_learning(viewer, Practice(solved, learner_options))
    show(viewer, "Here is the solved map; `render` draws the 3D view to a file.")

    from valuecraft.terminal import print_solved

    solution = solved.solution
    if not solution.converged or solver_options.method != "auto":
        solution = run_planner(world.mdp, solver_options)
    print_solved(world, solution, notes(solution), context.obj)
