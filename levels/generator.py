"""A new level from a seed, with a goal that the start can reach."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from valuecraft.levels import landscapes
from valuecraft.levels.endpoints import Links, gamma_for
from valuecraft.levels.grid import as_text
from valuecraft.levels.landscapes import LEGEND, Symbols
from valuecraft.levels.reader import MAX_BLOCKS, decode_level
from valuecraft.levels.schema import suggest
from valuecraft.world.blocks import Cell
from valuecraft.world.errors import InputError
from valuecraft.world.level import Level
from valuecraft.world.world import World, build_world

KINDS = {  # its shape, its slip, its greatest height, and the size that fills a window
    "maze": (landscapes.maze, 0.0, 2, 21),
    "lake": (landscapes.lake, 2 / 3, 2, 12),
    "terrain": (landscapes.terrain, 0.0, landscapes.HIGHEST_HILL + 7, 48),
    "caves": (landscapes.caves, 0.0, landscapes.CAVE_HEIGHT + 1, 32),
}
SMALLEST = 4


def generated_level(kind: str, size: int | None = None, seed: int = 0) -> Level:
    return replace(
        decode_level(Path(f"{kind}.toml"), generate(kind, size, seed).encode()), file=None
    )


def generate(kind: str, size: int | None = None, seed: int = 0) -> str:
    """The text of a level file."""
    if kind not in KINDS:
        raise InputError(
            f"There is no kind of level called {kind!r}. {suggest(kind, KINDS, 'kinds')}"
        )
    shape, slip, height, usual = KINDS[kind]
    size, largest = usual if size is None else size, int((MAX_BLOCKS / height) ** 0.5)
    if not SMALLEST <= size <= largest:
        raise InputError(f"size can't be {size}. For {kind}, give {SMALLEST} to {largest}.")
    rng = np.random.default_rng(seed)
    while True:
        blocks = shape(size, rng)
        if blocks.shape[1] > 1:  # with room for a start on the highest block
            blocks = np.pad(blocks, ((0, 0), (0, 1), (0, 0)), constant_values=b"_")
        if endpoints := _far_apart(_world_of(blocks), rng, underground=kind == "caves"):
            break

    (x, y, z), (goal_x, goal_y, goal_z), moves = endpoints
    blocks[x, y if blocks.shape[1] > 1 else 0, z], blocks[goal_x, goal_y - 1, goal_z] = b"S", b"G"
    gamma = gamma_for(moves * (5 if slip else 1))
    lines = [
        f"# valuecraft generate {kind} --size {size} --seed {seed}",
        f'title = "{kind.title()} {seed}"',
        f"gamma = {gamma:.10g}",
    ]
    if slip:
        lines.append(f"slip = {slip}")
    return "\n".join([*lines, "", _text_of(blocks)])


def _text_of(blocks: Symbols) -> str:
    grids = [
        as_text(blocks[:, y].view(np.uint8).astype("<u4").view("<U1"))
        for y in range(blocks.shape[1])
    ]
    if len(grids) == 1:
        text = f"map = {grids[0]}\n"
        legend = {"S": "frozen"} if "F" in text else {}
    else:
        text = "layers = [\n" + ",\n".join(grids) + ",\n]\n"
        legend = {
            symbol: name for symbol, name in LEGEND.items() if any(symbol in grid for grid in grids)
        }
    if legend:
        text += "\n[legend]\n"
    for symbol, name in legend.items():
        text += f'{symbol} = {{ block = "{name}" }}\n'
    return text


def _world_of(blocks: Symbols) -> World:
    """The start that a level must have is put in a corner, which is made safe for it."""
    trial = blocks.copy()
    if blocks.shape[1] == 1:
        blocks[0, 0, 0] = b"F" if (blocks == b"F").any() else b"."
        trial[0, 0, 0] = b"S"
    else:
        top = np.flatnonzero(blocks[0, :, 0] != b"_")[-1]
        blocks[0, top, 0] = trial[0, top, 0] = (
            b"s" if blocks[0, top, 0] in (b"W", b"L") else blocks[0, top, 0]
        )
        trial[0, top + 1, 0] = b"S"
    return build_world(decode_level(Path("trial.toml"), _text_of(trial).encode()))


def _far_apart(
    world: World, rng: np.random.Generator, underground: bool
) -> tuple[Cell, Cell, int] | None:
    """A start, a goal, and the moves between: the ends of about the longest way through."""
    level, links = world.level, Links(world, ~world.ends)
    is_ground = level.table(lambda block: not block.ends and block.name not in ("water", "leaves"))
    is_ground = is_ground[level.ground(world.cells)]
    is_ground &= (world.cells[:, 1] < world.cells[:, 1].max()) | (not underground)
    regions = links.regions()
    fit = is_ground & (regions == np.bincount(regions, is_ground).argmax())
    if fit.sum() < 4:
        return None
    way = links.about_the_longest(int(rng.choice(np.flatnonzero(fit))), fit)
    return world.cell(way.start), world.cell(way.goal), way.moves
