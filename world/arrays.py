"""Short names for numpy's array types."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Bools: TypeAlias = NDArray[np.bool_]
Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]


def freeze(record: object) -> None:
    """Make every array that a dataclass holds read-only."""
    for field in vars(record).values():
        if isinstance(field, np.ndarray):
            field.flags.writeable = False
