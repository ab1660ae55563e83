"""Keys, coins, cats and a horizon, one state at a time. It shares no code with the product."""

from functools import cache
from math import lcm
from typing import NamedTuple

from reference import ENDS, EXITS, ROSE, THIN_LEGEND, SlowWorld

KEYS = {"k": "gold", "r": "red"}
DOORS = {"K": "gold", "Q": "red"}
COINS = {"o": 0.3, "p": -0.6}
FACT_LEGEND = THIN_LEGEND + "".join(
    f'{symbol} = {{ block = "{block}", {key} = {value!r} }}\n'
    for block, key, table in (
        ("key", "name", KEYS),
        ("iron door", "needs", DOORS),
        ("coin", "reward", COINS),
    )
    for symbol, value in table.items()
)
WAYS = {"N": "north", "E": "east", "S": "south", "W": "west"}


class State(NamedTuple):
    cell: tuple
    keys: frozenset
    coins: frozenset
    step: int
    left: int | None


class SlowFacts:
    """`rules` are SlowWorld's, and `moves` those of its `set_moves`."""

    def __init__(self, layers, rules, moves, slip):
        self.layers, self.rules, self.moves, self.slip = layers, rules, moves, slip
        self.loops, self.horizon = [], None
        self.world = cache(self._world)

    def _world(self, keys=frozenset()):
        """An open door, a key and a coin are all air to the body."""
        plain = {s: "_" if name in keys else "N" for s, name in DOORS.items()}
        table = str.maketrans(plain | dict.fromkeys([*KEYS, *COINS], "_"))
        layers = [[row.translate(table) for row in layer] for layer in self.layers]
        world = SlowWorld(layers, **self.rules)
        world.set_moves(**self.moves)
        world.start, world.move = cache(world.start), cache(world.move)
        return world

    def symbol(self, cell):
        x, y, z = cell
        return self.layers[y][z][x] if y < len(self.layers) else "_"

    def cat_can_stand(self, cell):
        world, (x, y, z) = self.world(), cell
        is_dry = not (world.wet(x, y, z) or world.wet(x, y + 1, z))
        is_safe = world.under(cell) not in "LHR"
        return world.floor_under(*cell) and world.fits(*cell) and is_dry and is_safe

    def cat_step(self, cell, letter):
        """None if it can't."""
        there = cell if letter == "." else self.world().step(cell, WAYS[letter])
        return there if isinstance(there, tuple) and self.cat_can_stand(there) else None

    def cats(self, step):
        return [loop[step % len(loop)] for loop in self.loops]

    def start(self):
        return State(self.world().start(), frozenset(), frozenset(), 0, self.horizon)

    def ending(self, state):
        """ "won", "dead" or "stopped"; None if the episode goes on."""
        if isinstance(state, str):
            return state
        under = self.world(state.keys).under(state.cell)
        if under in ENDS:
            return "won" if under == "G" else "dead"
        return "stopped" if state.left == 0 else None

    def actions(self, state):
        return set() if self.ending(state) else self.world(state.keys).actions(state.cell)

    def outcomes(self, state, action):
        world = self.world(state.keys)
        slip = 2 / 3 if world.under(state.cell) == "I" else self.slip
        if world.under(state.cell) in EXITS or action not in ROSE:
            return [(1, *self.move(state, action))]
        slips = world.slips(action)
        ways = [(1 - slip, action), *((slip / len(slips), way) for way in slips)]
        return [(p, *self.move(state, way)) for p, way in ways if p]

    def move(self, state, way):
        world, (here, keys, coins, step, left) = self.world(state.keys), state
        there, reward = world.move(here, way)
        if there in ("dead", "won"):
            return there, reward
        if world.under(there) not in ENDS:
            for was, now in zip(self.cats(step), self.cats(step + 1), strict=True):
                if there == now or (here, there) == (now, was):
                    return "dead", -1.0
            symbol = self.symbol(there)
            if symbol in KEYS:
                keys |= {KEYS[symbol]}
            if symbol in COINS and there not in coins:
                coins |= {there}
                is_bump = world.bump_reward is not None and world.step(here, way) == "blocked"
                if world.under(here) not in EXITS and not is_bump:
                    reward = COINS[symbol]
        step = (step + 1) % lcm(*map(len, self.loops))
        return State(there, keys, coins, step, left and left - 1), reward

    def table(self):
        """state → action → outcomes, for all that the start can reach."""
        table, queue = {}, [self.start()]
        for state in queue:
            if state not in table:
                table[state] = {a: self.outcomes(state, a) for a in self.actions(state)}
                queue += {after for each in table[state].values() for _, after, _ in each}
        return table


def values_of(table, gamma, sweeps):
    values = dict.fromkeys(table, 0.0)
    for _ in range(sweeps):
        for state, actions in table.items():
            each = (sum(p * (r + gamma * values[s]) for p, s, r in o) for o in actions.values())
            values[state] = max(each, default=0.0)
    return values
