"""The levels and lessons on offer."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from platformdirs import user_documents_path

from valuecraft.levels import minecraft
from valuecraft.levels.catalog import Catalog, open_level
from valuecraft.levels.generator import KINDS, generated_level
from valuecraft.levels.reader import name_of
from valuecraft.levels.shelves import GENERATED, SHELVES
from valuecraft.teaching import course
from valuecraft.teaching.lesson import read_lesson
from valuecraft.viewer.view.panels import Miniature
from valuecraft.world.errors import InputError
from valuecraft.world.level import Level
from valuecraft.world.text import printable

MINIATURE_SIDE = 24  # blocks, at the most
LARGEST_PICTURED = {True: 100_000, False: 2_000_000}  # bytes, by whether the file is a build


@dataclass(frozen=True, eq=False)
class Entry:
    name: str  # no two are the same
    shelf: str
    title: str
    source: str
    teaches: str
    file: Path | None  # with none, the name ends in a kind of level to generate
    pictured: Callable[[], Level] | None
    is_open: bool = False


def own_folder() -> Path:
    return user_documents_path() / "Valuecraft"


def levels(catalog: Catalog, folders: Iterable[Path], current: Path | None) -> list[Entry]:
    def of_file(name: str, shelf: str, title: str, source: str, teaches: str, file: Path) -> Entry:
        is_small = file.stat().st_size < LARGEST_PICTURED[file.suffix.lower() in minecraft.SUFFIXES]
        pictured = partial(open_level, file) if is_small else None
        return Entry(name, shelf, title, source, teaches, file, pictured, _is_same(file, current))

    bundled, entries = catalog.bundled(), []
    for shelf, listings in SHELVES.items():
        for name, listing in listings.items():
            if file := bundled.pop(name, None):
                entries.append(of_file(name, shelf, catalog.title(file), *listing, file))
    for kind in KINDS:
        name, sample = f"random {kind}", partial(generated_level, kind, 16)
        entries.append(
            Entry(
                name,
                "Generated",
                name.capitalize(),
                "A new one each time",
                GENERATED[kind],
                None,
                sample,
            )
        )
    own = {str(file): file for file in bundled.values()} | catalog.own_files(folders)
    names = [name_of(file) for file in own.values()]
    for (path, file), name in zip(own.items(), names, strict=True):
        title = name if names.count(name) == 1 else f"{file.name}, in {file.resolve().parent.name}"
        with suppress(OSError):
            entries.append(
                of_file(path, "Your own", printable(title), "Your file", printable(path), file)
            )
    return entries


def lessons(catalog: Catalog, folders: Iterable[Path], current: Path | None) -> list[Entry]:
    numbers = {
        file: (name, number) for number, (name, file) in enumerate(course.bundled().items(), 1)
    }
    entries = []
    for file, title in course.titles(folders).items():
        name, number = numbers.get(file, (str(file), 0))
        shelf, source = ("The course", f"Lesson {number}") if number else ("Your own", "Your file")
        teaches, pictured = (
            title if number else printable(str(file)),
            partial(_first_level, file, catalog),
        )
        heading = name.replace("-", " ").capitalize() if number else title
        entries.append(
            Entry(name, shelf, heading, source, teaches, file, pictured, _is_same(file, current))
        )
    return entries


def miniatures(entries: Iterable[Entry]) -> dict[Entry, Miniature]:
    made = {}
    for entry in entries:
        with suppress(InputError):  # opening it will say what is wrong
            if entry.pictured:
                level = entry.pictured()
                step = -(-max(level.blocks.shape[::2]) // MINIATURE_SIDE)
                up = 1 if level.from_map else step
                made[entry] = Miniature(level.blocks[::step, ::up, ::step], level.palette)
    return made


def _first_level(lesson: Path, catalog: Catalog) -> Level:
    return read_lesson(lesson, catalog).steps[0].scene.world.level


def _is_same(file: Path, other: Path | None) -> bool:
    return other is not None and file.resolve() == other.resolve()
