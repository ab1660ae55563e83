"""The best policy found so far. Nothing replaces it until an exact evaluation shows a gain."""

from typing import NamedTuple

import numpy as np

from valuecraft.agents.evaluation import exact_values
from valuecraft.agents.policy import as_chances, first_of
from valuecraft.agents.ties import LEAST_MARGIN, TIE, rank_actions
from valuecraft.agents.undiscounted import cautious_policy
from valuecraft.world.arrays import Floats, Ints
from valuecraft.world.graph import Graph
from valuecraft.world.mdp import MDP


class Floor(NamedTuple):
    actions: Ints
    values: Floats  # that they earn

    @classmethod
    def of(cls, mdp: MDP, actions: Ints) -> "Floor":
        return cls(actions, exact_values(mdp, as_chances(mdp, actions)))

    @classmethod
    def cautious(cls, graph: Graph) -> "Floor":
        return cls.of(graph.mdp, cautious_policy(graph, may_wait=~graph.mdp.terminal))

    def raised_by(self, mdp: MDP, actions: Ints) -> "Floor | None":
        """Switch to another policy in the states where it does better; None if there are none."""
        if np.array_equal(actions, self.actions):
            return None
        values = Floor.of(mdp, actions).values
        better = values * (1 - TIE / 10 * np.sign(values)) > self.values + LEAST_MARGIN
        if not better.any():
            return None
        if (values >= self.values - TIE / 100 * np.abs(self.values)).all():
            return Floor(actions, np.maximum(values, self.values))
        merged = Floor.of(mdp, np.where(better, actions, self.actions))  # which beats both
        return merged._replace(values=np.maximum(merged.values, np.maximum(values, self.values)))

    def improved(self, mdp: MDP, tie: float = TIE) -> "Floor | None":
        """By a round of plain policy iteration, which is slow, but never fails to make progress."""
        best = rank_actions(mdp, self.values, tie).best
        is_kept = best[np.arange(mdp.n_states), self.actions]
        return self.raised_by(mdp, np.where(is_kept, self.actions, first_of(best)))
