"""The options that the commands share, and how their text is read."""

import re
from dataclasses import fields
from random import getrandbits
from typing import Annotated, Any

import typer

from valuecraft.agents.learners.options import LearnerOptions
from valuecraft.agents.learners.table import LEARNERS
from valuecraft.agents.planners.options import INITS, SolverOptions, method_meant
from valuecraft.agents.planners.table import PLANNERS
from valuecraft.levels.catalog import Catalog
from valuecraft.levels.policies import load_policy
from valuecraft.levels.schema import suggest
from valuecraft.progress import Progress
from valuecraft.teaching.lesson import DEFAULT_OVERLAYS, OVERLAYS
from valuecraft.viewer.sim.solved import Solved
from valuecraft.world.blocks import Cell
from valuecraft.world.errors import InputError
from valuecraft.world.level import VARIABLE_RULES
from valuecraft.world.world import World, build_world

SMALLEST_PICTURE, LARGEST_PICTURE = 64, 4096
PLOTTED_EPISODES = 2000


def parse_number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise typer.BadParameter(f"{text!r} is not a number. Write it like 0.9.") from None


def number_option(about: str, *names: str) -> Any:
    return typer.Option(*names, parser=parse_number, metavar="NUMBER", help=about)


LevelName = Annotated[
    str, typer.Argument(metavar="LEVEL", help="A level file, a Minecraft build or a bundled name.")
]
Gamma = Annotated[float | None, number_option("The discount γ, from 0 to 1.")]
Slip = Annotated[float | None, number_option("The chance of going sideways, from 0 to 1.")]
StepReward = Annotated[float | None, number_option("What each ordinary move pays.")]
Method = Annotated[str | None, typer.Option(metavar="NAME", help=f"One of: {', '.join(PLANNERS)}.")]
AnyMethod = Annotated[
    str | None, typer.Option(metavar="NAME", help=f"One of: {', '.join([*PLANNERS, *LEARNERS])}.")
]
Policy = Annotated[
    str | None,
    typer.Option(metavar="NAME|FILE", help="random, north, east, south, west, or a grid of ^>v<."),
]
Init = Annotated[str, typer.Option(metavar="|".join(INITS), help="The first values or policy.")]
Seed = Annotated[int, typer.Option(min=0, help="Decides all that is left to chance.")]
Sweeps = Annotated[int | None, typer.Option(min=0, help="Stop after this many.")]
Overlay = Annotated[
    list[str] | None,
    typer.Option(
        metavar="LIST",
        help=f"Any of {', '.join(OVERLAYS)}; or none.",
    ),
]
Learners = Annotated[str, typer.Option(metavar="NAME", help=f"One of: {', '.join(LEARNERS)}.")]
Episodes = Annotated[int | None, typer.Option(min=0, help="How many to learn from.")]
Alpha = Annotated[float | None, number_option("A constant learning rate α, from 0 to 1.")]
Epsilon = Annotated[float | None, number_option("A constant chance ε of exploring, from 0 to 1.")]
FinalAlpha = Annotated[float | None, number_option("Let α decay to this.")]
FinalEpsilon = Annotated[float | None, number_option("Let ε decay to this.")]
MaxSteps = Annotated[int | None, typer.Option(min=1, help="Cut each episode after this many.")]
PlanningSteps = Annotated[int | None, typer.Option(min=0, help="Dyna-Q's, after each real step.")]
Present = Annotated[bool, typer.Option("--present", help="Plain and large, for a projector.")]
Feet = Annotated[
    str | None, typer.Option(metavar="X,Y,Z", help="The cell for the feet, from the lowest corner.")
]
Force = Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")]
Json = Annotated[bool, typer.Option("--json", help="Print only JSON, unrounded.")]


def world_of(context: typer.Context) -> World:
    """The command's LEVEL, under the rules that it was given."""
    catalog: Catalog = context.obj
    rules = {rule: context.params.get(rule) for rule in VARIABLE_RULES}
    return build_world(catalog.load(context.params["level"], rules))


def solver_options_of(context: typer.Context, world: World) -> SolverOptions:
    """With no method named, the other options say which is meant."""
    given = context.params
    policy = None if given["policy"] is None else load_policy(world, given["policy"])
    sweeping = given.get("sweeps") is not None or given["init"] != "zero"
    method = method_meant(policy is not None, sweeping)
    if given["method"] not in (None, "auto", *LEARNERS):
        method = given["method"]
        if method not in PLANNERS:
            mend = suggest(method, [*PLANNERS, *LEARNERS], "methods")
            raise InputError(f"There is no method {method!r}. {mend}")
    return SolverOptions(
        method, policy, given["init"], given["seed"] or 0, given.get("tol", SolverOptions.tol)
    )


def learner_options_of(context: typer.Context, **instead: Any) -> LearnerOptions:
    """Of the learning options, those that the command has and the user gave."""
    given = {
        field.name: context.params.get(field.name) for field in fields(LearnerOptions)
    } | instead
    return LearnerOptions(**{name: value for name, value in given.items() if value is not None})


def practice_of(context: typer.Context) -> LearnerOptions | None:
    """What the 3D view is to learn, and how many episodes it plays before it is shown."""
    given = context.params
    if wants_to_learn(context):
        seed = getrandbits(32) if given["seed"] is None else given["seed"]
        return learner_options_of(context, episodes=given["episodes"] or 0, seed=seed)
    if "visits" in words(",".join(given["overlay"] or ())):
        raise InputError("The visits overlay needs a learner, such as --method q-learning.")
    return None


def curves_of(context: typer.Context) -> list[LearnerOptions]:
    """One for each method that is listed, and for Dyna-Q one for each number of planning steps."""
    given = context.params
    counts = [int(word) if word.isdecimal() else word for word in words(given["planning_steps"])]
    planning = [method for method, learner in LEARNERS.items() if learner.plans]
    methods = words(given["method"]) or (planning if counts else ["q-learning", "sarsa"])
    episodes = PLOTTED_EPISODES if given["episodes"] is None else max(given["episodes"], 1)
    return [
        learner_options_of(context, method=method, episodes=episodes, planning_steps=count)
        for method in dict.fromkeys(methods)
        for count in (counts if counts and method in planning else [None])
    ]


def words(text: str | None) -> list[str]:
    return (text or "").replace(",", " ").split()


def wants_to_learn(context: typer.Context) -> bool:
    """With no method named, any learning option means Q-learning."""
    given = {name for name, value in context.params.items() if value is not None}
    learning = given & {field.name for field in fields(LearnerOptions)} - {"method", "seed"}
    method = context.params["method"]
    learns = bool(learning) if method is None else not set(words(method)).isdisjoint(LEARNERS)
    for name in sorted(given & {"policy", "sweeps"} if learns else learning):
        owner = "planner" if learns else f"learner: {', '.join(LEARNERS)}"
        raise InputError(f"--{name.replace('_', '-')} goes with a --method that is a {owner}.")
    return learns


def solved_of(context: typer.Context, progress: Progress) -> tuple[World, SolverOptions, Solved]:
    world = world_of(context)
    solver_options = solver_options_of(context, world)
    progress.begin("Solving")
    return world, solver_options, Solved.of(world)


def overlays_named(lists: list[str] | None) -> set[str]:
    """The overlays in texts such as "values,heat" or "none"."""
    if not lists:
        return set(DEFAULT_OVERLAYS)
    names = set(words(",".join(lists).lower())) - {"none"}
    for name in sorted(names - set(OVERLAYS)):
        mend = suggest(name, [*OVERLAYS, "none"], "overlays")
        raise InputError(f"There is no overlay called {name!r}. {mend}")
    return names


def cell_of(text: str | None, option: str) -> Cell | None:
    if text is None:
        return None
    numbers = words(text.strip("()[] "))
    if len(numbers) != 3 or not all(re.fullmatch(r"-?\d{1,9}", each) for each in numbers):
        raise InputError(f"{option} can't be {text!r}. Give three whole numbers, such as 2,1,5.")
    x, y, z = map(int, numbers)
    return x, y, z


def size_of(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,5})[xX×](\d{1,5})", text.strip())
    if not found or not all(SMALLEST_PICTURE <= int(n) <= LARGEST_PICTURE for n in found.groups()):
        sides = f"each from {SMALLEST_PICTURE} to {LARGEST_PICTURE}"
        raise InputError(f"--size can't be {text!r}. Give two sides like 1280x720, {sides}.")
    return int(found[1]), int(found[2])
