"""A world with its optimal answer."""

from concurrent.futures import CancelledError
from dataclasses import dataclass, replace
from threading import Event

import numpy as np

from valuecraft.agents.analysis.explanations import notes
from valuecraft.agents.estimate import Estimate
from valuecraft.agents.planners.options import SolverOptions
from valuecraft.agents.policy import as_chances, first_of
from valuecraft.agents.solve import Solution, run_planner
from valuecraft.world.arrays import Floats
from valuecraft.world.errors import UnboundedError
from valuecraft.world.world import NO_STATE, World

SWEEPS_IF_UNBOUNDED = 100


@dataclass(frozen=True, eq=False)
class Solved:
    world: World
    solution: Solution
    notes: tuple[str, ...]
    provisional: bool = False  # the answer is another world's, standing in for a moment
    has_odds: bool = True  # which take longer than the values, and may follow them

    @classmethod
    def of(
        cls,
        world: World,
        hurry: bool = False,
        outdated: Event | None = None,
        odds_later: bool = False,
    ) -> "Solved":
        """With no answer, there is still something to look at, and a note that says what it is."""

        def give_up_if_outdated(_: Estimate) -> None:
            if outdated and outdated.is_set():
                raise CancelledError

        try:
            solution = run_planner(world.mdp, SolverOptions(), watch=give_up_if_outdated)
        except UnboundedError as error:
            shown = f"These are the values after {SWEEPS_IF_UNBOUNDED} sweeps."
            return cls(
                world,
                run_planner(world.mdp, SolverOptions(), SWEEPS_IF_UNBOUNDED),
                (str(error), shown),
            )
        bare = cls(world, solution, (), has_odds=False)
        return bare if odds_later else bare.with_odds(hurry)

    def with_odds(self, hurry: bool = False) -> "Solved":
        explained = tuple(notes(self.solution, try_other_gammas=not hurry))
        return replace(self, notes=explained, has_odds=True)

    def carried_to(self, world: World) -> "Solved":
        values = carry(self.solution.values, self.world, world)
        estimate = Estimate(values, policy=carry_policy(self.solution.chances, self.world, world))
        return Solved(
            world,
            Solution(world.mdp, SolverOptions("policy-iteration"), estimate),
            self.notes,
            provisional=True,
            has_odds=False,
        )


def carry(array: Floats, old: World, new: World) -> Floats:
    """An array over one world's states, laid over another's. It is 0 for states that are new."""
    was = old.states_like(new)
    carried = np.zeros((new.mdp.n_states, *array.shape[1:]))
    known = np.flatnonzero((was != NO_STATE) & ~new.mdp.terminal[: len(was)])
    carried[known] = array[was[known]]
    return carried


def carry_policy(policy: Floats, old: World, new: World) -> Floats:
    carried = carry(policy, old, new)
    return np.where(
        carried.any(axis=1, keepdims=True), carried, as_chances(new.mdp, first_of(new.mdp.valid))
    )
