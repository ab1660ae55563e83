"""The third task, policy iteration, and how it goes wrong."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from valuecraft.agents.bellman import q_values
from valuecraft.agents.evaluation import exact_values
from valuecraft.agents.planners.in_place import in_place
from valuecraft.agents.planners.policy_evaluation import policy_evaluation
from valuecraft.agents.policy import as_chances
from valuecraft.agents.solve import solve
from valuecraft.teaching.task import Example, Flaws, Puzzle, Task, weighted
from valuecraft.world.arrays import Bools, Floats
from valuecraft.world.movement import DIRECTIONS
from valuecraft.world.text import number

PRIZE = 'g = { block = "goal", reward = 0.6 }'
ONLY_COSTS = 'G = { reward = "step" }\nL = { reward = -20 }'
PUZZLES = (
    Puzzle("SG"),
    Puzzle("S.G"),
    Puzzle("S..G", step_reward=-0.1),
    Puzzle("gS.G", 0.5, legend=PRIZE),
    Puzzle("LLL/S.G/...", slip=0.4, step_reward=-0.03),
    Puzzle("g...G/S...L", 0.9, 0.2, -0.02, PRIZE),
    Puzzle("gS...G", 0.95, legend=PRIZE),
    Puzzle("...G/.#.L/S...", 0.9, 0.2, -0.04),
    Puzzle("S.../.H.H/...H/H..G", 0.95, 2 / 3),
    Puzzle("...../.###./S...G", step_reward=-1, legend=ONLY_COSTS),
    Puzzle("......../......../SLLLLLLG", 0.9, 0.1, -1, ONLY_COSTS),
)
EVALUATIONS = ("from-zero", "in-place", "from-zero-in-place")  # other than going on, synchronously
MOST_ROUNDS = 30


class PolicyIteration(Task[Puzzle]):
    name, function = "policy-iteration", "policy_iteration"
    returns = "a list with one action for each state"
    most_flaws = 1  # so many policies tie that some pair of flaws would fit almost any
    mistakes = {  # noqa: RUF012
        "never-improves": "It returns the policy that it was given. Improve it, and return that.",
        "one-round": "It stops after one improvement. Evaluate the new policy, and go on until no "
        "action changes. If you compare with the old policy, keep a copy of it.",
        "no-reward": "It steps towards the highest V, and leaves out the reward. A goal's own "
        "value is 0, so it never goes in. Compare reward + gamma * V.",
        "no-discount": "It has no discount when it improves. Multiply V(next_state) by mdp.gamma.",
        "no-slip": "It ignores slip: it looks only at the move that was meant. Sum over all the "
        "outcomes, each times its probability.",
        "no-slip:when-improving": "",
        "worst-action": "It takes the worst action. Use max.",
        "one-sweep-evaluation": "It evaluates with a single sweep, so it stops before the values "
        "have settled. Sweep until they do.",
        **{f"one-sweep-evaluation:{way}": "" for way in EVALUATIONS},
        "no-abs": "Its evaluation stops while values are still falling. Compare the size of each "
        "change: abs(new - old).",
        **{f"no-abs:{way}": "" for way in EVALUATIONS},
    }

    def cases(self) -> Sequence[Puzzle]:
        return PUZZLES

    def arguments(self, case: Puzzle) -> tuple[Any, ...]:
        return case.world.mdp, [0] * case.world.mdp.n_states

    def describe(self, case: Puzzle) -> str:
        return f"starting from always north, {case}"

    def has_the_form(self, case: Puzzle, answer: Any) -> bool:
        mdp = case.world.mdp
        if not isinstance(answer, list) or len(answer) != mdp.n_states:
            return False
        return all(mdp.terminal[s] or action in mdp.actions(s) for s, action in enumerate(answer))

    def agrees(self, case: Puzzle, answer: Any, flaws: Flaws) -> bool:
        return not _unexplained(case, answer, flaws)

    def example(self, case: Puzzle, answer: Any, flaws: Flaws) -> Example:
        mdp, exact = case.world.mdp, solve(case.world.mdp)
        state = _unexplained(case, answer, frozenset())[0]
        yours, right = int(answer[state]), int(exact.policy[state])

        def worth(action: int) -> str:
            terms = [
                (p, r, mdp.gamma, exact.values[to]) for p, to, r in mdp.outcomes(state, action)
            ]
            return f"which is worth {number(exact.q[state, action])} = {weighted(terms)}"

        ways = DIRECTIONS[yours], DIRECTIONS[right]
        return Example(
            self.describe(case), case.world.name(state), *ways, worth(right), worth(yours)
        )


def _unexplained(case: Puzzle, answer: Any, flaws: Flaws) -> list[int]:
    allowed = _final_actions(case, flaws)
    return [s for s, row in enumerate(allowed) if row.any() and not row[int(answer[s])]]


@lru_cache(maxsize=1024)
def _final_actions(case: Puzzle, flaws: Flaws) -> Bools:
    """[state, action]: those that a student with these flaws may end with, however ties break."""
    mdp = case.world.mdp
    if not flaws:
        return solve(mdp).best
    firm = case.world.with_rules(slip=0).mdp
    seen = firm if flaws & {"no-slip", "no-slip:when-improving"} else mdp
    seen = replace(seen, gamma=1) if "no-discount" in flaws else seen
    seen = replace(seen, reward=0 * seen.reward) if "no-reward" in flaws else seen
    policy = np.zeros(mdp.n_states, dtype=int)
    values: Floats = np.zeros(mdp.n_states)
    best = (as_chances(mdp, policy) > 0) & mdp.valid
    for _ in range(0 if "never-improves" in flaws else 1 if "one-round" in flaws else MOST_ROUNDS):
        chances = as_chances(mdp, policy) * mdp.valid
        if hasty := "".join(flaw for flaw in flaws if flaw.startswith(("one-sweep", "no-abs"))):
            evaluate = in_place if "in-place" in hasty else policy_evaluation
            stream = evaluate(
                mdp, np.zeros_like(values) if "from-zero" in hasty else values, chances
            )
            values = next(
                new.values
                for old, new in pairwise(stream)
                if "one-sweep" in hasty or (new.values - old.values).max() < 1e-9
            )
        else:
            values = exact_values(firm if "no-slip" in flaws else mdp, chances)
        q = np.where(
            mdp.valid, q_values(seen, values) * (-1 if "worst-action" in flaws else 1), -1e9
        )
        best = mdp.valid & (q >= q.max(axis=1, keepdims=True) - 1e-6)
        keeps = mdp.terminal | best[range(mdp.n_states), policy]
        if keeps.all():
            break
        policy = np.where(keeps, policy, best.argmax(axis=1))
    return best
