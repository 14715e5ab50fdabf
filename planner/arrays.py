"""NumPy array types, and operations on groups of their elements."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


def group_max(groups: Ints, values: Floats, size: int) -> Floats:
    """The largest of the non-negative `values` in each group."""
    largest = np.zeros(size)
    np.maximum.at(largest, groups, values)
    return largest


def varies_within_group(groups: Ints, values: Ints) -> Mask:
    """True for at least one member of every group whose values are not all alike."""
    sample = np.empty(groups.max() + 1, dtype=np.int64)
    sample[groups] = values
    differs: Mask = sample[groups] != values
    return differs
