"""The hotbar and the tools, and what a click or a stroke does with them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from valuecraft.levels import edits
from valuecraft.viewer.sim.history import History
from valuecraft.viewer.sim.inventory import ITEMS, PLAIN, Item
from valuecraft.viewer.space.ground import Aim
from valuecraft.viewer.view.actors import Ghost
from valuecraft.viewer.view.panels import Button, Slot
from valuecraft.world.blocks import Cell, Matter
from valuecraft.world.level import Level

FIRST_SLOTS = ("grass", "stone", "fence", "lava", "goal", "water", "ice", "soul sand", "frozen")
BUILDING = frozenset({"stone", "planks", "log", "leaves", "cobblestone", "bricks"})


class Tool(NamedTuple):
    name: str
    key: str
    how: str  # to use it
    use: Callable[[Level, Cell], Level]
    can_drag: bool = True

    @property
    def hint(self) -> str:
        return f"{self.name}: {self.how}"


BREAK = Tool("Break", "0", "click or drag. A right-click breaks too", edits.dig)
RAISE = Tool("Raise", "u", "click or drag to raise the ground", partial(edits.lift, by=1))
LOWER = Tool("Lower", "y", "click or drag to lower the ground", partial(edits.lift, by=-1))


@dataclass
class Stroke:
    """A press, and the drag that follows. It aims at the blocks as they were when it began."""

    level: Level
    first: Aim
    tool: Tool | None
    done: set[tuple[int, int]] = field(default_factory=set)  # columns
    has_changed: bool = False


class Brush:
    def __init__(self, open_inventory: Callable[[], object]) -> None:
        self.open_inventory = open_inventory
        self.slots = [ITEMS[name] for name in FIRST_SLOTS]
        self.slot = FIRST_SLOTS.index("fence")
        self.tool: Tool | None = None  # with none, it places the slot's block
        self.building = BUILDING
        self.aim: Aim | None = None
        self.stroke: Stroke | None = None

    @property
    def item(self) -> Item:
        return self.slots[self.slot]

    @property
    def builds(self) -> bool:
        """Whether the block goes against the face pointed at, rather than in that block's place."""
        return self.item.name in self.building

    @property
    def hint(self) -> str:
        if self.tool:
            return f"{self.tool.hint}."
        goes_on_top = self.builds or self.item.block.matter == Matter.FENCE
        how = "goes on top" if goes_on_top else "replaces a block"
        return f"{self.item.name.capitalize()} {how}. {self.item.effect or PLAIN}"

    def choose_slot(self, slot: int) -> None:
        """Choosing the last slot again opens the inventory."""
        if self.tool is None and slot == self.slot == len(self.slots) - 1:
            self.open_inventory()
        self.slot, self.tool = slot, None

    def choose_tool(self, tool: Tool) -> None:
        self.tool = tool

    def take(self, item: Item) -> None:
        """Into the last slot, unless it is in one already."""
        if item not in self.slots:
            self.slots[-1] = item
        self.slot, self.tool = self.slots.index(item), None

    def toggle_building(self) -> None:
        self.building ^= {self.item.name}

    def hotbar(self) -> list[Slot]:
        slots = [
            Slot(
                Button(
                    f"Slot {place + 1}",
                    partial(self.choose_slot, place),
                    f"{item.name.capitalize()}. {item.effect or PLAIN}",
                    (str(place + 1),),
                    self.tool is None and place == self.slot,
                ),
                item.block,
            )
            for place, item in enumerate(self.slots)
        ]
        return [*slots, Slot(self.button(BREAK), "pickaxe")]

    def button(self, tool: Tool) -> Button:
        keys = (tool.key,) if tool.key else ()
        return Button(
            tool.name, partial(self.choose_tool, tool), tool.hint, keys, self.tool == tool
        )

    def building_button(self) -> Button:
        tip = "Build on top, or replace"
        return Button("Build on top", self.toggle_building, tip, ("m",), self.builds)

    def ghost(self, level: Level) -> Ghost | None:
        if self.aim is None:
            return None
        if self.tool:
            return Ghost(self.aim.block, breaks=self.tool is BREAK)
        (x, y, z), block = self._target(level, self.aim), self.item.block
        is_put_on_top = block.matter == Matter.FENCE and not self.builds
        if is_put_on_top and _matter(level, (x, y, z)) != Matter.FENCE:
            y += 1
        return Ghost((x, y, z), block)

    def apply(self, history: History, aim: Aim) -> None:
        stroke, column = self.stroke, aim.block[::2]
        assert stroke is not None
        is_single = stroke.tool is not None and not stroke.tool.can_drag
        if column in stroke.done or (is_single and stroke.done):
            return
        if stroke.tool:
            edited = stroke.tool.use(history.level, aim.block)
        elif not self.builds:
            edited = edits.swap(history.level, aim.block, self.item.block)
        elif aim.beside[1] == stroke.first.beside[1]:
            edited = edits.place(history.level, self._target(stroke.level, aim), self.item.block)
        else:
            return  # a drag builds at one height, and does not climb what is there
        stroke.done.add(column)
        if edited is not history.level:
            history.change(edited, same_stroke=stroke.has_changed)
            stroke.has_changed = True

    def _target(self, level: Level, aim: Aim) -> Cell:
        """As in Minecraft, a block placed on a liquid takes its place."""
        is_solid = _matter(level, aim.block) == Matter.SOLID
        return aim.beside if self.builds and is_solid else aim.block


def _matter(level: Level, cell: Cell) -> Matter:
    inside = all(place < side for place, side in zip(cell, level.blocks.shape, strict=True))
    return level.palette[level.blocks[cell]].matter if inside else Matter.AIR
