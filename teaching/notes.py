"""Plain words on an answer, with what only the level can say: what is in the way."""

from dataclasses import replace

from valuecraft.agents.analysis.explanations import OUT_OF_REACH, notes
from valuecraft.agents.solve import Solution
from valuecraft.levels.obstacles import in_the_way
from valuecraft.world.facts.keys import Keys
from valuecraft.world.graph import NEVER, Graph
from valuecraft.world.text import counted, one_line
from valuecraft.world.world import World, build_world


def notes_on(world: World, solution: Solution, try_other_gammas: bool = True) -> list[str]:
    found = notes(solution, try_other_gammas)
    return [_out_of_reach(world) if note == OUT_OF_REACH else note for note in found]


def _out_of_reach(world: World) -> str:
    """Take away one kind of fact after another, until there is a way."""
    if not world.contexts.facts or _fewest_moves(world.plain) is None:
        return f"{OUT_OF_REACH} {in_the_way(world.plain)}".strip()
    if (horizon := world.level.rules.horizon) is not None:
        world = world.with_rules(horizon=None)
        if moves := _fewest_moves(world):
            return (
                f"The goal can't be reached in time: it takes at least {counted(moves, 'move')}, "
                f"and the horizon is {horizon:,}."
            )
    if cats := world.level.cats:
        world = build_world(replace(world.level, cats=()))
        if _fewest_moves(world):
            return f"{OUT_OF_REACH} There is no way past the {'cats' if cats[1:] else 'cat'}."
    return f"{OUT_OF_REACH} {_keys_out_of_reach(world)}"


def _fewest_moves(world: World) -> int | None:
    steps = int(Graph.of(world.mdp).to_goal.steps[world.mdp.start])
    return None if steps == NEVER else steps


def _keys_out_of_reach(world: World) -> str:
    needed = {block.needs for block in world.level.palette if block.needs}
    if keys := world.contexts.fact(Keys):
        for context in range(len(world.contexts)):
            needed -= set(map(str, keys.taken(world.contexts.values(context)[keys])))
    if not needed:
        return "An iron door is in the way, and there is no way to it with its key."
    names = one_line(" or ".join(sorted(needed)))
    return f"An iron door is in the way, and there is no way to the {names} key."
