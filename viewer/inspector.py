"""The panel in which an equation is written out."""

from functools import lru_cache

from valuecraft.viewer.camera import Box
from valuecraft.viewer.equation import Equation, Row
from valuecraft.viewer.panel import ACCENT, FAINT, SOLID, TEXT, Ink, Panel, shorten, width_of
from valuecraft.world.text import number

WIDTH, HEIGHT = 900, 136  # narrower, and its text has to shrink
PAD = 12
LIT: Ink = (110, 225, 255, 255)  # the names of successors, like their frames on the ground
BAND: Ink = (66, 58, 22, 255)

Phrase = list[tuple[str, Ink]]


@lru_cache(maxsize=2)
def inspector(equation: Equation, room: float, scale: float) -> Panel:
    table = [_cells(row, equation.gamma) for row in equation.rows]

    def widths(size: int) -> list[float]:
        cells = [
            [width_of("".join(t for t, _ in cell), size, scale) for cell in row] for row in table
        ]
        return [max(column) + size * 0.4 for column in zip(*cells, strict=True)]

    size, columns = 18, widths(18)
    while size > 8 and sum(columns) > room - 2 * PAD:
        size = max(8, min(size - 1, int(size * (room - 2 * PAD) / sum(columns))))
        columns = widths(size)
    panel = Panel(room, HEIGHT, scale, SOLID)
    rule = "Σ π(a) × Σ p × (r + γ × V)" if equation.is_of_a_policy else "max Σ p × (r + γ × V)"
    steps = [
        f"V({shorten(equation.name, 20, scale, 160)})",
        *[rule] * bool(table),
        _number(equation.result),
    ]
    x = panel.text(PAD, 18, " = ".join(steps), 20)
    panel.text(x + 16, 19, equation.remark, 16, FAINT)
    for place, (row, cells) in enumerate(zip(equation.rows, table, strict=True)):
        x, y = float(PAD), 48 + 24 * place
        if row.counts and not equation.is_of_a_policy:
            panel.fill(Box(4, y - 11, sum(columns) + 2 * PAD - 8, 23), BAND)
        for cell, width in zip(cells, columns, strict=True):
            right = x
            for text, ink in cell:
                right = panel.text(right, y, text, size, ink) - 1 / scale
            x += width
    return panel


def _cells(row: Row, gamma: float) -> list[Phrase]:
    is_best = row.counts and row.chance is None
    ink = ACCENT if is_best else TEXT
    cells: list[Phrase] = [[(row.action, ink)]]
    cells.append([("" if row.chance is None else f"π = {_number(row.chance)}:", FAINT)])
    for place, term in enumerate(row.terms):
        arithmetic = f"{_number(term.probability, 3)}×({_number(term.reward)} + {_number(gamma)}×"
        name = term.name if len(term.name) <= 12 else term.name[:11] + "…"
        value = f"({_number(term.value)})" if term.value < 0 else _number(term.value)
        cells.append(
            [("+ " * (place > 0) + arithmetic + value, TEXT), (f" [{name}]", LIT), (")", TEXT)]
        )
    return [*cells, [(f"= {_number(row.q)}", ink)], [("best" if is_best else "", ACCENT)]]


def _number(value: float, digits: int = 4) -> str:
    return number(value, digits).replace("-", "−", value < 0)
