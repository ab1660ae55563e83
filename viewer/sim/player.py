"""The player in a chase, who moves by the Creeper's own rules, and is its only goal."""

from dataclasses import replace

import numpy as np

from valuecraft.viewer.cache import Cache
from valuecraft.viewer.sim.animation import walker_pose
from valuecraft.viewer.sim.playback import durations
from valuecraft.viewer.space.camera import Orbit
from valuecraft.viewer.space.motion import Pose, centres_of
from valuecraft.world.blocks import BLOCKS, Block, Cell
from valuecraft.world.level import Level
from valuecraft.world.world import Move, World, build_world

PACE = 1.9  # times the Creeper's
KEYS = {"w": 0, "d": 1, "s": 2, "a": 3}  # quarter turns from straight ahead


def arena(level: Level) -> tuple[World, Cell]:
    """The player's own world has no slips, and no prize to distract the Creeper.

    They begin on the old goal, or else as far away as can be.
    """
    palette = tuple(map(_with_no_prize, level.palette))
    world = build_world(replace(level, palette=palette, rules=replace(level.rules, slip=0)))
    goals = np.flatnonzero(level.table(lambda block: block.goal)[level.ground(world.cells)])
    far = np.abs(world.cells - level.start).sum(axis=1) * ~world.ends
    return world, world.cell(int(goals[0] if len(goals) else far.argmax()))


class Player:
    def __init__(self, world: World, home: Cell) -> None:
        self.world, self.home, self.cell = world, home, home
        self.held: list[str] = []
        self.tapped = ""  # so that a key let go between two frames still counts
        self.move: Move | None = None
        self.clock = 0.0
        self._cache = Cache()

    def stand_in(self, world: World) -> None:
        if world is not self.world:
            self.world, self.move = world, None

    def press(self, key: str) -> None:
        self.held = [*(each for each in self.held if each != key), key]
        self.tapped = key

    def restart(self) -> None:
        self.cell, self.move = self.home, None

    def pose(self, orbit: Orbit) -> Pose:
        if self.move:
            return walker_pose(self.world, self.move, self.clock)
        return Pose(centres_of(self.cell), float(np.radians(orbit.yaw)), wave=2.5)

    def run(self, seconds: float, orbit: Orbit) -> bool:
        """Returns whether the player has just died."""
        self.clock += seconds * PACE
        if self.move and self.clock < sum(durations(self.move)):
            return False
        state = self.world.nearest_state(self.cell)
        if state is None or self.world.ends[state] or (self.move and self.move.fatal):
            away = np.abs(self.world.cells - self.home).sum(axis=1)  # home may be built over too
            self.home = self.world.cell(int(np.where(self.world.ends, np.inf, away).argmin()))
            self.restart()
            return True
        self.cell, self.move = self.world.cell(state), None
        key = self.held[-1] if self.held else self.tapped
        self.tapped = ""
        if key:
            self.move, self.clock = self.world.move(state, orbit.direction(KEYS[key])), 0.0
            if not self.move.fatal:
                self.cell = self.move.landing
        return False

    @property
    def level(self) -> Level:
        """The level that the Creeper plays: a goal in disguise is wherever the player is."""
        return self._cache(_with_goal_under)(self.world.level, self.cell)


def _with_no_prize(block: Block) -> Block:
    if block.goal:
        return BLOCKS["grass"]
    reward, on_exit = (
        pay if pay is None or pay <= 0 else 0.0 for pay in (block.reward, block.exit_reward)
    )
    return replace(block, reward=reward, exit_reward=on_exit)


def _with_goal_under(level: Level, cell: Cell) -> Level:
    ground, (x, y, z) = level.block_under(cell), cell
    if ground.ends:  # the player is not long for this world, and is no prize
        return level
    look = ground.look or ground.name
    goal = replace(BLOCKS["goal"], matter=ground.matter, look=look, colour=ground.colour)
    blocks = level.blocks.astype(np.min_scalar_type(len(level.palette)))
    blocks[x, y - 1, z] = len(level.palette)
    return replace(level, blocks=blocks, palette=(*level.palette, goal))
