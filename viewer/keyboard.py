"""Which key was meant, on any layout.

A letter is the one printed on the key, or on a keyboard with no Latin letters, the US one in that
place. The top row is always the digits. A symbol is whatever was typed.
"""

from collections.abc import Callable
from string import ascii_lowercase, digits
from typing import NamedTuple

MODIFIERS = {"shift": "shift", "control": "ctrl", "meta": "ctrl", "alt": "alt"}


class Key(NamedTuple):
    name: str  # such as "v", "6", "+", "ctrl+s" or "arrow_up"
    shift: bool = False
    place: str = ""  # its name on a US keyboard, for keys that are played by feel
    is_repeat: bool = False


class Keyboard:
    """It gathers a frame's events, since each system sends those of one press in its own order."""

    def __init__(self, label_at: Callable[[str], str]) -> None:
        self.label_at = label_at
        self.modifiers: set[str] = set()
        self.held: set[str] = set()  # places
        self._presses: list[tuple[str, frozenset[str]]] = []
        self._typed: list[str] = []
        self._last: Key | None = None
        self._is_repeating = False

    def press(self, place: str) -> None:
        if place in MODIFIERS:
            self.modifiers.add(MODIFIERS[place])
        else:
            self.held.add(place)
            self._presses.append((place, frozenset(self.modifiers)))

    def release(self, place: str) -> None:
        self.modifiers.discard(MODIFIERS.get(place, ""))
        self.held.discard(place)

    def type(self, character: str) -> None:
        self._typed.append(character)
        self._is_repeating = True  # unless it came with a press

    def hold(self, _: str) -> None:
        self._is_repeating = True

    def take(self) -> list[Key]:
        """The keys since the last frame."""
        keys = []
        for place, modifiers in self._presses:
            name = f"ctrl+{self._name(place)}" if "ctrl" in modifiers else self._name(place)
            self._last = None if "alt" in modifiers else Key(name, "shift" in modifiers, place)
            if self._last:
                keys.append(self._last)
        if self._is_repeating and self._last and not self._presses:
            keys.append(self._last._replace(is_repeat=True))
        self._presses, self._typed, self._is_repeating = [], [], False
        return keys

    def _name(self, place: str) -> str:
        if len(place) > 1 or place in digits:
            return place
        label = self.label_at(place)
        if len(label) == 1 and label in ascii_lowercase:
            return label
        if place in ascii_lowercase and not (len(label) == 1 and label.isascii()):
            return place
        symbols = [character for character in self._typed if not character.isalnum()]
        return symbols[-1] if symbols else label
