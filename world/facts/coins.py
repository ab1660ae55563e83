"""A coin pays its reward on the first arrival, and is then gone."""

from valuecraft.world.blocks import Block, Cell
from valuecraft.world.facts.fact import Fact, Pickup, Places
from valuecraft.world.text import counted

MOST_NUMBERED = 5


class Coins(Pickup):
    name, short_name, block = "coins", "coins", "coin"

    def __init__(self, places: Places) -> None:
        super().__init__(places)
        self._origin = places.level.origin

    @classmethod
    def thing(cls, cell: Cell, block: Block) -> Cell:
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

    def value_like(self, other: Fact, value: int) -> int:
        """A coin is the same one when the level has grown or shrunk around it."""
        assert isinstance(other, Coins)
        east, south = self._origin[0] - other._origin[0], self._origin[1] - other._origin[1]
        taken = (item.cell for item in other.items if value & item.bit)
        return self.first | sum(self.bits.get((x + east, y, z + south), 0) for x, y, z in taken)
