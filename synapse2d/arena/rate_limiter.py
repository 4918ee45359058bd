"""The rate limit and backoff for the yes/no service. The state persists across matches."""

import logging
from collections.abc import Callable
from http import HTTPStatus

from synapse2d.arena.service_client import API_KEY_VARIABLE, ServiceCall
from synapse2d.arena.text_budget import TextBudget

logger = logging.getLogger(__name__)

_MAX_CALLS_PER_WINDOW = 2
_WINDOW_SECONDS = 1.08  # one second, plus a margin for network jitter
_INITIAL_BACKOFF_SECONDS = 1.0
_MAX_BACKOFF_SECONDS = 16.0
_QUOTA_ERROR_CODE = "insufficient_quota"

_NOTICES_BY_STATUS: frozendict[int | None, str] = frozendict(
    {
        None: "The service cannot be reached, or takes too long.",
        200: "The service's answers cannot be read.",
        429: "The service is throttling us.",
        529: "The service is overloaded.",
    }
)


class RateLimiter:
    def __init__(self, clock: Callable[[], float]) -> None:
        self.clock = clock
        self.notice: str | None = None
        self.is_key_rejected = False  # also if its quota is used up
        self._text_budget = TextBudget(clock())
        self._recent_calls: list[ServiceCall] = []
        self._retry_time = float("-inf")
        self._backoff_seconds = _INITIAL_BACKOFF_SECONDS

    def count_available_calls(self) -> int:
        now = self.clock()
        self._recent_calls = [
            call
            for call in self._recent_calls
            if call.sent_time is None or now - call.sent_time < _WINDOW_SECONDS
        ]
        if self.is_key_rejected or now < self._retry_time:
            return 0
        return _MAX_CALLS_PER_WINDOW - len(self._recent_calls)

    def count_available_texts(self) -> int:
        return self._text_budget.count_available_texts(self.clock())

    def record_call(self, call: ServiceCall) -> None:
        self._text_budget.record_call(call, self.clock())
        self._recent_calls.append(call)

    def record_result(self, call: ServiceCall) -> None:
        """Update `notice` and the backoff from a finished `call`."""
        now = self.clock()
        if self.is_key_rejected:
            return
        self._text_budget.record_result(call, now)
        if call.error_code == _QUOTA_ERROR_CODE:
            self.is_key_rejected = True
            self.notice = f"The quota of the key in {API_KEY_VARIABLE} is used up, so no more calls are made."
        elif call.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            self.is_key_rejected = True
            self.notice = f"The service refused the key ({call.status}); check {API_KEY_VARIABLE}."
        elif call.probabilities is None:
            default_notice = f"The service answered with error {call.status}."
            self.notice = _NOTICES_BY_STATUS.get(call.status, default_notice)
            if call.retry_after_seconds is not None:
                self._retry_time = max(self._retry_time, now + call.retry_after_seconds)
            # A malformed 200 response does not indicate overload, and concurrent failures count once.
            elif call.status != HTTPStatus.OK and now >= self._retry_time:
                self._retry_time = now + self._backoff_seconds
                self._backoff_seconds = min(_MAX_BACKOFF_SECONDS, 2 * self._backoff_seconds)
            delay_seconds = max(0.0, self._retry_time - now)
            logger.info("Call failed with status %s; retrying in %.1f s", call.status, delay_seconds)
        elif now >= self._retry_time:
            self.notice = None
            self._backoff_seconds = _INITIAL_BACKOFF_SECONDS
