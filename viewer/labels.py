"""The overlays that float over the blocks: values, names and rewards.

They are drawn on the screen, over the picture and all at one size, so that neither a fence nor the
Creeper can hide one, and the far ones are as large as the near.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from valuecraft.agents.solve import Solution
from valuecraft.viewer import fonts, lettering, mesh
from valuecraft.viewer.camera import Camera
from valuecraft.viewer.floors import Floor
from valuecraft.viewer.lettering import INK
from valuecraft.viewer.mesh import WHITE, Layer
from valuecraft.world.arrays import Bools, Floats, Ints
from valuecraft.world.text import label, signed

SMALLEST, LARGEST = 14, 21  # the height of digits in pixels, before scaling
MOST = 1500  # more would not fit on any screen
FLOAT = 0.2  # how far up the screen a value floats, in blocks
NAME_COLOUR = (1.0, 0.93, 0.45, 1.0)
GAIN, LOSS, NEITHER = (1.0, 0.8, 0.1, 1.0), (0.62, 0.05, 0.1, 1.0), (0.25, 0.27, 0.33, 1.0)


@dataclass(frozen=True, eq=False)
class Spots:
    """Where the states of a floor appear. Far ones are thinned out until there is room."""

    floor: Floor
    camera: Camera
    states: Ints
    pixels: Floats  # of each block's middle
    room: Floats  # the pixels that one block spans there
    height: int  # of digits
    smallest: int  # that they may shrink to

    def rows(self, chosen: Bools, blocks_up: float) -> Floats:
        pixels: Floats = self.pixels[chosen] - np.outer(self.room[chosen], (0, blocks_up))
        return pixels


@dataclass(frozen=True, eq=False)
class Labels:
    texts: list[str]
    boxes: Floats  # (n, 4): left, top, right, bottom
    layer: Layer


@lru_cache(maxsize=1)
def find_spots(floor: Floor, camera: Camera, scale: float, text_size: float) -> Spots:
    cells = floor.world.cells[floor.states]
    pixels, room = camera.project(mesh.centres_of(cells))
    smallest = max(SMALLEST * scale * text_size, SMALLEST * min(1, text_size))
    stride = 2 ** np.ceil(np.log2(np.maximum(2.3 * smallest / np.maximum(room, 1e-3), 1)))
    on_screen = (room > 0) & ((pixels >= 0) & (pixels < camera.size)).all(axis=1)
    shown = np.flatnonzero(on_screen)
    ends = floor.world.mdp.goal[floor.states[shown]]
    shown = shown[(cells[shown][:, [0, 2]] % stride[shown, None] == 0).all(axis=1) | ends]
    shown = shown[np.argsort(-room[shown], kind="stable")[:MOST]]  # the nearest come first
    floating = mesh.centres_of(cells[shown], lift=0.05) + FLOAT * camera.axes[1]
    shown = shown[~floor.hides(floating, camera.eye)]
    fits = 0.25 * room[shown].min(initial=camera.focal)
    height = np.clip(
        fits * min(text_size, 1.25), smallest, max(smallest, LARGEST * scale * text_size)
    )
    return Spots(
        floor,
        camera,
        floor.states[shown],
        pixels[shown],
        room[shown],
        round(height),
        round(smallest),
    )


@lru_cache(maxsize=1)
def values(spots: Spots, solution: Solution) -> Labels:
    """As many decimals as there is room for, in digits as large as there is room for."""
    acting = ~solution.mdp.terminal[spots.states]
    numbers = solution.values[spots.states[acting]].tolist()
    room = spots.room.min(initial=np.inf)
    for decimals, share in ((4, 0.86), (3, 0.72), (2, 0.94)):  # of a block's width
        texts = [label(value, decimals) for value in numbers]
        fits = share * room / (max(map(fonts.digits_width, texts), default=0) + 0.3)
        if fits >= max(0.9 * spots.height, 1.3 * spots.smallest):
            break
    digits = lettering.digits(int(np.clip(fits, spots.smallest, spots.height)))
    return _write(digits, texts, spots.rows(acting, FLOAT), WHITE)


@lru_cache(maxsize=1)
def names(spots: Spots, over_values: bool) -> Labels:
    world = spots.floor.world
    # A named column need not hold a state: it may be a fence.
    taken = (
        set(map(tuple, world.cells[spots.floor.states][:, [0, 2]].tolist()))
        if world.level.names
        else set()
    )
    others = {column: name for column, name in world.level.names.items() if column not in taken}
    tops = [(x, len(np.trim_zeros(spots.floor.opaque[x, :, z], "b")), z) for x, z in others]
    pixels, room = spots.camera.project(mesh.centres_of(np.reshape(tops, (-1, 3))))
    pixels, room = np.vstack([spots.pixels, pixels]), np.append(spots.room, room)
    texts = [*map(world.name, spots.states), *others.values()][:MOST]

    letters = frozenset("0123456789,").union(*texts)
    writer = lettering.words(round(spots.height * (1.05 if over_values else 1.3)), letters)
    centres = pixels - np.outer(room * FLOAT + over_values * 1.2 * spots.height, (0, 1))
    return _write(writer, texts, centres[:MOST], NAME_COLOUR)


@lru_cache(maxsize=1)
def rewards(spots: Spots) -> Layer:
    """A badge on every block that pays a reward of its own."""
    paid = [spots.floor.world.block(state).reward for state in spots.states]
    pays = np.array([reward is not None for reward in paid], dtype=bool)
    amounts = [reward for reward in paid if reward is not None]
    return badges(amounts, spots.rows(pays, -0.2), round(spots.height * 0.85))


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
