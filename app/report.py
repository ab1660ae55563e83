"""A solved level as JSON."""

from collections.abc import Iterator
from typing import Any

from msgspec.json import encode

from valuecraft.agents.policy import path
from valuecraft.agents.solve import Solution
from valuecraft.world.movement import DIRECTIONS
from valuecraft.world.world import World

CELLS_AT_A_TIME = 20_000


def route(world: World, solution: Solution) -> list[int]:
    """The states with a cell that the policy visits from the start, with no slips."""
    states = path(world.mdp, solution.policy, world.mdp.start)
    return [state for state in states if state < len(world.cells)]


def as_json(world: World, solution: Solution, notes: list[str]) -> Iterator[bytes]:
    """In pieces, so that a million cells are never in memory at once. −∞ becomes null."""
    start = world.mdp.start
    summary = {
        "gamma": world.mdp.gamma,
        "method": solution.method,
        "converged": solution.converged,
        "sweeps": solution.sweeps,
        "error_bound": solution.error_bound,
        "start": {"cell": world.cell(start), "value": float(solution.values[start])},
        "path": world.cells[route(world, solution)].tolist(),
        "notes": notes,
    }
    yield encode(summary)[:-1] + b',"cells":['
    for first in range(0, len(world.cells), CELLS_AT_A_TIME):
        states = slice(first, min(first + CELLS_AT_A_TIME, len(world.cells)))
        yield b"," * (first > 0) + encode(_cells(world, solution, states))[1:-1]
    yield b"]}\n"


def _cells(world: World, solution: Solution, states: slice) -> list[dict[str, Any]]:
    columns = (world.cells, solution.values, world.mdp.terminal, solution.policy, solution.q)
    rows = zip(*(column[states].tolist() for column in columns), strict=True)
    return [
        {
            "cell": cell,
            "value": value,
            "terminal": terminal,
            "action": None if terminal else DIRECTIONS[action],
            "q": {} if terminal else dict(zip(DIRECTIONS, q, strict=True)),
        }
        for cell, value, terminal, action, q in rows
    ]
