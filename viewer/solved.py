"""A level with its answer: all that a picture of it needs."""

from dataclasses import dataclass

from valuecraft.agents.notes import notes
from valuecraft.agents.solve import Solution, solve
from valuecraft.world.level import Level
from valuecraft.world.world import World, build_world


@dataclass(frozen=True, eq=False)
class Solved:
    world: World
    solution: Solution
    notes: tuple[str, ...]

    @classmethod
    def of(cls, level: Level, method: str = "auto") -> "Solved":
        world = build_world(level)
        solution = solve(world.mdp, method=method)
        return cls(world, solution, tuple(notes(solution)))
