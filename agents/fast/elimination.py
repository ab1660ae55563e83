"""A chain's sums, solved directly, however long its episodes last.

Take the states out a group at a time, sending whoever went into the group to wherever it led. The
chance of leaving a state is found by adding, never as 1 − the chance of staying (the method of
Grassmann, Taksar and Heyman). So even a chance of 1e-100 keeps its digits.

The groups come from nested dissection: cut the graph in two, take out each half, and then the cut.
"""

from collections import defaultdict
from contextlib import suppress

import numpy as np

from valuecraft.world.arrays import Floats, Ints
from valuecraft.world.graph import Links, forest
from valuecraft.world.kernels import is_large
from valuecraft.world.mdp import MDP

UNCUT = 64  # states; cutting a smaller piece costs more than it saves
WIDEST_CUT = 4000  # a graph that needs a wider one would fill the memory
HUB = 64  # links; a state with more, such as a start that all return to, would spoil every cut
LONGEST = 1e290  # steps; floating point can't tell a longer episode from an endless one
MOST_VISITS = 1000  # a group that is left sooner than this loses no digits that matter


def elimination_groups(chain: MDP) -> Ints | None:
    """For each state but the two endings, when to take it out. None if it can't be afforded."""
    size = chain.n_states - 2
    if size <= 2 * UNCUT:
        return np.zeros(size, int)
    tails, heads, _ = links_of(chain)
    links = Links.of(np.append(tails, heads), np.append(heads, tails), size)
    degrees = np.diff(links.first)
    is_hub = degrees > max(HUB, 10 * np.median(degrees))
    group, groups = np.zeros(size, int), 1  # counted from the last to be taken out
    parent = np.zeros(size, int)
    left: Ints = np.flatnonzero(~is_hub)
    while len(left):
        # Each search starts where the last one ended, which is at an edge of its piece.
        left, steps = forest(links, left[::-1], is_large(chain))
        steps = steps[left]
        starts = np.flatnonzero(steps == 0)
        sizes = np.diff(starts, append=len(left))
        piece = np.repeat(np.arange(len(starts)), sizes)
        is_small = sizes <= UNCUT
        goes = is_small[piece] | (steps == steps[starts + sizes // 2][piece])
        labels = np.arange(len(starts))
        labels[is_small] = len(starts) + _batches(parent[left[starts[is_small]]], sizes[is_small])
        group[left[goes]], parent[left] = groups + labels[piece[goes]], piece
        groups, left = groups + 2 * len(starts), left[~goes]
        if np.bincount(labels[piece[goes]]).max() > WIDEST_CUT:
            return None
    return np.unique(-group, return_inverse=True)[1] if is_hub.sum() <= WIDEST_CUT else None


def _batches(parents: Ints, sizes: Ints) -> Ints:
    """Small pieces that were cut from the same one go together, a few dozen states at a time."""
    order = np.argsort(parents, kind="stable")
    is_first = np.diff(parents[order], prepend=-1) != 0
    is_first |= np.diff(sizes[order].cumsum() // UNCUT, prepend=0) != 0
    batches = np.empty(len(order), int)
    batches[order] = is_first.cumsum() - 1
    return batches


def links_of(chain: MDP) -> tuple[Ints, Ints, Floats]:
    """The moves from one state to another that is no ending, and their chances."""
    size = chain.n_states - 2
    to, chances = chain.next_state[:size, 0], chain.probability[:size, 0]
    is_link = (chances > 0) & (to < size) & (to != np.arange(size)[:, None])
    return np.nonzero(is_link)[0], to[is_link], chances[is_link]


def own_columns(chain: MDP, rewards: Floats, leak: float) -> Floats:
    """For each state: the chance that the next step is the last, and then its rewards."""
    size = chain.n_states - 2
    ending = chain.expect(chain.next_state >= size)[:size]
    return np.hstack([leak + chain.gamma * ending, rewards[:size]])


def eliminate(chain: MDP, groups: Ints, rewards: Floats, leak: float) -> Floats:
    """The sums of rewards [state, kind]. The `leak` is 1 − γ, however small."""
    size = len(groups)
    order = np.argsort(groups, kind="stable")
    rank = np.argsort(order)
    tails, heads, chances = links_of(chain)
    tails, heads, chances = rank[tails], rank[heads], chain.gamma * chances
    own = own_columns(chain, rewards, leak)[order]
    extra, groups = own.shape[1], groups[order]

    earlier = np.minimum(tails, heads)  # a link is dealt with when the first of its ends goes
    by_end = np.argsort(earlier, kind="stable")
    tails, heads, chances = tails[by_end], heads[by_end], chances[by_end]
    bounds = np.append(0, np.bincount(groups).cumsum())
    link_bounds = np.searchsorted(earlier[by_end], bounds).tolist()

    passed_on: dict[int, list[tuple[Ints, Floats]]] = defaultdict(list)
    taken_out, place = [], np.empty(size, int)
    for group, (first, end) in enumerate(zip(bounds.tolist(), bounds[1:].tolist(), strict=False)):
        links, inherited = slice(*link_bounds[group : group + 2]), passed_on.pop(group, [])
        touched = [np.arange(first, end), tails[links], heads[links], *(s for s, _ in inherited)]
        states, count = np.unique(np.concatenate(touched)), end - first
        place[states], width = np.arange(len(states)), len(states) + extra
        cells = place[tails[links]] * width + place[heads[links]]
        table = np.bincount(cells, chances[links], len(states) * width).astype(float, copy=False)
        for theirs, flows in inherited:
            columns = np.concatenate([place[theirs], np.arange(width - extra, width)])
            table[(place[theirs][:, None] * width + columns).ravel()] += flows.ravel()
        table = table.reshape(len(states), width)
        table[:count, -extra:] += own[first:end]

        exits, beyond = _exits(table[:count], kinds=extra - 1), states[count:]
        taken_out.append((first, end, beyond, exits))
        if len(beyond):
            flows = table[count:, count:] + table[count:, :count] @ exits
            passed_on[groups[beyond[0]]].append((beyond, flows))

    sums = np.zeros((size, extra - 1))
    for first, end, beyond, exits in reversed(taken_out):
        sums[first:end] = exits[:, : len(beyond)] @ sums[beyond] + exits[:, len(beyond) + 1 :]
    return np.pad(sums[rank], ((0, 2), (0, 0)))


def _exits(table: Floats, kinds: int) -> Floats:
    """For each state of a group: the chance of each way out, and the rewards collected before it.

    The table's columns are the group's own states, the ways out, and then the kinds of reward.
    """
    count = len(table)
    inside, outside = table[:, :count].copy(), table[:, count:]
    np.fill_diagonal(inside, 0)
    leaving = inside.sum(axis=1, keepdims=True) + outside[:, :-kinds].sum(axis=1, keepdims=True)
    leaving = np.maximum(leaving, 1 / LONGEST)
    at_once = np.clip(outside, -LONGEST * leaving, LONGEST * leaving) / leaving
    if count == 1:
        return at_once
    # LAPACK subtracts, which is harmless if the group is soon left. Transposed, it swaps no rows.
    with suppress(np.linalg.LinAlgError):
        visits = np.linalg.inv((np.eye(count) - inside / leaving).T).T
        if visits.min() >= 0 and visits.sum(axis=1).max() < MOST_VISITS:
            exits = visits @ at_once
            return exits / np.maximum(exits[:, :-kinds].sum(axis=1, keepdims=True), 0.999)
    half = count // 2
    early = _exits(table[:half], kinds)
    late = _exits(table[half:, half:] + table[half:, :half] @ early, kinds)
    return np.vstack([early[:, : count - half] @ late + early[:, count - half :], late])
