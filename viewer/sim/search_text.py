"""A search in words: what it has just done, the key to its colours, and f = g + h for a block."""

import numpy as np

from valuecraft.viewer.sim.equation_text import LINE, SIZE, Working, figure, short
from valuecraft.viewer.sim.search_timeline import SearchMoment
from valuecraft.viewer.view.field import FLOODED, FRONTIER, LOOKED_AT, WAY
from valuecraft.viewer.view.panels import (
    BLUE,
    FAINT,
    YELLOW,
    Column,
    Run,
    Table,
    Text,
    phrase,
)


def progress(moment: SearchMoment) -> str:
    if moment.is_last and moment.searched.length is None:
        return "The frontier is empty, so there is no way to a goal."
    if moment.is_last:
        return "A goal has come off the frontier, so no way is shorter than this one."
    if moment.place == 0:
        return "Only the start is on the frontier."
    least = "f" if moment.guesses else "g"
    return f"It looks at the block with the least {least}, and its neighbours join the frontier."


def key(moment: SearchMoment) -> Table:
    length = moment.searched.length
    found = "none" if length is None else _figure(length)
    rows = [
        (LOOKED_AT, "looked at", f"{moment.place:,}"),
        (FRONTIER, "frontier", f"{len(moment.frontier):,}"),
        (WAY, "way's length", found if moment.is_last else "…"),
    ]
    if moment.guesses:
        flood = "…" if moment.flood is None else f"{len(moment.flood):,}"
        rows.append((FLOODED, "Dijkstra looks at", flood))
    cells = (((Run("■ ", ink), Run(name, FAINT)), phrase(count)) for ink, name, count in rows)
    return Table(tuple(cells), 21, to_the_right=(1,), is_spread=True)


def working(moment: SearchMoment, state: int) -> Working:
    world, search = moment.shown.world, moment.searched.search
    name, g, h = short(world.name(state)), moment.g[state], search.h[state]
    turns = np.flatnonzero(moment.looked_at == state) + 1
    if len(turns):
        remark, so_far = f"number {turns[0]:,} to be looked at", "the shortest way from the start"
    elif np.isfinite(g):
        remark, so_far = "on the frontier", "the best way from the start so far"
    else:
        remark, so_far = "not reached", "no way from the start is known"
    if world.ends[state] and not search.problem.is_goal[state]:
        remark = "an ending, so never stepped on"
    guess = "no way on to a goal is shorter" if moment.guesses else "Dijkstra makes no guess"

    total = Run("f = g + ", YELLOW), Run("h", BLUE), Run(" = ", YELLOW)
    terms = Run(f"{_figure(g)} + "), Run(_figure(h), BLUE), Run(f" = {_figure(g + h)}", YELLOW)
    lines = (
        Text((*total, *terms), 22),
        Text((Run(f"g = {_figure(g)}"), Run(f": {so_far}", FAINT)), SIZE),
        Text((Run(f"h = {_figure(h)}", BLUE), Run(f": {guess}", FAINT)), SIZE),
        Text(phrase(f"Block {name} is {remark}.", FAINT), SIZE),
    )
    return Working(Column(lines, height=4 * LINE), (state,))


def _figure(length: float) -> str:
    return figure(round(length, 2), 12)
