"""A solved level as a coloured map in the terminal."""

import numpy as np
from rich.console import Console
from rich.text import Text

from valuecraft.agents.solve import Solution
from valuecraft.levels.catalog import Catalog
from valuecraft.report import route
from valuecraft.viewer import floors, heat
from valuecraft.world.blocks import Matter
from valuecraft.world.text import label, number, signed
from valuecraft.world.world import World

ARROWS = "↑→↓←"
LARGEST_MAP = 64  # blocks along a side
MOST_FLOORS = 8
ENDINGS = {"goal": "black on #ffd43b", "lava": "white on #d43d0c"}


def print_solved(world: World, solution: Solution, notes: list[str], catalog: Catalog) -> None:
    console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)
    level, mdp = world.level, world.mdp
    rules = level.rules
    console.print(Text.assemble((level.title, "bold"), f"  ({catalog.describe(level.file)})"))
    console.print(
        f"γ = {number(rules.gamma, 12)}, slip = {number(rules.slip)}, "
        f"step reward = {number(rules.step_reward)}, {len(world.cells):,} states\n"
    )
    width, _, depth = level.blocks.shape
    if max(width, depth) > LARGEST_MAP or len(floors.cuts(world)) >= MOST_FLOORS:
        console.print("The map is too large to print; --json gives every value.\n")
    else:
        _print_floors(console, world, solution)

    moves = len(route(world, solution)) - 1
    console.print(f"Start {world.cell(mdp.start)}: value {number(solution.values[mdp.start])}")
    ending = route(world, solution)[-1]
    if mdp.goal[ending]:
        console.print(f"With no slips, the goal is {moves:,} move{'s' * (moves != 1)} away.")
    console.print(_accuracy(solution))
    for note in notes:
        console.print(f"Note: {note}", style="yellow")


def _accuracy(solution: Solution) -> str:
    how = f"{solution.method}, {solution.sweeps:,} sweep{'s' * (solution.sweeps != 1)}"
    if solution.error_bound is None:
        return f"Method: {how}; " + (
            "evaluated exactly." if solution.converged else "not finished."
        )
    bound = number(solution.error_bound * 1.05, 2)  # so that rounding never shrinks a bound
    return f"Method: {how}; every value is within {bound} of the optimal one."


def _print_floors(console: Console, world: World, solution: Solution) -> None:
    """From the ground up. Each state is on the first map that uncovers it."""
    cuts = [*floors.cuts(world), None]
    left = np.ones(len(world.cells), dtype=bool)
    for storey, cut in enumerate(cuts, start=1):
        states = floors.floor(world, cut).states
        states, left[states] = states[left[states]], False
        if len(cuts) > 1:
            console.print(f"Floor {storey}", style="bold")
        for decimals in (4, 3, 2):
            rows = _map(world, solution, states.tolist(), cut, decimals)
            if len(rows[0]) <= console.width:
                break
        console.print(Text("\n").join(rows), end="\n\n")


def _map(
    world: World, solution: Solution, states: list[int], cut: int | None, decimals: int
) -> list[Text]:
    level = world.level
    width, _, depth = level.blocks.shape
    shown = {}
    lowest = min((world.cell(state)[1] for state in states), default=0)
    fences = level.table(lambda block: block.matter == Matter.FENCE)[level.blocks[:, lowest:cut]]
    for x, z in np.argwhere(fences.any(axis=1)).tolist():
        shown[x, z] = "###", "#e8c48c on #6b4a2f"
    for state, colour in zip(
        states, heat.value_colours(solution, np.array(states, int)), strict=True
    ):
        (x, _, z), block = world.cell(state), world.block(state)
        if world.mdp.terminal[state]:
            reward = "" if block.reward is None else f" {signed(block.reward)}"
            short = block.name if decimals > 2 else block.name[0].upper()
            shown[x, z] = short + reward, ENDINGS.get(block.name, "white on #14213d")
            continue
        start = "S " if state == world.mdp.start else ""
        text = f"{start}{label(solution.values[state], decimals)}{ARROWS[solution.policy[state]]}"
        red, green, blue = (colour * 255).astype(int)
        shown[x, z] = (
            text,
            f"{'#000000' if colour.sum() > 1.7 else '#ffffff'} on rgb({red},{green},{blue})",
        )

    widths = [
        1 + max(len(shown.get((x, z), ("   ",))[0]) for z in range(depth)) for x in range(width)
    ]
    rows = [Text() for _ in range(depth)]
    for z, row in enumerate(rows):
        for x, column_width in enumerate(widths):
            text, style = shown.get((x, z), ("", ""))
            row.append(text.rjust(column_width), style)
    return rows
