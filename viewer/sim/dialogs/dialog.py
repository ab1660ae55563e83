"""What every dialog has."""

from collections.abc import Callable

from valuecraft.viewer.sim.keys import Key
from valuecraft.viewer.view.panels import Button, Panel, Row, Text, phrase


class Dialog:
    name: str  # which is its panel's too
    must_be_answered = False  # so that nothing else may open meanwhile
    close: Callable[[], None]  # which the display gives it

    def panel(self) -> Panel | None:
        raise NotImplementedError

    def press(self, key: Key) -> bool:
        """Whether it has taken the key."""
        if key.name == "escape":
            self.close()
        return key.name == "escape" or self.must_be_answered

    def click_away(self, button: str) -> bool:
        """A click outside it, perhaps on a button. Returns whether that click still counts."""
        if not self.must_be_answered:
            self.close()
        return False

    def heading(self, title: str) -> Row:
        close = Button("Close", self.close, keys=("escape",))
        return Row((Text(phrase(title), 25), close), grows=0)
