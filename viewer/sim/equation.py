"""One state's Bellman equation, with its own names and numbers."""

from typing import NamedTuple

import numpy as np

from valuecraft.agents.bellman import backup, q_sizes, q_values, tidy
from valuecraft.agents.ties import best_actions
from valuecraft.viewer.sim.lab import Lab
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
    counts: bool  # it is the best, or the policy takes it


class Equation(NamedTuple):
    name: str
    gamma: float
    rows: tuple[Row, ...]
    result: float
    remark: str
    successors: tuple[int, ...]  # those that have a cell

    @property
    def is_of_a_policy(self) -> bool:
        return any(row.chance is not None for row in self.rows)


def equation(lab: Lab, state: int) -> Equation:
    world, shown, timeline = lab.solved.world, lab.shown, lab.timeline
    mdp, values = world.mdp, timeline.inputs(state) if timeline else shown.values
    if mdp.terminal[state]:
        return Equation(world.name(state), mdp.gamma, (), 0.0, "The episode is over here.", ())
    evaluating = lab.options.planner.improves_policy and shown.estimate.phase != "improve"
    policy = shown.estimate.policy if evaluating else lab.options.evaluated(mdp)

    # Just this state's part of the MDP, so that a hover costs the same in any size of level.
    part = mdp.only(state)
    [q], [result] = (
        q_values(part, values),
        backup(part, values, None if policy is None else policy[[state]]),
    )
    q, result = (
        tidy(q, q_sizes(part, values)[0]),
        tidy(result, q_sizes(part, values)[0, q.argmax()]),
    )
    best = shown.best[state] if shown.is_optimal else best_actions(part, values)[0]
    rows = [
        Row(
            DIRECTIONS[action],
            None if policy is None else float(policy[state, action]),
            tuple(
                Term(p, r, world.name(to), float(values[to]))
                for p, to, r in mdp.outcomes(state, action)
            ),
            float(q[action]),
            bool(best[action] if policy is None else policy[state, action]),
        )
        for action in mdp.actions(state)
        if policy is None or policy[state, action]
    ]
    if world.ends[state]:
        rows = [rows[0]._replace(action="exit", chance=None)]

    now, remark = shown.values[state], ""
    if timeline and timeline.updated == state and shown.estimate.phase == "sweep":
        remark = f"just updated from {number(values[state], 4)}"
    elif not np.isclose(now, result, rtol=5e-5, atol=0):
        remark = f"its next value; it is now {number(now, 4)}"
    counted = mdp.possible[state] & (True if policy is None else policy[state, :, None] > 0)
    successors = {to for to in mdp.next_state[state][counted].tolist() if to < len(world.cells)}
    return Equation(
        world.name(state), mdp.gamma, tuple(rows), float(result), remark, tuple(successors)
    )
