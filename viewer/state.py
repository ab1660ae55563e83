"""Everything that the user can change. The picture is a function of this, and needs no window."""

from collections.abc import Callable, Iterable
from typing import Literal, TypeVar

import numpy as np

from valuecraft.agents.planning import Plan
from valuecraft.agents.solve import Solution
from valuecraft.levels import edits
from valuecraft.levels.catalog import Catalog
from valuecraft.levels.schema import suggest
from valuecraft.viewer import floors
from valuecraft.viewer.acting import creeper_place, ending_of, walker_pose
from valuecraft.viewer.chase import Chase
from valuecraft.viewer.crowd import Crowd
from valuecraft.viewer.document import Document
from valuecraft.viewer.editor import Editor
from valuecraft.viewer.history import History
from valuecraft.viewer.lab import Lab
from valuecraft.viewer.mesh import centres_of
from valuecraft.viewer.picker import Picker
from valuecraft.viewer.playback import SPEEDS, Playback
from valuecraft.viewer.rig import Rig
from valuecraft.viewer.solved import Solved
from valuecraft.world.arrays import Floats
from valuecraft.world.errors import InputError
from valuecraft.world.level import VARIABLE_RULES, Level
from valuecraft.world.text import counted
from valuecraft.world.world import World

OVERLAYS = ("values", "heat", "arrows", "rewards", "names", "q", "columns")
DEFAULT_OVERLAYS = ("values", "arrows", "rewards")
COVER_VALUES = {"q", "changes"}
TEXT_SIZES = (0.8, 0.9, 1.0, 1.1, 1.25, 1.4, 1.6, 1.8)
MESSAGE_SECONDS = 2.0

T = TypeVar("T")
Mode = Literal["watch", "lab", "edit", "chase"]


class Question:
    def __init__(self, text: str, *answers: tuple[str, Callable[[], object]]) -> None:
        self.text, self.answers = text, answers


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
        self.size, self.seed = size, seed
        self.time = 0.0
        self.presenting = False
        self.interactive = True  # a picture made for a file has no buttons
        self.text_sizes = {False: 1.0, True: 1.25}  # by whether presenting
        self.dragging_pans = False
        self.mode: Mode = "watch"
        self.editor = Editor()
        self.question: Question | None = None
        self.ledger_open = False
        self.dialog: Literal["help", "levels"] | None = None
        self.pointer: tuple[float, float] | None = None
        self.requests: list[Literal["screenshot", "quit"]] = []  # for the window to carry out
        self.message, self.message_ends = "", 0.0
        self.show(solved, plan or Plan())

    def show(self, solved: Solved, plan: Plan) -> None:
        self.document = Document(solved.world.level)
        self.chase: Chase | None = None
        self.mode = "watch" if self.mode == "chase" else self.mode
        self.framed = solved.world  # what the camera fits, which a small edit does not change
        self._level_shown, self._was_chasing = solved.world.level, False
        self.note_rules()
        self.editor.aim = self.editor.stroke = None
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
        self._advance_chase(seconds)
        self._take_in_edits()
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

    def _advance_chase(self, seconds: float) -> None:
        chase, playback = self.chase, self.playback
        if chase is None or playback.paused:
            return
        if ending_of(playback) != "explodes":
            if chase.advance(seconds * playback.speed, self.rig.orbit.yaw):
                self.say("You died, and are back where you began.")
        elif playback.progress > 0.9:
            self.say(f"Caught after {counted(len(playback.episode.moves), 'step')}.")
            chase.restart()

    def _take_in_edits(self) -> None:
        level = self.chase.level if self.chase else self.document.history.level
        tuning, stroke = self.lab.tuning, self.editor.stroke
        tuning.wants_odds = not (self.chase or stroke)
        if level is not self._level_shown:
            if self.chase or self._was_chasing:
                tuning.before = None
            elif not (stroke and stroke.compared) and not _plays_alike(level, self._level_shown):
                tuning.remember()
            for rule in () if self.chase else VARIABLE_RULES:  # as a reload, or its undoing, has it
                if getattr(level.rules, rule) != getattr(self._level_rules, rule):
                    tuning.set(rule, getattr(level.rules, rule))
            self.note_rules()
            if stroke:
                stroke.compared = True
            pinned = None if self.pinned is None else self.world.cell(self.pinned)
            # A player who keeps running would cancel every solve, so those are left to finish.
            tuning.edit(level, cancel=self.chase is None)
            self._level_shown, self._was_chasing, self.hovered = level, bool(self.chase), None
            self.pinned = pinned and tuning.home.nearest_state(pinned)
        old, new = self.framed.level.blocks.shape, level.blocks.shape
        if not stroke and (old[::2] != new[::2] or new[1] > old[1] + 1):
            self.framed, self.rig.level_shape = tuning.home, new

    @property
    def followed(self) -> Floats:
        """What a camera that follows looks at: the Creeper, or in a chase the player."""
        if self.chase is None:
            return np.maximum(creeper_place(self.playback), 0)
        move = self.chase.move
        return (
            walker_pose(self.chase.world, move, self.chase.clock).place
            if move
            else centres_of(self.chase.cell)
        )

    def note_rules(self) -> None:
        self._level_rules = self.document.history.level.rules

    @property
    def history(self) -> History:
        return self.chase.history if self.chase else self.document.history

    @property
    def is_building(self) -> bool:
        return self.mode in ("edit", "chase")

    @property
    def lab_open(self) -> bool:
        return self.mode == "lab"

    def toggle_mode(self, mode: Mode) -> None:
        leaving = self.mode == mode
        self.stop_chasing()
        self.mode = "watch" if leaving else mode
        self.hovered = self.editor.aim = self.editor.stroke = None
        if self.mode != "edit":
            self.overlays -= {"changes"}
        if self.mode == "chase":
            self._take_in_edits()
            self.chase, self.playback.paused = Chase(self.world), False
            self.lab.choose("auto")
            self.start_from(self.playback.world.mdp.start)

    def stop_chasing(self) -> None:
        if self.chase:
            self.chase, self.mode = None, "watch"

    def end_stroke(self) -> None:
        if self.editor.stroke:
            self._take_in_edits()
        self.editor.stroke = None

    def resize_level(self, side: str, by: int) -> None:
        try:
            self.history.change(edits.resize(self.history.level, side, by))
        except InputError as error:
            self.say(str(error))

    def answer(self, place: int) -> None:
        question = self.question
        if question and place < len(question.answers):
            self.question = None
            question.answers[place][1]()

    def say(self, message: str) -> None:
        self.message, self.message_ends = message, self.time + MESSAGE_SECONDS + len(message) / 20

    def toggle(self, overlay: str) -> None:
        if overlay == "values" and self.overlays & COVER_VALUES:
            self.overlays = self.overlays - COVER_VALUES | {overlay}
        else:
            self.overlays ^= {overlay}

    @property
    def showing(self) -> set[str]:
        """The overlays that are on, less those whose room another has taken."""
        hidden = (
            {"values", "q"}
            if "changes" in self.overlays and self.lab.tuning.before
            else {"values"}
            if "q" in self.overlays
            else set()
        )
        return self.overlays - hidden

    def toggle_ledger(self) -> None:
        self.ledger_open = not self.ledger_open or self.crowd is not None
        self.crowd = None

    def toggle_dialog(self, dialog: Literal["help", "levels"]) -> None:
        self.dialog = None if self.dialog == dialog else dialog
        if self.dialog == "levels":
            self.picker.refresh(self.document.file)

    def back_out(self) -> None:
        if self.dialog or self.question:
            self.dialog = self.question = None
        elif self.is_building:
            self.toggle_mode(self.mode)
        else:
            self.presenting = False

    def open_level(self, place: int) -> None:
        if self.picker.entries:
            self.dialog = None
            self.say(f"Opening {self.picker.open(place).name}…")

    def switch_to(self, solved: Solved) -> None:
        old = self.playback
        self.show(solved, Plan())
        self.playback.paused, self.playback.speed = old.paused, old.speed

    def to_lab(self) -> Lab:
        """Open the lab, and have the Creeper wait while the planner works."""
        self.stop_chasing()
        self.mode, self.playback.paused = "lab", True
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
        world = self.lab.tuning.home
        if self.cutaway != "follow":
            return floors.floor(world, None if self.cutaway == "off" else self.cutaway)
        # Lift a roof as the Creeper sets out for it, and put it back once it is clear.
        states = self.playback.touching
        roof, over_its_head = floors.ceilings(world)[states].max(), world.cells[states, 1].max() + 2
        return floors.floor(world, int(min(roof, over_its_head)) or None)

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


def _plays_alike(one: Level, other: Level) -> bool:
    same = (one.palette, one.start, one.rules) == (other.palette, other.start, other.rules)
    return same and np.array_equal(one.blocks, other.blocks)


def _along(choices: tuple[T, ...], current: T, by: int) -> T:
    return choices[min(max(choices.index(current) + by, 0), len(choices) - 1)]
