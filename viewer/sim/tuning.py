"""The blocks and rules that are wanted, and the answer that follows them."""

from concurrent.futures import CancelledError, Future
from dataclasses import replace
from functools import partial
from threading import Event
from time import perf_counter

from valuecraft.viewer.background import in_background
from valuecraft.viewer.sim.sliders import Marks, Slider
from valuecraft.viewer.sim.solved import Solved
from valuecraft.world.kernels import is_large
from valuecraft.world.level import VARIABLE_RULES, Level, Rules
from valuecraft.world.world import World, build_world

AT_ONCE, AT_ONCE_IF_COMPILED = 400, 5000  # states; more are solved in the background
SEARCH_SECONDS = 0.006  # of each frame


class Tuning:
    def __init__(self, solved: Solved) -> None:
        self.home = solved.world  # whose blocks no slider changes, so that their meshes last
        self.solved = solved
        self.before: Solved | None = None  # the last edit
        self.rules = solved.world.level.rules  # what is wanted; `solved` may be a moment behind
        self.set_home_rules(self.rules)
        self.dragging = False
        self.wants_odds = True
        self._hurried = False
        self._warm: set[int] = set()  # the numbers of outcomes for which kernels are loaded
        self._turn = 0  # the sliders take turns to search
        self._solving: Future[Solved] | None = None
        self._outdated = Event()

    def set_home_rules(self, rules: Rules) -> None:
        """Those that a reset goes back to."""
        self.home_rules = rules
        self.sliders = {rule: Slider(rule, getattr(rules, rule)) for rule in VARIABLE_RULES}
        self._marks: dict[str, tuple[Rules, Marks]] = {}

    def set(self, rule: str, value: float) -> None:
        self.rules = replace(self.rules, **{rule: value})  # type: ignore[arg-type]

    def drag(self, rule: str, fraction: float) -> None:
        self.dragging = True
        self.set(rule, self.sliders[rule].value_at(fraction))

    def nudge(self, rule: str, by: int) -> None:
        self.set(rule, self.sliders[rule].nudged(getattr(self.rules, rule), by))

    def reset(self) -> None:
        for rule in VARIABLE_RULES:
            self.set(rule, getattr(self.home_rules, rule))

    def remember(self) -> None:
        """An edit is coming, to be compared with this."""
        self.before = self.before if self.solved.provisional else self.solved

    def edit(self, level: Level, cancel: bool = True) -> None:
        """New blocks show at once, under the old values until theirs are ready."""
        self.rules = replace(
            level.rules, **{rule: getattr(self.rules, rule) for rule in VARIABLE_RULES}
        )
        self.home = build_world(replace(level, rules=self.rules))
        self.solved = self.solved.carried_to(self.home)
        self._marks.clear()
        if cancel:
            self._outdated.set()

    def catch_up(self) -> None:
        if self._solving and self._solving.done():
            self._take(self._solving)
        if self._solving:
            return
        last, small = self.solved, self.home.mdp.n_states <= AT_ONCE
        if last.provisional or self.rules != last.world.level.rules:
            self.before = self.before if last.provisional else None  # a slider is no edit
            self._hurried, self._outdated = self.dragging, Event()
            world = (
                last.world
                if self.rules == last.world.level.rules
                else last.world.with_rules(**vars(self.rules))
            )
            work = partial(Solved.of, world, self._hurried, self._outdated, odds_later=not small)
            if small or self._is_quick(world):
                self.solved = work()
            else:
                self._solving = in_background(work)
        elif (
            not self.dragging
            and self.wants_odds
            and (not last.has_odds or (self._hurried and last.notes))
        ):
            self._hurried = False  # so there is time to say more in the notes
            self._solving = in_background(
                last.with_odds if last.solution.converged else lambda: last
            )

    def _is_quick(self, world: World) -> bool:
        """Compiled sweeps take less than a frame here, unless γ is so near 1 that they stall."""
        mdp = world.mdp
        is_warm = is_large(mdp) and mdp.next_state.shape[2] in self._warm
        return is_warm and mdp.n_states <= AT_ONCE_IF_COMPILED and mdp.gamma <= 0.99

    def _take(self, job: Future[Solved]) -> None:
        self._solving = None
        if not isinstance(job.exception(), CancelledError):
            solved = job.result()
            if is_large(mdp := solved.world.mdp):
                self._warm.add(mdp.next_state.shape[2])
            is_current = solved.world.cells is self.home.cells
            self.solved = solved if is_current else solved.carried_to(self.solved.world)

    def marks(self, rule: str) -> Marks:
        others = replace(self.solved.world.level.rules, **{rule: 0})  # type: ignore[arg-type]
        if rule not in self._marks or self._marks[rule][0] != others:
            self._marks[rule] = others, Marks(self.solved.world, self.sliders[rule])
        return self._marks[rule][1]

    def search_for_marks(self) -> None:
        deadline = perf_counter() + SEARCH_SECONDS
        searches = [] if self.dragging else [self.marks(rule) for rule in self.sliders]
        while perf_counter() < deadline and (searches := [s for s in searches if not s.done]):
            self._turn += 1
            searches[self._turn % len(searches)].search_a_little()
