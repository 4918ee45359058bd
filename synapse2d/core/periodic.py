"""Rates that repeat exactly within a loop."""

import numpy as np
from numpy.typing import NDArray


def quantize_rate_to_period(
    rate_hz: NDArray[np.floating] | float, period_seconds: float | None
) -> NDArray[np.floating]:
    """Return the nearest rate with a whole number of cycles per period; unchanged if there is no period."""
    rate_hz = np.asarray(rate_hz, np.float64)
    if period_seconds is None:
        return rate_hz
    return np.maximum(1, np.round(rate_hz * period_seconds)) / period_seconds
