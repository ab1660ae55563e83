"""The command line. Heavy imports wait inside the commands that need them."""

import io
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from valuecraft.agents.notes import notes
from valuecraft.agents.solve import METHODS, solve
from valuecraft.levels.catalog import DEFAULT_LEVEL, Catalog
from valuecraft.world.errors import InputError, ValuecraftError
from valuecraft.world.level import Level
from valuecraft.world.text import printable
from valuecraft.world.world import build_world

SMALLEST_PICTURE, LARGEST_PICTURE = 64, 4096

cli = typer.Typer(
    help="Watch Bellman's equation steer a Creeper through a voxel world.\n\n"
    "With no command, `open` is meant. LEVEL is a file, or else a bundled level's name.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise typer.BadParameter(f"{text!r} is not a number. Write it like 0.9.") from None


def _rule(about: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(parser=_number, metavar="NUMBER", help=about)
    return option


LevelName = Annotated[str, typer.Argument(metavar="LEVEL", help="A file or a bundled name.")]
Gamma = Annotated[float | None, _rule("The discount γ, from 0 to 1.")]
Slip = Annotated[float | None, _rule("The chance of going sideways, from 0 to 1.")]
StepReward = Annotated[float | None, _rule("What each ordinary move pays.")]
Method = Annotated[str, typer.Option(metavar="NAME", help=f"One of: {', '.join(METHODS)}.")]
Overlay = Annotated[
    list[str] | None,
    typer.Option(metavar="LIST", help="Any of values,heat,arrows,rewards,names; or none."),
]
Present = Annotated[bool, typer.Option("--present", help="Plain and large, for a projector.")]


@cli.command("open")
def open_window(
    context: typer.Context,
    level: LevelName = DEFAULT_LEVEL,
    paused: Annotated[bool, typer.Option("--paused", help="Wait before the first move.")] = False,
    present: Present = False,
    overlay: Overlay = None,
    method: Method = "auto",
    gamma: Gamma = None,
    slip: Slip = None,
    step_reward: StepReward = None,
) -> None:
    """Open a level in the window."""
    from valuecraft.viewer.engine import NoDisplayError
    from valuecraft.viewer.solved import Solved
    from valuecraft.viewer.state import Viewer, overlays_named
    from valuecraft.viewer.window import Window

    overlays = overlays_named(overlay)
    solved = Solved.of(_load(context, level, gamma, slip, step_reward), method)
    viewer = Viewer(solved, context.obj, overlays)
    viewer.playback.paused, viewer.presenting = paused, present
    try:
        window = Window(viewer)
    except NoDisplayError as error:
        from valuecraft.terminal import print_solved

        print(f"{error} Here is the solved map; `render` draws the 3D view to a file.\n")
        print_solved(solved.world, solved.solution, list(solved.notes), context.obj)
    else:
        window.run()


@cli.command("levels")
def list_levels(context: typer.Context) -> None:
    """List the bundled levels."""
    catalog: Catalog = context.obj
    bundled = catalog.bundled()
    width = max(map(len, bundled), default=0)
    for name, file in bundled.items():
        print(f"{printable(name):{width}}  {catalog.title(file)}")


@cli.command("solve")
def solve_level(
    context: typer.Context,
    level: LevelName = DEFAULT_LEVEL,
    method: Method = "auto",
    sweeps: Annotated[int | None, typer.Option(help="Stop after this many, from zero.")] = None,
    tol: Annotated[float, _rule("How far a value may be from the optimal one.")] = 1e-6,
    json: Annotated[bool, typer.Option("--json", help="Print only JSON, unrounded.")] = False,
    gamma: Gamma = None,
    slip: Slip = None,
    step_reward: StepReward = None,
) -> None:
    """Print a level's values and policy."""
    world = build_world(_load(context, level, gamma, slip, step_reward))
    solution = solve(world.mdp, tol, method, sweeps)
    if json:
        from valuecraft.report import as_json

        sys.stdout.buffer.writelines(as_json(world, solution, notes(solution)))
    else:
        from valuecraft.terminal import print_solved

        print_solved(world, solution, notes(solution), context.obj)


@cli.command("render")
def render_level(
    context: typer.Context,
    output: Annotated[Path, typer.Option("--output", "-o", help="A .png, .gif or .mp4 file.")],
    level: LevelName = DEFAULT_LEVEL,
    overlay: Overlay = None,
    size: Annotated[str, typer.Option(metavar="WxH", help="In pixels.")] = "1280x720",
    present: Present = False,
    seed: Annotated[int, typer.Option(min=0, help="Decides where a film's Creeper slips.")] = 0,
    method: Method = "auto",
    gamma: Gamma = None,
    slip: Slip = None,
    step_reward: StepReward = None,
) -> None:
    """Draw the 3D view to a file. It needs no display."""
    from valuecraft.viewer.export import export
    from valuecraft.viewer.solved import Solved
    from valuecraft.viewer.state import Viewer, overlays_named

    overlays, pixels = overlays_named(overlay), _size(size)
    solved = Solved.of(_load(context, level, gamma, slip, step_reward), method)
    viewer = Viewer(solved, context.obj, overlays, pixels, seed)
    viewer.presenting = present
    export(viewer, output)
    print(f"Saved {printable(str(output))}")


def _load(
    context: typer.Context, name: str, gamma: float | None, slip: float | None, step: float | None
) -> Level:
    catalog: Catalog = context.obj
    return catalog.load(name, {"gamma": gamma, "slip": slip, "step_reward": step})


def _size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,5})[xX×](\d{1,5})", text.strip())
    if not found or not all(SMALLEST_PICTURE <= int(n) <= LARGEST_PICTURE for n in found.groups()):
        sides = f"each from {SMALLEST_PICTURE} to {LARGEST_PICTURE}"
        raise InputError(f"--size can't be {text!r}. Give two sides like 1280x720, {sides}.")
    return int(found[1]), int(found[2])


def main(script: str | None = None) -> None:
    """Run the program. A `script` with a levels folder beside it uses those as the bundled ones."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows pipes would choke on γ
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    beside = Path(script).resolve().parent / "levels" if script else None
    catalog = Catalog(beside) if beside and beside.is_dir() else Catalog()
    arguments = sys.argv[1:]
    known = ["-h", "--help", *(command.name for command in cli.registered_commands)]
    if not arguments or arguments[0] not in known:
        arguments.insert(0, "open")
    try:
        cli(arguments, obj=catalog)
    except ValuecraftError as error:
        print(printable(str(error)), file=sys.stderr)
        sys.exit(error.exit_code)
