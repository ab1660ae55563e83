"""Everything that the user can change. The picture is a function of this, and needs no window."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future
from functools import lru_cache
from typing import Literal, TypeVar

import numpy as np

from valuecraft.agents.analysis.scorecard import Scorecard
from valuecraft.agents.planners.options import SolverOptions
from valuecraft.agents.solve import Solution
from valuecraft.levels import edits
from valuecraft.levels.catalog import Catalog
from valuecraft.teaching.lesson import DEFAULT_OVERLAYS
from valuecraft.viewer.picture import floors
from valuecraft.viewer.picture.acting import creeper_place
from valuecraft.viewer.picture.model import Workshop
from valuecraft.viewer.sim import cutaway
from valuecraft.viewer.sim.chase import Chase
from valuecraft.viewer.sim.crowd import Crowd
from valuecraft.viewer.sim.document import Document
from valuecraft.viewer.sim.editor import Editor
from valuecraft.viewer.sim.history import History
from valuecraft.viewer.sim.lab import Lab
from valuecraft.viewer.sim.picker import Picker
from valuecraft.viewer.sim.playback import SPEEDS, Playback
from valuecraft.viewer.sim.practice import PACES, USUAL_PACE, Practice
from valuecraft.viewer.sim.relay import Relay
from valuecraft.viewer.sim.rig import Rig
from valuecraft.viewer.sim.slides import Slide
from valuecraft.viewer.sim.solved import Solved
from valuecraft.world.arrays import Floats
from valuecraft.world.errors import InputError
from valuecraft.world.world import World

COVER_VALUES = {"q", "changes", "errors", "visits"}
TEXT_SIZES = (0.8, 0.9, 1.0, 1.1, 1.25, 1.4, 1.6, 1.8)
MESSAGE_SECONDS = 2.0

T = TypeVar("T")
Dialog = Literal["help", "levels", "lessons"]
Mode = Literal["watch", "lab", "learn", "edit", "chase"]


_scorecard = lru_cache(maxsize=1)(Scorecard)


class Question:
    def __init__(self, text: str, *answers: tuple[str, Callable[[], object]]) -> None:
        self.text, self.answers = text, answers


class Viewer:
    def __init__(
        self,
        solved: Solved,
        catalog: Catalog,
        overlays: Iterable[str] = DEFAULT_OVERLAYS,
        size: tuple[int, int] = (1280, 720),
        seed: int | None = None,
        solver_options: SolverOptions | None = None,
    ) -> None:
        self.picker = Picker(catalog)
        self.overlays = set(overlays)
        self.size, self.seed = size, seed
        self.time = 0.0
        self.presenting = False
        self.interactive = True  # a picture made for a file has no buttons
        self.locked = False  # a program is steering, so the level must stay as it is
        self.text_sizes = {False: 1.0, True: 1.25}  # by whether presenting
        self.dragging_pans = False
        self.mode: Mode = "watch"
        self.editor = Editor()
        self.question: Question | None = None
        self.ledger_open = False
        self.dialog: Dialog | None = None
        self.pointer: tuple[float, float] | None = None
        self.requests: list[Literal["screenshot", "quit"]] = []  # for the window to carry out
        self.message, self.message_ends = "", 0.0
        self.coming: tuple[int, Future[Slide]] | None = None  # the lesson's step that is wanted
        self.show(Lab(solved, solver_options or SolverOptions()))

    def show(self, lab: Lab) -> None:
        self.lab, solved = lab, lab.solved
        self.slide: Slide | None = None  # during a lesson
        self.keeps_the_answer_back = False  # so the readings give only the rules
        self.slim = False  # a lesson's side column has only its sliders and its chart
        self.handed_in: Scorecard | None = None  # someone else's values, in place of ours
        self.document = Document(solved.world.level)
        self.chase: Chase | None = None
        self.mode = "watch" if self.mode in ("chase", "learn") else self.mode
        self.practice: Practice | None = None  # while the Creeper is learning
        self.set_aside: Practice | None = None  # once it has stopped
        self.editor.aim = self.editor.stroke = None
        self.relay = Relay(self.lab.tuning)
        self.playback = Playback(solved.world, self.lab.shown, self.seed)
        self.rig = Rig(solved.world.level.blocks.shape, bool(floors.walled_in(solved.world).any()))
        self.cutaway: cutaway.Cutaway = "follow"
        self.workshop = Workshop()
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
        if self.handed_in:
            return self.handed_in.guess
        return self.practice.shown if self.practice else self.lab.shown

    @property
    def learning(self) -> Practice:
        """For the controls that exist only while there is one."""
        assert self.practice is not None
        return self.practice

    @property
    def scorecard(self) -> Scorecard:
        return self.handed_in or _scorecard(self.solution, self.lab.solved.solution)

    def advance(self, seconds: float) -> None:
        self.time += seconds
        if self.chase and (news := self.chase.play(seconds, self.playback, self.rig.orbit)):
            self.say(news)
        if self.practice:
            self.practice.advance(seconds, self.playback)
        self.catch_up(seconds)
        if self.lab_open and not self.lab.playing:
            self.lab.tuning.search_for_marks()
        if self.crowd:
            self.crowd.advance(seconds * self.playback.speed * (not self.playback.paused))
        else:
            self.playback.advance(seconds)
        self.rig.advance(seconds, self.world.level.blocks.shape)
        if self.time > self.message_ends:
            self.message = ""

    def catch_up(self, seconds: float = 0.0) -> None:
        """From the level to the answer, and from the answer to all that depends on it."""
        old = self.playback.world
        level = self.chase.level if self.chase else self.document.history.level
        self.relay.pass_on(level, self.editor.stroke, chasing=self.chase is not None)
        if self.lab.advance(seconds * self.playback.speed):
            self.playback.paused = False
        if self.practice:
            self.practice.follow(self.lab.solved)
        if self.playback.solution is not self.solution:
            self.playback.follow(self.world, self.solution)
            self.crowd, self.changed_at = None, self.time
        if self.world.cells is not old.cells:
            pinned, self.hovered = self.pinned, None
            self.pinned = None if pinned is None else self.world.nearest_state(old.cell(pinned))

    @property
    def followed(self) -> Floats:
        """What a camera that follows looks at: the Creeper, or in a chase the player."""
        return self.chase.place if self.chase else np.maximum(creeper_place(self.playback), 0)

    @property
    def history(self) -> History:
        return self.chase.history if self.chase else self.document.history

    @property
    def is_building(self) -> bool:
        return self.mode in ("edit", "chase")

    @property
    def lab_open(self) -> bool:
        return self.mode == "lab"

    @property
    def has_a_column(self) -> bool:
        return self.mode in ("lab", "learn")

    @property
    def writes_out(self) -> bool:
        """Whether the Creeper's equation, or its update, stands under the level."""
        return self.slide.step.equation if self.slide and self.slim else self.has_a_column

    def end_stroke(self) -> None:
        if self.editor.stroke:
            self.catch_up()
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
        elif overlay in COVER_VALUES:
            self.overlays = (self.overlays - (COVER_VALUES - {overlay})) ^ {overlay}
        else:
            self.overlays ^= {overlay}

    @property
    def showing(self) -> set[str]:
        """The overlays that are on, less those whose room another has taken."""
        if "changes" in self.overlays and self.lab.tuning.before:
            return self.overlays - {"values", "q"}
        if self.overlays & {"errors", "visits"}:
            return self.overlays - {"q"} | {"values", "heat"}
        return self.overlays - {"values"} if "q" in self.overlays else self.overlays

    def toggle_ledger(self) -> None:
        self.ledger_open = not self.ledger_open or self.crowd is not None
        self.crowd = None

    def toggle_dialog(self, dialog: Dialog) -> None:
        self.dialog = None if self.dialog == dialog else dialog
        if self.dialog == "levels":
            self.picker.list_levels(self.document.file)
        elif self.dialog == "lessons":
            self.picker.list_lessons(self.slide.lesson.file if self.slide else None)

    def open_level(self, place: int) -> None:
        if self.picker.entries:
            self.dialog = None
            self.say(f"Opening {self.picker.open(place).name}…")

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
        creeper = self.playback.standing if self.writes_out and not self.practice else None
        return next(
            (s for s in (self.pinned, self.hovered, updated, creeper) if s is not None), None
        )

    def toggle_crowd(self) -> None:
        start = self.playback.episode.start
        self.crowd = None if self.crowd else Crowd(self.world, self.solution, start, self.seed)
        self.playback.restart(start)
        self.playback.paused &= self.crowd is None

    def change_speed(self, by: int) -> None:
        if self.practice:
            self.practice.pace = _along(PACES, self.practice.pace, by)
        else:
            self.playback.speed = _along(SPEEDS, self.playback.speed, by)

    def step(self) -> None:
        if self.practice and self.practice.pace.hurries:
            self.practice.pace = USUAL_PACE
            self.practice.advance(0, self.playback)
        self.playback.step()
        self.hovered = None if self.practice else self.hovered  # to make way for the update

    @property
    def text_size(self) -> float:
        return self.text_sizes[self.presenting]

    def change_text_size(self, by: int) -> None:
        self.text_sizes[self.presenting] = _along(TEXT_SIZES, self.text_size, by)
        self.say(f"Text size {self.text_size:.0%}")

    @property
    def floor(self) -> floors.Floor:
        home, rig = self.lab.tuning.home, self.rig
        # From afar, the outside of a large building says more than a slice of it.
        size = home.level.blocks.shape
        afar = size[1] > floors.TALL and max(size) > 64 * rig.orbit.zoom and not rig.following
        wanted = "off" if afar and self.cutaway == "follow" else self.cutaway
        return floors.without_stranded(
            cutaway.floor_shown(home, wanted, self.playback.touching, self.is_building)
        )

    def next_cutaway(self) -> None:
        self.cutaway, words = cutaway.after(
            self.lab.tuning.home, self.cutaway, self.world.cell(self.playback.standing)[1]
        )
        self.say(words)


def _along(choices: tuple[T, ...], current: T, by: int) -> T:
    return choices[min(max(choices.index(current) + by, 0), len(choices) - 1)]
