"""First-visit Monte Carlo control (Sutton and Barto, section 5.4), with a constant α.

Once the episode is over, go back through it:

    G ← R + γ·G
    Q(S, A) ← Q(S, A) + α·(G − Q(S, A)),  unless the episode took A in S earlier too
"""

from typing import Any, NamedTuple

import numpy as np

from valuecraft.agents.learners.td import UNDECIDED, Agent, Step, Update, expected_q, td_update


class Episode(NamedTuple):
    states: Any  # [t]
    actions: Any
    rewards: Any
    first_visit: Any  # [state, action] → t


def monte_carlo(agent: Agent, step: Step) -> Update:
    episode, t = agent.memory, step.t
    episode.states[t], episode.actions[t], episode.rewards[t] = step.state, step.action, step.reward
    length = t + 1 if step.is_last else 0  # so nothing changes until the episode is over
    return first_visit_update(agent, length, expected_q(agent, step.next_state))


def first_visit_update(agent: Agent, length: int, g: float) -> Update:
    """G begins as what is left to collect: 0, unless the episode was cut. Gives step 0's update."""
    states, actions, rewards, first_visit = agent.memory
    update = Update(0.0, 0.0, 0.0, 0.0, UNDECIDED, False)
    for t in range(length - 1, -1, -1):
        first_visit[states[t], actions[t]] = t
    for t in range(length - 1, -1, -1):
        if first_visit[states[t], actions[t]] == t:
            update = td_update(agent, states[t], actions[t], rewards[t], g)
        g = rewards[t] + agent.gamma * g
    return update


def blank_episode(n_states: int, n_actions: int, max_steps: int) -> Episode:
    states, actions = np.zeros((2, max_steps), np.int32)
    return Episode(states, actions, np.zeros(max_steps), np.zeros((n_states, n_actions), np.int32))
