"""What the camera can see, which is more where there is a porthole through what is in the way."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from valuecraft.viewer.space.camera import Camera
from valuecraft.viewer.space.ground import Ground
from valuecraft.world.arrays import Bools, Floats

WAIST = 0.15  # what stands no further than this above a cut stays in the picture
SMALLEST_BLOCK = 24  # pixels; from further off, the porthole shrinks no more


class Porthole(NamedTuple):
    """A circle of the screen, in which the ground is cut away lower than elsewhere."""

    centre: tuple[float, float, float]
    radius: float  # in blocks
    ground: Ground


@dataclass(frozen=True, eq=False)
class Sight:
    ground: Ground
    camera: Camera
    porthole: Porthole | None

    @cached_property
    def circle(self) -> tuple[Floats, float]:
        """The porthole's middle and radius, in pixels."""
        assert self.porthole is not None
        pixel, scale = self.camera.project(self.porthole.centre)
        return pixel, self.porthole.radius * max(float(scale), SMALLEST_BLOCK)

    def ground_at(self, pixel: tuple[float, float]) -> Ground:
        return self.porthole.ground if self.porthole and self._circles(pixel) else self.ground

    def hides(self, points: Floats) -> Bools:
        """Whether each point is behind a block, or has been cut away with the floor under it."""
        hidden, inside = self.removes(points), self._circles(self.camera.project(points)[0])
        views = [(self.ground, ~inside)]
        if self.porthole:
            views.append((self.porthole.ground, inside))
        for ground, is_there in views:
            tested = is_there & ~hidden
            hidden[tested] = ground.hides(points[tested], self.camera.eye)
        return hidden

    def removes(self, points: Floats, headroom: float = 0.9) -> Bools:
        cuts = np.full(len(points), self.ground.cut or np.inf, dtype=float)
        if self.porthole:
            cuts[self._circles(self.camera.project(points)[0])] = self.porthole.ground.cut
        return points[:, 1] > cuts + headroom

    def overlaps(self, corners: Floats) -> Bools:
        """For boxes [box, corner, axis]: whether any of each may be seen in the porthole."""
        (pixels, scales), (middle, radius) = self.camera.project(corners), self.circle
        nearest = np.clip(middle, pixels.min(axis=1), pixels.max(axis=1))
        return (np.linalg.norm(nearest - middle, axis=1) < radius) | (scales == 0).any(axis=1)

    def _circles(self, pixels: Floats | tuple[float, float]) -> Bools:
        if self.porthole is None:
            return np.zeros(np.shape(pixels)[:-1], dtype=bool)
        middle, radius = self.circle
        return np.linalg.norm(pixels - middle, axis=-1) < radius
