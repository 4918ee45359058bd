"""The cached response of one route, and the request that refreshes it."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from synapse2d.swarm.backoff import compute_backoff_seconds
from synapse2d.swarm.read_budget import Priority

_FIRST_RETRY_SECONDS = 10.0
_MAX_RETRY_SECONDS = 300.0


class Resource[T]:
    """Times are Clock times. A failed request keeps `value`, and delays the next one exponentially."""

    def __init__(self, path: str, parse_body: Callable[[bytes], T]) -> None:
        self.path = path
        self.parse_body = parse_body
        self.value: T | None = None
        self.read_time = -math.inf  # the start of the last successful request
        self.failure_count = 0  # consecutive
        self.is_in_flight = False
        self._retry_time = -math.inf

    @property
    def is_pending(self) -> bool:
        """Whether no request has finished yet."""
        return self.value is None and not self.failure_count

    def create_read(self, priority: Priority, due_time: float) -> Read:
        return Read(priority, max(due_time, self._retry_time), self)

    def store_value(self, value: T, start_time: float) -> None:
        self.value = value
        self.read_time = start_time
        self.failure_count = 0

    def record_failure(self, now: float) -> None:
        self.failure_count += 1
        delay_seconds = compute_backoff_seconds(self.failure_count, _FIRST_RETRY_SECONDS, _MAX_RETRY_SECONDS)
        self._retry_time = now + delay_seconds


class Read(NamedTuple):
    priority: Priority
    due_time: float
    resource: Resource[Any]
