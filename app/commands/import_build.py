"""`valuecraft import`: a level from a Minecraft build."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from valuecraft import options as o
from valuecraft.levels import minecraft
from valuecraft.levels.files import check_new, create
from valuecraft.progress import with_progress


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

    start_cell, goal_cell = o.cell_of(start, "--start"), o.cell_of(goal, "--goal")
    check_new(output, force)
    imported = with_progress(lambda _: import_build(file, start_cell, goal_cell))
    create(output, imported.text, force)
    if json:
        from valuecraft.report import imported_json

        sys.stdout.buffer.write(imported_json(imported))
    else:
        from valuecraft.terminal import print_imported

        print_imported(imported, file, output)
