"""Length and resampling of polylines whose points are complex numbers, x + yj."""

import numpy as np
from numpy.typing import NDArray

type Polyline = NDArray[np.complex128]


def measure_length(polyline: Polyline) -> float:
    return float(np.abs(polyline[1:] - polyline[:-1]).sum())


def measure_cumulative_lengths(polyline: Polyline) -> NDArray[np.float64]:
    """Return the arc length from the first point to each point."""
    return np.concatenate([[0], np.abs(polyline[1:] - polyline[:-1]).cumsum()])


def resample_polyline(polyline: Polyline, point_count: int) -> Polyline:
    """Return `point_count` points evenly spaced by arc length, including both end points."""
    arc_lengths = measure_cumulative_lengths(polyline)
    spacing = arc_lengths[-1] / (point_count - 1)
    return np.interp(np.arange(point_count) * spacing, arc_lengths, polyline)
