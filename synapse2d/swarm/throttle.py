"""Throttling of long loops on background threads."""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

# Wraps the iterable of a long loop. The builtin `iter` applies no throttling.
type Throttle = Callable[[Iterable[Any]], Iterator[Any]]

_ITEMS_PER_SLEEP = 50
_SLEEP_SECONDS = 0.001


def throttle_iteration[T](items: Iterable[T]) -> Iterator[T]:
    """Yield `items`, releasing the GIL periodically. Otherwise each GL call waits 5 ms to reacquire it."""
    for item_count, item in enumerate(items, 1):
        yield item
        if item_count % _ITEMS_PER_SLEEP == 0:
            time.sleep(_SLEEP_SECONDS)
