"""`valuecraft plot`: flat figures."""

import io
from pathlib import Path
from typing import Annotated

import typer

from valuecraft import options as o
from valuecraft.agents.solve import run_planner
from valuecraft.levels.catalog import DEFAULT_LEVEL
from valuecraft.levels.files import check_suffix, save
from valuecraft.levels.schema import checked_rules
from valuecraft.method_choice import MethodChoice
from valuecraft.progress import Progress, with_progress
from valuecraft.world.errors import InputError
from valuecraft.world.text import printable

PLOTS = ("values", "start-value", "convergence", "learning")


def plot_level(
    context: typer.Context,
    output: Annotated[Path, typer.Option("--output", "-o", help="A .png, .svg or .pdf file.")],
    level: o.LevelName = DEFAULT_LEVEL,
    kind: Annotated[str, typer.Option(metavar="|".join(PLOTS), help="What to draw.")] = "values",
    gammas: Annotated[
        str | None, typer.Option(metavar="LIST", help="Maps side by side, such as 0.5,0.9,0.99.")
    ] = None,
    shown: o.Context = None,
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
    sees: Annotated[
        str | None, typer.Option(metavar="LIST", help="What learners are told: state,position.")
    ] = None,
    gamma: o.Gamma = None,
    slip: o.Slip = None,
    step_reward: o.StepReward = None,
) -> None:
    """Draw a flat figure for a slide."""
    if kind not in PLOTS:
        raise InputError(f"--kind can't be {kind!r}. Give one of: {', '.join(PLOTS)}.")
    choice = MethodChoice(
        method=method,
        seed=seed,
        policy=policy,
        init=init,
        sweeps=sweeps,
        episodes=episodes,
        alpha=alpha,
        epsilon=epsilon,
        final_alpha=final_alpha,
        final_epsilon=final_epsilon,
        max_steps=max_steps,
        planning_steps=planning_steps,
        sees=sees,
    )
    learns = choice.wants_to_learn() or kind == "learning"
    if learns and (kind not in ("values", "learning") or gammas or policy or sweeps is not None):
        raise InputError("Learning curves take no other --kind, --gammas, --policy or --sweeps.")
    if not learns and kind != "values" and (gammas, method, policy, sweeps) != (None,) * 4:
        raise InputError("--gammas, --method, --policy and --sweeps go only with --kind values.")
    if shown and (learns or kind != "values"):
        raise InputError("--context goes only with maps of a planner's values.")
    listed = [o.parse_number(text) for text in o.words(gammas)]

    def work(progress: Progress) -> bytes:
        from valuecraft.viewer.flat import curves, maps, plots

        world = o.load_world(context.obj, level, gamma, slip, step_reward)
        worlds = [world.with_rules(**checked_rules({"gamma": each})) for each in listed] or [world]
        contexts = o.contexts_named(world, shown)
        progress.begin("Learning" if learns else "Solving and drawing")
        with plots.drawing(picture := io.BytesIO(), output.suffix) as figure:
            if learns:
                compared = choice.learners_to_compare()
                curves.learning_curves(figure, world, compared, seeds, progress.reach)
            elif kind == "values":
                solver_options = choice.solver_options(world)
                solutions = [run_planner(w.mdp, solver_options, sweeps) for w in worlds]
                maps.heat_maps(figure, world, solutions, contexts)
            elif kind == "start-value":
                plots.value_against_gamma(figure, world)
            else:
                plots.convergence(figure, world, choice.solver_options(world).init, seed)
        return picture.getvalue()

    check_suffix(output, (".png", ".svg", ".pdf"))
    save(output, with_progress(work))
    print(f"Saved {printable(str(output))}")
