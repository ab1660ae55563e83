"""Which values of a level's facts can arise, and whether those are too many."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from valuecraft.world.arrays import Bools
from valuecraft.world.blocks import Block
from valuecraft.world.errors import InputError
from valuecraft.world.facts.contexts import Values
from valuecraft.world.facts.fact import Clock, Fact, Item, Pickup, Places
from valuecraft.world.graph import NEVER, Links, breadth_first
from valuecraft.world.kernels import can_compile
from valuecraft.world.level import Level
from valuecraft.world.movement import NO_STATE, Terrain
from valuecraft.world.moves import slips_of
from valuecraft.world.text import counted
from valuecraft.world.transitions import Routes, find_routes

MOST_STATES, MOST_OUTCOMES = 5_000_000, 80_000_000
MOST_HOLDINGS, MOST_TICKS = 4096, 10_001
MOST_LAYOUTS, MOST_BLOCKS_IN_LAYOUTS = 256, 60_000_000
WORTH_COMPILING = 50_000  # places


class Layout(NamedTuple):
    """The level with some of its doors open."""

    level: Level
    terrain: Terrain
    routes: Routes  # among all the places, and then `lost` and `won`
    can_rest: Bools


class Arising:
    """It raises an InputError as soon as it finds that there are too many states."""

    def __init__(
        self, places: Places, plain: Routes, pickups: Sequence[Pickup], clocks: Sequence[Clock]
    ) -> None:
        self.places, self.plain, self.pickups, self.clocks = places, plain, pickups, clocks
        n_outcomes = 1 + len(slips_of(plain.actions[0], places.level.rules))
        self.most_states = min(MOST_STATES, MOST_OUTCOMES // (len(plain.actions) * n_outcomes))
        self.holdings: dict[Values, int] = {tuple(fact.first for fact in pickups): 0}
        self.ticks: dict[Values, int] = {}
        self.layouts: list[Layout] = []  # for each holding
        self._by_palette: dict[tuple[Block, ...], Layout] = {}
        self._run_the_clocks()
        self._take_things()

    def _run_the_clocks(self) -> None:
        tick: Values | None = tuple(clock.first for clock in self.clocks)
        while tick is not None and tick not in self.ticks:
            self.ticks[tick] = len(self.ticks)
            self._check_size()
            tick = self.after(tick)

    def after(self, tick: Values) -> Values | None:
        """None once the time is up."""
        each = list(zip(self.clocks, tick, strict=True))
        if any(clock.is_up(value) for clock, value in each):
            return None
        return tuple(clock.after(value) for clock, value in each)

    def takings(self, holding: Values) -> list[tuple[Item, Values]]:
        """Each item that is left, and the holding that taking it leads to."""
        return [
            (item, (*holding[:which], value | item.bit, *holding[which + 1 :]))
            for which, (fact, value) in enumerate(zip(self.pickups, holding, strict=True))
            for item in fact.left(value)
        ]

    def _take_things(self) -> None:
        """In each holding, walk from wherever it can begin, as far as the next items.

        Time is left out of it, so that a field of values has no holes where the time is too short.
        """
        queue, n_places = list(self.holdings), len(self.places.cells)
        entrances = [{self.plain.start}]
        for holding, entered_at in zip(queue, entrances, strict=True):  # which both grow
            layout, takings = self._layout(holding), self.takings(holding)
            self.layouts.append(layout)
            if not takings:
                continue
            leads_to = layout.routes.leads_to.astype(np.uint32, order="C")
            is_an_end = ~layout.routes.acts
            is_an_end[[item.place for item, _ in takings]] = True
            leads_to[is_an_end] = n_places
            links = Links(
                np.arange(len(leads_to) + 1, dtype=np.uint32) * leads_to.shape[1], leads_to.ravel()
            )
            is_large = n_places >= WORTH_COMPILING and can_compile()
            steps = breadth_first(links, np.array(sorted(entered_at)), is_large).steps
            for item, richer in takings:
                if steps[item.place] != NEVER:
                    if richer not in self.holdings:
                        self.holdings[richer] = len(queue)
                        self._check_size()
                        queue.append(richer)
                        entrances.append(set())
                    entrances[self.holdings[richer]].add(item.place)

    def _layout(self, holding: Values) -> Layout:
        level, cells, place_at, _ = self.places
        palette = level.palette
        for fact, value in zip(self.pickups, holding, strict=True):
            palette = fact.changed(palette, value)
        if palette not in self._by_palette:
            count = len(self._by_palette) + 1
            if count > min(MOST_LAYOUTS, MOST_BLOCKS_IN_LAYOUTS // level.blocks.size):
                raise InputError(
                    f"The keys can open the doors in more than {count - 1} ways, which is too many "
                    "for a level of this size. Let fewer kinds of key open doors."
                )
            opened = replace(level, palette=palette)
            terrain = Terrain(opened)
            routes = _with_both_endings(
                find_routes(opened, terrain, cells, place_at, self.plain.actions)
            )
            can_rest = terrain.resting_places()[tuple(cells.T)]
            self._by_palette[palette] = Layout(opened, terrain, routes, can_rest)
        return self._by_palette[palette]

    def _check_size(self) -> None:
        n_places, n_holdings, n_ticks = len(self.places.cells), len(self.holdings), len(self.ticks)
        if n_places * n_holdings * n_ticks > self.most_states:
            over = f"over {self.most_states:,} states"
        elif n_holdings > MOST_HOLDINGS:
            over = f"over {MOST_HOLDINGS:,} sets of things to hold"
        elif n_ticks > MOST_TICKS:
            over = f"over {MOST_TICKS - 1:,} different times"
        else:
            return
        facts: list[Fact] = [*self.pickups, *self.clocks]
        factors = " × ".join([counted(n_places, "cell"), *map(_factor, facts)])
        raise InputError(f"This level has {over}: {factors}. Have fewer, or a smaller level.")


def _factor(fact: Fact) -> str:
    if isinstance(fact, Pickup):
        count = len(fact.bits)
        return f"{fact.cause} (up to {f'{2**count:,}' if count <= 30 else f'2^{count}'} sets)"
    return fact.cause


def _with_both_endings(routes: Routes) -> Routes:
    """So that `lost` and `won` have the same numbers in every layout, be they needed or not."""
    lost = len(routes.cells)
    leads_to = routes.leads_to[:lost]
    leads_to = np.where(
        leads_to == NO_STATE, lost, leads_to + (leads_to == lost) * routes.goal[leads_to]
    )
    return routes._replace(
        leads_to=np.pad(leads_to, ((0, 2), (0, 0))), acts=np.pad(routes.acts[:lost], (0, 2))
    )
