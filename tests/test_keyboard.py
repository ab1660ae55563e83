import pytest

from valuecraft.viewer.shell.keyboard import Keyboard

FRENCH = {"q": "a", "w": "z", ";": "m", "m": ",", "6": "-", "1": "&"}
GERMAN = {"y": "z", "/": "-", "]": "+", "-": "none"}
RUSSIAN = {"s": "none", "z": "none", ",": "none"}


def keyboard_of(layout):
    return Keyboard(lambda place: layout.get(place, place))


@pytest.mark.parametrize(
    "layout, place, typed, meant",
    [
        (FRENCH, "q", "a", "a"),
        (FRENCH, ";", "m", "m"),
        (FRENCH, "m", ",", ","),
        (FRENCH, "m", "?", "?"),
        (FRENCH, "6", "-", "6"),
        (GERMAN, "y", "z", "z"),
        (GERMAN, "/", "-", "-"),
        (GERMAN, "-", "?", "?"),
        (RUSSIAN, "s", "ы", "s"),
    ],
)
@pytest.mark.parametrize("text_comes_first", [False, True])
def test_a_key_means_what_is_printed_on_it(layout, place, typed, meant, text_comes_first):
    keyboard = keyboard_of(layout)
    events = [(keyboard.press, place), (keyboard.type, typed)]
    for handler, event in reversed(events) if text_comes_first else events:
        handler(event)
    assert [(key.name, key.place, key.is_repeat) for key in keyboard.take() if key.name] == [
        (meant, place, False)
    ]


def test_a_held_shortcut_repeats_with_no_latin_letters():
    keyboard = keyboard_of(RUSSIAN)
    for place in ("meta", "z"):
        keyboard.press(place)
    assert [key.name for key in keyboard.take()] == ["ctrl+z"]
    assert keyboard.take() == []
    keyboard.type("я")
    assert [(key.name, key.is_repeat) for key in keyboard.take()] == [("ctrl+z", True)]
