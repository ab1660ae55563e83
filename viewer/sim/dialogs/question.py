"""A question, with numbered answers."""

from collections.abc import Callable
from functools import partial

from valuecraft.viewer.sim.dialogs.dialog import Dialog
from valuecraft.viewer.sim.keys import Key
from valuecraft.viewer.view.panels import Button, Column, Panel, Text, phrase
from valuecraft.world.text import printable


class Question(Dialog):
    name, must_be_answered = "question", True

    def __init__(self, text: str, *answers: tuple[str, Callable[[], object] | None]) -> None:
        self.text, self.answers = printable(text), answers

    def answer(self, place: int) -> None:
        self.close()
        if act := self.answers[place][1]:
            act()

    def press(self, key: Key) -> bool:
        is_answer = key.name.isdecimal() and 0 < int(key.name) <= len(self.answers)
        if is_answer and not key.is_repeat:  # a key that is still held was meant for something else
            self.answer(int(key.name) - 1)
        return super().press(key)

    def panel(self) -> Panel:
        answers = (
            Button(words, partial(self.answer, place), keys=(str(place + 1),), is_listed=True)
            for place, (words, _) in enumerate(self.answers)
        )
        text = Column((Text(phrase(self.text), 20, lines=2, most_lines=6),))
        return Panel(self.name, Column((text, *answers)), ("centre",), 560)
