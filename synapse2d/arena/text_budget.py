"""Paces the texts sent to the yes/no service, which counts each text of a batch as one request."""

from collections import deque
from http import HTTPStatus

from synapse2d.arena.service_client import ServiceCall

_TEST_KEY_LIMIT = 30  # texts per window
_PRODUCTION_LIMIT = 1_000
_WINDOW_SECONDS = 61.0  # one minute, plus a margin for network jitter
_BURST_SECONDS = 1.5  # the unused budget that can accumulate
_MIN_BURST_TEXT_COUNT = 4
_PROBE_TEXT_COUNT = 8  # per round, until the service has answered more texts than a test key allows
_RECOVERY_SECONDS = 120.0  # without a 429, after which a reduced limit doubles


class TextBudget:
    """A token bucket within a sliding window. A 429 reduces the limit to the texts that were not rejected."""

    def __init__(self, now: float) -> None:
        self._limit = _PRODUCTION_LIMIT
        self._is_probing = True
        self._token_count = float(_PROBE_TEXT_COUNT)
        self._refill_time = now
        self._limit_change_time = now
        self._calls: deque[tuple[float, ServiceCall]] = deque()  # of the window, with their start times

    def count_available_texts(self, now: float) -> int:
        while self._calls and now - self._calls[0][0] >= _WINDOW_SECONDS:
            self._calls.popleft()
        if now - self._limit_change_time >= _RECOVERY_SECONDS:
            self._limit = min(2 * self._limit, _PRODUCTION_LIMIT)
            self._limit_change_time = now
        texts_per_second = self._limit / _WINDOW_SECONDS
        capacity = max(_MIN_BURST_TEXT_COUNT, texts_per_second * _BURST_SECONDS)
        if self._is_probing:
            capacity = min(capacity, _PROBE_TEXT_COUNT)
        self._token_count = min(capacity, self._token_count + (now - self._refill_time) * texts_per_second)
        self._refill_time = now
        return min(int(self._token_count), self._limit - self._count_window_texts())

    def record_call(self, call: ServiceCall, now: float) -> None:
        self._calls.append((now, call))
        self._token_count -= len(call.texts)

    def record_result(self, call: ServiceCall, now: float) -> None:
        text_count = self._count_window_texts()
        if call.status == HTTPStatus.TOO_MANY_REQUESTS:
            # Within _TEST_KEY_LIMIT, the cause of a 429 is not this client's rate.
            if text_count + len(call.texts) > _TEST_KEY_LIMIT:
                self._limit = min(self._limit, max(_TEST_KEY_LIMIT, text_count))
                self._limit_change_time = now
        elif call.probabilities is not None and text_count > _TEST_KEY_LIMIT + _PROBE_TEXT_COUNT:
            self._is_probing = False

    def _count_window_texts(self) -> int:
        return sum(len(call.texts) for _, call in self._calls if call.status != HTTPStatus.TOO_MANY_REQUESTS)
