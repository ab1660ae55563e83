"""The tools that add a cat, by clicks along its route, and remove one."""

from valuecraft.levels.cat_routes import Draft, remove_cat
from valuecraft.viewer.sim.brush import Tool
from valuecraft.viewer.sim.history import History
from valuecraft.viewer.sim.keys import Key
from valuecraft.viewer.view.panels import YELLOW, Button, Phrase, phrase
from valuecraft.world.blocks import Cell
from valuecraft.world.level import Level
from valuecraft.world.text import counted

REMOVE_CAT = Tool("Remove cat", "", "click any block of its route", remove_cat, can_drag=False)


class CatTool:
    def __init__(self, history: History) -> None:
        self.history = history
        self.draft: Draft | None = None
        how = "click where it begins, and then along its route"
        self.tool = Tool("Cat", "", how, self._click, can_drag=False)

    def _click(self, level: Level, block: Cell) -> Level:
        if self.draft is None or self.draft.level is not level:
            self.draft = Draft.begun_on(level, block)
        elif (longer := self.draft.led_to(block)).is_a_loop:
            return longer.finished()
        else:
            self.draft = longer
        return level

    def keep_up(self, in_hand: Tool | None) -> None:
        """A draft goes when the tool is put down, or the level changes, as when it gets its cat."""
        if self.draft and (in_hand is not self.tool or self.draft.level is not self.history.level):
            self.draft = None

    def finish(self) -> None:
        if self.draft and self.draft.level is self.history.level:
            self.history.change(self.draft.finished())
        self.draft = None

    def press(self, key: Key) -> bool:
        if self.draft is None or key.name not in ("enter", "backspace", "escape"):
            return False
        if key.name == "enter":
            self.finish()
        else:
            self.draft = self.draft.before if key.name == "backspace" else None
        return True

    def button(self) -> Button:
        return Button(
            "There and back", self.finish, "Finish: the cat returns the way it went (Enter)"
        )

    def hint(self, draft: Draft) -> Phrase:
        if not draft.route:
            return phrase("Now click along its route. The same block again is a rest.", YELLOW)
        steps = counted(len(draft.route), "step")
        return phrase(f"{steps}. Click the first block to close the loop.", YELLOW)
