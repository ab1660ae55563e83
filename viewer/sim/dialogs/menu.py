"""A list of buttons, over the one that opened it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from valuecraft.viewer.sim.dialogs.dialog import Dialog
from valuecraft.viewer.view.panels import Button, Column, Panel


class Menu(Dialog):
    def __init__(
        self, name: str, anchor: str, buttons: Callable[[], list[Button]], stays_open: bool = False
    ) -> None:
        self.name, self.anchor = f"{name} menu", anchor
        self.buttons, self.stays_open = buttons, stays_open

    def panel(self) -> Panel:
        listed = (
            replace(each, act=partial(self._choose, each), is_listed=True)
            for each in self.buttons()
        )
        return Panel(self.name, Column(tuple(listed)), ("button",), anchor=self.anchor)

    def _choose(self, button: Button) -> None:
        if not self.stays_open:
            self.close()
        button.act()

    def click_away(self, button: str) -> bool:
        self.close()
        return button not in ("", self.anchor)
