"""Commands that list and make levels."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from valuecraft import options as o
from valuecraft.levels import minecraft
from valuecraft.levels.catalog import Catalog
from valuecraft.levels.files import check_new, create
from valuecraft.levels.template import TEMPLATE
from valuecraft.progress import Progress, with_progress
from valuecraft.world.text import printable


def list_levels(context: typer.Context) -> None:
    """List the bundled levels."""
    catalog: Catalog = context.obj
    bundled = catalog.bundled()
    width = max(map(len, bundled), default=0)
    for name, file in bundled.items():
        print(f"{printable(name):{width}}  {catalog.title(file)}")


def new_level(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Such as mine.toml.")],
) -> None:
    """Start a level from a commented template."""
    file = file if file.suffix else Path(f"{file}.toml")
    create(file, TEMPLATE)
    print(printable(f"Made {file}. Open it, and the window follows each time that you save it."))


def generate_level(
    kind: Annotated[str, typer.Argument(metavar="maze|lake|terrain|caves")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A .toml file.")],
    size: Annotated[int | None, typer.Option(help="Blocks along each side.")] = None,
    seed: o.Seed = 0,
    force: o.Force = False,
) -> None:
    """Make a level from a seed."""
    from valuecraft.levels.generator import generate

    def work(progress: Progress) -> str:
        progress.begin("Generating")
        return generate(kind, size, seed)

    create(output, with_progress(work), force)
    print(f"Saved {printable(str(output))}")


def import_file(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help=f"One of: {', '.join(minecraft.SUFFIXES)}.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="A .toml file.")],
    start: o.Feet = None,
    goal: o.Feet = None,
    force: o.Force = False,
    json: o.Json = False,
) -> None:
    """Turn a Minecraft build into a level."""
    from valuecraft.levels.minecraft.importing import import_build

    ends = o.cell_of(start, "--start"), o.cell_of(goal, "--goal")
    check_new(output, force)
    imported = with_progress(lambda _: import_build(file, *ends))
    create(output, imported.text, force)
    if json:
        from valuecraft.report import imported_json

        sys.stdout.buffer.write(imported_json(imported))
    else:
        from valuecraft.terminal import print_imported

        print_imported(imported, file, output)
