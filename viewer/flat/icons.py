"""Keys, coins, iron doors and cats, drawn on a flat figure."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, Patch, Polygon, Rectangle
from matplotlib.transforms import Affine2D

from valuecraft.viewer.flat.looks import DARK, THINGS
from valuecraft.viewer.flat.things import Thing
from valuecraft.world.blocks import Cell

SMALLEST = 16  # points; in a large level an icon covers several blocks
GINGER = THINGS["cat"].colour
IRON = "#59606b"
SHAFT = [(-0.1, -0.05), (0.4, -0.05), (0.4, 0.19), (0.31, 0.19), (0.31, 0.05), (0.23, 0.05)]
SHAFT += [(0.23, 0.15), (0.14, 0.15), (0.14, 0.05), (-0.1, 0.05)]
HALF_A_HEAD = [(0.13, -0.2), (0.31, -0.38), (0.35, 0.0), (0.31, 0.2), (0.14, 0.33)]


def _shapes(thing: Thing) -> list[Patch]:
    """In a block's own units, with y downwards."""
    colour = THINGS[thing.kind].colour
    own = f"#{thing.colour.lstrip('#')}"
    match thing.kind:
        case "key":
            bow, hole = Circle((-0.22, 0), 0.18, fc=own), Circle((-0.22, 0), 0.07, fc="white")
            return [Polygon(SHAFT, fc=own), bow, hole]
        case "coin":
            return [Circle((0, 0), 0.28, fc=colour)]
        case "cat":
            head = [*HALF_A_HEAD, *((-x, y) for x, y in reversed(HALF_A_HEAD))]
            eyes = [Circle((x, 0), 0.045, fc=DARK) for x in (-0.14, 0.14)]
            nose = Polygon([(-0.045, 0.12), (0.045, 0.12), (0, 0.18)], fc=DARK)
            return [Polygon(head, fc=colour), *eyes, nose]
        case "shut door":
            panes = [Rectangle((x, -0.33), 0.18, 0.2, fc=IRON) for x in (-0.22, 0.04)]
            lock = Circle((0.17, 0.03), 0.08, fc=own)
            return [Rectangle((-0.32, -0.44), 0.64, 0.88, fc=colour), *panes, lock]
    return [Rectangle((x, -0.46), 0.07, 0.92, fc=colour) for x in (-0.5, 0.43)]


def draw_thing(axes: Axes, thing: Thing, x: int, z: int, points: float) -> None:
    """`points` is the side of a block."""
    side = max(points, SMALLEST)
    onto_the_map = Affine2D().scale(side / points).translate(x, z) + axes.transData
    for shape in _shapes(thing):
        shape.set(transform=onto_the_map, ec=DARK, lw=0.02 * side, zorder=4, clip_on=False)
        axes.add_artist(shape)
    style: dict[str, Any] = {"ha": "center", "va": "center", "color": DARK, "parse_math": False}
    style |= {"transform": onto_the_map, "zorder": 5}
    if thing.kind == "coin":
        axes.text(0, 0.02, thing.tag, size=0.34 * side, weight="bold", **style)
    elif thing.kind != "open door" and points >= SMALLEST:
        size = min(0.22, 1.1 / max(len(thing.tag), 1)) * side
        axes.text(0, 0.3 if thing.kind == "shut door" else -0.33, thing.tag, size=size, **style)
    if thing.pays and points >= SMALLEST:
        axes.text(0, 0.4, thing.pays, size=0.19 * side, **style)


def draw_loop(axes: Axes, loop: list[Cell], points: float) -> None:
    """A cat's route, along the edge of its blocks so as to leave their values clear."""
    x, _, z = np.transpose([*loop, loop[0]]) + 0.42
    axes.plot(x, z, ":", color=GINGER, lw=max(0.06 * points, 1), scalex=False, scaley=False)
