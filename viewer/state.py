"""Everything that the user can change. The picture is a function of this, and needs no window."""

from collections.abc import Iterable
from typing import Literal, TypeVar

from valuecraft.agents.planning import Plan
from valuecraft.agents.solve import Solution
from valuecraft.levels.catalog import Catalog
from valuecraft.levels.schema import suggest
from valuecraft.viewer import floors
from valuecraft.viewer.crowd import Crowd
from valuecraft.viewer.lab import Lab
from valuecraft.viewer.picker import Picker
from valuecraft.viewer.playback import SPEEDS, Playback
from valuecraft.viewer.rig import Rig
from valuecraft.viewer.solved import Solved
from valuecraft.world.errors import InputError, ValuecraftError
from valuecraft.world.world import World

OVERLAYS = ("values", "heat", "arrows", "rewards", "names", "q", "columns")
DEFAULT_OVERLAYS = ("values", "arrows", "rewards")
RIVALS = {"values": "q", "q": "values"}  # they want the same room on a block
TEXT_SIZES = (0.8, 0.9, 1.0, 1.1, 1.25, 1.4, 1.6, 1.8)
MESSAGE_SECONDS = 2.0

T = TypeVar("T")


def overlays_named(lists: list[str] | None) -> set[str]:
    """The overlays in texts such as "values,heat" or "none"."""
    if not lists:
        return set(DEFAULT_OVERLAYS)
    names = set(",".join(lists).lower().replace(",", " ").split()) - {"none"}
    for name in sorted(names - set(OVERLAYS)):
        mend = suggest(name, [*OVERLAYS, "none"], "overlays")
        raise InputError(f"There is no overlay called {name!r}. {mend}")
    return names


class Viewer:
    def __init__(
        self,
        solved: Solved,
        catalog: Catalog,
        overlays: Iterable[str] = DEFAULT_OVERLAYS,
        size: tuple[int, int] = (1280, 720),
        seed: int | None = None,
        plan: Plan | None = None,
    ) -> None:
        self.picker = Picker(catalog)
        self.overlays = set(overlays)
        self.overlays -= {"values"} if "q" in self.overlays else set()
        self.size, self.seed = size, seed
        self.time = 0.0
        self.presenting = False
        self.interactive = True  # a picture made for a file has no buttons
        self.text_sizes = {False: 1.0, True: 1.25}  # by whether presenting
        self.dragging_pans = False
        self.lab_open = False
        self.ledger_open = False
        self.dialog: Literal["help", "levels"] | None = None
        self.pointer: tuple[float, float] | None = None
        self.requests: list[Literal["screenshot", "quit"]] = []  # for the window to carry out
        self.message, self.message_ends = "", 0.0
        self.show(solved, plan or Plan())

    def show(self, solved: Solved, plan: Plan) -> None:
        self.lab = Lab(solved, plan)
        self.playback = Playback(solved.world, self.lab.shown, self.seed)
        self.rig = Rig(solved.world.level.blocks.shape)
        self.cutaway: int | Literal["follow", "off"] = "follow"
        self.hovered: int | None = None
        self.pinned: int | None = None
        self.crowd: Crowd | None = None
        self.changed_at = 0.0  # when the values last changed

    @property
    def world(self) -> World:
        return self.lab.solved.world

    @property
    def solution(self) -> Solution:
        """The values on show, finished or not."""
        return self.lab.shown

    def advance(self, seconds: float) -> None:
        self.time += seconds
        if self.lab.advance(seconds * self.playback.speed):
            self.playback.paused = False
        if self.lab_open and not self.lab.playing:
            self.lab.tuning.search_for_marks()
        if self.playback.solution is not self.solution:
            self.playback.follow(self.world, self.solution)
            self.crowd, self.changed_at = None, self.time
        if self.crowd:
            self.crowd.advance(seconds * self.playback.speed * (not self.playback.paused))
        else:
            self.playback.advance(seconds)
        self.rig.advance(seconds)
        if self.time > self.message_ends:
            self.message = ""
        if self.picker.is_ready():
            self._show_picked_level()

    def say(self, message: str) -> None:
        self.message, self.message_ends = message, self.time + MESSAGE_SECONDS + len(message) / 20

    def toggle(self, overlay: str) -> None:
        self.overlays = (self.overlays ^ {overlay}) - {RIVALS.get(overlay)}

    def toggle_dialog(self, dialog: Literal["help", "levels"]) -> None:
        self.dialog = None if self.dialog == dialog else dialog
        if self.dialog == "levels":
            self.picker.refresh(self.world.level.file)

    def back_out(self) -> None:
        self.presenting &= self.dialog is not None
        self.dialog = None

    def open_level(self, place: int) -> None:
        if self.picker.entries:
            self.dialog = None
            self.say(f"Opening {self.picker.open(place).name}…")

    def _show_picked_level(self) -> None:
        old = self.playback
        try:
            self.show(self.picker.take(), Plan())
            self.say("")
        except ValuecraftError as error:
            self.say(str(error))
        self.playback.paused, self.playback.speed = old.paused, old.speed

    def to_lab(self) -> Lab:
        """Open the lab, and have the Creeper wait while the planner works."""
        self.lab_open = self.playback.paused = True
        return self.lab

    def click(self, state: int) -> None:
        if self.pinned is not None:
            self.pinned = state
        if self.world.mdp.terminal[state]:
            self.say("An episode ends on that block, so it can't start there.")
        elif self.lab_open and self.lab.can_paint:
            self.lab.paint(state)
        else:
            self.start_from(state)

    def start_from(self, state: int) -> None:
        self.crowd = None
        self.playback.restart(state)

    def toggle_pin(self) -> None:
        """Pin the block under the pointer, else the Creeper's; or unpin."""
        wanted = self.playback.standing if self.hovered is None else self.hovered
        keeps = self.pinned is None or self.hovered not in (None, self.pinned)
        self.pinned = wanted if keeps else None

    @property
    def inspected(self) -> int | None:
        """The state whose equation is written out."""
        updated = self.lab.timeline.updated if self.lab.timeline else None
        creeper = self.playback.standing if self.lab_open else None
        return next(
            (s for s in (self.pinned, self.hovered, updated, creeper) if s is not None), None
        )

    def toggle_crowd(self) -> None:
        start = self.playback.episode.start
        self.crowd = None if self.crowd else Crowd(self.world, self.solution, start, self.seed)
        self.playback.restart(start)
        self.playback.paused &= self.crowd is None

    def change_speed(self, by: int) -> None:
        self.playback.speed = _along(SPEEDS, self.playback.speed, by)

    @property
    def text_size(self) -> float:
        return self.text_sizes[self.presenting]

    def change_text_size(self, by: int) -> None:
        self.text_sizes[self.presenting] = _along(TEXT_SIZES, self.text_size, by)
        self.say(f"Text size {self.text_size:.0%}")

    @property
    def floor(self) -> floors.Floor:
        world = self.lab.tuning.home  # whose blocks no slider changes, so their meshes last
        if self.cutaway != "follow":
            return floors.floor(world, None if self.cutaway == "off" else self.cutaway)
        # Lift a roof as the Creeper sets out for it, and put it back once it is clear.
        roof = floors.ceilings(world)[self.playback.touching].max()
        return floors.floor(world, int(roof) or None)

    def next_cutaway(self) -> None:
        cuts = floors.cuts(self.lab.tuning.home)
        if not cuts:
            self.say("Nothing in this level is under a roof.")
            return
        order: list[int | Literal["follow", "off"]] = ["follow", *cuts, "off", "follow"]
        self.cutaway = order[order.index(self.cutaway) + 1]
        if isinstance(self.cutaway, int):
            self.say(f"Cutaway: floor {cuts.index(self.cutaway) + 1} of {len(cuts) + 1}")
        else:
            self.say("Cutaway: " + ("off" if self.cutaway == "off" else "following the Creeper"))


def _along(choices: tuple[T, ...], current: T, by: int) -> T:
    return choices[min(max(choices.index(current) + by, 0), len(choices) - 1)]
