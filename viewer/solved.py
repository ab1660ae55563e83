"""A world with its optimal answer."""

from dataclasses import dataclass

from valuecraft.agents.notes import notes
from valuecraft.agents.solve import Solution, solve
from valuecraft.world.errors import UnboundedError
from valuecraft.world.world import World

SWEEPS_IF_UNBOUNDED = 100


@dataclass(frozen=True, eq=False)
class Solved:
    world: World
    solution: Solution
    notes: tuple[str, ...]

    @classmethod
    def of(cls, world: World, hurry: bool = False) -> "Solved":
        """With no answer, there is still something to look at, and a note that says what it is."""
        try:
            solution = solve(world.mdp)
        except UnboundedError as error:
            shown = f"These are the values after {SWEEPS_IF_UNBOUNDED} sweeps."
            return cls(world, solve(world.mdp, sweeps=SWEEPS_IF_UNBOUNDED), (str(error), shown))
        return cls(world, solution, tuple(notes(solution, try_other_gammas=not hurry)))
