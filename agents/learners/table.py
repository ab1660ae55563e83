"""The learners. Options, buttons, lessons and the written-out update all follow from here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from valuecraft.agents.learners.dyna_q import blank_model, carry_model, dyna_q
from valuecraft.agents.learners.expected_sarsa import expected_sarsa
from valuecraft.agents.learners.monte_carlo import blank_episode, monte_carlo
from valuecraft.agents.learners.q_learning import q_learning
from valuecraft.agents.learners.sarsa import sarsa
from valuecraft.agents.learners.td import Agent, Step, Update
from valuecraft.world.arrays import Ints


@dataclass(frozen=True)
class Learner:
    function: Callable[[Agent, Step], Update]
    label: str
    target: str  # as a formula
    ahead: str = "The highest is"  # what it makes of the next state's Qs, in words
    parameters: tuple[str, ...] = ("alpha", "epsilon")
    waits_for_the_end: bool = False  # of the episode, before it changes Q
    memory: Callable[[int, int, int], Any] | None = None  # for states, actions and a time limit
    carry: Callable[[Agent, Agent, Ints, Ints, Ints], None] | None = None  # it, over an edit

    @property
    def plans(self) -> bool:
        return "planning_steps" in self.parameters


LEARNERS = {
    "q-learning": Learner(q_learning, "Q-learning", "r + γ max Q(s′, a′)"),
    "sarsa": Learner(sarsa, "SARSA", "r + γ Q(s′, a′)", "It chose"),
    "expected-sarsa": Learner(
        expected_sarsa, "Expected SARSA", "r + γ Σ π(a′|s′) Q(s′, a′)", "Their ε-greedy mean is"
    ),
    "monte-carlo": Learner(
        monte_carlo, "Monte Carlo", "G", waits_for_the_end=True, memory=blank_episode
    ),
    "dyna-q": Learner(
        dyna_q,
        "Dyna-Q",
        "r + γ max Q(s′, a′)",
        parameters=("alpha", "epsilon", "planning_steps"),
        memory=blank_model,
        carry=carry_model,
    ),
}
