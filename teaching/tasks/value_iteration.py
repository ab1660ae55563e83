"""The first task, value iteration, and the mistakes that are its own."""

from valuecraft.teaching.tasks.backup_mistakes import ADVICE
from valuecraft.teaching.tasks.sweep_mistakes import SWEEP_MISTAKES
from valuecraft.teaching.tasks.sweep_task import SweepTask


class ValueIteration(SweepTask):
    name, function = "value-iteration", "value_iteration"
    mistakes = SWEEP_MISTAKES | {
        "max-from-zero": ADVICE["max-from-zero"],
        "max-from-constant": ADVICE["max-from-constant"],
        "averages-actions": "It averages the actions. Value iteration takes the best one.",
        "worst-action": ADVICE["worst-action"],
    }
