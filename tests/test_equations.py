"""A block's equation says how the value on screen arose."""

import re

import numpy as np
import pytest
from helpers import flat
from user import User

import valuecraft as vc
from valuecraft.agents.planners.options import SolverOptions
from valuecraft.viewer.sim.equation import planner_equation

EXPECTED = "Σs′ P(s′|s,a) [r + γ {}(s′)]"


def planning(world, method, policy=None, **options):
    chances = np.full((world.mdp.n_states, 4), 0.25) if policy else None
    return User(world, solver_options=SolverOptions(method, chances, **options))


def written(user, cell):
    user.point(cell)
    return user.text("equation")


def by_hand(mdp, values, state, is_random):
    qs = [
        sum(p * (r + mdp.gamma * values[to]) for p, to, r in mdp.outcomes(state, action))
        for action in range(4)
    ]
    return sum(qs) / 4 if is_random else max(qs)


def sum_of(equation):
    """From nothing but the numbers in its rows."""
    qs = [
        sum(t.probability * (t.reward + equation.gamma * t.value) for t in row.terms)
        for row in equation.rows
    ]
    assert qs == pytest.approx([row.q for row in equation.rows])
    if equation.rows[0].chance is None:
        return max(qs)
    return sum(row.chance * q for row, q in zip(equation.rows, qs, strict=True))


@pytest.mark.parametrize(
    ("method", "is_random"),
    [("value-iteration", False), ("evaluate", True), ("in-place", False), ("in-place", True)],
)
def test_after_each_cell_every_block_s_equation_comes_to_its_value(method, is_random):
    world = flat("S.L/..G", slip=0.2, step_reward=-0.1)
    mdp, user = world.mdp, planning(world, method, is_random, init="random")
    values, sweeps = user.solution.values.copy(), np.zeros(mdp.n_states, int)
    living = np.flatnonzero(~mdp.terminal).tolist()
    for _ in range(3):
        last_sweep = values.copy()
        for updated in living:
            inputs = values if method == "in-place" else last_sweep
            values[updated] = by_hand(mdp, inputs, updated, is_random)
            sweeps[updated] += 1
            user.keys("3")
            assert user.field.numbers == pytest.approx(values, rel=1e-12)
            for state in living:
                equation = planner_equation(user.activity.moment, state)
                assert equation.sweep == sweeps[state]
                assert equation.result == pytest.approx(values[state], rel=1e-12)
                if sweeps[state]:
                    assert sum_of(equation) == pytest.approx(values[state], rel=1e-12)

    user.keys("4 2")  # the same values, now as a whole sweep
    whole = [sum_of(planner_equation(user.activity.moment, state)) for state in living]
    assert whole == pytest.approx(values[living], rel=1e-12)


def test_it_is_written_with_s_a_and_k():
    world, middle = flat("S..G", step_reward=-0.1), (1, 1, 0)
    assert written(User(world), middle).startswith(
        f"V*(s) = maxa {EXPECTED.format('V*')} V*(1,1,0) = 0.8 "
    )
    user = planning(world, "value-iteration")
    assert "V1(1,1,0) = −0.1 if it were updated now; it is still 0" in written(user, middle)
    user.keys("3")
    assert written(user, middle).endswith("V0(1,1,0) = 0 the sweep has not reached it yet")
    user.keys("4 4")
    text = written(user, middle)
    assert text.startswith(f"Vk(s) = maxa {EXPECTED.format('Vk−1')} V2(1,1,0) = 0.8 it was −0.1 ")
    assert "a = east 1 [−0.1 + 0.9×1] s′=2,1,0 = 0.8" in text
    assert "a = west 1 [−0.1 + 0.9×(−0.1)] s′=0,1,0 = −0.19" in text

    user = planning(world, "in-place", "random")
    user.keys("4")
    assert written(user, middle).startswith(f"Vk(s) = Σa π(a|s) {EXPECTED.format('Vnewest')}")
    assert "The episode is over here." in written(user, (3, 1, 0))


def test_policy_iteration_s_equation_is_that_of_its_phase():
    user, first, second = planning(flat("S.G"), "policy-iteration"), (0, 1, 0), (1, 1, 0)
    evaluates = f"Vπ(s) = Σa π(a|s) {EXPECTED.format('Vπ')}"
    improves = f"π(s) ← argmaxa {EXPECTED.format('Vπ')}"
    user.keys("4")
    assert written(user, second).startswith(f"{evaluates} Vπ(1,1,0) = 0 a = north π = 1 ")
    user.keys("3")
    assert written(user, first).startswith(f"{improves} π(0,1,0) ← north one of 4 that tie")
    assert written(user, second).startswith(evaluates)  # its arrow has not been looked at yet
    user.keys("3")
    assert written(user, second).startswith(f"{improves} π(1,1,0) ← east a = north")
    user.keys("4")
    assert written(user, second).startswith(f"{evaluates} Vπ(1,1,0) = 1 a = east π = 1 ")


def test_a_value_that_sweeps_only_approach_is_said_to_be_a_limit():
    user = planning(flat("G.S#.", gamma=1, step_reward=-1), "value-iteration")
    user.keys("4 4 4 4 4")
    assert user.solution.values[-1] == -np.inf
    assert "it is heading for −∞" in written(user, (4, 1, 0))


@pytest.mark.parametrize("keys", ["w 1 4 4 j", "7 4 4 9", "ctrl+l j"])
def test_minus_signs_are_real_ones(keys):
    user = User(vc.load("cliff", slip=1e-5))
    user.keys(keys)
    user.sim.advance(5)
    user.tick()
    text = " ".join(map(user.text, user.frame.hud.panels))
    assert "−" in text and not re.search(r".{9}-[\d∞]", text)
