"""The tuned solver's own copy of an MDP, small enough to stay in the processor's cache.

- Each state lists its distinct successors once. Staying put is solved in closed form:
  Q = (r + γ·Σ p·V(s')) / (1 − γ·p(stay)) has the same fixed point as Bellman's equation.
- States whose chances and rewards are the same share one row of coefficients.
- States are renumbered outwards from the goals, which is the way that value flows.
"""

from typing import Any, NamedTuple

import numpy as np

from valuecraft.agents.compiled import compiled
from valuecraft.world.arrays import Floats, Ints
from valuecraft.world.mdp import MDP

INVALID = -1e300  # the Q of an action that can't be taken; finite, for the sake of fast arithmetic
REMEMBERED_KINDS = 1 << 12


class Packed(NamedTuple):
    states: Ints  # new number → the MDP's own
    numbers: Ints  # and back
    successors: Ints  # [state, slot]; a slot that is not in use holds the state itself
    kinds: Ints  # [state] → a row of the coefficients
    coefficients: Floats  # [kind, action, slot]: a weight for each slot, then the reward
    chances: Floats  # the same shape: the true chance of each slot, then of staying put
    first_comer: Ints  # [state] → where its list of predecessors begins
    comers: Ints
    goals: int  # how many states come first as goals
    largest_reward: float  # expected, of any action


def pack(mdp: MDP) -> Packed:
    n, n_actions, n_outcomes = mdp.next_state.shape
    arrays = mdp.probability, mdp.next_state, mdp.reward, mdp.valid
    sizes = (0,) * n_actions, (0,) * n_outcomes  # a tuple's length is known when compiling
    slots = 4
    while True:
        successors, kinds = np.empty((n, slots), np.uint32), np.empty(n, np.uint32)
        examples = _classify(*arrays, *sizes, successors, kinds)
        if len(examples):
            break
        slots *= 2
    coefficients, chances, largest = _rows(mdp, examples, successors[examples])
    goals = np.flatnonzero(mdp.goal).astype(np.uint32)
    states, numbers, successors, first, comers = _renumber(successors, goals)
    return Packed(
        states,
        numbers,
        successors,
        kinds[states],
        coefficients,
        chances,
        first,
        comers,
        len(goals),
        largest,
    )


def _rows(mdp: MDP, examples: Ints, successors: Ints) -> tuple[Floats, Floats, float]:
    gamma = mdp.gamma
    p, to, valid = mdp.probability[examples], mdp.next_state[examples], mdp.valid[examples]
    stays = to == examples[:, None, None]
    in_slot = (to[..., None] == successors[:, None, None]) & ~stays[..., None]
    moves = np.einsum("sao,saod->sad", p, in_slot) * valid[..., None]
    stay = (p * stays).sum(axis=2, keepdims=True) * valid[..., None]
    reward = (p * mdp.reward[examples]).sum(axis=2, keepdims=True)
    coefficients = np.concatenate([gamma * moves, reward], axis=2) / (1 - gamma * stay)
    coefficients[~valid, -1] = INVALID
    coefficients[~valid.any(axis=1)] = 0
    return (
        coefficients,
        np.concatenate([moves, stay], axis=2),
        float(np.abs(reward[valid]).max(initial=0)),
    )


@compiled
def _classify(
    probability: Any,
    next_state: Any,
    reward: Any,
    valid: Any,
    actions: Any,
    outcomes: Any,
    successors: Any,
    kinds: Any,
) -> Any:
    """Fill in the successors and kinds. Returns a state of each kind, or none if slots ran out."""
    n, slots = successors.shape
    width = len(actions) * len(outcomes)
    remembered = np.full(REMEMBERED_KINDS, -1, np.int64)
    descriptions = np.zeros((REMEMBERED_KINDS + 1, 3 * width))
    mine = descriptions[REMEMBERED_KINDS]
    bits = mine.view(np.uint64)
    examples, count = np.empty(n, np.int64), 0
    for state in range(n):
        for slot in range(slots):
            successors[state, slot] = state
        used = 0
        for action in range(len(actions)):
            for outcome in range(len(outcomes)):
                p = probability[state, action, outcome] if valid[state, action] else 0.0
                to, found = next_state[state, action, outcome], -1
                if p > 0 and to != state:
                    found = used
                    for slot in range(used):
                        found = slot if successors[state, slot] == to else found
                    if found == used:
                        if used == slots:
                            return examples[:0]
                        successors[state, used] = to
                        used += 1
                place = 3 * (action * len(outcomes) + outcome)
                mine[place], mine[place + 1], mine[place + 2] = (
                    p,
                    reward[state, action, outcome],
                    found,
                )
        mixed = np.uint64(0)
        for place in range(3 * width):
            mixed += (bits[place] ^ (bits[place] >> np.uint64(41))) * np.uint64(
                (2 * place + 1) ** 3 * 2654435761
            )
        entry = (mixed * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(52)
        differs = remembered[entry] < 0
        for place in range(3 * width):
            differs |= descriptions[entry, place] != mine[place]
        if differs:
            descriptions[entry] = mine
            remembered[entry], examples[count] = count, state
            count += 1
        kinds[state] = remembered[entry]
    return examples[:count]


@compiled
def _renumber(successors: Any, goals: Any) -> Any:
    """Breadth first, backwards from the goals; then whatever can't reach one."""
    n, slots = successors.shape
    ends = np.zeros(n + 2, np.uint32)
    for state in range(n):
        for slot in range(slots):
            ends[successors[state, slot] + 2] += successors[state, slot] != state
    for state in range(n):
        ends[state + 2] += ends[state + 1]
    old_comers = np.empty(ends[n + 1], np.uint32)
    for state in range(n):
        for slot in range(slots):
            to = successors[state, slot]
            if to != state:
                old_comers[ends[to + 1]] = state
                ends[to + 1] += 1

    unseen = np.uint32(n)
    states, number = np.empty(n + 1, np.uint32), np.full(n, unseen, np.uint32)
    first, comers = np.zeros(n + 1, np.uint32), np.empty_like(old_comers)
    queued, written, stray = 0, 0, 0
    for goal in goals:
        states[queued], number[goal] = goal, queued
        queued += 1
    for done in range(n):
        if done == queued:
            while number[stray] != unseen:
                stray += 1
            states[queued], number[stray] = stray, queued
            queued += 1
        state = states[done]
        for link in range(ends[state], ends[state + 1]):
            comer = old_comers[link]
            new = number[comer] == unseen
            place = queued if new else number[comer]
            states[queued], number[comer], comers[written] = comer, place, place
            queued += new
            written += 1
        first[done + 1] = written

    renumbered = np.empty_like(successors)
    for state in range(n):
        for slot in range(slots):
            renumbered[number[state], slot] = number[successors[state, slot]]
    return states[:n], number, renumbered, first, comers
