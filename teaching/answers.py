"""Calling a student's function, and reading its answer in whatever container it comes."""

from collections.abc import Callable, Iterable, Mapping, Set
from decimal import Decimal
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np

SPARE = 10  # items read beyond one for each state: enough to show that there are too many


def answer_of(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    n_states = getattr(arguments[0], "n_states", 0)  # 0 where the answer is a single number
    answer = _plain(_call(function, arguments), n_states)
    if n_states != 1:
        answer = _unwrapped(answer)
    if isinstance(answer, list):
        return [_unwrapped(item) for item in answer]
    return answer


def _call(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """Lists come as lists; but to code that takes them for arrays, as arrays."""
    arrays = [np.array(each) if isinstance(each, list) else each for each in arguments]
    try:
        return function(*arguments)
    except (TypeError, AttributeError) as with_lists:
        try:
            return function(*arrays)
        except Exception:
            if "list" in str(with_lists):  # so it did want arrays, and this is its real fault
                raise
            raise with_lists from None


def _plain(answer: Any, n_states: int, depth: int = 0) -> Any:
    """Numbers and lists of them, however they came. Anything else is only named."""
    if isinstance(answer, np.ndarray | np.generic):
        answer = answer.tolist()
    if answer is None:
        return None
    if isinstance(answer, Real | Decimal):
        return float(answer)
    if isinstance(answer, Mapping) and n_states and all(key in range(n_states) for key in answer):
        answer = [answer.get(state, 0) for state in range(n_states)]
    if isinstance(answer, Iterable) and not isinstance(answer, str | Mapping | Set) and depth < 2:
        return [_plain(item, n_states, depth + 1) for item in islice(answer, n_states + SPARE)]
    return f"<{type(answer).__name__}>"


def _unwrapped(answer: Any) -> Any:
    """A column's items, and a row, each come inside a list of one."""
    while isinstance(answer, list) and len(answer) == 1:
        [answer] = answer
    return answer
