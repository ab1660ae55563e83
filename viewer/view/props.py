"""What a context puts in the picture: keys, coins, locks and cats."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from valuecraft.viewer.space.motion import Pose
from valuecraft.world.blocks import Block, Cell


class Thing(NamedTuple):
    cell: Cell
    block: Block
    age: float = 0.0  # from 0 to 1, since it was taken or unlocked


@dataclass(frozen=True, eq=False)
class Props:
    items: Sequence[Thing] = ()
    just_taken: Sequence[Thing] = ()
    locked: Sequence[Thing] = ()  # doors
    unlocked: Sequence[Thing] = ()
    keys_held: Sequence[str] = ()
    cats: Sequence[Pose] = ()
    patrols: Sequence[Sequence[Cell]] = ()
