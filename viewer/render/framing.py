"""What must be in the picture, and the shape that it makes there."""

from dataclasses import dataclass

import numpy as np

from valuecraft.viewer.drawing import mesh
from valuecraft.viewer.render.decals import TALLEST_COLUMN
from valuecraft.viewer.render.scenery import KERB
from valuecraft.viewer.space.camera import Box, Camera, Orbit, frame
from valuecraft.viewer.space.motion import FIGURE_HEIGHT, centres_of
from valuecraft.viewer.space.survey import Survey
from valuecraft.world.arrays import Floats, Ints

SMALLEST_VIEW = 5.5  # blocks; any nearer, and the Creeper would fill the window


@dataclass(frozen=True, eq=False)
class Outline:
    points: Floats
    shape: float  # its width over its height, as the camera first sees it


def outline(survey: Survey, has_columns: bool) -> Outline:
    """The level's rim, and a figure on any of its blocks."""
    width, _, depth = survey.world.level.blocks.shape
    margin = max(KERB + 0.1, (SMALLEST_VIEW - max(width, 1.5 * depth)) / 3)
    rim = _box_corners([(-margin, 0.8, -margin), (width + margin, 1, depth + margin)])
    cells: Ints | Floats = survey.world.cells
    if len(cells) > 2000:
        cells = _box_corners(survey.bounds)
    tops = (cells[:, None] + mesh.CUBE[mesh.BOTTOM]).reshape(-1, 3)
    heads = centres_of(cells, lift=FIGURE_HEIGHT + (TALLEST_COLUMN if has_columns else 0))
    points = np.vstack([rim, tops, heads])
    pixels, _ = frame(points, survey.first_orbit, (16, 9), Box(0, 0, 16, 9)).project(points)
    across, down = np.ptp(pixels, axis=0)
    return Outline(points, float(across / down))


def camera(outline: Outline, orbit: Orbit, size: tuple[int, int], area: Box) -> Camera:
    return frame(outline.points, orbit, size, area)


def _box_corners(ends: object) -> Floats:
    return np.stack(np.meshgrid(*np.array(ends).T), axis=-1).reshape(-1, 3)
