"""A cache that belongs to its owner, and goes when that does."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


class Cache:
    """`cache(function)(arguments)` remembers the last results. Most arguments go by identity."""

    def __init__(self) -> None:
        self._functions: dict[Any, Any] = {}

    def __call__(self, function: Function, keep: int = 1) -> Function:
        if function not in self._functions:
            self._functions[function] = lru_cache(keep)(function)
        return self._functions[function]
