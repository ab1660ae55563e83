"""When there is no way to the goal, and it is no block that is to blame: time, a cat or a door."""

from dataclasses import replace

import numpy as np

from valuecraft.levels.columns import AIR
from valuecraft.world.errors import InputError
from valuecraft.world.facts.keys import Keys
from valuecraft.world.facts.table import PICKUPS
from valuecraft.world.graph import NEVER, Graph
from valuecraft.world.level import Level
from valuecraft.world.text import counted
from valuecraft.world.world import World, build_world


def fact_in_the_way(world: World) -> str:
    """For a world with no way: its facts are taken away one by one, until there is one."""
    level = world.level
    try:
        if level.rules.horizon:
            world = world.with_rules(horizon=None)
            if (moves := fewest_moves(world)) != NEVER:
                needed = f"the shortest way takes {counted(moves, 'move')}"
                return f"Time runs out: {needed}, and the horizon is {level.rules.horizon}."
        if level.cats:
            world = build_world(replace(world.level, cats=()))
            if fewest_moves(world) != NEVER:
                return "There is no getting past the cats: change a route, or make room to pass."
    except InputError:  # with no horizon, the cats can have too many states
        return ""
    return _locked_door(world)


def fewest_moves(world: World) -> int:
    return int(Graph.of(world.mdp).to_goal.steps[world.mdp.start])


def only_blocks(world: World) -> Level:
    """Its level with no facts, and nothing where a key, a coin or a door with a key was."""
    level, items = world.plain.level, [kind.block for kind in PICKUPS]
    palette = (AIR if block.needs or block.name in items else block for block in level.palette)
    return replace(level, palette=tuple(palette))


def _locked_door(world: World) -> str:
    """The first on the shortest way whose key can never be held."""
    contexts, plain = world.contexts, world.plain
    if (keys := contexts.fact(Keys)) is None:
        return ""
    graph = Graph.of(world.mdp)
    is_reached = graph.reached_from(world.mdp.start_chances > 0)[: len(world.cells)]
    reached = np.unique(contexts.context_of[is_reached]).tolist()
    held = {name for each in reached for name in keys.taken(contexts.values(each)[keys])}

    graph, place = Graph.of(plain.mdp), plain.mdp.start
    steps = graph.to_goal.steps
    while steps[place] > 0 and place < len(plain.cells):
        x, y, z = plain.cell(place)
        for door in (world.level.palette[each] for each in world.level.blocks[x, y : y + 2, z]):
            if door.needs and door.needs not in held:
                what = f"The iron door at {x},{y},{z} needs the {door.needs} key"
                return f"{what}, which can't be reached: move the key, or make a way to it."
        place = next(int(to) for to in graph.successors[place] if steps[to] == steps[place] - 1)
    return ""
