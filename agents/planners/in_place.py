"""Sweeps in place: go through the states in order, and use each new value at once.

With no policy this is value iteration, and with one it is policy evaluation.
"""

from collections.abc import Iterator
from itertools import count

import numpy as np

from valuecraft.agents.estimate import Estimate
from valuecraft.world.arrays import Floats
from valuecraft.world.mdp import MDP


def in_place(mdp: MDP, values: Floats, policy: Floats | None) -> Iterator[Estimate]:
    yield Estimate(values, policy=policy)
    states = np.flatnonzero(~mdp.terminal).tolist()
    outcomes = {s: {a: mdp.outcomes(s, a) for a in mdp.actions(s)} for s in states}
    gamma, v = mdp.gamma, values.tolist()
    pi = None if policy is None else policy.tolist()
    for sweep in count(1):
        for state in states:
            best, mean = -np.inf, 0.0
            for action, possible in outcomes[state].items():
                q = 0.0
                for probability, next_state, reward in possible:
                    q += probability * (reward + gamma * v[next_state])
                if pi:
                    mean += pi[state][action] * q
                elif q > best:
                    best = q
            v[state] = mean if pi else best
        yield Estimate(np.array(v), sweep, "sweep", policy=policy)
