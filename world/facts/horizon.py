"""With a horizon, the episode stops after so many moves. Its value is the moves that are left."""

from valuecraft.world.facts.fact import Clock, Fact, Places
from valuecraft.world.level import Level
from valuecraft.world.text import counted


class Horizon(Clock):
    name, short_name = "moves left", "left"
    runs_out = True

    @classmethod
    def is_in(cls, level: Level) -> bool:
        return level.rules.horizon is not None

    @classmethod
    def most_values(cls, level: Level) -> int:
        return (level.rules.horizon or 0) + 1

    def __init__(self, places: Places) -> None:
        self.first = places.level.rules.horizon or 0
        self.n_values = self.first + 1

    @property
    def cause(self) -> str:
        return f"a horizon of {self.first:,}"

    def words(self, value: int) -> str:
        return f"{counted(value, 'move')} left" if value else "out of time"

    def value_like(self, other: Fact, value: int) -> int:
        return min(value, self.first)

    def after(self, value: int) -> int:
        return value - 1

    def is_up(self, value: int) -> bool:
        return value == 0
