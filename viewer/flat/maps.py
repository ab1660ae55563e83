"""A level from above as a flat figure, with its values as heat."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, LogNorm, Normalize, to_rgba
from matplotlib.figure import Figure

from valuecraft.agents.learners.train import Learned
from valuecraft.agents.solve import Solution
from valuecraft.viewer.flat.plan_view import Storey, storeys
from valuecraft.viewer.flat.plots import GAMMA, add_title
from valuecraft.viewer.picture import heat
from valuecraft.world.errors import InputError
from valuecraft.world.movement import OFFSETS
from valuecraft.world.text import counted, label, number, signed
from valuecraft.world.world import World

LABELLED_SIDE = 26  # blocks; a larger level is colour alone
MOST_PANELS = 16
COLOURS = {"goal": "#ffd43b", "lava": "#ea5a0e", "hole": "#0e2048", "fence": "#7b5026"}


def heat_maps(figure: Figure, world: World, solutions: Sequence[Solution]) -> None:
    """A panel for each solution and each floor, all on one scale of colours."""
    plans = storeys(world)
    panels = [(solution, storey) for solution in solutions for storey in range(len(plans))]
    if len(panels) > MOST_PANELS:
        raise InputError(f"That makes {len(panels)} panels, and {MOST_PANELS} fit. Try `render`.")
    width, _, depth = world.level.blocks.shape

    def inches_a_block(columns: int) -> float:
        return min(
            13 / (columns * (width + 0.5)), 7 / (-(-len(panels) // columns) * (depth + 0.8)), 1.4
        )

    across = max(range(len(panels), 0, -1), key=inches_a_block)
    across = len(plans) if len(solutions) > 1 and len(plans) > 1 else across
    down, block = -(-len(panels) // across), inches_a_block(across)
    add_title(figure, world)
    figure.set_size_inches(
        (max(across * (width * block + 0.2) + 1.4, 6), down * (max(depth * block, 1) + 0.5) + 0.7)
    )
    ranges = [heat.scale(world, solution) for solution in solutions]
    scale = heat.Scale(min(each.low for each in ranges), max(each.high for each in ranges))
    if len(ranges) == 1 and ranges[0].low == 0:
        scale = ranges[0]  # which may be logarithmic

    grid = figure.subplots(down, across, squeeze=False).ravel()
    for axes in grid:
        axes.set_axis_off()
    for axes, (solution, storey) in zip(grid, panels, strict=False):
        _draw_map(axes, world, solution, plans[storey], scale, points=72 * block)
        floor = f"floor {storey + 1}, " * (len(plans) > 1)
        axes.set_title(floor + _conditions(world, solution, brief=len(panels) > 1))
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


def _conditions(world: World, solution: Solution, brief: bool) -> str:
    rules = world.level.rules
    parts = [f"{GAMMA} = {number(solution.mdp.gamma, 8)}"]
    if not brief:
        parts += [f"slip {number(rules.slip, 3)}"] * bool(rules.slip)
        parts += [f"step reward {signed(rules.step_reward)}"] * bool(rules.step_reward)
        parts += ["a given policy"] * (solution.options.evaluated(solution.mdp) is not None)
    if isinstance(solution, Learned):
        parts.append(f"after {counted(len(solution.returns), 'episode')}")
    elif not solution.converged:
        parts.append(f"after {counted(solution.sweeps, 'sweep')}")
    return ", ".join(parts)


def _draw_map(
    axes: Axes, world: World, solution: Solution, storey: Storey, scale: heat.Scale, points: float
) -> None:
    """`points` is the side of a block."""
    level, states = world.level, storey.states
    x, _, z = world.cells[states].T
    own = level.table(lambda block: to_rgba(COLOURS.get(block.name, COLOURS["hole"])))
    picture = np.where(storey.fences[..., None], to_rgba(COLOURS["fence"]), to_rgba("#eceef2"))
    picture[storey.respawns[:, 0], storey.respawns[:, 2]] = own[level.ground(storey.respawns)]
    ends = world.ends[states, None]
    picture[x, z] = np.where(
        ends, own[level.ground(world.cells[states])], heat.rgba(scale, solution.values[states])
    )
    axes.imshow(picture.swapaxes(0, 1), interpolation="nearest")
    if max(storey.fences.shape) > LABELLED_SIDE:
        return

    width, depth = storey.fences.shape
    axes.hlines(np.arange(depth + 1) - 0.5, -0.5, width - 0.5, "white", linewidth=1.5)
    axes.vlines(np.arange(width + 1) - 0.5, -0.5, depth - 0.5, "white", linewidth=1.5)
    inks = np.where(picture[..., :3].sum(axis=2) > 1.75, "black", "white")
    size, decimals = (
        (0.21 * points, 4)
        if points > 85
        else (0.26 * points, 3)
        if points > 60
        else (0.29 * points, 2)
    )

    def write(cell: tuple[int, int], text: str, down: float = 0, shrink: float = 1) -> None:
        fit = min(size * shrink, 1.45 * points / max(map(len, text.split("\n"))))
        axes.text(
            cell[0], cell[1] + down, text, ha="center", va="center", size=fit, color=inks[cell]
        )

    for cell_x, cell_y, cell_z in storey.respawns.tolist():
        reward = level.block_under((cell_x, cell_y, cell_z)).reward
        write((cell_x, cell_z), f"{'' if reward is None else signed(reward)}\nto start", shrink=0.9)
    for state, *cell in zip(states.tolist(), x.tolist(), z.tolist(), strict=True):
        block, place, value = (
            world.block(state),
            (cell[0], cell[1]),
            label(solution.values[state], decimals),
        )
        if block.is_exit:
            write(place, f"exit\n{value}")
        elif block.ends:
            write(place, block.name + ("" if block.reward is None else f"\n{signed(block.reward)}"))
        else:
            write(place, value, down=-0.22)
        if state == world.mdp.start:
            axes.text(
                cell[0] - 0.43,
                cell[1] + 0.42,
                "S",
                size=0.8 * size,
                color=inks[place],
                weight="bold",
            )

    _draw_features(axes, world, storey, size)

    which, action = np.nonzero(solution.arrows[states] & ~ends)
    alone = solution.arrows[states].sum(axis=1)[which, None] == 1
    ways = OFFSETS[action][:, [0, 2]] * np.where(alone, 0.36, 0.25)
    tails = np.column_stack([x[which], z[which] + 0.2]) - ways * alone / 2
    if len(which):
        shape: dict[str, Any] = {
            "width": 0.045,
            "headwidth": 3.2,
            "headlength": 2.8,
            "headaxislength": 2.6,
        }
        shape |= {"units": "xy", "angles": "xy", "scale_units": "xy", "scale": 1}
        axes.quiver(*tails.T, *ways.T, color=inks[x[which], z[which]], **shape)


def _draw_features(axes: Axes, world: World, storey: Storey, size: float) -> None:
    """What explains the arrows: the wind, where teleports lead, and what blocks pay."""
    plate = {"boxstyle": "round,pad=0.2", "facecolor": "white", "linewidth": 0}
    for state in storey.states.tolist():
        (x, _, z), block = world.cell(state), world.block(state)
        if block.teleport:
            bend = {
                "arrowstyle": "->",
                "connectionstyle": "arc3,rad=-0.12",
                "color": "#00c8e0",
                "lw": 3,
            }
            axes.annotate(
                "",
                np.add(block.teleport[::2], 0.32).tolist(),
                (x + 0.32, z + 0.32),
                arrowprops=bend,
            )
        pays = block.reward if block.exit_reward is None else block.exit_reward
        if pays is not None and not block.ends:
            axes.text(x + 0.44, z + 0.42, signed(pays), size=0.7 * size, ha="right", bbox=plate)
    for text, (x, _, z) in storey.winds:
        axes.text(x, z, text, size=0.8 * size, ha="center", va="center", bbox=plate)
