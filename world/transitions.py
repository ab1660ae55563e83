"""Where each move leads, and what it pays: the MDP of a level.

A move pays exactly one reward, the first of these that applies:

1. the exit reward of the block left;
2. the bump reward, if the level has one and the move was blocked;
3. −1 for a fatal fall;
4. the reward of the coin or the block arrived at. A blocked move or a wait is no arrival;
5. the step reward, times `diagonal_cost` if the way really taken is a diagonal.
"""

from typing import NamedTuple

import numpy as np

from valuecraft.world.arrays import Bools, Floats, Ints
from valuecraft.world.level import Level
from valuecraft.world.mdp import MDP, Geometry
from valuecraft.world.movement import Terrain
from valuecraft.world.moves import WAIT, Action, actions_under, slips_of

FATAL_FALL_REWARD = -1.0


class Routes(NamedTuple):
    """What follows from the blocks and the moves, whatever the γ, the slip and the step reward."""

    cells: Ints
    actions: tuple[Action, ...]
    ways: tuple[Action, ...]  # those, and then any other way that a slip may go
    leads_to: Ints  # [state, way really taken]
    reward: Floats  # the same; NaN where it is the step reward
    is_arrival: Bools | None  # the same: whether rule 4 or 5 decides it, so that a coin could
    acts: Bools  # [state]: whether the episode goes on
    climbers: Ints  # the states in which it also has a ladder
    slip: Floats  # NaN where it is the level's
    goal: Bools
    start: int
    stops: Bools | None = None  # where the time is up
    stages: Ints | None = None  # as the MDP has them


def build_mdp(level: Level, routes: Routes) -> MDP:
    """An action's outcomes are the ways that it may really take: the one meant, then the slips."""
    rules, actions = level.rules, routes.actions
    own = ~np.isnan(routes.slip)
    slip = np.where(own, routes.slip, rules.slip) if own.any() else np.array([rules.slip])
    n_slips = len(slips_of(actions[0], rules)) if slip.any() else 0
    outcomes = [(action, *(slips_of(action, rules) or [action] * n_slips)) for action in actions]
    ways = np.array([[routes.ways.index(way) for way in row[: 1 + n_slips]] for row in outcomes])

    chances = np.transpose([1 - slip, *(slip / n_slips for _ in range(n_slips))])[:, None]
    can_slip = np.array([action.walks for action in actions])
    if n_slips and not can_slip.all():
        chances = np.where(can_slip[:, None], chances, np.eye(1, 1 + n_slips))
    steps = np.array([rules.diagonal_cost if way.is_diagonal else 1.0 for way in routes.ways])
    valid = np.tile(routes.acts, (len(actions), 1)).T  # in memory as the others come out
    for number, action in enumerate(actions):
        if action.climbs:
            valid[:, number] = False
            valid[routes.climbers, number] = True
    return MDP(
        np.broadcast_to(chances, (len(valid), *ways.shape)),
        next_state=routes.leads_to[:, ways],
        reward=np.where(np.isnan(routes.reward), rules.step_reward * steps, routes.reward)[:, ways],
        valid=valid,
        goal=routes.goal,
        gamma=rules.gamma,
        start=routes.start,
        source=level,
        stops=routes.stops,
        stages=routes.stages,
        geometry=Geometry(
            routes.cells, np.array([action.offset for action in actions]), steps[: len(actions)]
        ),
    )


def find_routes(
    level: Level, terrain: Terrain, cells: Ints, state_at: Ints, actions: tuple[Action, ...] = ()
) -> Routes:
    """The actions are those that the level calls for, unless they are given."""
    ground = level.ground(cells)
    acts = level.table(lambda block: block.is_exit or not block.ends)[ground]
    exits = level.table(lambda block: block.is_exit)[ground]
    on_goal = level.table(lambda block: block.goal)[ground]
    slip = level.table(lambda b: 0.0 if b.is_exit or b.teleport else _or_nan(b.slip))[ground]
    climbers = np.flatnonzero(acts & terrain.on_ladder(cells))
    actions = actions or actions_under(level.rules, has_ladders=len(climbers) > 0)
    slips = [way for action in actions for way in slips_of(action, level.rules)]
    ways = tuple(dict.fromkeys([*actions, *slips]))

    lost = len(cells)
    leads_to = np.zeros((len(cells), len(ways)), dtype=np.int32, order="F")
    reward = np.zeros(leads_to.shape, order="F")
    is_arrival = np.zeros(leads_to.shape, dtype=bool, order="F")
    for number, way in enumerate(ways):
        some = climbers if way.climbs else slice(None)
        arrival, pay, is_arrival[some, number] = _try(
            level, terrain, cells[some], way, state_at, lost
        )
        leads_to[some, number] = arrival * acts[some]
        reward[some, number] = np.where(acts[some], pay, 0)

    # The endings that have no cell are numbered after the rest, if there is a way to them.
    leads_to[exits] = lost
    won = lost + bool((leads_to[~on_goal] == lost).any())
    leads_to[exits & on_goal] = won
    extra = np.arange(lost, won + (exits & on_goal).any())
    return Routes(
        cells,
        actions,
        ways,
        np.pad(leads_to, ((0, len(extra)), (0, 0))),
        np.pad(reward, ((0, len(extra)), (0, 0))),
        is_arrival,
        np.pad(acts, (0, len(extra))),
        climbers,
        np.pad(slip, (0, len(extra)), constant_values=np.nan),
        np.append(on_goal & ~acts, extra == won),
        int(state_at[level.start]),
    )


def _try(
    level: Level, terrain: Terrain, cells: Ints, way: Action, state_at: Ints, lost: int
) -> tuple[Ints, Floats, Bools]:
    """Go one way from each of the cells: the state reached, any reward but the step's, and
    whether that depends only on where it arrives.
    """
    left = level.ground(cells)
    walks = ~level.table(lambda block: bool(block.teleport)).take(left)
    targets = level.table(lambda block: block.teleport or level.start)
    legs = terrain.travel(cells, way)
    ends = legs[-1].cells
    ends[~walks] = targets[left[~walks]]
    fatal, bumped = legs[-1].fatal & walks, legs[0].stayed & walks & (way != WAIT)
    arrived = ~walks | ~np.all([leg.stayed for leg in legs], axis=0)
    reached = level.ground(ends)

    rewards = [
        level.table(lambda block: _or_nan(block.exit_reward)).take(left),
        np.where(bumped, _or_nan(level.rules.bump_reward), np.nan),
        np.where(fatal, FATAL_FALL_REWARD, np.nan),
        np.where(arrived, level.table(lambda block: _or_nan(block.reward)).take(reached), np.nan),
    ]
    applies = [~np.isnan(each) for each in rewards]
    respawns = level.table(lambda block: block.respawn).take(reached)
    states = np.select([fatal, respawns], [lost, state_at[level.start]], state_at[tuple(ends.T)])
    return states, np.select(applies, rewards, np.nan), ~(applies[0] | applies[1] | applies[2])


def _or_nan(number: float | None) -> float:
    return np.nan if number is None else number
