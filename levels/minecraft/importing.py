"""A build → the text of an ordinary level, and a summary of what was done."""

import json
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from valuecraft.levels.columns import AIR
from valuecraft.levels.edits import block_at
from valuecraft.levels.grid import as_text
from valuecraft.levels.legend import BUILT_IN, START, inline_table, keys_for, spare_symbols
from valuecraft.levels.minecraft.formats import EMPTY, Build, read_build
from valuecraft.levels.minecraft.names import from_bedrock
from valuecraft.levels.minecraft.places import lacks_a_floor
from valuecraft.levels.minecraft.placing import GOAL, Placing, place_endpoints
from valuecraft.levels.minecraft.rules import block_for, is_known
from valuecraft.levels.reader import MAX_BLOCKS, decode_level
from valuecraft.levels.source import read_bytes
from valuecraft.world.blocks import BLOCKS, Cell
from valuecraft.world.errors import InputError
from valuecraft.world.level import Level
from valuecraft.world.text import printable

GRASS, LAWN = BLOCKS["grass"], 4  # and how far it reaches past the build
NEW_LAWN = (
    f"The build had no floor, so it stands on a new lawn, with its corner at {LAWN},1,{LAWN}."
)


@dataclass(frozen=True)
class Imported:
    text: str
    format: str
    size: tuple[int, ...]
    names: dict[str, int]  # how many there are of each, the commonest first
    unknown: dict[str, str]  # a name → the block that it became
    placing: Placing


def open_build(file: Path) -> Level:
    """With no file of its own, so that saving can never write over the build."""
    imported = import_build(file)
    level = decode_level(file.with_suffix(".toml"), imported.text.encode())
    return replace(level, file=None, imported_from=file).shown_with(imported.placing.in_words)


def import_build(file: Path, start: Cell | None = None, goal: Cell | None = None) -> Imported:
    data = read_bytes(file)
    try:
        build = read_build(data)
        level, unknown = _blocks_of(build)
        notes = []
        if not (start or goal) and (on_a_lawn := _on_a_lawn(level)):
            level, notes = on_a_lawn, [NEW_LAWN]
        placing = place_endpoints(level, start, goal, notes)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    names = _count(build)
    unknown = {name: unknown[name] for name in names if name in unknown}
    text = _text(level, placing, file)
    return Imported(text, build.format, build.cells.shape, names, unknown, placing)


def _count(build: Build) -> dict[str, int]:
    counts = sum(
        np.bincount(part.ravel() - EMPTY, minlength=len(build.palette) + 1)
        for part in np.array_split(build.cells, 16, axis=1)  # bincount copies what it is given
    )
    names: Counter[str] = Counter()
    for state, count in zip(build.palette, np.array(counts)[1:].tolist(), strict=True):
        names[state.name] += count
    return dict((+names).most_common())


def _blocks_of(build: Build) -> tuple[Level, dict[str, str]]:
    """A level with no start yet, and what became of the blocks that are not known."""
    states = list(map(from_bedrock, build.palette)) if build.is_bedrock else build.palette
    blocks = list(map(block_for, states))
    places = {
        block: place for place, block in enumerate(dict.fromkeys([AIR, GOAL, GRASS, *blocks]))
    }
    lookup = np.array([*map(places.get, blocks), places[AIR]], np.min_scalar_type(len(places)))
    cells = np.ascontiguousarray(lookup[build.cells])

    # In older files and in Bedrock's, only a door's lower half says how it stands.
    doors = [state.name.endswith("_door") for state in states]
    tops = [state.properties.get("half") == "upper" for state in states]
    if any(doors):
        is_top = np.append(np.logical_and(doors, tops), False)[build.cells[:, 1:]]
        x, y, z = np.nonzero(is_top & np.append(doors, False)[build.cells[:, :-1]])
        cells[x, y + 1, z] = cells[x, y, z]

    each = zip(build.palette, states, blocks, strict=True)
    unknown = {given.name: block.name for given, state, block in each if not is_known(state)}
    return Level(cells, tuple(places), start=(0, 0, 0)), unknown


def _on_a_lawn(level: Level) -> Level | None:
    """A build that was saved without the ground, with some. None if it needs or can have none."""
    width, height, depth = level.blocks.shape
    is_too_large = (width + 2 * LAWN) * (height + 2) * (depth + 2 * LAWN) > MAX_BLOCKS
    if is_too_large or not lacks_a_floor(level):
        return None
    blocks = np.pad(level.blocks, ((LAWN, LAWN), (1, 0), (LAWN, LAWN)))  # air is first
    blocks[:, 0] = level.palette.index(GRASS)
    return replace(level, blocks=blocks)


def _text(level: Level, placing: Placing, file: Path) -> str:
    legend = {BLOCKS[name]: symbol for symbol, name in BUILT_IN.items()}
    used = np.zeros(len(level.palette), dtype=bool)
    used[level.blocks] = True
    new = [b for b, is_used in zip(level.palette, used, strict=True) if is_used and b not in legend]
    taken = {symbol for own in (*BUILT_IN, START) for symbol in (own, own.lower())}
    for block in new:
        legend[block] = next(symbol for symbol in spare_symbols(block) if symbol not in taken)
        taken.add(legend[block])
    entries = {legend[block]: block for block in new}
    if (around_start := block_at(level, placing.start)).is_fixture:
        entries[START] = around_start

    (x, y, z), (goal_x, goal_y, goal_z) = placing.start, placing.goal
    sky = max(0, y + 1 - level.blocks.shape[1])
    blocks = np.pad(level.blocks, ((0, 0), (0, sky), (0, 0)))  # air is first in the palette
    symbols = level.table(lambda block: legend.get(block, "_"))[blocks]
    symbols[x, y, z], symbols[goal_x, goal_y - 1, goal_z] = START, legend[GOAL]
    if block_at(level, placing.goal).form == "carpet":  # which would hide it
        symbols[placing.goal] = legend[AIR]
    lines = [
        f"title = {_quoted(file.stem[:200])}",
        'description = "Built in Minecraft."',
        f"gamma = {placing.gamma}",
        "",
        "layers = [",
        *(as_text(symbols[:, y]) + "," for y in range(symbols.shape[1])),
        "]",
    ]
    if entries:
        lines += ["", "[legend]"]
        lines += [f"{_quoted(s)} = {inline_table(keys_for(block))}" for s, block in entries.items()]
    return "\n".join(lines) + "\n"


def _quoted(text: str) -> str:
    return json.dumps(printable(text), ensure_ascii=False)
