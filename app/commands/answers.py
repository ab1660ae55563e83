"""Commands that print an answer."""

import sys
from typing import Annotated

import typer

from valuecraft import api
from valuecraft import options as o
from valuecraft.agents.analysis.breakpoints import Breakpoint
from valuecraft.agents.analysis.explanations import notes
from valuecraft.agents.analysis.scorecard import Scorecard
from valuecraft.agents.learners.options import LearnerOptions
from valuecraft.agents.learners.runner import Runner
from valuecraft.agents.learners.table import LEARNERS
from valuecraft.agents.learners.train import Learned, train
from valuecraft.agents.planners.options import SolverOptions
from valuecraft.agents.solve import Solution, run_planner
from valuecraft.levels.catalog import DEFAULT_LEVEL
from valuecraft.progress import Progress, with_progress
from valuecraft.world.errors import InputError
from valuecraft.world.world import World


def solve_level(
    context: typer.Context,
    level: o.LevelName = DEFAULT_LEVEL,
    method: o.Method = None,
    policy: o.Policy = None,
    init: o.Init = "zero",
    seed: o.Seed = 0,
    sweeps: o.Sweeps = None,
    tol: Annotated[float, o.number_option("How far a value may be from the true one.")] = 1e-6,
    json: o.Json = False,
    gamma: o.Gamma = None,
    slip: o.Slip = None,
    step_reward: o.StepReward = None,
) -> None:
    """Print a level's values, policy and odds."""
    if method in LEARNERS:
        raise InputError(f"{method} is a learner. Use the command: learn LEVEL --method {method}")

    def work(progress: Progress) -> tuple[World, Solution, list[str]]:
        world = o.world_of(context)
        progress.begin("Solving")
        solution = run_planner(
            world.mdp, o.solver_options_of(context, world), sweeps, progress.watch
        )
        progress.begin("Working out the odds")
        return world, solution, notes(solution)

    answer = with_progress(work)
    if json:
        from valuecraft.report import solution_json

        sys.stdout.buffer.writelines(solution_json(*answer))
    else:
        from valuecraft.terminal import print_solved

        print_solved(*answer, context.obj)


def learn_level(
    context: typer.Context,
    level: o.LevelName = DEFAULT_LEVEL,
    method: o.Learners = LearnerOptions.method,
    episodes: o.Episodes = LearnerOptions.episodes,
    alpha: o.Alpha = None,
    epsilon: o.Epsilon = None,
    final_alpha: o.FinalAlpha = None,
    final_epsilon: o.FinalEpsilon = None,
    max_steps: o.MaxSteps = None,
    planning_steps: o.PlanningSteps = LearnerOptions.planning_steps,
    seed: o.Seed = 0,
    json: o.Json = False,
    gamma: o.Gamma = None,
    slip: o.Slip = None,
    step_reward: o.StepReward = None,
) -> None:
    """Learn by trial and error, and compare with the exact answer.

    Left out, α falls from 0.5 to 0.002, and ε from 1 to 0.1.
    """
    learner_options = o.learner_options_of(context)

    def work(progress: Progress) -> tuple[World, Learned, Scorecard, list[str]]:
        world = o.world_of(context)
        progress.begin("Solving")
        exact = run_planner(world.mdp, SolverOptions(), watch=progress.watch)
        progress.begin("Learning")
        runner = Runner(world.mdp, learner_options)
        learned = Learned.of(runner, train(runner, progress.reach))
        return world, learned, Scorecard(learned, exact), notes(learned)

    answer = with_progress(work)
    if json:
        from valuecraft.report import learned_json

        sys.stdout.buffer.writelines(learned_json(*answer))
    else:
        from valuecraft.terminal import print_learned

        print_learned(*answer, context.obj)


def vary_rule(
    context: typer.Context,
    level: o.LevelName,
    rule: Annotated[str, typer.Argument(metavar="gamma|slip|step-reward")],
    low: Annotated[
        float | None, o.number_option("Default: 0, or -2 for a reward.", "--from")
    ] = None,
    high: Annotated[float | None, o.number_option("Default: 1, or 0 for a reward.", "--to")] = None,
    json: o.Json = False,
    gamma: o.Gamma = None,
    slip: o.Slip = None,
    step_reward: o.StepReward = None,
) -> None:
    """Find where the optimal policy changes."""
    usual = (-2.0, 0.0) if "reward" in rule else (0.0, 1.0)
    ends = usual[0] if low is None else low, usual[1] if high is None else high
    world = o.world_of(context)

    def work(progress: Progress) -> list[Breakpoint]:
        progress.begin("Searching")
        return api.vary(world, rule, *ends, progress.reach)

    found = with_progress(work)
    if json:
        from valuecraft.report import breakpoints_json

        sys.stdout.buffer.write(breakpoints_json(world, rule, ends, found))
    else:
        from valuecraft.terminal import print_breakpoints

        print_breakpoints(world, rule, ends, found)
