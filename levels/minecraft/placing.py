"""Where a build's start and goal go: where the user says, or else far apart and connected."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from valuecraft.levels.endpoints import AFFORDABLE, Links, Way, gamma_for
from valuecraft.world.arrays import Bools
from valuecraft.world.blocks import BLOCKS, Cell, Matter
from valuecraft.world.errors import InputError
from valuecraft.world.level import Level
from valuecraft.world.text import counted
from valuecraft.world.world import NO_STATE, World, build_world

GOAL = BLOCKS["goal"]
PATIENCE = 30  # times as far-sighted, where the way is costly or slippery
FLOATING = (
    "There was only air under the goal, so it stands on a new block. Was y meant to be lower?"
)
TOO_COSTLY = "The way crosses {} costly blocks, which take all that the goal pays."


class Placing(NamedTuple):
    start: Cell
    goal: Cell
    gamma: float
    moves: int | None  # from the one to the other, if there is a way
    chosen: tuple[str, ...]  # those that the user did not give
    notes: list[str]

    @property
    def in_words(self) -> str:
        start, goal = (
            f"{_written(cell)} (chosen)" if name in self.chosen else _written(cell)
            for name, cell in (("start", self.start), ("goal", self.goal))
        )
        way = "can't be reached" if self.moves is None else f"is {counted(self.moves, 'move')}"
        return " ".join([f"The goal at {goal} {way} from the start at {start}.", *self.notes])


def place_endpoints(level: Level, start: Cell | None, goal: Cell | None) -> Placing:
    """The level's palette must hold the goal block."""
    given = {name: cell for name, cell in (("start", start), ("goal", goal)) if cell}
    for name, cell in given.items():
        _check_inside(level, name, cell)
    if start and start == goal:
        raise InputError("the start and the goal are the same cell. Move one of them.")
    notes = [FLOATING] if goal and level.block_under(goal).matter == Matter.AIR else []
    if goal:  # for now it is plain ground, which the search can pass over
        blocks = level.blocks.copy()
        blocks[goal[0], goal[1] - 1, goal[2]] = level.palette.index(GOAL)
        palette = tuple(BLOCKS["stone"] if block == GOAL else block for block in level.palette)
        level = replace(level, blocks=blocks, palette=palette)
    world = build_world(level)
    states = {name: _standing_at(world, name, cell) for name, cell in given.items()}

    ground = level.ground(world.cells)
    alive = ~world.ends & world.terrain.fits[tuple(world.cells.T)]
    dry = alive & level.table(lambda block: block.matter == Matter.SOLID)[ground]
    links, slips = Links(world, alive), level.table(lambda block: bool(block.slip))[ground].any()
    chosen = tuple(name for name in ("start", "goal") if name not in given)
    for fit in (dry, alive):
        way = _longest_way(world, links, fit, **states)
        if way and way.moves > 0:
            gamma = gamma_for(way.moves * (PATIENCE if way.costly or slips else 1))
            if way.costly > AFFORDABLE + 1:
                notes.append(TOO_COSTLY.format(way.costly))
            return Placing(
                world.cell(way.start), world.cell(way.goal), gamma, way.moves, chosen, notes
            )
    if start and goal:
        return Placing(start, goal, gamma_for(0), None, chosen, notes)
    what = (
        f"no other place connects with the {next(iter(given))}"
        if given
        else "no two places connect"
    )
    raise InputError(
        f"{what}: the Creeper needs a floor, and two free blocks over it. "
        "Include the ground in the export, and open the doors."
    )


def _longest_way(
    world: World, links: Links, fit: Bools, start: int | None = None, goal: int | None = None
) -> Way | None:
    if start is not None and goal is not None:
        return links.furthest(start, np.arange(len(fit)) == goal, picky=False)
    if start is not None:
        return links.furthest(start, fit)
    if goal is not None:  # from somewhere that it could go back to, and not the top of a wall
        regions = links.regions()
        way = links.furthest(goal, fit & (regions == regions[goal]), backwards=True)
        return way if way.moves > 0 else links.furthest(goal, fit, backwards=True)
    if not fit.any():
        return None
    regions = links.regions()
    sizes = np.bincount(regions, fit)
    if sizes.max() < 2:  # all that is left is a way down
        starts, goals = links.tails, links.heads
        drops = starts[fit[starts] & fit[goals]]
        return links.furthest(int(drops[0]), fit) if len(drops) else None
    # The lowest of the large regions: a maze's corridors, not its roof or the tops of its walls.
    heights = np.bincount(regions, fit * world.cells[:, 1]) / np.maximum(sizes, 1)
    is_large = sizes >= max(min(sizes.max(), 6), sizes.max() / 10)
    fit = fit & (regions == np.lexsort((-sizes, heights, ~is_large))[0])
    return links.about_the_longest(int(fit.argmax()), fit)


def _check_inside(level: Level, name: str, cell: Cell) -> None:
    (x, y, z), (width, height, depth) = cell, level.blocks.shape
    if not (0 <= x < width and 1 <= y <= height and 0 <= z < depth):
        raise InputError(
            f"the {name} {x},{y},{z} is outside the build. Counting from its lowest corner, give "
            f"x from 0 to {width - 1}, y from 1 to {height} (the feet) and z from 0 to {depth - 1}."
        )


def _standing_at(world: World, name: str, cell: Cell) -> int:
    state = int(world.state_at[cell])
    is_dry = world.terrain.fits[cell] and not world.terrain.liquid[cell]
    if state != NO_STATE and is_dry and not world.ends[state]:
        return state
    distances = np.where(world.ends, np.inf, np.abs(world.cells - cell) @ (1, 0.3, 1))
    nearest = [world.cell(state) for state in np.argsort(distances)[:1] if not world.ends[state]]
    raise InputError(
        f"the Creeper can't stand at the {name} {_written(cell)}. Give the cell for its feet, with "
        "safe ground under it and room for its head."
        + "".join(f" The nearest is {_written(each)}." for each in nearest)
    )


def _written(cell: Cell) -> str:
    return ",".join(map(str, cell))
