"""The options that the commands share, and how their text is read."""

import re
from typing import Annotated, Any

import typer

from valuecraft.agents.planning import INITS, METHODS, Plan
from valuecraft.levels.catalog import Catalog
from valuecraft.levels.policies import load_policy
from valuecraft.progress import Progress
from valuecraft.viewer.solved import Solved
from valuecraft.world.errors import InputError
from valuecraft.world.level import VARIABLE_RULES
from valuecraft.world.world import World, build_world

SMALLEST_PICTURE, LARGEST_PICTURE = 64, 4096


def parse_number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise typer.BadParameter(f"{text!r} is not a number. Write it like 0.9.") from None


def number_option(about: str, *names: str) -> Any:
    return typer.Option(*names, parser=parse_number, metavar="NUMBER", help=about)


LevelName = Annotated[str, typer.Argument(metavar="LEVEL", help="A file or a bundled name.")]
Gamma = Annotated[float | None, number_option("The discount γ, from 0 to 1.")]
Slip = Annotated[float | None, number_option("The chance of going sideways, from 0 to 1.")]
StepReward = Annotated[float | None, number_option("What each ordinary move pays.")]
Method = Annotated[str | None, typer.Option(metavar="NAME", help=f"One of: {', '.join(METHODS)}.")]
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
        metavar="LIST", help="Any of values,heat,arrows,rewards,names,q,columns; or none."
    ),
]
Present = Annotated[bool, typer.Option("--present", help="Plain and large, for a projector.")]
Json = Annotated[bool, typer.Option("--json", help="Print only JSON, unrounded.")]


def world_of(context: typer.Context) -> World:
    """The command's LEVEL, under the rules that it was given."""
    catalog: Catalog = context.obj
    rules = {rule: context.params.get(rule) for rule in VARIABLE_RULES}
    return build_world(catalog.load(context.params["level"], rules))


def plan_of(context: typer.Context, world: World) -> Plan:
    """With no method named, the other options say which is meant."""
    given = context.params
    policy = None if given["policy"] is None else load_policy(world, given["policy"])
    sweeping = given.get("sweeps") is not None or given["init"] != "zero"
    method = "evaluate" if policy is not None else "value-iteration" if sweeping else "auto"
    if given["method"] not in (None, "auto"):
        method = given["method"]
    return Plan(method, policy, given["init"], given["seed"] or 0, given.get("tol", Plan.tol))


def solved_of(context: typer.Context, progress: Progress) -> tuple[World, Plan, Solved]:
    world = world_of(context)
    plan = plan_of(context, world)
    progress.begin("Solving")
    return world, plan, Solved.of(world)


def size_of(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,5})[xX×](\d{1,5})", text.strip())
    if not found or not all(SMALLEST_PICTURE <= int(n) <= LARGEST_PICTURE for n in found.groups()):
        sides = f"each from {SMALLEST_PICTURE} to {LARGEST_PICTURE}"
        raise InputError(f"--size can't be {text!r}. Give two sides like 1280x720, {sides}.")
    return int(found[1]), int(found[2])
