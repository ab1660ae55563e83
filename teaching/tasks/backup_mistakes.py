"""What an action is worth, Σ p × (r + γ × V), and the ways of getting that sum wrong."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from valuecraft.teaching.task import Flaws, operand
from valuecraft.world.arrays import Floats
from valuecraft.world.mdp import MDP
from valuecraft.world.text import number

# What more than one task has to say. {} is the student's constant.
ADVICE = {
    "no-discount": "It has no discount. Multiply V(next_state) by mdp.gamma.",
    "fixed-gamma": "It discounts by {}, whatever the level says. Use mdp.gamma everywhere.",
    "no-slip": "It ignores slip: it looks at only one outcome, such as the first. Sum over all the "
    "outcomes, each times its probability.",
    "last-outcome-only": "It keeps only the last outcome. Add to the sum with +=, and not with =.",
    "mean-reward": "It takes the plain mean of an action's rewards. Multiply each by its "
    "probability.",
    "worst-action": "It takes the worst action. Use max.",
    "max-from-zero": "Its search for the best action begins at 0, so it misses one that is worth "
    "less than that. Begin at float('-inf').",
    "max-from-constant": "Its search for the best action begins at {}, and an action can be worth "
    "less than that. Begin at float('-inf').",
}


class Term(NamedTuple):
    """One outcome's part in the sum. Both weights should be its probability."""

    reward_weight: float
    reward: float
    value_weight: float
    gamma: float
    next_state: int


def terms_of(mdp: MDP, state: int, action: int, flaws: Flaws) -> list[Term]:
    """The sum as a student with these flaws writes it."""
    outcomes = _counted_outcomes(mdp.outcomes(state, action), flaws)
    terms = []
    for probability, next_state, reward in outcomes:
        if _is_left_out(mdp, next_state, reward, flaws):
            reward = 0
        if "goal-counted-twice:doubled" in flaws and mdp.goal[next_state]:
            reward *= 2
        gamma = 1 if "no-discount" in flaws else flaws.get("fixed-gamma", mdp.gamma)
        if "discounted-reward" in flaws:
            reward *= gamma
        reward_weight = 1 if "unweighted-reward" in flaws else probability
        if "mean-reward" in flaws:
            reward_weight = 1 / len(outcomes)
        value_weight = 1 if "unweighted-value" in flaws else probability
        if "own-value" in flaws:
            next_state = state
        terms.append(Term(reward_weight, reward, value_weight, gamma, next_state))
    return terms


def _counted_outcomes(
    outcomes: list[tuple[float, int, float]], flaws: Flaws
) -> list[tuple[float, int, float]]:
    if "no-slip" in flaws or "no-slip:weighted" in flaws:
        outcomes = outcomes[:1]
    if "no-slip:likeliest" in flaws:
        outcomes = [max(outcomes, key=lambda outcome: outcome[0])]
    if "last-outcome-only" in flaws:
        outcomes = outcomes[-1:]
    if "no-slip" in flaws or "no-slip:likeliest" in flaws or "no-probabilities" in flaws:
        return [(1, next_state, reward) for _, next_state, reward in outcomes]
    if "no-probabilities:mean" in flaws:
        return [(1 / len(outcomes), next_state, reward) for _, next_state, reward in outcomes]
    return outcomes


def _is_left_out(mdp: MDP, next_state: int, reward: float, flaws: Flaws) -> bool:
    if "no-step-reward" in flaws:
        return not mdp.terminal[next_state]
    if "no-step-reward:only-goals" in flaws:
        return not mdp.goal[next_state]
    if "no-step-reward:only-gains" in flaws:
        return reward < 0
    return "no-reward" in flaws


def lowest_maximum(flaws: Flaws) -> float:
    """Where the search for the best action begins."""
    if "max-from-zero" in flaws:
        return 0
    return flaws.get("max-from-constant", -np.inf)


def worth(terms: Sequence[Term], values: Sequence[float]) -> float:
    return sum(
        t.reward_weight * t.reward + t.value_weight * t.gamma * values[t.next_state] for t in terms
    )


def written_out(terms: Sequence[Term], values: Sequence[float] | Floats) -> str:
    parts = []
    for reward_weight, reward, value_weight, gamma, next_state in terms:
        future = f"{number(gamma)} × {operand(values[next_state])}"
        if reward_weight == value_weight:
            parts.append(f"{number(value_weight)} × ({number(reward)} + {future})")
        else:
            parts.append(f"{number(reward_weight)} × {operand(reward)}")
            parts.append(f"{number(value_weight)} × {future}")
    return " + ".join(parts)
