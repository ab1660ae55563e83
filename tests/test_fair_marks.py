"""A seeded share of the grader's mutation check. `python tests/mutation.py` runs all of it."""

import random

import mutation
import pytest


@pytest.mark.parametrize("original", mutation.originals(), ids=lambda each: each.style)
def test_every_style_is_right_and_passes(original):
    right, verdict = mutation.marked(original, levels=20)
    assert right and verdict.passed


@pytest.mark.parametrize("name", mutation.TASKS)
def test_a_change_fails_if_and_only_if_it_is_wrong(name):
    changes = [change for change in mutation.all_changes() if change[0].name == name]
    chosen = (mutation.mutant_of(*change) for change in random.Random(1).sample(changes, 20))
    found = {}
    for mutant in filter(None, chosen):
        right, verdict = mutation.marked(mutant, levels=40)
        found[mutant.style, mutant.change] = right, verdict.passed
    assert [change for change, (right, passed) in found.items() if right != passed] == []
    assert {right for right, _ in found.values()} == {True, False}
