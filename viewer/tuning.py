"""The rules on the sliders, and the answer that follows them."""

from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from time import perf_counter

from valuecraft.viewer.background import in_background
from valuecraft.viewer.sliders import Marks, Slider
from valuecraft.viewer.solved import Solved
from valuecraft.world.level import VARIABLE_RULES, Rules

AT_ONCE = 400  # states; more are solved in the background
SEARCH_SECONDS = 0.006  # of each frame


class Tuning:
    def __init__(self, solved: Solved) -> None:
        self.home, self.solved = solved.world, solved
        self.rules = solved.world.level.rules  # what is wanted; `solved` may be a moment behind
        self.sliders = {rule: Slider(rule, getattr(self.rules, rule)) for rule in VARIABLE_RULES}
        self.dragging = False
        self._hurried = False
        self._turn = 0  # the sliders take turns to search
        self._solving: Future[Solved] | None = None
        self._marks: dict[str, tuple[Rules, Marks]] = {}

    def set(self, rule: str, value: float) -> None:
        self.rules = replace(self.rules, **{rule: value})  # type: ignore[arg-type]

    def drag(self, rule: str, fraction: float) -> None:
        self.dragging = True
        self.set(rule, self.sliders[rule].value_at(fraction))

    def nudge(self, rule: str, by: int) -> None:
        self.set(rule, self.sliders[rule].nudged(getattr(self.rules, rule), by))

    def reset(self) -> None:
        self.rules = self.home.level.rules

    def catch_up(self) -> None:
        if self._solving and self._solving.done():
            self.solved, self._solving = self._solving.result(), None
        world = self.solved.world
        if self._solving is None and self.rules != world.level.rules:
            self._hurried = self.dragging
            work = partial(_solve, self.solved, self.rules, self._hurried)
            if world.mdp.n_states <= AT_ONCE:
                self.solved = work()
            else:
                self._solving = in_background(work)
        elif self._solving is None and self._hurried and not self.dragging:
            self._hurried = False
            if self.solved.notes:  # now there is time to say more in them
                self._solving = in_background(partial(Solved.of, world))

    def marks(self, rule: str) -> Marks:
        others = replace(self.solved.world.level.rules, **{rule: 0})  # type: ignore[arg-type]
        if rule not in self._marks or self._marks[rule][0] != others:
            self._marks[rule] = others, Marks(self.solved.world, self.sliders[rule])
        return self._marks[rule][1]

    def search_for_marks(self) -> None:
        deadline = perf_counter() + SEARCH_SECONDS
        searches = [] if self.dragging else [self.marks(rule) for rule in self.sliders]
        while (
            searches := [each for each in searches if not each.done]
        ) and perf_counter() < deadline:
            self._turn += 1
            searches[self._turn % len(searches)].search_a_little()


def _solve(last: Solved, rules: Rules, hurry: bool) -> Solved:
    """In mid-drag, the last policy is nearly right, which saves most of the work."""
    guess = last.solution.chances if hurry and last.world.mdp.n_states <= AT_ONCE else None
    return Solved.of(last.world.with_rules(**vars(rules)), hurry, guess)
