"""All that a user is told about an answer: in the library, the terminal and the window alike."""

import json
import os
import pickle
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers import flat, run
from reference import optimal_values
from user import User

import valuecraft as vc
from valuecraft.agents.policy import path
from valuecraft.levels import edits
from valuecraft.viewer.jobs import Threads
from valuecraft.viewer.sim import fields
from valuecraft.viewer.sim.host import Host
from valuecraft.world.blocks import BLOCKS

CASES = Path(os.environ.get("VALUECRAFT_SAMPLES", "nowhere"), "cases")


def field(side, lava=0.04):
    rows = np.where(np.random.default_rng(side).random((side, side)) < lava, "L", ".")
    rows[:2, :2] = rows[-2:, -2:] = "."
    rows[0, 0], rows[-1, -1] = "S", "G"
    return "/".join(map("".join, rows))


def threaded(world):
    return User(world, host=Host(Threads()))


def settled(user):
    user.tick()
    user.until(lambda: not user.game.live.is_behind, 0)
    return user.game.shown


def told(solution):
    return (
        solution.values.tolist(),
        solution.arrows.tolist(),
        solution.policy.tolist(),
        solution.odds,
    )


@pytest.mark.skipif(not CASES.is_dir(), reason="VALUECRAFT_SAMPLES is not set")
@pytest.mark.parametrize(
    "name, death, steps, moves",
    [("far-goal", 0.003455, 404.128, 320), ("edit-undo", 0.02626, 201.021, 160)],
)
def test_far_goals_have_their_known_odds(name, death, steps, moves):
    mdp = vc.load(CASES / f"{name}.toml").mdp
    result = vc.solve(mdp)
    assert result.odds.death == pytest.approx(death, rel=2e-4)
    assert result.odds.steps == pytest.approx(steps, abs=5e-4)
    assert len(path(mdp, result.policy, mdp.start)) == moves + 1


@pytest.mark.parametrize("side", [12, 25, 45, 75])
def test_the_window_agrees_with_the_library_after_an_undo_and_a_slider_s_round_trip(side):
    world = flat(field(side), gamma=0.7, slip=0.2, step_reward=-0.04)
    user, expected = threaded(world), told(vc.solve(world.mdp))
    assert told(settled(user).solution) == expected
    user.activity.history.change(edits.swap(user.activity.history.level, (1, 0, 0), BLOCKS["lava"]))
    assert told(settled(user).solution) != expected
    user.activity.history.undo()
    assert told(settled(user).solution) == expected

    user.keys("w")
    for name in ("discount γ", "slip", "step reward"):
        home, rules = user.control(name).fraction, user.game.live.rules
        user.slide(name, 0.4)
        assert user.game.live.rules != rules
        user.slide(name, home)
        assert told(settled(user).solution) == expected
    user.keys("w")
    user.until(lambda: not user.sim.host.workers.busy, 0)  # no thread outlives the test


def test_the_terminal_agrees_with_the_library(tmp_path):
    rows = field(45).replace("/", "\n")
    (tmp_path / "a.toml").write_text(f'slip = 0.2\nstep_reward = -0.04\nmap = """\n{rows}\n"""\n')
    printed = json.loads(run("solve", tmp_path / "a.toml", "--json").stdout)
    result = vc.solve(vc.load(tmp_path / "a.toml").mdp)
    assert [printed["start"][key] for key in ("success", "death", "steps")] == list(result.odds)
    assert [len(cell["best"]) for cell in printed["cells"]] == result.best.sum(axis=1).tolist()


@pytest.mark.parametrize("side", [23, 40])
def test_a_new_look_turns_no_arrow(side):
    user = threaded(flat(field(side, lava=0)))
    before = settled(user)
    user.activity.history.change(
        edits.swap(user.activity.history.level, (5, 0, 5), BLOCKS["stone"])
    )
    after = settled(user)
    old, new = fields.changes(fields.Lens(frozenset({"arrows"}), None), before, after).arrows
    assert after.world is not before.world and not (old.directions | new.directions).any()
    assert np.count_nonzero(after.solution.arrows.sum(axis=1) == 2) == (side - 1) ** 2


def uphill(length):
    """Nine times in ten it slides back. At the top it wins three times in four."""
    rows = {s: {0: [(0.9, max(s - 1, 0), 0, False), (0.1, s + 1, 0, False)]} for s in range(length)}
    return rows | {length: {0: [(0.75, length, 1, True), (0.25, length, -1, True)]}}


@pytest.mark.parametrize("others", [0, 700, 3000])
def test_the_odds_of_an_astronomically_long_episode(others):
    """It starts with a walk of one step for each of the other states."""
    table = uphill(40) | {41 + s: {0: [(1, 40 + s if s else 0, 0, False)]} for s in range(others)}
    odds = vc.solve(vc.MDP.from_table(table, start=40 + others if others else 0)).odds
    climb = sum((9 ** (s + 1) - 1) / 0.8 for s in range(40))  # from s to s + 1, by hand
    assert odds == pytest.approx((0.75, 0.25, others + climb + 1), rel=1e-10)


def test_an_episode_too_long_for_floating_point_gets_no_mean():
    assert vc.solve(vc.MDP.from_table(uphill(400))).odds.steps is None


def test_the_only_ending_is_a_success_although_it_pays_nothing():
    table = {0: {0: [(1, 1, 1, False)]}, 1: {0: [(1, 1, 0, True)]}}
    assert vc.solve(vc.MDP.from_table(table)).odds == (1, 0, 2)
    table[0] = {0: [(0.5, 1, 1, False), (0.5, 0, -1, True)]}
    assert vc.solve(vc.MDP.from_table(table)).odds == (0.5, 0.5, 1.5)


@pytest.mark.parametrize("kind", [np.float16, np.float32])
def test_narrow_floats_raise_no_warning(kind):
    table = {0: {0: [(kind(1), 0, kind(2), True)]}}
    assert vc.solve(vc.MDP.from_table(table, gamma=kind(0.5))).values[0] == 2


@pytest.mark.parametrize("others", [0, 1500])
@pytest.mark.parametrize("method", ["auto", "value-iteration", "policy-iteration"])
def test_a_loop_that_gains_ever_so_little_is_unbounded(method, others):
    def table(there):
        loop = {0: {0: [(1, 1, there, False)], 1: [(1, 0, 0, True)]}, 1: {0: [(1, 0, -500, False)]}}
        return loop | {2 + s: {0: [(1, 1 + s, -1, False)]} for s in range(others)}

    with pytest.raises(vc.UnboundedError):
        vc.solve(vc.MDP.from_table(table(500.00001), gamma=1), method=method)
    assert vc.solve(vc.MDP.from_table(table(499.99999), gamma=1)).values[:2].tolist() == [0, -500]


def test_unfinished_values_say_whose_odds_they_are():
    assert "Acting greedily on these values" in run("solve", "book-grid", "--sweeps", 2).stdout
    assert "Following this policy" in run("solve", "book-grid", "--policy", "north").stdout
    assert "as long as the episode lasts" not in run("solve", "book-grid").stdout


def random_table(states, gamma, endings=0):
    rng, shape = np.random.default_rng(states), (states, 4, 3)
    valid = np.tile(np.arange(states)[:, None] < states - endings, 4)
    to, chances = rng.integers(0, states, shape, np.int32), rng.dirichlet([1] * 3, shape[:2])
    return vc.MDP(chances, to, rng.normal(size=shape), valid, ~valid[:, 0], gamma, 0)


def by_dense_policy_iteration(mdp):
    states, policy = np.arange(mdp.n_states), np.zeros(mdp.n_states, int)
    while True:
        p = mdp.probability[states, policy] * mdp.valid[:, :1]
        matrix = np.eye(mdp.n_states)
        np.add.at(matrix, (states[:, None], mdp.next_state[states, policy]), -mdp.gamma * p)
        values = np.linalg.solve(matrix, (p * mdp.reward[states, policy]).sum(axis=1))
        q = (mdp.probability * (mdp.reward + mdp.gamma * values[mdp.next_state])).sum(axis=2)
        if (q.argmax(axis=1) == policy).all():
            return values, np.where(mdp.terminal, -1, policy)
        policy = q.argmax(axis=1)


@pytest.mark.parametrize("tol", [1e-6, 1e-10])
@pytest.mark.parametrize(
    "states, gamma, endings", [(500, 0.99, 0), (1100, 0.9, 0), (1100, 0.99, 4)]
)
def test_random_tables(states, gamma, endings, tol):
    mdp = random_table(states, gamma, endings)
    result, (values, policy) = vc.solve(mdp, tol), by_dense_policy_iteration(mdp)
    assert np.abs(result.values - values).max() <= result.error_bound + 1e-11
    assert result.error_bound <= tol and result.policy.tolist() == policy.tolist()


def test_a_close_call_in_a_random_table_is_settled():
    mdp = random_table(1100, 0.99)
    values, policy = by_dense_policy_iteration(mdp)
    q = (mdp.probability * (mdp.reward + mdp.gamma * values[mdp.next_state])).sum(axis=2)
    reward = mdp.reward.copy()
    for state, short_by in enumerate([0, 2e-8]):
        other = (policy[state] + 1) % 4
        reward[state, other] += values[state] - q[state, other] - short_by
    assert vc.solve(replace(mdp, reward=reward)).best[:3].sum(axis=1).tolist() == [2, 1, 1]


@pytest.mark.parametrize("method", ["policy-iteration", "evaluate"])
def test_a_long_run_is_finished_by_auto_but_counted_sweeps_are_the_book_s(method):
    mdp = flat("S" + "." * 1999 + "G", gamma=0.999).mdp
    policy = 1 if method == "evaluate" else None
    result = vc.solve(mdp, method=method, policy=policy)
    assert result.converged and result.values[0] == pytest.approx(0.999**1999, rel=1e-12)
    stopped = vc.solve(mdp, method=method, policy=policy, sweeps=result.sweeps + 5)
    assert not stopped.converged and stopped.values[0] == 0


def test_every_change_that_vary_finds_is_real_and_none_is_missed():
    world, shares = flat(field(13, lava=0.08), slip=0.3), []
    found = vc.vary(world, "gamma", 0.8, 0.95, shares.append)
    assert len(found) > 3 and shares == sorted(shares) and shares[-1] == pytest.approx(1)

    def is_optimal(policy, gamma):
        mdp = world.with_rules(gamma=gamma).mdp
        values = optimal_values(mdp)
        q = (mdp.probability * (mdp.reward + gamma * values[mdp.next_state])).sum(axis=2)
        return (q[np.arange(len(q)), policy] > values - 1e-9)[~mdp.terminal].all()

    ends = [0.8, *(point.at for point in found), 0.95]
    for point, low, high in zip(found, ends, ends[2:], strict=False):
        assert is_optimal(point.before, (low + point.at) / 2)
        assert is_optimal(point.after, (point.at + high) / 2)
        assert (point.before != point.after).any()


def test_numpy_alone_gives_the_same_answer():
    mdp = replace(flat(field(50), slip=0.2, step_reward=-0.04).mdp, source=None)
    script = (
        "import pickle, sys; sys.modules['numba'] = sys.modules['scipy'] = None;"
        "import valuecraft as vc; r = vc.solve(pickle.load(sys.stdin.buffer));"
        "pickle.dump((r.policy.tolist(), r.odds), sys.stdout.buffer)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], input=pickle.dumps(mdp), capture_output=True
    )
    (policy, odds), result = pickle.loads(done.stdout), vc.solve(mdp)
    assert policy == result.policy.tolist() and odds == pytest.approx(result.odds, rel=1e-9)
