"""What each symbol stands for: the built-in ones, and those of a level's [legend]."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from valuecraft.levels.schema import (
    LEGEND_KEYS,
    LEVEL_KEYS,
    BadKeyError,
    quote,
    suggest,
    validate,
)
from valuecraft.world.blocks import BLOCKS, Block

START = "S"
MAX_SYMBOLS = 10_000
BUILT_IN = {
    ".": "grass",
    "X": "stone",
    "#": "fence",
    "L": "lava",
    "G": "goal",
    "_": "air",
    "F": "frozen",
    "H": "hole",
}


def read_legend(entries: Mapping[str, Any]) -> dict[str, Block]:
    if len(entries) > MAX_SYMBOLS:
        raise BadKeyError("legend", f"a legend is limited to {MAX_SYMBOLS:,} symbols. Use fewer.")
    legend = {symbol: BLOCKS[name] for symbol, name in BUILT_IN.items()}
    for symbol, entry in entries.items():
        if symbol in LEVEL_KEYS:
            raise BadKeyError(symbol, f"{symbol} is inside the legend. Move it above [legend].")
        try:
            legend[symbol] = _read_entry(symbol, entry)
        except BadKeyError as error:
            raise BadKeyError(symbol, f"in the legend's {quote(symbol)}, {error}") from None
    return legend


def _read_entry(symbol: str, entry: object) -> Block:
    if len(symbol) != 1 or symbol.isspace() or symbol == "…":
        raise BadKeyError(symbol, "a symbol must be one character, and not a space.")
    table = {"block": entry} if isinstance(entry, str) else entry
    if not isinstance(table, dict):
        raise BadKeyError(symbol, 'give a block, such as { block = "goal", reward = 0.5 }.')
    keys = validate(table, LEGEND_KEYS)
    name = keys.pop("block", "grass" if symbol == START else BUILT_IN.get(symbol))
    if name is None:
        raise BadKeyError(symbol, 'say which block this new symbol is, such as block = "goal".')
    if "look" in keys:
        keys["look"] = _block(keys["look"]).name
    if keys.get("reward") == "step":
        keys["reward"] = None
    return replace(_block(name), **keys)


def _block(name: str) -> Block:
    if name.lower() not in BLOCKS:
        mend = suggest(name, BLOCKS, "blocks")
        raise BadKeyError("block", f"there is no block called {quote(name)}. {mend}")
    return BLOCKS[name.lower()]
