"""The planning lab: stepping through a planner, and sliding the rules."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import inf

import numpy as np

from valuecraft.agents.planners.options import SolverOptions
from valuecraft.agents.planners.table import PLANNERS
from valuecraft.levels.policies import NAMED_POLICIES, load_policy, write_policy
from valuecraft.teaching.scene import Scene
from valuecraft.viewer.jobs import Job, Work
from valuecraft.viewer.sim import charts, equation_text, fields, narration
from valuecraft.viewer.sim.activities.activity import Activity, Group, Opener
from valuecraft.viewer.sim.equation import planner_equation
from valuecraft.viewer.sim.equation_text import Working
from valuecraft.viewer.sim.game import Game
from valuecraft.viewer.sim.sliders import RuleSliders
from valuecraft.viewer.sim.solved import Solved, carry_policy
from valuecraft.viewer.sim.timeline import Moment, Timeline
from valuecraft.viewer.view.field import Field
from valuecraft.viewer.view.panels import (
    ANYWHERE,
    SIDES,
    YELLOW,
    Button,
    Column,
    Panel,
    Run,
    Text,
    phrase,
)
from valuecraft.world.arrays import Floats
from valuecraft.world.world import World

STEPS_PER_SECOND = 1.8  # at first; a long run speeds up as it goes
WIDTH = 290


class Lab(Activity):
    name = "Lab"
    about = "Step through the planners, and slide the rules"
    key, shortcuts = "w", tuple("12345678")
    gestures = {"Point": "A block's equation", "Click": "Turn a policy's arrow"}  # noqa: RUF012
    bar = ("Method", "Back", "Cell", "Sweep", "Play", "Pause", "Values")
    readings = ("gamma", "value", "success")
    writes_out = True

    def __init__(self, game: Game, timeline: Timeline | None = None) -> None:
        super().__init__(game)
        self.sliders = RuleSliders(game.live, game.host.workers)
        self.options = timeline.options if timeline else SolverOptions()
        self.policy_name = "" if self.options.policy is None else "given"
        self.moment = timeline.moment() if timeline else None
        self.playing = False
        self.last_sweep: int | None = None  # where playing stops, if before the end
        self._policy_world = game.world  # whose states the options' policy is for
        self._begun_on = game.live.solved
        self._timeline = timeline  # which only the job touches
        self._steps: list[Callable[[Timeline], None]] = []  # that are asked for, and not yet made
        self._wanted = 0.0  # the place in the timeline to get to
        self._job: Job[tuple[Timeline, Moment]] = Job(game.host.workers)

    @classmethod
    def prepare(cls, scene: Scene, solved: Solved) -> Work[Opener | None]:
        if scene.solver_options.method == "auto":
            return cls if "sliders" in (scene.panels or ()) else None
        timeline = Timeline(solved, scene.solver_options)
        yield from timeline.run_to(scene.sweeps)
        timeline.moment()

        def opened(game: Game) -> Lab:
            lab = cls(game, timeline)
            lab.playing, lab.last_sweep = scene.play, scene.last_sweep
            game.playback.paused |= scene.play
            return lab

        return opened

    def leave(self) -> None:
        self.playing = False
        self.game.playback.paused &= self.moment is None

    def advance(self, seconds: float) -> None:
        if self._begun_on is not self.game.live.solved:
            self._begin(self.options, keep_place=True)
        place = self.moment.place if self.moment and self._timeline else 0
        if self.playing and self._timeline and not self._job.is_late:
            slow_steps = 60 if self.options.planner.step == "Next" else 6
            rate = STEPS_PER_SECOND * self.game.playback.speed * (1 + place / slow_steps)
            self._wanted = max(self._wanted, place) + seconds * rate
        has_work = not self._timeline or self._steps or self._wanted >= place + 1
        if self.options.method != "auto" and has_work and not self._job.is_busy:
            steps, self._steps = self._steps, []
            self._job.request(self._stepped(self._timeline, steps), self._take)

    def _stepped(
        self, timeline: Timeline | None, steps: list[Callable[[Timeline], None]]
    ) -> Work[tuple[Timeline, Moment]]:
        timeline = timeline or Timeline(self._begun_on, self._options_for(self._begun_on.world))
        patience = self.game.host.workers.patience
        yield from timeline.run_to(self._wanted, patience, self.last_sweep, self.playing)
        for step in steps:
            step(timeline)
            yield
        return timeline, timeline.moment()

    def _take(self, result: tuple[Timeline, Moment]) -> None:
        self._timeline, self.moment = result
        if self._timeline.has_stopped:
            self.game.playback.paused &= not self.playing
            self.playing, self._wanted = False, 0

    def _options_for(self, world: World) -> SolverOptions:
        policy = self.options.policy
        if self.policy_name in NAMED_POLICIES:
            policy = load_policy(world, self.policy_name)
        elif policy is not None and self._policy_world.cells is not world.cells:
            policy = carry_policy(policy, self._policy_world, world)
        return replace(self.options, policy=policy)

    def _begin(self, options: SolverOptions, keep_place: bool = False) -> None:
        """Begin again. To keep the place, hurry back to the same sweep, or to the end."""
        if not keep_place:
            self._wanted = 0
        elif self._timeline and (moment := self.moment):
            self._wanted = (
                inf if moment.place and moment.is_last else max(self._wanted, moment.place)
            )
        self.options, self._begun_on = options, self.game.live.solved
        self._timeline, self._steps = None, []
        self._job.cancel()
        if options.method == "auto":
            self.moment = None

    def choose(self, method: str) -> None:
        """Each method begins with its usual policy: none at all, random, or always north."""
        self.playing, self.policy_name, self.game.playback.paused = False, "", method != "auto"
        self._begin(replace(self.options, method=method, policy=None))

    def next_method(self) -> None:
        methods = list(PLANNERS)
        self.choose(methods[(methods.index(self.options.method) + 1) % len(methods)])

    def _stop(self) -> bool:
        """With nothing to step through, begin value iteration. Returns whether there was any."""
        self.playing, self._wanted, self.game.playback.paused = False, 0, True
        if was_solved := self.options.method == "auto":
            self.choose("value-iteration")
        return not was_solved

    def make_step(self, step: Callable[[Timeline], None]) -> None:
        if self._stop():
            self._steps.append(step)

    def toggle_playing(self) -> None:
        playing = not self.playing
        if self._stop() and playing and self.moment and self.moment.is_last:
            self._begin(self.options)
        self.playing = playing

    def toggle_init(self) -> None:
        """Each random start is a new one."""
        self._stop()
        if self.options.init == "random":
            self._begin(replace(self.options, init="zero", seed=self.options.seed + 1))
        else:
            self._begin(replace(self.options, init="random"))

    @property
    def policy_shown(self) -> str:
        planner = self.options.planner
        is_drawn = planner.improves_policy and self.options.init == "random"
        return self.policy_name or ("drawn" if is_drawn else planner.usual_policy)

    def next_policy(self) -> None:
        if not self.options.planner.takes_a_policy:
            self.choose("evaluate")
            return
        names, name = list(NAMED_POLICIES), self.policy_shown
        if self.options.planner.usual_policy == "best":
            names.insert(0, "best")
        self.policy_name = names[(names.index(name) + 1) % len(names) if name in names else 0]
        self._begin(replace(self.options, policy=None), keep_place=True)

    def click(self, state: int) -> None:
        """While a policy is being evaluated, that turns one of its arrows clockwise."""
        if self.moment is None or self.moment.evaluated is None:
            super().click(state)
            return
        is_painted = self.options.policy is not None and self._policy_world is self.game.world
        policy: Floats = np.array(self.options.policy if is_painted else self.moment.evaluated)
        row = policy[state]
        policy[state] = np.roll(row, 1) if row.max() == 1 else np.arange(len(row)) == 0
        self.policy_name, self._policy_world = "painted", self.game.world
        self._begin(replace(self.options, policy=policy), keep_place=True)

    def controls(self) -> list[Group]:
        options, step = self.options, self.make_step
        methods = [
            Button(
                planner.label,
                partial(self.choose, method),
                "The optimal values, at once"
                if method == "auto"
                else planner.description.capitalize(),
                is_lit=method == options.method,
            )
            for method, planner in PLANNERS.items()
        ]
        first = [
            Button(
                "First values",
                self.toggle_init,
                "From zero, or at random",
                ("6",),
                label=f"From {options.init}",
            ),
            Button(
                "Policy",
                self.next_policy,
                "The next policy",
                ("7",),
                label=f"Policy: {self.policy_shown}",
            ),
        ]
        steps = [
            Button("Next method", self.next_method, "The next method", ("1",)),
            Button("Back", partial(step, Timeline.back), "Step back", ("2",)),
            Button("Cell", partial(step, Timeline.next_cell), "Update one block", ("3",)),
            Button(
                "Sweep",
                partial(step, Timeline.forward),
                "One sweep, or phase",
                ("4",),
                label=options.planner.step,
            ),
            Button("Play", self.toggle_playing, "Play or pause the method", ("5",), self.playing),
            Button("Reset sliders", self.game.live.reset, "Reset the sliders", ("8",)),
        ]
        return [Group("Lab", steps), Group("Method", methods + first)]

    @property
    def shown(self) -> Solved:
        return self.moment.shown if self.moment else self.game.live.solved

    def field(self, lens: fields.Lens) -> partial[Field] | None:
        if (moment := self.moment) is None or "errors" in lens.overlays:
            return None
        return partial(fields.values, lens, moment.shown, moment.exact, moment.changed)

    @property
    def subject(self) -> int | None:
        updated = self.moment.updated if self.moment else None
        return super().subject if updated is None else updated

    def working(self, state: int | None) -> Working | None:
        if self.moment is None or state is None:
            return super().working(state)
        return self.game.cache(_working)(self.moment, state)

    def panels(self) -> list[Panel]:
        game, moment = self.game, self.moment
        progress = moment.progress if moment else "These are the optimal values."
        if self._job.is_late or (moment is None and not game.shown.solution.converged):
            progress = "Solving…" if self._job.is_late else ""
        words = Run(f"{progress} ".lstrip()), Run(narration.surprises(game, moment), YELLOW)
        heading = Text(phrase(self.options.planner.label, YELLOW), 19)
        status = Column((heading, Text(words, 16, lines=4, most_lines=9)), height=240)
        if moment and moment.errors:
            chart = game.cache(charts.errors)(moment)
            status = Column((heading, Text(words, 16, lines=4, most_lines=4), chart), height=240)
        return [
            Panel("status", status, SIDES, WIDTH),
            Panel(
                "sliders", self.sliders.widget(with_marks=not self.playing), ANYWHERE[::-1], WIDTH
            ),
        ]

    def lesson_keys(self) -> dict[str, object]:
        keys: dict[str, object] = {"sliders": True}
        if self.moment is None:
            return keys
        options = self._options_for(self.game.world)
        keys |= {"method": options.method, "sweeps": self.moment.place, "play": self.playing}
        if options.init != "zero" or options.seed:
            keys |= {"init": options.init, "seed": options.seed}
        if self.policy_name in NAMED_POLICIES:
            keys["policy"] = self.policy_name
        elif options.policy is not None:
            keys["policy"] = write_policy(self.game.world, options.policy)
        return keys

    def carried_to(self, scene: Scene) -> Scene:
        return replace(scene, panels=frozenset({"status", "sliders", "equation"}))


def _working(moment: Moment, state: int) -> Working:
    return equation_text.bellman(planner_equation(moment, state))
