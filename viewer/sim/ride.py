"""Riding along just behind the Creeper, or behind the player."""

import numpy as np

from valuecraft.viewer.space.camera import Orbit, Ride
from valuecraft.viewer.space.ground import Ground
from valuecraft.world.arrays import Floats

EYE_LEVEL = 1.55  # just over the Creeper's head
LONGEST_BOOM, SHORTEST_BOOM = 3.6, 0.5
PITCHES = (24.0, 14.0, 5.0)  # the first that leaves room for the boom is taken
MARGIN = 0.35  # between the camera and a wall
TURNING, RISING, BACKING = 3.0, 6.0, 2.0  # how quickly each is done


class Rider:
    def __init__(self, feet: Floats, ahead: Floats) -> None:
        self.glance = 0.0  # degrees by which the user has turned the camera
        self.zoom = 1.0
        self._begin(feet, ahead)

    def _begin(self, feet: Floats, ahead: Floats) -> None:
        self._cell, self._heading = np.floor(feet), ahead[::2]
        self._height, self._boom, self._is_new = float(feet[1]), LONGEST_BOOM, True
        self.orbit = Orbit(self._yaw, PITCHES[0])

    @property
    def _yaw(self) -> float:
        return float(np.degrees(np.arctan2(*-self._heading))) + self.glance

    def ride(self, feet: Floats) -> Ride:
        return Ride((float(feet[0]), self._height + EYE_LEVEL, float(feet[2])), self._boom)

    def advance(self, seconds: float, feet: Floats, ahead: Floats, ground: Ground) -> None:
        """`ahead` is the way to look when there has been no step to go by."""
        step = (np.floor(feet) - self._cell)[::2]
        if np.abs(step).max() > 2 or abs(feet[1] - self._height) > 8:  # it has begun again
            self._begin(feet, ahead)
        elif step.any():  # a zigzag averages out
            self._cell, self._heading = np.floor(feet), 0.4 * self._heading + 0.6 * step

        def share(rate: float) -> float:
            return 1.0 if self._is_new else float(1 - np.exp(-rate * seconds))

        self._height += (max(feet[1], 0.5) - self._height) * share(RISING)
        longest, pivot = LONGEST_BOOM / self.zoom, np.array(self.ride(feet).pivot)
        # Of the booms that it might have, the last is the one that it has.
        orbits = [*(Orbit(self.orbit.yaw, pitch) for pitch in PITCHES), self.orbit]
        booms = np.array([-orbit.axes()[2] * (longest + MARGIN) for orbit in orbits])
        room = np.minimum(
            ground.clearance(np.tile(pivot, (len(booms), 1)), booms) - MARGIN, longest
        )
        pitch = PITCHES[int(np.argmax(room[:-1] >= 0.8 * room[:-1].max()))]
        self.orbit = self.orbit.eased_to(Orbit(self._yaw, pitch), share(TURNING))
        boom = max(room[-1], SHORTEST_BOOM)
        self._boom += (boom - self._boom) * share(BACKING if boom > self._boom else 30)
        self._is_new = False
