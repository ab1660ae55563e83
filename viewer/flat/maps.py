"""A level from above as a flat figure, with its values as heat."""

import re
from collections.abc import Sequence
from itertools import product
from textwrap import wrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from valuecraft.agents.learners.train import Learned
from valuecraft.agents.solve import Solution
from valuecraft.viewer.flat.icons import draw_loop, draw_thing
from valuecraft.viewer.flat.plots import GAMMA, add_title
from valuecraft.viewer.flat.squares import Square, colours, scale_of, squares, things_on
from valuecraft.viewer.flat.storeys import Storey, storeys
from valuecraft.viewer.flat.telling import telling_contexts
from valuecraft.viewer.flat.things import cat_loops
from valuecraft.viewer.view import heat
from valuecraft.world.arrays import Floats
from valuecraft.world.errors import InputError
from valuecraft.world.moves import DOWN, UP, WAIT, Action
from valuecraft.world.text import counted, number, one_line, signed
from valuecraft.world.world import World

LABELLED_SIDE = 26  # blocks; a larger level is colour alone
MOST_PANELS, MOST_UNASKED = 16, 4  # and of contexts, when none are chosen
UNBROKEN = "\N{NO-BREAK SPACE}"
LETTERS_AN_INCH = 7  # of a title
PLATE = {"boxstyle": "round,pad=0.2", "facecolor": "white", "linewidth": 0}
WOOD = "#8a5a2b"
FRAME: dict[str, Any] = {"fill": False, "edgecolor": WOOD, "zorder": 2.5}
TAG: dict[str, Any] = {"color": "white", "bbox": PLATE | {"facecolor": WOOD}}
MARKERS = {WAIT: "o", UP: "^", DOWN: "v"}
ARC = {"arrowstyle": "->", "connectionstyle": "arc3,rad=-0.12", "color": "#00c8e0", "lw": 3}
ARROW: dict[str, Any] = {"width": 0.045, "headwidth": 3.2, "headlength": 2.8, "headaxislength": 2.6}
IN_BLOCKS: dict[str, Any] = {"units": "xy", "angles": "xy", "scale_units": "xy", "scale": 1}


def heat_maps(
    figure: Figure, world: World, solutions: Sequence[Solution], contexts: Sequence[int] = ()
) -> None:
    """A panel for each solution, context and floor, all on one scale of colours."""
    plans = storeys(world)
    room = min(max(MOST_PANELS // (len(solutions) * len(plans)), 1), MOST_UNASKED)
    contexts = contexts or telling_contexts(world, solutions[0], room)
    panels = list(product(solutions, contexts, range(len(plans))))
    if len(panels) > MOST_PANELS:
        raise InputError(f"That makes {len(panels)} panels, and {MOST_PANELS} fit. Try `render`.")
    width, _, depth = world.level.blocks.shape

    def inches_a_block(columns: int) -> float:
        return min(
            13 / (columns * (width + 0.5)), 7 / (-(-len(panels) // columns) * (depth + 0.8)), 1.4
        )

    across = max(range(len(panels), 0, -1), key=inches_a_block)
    if len(contexts) == 4 and across == 3:
        across = 2  # which is as large, and leaves no gap
    if len(counts := [n for n in map(len, (solutions, contexts, plans)) if n > 1]) > 1:
        across = counts[-1]  # so that the columns mean something
    down, block = -(-len(panels) // across), inches_a_block(across)
    add_title(figure, world)
    is_alone = len(panels) == 1
    if len(contexts) > 1 and len(solutions) == 1:
        figure.supxlabel(_conditions(world, solutions[0], brief=False), size=16)
    titles = []
    for solution, context, storey in panels:
        parts = [f"floor {storey + 1}"] if len(plans) > 1 else []
        if len(contexts) == 1 or len(solutions) > 1:
            parts.append(_conditions(world, solution, brief=not is_alone))
        titles.append(_title(parts, world.contexts.words(context), max(width * block, 5 / across)))
    heading = 0.5 + 0.3 * max(title.count("\n") for title in titles)
    height = down * (max(depth * block, 1) + heading) + (1.1 if len(contexts) > 1 else 0.7)
    figure.set_size_inches((max(across * (width * block + 0.2) + 1.4, 6), height))
    ranges = [scale_of(plans[0].in_context(c), s) for s, c in product(solutions, contexts)]
    scale = heat.Scale(min(each.low for each in ranges), max(each.high for each in ranges))
    if len(ranges) == 1 and ranges[0].low == 0:
        scale = ranges[0]  # which may be logarithmic

    grid = figure.subplots(down, across, squeeze=False).ravel()
    for axes in grid:
        axes.set_axis_off()
    for axes, (solution, context, storey), title in zip(grid, panels, titles, strict=False):
        _draw_map(axes, plans[storey].in_context(context), solution, scale, points=72 * block)
        axes.set_title(title)
    ramp = ListedColormap(heat.colours(np.linspace(0, 1, 256)))
    if scale.high > scale.low:
        figure.colorbar(
            ScalarMappable(
                LogNorm(scale.least, scale.high)
                if scale.least
                else Normalize(scale.low, scale.high),
                ramp,
            ),
            ax=grid,
            label="value",
            shrink=0.85,
            extend="min" if any(each.clipped or each.least for each in ranges) else "neither",
        )


def _title(parts: list[str], context: str, inches: float) -> str:
    """The context's words have lines of their own, and a key's name is never mathematics."""
    phrases = " ".join(p.replace(" ", UNBROKEN) for p in re.split("(?<=,) ", one_line(context)))
    lines = wrap(phrases, max(int(LETTERS_AN_INCH * inches), 12), max_lines=4)
    lines = [line.replace(UNBROKEN, " ").replace("$", r"\$") for line in lines]
    return "\n".join([", ".join(parts), *lines] if parts else lines)


def _conditions(world: World, solution: Solution, brief: bool) -> str:
    rules = world.level.rules
    parts = [f"{GAMMA} = {number(solution.mdp.gamma, 8)}"]
    if not brief:
        if rules.slip:
            parts.append(f"slip {number(rules.slip, 3)}")
        if rules.step_reward:
            parts.append(f"step reward {signed(rules.step_reward)}")
        if solution.options.evaluated(solution.mdp) is not None:
            parts.append("a given policy")
    if isinstance(solution, Learned):
        parts.append(f"after {counted(len(solution.returns), 'episode')}")
    elif not solution.converged:
        parts.append(f"after {counted(solution.sweeps, 'sweep')}")
    return ", ".join(parts)


def _draw_map(
    axes: Axes, storey: Storey, solution: Solution, scale: heat.Scale, points: float
) -> None:
    """`points` is the side of a block."""
    axes.imshow(colours(storey, solution, scale).swapaxes(0, 1), interpolation="nearest")
    for (x, z), thing in things_on(storey).items():
        draw_thing(axes, thing, x, z, points)
    for loop in cat_loops(storey.world):
        if storey.world.plain.state_at[loop[0]] in storey.places:
            draw_loop(axes, loop, points)
    width, depth = storey.blocks.shape
    if max(width, depth) > LABELLED_SIDE:
        return
    axes.hlines(np.arange(depth + 1) - 0.5, -0.5, width - 0.5, "white", linewidth=1.5)
    axes.vlines(np.arange(width + 1) - 0.5, -0.5, depth - 0.5, "white", linewidth=1.5)
    shown = [s for s in squares(storey, solution, scale) if s.kind not in ("fence", "vacant")]
    size, decimals = _lettering(points)
    for square in shown:
        _write(axes, square, _text(square, decimals), size, points)
    for square in shown:
        _draw_rules(axes, square, size)
    for text, (x, _, z) in storey.winds:
        axes.text(x, z, text, size=0.8 * size, ha="center", va="center", bbox=PLATE)
    _draw_arrows(axes, shown, points)


def _lettering(points: float) -> tuple[float, int]:
    """The size of text, and the number of decimals, that suit a block with such a side."""
    if points > 85:
        return 0.21 * points, 4
    if points > 60:
        return 0.26 * points, 3
    return 0.29 * points, 2


def _text(square: Square, decimals: int) -> str:
    amount = square.amount(decimals)
    match square.kind:
        case "respawn":
            return f"{amount}\nto start"
        case "exit":
            return f"exit\n{amount}"
        case "ending":
            return f"{square.block.name}\n{amount}".strip()
    return amount


def _write(axes: Axes, square: Square, text: str, size: float, points: float) -> None:
    x, z, ink = square.x, square.z, square.ink
    fit = min(size, 1.45 * points / max(map(len, text.split("\n"))))
    rise = 0.22 if square.kind == "choice" else 0  # to leave room for the arrows
    axes.text(x, z - rise, text, ha="center", va="center", size=fit, color=ink)
    if square.fixture:
        name = square.fixture.name.removeprefix("open ")
        axes.add_patch(Rectangle((x - 0.46, z - 0.46), 0.92, 0.92, **FRAME, lw=0.05 * points))
        axes.text(x, z - 0.46, name, size=0.55 * size, ha="center", va="center", **TAG)
    if square.is_start:
        axes.text(x - 0.43, z + 0.42, "S", size=0.8 * size, color=ink, weight="bold")


def _draw_rules(axes: Axes, square: Square, size: float) -> None:
    """What explains the arrows: where a teleport leads, and what a block pays."""
    x, z, block = square.x, square.z, square.block
    if block.teleport:
        to_x, _, to_z = block.teleport
        axes.annotate("", (to_x + 0.32, to_z + 0.32), (x + 0.32, z + 0.32), arrowprops=ARC)
    pays = block.reward if block.exit_reward is None else block.exit_reward
    if pays is not None and square.kind == "choice":
        axes.text(x + 0.44, z + 0.42, signed(pays), size=0.7 * size, ha="right", bbox=PLATE)


def _draw_arrows(axes: Axes, shown: Sequence[Square], points: float) -> None:
    """A lone arrow passes through its place, and tied ones all begin there."""
    tails, ways, inks = [], [], []
    for square in shown:
        place, alone = np.array([square.x, square.z + 0.2]), len(square.arrows) == 1
        for action in square.arrows:
            if action.walks:
                way = np.array(action.offset[::2]) / np.hypot(*action.offset[::2])
                way *= 0.36 if alone else 0.25
                tails.append(place - way / 2 if alone else place)
                ways.append(way)
                inks.append(square.ink)
            else:
                _draw_marker(axes, square, action, place, points)
    if ways:
        axes.quiver(*np.transpose(tails), *np.transpose(ways), color=inks, **ARROW, **IN_BLOCKS)


def _draw_marker(axes: Axes, square: Square, action: Action, place: Floats, points: float) -> None:
    """A ring for waiting, and a triangle for climbing. In a tie they stand aside."""
    size = 0.24 * points
    if len(square.arrows) > 1:
        rise = action.offset[1]
        place, size = place + ((0.35, -0.09 * rise) if rise else (-0.35, 0)), 0.13 * points
    fill = "none" if action == WAIT else square.ink
    axes.plot(*place, MARKERS[action], ms=size, mec=square.ink, mfc=fill, mew=0.16 * size)
