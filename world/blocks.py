"""The kinds of block, and what each one does."""

from dataclasses import dataclass
from enum import IntEnum


class Matter(IntEnum):
    AIR = 0
    SOLID = 1
    FENCE = 2  # fills its cell and the one above, and can't be stood on
    LIQUID = 3


@dataclass(frozen=True)
class Block:
    name: str
    matter: Matter = Matter.SOLID
    reward: float | None = None  # paid on arrival, in place of the step reward
    ends: bool = False  # arriving here ends the episode
    goal: bool = False
    look: str | None = None  # the block whose texture it borrows


BLOCKS = {
    block.name: block
    for block in (
        Block("air", Matter.AIR),
        Block("grass"),
        Block("stone"),
        Block("fence", Matter.FENCE),
        Block("lava", Matter.LIQUID, reward=-1.0, ends=True),
        Block("goal", reward=1.0, ends=True, goal=True),
        Block("frozen"),
        Block("hole", reward=0.0, ends=True),
        Block("dirt"),
        Block("sand"),
        Block("snow"),
        Block("path"),
        Block("planks"),
        Block("log"),
        Block("leaves"),
        Block("cobblestone"),
        Block("bricks"),
    )
}
