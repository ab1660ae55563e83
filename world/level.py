"""A level: a box of blocks, a start, and the rules of the game."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from valuecraft.world.arrays import Ints, freeze
from valuecraft.world.blocks import Block

Cell: TypeAlias = tuple[int, int, int]  # x east, y up, z south


@dataclass(frozen=True)
class Rules:
    gamma: float = 0.9
    slip: float = 0.0  # the chance of going sideways instead, half to each side
    step_reward: float = 0.0
    safe_drop: int = 3


@dataclass(frozen=True, eq=False)
class Level:
    blocks: Ints  # [x, y, z] → a place in the palette
    palette: tuple[Block, ...]
    start: Cell  # where the Creeper's feet are
    rules: Rules = field(default_factory=Rules)
    title: str = ""
    description: str = ""
    names: Mapping[tuple[int, int], str] = field(default_factory=dict)  # of the column at (x, z)
    file: Path | None = None

    def __post_init__(self) -> None:
        freeze(self)

    def table(self, trait: Callable[[Block], object]) -> NDArray[Any]:
        """One trait of every block in the palette. Index it with `blocks` to map the level."""
        return np.array([trait(block) for block in self.palette])
