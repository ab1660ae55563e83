"""One state's Bellman equation, with its own names and numbers."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from valuecraft.agents.bellman import backup, q_sizes, q_values, tidy
from valuecraft.agents.ties import best_actions
from valuecraft.viewer.sim.solved import Solved
from valuecraft.viewer.sim.timeline import Moment
from valuecraft.world.arrays import Floats
from valuecraft.world.movement import DIRECTIONS
from valuecraft.world.text import number


class Term(NamedTuple):
    probability: float
    reward: float
    name: str
    value: float


class Row(NamedTuple):
    action: str
    chance: float | None  # of this action, when a policy is being evaluated
    terms: tuple[Term, ...]
    q: float
    is_best: bool


@dataclass(frozen=True)
class Equation:
    state: int
    name: str
    gamma: float
    most_outcomes: int  # of any action in the level
    rows: tuple[Row, ...] = ()  # none, where the episode is over
    result: float = 0.0
    successors: tuple[int, ...] = ()  # those that have a cell
    values: str = "*"  # which they are: optimal, a policy's ("π"), or neither ("")
    sweep: int | None = None  # the k of the values that it gives
    improves: bool = False  # so it gives an action, and not a value
    remark: str = ""

    @property
    def is_of_a_policy(self) -> bool:
        return any(row.chance is not None for row in self.rows)


def optimal_equation(shown: Solved, state: int) -> Equation:
    equation = _equation(shown, state, shown.solution.values, None)
    return _not_yet_applied(equation, shown) if shown.problem else equation


def planner_equation(moment: Moment, state: int) -> Equation:
    """How the value on screen arose; or before any sweep, how the next one will."""
    shown, estimate = moment.shown, moment.shown.solution.estimate
    planner = shown.solution.options.planner
    if planner.improves_policy:
        if estimate.phase == "improve":
            return replace(
                _equation(shown, state, estimate.values, None), values="π", improves=True
            )
        equation = replace(_equation(shown, state, estimate.values, estimate.policy), values="π")
        return equation if estimate.phase == "evaluate" else _not_yet_applied(equation, shown)
    if planner.step == "Next":
        return _not_yet_applied(_equation(shown, state, estimate.values, None), shown)

    old, sweep = moment.earlier, moment.current.sweeps
    if moment.updated is not None and state <= moment.updated:
        old, sweep = moment.current, sweep + 1
    if old is None:
        equation = _equation(shown, state, moment.current.values, moment.evaluated)
        return replace(_not_yet_applied(equation, shown), sweep=sweep + 1)
    inputs = old.values
    if planner.in_place:
        inputs = np.concatenate([estimate.values[:state], old.values[state:]])
    equation = replace(_equation(shown, state, inputs, moment.evaluated), values="", sweep=sweep)
    return replace(equation, remark=equation.remark or f"it was {number(old.values[state], 4)}")


def _not_yet_applied(equation: Equation, shown: Solved) -> Equation:
    now, remark = shown.solution.values[equation.state], equation.remark
    if not np.isclose(now, equation.result, rtol=5e-5, atol=0):
        remark = f"its next value; it is now {number(now, 4)}"
    return replace(equation, values="", remark=remark)


def _equation(shown: Solved, state: int, values: Floats, policy: Floats | None) -> Equation:
    world, mdp = shown.world, shown.world.mdp
    equation = Equation(state, world.name(state), mdp.gamma, mdp.next_state.shape[2])
    if mdp.terminal[state]:
        return replace(equation, remark="The episode is over here.")

    # Just this state's part of the MDP, so that a hover costs the same in any size of level.
    part, chances = mdp.only(state), None if policy is None else policy[[state]]
    [q], [sizes], [result] = (
        q_values(part, values),
        q_sizes(part, values),
        backup(part, values, chances),
    )
    q, result = tidy(q, sizes), tidy(result, sizes[q.argmax()])
    best = (
        shown.solution.best[state] if shown.solution.is_optimal else best_actions(part, values)[0]
    )
    rows, successors = [], set()
    for action in mdp.actions(state):
        chance = None if chances is None else float(chances[0, action])
        if chance != 0:
            outcomes = mdp.outcomes(state, action)
            terms = tuple(Term(p, r, world.name(to), float(values[to])) for p, to, r in outcomes)
            is_best = chance is None and bool(best[action])
            rows.append(Row(DIRECTIONS[action], chance, terms, float(q[action]), is_best))
            successors |= {to for _, to, _ in outcomes if to < len(world.cells)}
    if world.ends[state]:
        rows = [rows[0]._replace(action="exit", chance=None)]
    return replace(equation, rows=tuple(rows), result=float(result), successors=tuple(successors))
