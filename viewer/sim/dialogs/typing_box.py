"""A line of text that is being typed."""

from collections.abc import Callable

from valuecraft.viewer.sim.dialogs.dialog import Dialog
from valuecraft.viewer.sim.keys import Key
from valuecraft.viewer.view.panels import FAINT, Button, Column, Entry, Panel, Row, Text, phrase

LONGEST = 2000


class TypingBox(Dialog):
    """It is shown by the form that it belongs to. If `accept` raises, it stays open."""

    must_be_answered = True

    def __init__(self, name: str, text: str, accept: Callable[[str], object]) -> None:
        self.name, self.text, self.accept = name, text, accept
        self.is_selected = True  # so that typing replaces it
        self.next: Callable[[], object] | None = None  # where Tab goes

    def panel(self) -> Panel | None:
        return None

    def deselect(self) -> None:
        self.is_selected = False

    def finish(self) -> None:
        self.accept(self.text)
        self.close()

    def press(self, key: Key) -> bool:
        kept = "" if self.is_selected else self.text
        if key.text:
            self.text, self.is_selected = (kept + key.text)[:LONGEST], False
        elif key.name == "backspace":
            self.text, self.is_selected = kept[:-1], False
        elif key.name in ("arrow_right", "end", "ctrl+a"):
            self.is_selected = key.name == "ctrl+a"
        elif key.name in ("enter", "tab", "ctrl+s"):
            self.finish()
            if key.name == "tab" and self.next:
                self.next()
            return key.name != "ctrl+s"
        return super().press(key)

    def click_away(self, button: str) -> bool:
        if button != f"Set {self.name}":
            self.finish()
        return True


class Prompt(TypingBox):
    """One that stands by itself, and closes before its text is used."""

    def __init__(
        self, title: str, label: str, text: str, note: str, accept: Callable[[str], object]
    ) -> None:
        super().__init__("prompt", text, accept)
        self.title, self.label, self.note = title, label, note

    def finish(self) -> None:
        self.close()
        self.accept(self.text)

    def press(self, key: Key) -> bool:
        return super().press(key) or True

    def click_away(self, button: str) -> bool:
        return False

    def panel(self) -> Panel:
        box = Button(self.label, self.deselect, is_lit=True, label=self.label)
        buttons = Button("OK", self.finish, label=self.title), Button("Cancel", self.close)
        lines = (
            Text(phrase(self.title), 25),
            Entry(box, self.text, self.is_selected),
            Column((Text(phrase(self.note, FAINT), 16, most_lines=3),)),
            Row(buttons),
        )
        return Panel(self.name, Column(lines), ("centre",), 620)
