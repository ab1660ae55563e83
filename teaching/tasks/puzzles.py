"""The little levels that solutions are tried on."""

from dataclasses import fields
from functools import cache, cached_property
from string import ascii_uppercase
from typing import NamedTuple

from valuecraft.levels.reader import parse_level
from valuecraft.levels.source import Source
from valuecraft.world.mdp import MDP
from valuecraft.world.text import number
from valuecraft.world.world import World, build_world

NAMES = {"G": "goal", "g": "prize", "L": "lava", "H": "hole", "#": "."}


class Puzzle(NamedTuple):
    """A level small enough to check by hand. Its blocks are lettered in reading order."""

    rows: str  # split by slashes
    gamma: float = 0.9
    slip: float = 0.0
    step_reward: float = 0.0
    goal: float = 1.0  # the reward for arriving at G
    prize: float = 0.0  # at g, which is a second goal
    lava: float = -1.0
    bump_reward: float | None = None

    @property
    def world(self) -> World:
        return _world_of(self)

    @property
    def mdp(self) -> MDP:
        return _mdp_of(self)

    @property
    def has_usual_rewards(self) -> bool:
        return self.goal == 1 and self.lava == -1 and abs(self.step_reward) < 0.5

    def __str__(self) -> str:
        names = {self.world.cell(s)[::2]: self.world.name(s) for s in range(len(self.world.cells))}
        grid = [
            "  " + " ".join(f"{names.get((x, z), '#'):6}" for x in range(len(row))).rstrip()
            for z, row in enumerate(self.rows.split("/"))
        ]
        rules = {"γ": self.gamma, "slip": self.slip, "step reward": self.step_reward}
        if self.bump_reward is not None:
            rules["bump reward"] = self.bump_reward
        for symbol, reward in (("G", self.goal), ("g", self.prize), ("L", self.lava)):
            if symbol in self.rows:
                rules[NAMES[symbol]] = reward
        listed = ", ".join(f"{rule} = {number(value)}" for rule, value in rules.items())
        return "\n".join([f"on this level ({listed}):", *grid])


class TabulatedMDP(MDP):
    """Looks its outcomes up, which keeps a slow but right solution far from the time limit."""

    @cached_property
    def _outcomes(self) -> list[list[list[tuple[float, int, float]]]]:
        actions = range(self.n_actions)
        return [[MDP.outcomes(self, s, a) for a in actions] for s in range(self.n_states)]

    def outcomes(self, state: int, action: int) -> list[tuple[float, int, float]]:
        return self._outcomes[state][action].copy()


@cache
def _mdp_of(puzzle: Puzzle) -> MDP:
    mdp = puzzle.world.mdp
    return TabulatedMDP(**{field.name: getattr(mdp, field.name) for field in fields(mdp)})


@cache
def _world_of(puzzle: Puzzle) -> World:
    rows, letters = puzzle.rows.split("/"), iter(ascii_uppercase)
    names = [" ".join(NAMES.get(symbol) or next(letters) for symbol in row) for row in rows]
    lines = [f"{rule} = {getattr(puzzle, rule)}" for rule in ("gamma", "slip", "step_reward")]
    if puzzle.bump_reward is not None:
        lines.append(f"bump_reward = {puzzle.bump_reward}")
    lines += ['map = """', *rows, '"""', 'names = """', *names, '"""']
    lines += [
        "[legend]",
        f"G = {{ reward = {puzzle.goal} }}",
        f'g = {{ block = "goal", reward = {puzzle.prize} }}',
        f"L = {{ reward = {puzzle.lava} }}",
    ]
    return build_world(parse_level(Source("homework.toml", "\n".join(lines))))
