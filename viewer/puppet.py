"""The 3D view of a Creeper whose moves are made by someone else's program."""

from contextlib import ExitStack

import numpy as np
from numpy.typing import NDArray

from valuecraft.levels.catalog import Catalog
from valuecraft.viewer.engine import open_buffer
from valuecraft.viewer.picture.scene import compose
from valuecraft.viewer.sim.playback import Act, Episode
from valuecraft.viewer.sim.solved import Solved
from valuecraft.viewer.sim.state import Viewer
from valuecraft.viewer.stage import Stage
from valuecraft.viewer.window import Window
from valuecraft.world.world import Move, World

PICTURE = (800, 450)


class Puppet:
    def __init__(self, world: World, size: tuple[int, int]) -> None:
        self.viewer = Viewer(Solved.of(world), Catalog(), {"rewards"}, size)
        self.viewer.locked, self.viewer.playback.driver = True, self
        self.coming: Move | None = None

    def next_move(self, episode: Episode) -> Move | None:
        move, self.coming = self.coming, None
        return move

    def arrived(self) -> bool:
        return False


class InPictures(Puppet):
    def __init__(self, world: World) -> None:
        super().__init__(world, PICTURE)
        self.viewer.interactive = False
        self._open = ExitStack()
        self._stage: Stage | None = None

    def __reduce__(self) -> tuple[object, ...]:
        """The engine's objects can't be copied, so a copy makes its own and acts the episode."""
        return InPictures, (self.viewer.world,), self.viewer.playback.episode

    def __setstate__(self, episode: Episode) -> None:
        self.begin(episode.start)
        for move in episode.moves:
            self.make(move)

    def begin(self, state: int) -> None:
        self.viewer.playback.restart(state, at_once=True)

    def make(self, move: Move) -> None:
        self.viewer.playback.skip(move)

    def picture(self) -> NDArray[np.uint8]:
        if self._stage is None:
            self._stage = Stage(self._open.enter_context(open_buffer(PICTURE)))
        return np.array(self._stage.photograph(compose(self.viewer)))

    def close(self) -> None:
        self._open.close()


class InWindow(Puppet):
    """Each call returns once the Creeper has acted it out. Closing the window ends the program."""

    latest: "InWindow | None" = None  # a program has one window, and the newest puppet takes it

    def __init__(self, world: World) -> None:
        super().__init__(world, (1280, 720))
        self.window, InWindow.latest = Window(self.viewer), self

    def begin(self, state: int) -> None:
        self.viewer.playback.restart(state, at_once=True)
        if InWindow.latest is self:
            self.window.step()

    def make(self, move: Move) -> None:
        playback, self.coming = self.viewer.playback, move
        while InWindow.latest is self and (self.coming or playback.act is not Act.WAITING):
            self.window.step()

    def close(self) -> None:
        if InWindow.latest is self:
            InWindow.latest = None
            self.window.close()
