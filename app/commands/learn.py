"""`valuecraft learn`: a learner's answer, beside the exact one."""

import sys
from typing import Annotated

import typer

from valuecraft import options as o
from valuecraft.agents.analysis.scorecard import Scorecard
from valuecraft.agents.learners.options import LearnerOptions
from valuecraft.agents.learners.runner import Runner
from valuecraft.agents.learners.train import Learned, train
from valuecraft.agents.planners.options import SolverOptions
from valuecraft.agents.solve import run_planner
from valuecraft.levels.catalog import DEFAULT_LEVEL
from valuecraft.progress import Progress, with_progress
from valuecraft.teaching.notes import notes_on
from valuecraft.world.world import World


def learn_level(
    context: typer.Context,
    level: o.LevelName = DEFAULT_LEVEL,
    method: o.Learners = LearnerOptions.method,
    episodes: Annotated[int, o.EPISODES] = LearnerOptions.episodes,
    alpha: o.Alpha = None,
    epsilon: o.Epsilon = None,
    final_alpha: o.FinalAlpha = None,
    final_epsilon: o.FinalEpsilon = None,
    max_steps: o.MaxSteps = None,
    planning_steps: Annotated[int, o.PLANNING_STEPS] = LearnerOptions.planning_steps,
    sees: Annotated[str, typer.Option(help="What it is told: state, or position.")] = "state",
    seed: o.Seed = 0,
    json: o.Json = False,
    gamma: o.Gamma = None,
    slip: o.Slip = None,
    step_reward: o.StepReward = None,
) -> None:
    """Learn by trial and error, and compare with the exact answer.

    Left out, α falls from 0.5 to 0.002, and ε from 1 to 0.1.
    """
    learner_options = LearnerOptions(
        method=method,
        episodes=episodes,
        alpha=alpha,
        epsilon=epsilon,
        seed=seed,
        final_alpha=final_alpha,
        final_epsilon=final_epsilon,
        max_steps=max_steps,
        planning_steps=planning_steps,
        sees=sees,
    )

    def work(progress: Progress) -> tuple[World, Learned, Scorecard, list[str]]:
        world = o.load_world(context.obj, level, gamma, slip, step_reward)
        progress.begin("Solving")
        exact = run_planner(world.mdp, SolverOptions(), watch=progress.watch)
        progress.begin("Learning")
        runner = Runner(world.mdp, learner_options)
        learned = Learned.of(runner, train(runner, progress.reach))
        return world, learned, Scorecard(learned, exact), notes_on(world, learned)

    answer = with_progress(work)
    if json:
        from valuecraft.report import learned_json

        sys.stdout.buffer.writelines(learned_json(*answer))
    else:
        from valuecraft.terminal import print_learned

        print_learned(*answer, context.obj)
