"""Rounds of policy iteration as a student makes them: its mistakes, as flaws to switch on."""

from typing import NamedTuple

import numpy as np

from valuecraft.teaching.task import Flaws, mistake_of
from valuecraft.teaching.tasks.backup_mistakes import ADVICE, lowest_maximum, terms_of
from valuecraft.world.arrays import Bools, Floats, Ints
from valuecraft.world.mdp import MDP

MARGIN = 1e-6  # by which an action must be better, as the starter says
MOST_ROUNDS = 40
LONGEST_CYCLE = 12  # rounds


def _in_either_phase(*flaws: str) -> dict[str, str]:
    """A wrong sum may be used throughout, or only to improve, or only to evaluate."""
    mistakes = {}
    for flaw in flaws:
        mistakes[flaw] = ADVICE.get(flaw, "")
        mistakes[f"{flaw}:improving"] = mistakes[f"{flaw}:evaluating"] = ""
    return mistakes


def _however_it_sweeps(flaw: str, advice: str) -> dict[str, str]:
    ways = ("from-zero", "in-place", "from-zero-in-place")  # other than going on, synchronously
    return {flaw: advice} | {f"{flaw}:{way}": "" for way in ways}


ROUND_MISTAKES = {
    "never-improves": "It returns the policy that it was given. Improve it, and return that.",
    "one-round": "It stops after one improvement. Evaluate the new policy, and go on until no "
    "action changes. If you compare with the old policy, keep a copy of it.",
    "no-reward": "It steps towards the highest V, and leaves out the reward. A goal's own value "
    "is 0, so it never goes in. Compare reward + gamma * V.",
    "worst-action": ADVICE["worst-action"],
    **_in_either_phase("fixed-gamma", "no-discount"),
    **_in_either_phase("no-slip", "no-slip:weighted", "no-slip:likeliest"),
    **_in_either_phase("last-outcome-only", "mean-reward"),
    **_however_it_sweeps(
        "one-sweep-evaluation",
        "It evaluates with a single sweep, so it stops before the values have settled. Sweep "
        "until they do.",
    ),
    **_however_it_sweeps(
        "no-abs",
        "Its evaluation stops while values are still falling. Compare the size of each change: "
        "abs(new - old).",
    ),
    **_however_it_sweeps(
        "loose-evaluation",
        "Its evaluation stops when no value changes by more than {}, which is too soon. Use 1e-9.",
    ),
    "max-from-constant": ADVICE["max-from-constant"],
    "max-from-zero": ADVICE["max-from-zero"],
}


class Model(NamedTuple):
    """The level as one phase sees it: Q = reward + ahead @ V."""

    reward: Floats  # [state, action]
    ahead: Floats  # [state, action, next state]: γ × the probability

    @classmethod
    def of(cls, mdp: MDP, flaws: Flaws, phase: str) -> "Model":
        flaws = {flaw.removesuffix(f":{phase}"): constant for flaw, constant in flaws.items()}
        if phase == "evaluating":
            flaws.pop("no-reward", None)  # or every action would tie, and any answer would fit
        reward, ahead = np.zeros(mdp.valid.shape), np.zeros((*mdp.valid.shape, mdp.n_states))
        for state, action in np.argwhere(mdp.valid).tolist():
            for term in terms_of(mdp, state, action, flaws):
                reward[state, action] += term.reward_weight * term.reward
                ahead[state, action, term.next_state] += term.value_weight * term.gamma
        return cls(reward, ahead)


class Student:
    """Policy iteration with one flaw."""

    def __init__(self, mdp: MDP, first: Ints, flaws: Flaws) -> None:
        [self.flaw], self.flaws = flaws, flaws
        self.evaluating = Model.of(mdp, flaws, "evaluating")
        self.improving = Model.of(mdp, flaws, "improving")
        self.first = first  # the policy that it is given
        self.states = np.arange(mdp.n_states)
        self.values: Floats = np.zeros(mdp.n_states)

    def best_actions(self, policy: Ints) -> Bools:
        """One round. [state, action]: those that it may choose, however it breaks ties."""
        self._evaluate(policy)
        q = self.improving.reward + self.improving.ahead @ self.values
        if self.flaw == "worst-action":
            q = -q
        best = q >= q.max(axis=1, keepdims=True) - MARGIN
        # Where no action beats the start of the search, it is left with its first or its old one.
        missed = q.max(axis=1) <= lowest_maximum(self.flaws) + MARGIN
        best[missed, 0] = best[missed, self.first[missed]] = True
        return best

    def _evaluate(self, policy: Ints) -> None:
        reward, ahead = (part[self.states, policy] for part in self.evaluating)
        if not _is_hasty(self.flaw):
            # A hair of discount gives an answer even to a student who has none.
            self.values = np.linalg.solve(np.eye(len(policy)) - ahead * (1 - 1e-13), reward)
            return
        if "from-zero" in self.flaw:
            self.values = np.zeros(len(policy))
        while True:
            old = self.values.copy()
            if "in-place" in self.flaw:
                for state in self.states:
                    self.values[state] = reward[state] + ahead[state] @ self.values
            else:
                self.values = reward + ahead @ old
            if self._stops_after(self.values - old):
                return

    def _stops_after(self, change: Floats) -> bool:
        if "no-abs" in self.flaw:
            return bool(change.max() < 1e-9)
        if "loose" in self.flaw:
            return bool(abs(change).max() < self.flaws[self.flaw])
        return True


def could_end_with(mdp: MDP, first: list[int], last: list[int], flaws: Flaws) -> bool:
    """Whether a student with this one flaw, given the first policy, could return the last."""
    given, answer = np.array(first), np.array(last)
    student = Student(mdp, given, flaws)
    if student.flaw == "never-improves":
        return bool((mdp.terminal | (answer == given)).all())
    if student.flaw == "one-round":
        return _allows(student.best_actions(given), answer)
    if _is_hasty(student.flaw):
        return _allows(_last_round(student, given), answer)
    return _comes_back_to(student, answer)


def _is_hasty(flaw: str) -> bool:
    return mistake_of(flaw) in ("one-sweep-evaluation", "no-abs", "loose-evaluation")


def _allows(best: Bools, policy: Ints) -> bool:
    return bool(best[range(len(policy)), policy].all())


def _improved(policy: Ints, best: Bools) -> Ints:
    return np.where(best[range(len(policy)), policy], policy, best.argmax(axis=1))


def _last_round(student: Student, policy: Ints) -> Bools:
    for _ in range(MOST_ROUNDS):
        best = student.best_actions(policy)
        if _allows(best, policy):
            break
        policy = _improved(policy, best)
    return best


def _comes_back_to(student: Student, answer: Ints) -> bool:
    """Whether more rounds would leave the answer as it is, or go round in a circle to it.

    The way there depends on how ties were broken, which we can't know. This does not.
    """
    for keeps_ties in (True, False):
        policy = answer
        for _ in range(LONGEST_CYCLE):
            best = student.best_actions(policy)
            if _allows(best, answer):
                return True
            policy = _improved(policy, best) if keeps_ties else best.argmax(axis=1)
    return False
