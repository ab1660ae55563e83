"""The bundled textbook levels against the books' own figures."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

import valuecraft as vc

FILE = Path(os.environ.get("VALUECRAFT_SAMPLES", "nowhere"), "textbook.json")
CASES = json.loads(FILE.read_text("utf-8"))["cases"] if FILE.is_file() else []
each_case = pytest.mark.parametrize("case", CASES, ids=[case["level"] for case in CASES])


def load(case):
    rules = case["parameters"]
    return vc.load(case["level"], gamma=rules["gamma"], slip=rules.get("slip", 0))


def at_cells(world, grid):
    return [grid[z][x] for x, _, z in world.cells]


@each_case
def test_every_method_gives_every_value_and_tie(case):
    world, random = load(case), case["policy"] == "random"
    assert len(world.cells) == sum(value is not None for row in case["values"] for value in row)
    optimal = ["auto", "value-iteration", "in-place", "policy-iteration"]
    for method in ["evaluate", "in-place"] if random else optimal:
        result = vc.solve(world.mdp, method=method, policy="random" if random else None)
        assert result.converged
        values = result.values[: len(world.cells)]
        assert values == pytest.approx(at_cells(world, case["values"]), abs=1e-6)
        ties = ["".join(np.compress(row, list("NESW"))) for row in result.best[: len(world.cells)]]
        shown = [None if ends else tie for ends, tie in zip(world.ends, ties, strict=True)]
        assert shown == at_cells(world, case["best_actions"])


@each_case
def test_listed_sweeps_breakpoints_and_defaults(case):
    world = load(case)
    options = {"method": "evaluate"} if case["policy"] == "random" else {}
    for sweeps, grid in case.get("after_sweeps", {}).items():
        values = vc.solve(world.mdp, sweeps=int(sweeps), **options).values[: len(world.cells)]
        assert values == pytest.approx(at_cells(world, grid), abs=1e-9)
    if expected := case.get("step_reward_policy_breakpoints"):
        found = [point.at for point in vc.vary(world, "step-reward", -2, -0.001)]
        assert found == pytest.approx(expected, abs=1e-5)

    rules = next(each["parameters"] for each in CASES if each["level"] == case["level"])
    defaults = vc.load(case["level"]).level.rules
    slip = 2 / 3 if case["level"].startswith("lake") else rules.get("slip", 0)
    assert (defaults.gamma, defaults.slip) == (rules["gamma"], slip)
    for z, row in enumerate(case["layout"]):
        assert "S" not in row or world.level.start == (row.index("S"), 1, z)


@pytest.mark.parametrize(
    ("name", "value"),
    [("aima", 0.705), ("aima-4e", 0.745), ("book-grid", 0.491), ("windy", -15), ("cliff", -13)],
)
def test_well_known_start_values(name, value):
    mdp = vc.load(name).mdp
    assert vc.solve(mdp).values[mdp.start] == pytest.approx(value, abs=5e-4)
