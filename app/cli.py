"""The command line: which word runs which command, and how errors are shown."""

import io
import os
import sys
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path

import typer

from valuecraft.commands import answers, course, making, pictures
from valuecraft.levels.catalog import Catalog
from valuecraft.world.errors import TOO_LITTLE_MEMORY, InputError, ValuecraftError
from valuecraft.world.text import printable

COMMANDS: dict[str, Callable[..., None]] = {
    "open": pictures.open_window,
    "levels": making.list_levels,
    "solve": answers.solve_level,
    "learn": answers.learn_level,
    "vary": answers.vary_rule,
    "render": pictures.render_level,
    "plot": pictures.plot_level,
    "new": making.new_level,
    "generate": making.generate_level,
    "import": making.import_file,
    "lesson": course.give_lesson,
    "homework": course.write_homework,
    "grade": course.grade_homework,
    "watch": course.watch_homework,
}


def _program(first_word: str) -> typer.Typer:
    """Setting up a command takes time, so the others are left out when one is named."""
    cli = typer.Typer(
        help="Watch Bellman's equation steer a Creeper through a voxel world.\n\n"
        "With no command, `open` is meant. LEVEL is a file, or else a bundled level's name.",
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    cli.callback()(lambda: None)  # or typer would take a lone command for the whole program
    for name in [first_word] if first_word in COMMANDS else COMMANDS:
        cli.command(name)(COMMANDS[name])
    return cli


def _with_command(arguments: list[str]) -> list[str]:
    """A first word that names a command is that command. Else `open` is meant."""
    if arguments[:1] and arguments[0] in ("-h", "--help", *COMMANDS):
        return arguments
    for word in arguments[1:]:
        if word in COMMANDS and not os.path.exists(word):  # noqa: PTH110
            raise InputError(f"The command comes first, as in: {word} LEVEL --gamma 0.9")
    if len(arguments) > 1 and not any(word.startswith("-") for word in arguments[:2]):
        for near in get_close_matches(arguments[0], COMMANDS, n=1):
            raise InputError(f"There is no command {arguments[0]!r}. Did you mean '{near}'?")
    return ["open", *arguments]


def main(script: str | None = None) -> None:
    """Run the program. A `script` with a levels folder beside it uses those as the bundled ones."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows pipes would choke on γ
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    beside = Path(script).resolve().parent / "levels" if script else None
    catalog = Catalog(beside) if beside and beside.is_dir() else Catalog()
    try:
        arguments = _with_command(sys.argv[1:])
        _program(arguments[0])(arguments, obj=catalog)
    except ValuecraftError as error:
        print(printable(str(error)), file=sys.stderr)
        sys.exit(error.exit_code)
    except MemoryError:
        print(TOO_LITTLE_MEMORY, file=sys.stderr)
        sys.exit(InputError.exit_code)
