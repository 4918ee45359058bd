"""Compares two mappings that differ in few entries, without a loop in Python."""

import operator
from collections.abc import Callable, Mapping
from itertools import compress


def list_changed_keys[K, V](
    previous: Mapping[K, V],
    current: Mapping[K, V],
    is_different: Callable[[V | None, V | None], bool] = operator.is_not,
) -> list[K]:
    """Return the keys that were added or removed, or whose value `is_different`."""
    if list(previous) == list(current):
        return list(compress(current, map(is_different, previous.values(), current.values(), strict=True)))
    return [key for key in {**current, **previous} if is_different(previous.get(key), current.get(key))]
