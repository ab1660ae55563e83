"""A copy of an MDP that is laid out for sweeps in place, and small enough to stay in the cache.

- Each state lists its distinct successors once. Staying put is solved in closed form:
  Q = (r + γ·Σ p·V(s')) / (1 − γ·p(stay)) has the same fixed point as Bellman's equation.
- States whose chances and rewards are the same are of one kind, and share their coefficients.
- States are renumbered outwards from the goals, which is the way that value flows.
"""

from typing import Any, NamedTuple

import numpy as np

from valuecraft.agents.fast.stages import by_stages
from valuecraft.world.arrays import Floats, Ints
from valuecraft.world.graph import NEVER, Graph, forest
from valuecraft.world.kernels import compiled, indices, run_on_every_state, unsigned
from valuecraft.world.mdp import MDP

INVALID = -1e300  # the Q of an action that can't be taken; finite, for the sake of fast arithmetic
BLOCK = 8  # states
HASH_BITS = 12
U: Any = np.uint64  # an unsigned index spares the test for a negative one


class Packed(NamedTuple):
    """The arrays are flat, and padded with endings to a whole number of blocks."""

    successors: Ints  # [state, slot]
    kinds: Ints  # [state]
    coefficients: Floats  # [kind, slot, action]: a weight for each slot, and then the reward
    actions: tuple[int, ...]  # these two give their lengths to the compiler
    slots: tuple[int, ...]


class Layout(NamedTuple):
    order: Ints  # [new number] → the MDP's own
    stranded: int  # how many come first, because they have no way to a goal
    spans: Ints  # [block]: how many steps outwards it covers, which is several in a corridor
    first_dependent: Ints  # [block] → where the list of the blocks that depend on it begins
    dependents: Ints


def pack(mdp: MDP, graph: Graph) -> tuple[Packed, Layout]:
    n, n_actions, n_outcomes = mdp.next_state.shape
    table = graph.successors
    slots = (0,) * _at_least(4, table.shape[1])
    arrays = mdp.probability, unsigned(mdp.next_state), mdp.reward, mdp.valid, table
    alike = np.empty(n, np.uint32)
    run_on_every_state(_classify, mdp, indices(n_actions), indices(n_outcomes), *arrays, alike)
    examples = np.flatnonzero(alike == np.arange(n, dtype=np.uint32))
    kinds = np.empty(n, np.uint32)
    kinds[examples] = np.arange(len(examples))
    kinds = kinds.take(alike)
    coefficients = _coefficients(mdp, examples, table[examples], len(slots))

    if mdp.stages is None:
        order, steps, stranded = _outwards(mdp, graph)
    else:
        (order, steps), stranded = by_stages(graph, kinds, coefficients), 0
    padded = -(-n // BLOCK) * BLOCK
    successors, new_kinds = np.zeros(padded * len(slots), np.uint32), np.empty(padded, np.uint32)
    new_kinds[n:] = len(examples)
    lists = compiled(_renumber)(
        order, table, kinds, *graph.predecessors, slots, successors, new_kinds
    )
    packed = Packed(
        successors, new_kinds, coefficients.ravel(), (0,) * coefficients.shape[2], slots
    )
    spans = np.abs(np.diff(steps[order[::BLOCK]], append=steps[order[-1]]))
    return packed, Layout(order, stranded, spans, *lists)


def _at_least(least: int, count: int) -> int:
    """A power of two: vectors come in those sizes, and each new size has to be compiled."""
    return max(least, 1 << (count - 1).bit_length())


def _outwards(mdp: MDP, graph: Graph) -> tuple[Ints, Ints, int]:
    """An order in which a state tends to come after those that it leads to, and their depths."""
    if mdp.goal.any():
        order, steps = graph.to_goal
    else:
        pay = np.where(mdp.valid, mdp.expected_reward, -np.inf).max(axis=1)
        order, steps = graph.search_back_from(pay == pay.max())
    # The rest depend on none of those, so they go first. Among them, a tree that is found later
    # is one that the earlier ones may lead to.
    rest, depths = forest(graph.predecessors, np.flatnonzero(steps == NEVER), large=True)
    tree = (depths[rest] == 0).cumsum()
    rest = rest[np.argsort(-tree, kind="stable")]
    return np.concatenate([rest, order]), np.maximum(steps, depths), len(rest)


def _coefficients(mdp: MDP, examples: Ints, successors: Ints, width: int) -> Floats:
    """[kind, slot, action], with one more kind for the padding."""
    p, to, valid = mdp.probability[examples], mdp.next_state[examples], mdp.valid[examples]
    p, moves = p * valid[:, :, None], to != examples[:, None, None]
    leaving = 1 - mdp.gamma + mdp.gamma * (p * moves).sum(axis=2)
    reward = (p * mdp.reward[examples]).sum(axis=2)
    valid = valid & ((leaving > 0) | (reward >= 0))  # at γ = 1, waiting for ever is worth 0 or −∞
    leaving[leaving == 0] = np.inf

    rows = np.zeros((len(examples) + 1, width + 1, _at_least(1, mdp.n_actions)))
    rows[:-1, -1] = np.where(valid.any(axis=1), INVALID, 0)[:, None]
    own = rows[:-1, :, : mdp.n_actions]
    own[:, -1] = np.where(valid, reward / leaving, own[:, -1])
    for slot, successor in enumerate(successors.T):
        leads_there = moves & (to == successor[:, None, None])
        own[:, slot] = mdp.gamma * (p * leads_there).sum(axis=2) / leaving
    return rows


def _classify(
    first: int,
    end: int,
    actions: Any,
    outcomes: Any,
    probability: Any,
    next_state: Any,
    reward: Any,
    valid: Any,
    successors: Any,
    alike: Any,
) -> None:
    """For each state, an example of its kind. A kind that is forgotten gets another example."""
    n, length = len(valid), 3 * len(actions) * len(outcomes)
    remembered = np.full(1 << HASH_BITS, -1, np.int32)
    descriptions, mine = np.empty(len(remembered) * length), np.empty(length)
    bits, slot_of = mine.view(np.uint64), np.zeros(n, np.int8)
    for state in range(first, end):
        for slot in range(successors.shape[1]):
            slot_of[successors[state, slot]] = slot
        slot_of[state] = -1
        for action in range(len(actions)):
            for outcome in range(len(outcomes)):
                where, place = (state, action, outcome), 3 * (action * len(outcomes) + outcome)
                p = probability[where] * valid[state, action]
                mine[place], mine[place + 1] = p, reward[where]
                mine[place + 2] = slot_of[next_state[where]] * (p > 0)

        mixed = U(0)
        for place in range(length):
            mixed += (bits[place] ^ bits[place] >> U(41)) * U((2 * place + 1) ** 3 * 2654435761)
        entry = mixed * U(0x9E3779B97F4A7C15) >> U(64 - HASH_BITS)
        theirs, differs = entry * U(length), remembered[entry] < 0
        for place in range(length):
            differs |= descriptions[theirs + U(place)] != mine[place]
        if differs:
            for place in range(length):
                descriptions[theirs + U(place)] = mine[place]
            remembered[entry] = state
        alike[state] = remembered[entry]


def _renumber(
    order: Any,
    table: Any,
    kinds: Any,
    first: Any,
    predecessors: Any,
    slots: Any,
    successors: Any,
    new_kinds: Any,
) -> Any:
    """Fills the last two. Returns the lists of the blocks that depend on each block."""
    n, width, blocks = len(order), len(slots), len(new_kinds) // BLOCK
    number = np.empty(n, np.uint32)
    for new in range(n):
        number[order[new]] = new
    starts, dependents = np.zeros(blocks + 1, np.uint32), np.empty(len(predecessors) + 1, np.uint32)
    listed_for, count = np.full(blocks, -1, np.int32), U(0)
    for new in range(U(n)):
        state, block = order[new], np.int32(new // U(BLOCK))
        new_kinds[new] = kinds[state]
        for slot in range(width):
            to = table[state, slot] if slot < table.shape[1] else state
            successors[new * U(width) + U(slot)] = number[to]
        for link in range(first[state], first[state + U(1)]):
            dependents[count] = other = number[predecessors[link]] // np.uint32(BLOCK)
            count += U(listed_for[other] != block)
            listed_for[other] = block
        starts[block + 1] = count
    return starts, dependents[:count]
