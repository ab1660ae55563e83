"""Large levels, generated worlds, and the window at scale."""

import json
import os
import signal
import subprocess
import sys

import numpy as np
import pytest
from helpers import ROOT, flat, run
from scipy.sparse import csc_array, eye_array
from scipy.sparse.linalg import spsolve
from user import User

import valuecraft as vc
from valuecraft.agents.policy import path
from valuecraft.levels.generator import KINDS, generate, generated_level
from valuecraft.viewer.space.survey import Survey
from valuecraft.viewer.view import heat
from valuecraft.world.world import build_world


def field(side, seed=0, shares=(0.78, 0.2, 0.02), **rules):
    blocks = np.random.default_rng(seed).choice(list(".#L"), (side, side), p=shares)
    blocks[:3, :3] = blocks[-3:, -3:] = "."
    blocks[0, 0], blocks[-2, -2] = "S", "G"
    return flat("/".join(map("".join, blocks)), **rules)


@pytest.mark.parametrize("rules", [{}, {"step_reward": -0.04}, {"slip": 0.2}])
def test_the_creeper_arrives_down_a_corridor_too_long_for_its_values(rules):
    mdp = flat("S" + "." * 30_000 + "G", **rules).mdp
    assert len(path(mdp, vc.solve(mdp).policy, mdp.start)) == 30_002


def direct(mdp, policy, reward, gamma):
    """A policy's sums by scipy's own sparse solve."""
    states = np.flatnonzero(~mdp.terminal)
    p, to = mdp.probability[states, policy[states]], mdp.next_state[states, policy[states]]
    moves = csc_array((p.ravel(), (states.repeat(p.shape[1]), to.ravel())), (mdp.n_states,) * 2)
    paid = np.bincount(states, (p * reward[states, policy[states]]).sum(axis=1), mdp.n_states)
    return spsolve((eye_array(mdp.n_states) - gamma * moves).tocsc(), paid)


@pytest.mark.parametrize(
    "rules",
    [
        {"gamma": 0.99, "slip": 0.2},
        {"gamma": 0.999, "slip": 2 / 3, "shares": (0.95, 0, 0.05)},
        {"gamma": 1, "slip": 0.2, "step_reward": -0.001, "shares": (0.98, 0, 0.02)},
    ],
)
def test_a_large_level_and_its_odds_agree_with_direct_solves(rules):
    mdp = field(125, **rules).mdp
    result = vc.solve(mdp)
    own = direct(mdp, result.policy, mdp.reward, mdp.gamma)
    assert result.values == pytest.approx(own, abs=2e-6)
    q = (mdp.probability * (mdp.reward + mdp.gamma * own[mdp.next_state])).sum(axis=2)
    assert (q.max(axis=1) - own)[~mdp.terminal].max() < 1e-6  # so the policy can't be bettered
    events = mdp.goal, mdp.terminal & ~mdp.goal, np.ones(mdp.n_states)
    exact = [direct(mdp, result.policy, e[mdp.next_state], 1 - 1e-14)[mdp.start] for e in events]
    assert result.odds[:2] == pytest.approx(exact[:2], rel=1e-6, abs=0)
    assert result.odds.steps in (None, pytest.approx(exact[2], rel=1e-6))


@pytest.mark.parametrize("size", [4, 5, 9, 40])
@pytest.mark.parametrize("kind", KINDS)
def test_generated_levels_repeat_and_their_value_reaches_the_start(kind, size):
    assert generate(kind, size, 1) == generate(kind, size, 1)
    assert (
        size < 9
        or generate(kind, size, 1).split("gamma")[1] != generate(kind, size, 2).split("gamma")[1]
    )
    for seed in range(4):
        world = build_world(generated_level(kind, size, seed))
        assert world.level.blocks.shape[::2] == (size, size)
        firm = world.with_rules(slip=0).mdp
        assert vc.solve(firm).odds.success == 1
        assert vc.solve(firm).values[firm.start] >= 0.1


def test_terrain_has_hills_trees_water_and_lava():
    level = generated_level("terrain", 64)
    names = {level.palette[place].name for place in np.unique(level.blocks)}
    assert names >= {"grass", "log", "leaves", "water", "lava", "sand"}


def test_generate_overwrites_only_when_asked(tmp_path):
    command = ("generate", "maze", "--size", 101, "--seed", 3, "-o", tmp_path / "a.toml")
    assert [run(*command, *extra).returncode for extra in ((), (), ("--force",))] == [0, 2, 0]
    assert run("generate", "maze", "--size", 99999, "-o", tmp_path / "b.toml").returncode == 2
    printed = run("solve", tmp_path / "a.toml").stdout
    assert "Success 100%" in printed and len(printed) < 500
    assert (
        len(json.loads(run("solve", tmp_path / "a.toml", "--json").stdout)["cells"])
        == 2 * 51**2 - 1
    )


@pytest.mark.skipif(os.name == "nt", reason="it needs a pseudo-terminal")
@pytest.mark.parametrize(
    "words, stage",
    [
        ("solve a.txt --method in-place --gamma 0.999 --slip 0.5", b"Solving"),
        ("render maze -o a.gif", b"Drawing"),
    ],
)
def test_long_work_shows_a_bar_and_stops_at_ctrl_c(tmp_path, words, stage):
    import pty

    (tmp_path / "a.txt").write_text(
        "\n".join(["S" + "." * 199] + ["." * 200] * 198 + ["." * 199 + "G"])
    )
    ours, theirs = pty.openpty()
    command = [sys.executable, ROOT / "run_sim.py", *words.split()]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stderr=theirs,
        stdout=subprocess.PIPE,
        env=os.environ | {"TERM": "xterm"},
    ) as program:
        os.close(theirs)
        shown = b""
        while stage not in shown:
            shown += os.read(ours, 4096)
        program.send_signal(signal.SIGINT)
        assert (program.wait(timeout=20), program.stdout.read()) == (130, b"")
    last = os.read(ours, 65536)
    assert b"Stopped." in last and b"Traceback" not in last and b"\x1b[?25h" in last  # the cursor
    assert [file.name for file in tmp_path.iterdir()] == ["a.txt"]


def test_a_large_level_is_a_sheet_from_afar_and_blocks_close_up():
    user = User(build_world(generated_level("terrain", 176)), overlays=["values", "heat"])

    def quads(prefix):
        return sum(
            len(layer.quads) for name, layer in user.frame.layers.items() if name.startswith(prefix)
        )

    assert (quads("blocks"), quads("values"), quads("far") > 0) == (0, 0, True)
    user.keys("enter")
    user.wait(3)
    assert 0 < quads("blocks") < 20_000 and quads("values") > 100
    pixel, size = user.frame.camera.project(user.frame.view.actors.place)
    assert pixel == pytest.approx(user.frame.camera.centre, abs=40) and size > 45


@pytest.mark.parametrize(("kind", "stands_in"), [("lake", True), ("terrain", False)])
def test_values_too_far_away_to_read_show_as_heat_only_on_a_map(kind, stands_in):
    world = build_world(generated_level(kind, 176))
    users = [User(world, overlays=overlays) for overlays in (["values"], ["heat"], [])]
    values, heated, bare = (user.frame.layers["far"].texture.pixels.tobytes() for user in users)
    assert heated != bare and values == (heated if stands_in else bare)
    assert [user.field.scale is not None for user in users] == [stands_in, True, False]  # legend


def test_stranded_treetops_do_not_take_over_the_heat():
    world = build_world(generated_level("terrain", 176))
    result = vc.solve(world.mdp)
    assert result.values.min() <= 0 and heat.scale(Survey(world), result.values).low >= 0.1


def test_heat_shows_a_gradient_over_many_orders_of_magnitude():
    world = field(64, gamma=0.7)
    result = vc.solve(world.mdp)
    reached = result.values[result.values > 0]
    assert reached.min() < 1e-18
    shades = np.histogram(
        heat.fractions(heat.scale(Survey(world), result.values), reached), 5, (0, 1)
    )[0]
    assert shades.min() > 0.05 * len(reached)


def test_the_picker_offers_generated_levels():
    user = User("creeper")
    user.keys("l")
    user.click("Generated", "random terrain")
    assert user.world.level.title.startswith("Terrain")
