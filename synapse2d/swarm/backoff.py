"""Exponential backoff after failed requests."""

_MAX_EXPONENT = 10


def compute_backoff_seconds(failure_count: int, first_seconds: float, max_seconds: float) -> float:
    """Return `first_seconds`, doubled for each consecutive failure after the first, up to `max_seconds`."""
    return min(first_seconds * 2 ** min(failure_count - 1, _MAX_EXPONENT), max_seconds)
