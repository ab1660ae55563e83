"""The arrays of an MDP, from a table in the form of Gymnasium's toy-text environments."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import isfinite
from numbers import Integral, Real
from reprlib import repr as short
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from valuecraft.world.arrays import Floats
from valuecraft.world.errors import InputError

Table: TypeAlias = Mapping[int, Any] | Sequence[Any]

SLACK = 1e-6  # in a sum of chances; enough for float32
LARGEST_REWARD = 1e100  # so that no sum of them can overflow
MOST_ENTRIES = 100_000_000  # states × actions × the most outcomes of any


def read_table(table: Table, gamma: float, start: int | ArrayLike) -> dict[str, Any]:
    if not (isinstance(gamma, Real) and 0 <= gamma <= 1):
        raise InputError(f"gamma can't be {short(gamma)}. Give a number from 0 to 1.")
    rows = list(_outcomes(table))
    if not rows:
        raise InputError("The table has no actions. P[state][action] is a list of outcomes.")
    state, action, outcome, probability, to, reward, done = map(np.array, zip(*rows, strict=True))

    # An ending is a success if it pays more than 0, or if no other ending pays more.
    ends = done & (probability > 0)
    starts = _start_chances(start, len(table))
    is_entered = starts > 0
    is_entered[to[~done & (probability > 0)]] = True
    # toy-text has rows for states where it is already over. No episode ever ends by those.
    is_idle = (to == state) & (reward == 0) & ~is_entered[state]
    wins = ends & ((reward > 0) | (reward == reward[ends & ~is_idle].max(initial=-np.inf)))
    lost = len(table)
    won = lost + bool((ends & ~wins).any())
    shape = won + bool(wins.any()), int(action.max()) + 1, int(outcome.max()) + 1
    if shape[0] * shape[1] * shape[2] > MOST_ENTRIES:
        size = "{:,} states × {:,} actions × {:,} outcomes".format(*shape)
        raise InputError(f"The table is too large: {size} is over {MOST_ENTRIES:,}.")

    def spread(column: Any, dtype: type) -> Any:
        array: Any = np.zeros(shape, dtype)
        array[state, action, outcome] = column
        return array

    chances = spread(probability, float)
    sums = chances.sum(axis=2, keepdims=True)
    starts = np.pad(starts, (0, shape[0] - len(table)))
    return {
        "probability": chances / np.where(sums > 0, sums, 1),
        "next_state": spread(np.select([wins, ends], [won, lost], to), np.int32),
        "reward": spread(reward, float),
        "valid": sums[:, :, 0] > 0,
        "goal": np.arange(shape[0]) == won,
        "gamma": float(gamma),
        "start": int(starts.argmax()),
        "starts": None if starts.max() == 1 else starts,
    }


def _outcomes(table: Table) -> Iterator[tuple[int, int, int, float, int, float, bool]]:
    for state, actions in _numbered(table, "P"):
        if state >= len(table):
            raise InputError(f"P[{state}] is out of range: {_range_of(table)}, with none left out.")
        for action, outcomes in _numbered(actions, f"P[{state}]"):
            place, total = f"P[{state}][{action}]", 0.0
            for number, outcome in _numbered(outcomes, place):
                checked = _outcome(outcome, f"{place}[{number}]", table)
                total += checked[0]
                yield state, action, number, *checked
            if abs(total - 1) > SLACK:
                mend = "" if total else " Leave out an action that can't be taken."
                raise InputError(f"{place}: the chances sum to {total:.9g}, and must to 1.{mend}")


def _numbered(entries: Any, place: str) -> Iterable[tuple[int, Any]]:
    if isinstance(entries, Mapping):
        for key in entries:
            if not (isinstance(key, Integral) and 0 <= int(key) < MOST_ENTRIES):
                raise InputError(f"{place}[{short(key)}]: states and actions are numbered from 0.")
        return entries.items()
    if isinstance(entries, list | tuple) or np.ndim(entries):
        return enumerate(entries)
    form = "P[state][action] = [(probability, next state, reward, done), ...]"
    raise InputError(f"{place} is {short(entries)}, and should be a dict or a list: {form}")


def _outcome(outcome: Any, place: str, table: Table) -> tuple[float, int, float, bool]:
    try:
        probability, to, reward, done = outcome
        finite = isfinite(probability) and isfinite(to) and isfinite(reward) and done in (0, 1)
    except (TypeError, ValueError, OverflowError):
        finite = False
    if not finite:
        form = "(probability, next state, reward, done): three finite numbers, then True or False"
        raise InputError(f"{place} is {short(outcome)}, and should be {form}.")
    probability, reward = float(probability), float(reward)
    if not 0 <= probability <= 1 + SLACK:
        raise InputError(f"{place}: the probability is {probability}, and must be from 0 to 1.")
    if abs(reward) > LARGEST_REWARD:
        raise InputError(f"{place}: the reward {reward:g} is beyond ±{LARGEST_REWARD:g}.")
    if not 0 <= to < len(table) or to % 1:
        raise InputError(f"{place}: the next state {to} is out of range: {_range_of(table)}.")
    return probability, int(to), reward, bool(done)


def _range_of(table: Table) -> str:
    return f"the states are 0 to {len(table) - 1}"


def _start_chances(start: int | ArrayLike, n_states: int) -> Floats:
    given = np.asarray(start)
    if given.shape == () and given.dtype.kind in "iu" and 0 <= given < n_states:
        return np.eye(1, n_states, int(given))[0]
    is_a_list = given.shape == (n_states,) and given.dtype.kind in "iuf"
    if is_a_list and given.min() >= 0 and abs(given.sum(dtype=float) - 1) <= SLACK:
        return given.astype(float) / given.sum(dtype=float)
    raise InputError(
        f"start can't be {short(start)}. Give a state from 0 to {n_states - 1}, "
        f"or {n_states} chances that sum to 1."
    )
