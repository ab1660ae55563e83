"""Level → level file. It is written over the old text, so comments, order and form survive."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import tomlkit
from tomlkit.items import String

from valuecraft.levels.columns import AIR, unstack
from valuecraft.levels.grid import symbols
from valuecraft.levels.legend import inline_table, tidy
from valuecraft.levels.reader import is_only_a_map
from valuecraft.levels.restyle import restyle
from valuecraft.levels.source import Source
from valuecraft.levels.spelling import Spelling, Symbols
from valuecraft.levels.template import with_advice_in_place
from valuecraft.world.blocks import Matter
from valuecraft.world.level import Level, Rules

BLANK_GRID = "\n.\n"
_LARGE_LAYER = re.compile(r'(?m)^"""(\n[^"\\=]{2000,}+)"""')


def write_level(level: Level, over: Source) -> str:
    """The title and the description stay as they are in the old text."""
    bare = is_only_a_map(over)
    document: Any = _parsed(f'map = """\n{over.text}"""\n' if bare else over.text)
    spelling = Spelling(level, document["legend"].unwrap() if "legend" in document else {})
    if "layers" in document or not _write_map(document, level, spelling):
        style = document.get("map")
        document = document if style is None else _with_layers_for_map(document)
        _write_layers(document, level, spelling, style)
    _write_columns(document, level)
    for rule, value in vars(level.rules).items():
        if value is None:
            document.pop(rule, None)
        elif document.get(rule, getattr(Rules, rule)) != value:
            document[rule] = tidy(value)
    _write_legend(document, spelling)
    if bare and list(document) == ["map"]:
        return document["map"].as_string()[4:-3]
    return with_advice_in_place(document.as_string())


def _parsed(text: str) -> Any:
    """tomlkit takes a second for every few million characters, so large layers go round it."""
    large = _LARGE_LAYER.findall(text)
    document: Any = tomlkit.parse(_LARGE_LAYER.sub('"""<layer>"""', text))
    places = [y for y, layer in enumerate(document.get("layers", ())) if layer == "<layer>"]
    if len(places) != len(large):  # what looked like a layer was something else
        return tomlkit.parse(text)
    for y, inside in zip(places, large, strict=True):
        document["layers"][y] = tomlkit.string(inside, multiline=True, escape=False)
    return document


def _write_map(document: Any, level: Level, spelling: Spelling) -> bool:
    """Returns whether a map can say it all."""
    tops, heights, exact = unstack(level.palette, level.blocks)
    teleports = {level.palette[place].teleport for place in np.unique(tops)} - {None}
    stands = level.table(lambda block: block.matter not in (Matter.AIR, Matter.FENCE))[tops]
    if not exact.all() or not all(
        stands[x, z] and heights[x, z] == y - 1
        for x, y, z in (level.start, *filter(None, teleports))
    ):
        return False
    x, _, z = level.start
    spelling.stand_start_on(level.block_under(level.start))
    new = spelling.spell(tops, _old(document["map"], tops.shape), lambda cell: cell[::2], (x, z))
    _set_grid(document, "map", new)
    if heights.any() or "heights" in document:
        digits = heights.astype("<U1")
        old = _old(document.get("heights", ""), tops.shape)
        is_pit = level.table(lambda block: block.matter == Matter.AIR)[tops]
        _set_grid(document, "heights", np.where(is_pit & (old != ""), old, digits), like="map")
    return True


def _with_layers_for_map(document: Any) -> Any:
    """The new key takes the old one's very place, and every comment stays."""
    for key in {"map", "heights"} & set(document):
        document[key] = f"<{key}>"
    text = re.sub(r"""['"]?map['"]?(\s*=\s*)"<map>\"""", r"layers\1[]", document.as_string())
    document = tomlkit.parse(re.sub(r"""['"]?heights['"]?\s*=\s*"<heights>" *""", "", text))
    document["layers"].multiline(True)
    return document


def _write_layers(document: Any, level: Level, spelling: Spelling, style: String | None) -> None:
    layers, (width, height, depth) = document["layers"], level.blocks.shape
    filled = level.table(lambda block: block.matter != Matter.AIR)[level.blocks].max(axis=(0, 2))
    count = max(len(layers), level.start[1] + 1, len(np.trim_zeros(filled, "b")))
    room = ((0, 0), (0, max(0, count - height)), (0, 0))
    blocks = np.pad(level.blocks, room, constant_values=level.palette.index(AIR))[:, :count]
    old = np.stack(
        [_old(layers[y] if y < len(layers) else "", (width, depth)) for y in range(count)], axis=1
    )
    new = spelling.spell(blocks, old, lambda cell: (cell[0], cell[1] - 1, cell[2]), level.start)
    for y in range(count):
        if y == len(layers):
            layers.append(_grid(layers[-1] if y else style, new[:, y]))
        elif not np.array_equal(old[:, y], new[:, y]):
            layers[y] = _grid(layers[y], new[:, y])


def _write_columns(document: Any, level: Level) -> None:
    """The wind and the names, which change only when the level's size does."""
    width, _, depth = level.blocks.shape
    if level.wind is None:
        document.pop("wind", None)
    else:
        one_row = (
            "\n" not in document.get("wind", "").strip() and (level.wind == level.wind[:, :1]).all()
        )
        _set_grid(document, "wind", level.wind[:, : 1 if one_row else depth].astype("<U1"))
    if level.names or "names" in document:
        names = np.array(
            [[level.names.get((x, z), ".") for z in range(depth)] for x in range(width)]
        )
        letters = np.char.str_len(names).max() == 1
        _set_grid(document, "names", names, split=symbols if letters else str.split)


def _write_legend(document: Any, spelling: Spelling) -> None:
    for symbol, target in spelling.new_targets.items():
        document["legend"][symbol]["teleport"] = target
    for symbol, entry in spelling.new_lines.items():
        document.setdefault("legend", tomlkit.table())[symbol] = tomlkit.value(inline_table(entry))


def _old(
    text: str, shape: tuple[int, ...], split: Callable[[str], Sequence[str]] = symbols
) -> Symbols:
    """[x, z]: a grid as it stands in the file; all blank if it is of another size."""
    rows = [split(line) for line in text.strip().split("\n")]
    fits = len(rows) == shape[1] and all(len(row) == shape[0] for row in rows)
    if not fits:
        return np.full(shape, "")
    return (
        np.array(rows).view("<U1").reshape(shape[::-1]) if split is symbols else np.array(rows)
    ).T


def _set_grid(
    document: Any,
    key: str,
    new: Symbols,
    like: str = "",
    split: Callable[[str], Sequence[str]] = symbols,
) -> None:
    if not np.array_equal(_old(document.get(key, ""), new.shape, split), new):
        document[key] = _grid(document.get(key, document.get(like)), new, split)


def _grid(
    old: String | None, new: Symbols, split: Callable[[str], Sequence[str]] = symbols
) -> String:
    """A TOML string of the new rows, with the old one's quotes and spacing."""
    quoted = "" if old is None else old.as_string()
    multiline = quoted[:3] in ('"""', "'''")
    inside = quoted[3:-3] if multiline else quoted[1:-1]
    escaped = "\\" in inside and quoted[0] == '"'
    if old is None or escaped or (not multiline and new.shape[1] > 1):
        inside, multiline = BLANK_GRID, True
    text = restyle(inside, new.T.tolist(), split)
    plain = not {"\\", '"', "'"} & set(text)
    literal = quoted[:1] == "'" and (plain or "'" not in text)
    return tomlkit.string(text, literal=literal, multiline=multiline, escape=not plain)
