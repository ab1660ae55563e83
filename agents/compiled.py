"""Kernels are plain Python functions. numba compiles them, when a job repays its start-up."""

from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from typing import TypeVar, cast

Kernel = TypeVar("Kernel", bound=Callable[..., object])


@cache
def available() -> bool:
    """numba has no wheel for Intel Macs on the newest Python."""
    return find_spec("numba") is not None


def compiled(kernel: Kernel) -> Kernel:
    """The machine code is kept on disk, and runs without holding up other threads."""
    return cast(Kernel, _compile(kernel))


@cache
def _compile(kernel: Callable[..., object]) -> object:
    import numba

    return numba.njit(cache=True, nogil=True, fastmath={"contract", "nnan", "nsz"})(kernel)
