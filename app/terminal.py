"""Answers as text, and a solved level as a coloured map."""

from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from rich.console import Console
from rich.text import Text

from valuecraft.agents.analysis.breakpoints import Breakpoint
from valuecraft.agents.analysis.scorecard import Scorecard
from valuecraft.agents.learners.train import Learned
from valuecraft.agents.policy import path
from valuecraft.agents.solve import Solution
from valuecraft.levels.catalog import Catalog
from valuecraft.report import turns
from valuecraft.viewer.flat.plan_view import Storey, storeys
from valuecraft.viewer.picture import floors, heat
from valuecraft.world.arrays import Bools
from valuecraft.world.blocks import Block
from valuecraft.world.text import counted, label, number, percent, printable, signed
from valuecraft.world.world import World

if TYPE_CHECKING:
    from valuecraft.levels.minecraft.importing import Imported

ARROWS = "↑→↓←"
LARGEST_MAP = 64  # blocks along a side
MOST_FLOORS = 8
MOST_NAMES = 20
MOST_TURNS = 4  # named for each breakpoint
STYLES = {"goal": "black on #ffd43b", "lava": "white on #d43d0c"}
FENCE = "###", "#e8c48c on #6b4a2f"


def print_solved(world: World, solution: Solution, notes: list[str], catalog: Catalog) -> None:
    mdp, console = world.mdp, _print_level(world, solution, catalog)
    console.print(f"Start {world.cell(mdp.start)}: value {number(solution.values[mdp.start])}")
    console.print(_whose_odds(solution) + _odds(solution))
    route = path(mdp, solution.policy, mdp.start)
    if world.level.rules.slip and solution.is_optimal and mdp.goal[route[-1]]:
        console.print(f"With no slips, it takes {counted(len(route) - 1, 'step')}.")
    console.print(_accuracy(solution))
    _print_notes(console, notes)


def print_learned(
    world: World, learned: Learned, card: Scorecard, notes: list[str], catalog: Catalog
) -> None:
    start, console = world.mdp.start, _print_level(world, learned, catalog, card.wrong)
    done = f"{counted(len(learned.returns), 'episode')}, {counted(learned.total_steps, 'step')}"
    console.print(
        f"{learned.learner_options.learner.label}: {done}; {learned.learner_options.rates}."
    )
    if len(last := learned.returns[-100:]):
        mean = number(last.mean(), 4)
        console.print(
            f"Mean undiscounted return of the last {counted(len(last), 'episode')}: {mean}"
        )
    console.print(
        f"Start {world.cell(start)}: learned value {number(learned.values[start])}, "
        f"optimal {number(card.exact.values[start])}"
    )
    console.print(f"The greedy policy is worth {number(learned.policy_value)}. {_odds(learned)}")
    wrong, undecided = int(card.wrong.sum()), int(card.undecided.sum())
    console.print(
        f"Largest error: {number(abs(card.errors[card.worst]), 3)}, at {world.name(card.worst)}. "
        f"{counted(wrong, 'wrong arrow')}{', marked !' * bool(wrong)}"
        + f"; {counted(undecided, 'block')} with no arrow yet" * bool(undecided)
        + "." * (not wrong or bool(undecided))
    )
    _print_notes(console, notes)


def print_marked(world: World, card: Scorecard, catalog: Catalog) -> None:
    wrong = int(card.wrong_values.sum())
    console = _print_level(world, card.guess, catalog, card.wrong_values)
    console.print(
        f"{counted(wrong, 'wrong value')}, marked !" if wrong else "Every value is right."
    )


def _print_level(
    world: World, solution: Solution, catalog: Catalog, marked: Bools | None = None
) -> Console:
    console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)
    level, rules = world.level, world.level.rules
    console.print(
        Text.assemble(
            (level.title, "bold"), f"  ({catalog.describe(level.file or level.imported_from)})"
        )
    )
    console.print(
        f"γ = {number(rules.gamma, 12)}, slip = {number(rules.slip)}, "
        f"step reward = {number(rules.step_reward)}, {counted(len(world.cells), 'state')}\n"
    )
    if level.imported_from and level.description:
        console.print(level.description + "\n")
    width, _, depth = level.blocks.shape
    if max(width, depth) > LARGEST_MAP or len(floors.cuts(world)) >= MOST_FLOORS:
        console.print("The map is too large to print; --json gives every value.\n")
    else:
        _print_floors(console, world, solution, marked)
    return console


def _whose_odds(solution: Solution) -> str:
    """After two sweeps the values look two steps ahead, but the odds are a whole episode's."""
    if solution.is_optimal:
        return ""
    if solution.estimate.policy is None:
        return "Acting greedily on these values, for as long as the episode lasts:\n"
    return "Following this policy, for as long as the episode lasts:\n"


def _odds(solution: Solution) -> str:
    success, death, steps = solution.odds
    mean = "it may never end" if steps is None else f"mean steps {number(steps)}"
    return f"Success {percent(success)}, death {percent(death)}; {mean}."


def _print_notes(console: Console, notes: list[str]) -> None:
    for note in notes:
        console.print(f"Note: {note}", style="yellow")


def _accuracy(solution: Solution) -> str:
    planner = solution.options.planner
    parts = [planner.description]
    if solution.sweeps or planner.step != "Next":
        parts.append(counted(solution.sweeps, "round" if planner.step == "Phase" else "sweep"))
    if planner.hands_over and solution.estimate.phase == "solved":
        parts[-1] += ", and then finished by auto"
    if not solution.converged:
        parts.append("not finished")
    if solution.error_bound is not None:
        bound = number(solution.error_bound * 1.05, 2)  # so that rounding never shrinks a bound
        aim = "optimal one" if solution.options.evaluated(solution.mdp) is None else "policy's own"
        parts.append(f"every value is within {bound} of the {aim}")
    elif solution.converged:
        parts.append("evaluated exactly")
    return f"Method: {'; '.join(parts)}."


def _print_floors(console: Console, world: World, solution: Solution, marked: Bools | None) -> None:
    plans = storeys(world)
    for place, storey in enumerate(plans, start=1):
        if len(plans) > 1:
            console.print(f"Floor {place}", style="bold")
        for decimals in (4, 3, 2):
            rows = _map(world, solution, storey, decimals, marked)
            if len(rows[0]) <= console.width:
                break
        console.print(Text("\n").join(rows), end="\n\n")


def _map(
    world: World, solution: Solution, storey: Storey, decimals: int, marked: Bools | None
) -> list[Text]:
    def own_look(block: Block, amount: str) -> tuple[str, str]:
        name = block.name if decimals > 2 else block.name[0].upper()
        return f"{name} {amount}".strip(), STYLES.get(block.name, "white on #14213d")

    def reward_of(block: Block) -> str:
        return "" if block.reward is None else signed(block.reward)

    shown = dict.fromkeys(map(tuple, np.argwhere(storey.fences).tolist()), FENCE)
    for x, y, z in storey.respawns.tolist():
        block = world.level.block_under((x, y, z))
        shown[x, z] = own_look(block, reward_of(block))
    colours = heat.rgba(heat.scale(world, solution), solution.values[storey.states])
    for state, (red, green, blue, _) in zip(
        storey.states, (colours * 255).astype(int), strict=True
    ):
        (x, _, z), block = world.cell(state), world.block(state)
        value = label(solution.values[state], decimals)
        if block.ends:
            shown[x, z] = own_look(block, value if block.is_exit else reward_of(block))
        else:
            arrows = "".join(compress(ARROWS, solution.arrows[state])).replace(ARROWS, "+")
            ink = "#000000" if red + green + blue > 440 else "#ffffff"
            text = ("S " if state == world.mdp.start else "") + value + arrows
            text += "!" * bool(marked is not None and marked[state])
            shown[x, z] = text, f"{ink} on rgb({red},{green},{blue})"

    width, depth = storey.fences.shape
    rows = [Text() for _ in range(depth)]
    for x in range(width):
        column = [shown.get((x, z), ("   ", "")) for z in range(depth)]
        widest = max(len(text) for text, _ in column)
        for row, (text, style) in zip(rows, column, strict=True):
            row.append(text.rjust(widest + 1), style)
    return rows


def print_breakpoints(
    world: World, rule: str, ends: tuple[float, float], found: list[Breakpoint]
) -> None:
    span = f"as {rule} goes from {number(min(ends), 8)} to {number(max(ends), 8)}"
    print(f"{world.level.title}: the optimal policy changes {counted(len(found), 'time')} {span}.")
    for point in found:
        changes = [f"{world.name(state)} {old} → {new}" for state, old, new in turns(point)]
        more = [f"and {len(changes) - MOST_TURNS} more"] * (len(changes) > MOST_TURNS)
        print(f"{number(point.at, 6):>12}  {'; '.join(changes[:MOST_TURNS] + more)}")


def print_imported(imported: "Imported", file: Path, saved: Path) -> None:
    from valuecraft.levels.minecraft.names import AIRS

    def listed(items: list[str], most: int) -> str:
        return ", ".join(items[:most] + [f"and {len(items) - most:,} more"] * (len(items) > most))

    names = {n.removeprefix("minecraft:"): c for n, c in imported.names.items() if n not in AIRS}
    unknown = [f"{name[:100]} (as {block})" for name, block in imported.unknown.items()]
    lines = [
        f"{file}: {imported.format}, {' × '.join(map(str, imported.size))}",
        f"{counted(sum(names.values()), 'block')}: "
        + listed([f"{count:,} {name[:100]}" for name, count in names.items()], 5),
        *[f"Not known, and guessed from their names: {listed(unknown, MOST_NAMES)}"]
        * bool(unknown),
        imported.placing.in_words,
        f"Saved {saved}, with γ = {imported.placing.gamma}.",
    ]
    print(*map(printable, lines), sep="\n")
