"""The overlays that float over the blocks: values, names and rewards.

They are drawn on the screen, over the picture and all at one size, so that neither a fence nor the
Creeper can hide one, and the far ones are as large as the near.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from valuecraft.agents.solve import Solution
from valuecraft.viewer import fonts, lettering, mesh
from valuecraft.viewer.camera import Camera
from valuecraft.viewer.floors import Floor
from valuecraft.viewer.lettering import INK
from valuecraft.viewer.mesh import WHITE, Layer
from valuecraft.world.arrays import Floats, Ints
from valuecraft.world.level import Cell
from valuecraft.world.text import label, signed
from valuecraft.world.world import NO_STATE

SMALLEST, LARGEST = 14, 26  # the height of digits in pixels, before scaling
MOST = 1500  # more would not fit on any screen
FLOAT = 0.2  # how far up the screen a label floats, in blocks
NAME_COLOUR = (1.0, 0.93, 0.45, 1.0)
GAIN, LOSS, NEITHER = (1.0, 0.8, 0.1, 1.0), (0.62, 0.05, 0.1, 1.0), (0.25, 0.27, 0.33, 1.0)


@dataclass(frozen=True, eq=False)
class Spots:
    """The states of a floor that can be labelled, nearest first, and the size to do it in."""

    floor: Floor
    camera: Camera
    states: Ints
    room: float  # the pixels that the furthest block spans
    height: int  # of digits
    smallest: int  # that they may shrink to

    def over(self, cells: ArrayLike, blocks_up: Floats | float) -> Floats:
        pixels, room = self.camera.project(mesh.centres_of(np.reshape(cells, (-1, 3))))
        return pixels - np.outer(room * blocks_up, (0, 1))


@dataclass(frozen=True, eq=False)
class Labels:
    texts: list[str]
    boxes: Floats  # (n, 4): left, top, right, bottom
    layer: Layer


@lru_cache(maxsize=1)
def find_spots(floor: Floor, camera: Camera, scale: float, text_size: float) -> Spots:
    cells = floor.world.cells[floor.states]
    pixels, room = camera.project(mesh.centres_of(cells))
    shown = np.flatnonzero((room > 0) & ((pixels >= 0) & (pixels < camera.size)).all(axis=1))

    # Where blocks are narrower than a label, take every second one, or fourth, and the goals.
    smallest = SMALLEST * max(scale, 1) * min(text_size, max(1, text_size / 1.4))
    stride = 2 ** np.ceil(np.log2(np.maximum(3.3 * smallest / room[shown], 1))).astype(int)
    in_step = (cells[shown][:, [0, 2]] % stride[:, None] == 0).all(axis=1)
    shown = shown[in_step | floor.world.mdp.goal[floor.states[shown]]]
    shown = shown[np.argsort(-room[shown], kind="stable")[:MOST]]
    floating = mesh.centres_of(cells[shown], lift=0.05) + FLOAT * camera.axes[1]
    shown = shown[~floor.hides(floating, camera.eye)]

    least = float(room[shown].min(initial=camera.focal))
    height = max(smallest, min(0.25 * least, LARGEST * scale) * text_size)
    return Spots(floor, camera, floor.states[shown], least, round(height), round(smallest))


@lru_cache(maxsize=1)
def values(spots: Spots, solution: Solution, under_names: bool = False) -> Labels:
    """As many decimals as there is room for, in digits as large as there is room for."""
    states = spots.states[~solution.mdp.terminal[spots.states]]
    for decimals, share in ((4, 0.86), (3, 0.72), (2, 0.86)):  # of a block's width
        texts = [label(value, decimals) for value in solution.values[states].tolist()]
        fits = share * spots.room / (max(map(fonts.digits_width, texts), default=0) + 0.3)
        if fits >= 1.3 * spots.smallest:
            break
    height = np.clip(fits, spots.smallest, max(spots.smallest, spots.height * 0.85**under_names))
    centres = spots.over(spots.floor.world.cells[states], 0.04 if under_names else FLOAT)
    return _write(lettering.digits(int(height)), texts, centres, WHITE)


@lru_cache(maxsize=1)
def names(spots: Spots, over_values: bool) -> Labels:
    world = spots.floor.world
    fences = _named_but_no_state(spots.floor)
    texts = [*map(world.name, spots.states), *fences.values()][:MOST]
    cells = [*world.cells[spots.states], *fences][:MOST]
    size = spots.height * (0.8 if over_values else 1.05) * (1.25 if world.level.names else 1)
    writer = lettering.words(round(size), frozenset("0123456789,").union(*texts))
    centres = spots.over(cells, FLOAT)
    if over_values:
        centres = spots.over(cells, 0.04) - (0, 0.5 * (spots.height + size) + 1)
    return _write(writer, texts, centres, NAME_COLOUR)


@lru_cache(maxsize=1)
def _named_but_no_state(floor: Floor) -> dict[Cell, str]:
    world = floor.world
    return {
        (x, len(np.trim_zeros(floor.opaque[x, :, z], "b")), z): name
        for (x, z), name in world.level.names.items()
        if world.state_at[x, :, z].max() == NO_STATE
    }


@lru_cache(maxsize=1)
def rewards(spots: Spots) -> Layer:
    """A badge on every block that pays a reward of its own."""
    world = spots.floor.world
    paid = {state: pay for state in spots.states if (pay := world.block(state).reward) is not None}
    # Where there is no value or arrow, a badge takes the arrow's place. Else it goes on top.
    up = np.where(world.mdp.terminal[list(paid)], -0.2, FLOAT + 1.4 * spots.height / spots.room)
    centres = spots.over(world.cells[list(paid)], up)
    return badges(
        list(paid.values()),
        centres,
        round(np.clip(0.22 * spots.room, 0.85 * spots.smallest, 0.85 * spots.height)),
    )


def badges(amounts: Sequence[float], centres: Floats, height: int) -> Layer:
    """A reward always has its sign and a plate behind it. A value never has a plate."""
    digits = lettering.digits(height)
    texts = [signed(amount) for amount in amounts]
    signs = np.sign(amounts).astype(int)
    plates, inks = np.array([NEITHER, GAIN, LOSS])[signs], np.array([WHITE, INK, WHITE])[signs]
    sizes = digits.sizes(texts) + np.round(np.array([0.7, 0.3]) * height)
    return digits.layer(
        digits.pills(centres, sizes + 2 * digits.edge, inks),
        digits.pills(centres, sizes, plates),
        digits.write(texts, centres + np.array([height / 14, 0]), inks, outline=False),
    )


def _write(
    writer: lettering.Lettering, texts: list[str], centres: Floats, colour: mesh.Colour
) -> Labels:
    """Write the texts, leaving out any that would touch one before it."""
    half = writer.sizes(texts) / 2
    apart = np.abs(centres[:, None] - centres) >= half[:, None] + half
    touches = np.triu(~apart.any(axis=2), k=1)
    keep = np.ones(len(texts), dtype=bool)
    for place in np.flatnonzero(touches.any(axis=1)):
        keep &= ~(touches[place] & keep[place])
    kept = [text for text, wanted in zip(texts, keep, strict=True) if wanted]
    boxes = np.hstack([centres - half, centres + half])[keep]
    return Labels(kept, boxes, writer.layer(writer.write(kept, centres[keep], colour)))
