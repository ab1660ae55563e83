"""Large layers go round the TOML parsers, which take seconds over them, and hold up the window."""

import re
from typing import Any

_LARGE_LAYER = re.compile(r'(?m)^"""(\n[^"\\=]{2000,}+)"""')
_MARK = "<layer>"


def lift_out(text: str) -> tuple[str, list[str]]:
    """The text with a mark in place of each, and what was between its quotes."""
    kept, layers, end = [], [], 0
    for found in _LARGE_LAYER.finditer(text):
        kept += [text[end : found.start()], f'"""{_MARK}"""']
        layers.append(found[1])
        end = found.end()
    return "".join([*kept, text[end:]]), layers


def places_in(document: Any, layers: list[str]) -> dict[int, str] | None:
    """Where each goes back; or None, if what looked like a layer was something else."""
    listed = document.get("layers")
    listed = listed if isinstance(listed, list) else []
    places = [y for y, layer in enumerate(listed) if layer == _MARK]
    return dict(zip(places, layers, strict=True)) if len(places) == len(layers) else None
