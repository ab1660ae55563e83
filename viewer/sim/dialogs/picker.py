"""Picking a level or a lesson, from cards on shelves."""

from collections.abc import Callable, Sequence
from functools import partial

from valuecraft.viewer.jobs import Job, Workers, in_one_step
from valuecraft.viewer.sim.dialogs.dialog import Dialog
from valuecraft.viewer.sim.keys import ARROWS, Key
from valuecraft.viewer.sim.library import Entry, miniatures
from valuecraft.viewer.view.panels import (
    BLUE,
    FAINT,
    Button,
    Card,
    Column,
    Grid,
    Miniature,
    Panel,
    Row,
    Text,
    phrase,
)

ACROSS, PER_PAGE = 2, 6


class Picker(Dialog):
    def __init__(
        self,
        kind: str,
        list_them: Callable[[], Sequence[Entry]],
        pick: Callable[[Entry], object],
        workers: Workers,
    ) -> None:
        self.name, self.pick = kind, pick
        self.entries: Sequence[Entry] = ()
        self.chosen = 0
        self._pictures: Job[dict[Entry, Miniature]] = Job(workers)
        Job[Sequence[Entry]](workers).request(in_one_step(list_them), self._take)

    def _take(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self.chosen = next((place for place, entry in enumerate(entries) if entry.is_open), 0)

    def move_to(self, place: int) -> None:
        self.chosen = max(0, min(place, len(self.entries) - 1))

    def choose(self, entry: Entry) -> None:
        self.close()
        self.pick(entry)

    def press(self, key: Key) -> bool:
        if key.name in ARROWS:
            right, down = ARROWS[key.name]
            self.move_to(self.chosen + right + down * ACROSS)
        elif key.name in ("enter", "space") and self.entries:
            self.choose(self.entries[self.chosen])
        else:
            return super().press(key)
        return True

    def panel(self) -> Panel | None:
        if not self.entries:
            return None
        chosen, shelves = self.entries[self.chosen], [entry.shelf for entry in self.entries]
        tabs = (
            Button(
                shelf,
                partial(self.move_to, shelves.index(shelf)),
                is_lit=shelf == chosen.shelf,
                is_listed=True,
            )
            for shelf in dict.fromkeys(shelves)
        )
        shelf_begins, count = shelves.index(chosen.shelf), shelves.count(chosen.shelf)
        first = self.chosen - (self.chosen - shelf_begins) % PER_PAGE
        page = tuple(self.entries[first : min(first + PER_PAGE, shelf_begins + count)])
        pictures = self._pictures.follow(partial(miniatures, page)) or {}
        cards = Grid(tuple(self._card(entry, pictures.get(entry), chosen) for entry in page), 400)
        foot = [
            Text(
                phrase(
                    f"Your own {self.name} are found in this folder, and in Documents/Valuecraft.",
                    FAINT,
                ),
                15,
            )
        ]
        turns = (
            (("Previous", first - PER_PAGE), ("Next", first + PER_PAGE)) if count > PER_PAGE else ()
        )
        buttons = [Button(f"{name} page", partial(self.move_to, place)) for name, place in turns]
        body = Row((Column(tuple(tabs), width=190), Column((cards,), height=462)), grows=1)
        contents = self.heading(self.name.capitalize()), body, Row((*foot, *buttons), grows=0)
        return Panel(self.name, Column(contents), ("centre",), 1120)

    def _card(self, entry: Entry, picture: Miniature | None, chosen: Entry) -> Card:
        words = (
            Text(phrase(entry.title), 19),
            Text(phrase(entry.source, BLUE), 15, most_lines=2),
            Text(phrase(entry.teaches, FAINT), 16, most_lines=4),
        )
        button = Button(entry.name, partial(self.choose, entry), is_lit=entry is chosen)
        return Card(button, picture, (180, 138), words)
