"""The movement rules, applied to every cell at once.

The Creeper is one block wide and two high. Air and liquids are free. Towards the next column:

1. If its cells at feet and head height are free, it steps in and falls until it lands or meets a
   liquid. Falling further than `safe_drop` onto a solid block, or out of the world, is fatal. A
   step that would land on a fence is blocked.
2. Else, if the cell at feet height is solid, the two above it are free, and so is the cell above
   its own head, it jumps up one block.
3. Else it is blocked, and stays where it is. The level's sides are walls.

Then the wind of the column that it left pushes it, a block at a time, by the same rules.
"""

from typing import NamedTuple

import numpy as np

from valuecraft.world.arrays import Bools, Ints
from valuecraft.world.blocks import Matter
from valuecraft.world.level import Level

DIRECTIONS = ("north", "east", "south", "west")
OFFSETS = np.array([(0, 0, -1), (1, 0, 0), (0, 0, 1), (-1, 0, 0)], dtype=np.int32)
SKY = 3  # layers of air over the level: feet, head and room to jump
VOID = -1  # the height at which a fall out of the world ends


class Steps(NamedTuple):
    cells: Ints  # where each step ends
    blocked: Bools
    fatal: Bools


class Terrain:
    """A level as the Creeper's body meets it. Each array is indexed [x, y, z]."""

    def __init__(self, level: Level) -> None:
        matter = level.table(lambda block: block.matter).astype(np.uint8)[level.blocks]
        matter = np.pad(np.ascontiguousarray(matter), ((0, 0), (0, SKY), (0, 0)))
        fence = matter == Matter.FENCE
        self.safe_drop, self.wind = level.rules.safe_drop, level.wind
        self.downwind = OFFSETS[DIRECTIONS.index(level.rules.wind_direction)]
        self.solid = matter == Matter.SOLID
        self.free = ~(self.solid | fence | _under(fence))
        self.liquid = self.free & (matter == Matter.LIQUID)
        self.fits = self.free & _over(self.free)

        height = matter.shape[1]
        y = np.arange(height, dtype=np.min_scalar_type(-height - 1))[:, None]
        air = self.free & ~self.liquid
        self.first_thing_down = np.where(air, VOID, y)
        # It floats up to the top of a liquid, but never out of lava into water.
        deadly = level.table(lambda block: block.ends or block.respawn)[level.blocks]
        self.deadly = self.liquid & np.pad(np.ascontiguousarray(deadly), ((0, 0), (0, SKY), (0, 0)))
        self.is_top = self.liquid & ~np.where(self.deadly, _over(self.deadly), _over(self.liquid))
        self.top_of_liquid = tops = np.where(self.is_top, y, height)
        # A layer at a time: numpy's `accumulate` is slower, and holds up every other thread.
        for layer in range(1, height):
            things = self.first_thing_down
            np.maximum(things[:, layer], things[:, layer - 1], out=things[:, layer])
            np.minimum(tops[:, -1 - layer], tops[:, -layer], out=tops[:, -1 - layer])

    def resting_places(self) -> Bools:
        """Where the Creeper's feet can come to rest. A liquid counts as the cell above it."""
        standing = _under(self.solid) & self.fits & ~self.liquid & ~_over(self.liquid)
        can_be_entered = self.fits | (_under(self.fits) & (self.deadly | ~_under(self.deadly)))
        return standing | (_under(self.is_top & can_be_entered))

    def travel(self, cells: Ints, offset: Ints) -> list[Steps]:
        """A step from each of the cells, and then each push of the wind."""
        legs = [self.step(cells, offset)]
        strength = np.zeros(1, int) if self.wind is None else self.wind[cells[:, 0], cells[:, 2]]
        for push in range(strength.max(initial=0)):
            here, _, dead = legs[-1]
            pushed = self.step(here, np.outer((strength > push) & ~dead, self.downwind))
            legs.append(pushed._replace(fatal=pushed.fatal | dead))
        return legs

    def step(self, cells: Ints, offset: Ints) -> Steps:
        """Try one step from each of the cells, an (n, 3) array."""
        width, height, depth = self.solid.shape
        from_x, y, from_z = cells.T
        x = np.clip(from_x + offset[..., 0], 0, width - 1)
        z = np.clip(from_z + offset[..., 2], 0, depth - 1)
        inside = (x != from_x) | (z != from_z)
        # One index into the flattened arrays is several times quicker than three.
        column, up = x.astype(np.intp) * height * depth + z, depth
        there, here = column + y * up, (from_x.astype(np.intp) * height + y) * depth + from_z

        steps_in = self.fits.take(there)
        jumps = self.solid.take(there) & self.fits.take(there + up) & self.free.take(here + 2 * up)
        entered = there + jumps * up
        meets = np.where(
            self.deadly.take(entered), y + jumps, self.first_thing_down.take(entered + up)
        )
        void, met = meets == VOID, column + np.maximum(meets, 0) * up  # then nothing is at 0 either
        splashes, lands = self.liquid.take(met), self.solid.take(met)

        moves = inside & (steps_in | jumps) & (void | splashes | lands)
        feet = np.where(splashes, self.top_of_liquid.take(met), meets) + ~void
        fatal = moves & (void | (lands & (y - feet > self.safe_drop)))
        ends = np.where(moves, [x, feet, z], cells.T).T
        return Steps(ends, ~moves, fatal)


def _under(trait: Bools) -> Bools:
    """Whether the cell under each cell has the trait."""
    return np.pad(trait[:, :-1], ((0, 0), (1, 0), (0, 0)))


def _over(trait: Bools) -> Bools:
    """Whether the cell over each cell has the trait. The sky goes on as it is."""
    return np.concatenate([trait[:, 1:], trait[:, -1:]], axis=1)
