"""Our own pixel digits, for the numbers on the blocks."""

from functools import lru_cache

import numpy as np

from valuecraft.viewer.drawing.font import resized
from valuecraft.world.arrays import Ints

DIGIT_ROWS = 7
_DOT_WIDTH = 0.75  # of its height: two dots make a bold stroke, in a narrow digit
_DIGITS = """
0      1      2      3      4      5      6      7      8      9
.####. ..##.. .####. .####. ...### ###### .####. ###### .####. .####.
##..## .###.. ##..## ##..## ..#### ##.... ##.... ....## ##..## ##..##
##..## ..##.. ....## ....## .##.## #####. ##.... ....## ##..## ##..##
##..## ..##.. ..###. ..###. ##..## ....## #####. ...##. .####. .#####
##..## ..##.. .##... ....## ###### ....## ##..## ..##.. ##..## ....##
##..## ..##.. ##.... ##..## ....## ##..## ##..## ..##.. ##..## ....##
.####. ###### ###### .####. ....## .####. .####. ..##.. .####. .####.

.  -    +      e     ∞        x     i  t
.. .... ...... ..... ........ ..... ## ....
.. .... ..##.. ..... ........ ..... .. .##.
.. .... ..##.. .###. .##..##. ##.## ## ####
.. #### ###### ##.## #..##..# .###. ## .##.
.. .... ..##.. ##### #..##..# ..#.. ## .##.
## .... ..##.. ##... .##..##. .###. ## .##.
## .... ...... .#### ........ ##.## ## ..##
"""
_PICTURES = {
    column[0]: column[1:]
    for chart in _DIGITS.strip().split("\n\n")
    for column in zip(*map(str.split, chart.split("\n")), strict=True)
}
_PICTURES[" "] = ("..",) * DIGIT_ROWS
DIGIT_CHARACTERS = "".join(_PICTURES)
_WIDTHS = {c: (len(rows[0]) * _DOT_WIDTH + 1) / DIGIT_ROWS for c, rows in _PICTURES.items()}


def digit_mask(character: str, height: int) -> Ints:
    """A pixel digit, with the gap that follows it."""
    dots = 255 * np.array([[dot == "#" for dot in row] for row in _PICTURES[character]])
    width = round(dots.shape[1] * _DOT_WIDTH * height / DIGIT_ROWS)
    digit = resized(dots, (height, width), np.divide(dots.shape, (height, width)))
    return np.pad(digit, ((0, 0), (0, round(height / DIGIT_ROWS))))


@lru_cache(maxsize=8192)
def digits_width(text: str) -> float:
    """In units of the digits' height."""
    return sum(map(_WIDTHS.__getitem__, text))
