"""Pairs the two reports of one step, its event and its seat's counter, so that it is announced once."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

_MAX_EVENT_DELAY_MS = 90_000  # by which an event's `at` may follow the poll that showed its counter


@dataclass(slots=True)
class _CounterReport:
    timestamp_ms: int
    count: int  # steps whose event has not arrived
    unclaimed_count: int  # of those, the steps not yet paired with an event that names no seat


@dataclass(slots=True)
class _SeatReports:
    """The unmatched reports of one seat, oldest first."""

    event_timestamps_ms: list[int] = field(default_factory=list)
    counter_reports: list[_CounterReport] = field(default_factory=list)


class ReportMatcher:
    """Holds the unmatched reports of one kind of change. Token ID None is for events that name no seat."""

    def __init__(self, max_lag_ms: int) -> None:
        self._max_lag_ms = max_lag_ms
        self._reports: defaultdict[int | None, _SeatReports] = defaultdict(_SeatReports)

    def add_event(self, token_id: int | None, timestamp_ms: int) -> None:
        self._reports[token_id].event_timestamps_ms.append(timestamp_ms)

    def match_event(self, token_id: int | None, event_ms: int, *, has_increase: bool) -> bool:
        """Return whether a counter has reported the event. If `has_increase`, this poll's may be its own."""
        min_timestamp_ms = event_ms if has_increase else event_ms - _MAX_EVENT_DELAY_MS
        seats = self._reports.values() if token_id is None else [self._reports[token_id]]
        for report in (report for seat in seats for report in seat.counter_reports):
            if report.timestamp_ms < min_timestamp_ms:
                continue
            # The seat of such an event is a guess, so `count` remains for the seat's own event.
            if token_id is None and report.unclaimed_count:
                report.unclaimed_count -= 1
                return True
            if token_id is not None and report.count:
                report.count -= 1
                report.unclaimed_count = min(report.unclaimed_count, report.count)
                return True
        return False

    def match_increase(self, token_id: int, increase: int, timestamp_ms: int) -> int:
        """Record a counter's `increase`, and return the number of its steps that no event has reported."""
        count = self._consume_events(token_id, increase)
        unreported_count = self._consume_events(None, count)
        if count:
            report = _CounterReport(timestamp_ms, count, unreported_count)
            self._reports[token_id].counter_reports.append(report)
        return unreported_count

    def expire_reports(self, now_ms: int, is_counter_current: Callable[[int | None], bool]) -> None:
        """Drop the reports older than `max_lag_ms`. An event waits while its counter is not current."""

        def is_recent(timestamp_ms: int) -> bool:
            return abs(now_ms - timestamp_ms) <= self._max_lag_ms

        for token_id, reports in list(self._reports.items()):
            reports.counter_reports = [
                report for report in reports.counter_reports if is_recent(report.timestamp_ms)
            ]
            if is_counter_current(token_id):
                reports.event_timestamps_ms = list(filter(is_recent, reports.event_timestamps_ms))
            if not (reports.event_timestamps_ms or reports.counter_reports):
                del self._reports[token_id]

    def _consume_events(self, token_id: int | None, count: int) -> int:
        """Remove up to `count` of the oldest events, and return the remainder of `count`."""
        reports = self._reports[token_id]
        consumed_count = min(count, len(reports.event_timestamps_ms))
        del reports.event_timestamps_ms[:consumed_count]
        return count - consumed_count
