"""Where the keys, the coins, the locks and the cats are, in one context."""

import numpy as np

from valuecraft.viewer.sim.game import Game
from valuecraft.viewer.sim.playback import Act
from valuecraft.viewer.space.motion import UP, Pose, centres_of, ease
from valuecraft.viewer.view.props import Props, Thing
from valuecraft.world.blocks import Cell
from valuecraft.world.facts.cats import Cats
from valuecraft.world.facts.keys import Keys
from valuecraft.world.level import Level

TAKING_SECONDS = 0.7
MOST_THINGS = 300


def props_of(game: Game, level: Level, context: int, is_live: bool) -> Props:
    """They move only if this is the Creeper's own context, and not one that was chosen."""
    contexts, playback = game.world.contexts, game.playback
    things = game.cache(_things_in)(level)
    if not (things or level.cats or contexts.facts):
        return Props()

    def gone(context: int) -> set[Cell]:
        every = {item.cell for fact in contexts.pickups for item in fact.items}
        return every - {item.cell for item in contexts.items(context)}

    taken, keys = gone(context), contexts.fact(Keys)
    held = keys.taken(contexts.values(context)[keys]) if keys else []
    age, just_taken = playback.since_arrival / TAKING_SECONDS, []
    landings = [move.landing for move in playback.episode.moves] if is_live and age < 1 else []
    if landings and landings[-1] in taken and landings.count(landings[-1]) == 1:
        just_taken = [each._replace(age=age) for each in things if each.cell == landings[-1]]
    just_held = [each.block.key_name for each in just_taken if each.block.name == "key"]
    is_solved = level.cats == game.world.level.cats  # until then, they wait where they begin
    waiting = [Pose(centres_of(cat.start)) for cat in level.cats]
    return Props(
        items=[each for each in things if not each.block.needs and each.cell not in taken],
        just_taken=just_taken,
        locked=[each for each in things if each.block.needs and each.block.needs not in held],
        unlocked=[
            each._replace(age=age if each.block.needs in just_held else 1)
            for each in things
            if each.block.needs in held
        ],
        keys_held=[str(name) for name in held if name not in just_held],
        cats=_cats(game, context, is_live) if is_solved else waiting,
        patrols=game.cache(_patrols)(cats) if (cats := contexts.fact(Cats)) else (),
    )


def _things_in(level: Level) -> list[Thing]:
    """Of a door, only the lower half."""
    is_thing = level.table(lambda block: block.name in ("key", "coin") or bool(block.needs))
    if not is_thing.any():
        return []
    found = np.argwhere(is_thing[level.blocks])[:MOST_THINGS].tolist()
    blocks = {(x, y, z): level.palette[level.blocks[x, y, z]] for x, y, z in found}
    return [
        Thing((x, y, z), block)
        for (x, y, z), block in blocks.items()
        if not (block.needs and blocks.get((x, y - 1, z)) == block)
    ]


def _cats(game: Game, context: int, is_live: bool) -> list[Pose]:
    if (cats := game.world.contexts.fact(Cats)) is None:
        return []
    step, t = game.world.contexts.values(context)[cats], _progress(game) if is_live else 0.0
    poses = []
    for loop in cats.loops:
        ahead = centres_of(np.roll(loop, -step, axis=0))
        here, there = ahead[0], ahead[1 % len(ahead)]
        # While it rests, it looks the way that it will go next.
        east, _, south = next((way for way in ahead[1:] - here if way.any()), (0, 0, 1))
        hop = UP * 2.6 * t * (1 - t) * (here[1] != there[1])
        stride = 0.7 * np.sin(4 * np.pi * t) * (here != there).any()
        wag = 0.35 * np.sin(3 * game.display.time)
        place = here + (there - here) * ease(t) + hop
        poses.append(Pose(place, float(np.arctan2(east, south)), stride, wave=wag))
    return poses


def _progress(game: Game) -> float:
    """Through the cats' step, which they take as the Creeper takes its own."""
    playback = game.playback
    if game.crowd:
        return min(game.crowd.progress, 1) if game.crowd.walking.any() else 0
    if (move := playback.move) is None or move.legs[0].kind == "settle":
        return 0
    if playback.act is Act.MOVING:
        return playback.progress if move.caught or move.next_state < len(game.world.cells) else 0
    return float(move.caught)


def _patrols(cats: Cats) -> tuple[tuple[Cell, ...], ...]:
    return tuple(map(tuple, cats.loops))
