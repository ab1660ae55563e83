"""The second task, policy evaluation, and the mistakes that are its own."""

from valuecraft.teaching.tasks.sweep_mistakes import SWEEP_MISTAKES, Chances
from valuecraft.teaching.tasks.sweep_task import SweepTask
from valuecraft.world.mdp import MDP

# Dealt to the states in turn: uneven, with an action left out, certain, and nearly certain.
CHANCES: tuple[tuple[float, ...], ...] = (
    (0.3, 0.1, 0.2, 0.4),
    (0.5, 0.0, 0.3, 0.2),
    (0.1, 0.4, 0.2, 0.3),
    (0.2, 0.3, 0.4, 0.1),
    (0.0, 0.0, 1.0, 0.0),
    (0.005, 0.9, 0.045, 0.05),
    (0.25, 0.15, 0.0, 0.6),
)


class PolicyEvaluation(SweepTask):
    name, function = "policy-evaluation", "policy_evaluation"
    mistakes = SWEEP_MISTAKES | {
        "best-action": "It takes the best action, as value iteration does. A policy's value is the "
        "sum over all the actions, each times policy[s][a].",
        "averages-actions": "It gives every action the same weight. Use policy[s][a].",
        "likeliest-action": "It follows only the likeliest action. Sum over all of them.",
        "no-policy-weights": "It adds up the actions without multiplying each by policy[s][a].",
    }

    def policy_for(self, mdp: MDP) -> Chances:
        """The deal begins at a place that depends on the level, so no state's row is constant."""
        return [_dealt_to(mdp, state) for state in range(mdp.n_states)]


def _dealt_to(mdp: MDP, state: int) -> list[float]:
    """A level that is being watched may have other actions than four. They share the deal."""
    dealt, actions = CHANCES[(mdp.n_states + state) % len(CHANCES)], mdp.actions(state)
    if len(actions) != len(dealt):
        weights = [1 + len(actions) * dealt[n % len(dealt)] for n in range(len(actions))]
        dealt = tuple(weight / sum(weights) for weight in weights)
    chances = dict(zip(actions, dealt, strict=True))
    return [chances.get(action, 0.0) for action in range(mdp.n_actions)]
