"""The third task, policy iteration. It is judged only by the policy that it returns."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from valuecraft.agents.solve import Solution, solve
from valuecraft.teaching.task import NO_FLAWS, TOLERANCE, Example, Flaws, Task
from valuecraft.teaching.tasks.backup_mistakes import terms_of, written_out
from valuecraft.teaching.tasks.puzzles import Puzzle
from valuecraft.teaching.tasks.round_mistakes import ROUND_MISTAKES, could_end_with
from valuecraft.world.compass import COMPASS
from valuecraft.world.text import number

NORTH, EAST, SOUTH, WEST = range(4)


class Case(NamedTuple):
    puzzle: Puzzle
    first_action: int = NORTH  # in every state

    @property
    def first_policy(self) -> list[int]:
        return [self.first_action] * self.puzzle.mdp.n_states


# A policy hides a small error in the values, unless the choice is close. So most of these set a
# near prize against a far goal, and come in pairs with the balance tipped each way.
CASES = (
    Case(Puzzle("SG")),
    Case(Puzzle("S.G")),
    Case(Puzzle("G/S/./."), SOUTH),
    Case(Puzzle("S/./G", 0.7, step_reward=-0.2, goal=-0.1), EAST),
    Case(Puzzle("S.G", 0.6, step_reward=-4, goal=-2), WEST),
    Case(Puzzle("S..G", step_reward=-0.1)),
    Case(Puzzle("G..S", 0.8, step_reward=-30, goal=-30), EAST),
    Case(Puzzle("gS.G", 0.5, prize=0.6)),
    Case(Puzzle("G.Sg", 0.2, prize=0.21), WEST),
    Case(Puzzle("G.Sg", 0.2, prize=0.19), EAST),
    Case(Puzzle("gS..G", 0.5, goal=100, prize=26), EAST),
    Case(Puzzle("gS..G", 0.5, goal=100, prize=24), WEST),
    Case(Puzzle("gS..G", 0.95, goal=10, prize=9.1), SOUTH),
    Case(Puzzle("gS..G", 0.95, goal=10, prize=8.9)),
    Case(Puzzle("gS.G", 0.9, 0.25, goal=5000, prize=4380), EAST),
    Case(Puzzle("gS.G", 0.9, 0.25, goal=5000, prize=4330), WEST),
    # Here the choice is between ending the episode and being paid for ever.
    Case(Puzzle("SG", 0.8, step_reward=1, goal=4.9), EAST),
    Case(Puzzle("SG", 0.8, step_reward=1, goal=5.1), WEST),
    Case(Puzzle("LS", 0.9, step_reward=-1, lava=-9.9)),
    Case(Puzzle("LS", 0.9, step_reward=-1000, lava=-10_100), WEST),
    Case(Puzzle("LS", 0.9, step_reward=-0.002, lava=-0.016)),
    Case(Puzzle("G..S", 0.7, goal=0.002)),
    # Falls below −100,000, but not to −999,999, which will do for minus infinity.
    Case(Puzzle("S...G", 0.9, step_reward=-90_000, goal=-90_000), WEST),
    Case(Puzzle("LLL/S.G/...", slip=0.4, step_reward=-0.03)),
    Case(Puzzle("S.L/..G", 0.6, 0.8, 0.5, goal=20, lava=-3, bump_reward=-1), SOUTH),
    Case(Puzzle("g...G/S...L", 0.9, 0.2, -0.02, prize=0.6)),
    Case(Puzzle("...G/.#.L/S...", 0.9, 0.2, -0.04), WEST),
    Case(Puzzle("S.../.H.H/...H/H..G", 0.95, 2 / 3)),
    Case(Puzzle("S....../######./G......", 0.85), SOUTH),  # a round for each block
    Case(Puzzle("....../....../SLLLLG", 0.9, 0.1, -1, goal=-1, lava=-20), EAST),
)


class PolicyIteration(Task[Case]):
    name, function = "policy-iteration", "policy_iteration"
    returns, result = "a list with one action for each state", "the policy"
    mistakes = ROUND_MISTAKES
    most_flaws = 1  # so many policies tie that some pair of flaws would fit almost any
    why_endless = (
        "The policy never settles if actions that tie can swap, or if evaluating and improving "
        "work out different sums. The values never settle without a discount."
    )

    def cases(self) -> Sequence[Case]:
        return CASES

    def cases_with_gamma(self, gamma: float) -> Sequence[Case]:
        return [case._replace(puzzle=case.puzzle._replace(gamma=gamma)) for case in CASES]

    def arguments(self, case: Case) -> tuple[Any, ...]:
        return case.puzzle.mdp, case.first_policy

    def describe(self, case: Case) -> str:
        return f"starting from always {COMPASS[case.first_action]}, {case.puzzle}"

    def has_the_form(self, case: Case, answer: Any) -> bool:
        mdp = case.puzzle.mdp
        if not isinstance(answer, list) or len(answer) != mdp.n_states:
            return False
        return all(mdp.terminal[s] or action in mdp.actions(s) for s, action in enumerate(answer))

    def agrees(self, case: Case, answer: Any, flaws: Flaws) -> bool:
        if not flaws:
            return not _wrong_states(case.puzzle, answer)
        mdp = case.puzzle.mdp
        policy = [0 if mdp.terminal[s] else int(action) for s, action in enumerate(answer)]
        return could_end_with(mdp, case.first_policy, policy, flaws)

    def example(self, case: Case, answer: Any, flaws: Flaws) -> Example:
        exact = _solved(case.puzzle)
        state = _wrong_states(case.puzzle, answer)[0]
        yours, right = int(answer[state]), int(exact.policy[state])

        def worth(action: int) -> str:
            arithmetic = written_out(terms_of(exact.mdp, state, action, NO_FLAWS), exact.values)
            return f"which is worth {number(exact.q[state, action])} = {arithmetic}"

        return Example(
            self.describe(case),
            case.puzzle.world.name(state),
            COMPASS[yours],
            COMPASS[right],
            arithmetic=worth(right),
            your_arithmetic=worth(yours),
        )


@cache
def _solved(puzzle: Puzzle) -> Solution:
    return solve(puzzle.world.mdp)


def _wrong_states(puzzle: Puzzle, answer: Any) -> list[int]:
    q = _solved(puzzle).q
    return [
        state
        for state, action in enumerate(answer)
        if not puzzle.mdp.terminal[state] and q[state, int(action)] < q[state].max() - TOLERANCE
    ]
