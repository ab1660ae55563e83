"""Plain words for answers that would surprise a student."""

import numpy as np

from valuecraft.agents.policy import as_chances
from valuecraft.agents.reach import can_reach
from valuecraft.agents.solve import Solution


def notes(solution: Solution) -> list[str]:
    mdp, found = solution.mdp, []
    if not mdp.goal.any():
        found.append("There is no goal that the Creeper could stand on.")
    elif not any(
        can_reach(mdp, mdp.goal, allowed)[mdp.start]
        for allowed in (as_chances(mdp, solution.policy) > 0, mdp.valid)
    ):
        found.append("The goal can't be reached from the start.")
    if doomed := int(np.isneginf(solution.values).sum()):
        found.append(
            f"{doomed:,} of the states {'is' if doomed == 1 else 'are'} worth -∞: from there the "
            "Creeper may go on paying for ever, and γ = 1 discounts none of it."
        )
    return found
