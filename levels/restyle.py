"""New rows for a grid, typed the way that the old ones were."""

import re
from collections.abc import Callable, Sequence

from valuecraft.levels.grid import symbols


def restyle(
    old: str, rows: Sequence[Sequence[str]], split: Callable[[str], Sequence[str]] = symbols
) -> str:
    """Rows of an unchanged size differ only where their symbols do."""
    lines = old.split("\n")
    filled = [place for place, line in enumerate(lines) if line.strip()]
    first, last = filled[0], filled[-1]
    token = r"\S" if split is symbols else r"\S+"
    if len(filled) == len(rows) and all(len(split(lines[at])) == len(rows[0]) for at in filled):
        for place, row in zip(filled, rows, strict=True):
            if list(split(lines[place])) != list(row):
                gaps = re.split(token, lines[place].replace("…", "..."))
                lines[place] = "".join(map("".join, zip(gaps, [*row, ""], strict=True)))
        return "\n".join(lines)

    indent, *gaps = re.split(token, lines[last])
    space = " " if split is not symbols or (len(gaps) > 1 and all(gaps[:-1])) else ""
    return "\n".join(
        [*lines[:first], *(indent + space.join(row) for row in rows), *lines[last + 1 :]]
    )
