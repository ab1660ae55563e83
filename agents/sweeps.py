"""Apply Bellman's equation to every state, again and again.

With no policy, that is value iteration:   V(s) ← max Q(s, a)
With a policy π, it is policy evaluation:  V(s) ← Σ π(a | s)·Q(s, a)

A synchronous sweep uses only the last sweep's values. A sweep in place goes through the states in
order, and uses each new value at once.
"""

from collections.abc import Iterator
from itertools import count

import numpy as np

from valuecraft.agents.bellman import backup, distance, error_bound
from valuecraft.agents.estimate import Estimate
from valuecraft.world.arrays import Floats
from valuecraft.world.mdp import MDP


def sweeps(
    mdp: MDP, values: Floats, policy: Floats | None = None, in_place: bool = False
) -> Iterator[Estimate]:
    yield Estimate(values, policy=policy)
    stream = _in_place(mdp, values, policy) if in_place else _synchronous(mdp, values, policy)
    for sweep, new in zip(count(1), stream):
        bound = error_bound(mdp, new, mdp.gamma * distance(values, new))
        yield Estimate(new, sweep, "sweep", bound, policy)
        values = new


def _synchronous(mdp: MDP, values: Floats, policy: Floats | None) -> Iterator[Floats]:
    while True:
        values = backup(mdp, values, policy)
        yield values


def _in_place(mdp: MDP, values: Floats, policy: Floats | None) -> Iterator[Floats]:
    states = np.flatnonzero(~mdp.terminal).tolist()
    choices = {s: [mdp.outcomes(s, a) for a in mdp.actions(s)] for s in states}
    if policy is not None:  # its actions blend into one, so the max below has one to choose from
        for s in states:
            pi = policy[s].tolist()
            choices[s] = [
                [(pi[a] * p, t, r) for a in mdp.actions(s) for p, t, r in mdp.outcomes(s, a)]
            ]
    gamma, v = mdp.gamma, values.tolist()
    while True:
        for state, actions in choices.items():
            best = -np.inf
            for outcomes in actions:
                q = 0.0
                for probability, next_state, reward in outcomes:
                    q += probability * (reward + gamma * v[next_state])
                if q > best:
                    best = q
            v[state] = best
        yield np.array(v)
