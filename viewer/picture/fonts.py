"""Letters as masks: our own pixel digits for numbers, and Open Sans for words."""

import re
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFont

_PIECES = re.compile(r"γ|[^γ ]+ ?| ")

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


def digit_mask(character: str, height: int) -> Image.Image:
    """A pixel digit, with the gap that follows it."""
    dots = np.array([[dot == "#" for dot in row] for row in _PICTURES[character]])
    width = round(dots.shape[1] * _DOT_WIDTH * height / DIGIT_ROWS)
    large = Image.fromarray(dots.repeat(height, 0).repeat(width, 1)).convert("L")
    digit = large.resize((width, height), Image.Resampling.BOX)
    return digit.crop((0, 0, width + round(height / DIGIT_ROWS), height))


@lru_cache(maxsize=4096)
def digits_width(text: str) -> float:
    """In units of the digits' height."""
    return sum(len(_PICTURES[character][0]) * _DOT_WIDTH + 1 for character in text) / DIGIT_ROWS


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    ursina = find_spec("ursina")  # found, but not imported
    assert ursina is not None and ursina.origin is not None
    file = Path(ursina.origin).parent / "fonts" / "OpenSans-Regular.ttf"
    return ImageFont.truetype(file, max(size, 1), layout_engine=ImageFont.Layout.BASIC)


def line_height(size: int) -> int:
    return round(size * 1.36)


@lru_cache(maxsize=4096)
def text_width(text: str, size: int) -> int:
    return sum(mask.width for mask in _masks(text, size))


@lru_cache(maxsize=1024)
def text_mask(text: str, size: int) -> Image.Image:
    line = Image.new("L", (text_width(text, size) + 1, line_height(size)))
    left = 0
    for mask in _masks(text, size):
        line.paste(mask, (left, 0))
        left += mask.width
    return line


def _masks(text: str, size: int) -> list[Image.Image]:
    """A word at a time, since a cache of words is hit far more often than one of lines."""
    return [_word_mask(word, size) for word in _PIECES.findall(text)]


@lru_cache(maxsize=4096)
def _word_mask(word: str, size: int) -> Image.Image:
    if word == "γ":
        return _gamma(size)
    font = _font(size)
    mask = Image.new("L", (max(1, round(font.getlength(word) + size / 30)), line_height(size)))
    ImageDraw.Draw(mask).text((0, round(size * 1.05)), word, 255, font, anchor="ls")
    # Thin strokes are lost on a projector, so thicken them a little.
    wider = Image.blend(Image.new("L", mask.size), ImageChops.offset(mask, 1, 0), min(1, size / 34))
    return ImageChops.screen(mask, wider)


def _gamma(size: int) -> Image.Image:
    """The font's γ passes for a y. This one has the loop that it has on a blackboard."""
    knots = np.array([(4, 58), (24, 22), (62, 128), (33, 130), (8, 128), (52, 80), (66, 48)])
    t = np.linspace(0, 1, 24)[:, None]
    weights = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    stroke = np.vstack([weights @ knots[:4], weights @ knots[3:]]) * size * 4 / 100
    mask = Image.new("L", (round(size * 0.74) * 4, line_height(size) * 4))
    ImageDraw.Draw(mask).line(stroke.ravel().tolist(), 255, round(size * 0.38), joint="curve")
    return mask.reduce(4)
