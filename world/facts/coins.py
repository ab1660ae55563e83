"""A coin pays its reward on the first arrival, and is then gone."""

from valuecraft.world.blocks import Block, Cell
from valuecraft.world.facts.fact import Pickup
from valuecraft.world.text import counted

MOST_NUMBERED = 5


class Coins(Pickup):
    name, short_name, block = "coins", "coins", "coin"

    def thing(self, cell: Cell, block: Block) -> Cell:
        """Each counts by itself."""
        return cell

    @property
    def cause(self) -> str:
        return counted(len(self.bits), "coin")

    def words(self, value: int) -> str:
        """They are numbered from 1, in reading order."""
        numbers = [str(n) for n, bit in enumerate(self.bits.values(), start=1) if value & bit]
        if not numbers:
            return "no coin"
        if len(self.bits) == 1:
            return "the coin"
        if len(numbers) > MOST_NUMBERED:
            return f"{len(numbers)} of {self.cause}"
        return f"{'coins' if len(numbers) > 1 else 'coin'} {'+'.join(numbers)}"
