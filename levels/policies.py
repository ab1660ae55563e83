"""A policy given by the user: a word, or a file with a grid of arrows.

A column with a ladder or several floors has several states. One grid serves for them all. Of more
grids, with blank lines between, each is for the next state up, and the last for all that are left.
"""

import os
import re
from pathlib import Path

import numpy as np

from valuecraft.levels.grid import Grid
from valuecraft.levels.schema import quote, suggest
from valuecraft.levels.source import Source
from valuecraft.world.arrays import Floats, Ints
from valuecraft.world.errors import InputError
from valuecraft.world.moves import ACTIONS
from valuecraft.world.world import World

NAMED_POLICIES = ("random", *(action.name for action in ACTIONS if not action.climbs))
RANDOM = -1  # in place of an action
# For each action, beside its glyph. The diagonals are where they are on a keypad.
_TYPED = dict(zip(ACTIONS, "^>v<9317oud", strict=True))


def named_policies(world: World) -> list[str]:
    """Those that this level has."""
    return ["random", *(action.name for action in world.actions if not action.climbs)]


def load_policy(world: World, policy: str | os.PathLike[str]) -> Floats:
    """[state, action]: the chances of "random", of a direction, or of the arrows in a file."""
    name, names = str(policy).lower(), named_policies(world)
    if name in names:
        return _chances(world, np.full(world.mdp.n_states, names.index(name) - 1))
    if name in NAMED_POLICIES:
        raise InputError(f"This level has no action {name}. Give one of: {', '.join(names)}.")
    if not os.path.exists(policy):  # noqa: PTH110 (unlike Path.exists, no name makes it raise)
        mend = suggest(str(policy), names, "named policies")
        raise InputError(f"{policy}: there is no such policy file, nor a named policy. {mend}")
    return read_policy(world, Source.read(Path(policy)))


def read_policy(world: World, source: Source) -> Floats:
    choices = np.full(world.mdp.n_states, RANDOM)
    choices[: len(world.cells)] = _read_arrows(world, _read_grids(world, source))
    return _chances(world, choices)


def write_policy(world: World, chances: Floats) -> str:
    """With no more grids than it needs."""
    rows, (x, _, z), ranks = chances[: len(world.cells)], world.cells.T, _ranks(world)
    typed = np.array([_TYPED[action] for action in world.actions])
    arrows = np.where(rows.max(axis=1) == 1, typed[rows.argmax(axis=1)], "?")
    grids = np.full((ranks.max() + 1, *world.level.blocks.shape[::2]), "?")
    for rank in range(len(grids)):
        here = (ranks == rank) & ~world.mdp.terminal[: len(rows)]
        grids[rank:, x[here], z[here]] = arrows[here]
    while len(grids) > 1 and np.array_equal(grids[-1], grids[-2]):
        grids = grids[:-1]
    return "".join("".join(f"\n{''.join(row)}" for row in grid.T) + "\n" for grid in grids)


def _chances(world: World, choices: Ints) -> Floats:
    valid = world.mdp.valid
    taken = valid & ((choices == RANDOM)[:, None] | (choices[:, None] == range(valid.shape[1])))
    chances: Floats = taken / np.maximum(taken.sum(axis=1, keepdims=True), 1)
    return chances


def _ranks(world: World) -> Ints:
    """For each state with a cell, how many are under it. A column's states come in a run."""
    columns, numbers = world.cells[:, ::2], np.arange(len(world.cells))
    is_lowest = np.append(True, (columns[1:] != columns[:-1]).any(axis=1))
    return numbers - np.maximum.accumulate(numbers * is_lowest)


def _read_grids(world: World, source: Source) -> list[Grid]:
    if not source.text.strip():
        raise source.error("the file is empty. Type a grid of ^ > v <, the same size as the map.")
    width, _, depth = world.level.blocks.shape
    is_stacked = _ranks(world).any()
    texts = re.split(r"\n\s*\n", source.text.strip()) if is_stacked else [source.text]
    grids: list[Grid] = []
    for number, text in enumerate(texts, start=1):
        name = f"grid {number}" if len(texts) > 1 else "policy"
        grids.append(grid := Grid(source, name, text, after=grids[-1].end if grids else 0))
        if grid.size != (width, depth):
            size = "{} wide and {} deep".format(*grid.size)
            raise grid.error(f"this grid is {size}, but the level is {width} by {depth}. Match it.")
    return grids


def _read_arrows(world: World, grids: list[Grid]) -> list[int]:
    """Where the Creeper has no choice to make, any symbol will do."""
    meanings = {"?": RANDOM} | {
        symbol: number
        for number, action in enumerate(world.actions)
        for symbol in (action.glyph, _TYPED[action], _TYPED[action].upper())
    }
    choices = []
    for state, rank in enumerate(_ranks(world).tolist()):
        x, _, z = world.cell(state)
        grid = grids[min(rank, len(grids) - 1)]
        choice = meanings.get(symbol := grid.rows[z][x])
        if choice is None or not (choice == RANDOM or world.mdp.valid[state, choice]):
            if not (world.ends[state] or world.block(state).teleport):
                raise grid.error(_refusal(world, state, symbol), z, x)
            choice = RANDOM
        choices.append(choice)
    return choices


def _refusal(world: World, state: int, symbol: str) -> str:
    own = " ".join(_TYPED[world.actions[action]] for action in world.mdp.actions(state))
    problem = f"the Creeper can stand here, but {quote(symbol)} is no arrow"
    for action, typed in _TYPED.items():
        if symbol in (action.glyph, typed, typed.upper()):
            problem = f"{quote(symbol)} is {action.name}, which is no action at {world.name(state)}"
    return f"{problem}. Give it one of {own}, or ? for random."
