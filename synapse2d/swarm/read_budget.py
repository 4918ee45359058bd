"""Divides the request rate between the polls, the watched seats and the player.

Polls are counted and never delayed. At the shortest poll interval they add at most 14 requests to
_MAX_TOTAL_COUNT, so a minute holds fewer than 90 of the 120 requests that the service allows.
"""

from collections import deque
from enum import IntEnum

from synapse2d.swarm.client import ApiClient
from synapse2d.swarm.clock import Clock

_WINDOW_SECONDS = 60
_MAX_TOTAL_COUNT = 68
_MAX_ROUTINE_COUNT = 36
_MAX_WATCH_COUNT = 50  # all requests for the watched seats
_RESERVED_COUNT_PER_SEAT = 4
_MAX_RESERVED_COUNT = 28


class Priority(IntEnum):
    CONFIRMATION = 0  # the second read of a watched seat whose health has changed
    URGENT = 1  # a watched seat that is suspicious, or the reason of its problem
    INTERACTIVE = 2  # data that a panel is displaying
    ROUTINE = 3  # a watched seat's periodic check


class ReadBudget:
    def __init__(self, client: ApiClient, clock: Clock) -> None:
        self.watched_seat_count = 0
        self._client = client
        self._clock = clock
        self._watch_times: deque[float] = deque(maxlen=_MAX_WATCH_COUNT)

    def has_capacity(self, priority: Priority) -> bool:
        if self._client.get_retry_delay():
            return False
        window_start = self._clock.now() - _WINDOW_SECONDS
        watch_count = sum(request_time > window_start for request_time in self._watch_times.copy())
        available_count = _MAX_TOTAL_COUNT - self._client.count_requests_in_last_minute()
        if priority == Priority.INTERACTIVE:
            reserved_count = min(_RESERVED_COUNT_PER_SEAT * self.watched_seat_count, _MAX_RESERVED_COUNT)
            return available_count > max(0, reserved_count - watch_count)
        max_watch_count = _MAX_ROUTINE_COUNT if priority == Priority.ROUTINE else _MAX_WATCH_COUNT
        return available_count > 0 and watch_count < max_watch_count

    def record_request(self, priority: Priority) -> None:
        if priority != Priority.INTERACTIVE:
            self._watch_times.append(self._clock.now())
