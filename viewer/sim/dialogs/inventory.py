"""The inventory: every block, with what it does to the MDP."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from valuecraft.viewer.sim.brush import Brush, Tool
from valuecraft.viewer.sim.dialogs.dialog import Dialog
from valuecraft.viewer.sim.inventory import ITEMS, PLAIN
from valuecraft.viewer.view.panels import (
    FAINT,
    Button,
    Card,
    Column,
    Grid,
    Icon,
    Panel,
    Slot,
    Text,
    phrase,
)
from valuecraft.world.blocks import Block

TOOLS = {
    "Teleport": (Block("stone", look="portal"), "Any move from here leads to one other block."),
    "Wind": (Block("wool"), "Pushes the Creeper after each move from here."),
}


class Inventory(Dialog):
    name = "inventory"

    def __init__(self, brush: Brush, tools: Sequence[Tool] = ()) -> None:
        self.brush, self.tools = brush, [tool for tool in tools if tool.name in TOOLS]

    def panel(self) -> Panel:
        brush, cards, plain = self.brush, [], []
        for item in ITEMS.values():
            button = self._button(
                item.name, partial(brush.take, item), brush.tool is None and item == brush.item
            )
            if item.effect:
                cards.append(_card(button, item.block, item.effect))
            else:
                plain.append(Slot(replace(button, tip=button.label), item.block))
        for tool in self.tools:
            button = self._button(tool.name, partial(brush.choose_tool, tool), brush.tool == tool)
            cards.append(_card(button, *TOOLS[tool.name]))
        contents = (
            self.heading("Blocks"),
            Grid(tuple(cards), 300),
            Column((Text(phrase(f"{PLAIN} These differ only in looks.", FAINT), lines=1),)),
            Grid(tuple(plain), 56),
        )
        return Panel(self.name, Column(contents), ("centre",), 1000)

    def _button(self, name: str, choose: Callable[[], None], is_lit: bool) -> Button:
        def act() -> None:
            self.close()
            choose()

        return Button(f"Take {name.lower()}", act, is_lit=is_lit, label=name.capitalize())


def _card(button: Button, icon: Icon, effect: str) -> Card:
    words = Text(phrase(button.label), 18), Text(phrase(effect, FAINT), 15, most_lines=2)
    return Card(button, icon, (54, 58), words)
