"""Editing the level, while whatever was going on carries on."""

from functools import partial

from valuecraft.levels import edits, settings
from valuecraft.viewer.jobs import Job
from valuecraft.viewer.sim import fields, narration, tables
from valuecraft.viewer.sim.activities.activity import Activity, Group
from valuecraft.viewer.sim.brush import Brush, Tool
from valuecraft.viewer.sim.dialogs.inventory import Inventory
from valuecraft.viewer.sim.form import form
from valuecraft.viewer.sim.game import Game
from valuecraft.viewer.sim.sliders import slider
from valuecraft.viewer.view.field import Field
from valuecraft.viewer.view.panels import (
    FAINT,
    SIDES,
    YELLOW,
    Button,
    Column,
    Panel,
    Row,
    Text,
    Widget,
    phrase,
)
from valuecraft.world.blocks import Cell
from valuecraft.world.level import Level
from valuecraft.world.movement import DIRECTIONS
from valuecraft.world.text import signed

REWARDS = (-100, -10, -5, -2, -1, -0.5, -0.2, -0.1, -0.04, 0, None, 0.1, 0.2, 0.5, 1, 2, 5, 10, 100)
WINDS = tuple(range(10))
FORM_WIDTH = 330


class Edit(Activity):
    name = "Edit"
    about = "Edit the level"
    key = "e"
    gestures = {  # noqa: RUF012
        "1 to 9": "Choose a block; 9 again for all of them",
        "Click, drag": "Use the block or the tool",
        "Right-click": "Break",
    }
    bar = ("Edit", "Blocks", "Tools", "Settings", "Undo", "Save", "Values")
    goes_on_top = True
    brush: Brush

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.brush = Brush(self.open_inventory)
        self.reward: float | None = 0.5
        self.wind = 1
        self.teleport_from: Cell | None = None
        self.selected: Cell | None = None  # the block whose settings are open
        self.shows_settings = False  # the level's
        self._table: Job[Widget] = Job(game.host.workers)
        self.tools = (
            Tool(
                "Block settings",
                "",
                "Click a block to see and change all that it does.",
                self._select,
                False,
            ),
            Tool("Start", "j", "Click where the Creeper should start.", edits.move_start, False),
            Tool("Reward", "k", "Click or drag over the blocks that should pay this.", self._pay),
            Tool(
                "Teleport",
                "",
                "Click a block, and then where any move from it leads.",
                self._link,
                False,
            ),
            Tool(
                "Wind", "", "Click or drag. It pushes this far after a move from there.", self._blow
            ),
            Tool("Raise", "u", "Click or drag to raise the ground.", partial(edits.lift, by=1)),
            Tool("Lower", "y", "Click or drag to lower the ground.", partial(edits.lift, by=-1)),
        )

    def leave(self) -> None:
        self.selected = self.teleport_from = self.brush.aim = None
        self.game.display.overlays -= {"changes"}

    def open_inventory(self) -> None:
        self.game.display.open(Inventory(self.brush, self.tools))

    def toggle_settings(self) -> None:
        self.shows_settings, self.selected = not self.shows_settings, None

    def resize(self, side: str, by: int) -> None:
        self.history.change(edits.resize(self.history.level, side, by))
        self.selected = self.teleport_from = None

    def _select(self, level: Level, cell: Cell) -> Level:
        self.selected, self.shows_settings = cell, False
        return level

    def _pay(self, level: Level, cell: Cell) -> Level:
        return edits.set_reward(level, cell, None if self.reward is None else float(self.reward))

    def _blow(self, level: Level, cell: Cell) -> Level:
        return edits.set_wind(level, cell, self.wind)

    def _link(self, level: Level, cell: Cell) -> Level:
        origin, self.teleport_from = self.teleport_from, None if self.teleport_from else cell
        return edits.set_teleport(level, origin, cell) if origin else level

    def advance(self, seconds: float) -> None:
        tool, (width, _, depth) = self._tool_name, self.level.blocks.shape
        for cell in filter(None, (self.selected, self.teleport_from)):
            if tool not in ("Block settings", "Teleport") or cell[0] >= width or cell[2] >= depth:
                self.selected = self.teleport_from = None

    @property
    def _tool_name(self) -> str:
        return self.brush.tool.name if self.brush.tool else ""

    @property
    def marked(self) -> tuple[Cell, ...]:
        return tuple((x, y + 1, z) for x, y, z in filter(None, (self.selected, self.teleport_from)))

    def controls(self) -> list[Group]:
        brush, display = self.brush, self.game.display
        own = [
            Button(
                "Blocks",
                self.open_inventory,
                "Every block, and what it does",
                is_lit=display.has_open("inventory"),
            ),
            Button(
                "Settings",
                self.toggle_settings,
                "The level's title and rules",
                is_lit=self.shows_settings,
            ),
            Button(
                "Build on top",
                brush.toggle_building,
                "Build on top, or replace",
                ("m",),
                brush.builds,
            ),
            Button(
                "Before and after",
                partial(display.toggle, "changes"),
                "What the last edit changed",
                ("b",),
                display.shows("changes"),
            ),
        ]
        size = [
            Button(
                f"{verb} {side}",
                partial(self.resize, side, by),
                f"{verb} the level by a row at its {side} edge",
            )
            for side in DIRECTIONS
            for verb, by in (("Grow", 1), ("Shrink", -1))
        ]
        return [
            Group("Edit", own[:2]),
            Group("Tools", [*map(brush.button, self.tools), *own[2:]]),
            Group("Size", size, stays_open=True),
        ]

    def field(self, lens: fields.Lens) -> partial[Field] | None:
        live = self.game.live
        if "changes" in lens.overlays and live.before:
            return partial(fields.changes, lens, live.before, live.solved)
        return None

    def panels(self) -> list[Panel]:
        game, panels = self.game, [Panel("hotbar", self._hotbar(), ("bottom",))]
        if self.shows_settings:
            level = game.live.with_sliders(self.level)
            lines = form(
                game.display, "This level", settings.level_settings(level), self._set_for_level
            )
            panels.append(Panel("settings", lines, SIDES[::-1], FORM_WIDTH))
        elif cell := self.selected:
            name, (x, y, z) = edits.block_at(self.level, cell).name, cell
            title = f"{name.capitalize()} at {x},{y + 1},{z}"
            each = settings.block_settings(self.level, cell)
            lines = form(game.display, title, each, partial(self._set_for_block, cell))
            panels.append(Panel("settings", lines, SIDES[::-1], FORM_WIDTH))
        if game.display.shows("changes"):
            table = self._table.follow(
                partial(tables.comparison, game.live.before, game.live.solved)
            )
            if table is None or self._table.is_late:
                table = Column((Text(phrase("Solving…", FAINT)),), height=115)
            panels.append(Panel("comparison", table, SIDES[::-1], 290))
        return panels

    def _hotbar(self) -> Widget:
        surprises = "" if self.brush.stroke else narration.surprises(self.game)
        words = Text(phrase(self.brush.hint, FAINT), 16, most_lines=2)
        if surprises and self._tool_name in ("", "Break"):
            words = Text(phrase(surprises, YELLOW), 16, most_lines=2)
        items: list[Widget] = [*self.brush.hotbar(), words]
        if self._tool_name == "Reward":
            text = "none" if self.reward is None else signed(self.reward)
            items.append(
                slider("reward", "", REWARDS, self.reward, partial(setattr, self, "reward"), text)
            )
        if self._tool_name == "Wind":
            items.append(slider("wind", "", WINDS, self.wind, partial(setattr, self, "wind")))
        return Row(tuple(items), grows=len(self.brush.slots) + 1)

    def _set_for_level(self, key: str, text: str) -> None:
        old = self.game.live.with_sliders(self.level)
        if (new := settings.with_level_setting(old, key, text)) is not old:
            self.game.take_in_sliders()
            self.history.change(new)

    def _set_for_block(self, cell: Cell, key: str, text: str) -> None:
        if (new := settings.with_block_setting(self.level, cell, key, text)) is not self.level:
            self.history.change(new)
