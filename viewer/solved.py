"""A world with its optimal answer."""

from dataclasses import dataclass

from valuecraft.agents.notes import notes
from valuecraft.agents.planning import Plan
from valuecraft.agents.solve import Solution, carry_out, solve
from valuecraft.world.arrays import Floats
from valuecraft.world.errors import UnboundedError
from valuecraft.world.world import World

SWEEPS_IF_UNBOUNDED = 100


@dataclass(frozen=True, eq=False)
class Solved:
    world: World
    solution: Solution
    notes: tuple[str, ...]

    @classmethod
    def of(cls, world: World, hurry: bool = False, guess: Floats | None = None) -> "Solved":
        """With no answer, there is still something to look at, and a note that says what it is."""
        try:
            solution = carry_out(
                world.mdp, Plan() if guess is None else Plan("policy-iteration", guess)
            )
        except UnboundedError as error:
            shown = f"These are the values after {SWEEPS_IF_UNBOUNDED} sweeps."
            return cls(world, solve(world.mdp, sweeps=SWEEPS_IF_UNBOUNDED), (str(error), shown))
        return cls(world, solution, tuple(notes(solution, try_other_gammas=not hurry)))
