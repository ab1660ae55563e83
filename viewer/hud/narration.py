"""What the lab is showing, in a sentence or two."""

from functools import lru_cache

from valuecraft.agents.analysis.explanations import notes
from valuecraft.agents.analysis.scorecard import Scorecard
from valuecraft.agents.bellman import distance
from valuecraft.viewer.sim.lab import Lab
from valuecraft.viewer.sim.timeline import Timeline
from valuecraft.world.text import counted, number

_MARKING = {
    "start": "The Creeper will wander until it finds the goal.",
    "wander": "Wandering, with no idea where the goal is.",
    "mark": "Found it. Each block on the way back is marked with a 1.",
    "stuck": "Between two 1s, the Creeper can't tell which way leads on. Discounting mends that.",
    "discount": "Discounted at each step, the marks rise towards the goal and show the way.",
}

_cached_notes = lru_cache(maxsize=2)(notes)


def surprises(lab: Lab) -> str:
    if not lab.can_paint or lab.timeline is None:
        unbounded = not lab.solved.solution.converged  # its last note is of values not on show
        return " ".join(lab.solved.notes[: 1 if lab.timeline and unbounded else None])
    if lab.timeline.exact is None:
        return "This policy's values are unbounded: it collects rewards for ever."
    return " ".join(_cached_notes(lab.shown)) if lab.shown.converged else ""


def marking(card: Scorecard) -> str:
    if wrong := int(card.wrong_values.sum()):
        found = f"{counted(wrong, 'block')}, in red, {'is' if wrong == 1 else 'are'} wrong"
        return f"Your own values steer the Creeper. {found}: point at one to compare."
    return "Your own values steer the Creeper, and every one of them is right."


def progress(lab: Lab) -> str:
    timeline = lab.timeline
    if timeline is None:
        if (
            lab.options.method != "auto"
            or lab.solved.provisional
            or lab.tuning.rules != lab.solved.world.level.rules
        ):
            return "Solving…"
        return "These are the optimal values." if lab.shown.converged else ""
    estimate, planner = timeline.shown.estimate, lab.options.planner
    if planner.step == "Next":
        return _MARKING[estimate.phase]
    if estimate.phase == "start":
        if planner.improves_policy:
            return "The first policy, before it is evaluated."
        first = (
            "Every value starts at random."
            if lab.options.init == "random"
            else "Every value starts at 0."
        )
        return first + " Click a block to turn its arrow." * lab.can_paint
    if estimate.phase == "evaluate":
        return f"Round {estimate.sweeps}, evaluate: the exact values of this policy."
    if estimate.phase == "improve":
        return f"Round {estimate.sweeps}, improve: {_changes(timeline)}"
    kind = "in place" if planner.in_place else "synchronous"
    return f"Sweep {estimate.sweeps:,}, {kind}: {_changes(timeline)}"


def _changes(timeline: Timeline) -> str:
    if timeline.cells:
        return f"block {timeline.cells:,} of {len(timeline.order):,}, in reading order."
    old, new = timeline.estimate(timeline.place - 1), timeline.shown.estimate
    if old is None:
        return "as far back as is remembered."
    if new.phase == "improve":
        assert old.policy is not None
        turned = int((old.policy != new.policy).any(axis=1).sum())
        return f"{counted(turned, 'arrow')} turned" + (
            ", so it is optimal." if new.converged else "."
        )
    change = distance(old.values, new.values)
    if new.converged:
        return "converged." if change else "nothing changed, so it has converged."
    return f"the largest change was {number(change, 3)}."
