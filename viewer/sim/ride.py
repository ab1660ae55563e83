"""Riding along just behind the Creeper, or behind the player."""

from collections.abc import Sequence

import numpy as np

from valuecraft.viewer.space.camera import Orbit, Ride
from valuecraft.viewer.space.ground import Ground
from valuecraft.world.arrays import Floats

EYE_LEVEL = 1.55  # just over the Creeper's head
LONGEST_BOOM, SHORTEST_BOOM = 3.6, 0.2
PITCHES = (24.0, 14.0, 4.0)  # the first that leaves room for the boom is taken
FURTHEST_STEP = 3  # blocks in a frame. Any further, and it has begun again elsewhere
MARGIN = 0.35  # between the camera and a wall
TURNING, RISING, BACKING = 4.0, 6.0, 2.5  # how quickly each is done


class Rider:
    def __init__(self, yaw: float) -> None:
        self.glance, self.zoom = 0.0, 1.0  # the user's turn, in degrees, and their zoom
        self.orbit, self._yaw = Orbit(yaw, PITCHES[0]), yaw
        self._feet, self._height, self._boom = np.full(3, np.inf), 0.0, LONGEST_BOOM

    def ride(self, feet: Floats) -> Ride:
        return Ride((float(feet[0]), self._height + EYE_LEVEL, float(feet[2])), self._boom)

    def advance(self, seconds: float, feet: Floats, ways: Sequence[Floats], ground: Ground) -> None:
        """It looks the first of the `ways` that leaves room behind. With none, it does not turn."""
        is_new, self._feet = np.abs(feet - self._feet).max() > FURTHEST_STEP, feet
        yaws = [float(np.degrees(np.arctan2(*-way[::2]))) for way in ways if way[::2].any()]

        def share(rate: float) -> float:
            return 1.0 if is_new else float(1 - np.exp(-rate * seconds))

        self._height += (max(feet[1], 0.5) - self._height) * share(RISING)
        longest, pivot = LONGEST_BOOM / self.zoom, np.array(self.ride(feet).pivot)

        def room(*orbits: Orbit) -> Floats:
            booms = np.array([-orbit.axes()[2] * (longest + MARGIN) for orbit in orbits])
            clear = ground.clearance(np.tile(pivot, (len(booms), 1)), booms)
            return np.clip(clear - MARGIN, SHORTEST_BOOM, longest)

        choices = [(yaw, pitch) for yaw in yaws or [self._yaw] for pitch in PITCHES]
        rooms = room(*(Orbit(yaw + self.glance, pitch) for yaw, pitch in choices))
        self._yaw, pitch = choices[int(np.argmax(rooms >= 0.7 * rooms.max()))]
        self.orbit = self.orbit.eased_to(Orbit(self._yaw + self.glance, pitch), share(TURNING))
        [boom] = room(self.orbit).tolist()
        self._boom = min(boom, self._boom + (boom - self._boom) * share(BACKING))
