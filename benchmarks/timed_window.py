"""The real window, with a clock round our own part of each frame. It needs a display."""

import gc
import sys
import time
from collections.abc import Callable

import numpy as np

from valuecraft.teaching.scene import Scene
from valuecraft.viewer.jobs import finish
from valuecraft.viewer.shell import hosts
from valuecraft.viewer.shell.autosave import Autosave
from valuecraft.viewer.shell.window import SWITCH_SECONDS, Window
from valuecraft.viewer.sim.keys import Key
from valuecraft.viewer.sim.simulation import Simulation
from valuecraft.viewer.sim.staging import stage
from valuecraft.world.blocks import Cell

Pixel = tuple[float, float]


class TimedWindow(Window):
    """Our part is the input, the simulation, the quads, and copying them to the engine.

    It is timed by the wall's clock, so it includes any wait for a job to let go of Python.
    """

    def __init__(self, scene: Scene) -> None:
        super().__init__(Simulation(finish(stage(scene)), hosts.for_a_window()))
        self.autosave, self.pointer = Autosave(self.sim), None
        self.inputs: list[Callable[[], object]] = []
        self.own: list[float] = []
        sys.setswitchinterval(SWITCH_SECONDS)
        gc.freeze()

    def draw(self, seconds: float) -> None:
        began = time.perf_counter()
        super().draw(seconds)
        self.autosave.keep_up()
        self.own.append(time.perf_counter() - began)

    def _pass_on_keys(self) -> None:
        while self.inputs:
            self.inputs.pop(0)()

    def _pointer(self) -> Pixel | None:
        return self.pointer

    def press(self, keys: str) -> None:
        for key in keys.split():
            self.inputs.append(lambda key=key: self.session.key(Key(key)))
            self.step()

    def pixel_of(self, cell: Cell) -> Pixel:
        frame = self.session.frame
        return tuple(frame.camera.project(frame.view.ground.centres(cell))[0][0])

    def click(self, pixel: Pixel) -> None:
        self.pointer = pixel
        self.inputs += [
            lambda: self.session.button_down(pixel),
            lambda: self.session.button_up(pixel),
        ]
        self.step()

    def play(self, seconds: float, each_frame: Callable[[], object] = lambda: None) -> float:
        """Returns frames a second."""
        began, frames = time.perf_counter(), 0
        while time.perf_counter() < began + seconds:
            self.inputs.append(each_frame)
            self.step()
            frames += 1
        return frames / (time.perf_counter() - began)

    def settle(self) -> None:
        self.play(0.2)
        while self.display.waiting or not all(job.is_spare for job in self.sim.host.workers.busy):
            self.play(0.1)

    def milliseconds(self) -> np.ndarray:
        """Of each frame since this was last asked."""
        own, self.own = self.own, []
        return 1000 * np.array(own)
