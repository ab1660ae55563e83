"""A form: a line for each setting. A click on one types into it, or takes its next choice."""

from collections.abc import Callable, Sequence
from functools import partial

from valuecraft.levels.settings import Setting
from valuecraft.viewer.sim.dialogs.typing_box import TypingBox
from valuecraft.viewer.sim.display import Display
from valuecraft.viewer.view.panels import YELLOW, Button, Column, Entry, Text, phrase


def form(
    display: Display, title: str, settings: Sequence[Setting], change: Callable[[str, str], object]
) -> Column:
    def begin(setting: Setting) -> None:
        if choices := setting.choices:
            place = choices.index(setting.text) if setting.text in choices else -1
            change(setting.key, choices[(place + 1) % len(choices)])
            return
        box = TypingBox(setting.key, setting.text, partial(change, setting.key))
        later = [each for each in settings[settings.index(setting) + 1 :] if not each.choices]
        if later:
            box.next = partial(begin, later[0])
        display.open(box)

    def entry(setting: Setting) -> Entry:
        box, name = display.dialog, f"Set {setting.key}"
        if isinstance(box, TypingBox) and box.name == setting.key:
            button = Button(name, box.deselect, is_lit=True, label=setting.label)
            return Entry(button, box.text, box.is_selected)
        return Entry(
            Button(name, partial(begin, setting), setting.about, label=setting.label), setting.text
        )

    return Column((Text(phrase(title, YELLOW), 19), *map(entry, settings)))
