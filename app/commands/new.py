"""`valuecraft new`: a level to start from."""

from pathlib import Path
from typing import Annotated

import typer

from valuecraft.levels.files import create
from valuecraft.levels.template import TEMPLATE
from valuecraft.world.text import printable


def new_level(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Such as mine.toml.")],
) -> None:
    """Start a level from a commented template."""
    file = file if file.suffix else Path(f"{file}.toml")
    create(file, TEMPLATE)
    print(printable(f"Made {file}. Open it, and the window follows each time that you save it."))
