"""Which blocks can be labelled from where the camera is, and in what size."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from valuecraft.viewer.space.camera import Box, Camera
from valuecraft.viewer.space.survey import Floor
from valuecraft.world.arrays import Floats, Ints

SMALLEST, READABLE, LARGEST = 14, 19, 26  # the height of digits in pixels, before scaling
MOST = 1500  # more would not fit on any screen
FLOAT = 0.2  # how far up the screen a label floats, in blocks


@dataclass(frozen=True, eq=False)
class Spots:
    """The states of a floor that can be labelled, nearest first, and the size to do it in."""

    floor: Floor
    camera: Camera
    states: Ints
    room: float  # the pixels that the furthest block spans
    row: float  # and those from its row to the next
    height: int  # of digits
    smallest: int  # that they may shrink to
    readable: float  # from the back of a room, which comes before more decimals
    text_size: float
    thinned: bool
    nearest: float  # the pixels that the nearest block spans
    box: Box  # round them all

    def over(
        self, cells: ArrayLike, blocks_up: Floats | float, right: Floats | float = 0
    ) -> Floats:
        pixels, room = self.camera.project(self.floor.ground.centres(cells))
        return pixels + np.column_stack([room * right, -room * blocks_up])


def find_spots(floor: Floor, camera: Camera, scale: float, text_size: float) -> Spots:
    cells = floor.world.cells[floor.states]
    pixels, room = camera.project(floor.ground.centres(cells))
    shown = np.flatnonzero((room > 0) & ((pixels >= 0) & (pixels < camera.size)).all(axis=1))

    # Where blocks are narrower than a label, take every second one, or fourth, and the goals.
    smallest = SMALLEST * min(text_size, 1) * max(1, 0.8 * scale)
    stride = 2 ** np.ceil(np.log2(np.maximum(2.7 * smallest / room[shown], 1))).astype(int)
    in_step = ((cells[shown] - floor.world.level.start)[:, ::2] % stride[:, None] == 0).all(axis=1)
    shown = shown[in_step | floor.world.mdp.goal[floor.states[shown]]]
    shown = shown[np.argsort(-room[shown], kind="stable")[:MOST]]
    floating = floor.ground.centres(cells[shown], lift=0.05) + FLOAT * camera.axes[1]
    shown = shown[~floor.ground.hides(floating, camera.eye)]

    least = float(room[shown].min(initial=camera.focal if len(shown) else 1))
    height = max(smallest, min(0.25 * least, LARGEST * scale) * text_size)
    sight = camera.eye - cells[shown]
    low, high = pixels[shown].min(axis=0, initial=1e9), pixels[shown].max(axis=0, initial=-1e9)
    return Spots(
        floor,
        camera,
        floor.states[shown],
        least,
        least * float(np.min(sight[:, 1] / np.linalg.norm(sight, axis=1), initial=1)),
        round(height),
        round(smallest),
        READABLE * scale * min(text_size, 1),
        text_size,
        bool(stride.max(initial=1) > 1),
        float(room[shown].max(initial=0)),
        Box(*(low - least / 2), *(high - low + least)),
    )
