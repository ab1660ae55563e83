"""The chase, in which the player is the goal, and the values flow after them."""

from functools import partial

from valuecraft.viewer.jobs import Job
from valuecraft.viewer.sim.activities.activity import Activity, Group
from valuecraft.viewer.sim.animation import ending_of
from valuecraft.viewer.sim.brush import LOWER, RAISE, Brush
from valuecraft.viewer.sim.dialogs.inventory import Inventory
from valuecraft.viewer.sim.equation_text import figure
from valuecraft.viewer.sim.game import Game
from valuecraft.viewer.sim.history import History
from valuecraft.viewer.sim.keys import Key
from valuecraft.viewer.sim.player import KEYS, Player, arena
from valuecraft.viewer.space.motion import Pose
from valuecraft.viewer.view.panels import FAINT, Panel, Reading, Row, Text, phrase
from valuecraft.world.blocks import Cell
from valuecraft.world.level import Level
from valuecraft.world.text import counted
from valuecraft.world.world import World

HINT = "Run with W A S D. Build to hold it off, for this chase only."


class Chase(Activity):
    name = "Chase"
    about = "Be the goal, and run"
    key = "tab"
    taken_keys = tuple(KEYS)
    gestures = {"W A S D": "Run", "1 to 9": "Choose a block", "Click, drag": "Build"}  # noqa: RUF012
    bar = ("Chase", "Pause", "Values", "Follow", "Tools", "Undo")
    readings = ("gamma", "value", "steps")
    brush: Brush

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.brush = Brush(lambda: game.display.open(Inventory(self.brush)))
        self._clear()

    def enter(self) -> None:
        self._clear()
        self.game.playback.paused = False
        self.game.restart()
        self.game.left_unsaved = "what was built in the chase"

    def leave(self) -> None:
        self.game.left_unsaved = ""

    def _clear(self) -> None:
        """Whatever was built in the last chase goes."""
        self._began_with = self.game.document.history.level
        self._history = History(self._began_with)
        self._arena: Job[tuple[World, Cell]] = Job(self.game.host.workers)
        self.runner: Player | None = None

    @property
    def history(self) -> History:
        return self._history

    @property
    def level(self) -> Level:
        return self.runner.level if self.runner else self._history.level

    def advance(self, seconds: float) -> None:
        game, creeper = self.game, self.game.playback
        if game.document.history.level is not self._began_with:  # its file has been reloaded
            self.enter()
        if (built := self._arena.follow(partial(arena, self._history.level))) is None:
            return
        world, home = built
        self.runner = runner = self.runner or Player(world, home)
        runner.stand_in(world)
        if creeper.paused:
            return
        if ending_of(creeper) != "explodes":
            if runner.run(seconds * creeper.speed, game.rig.orbit):
                game.display.say("You died, and are back where you began.")
        elif creeper.progress >= 0.9:
            runner.restart()
            game.display.say(f"Caught after {counted(len(creeper.episode.moves), 'step')}.")

    @property
    def player(self) -> Pose | None:
        is_caught = ending_of(self.game.playback) == "explodes"
        return self.runner.pose(self.game.rig.orbit) if self.runner and not is_caught else None

    def own_readings(self) -> dict[str, Reading]:
        here = self.game.shown.solution.values[self.game.playback.standing]
        return {"value": Reading("the Creeper's value", figure(here, 3))}

    def controls(self) -> list[Group]:
        brush = self.brush
        return [Group("Tools", [brush.button(RAISE), brush.button(LOWER), brush.building_button()])]

    def panels(self) -> list[Panel]:
        slots, hint = self.brush.hotbar(), Text(phrase(HINT, FAINT), 16, most_lines=2)
        return [Panel("hotbar", Row((*slots, hint), grows=len(slots)), ("bottom",))]

    def press(self, key: Key) -> bool:
        place = key.place or key.name
        runs = place in KEYS and not key.name.startswith("ctrl+")
        if runs and self.runner and not key.is_repeat:
            self.runner.press(place)
        return runs

    def hold(self, places: set[str]) -> None:
        if self.runner:
            self.runner.held = [place for place in self.runner.held if place in places]
