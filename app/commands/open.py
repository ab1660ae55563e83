"""`valuecraft open`: a level in the window, or with no display, in the terminal."""

from typing import Annotated

import typer

from valuecraft import options as o
from valuecraft.agents.solve import run_planner
from valuecraft.levels.catalog import DEFAULT_LEVEL
from valuecraft.method_choice import MethodChoice
from valuecraft.progress import with_progress
from valuecraft.teaching.notes import notes_on
from valuecraft.teaching.scene import Scene


def open_window(
    context: typer.Context,
    level: o.LevelName = DEFAULT_LEVEL,
    paused: Annotated[bool, typer.Option("--paused", help="Wait before the first move.")] = False,
    present: o.Present = False,
    overlay: o.Overlay = None,
    shown: o.Context = None,
    method: o.AnyMethod = None,
    policy: o.Policy = None,
    init: o.Init = "zero",
    seed: Annotated[int | None, typer.Option(min=0, help="Repeat the same slips and ties.")] = None,
    episodes: o.Episodes = None,
    alpha: o.Alpha = None,
    epsilon: o.Epsilon = None,
    max_steps: o.MaxSteps = None,
    planning_steps: o.PlanningSteps = None,
    sees: o.Sees = None,
    gamma: o.Gamma = None,
    slip: o.Slip = None,
    step_reward: o.StepReward = None,
) -> None:
    """Open a level in the window."""
    from valuecraft.showing import show
    from valuecraft.viewer.jobs import finish
    from valuecraft.viewer.shell import hosts
    from valuecraft.viewer.sim.simulation import Simulation
    from valuecraft.viewer.sim.staging import stage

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
        sees=sees,
    )
    overlays = o.overlays_named(overlay)
    learner_options = choice.learner_to_show(overlays)
    world = with_progress(lambda _: o.load_world(context.obj, level, gamma, slip, step_reward))
    solver_options = choice.solver_options(world)
    plays = solver_options.method != "auto" and not paused
    first, beside = o.context_and_beside(world, shown)
    scene = Scene(
        world,
        solver_options,
        learner_options,
        seed,
        overlays,
        context=first,
        beside=beside,
        paused=paused,
        play=plays,
    )
    staged = with_progress(
        lambda _: finish(stage(scene)), "Learning" if learner_options else "Solving"
    )
    sim = Simulation(staged, hosts.for_a_window(context.obj))
    sim.display.presenting = present
    show(sim, "Here is the solved map; `render` draws the 3D view to a file.")

    from valuecraft.terminal import print_solved

    solution = staged.solved.solution
    if not solution.converged or solver_options.method != "auto":
        solution = run_planner(world.mdp, solver_options)
    contexts = o.contexts_named(world, shown) or [0]
    print_solved(world, solution, notes_on(world, solution), context.obj, contexts)
