"""Cyclic selection within a sequence."""

from collections.abc import Sequence


def get_adjacent_item[T](items: Sequence[T], current: T | None, step: int = 1) -> T:
    """Return the item after `current` if `step` is 1, or before it if `step` is -1, wrapping around.

    If `current` is not in `items`, return the first item, or the last if `step` is -1.
    """
    index = items.index(current) + step if current in items else min(step, 0)
    return items[index % len(items)]
