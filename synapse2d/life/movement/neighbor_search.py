"""Fixed-radius neighbor search on the ground plane."""

import numpy as np
from numpy.typing import NDArray

type Rows = NDArray[np.intp]

_STRIP_KEY_STRIDE = 4096.0  # must exceed the width of the map


def find_neighbor_pairs(positions: NDArray[np.complex128], radius: float) -> tuple[Rows, Rows]:
    """Return the indices of each pair of `positions` closer than `radius`, once per pair.

    The positions are sorted by horizontal strip of height `radius`, then by x. The candidates for each are
    two ranges of that order: the following points in its strip, and the nearby points in the next strip.
    """
    keys = np.floor(positions.imag / radius) * _STRIP_KEY_STRIDE + positions.real
    order = np.argsort(keys)
    keys, positions = keys[order], positions[order]
    indices = np.arange(len(positions))
    range_starts = np.concatenate([indices + 1, np.searchsorted(keys, keys + (_STRIP_KEY_STRIDE - radius))])
    range_ends = np.searchsorted(keys, np.concatenate([keys + radius, keys + (_STRIP_KEY_STRIDE + radius)]))
    counts = range_ends - range_starts
    first = np.repeat(np.concatenate([indices, indices]), counts)
    second = np.arange(len(first)) + np.repeat(range_starts - (counts.cumsum() - counts), counts)
    matches = np.flatnonzero(np.abs(positions[first] - positions[second]) < radius)
    return order[first[matches]], order[second[matches]]
