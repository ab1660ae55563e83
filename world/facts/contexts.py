"""A state is a place and a context. A context is a value for each of the level's facts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias, TypeVar

import numpy as np

from valuecraft.world.arrays import Ints, freeze
from valuecraft.world.facts.fact import Clock, Fact, Item, Pickup
from valuecraft.world.level import Level
from valuecraft.world.movement import Terrain

Values: TypeAlias = tuple[int, ...]
F = TypeVar("F", bound=Fact)


@dataclass(frozen=True, eq=False)
class Contexts:
    """Every holding at every tick, a tick at a time. An episode begins in context 0."""

    pickups: Sequence[Pickup]
    clocks: Sequence[Clock]
    holdings: Sequence[Values]  # those of the pickups that can arise
    ticks: Sequence[Values]  # and of the clocks
    layouts: Sequence[tuple[Level, Terrain]]  # for each holding, since keys open doors
    states: Ints  # [context, place] → state, or NO_STATE
    place_of: Ints  # [state]
    context_of: Ints

    def __post_init__(self) -> None:
        freeze(self)

    @classmethod
    def only_one(cls, level: Level, terrain: Terrain, n_places: int) -> "Contexts":
        """For a level with no facts, whose places are its states."""
        each = np.arange(n_places, dtype=np.int32)
        first = np.broadcast_to(np.int32(0), n_places)
        return cls((), (), [()], [()], [(level, terrain)], each[None], each, first)

    def __len__(self) -> int:
        return len(self.states)

    @property
    def facts(self) -> tuple[Fact, ...]:
        return *self.pickups, *self.clocks

    def fact(self, kind: type[F]) -> F | None:
        return next((fact for fact in self.facts if isinstance(fact, kind)), None)

    def values(self, context: int) -> dict[Fact, int]:
        tick, holding = divmod(context, len(self.holdings))
        return dict(zip(self.facts, self.holdings[holding] + self.ticks[tick], strict=True))

    def with_values(self, values: dict[Fact, int]) -> int | None:
        """The context that has these; None if it can't arise."""
        holding = self._holding_numbers.get(tuple(values[fact] for fact in self.pickups))
        tick = self._tick_numbers.get(tuple(values[fact] for fact in self.clocks))
        return None if holding is None or tick is None else tick * len(self.holdings) + holding

    def words(self, context: int) -> str:
        """Such as "gold key, 5 moves left"; and nothing, in a level with no facts."""
        return ", ".join(fact.words(value) for fact, value in self.values(context).items())

    def layout(self, context: int) -> tuple[Level, Terrain]:
        """The blocks, with those doors open that it has the keys to."""
        return self.layouts[context % len(self.holdings)]

    def items(self, context: int) -> list[Item]:
        """Those that are still to be taken."""
        values = self.values(context)
        return [item for fact in self.pickups for item in fact.left(values[fact])]

    def like(self, other: "Contexts") -> Ints:
        """For each context of an edited level, the nearest here."""

        def matched(own: Sequence[Fact], theirs: Sequence[Fact], values: Values) -> Values:
            given = {fact.name: (fact, value) for fact, value in zip(theirs, values, strict=True)}
            return tuple(f.value_like(*given[f.name]) if f.name in given else f.first for f in own)

        holdings = (matched(self.pickups, other.pickups, each) for each in other.holdings)
        ticks = (matched(self.clocks, other.clocks, each) for each in other.ticks)
        return np.add.outer(
            [self._tick_numbers.get(each, 0) * len(self.holdings) for each in ticks],
            [self._holding_numbers.get(each, 0) for each in holdings],
        ).ravel()

    @cached_property
    def _holding_numbers(self) -> dict[Values, int]:
        return {values: number for number, values in enumerate(self.holdings)}

    @cached_property
    def _tick_numbers(self) -> dict[Values, int]:
        return {values: number for number, values in enumerate(self.ticks)}
