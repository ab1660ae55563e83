"""The inventory: every block, with what it does to the MDP."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from valuecraft.viewer.sim.brush import Brush, Tool
from valuecraft.viewer.sim.dialogs.dialog import Dialog
from valuecraft.viewer.sim.inventory import ITEMS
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

CARD_WIDTH, SLOT_WIDTH = 300, 56
TOOLS: dict[str, tuple[Icon, str]] = {
    "Teleport": (Block("stone", look="portal"), "Any move from here leads to one other block."),
    "Wind": (Block("wool"), "Pushes the Creeper after each move from here."),
    "Cat": ("cat face", "Walks a loop that you click. To meet it is death."),
}


class Inventory(Dialog):
    name = "inventory"

    def __init__(self, brush: Brush, tools: Sequence[Tool] = (), is_wide: bool = False) -> None:
        self.width = 1250 if is_wide else 1000  # four cards across, or three
        self.brush, self.tools = brush, [tool for tool in tools if tool.name in TOOLS]

    def panel(self) -> Panel:
        """A block has a card if no other does the same. The rest share a shelf for each effect."""
        brush, alike = self.brush, defaultdict(list)
        for item in ITEMS.values():
            if item.is_a_fact and not self.tools:
                continue  # they are the editor's, as the tools are: a chase has no facts
            is_in_hand = brush.tool is None and item == brush.item
            button = self._button(item.name, partial(brush.take, item), is_in_hand)
            alike[item.effect].append(Slot(button, item.block))
        cards, short, long = [], [], []
        for effect, slots in alike.items():
            if len(slots) == 1:
                cards.append(_card(*slots[0], effect))
            elif len(slots) * SLOT_WIDTH <= CARD_WIDTH:
                short.append(_shelf(slots, effect))
            else:
                long.append(_shelf(slots, effect))
        for tool in self.tools:
            button = self._button(tool.name, partial(brush.choose_tool, tool), brush.tool == tool)
            cards.append(_card(button, *TOOLS[tool.name]))
        grids = Grid(tuple(cards), CARD_WIDTH), Grid(tuple(short), CARD_WIDTH)
        contents = Column((self.heading("Blocks"), *grids, *reversed(long)))
        return Panel(self.name, contents, ("centre",), self.width)

    def _button(self, name: str, choose: Callable[[], None], is_lit: bool) -> Button:
        def act() -> None:
            self.close()
            choose()

        return Button(f"Take {name.lower()}", act, is_lit=is_lit, label=name.capitalize())


def _shelf(slots: list[Slot], effect: str) -> Column:
    named = (Slot(replace(button, tip=button.label), icon) for button, icon in slots)
    return Column((Text(phrase(effect, FAINT), 15), Grid(tuple(named), SLOT_WIDTH)))


def _card(button: Button, icon: Icon, effect: str) -> Card:
    words = Text(phrase(button.label), 18), Text(phrase(effect, FAINT), 15, most_lines=2)
    return Card(button, icon, (54, 58), words)
