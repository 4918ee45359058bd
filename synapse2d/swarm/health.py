"""Derives a seat's health state, and the sentence that describes it, from the service's evidence."""

from collections.abc import Sequence
from itertools import takewhile

from synapse2d.swarm.failure_reasons import describe_failure
from synapse2d.swarm.model import RESULTS
from synapse2d.swarm.report_model import Health, Standing, WorkerStatus, WorkRecord
from synapse2d.swarm.text import (
    DAY_MS,
    HOUR_MS,
    MINUTE_MS,
    ago,
    format_utc_time,
    plain_text,
)

FAILING_CONSECUTIVE_COUNT = 2
JUDGED_WINDOW_SIZE = 5
FAILING_COUNT_IN_WINDOW = 3
_MAX_REASON_LENGTH = 100


def evaluate_health(
    standing: Standing | None, worker: WorkerStatus | None, work: Sequence[WorkRecord], now_ms: int
) -> Health:
    """Return the first state that applies at `now_ms`, on the service's clock. `work` is newest first.

    `worker` can prove a pause and nothing else: a row in /workers does not show that a seat is healthy.
    """
    if standing and (not standing.is_connected or standing.is_stale):
        return _describe_disconnection(standing, now_ms)
    judged_work = [record for record in work if record.status in RESULTS][:JUDGED_WINDOW_SIZE]
    reason = _find_latest_reason(standing, judged_work)
    if standing and standing.paused_by_owner_ms is not None:
        since_ms: int | None = standing.paused_by_owner_ms
        return Health("paused", f"Paused by its owner{_format_since(since_ms, now_ms)}.", since_ms)
    for source in (standing, worker):
        if source and source.paused_until_ms is not None and source.paused_until_ms > now_ms:
            count = source.consecutive_failure_count
            cause = f" after {count} failures in a row" if count > 1 else ""
            sentence = f"Paused{_format_until(source.paused_until_ms, now_ms)}{cause}{_format_reason(reason)}"
            since_ms = standing.last_failed_ms if standing else None
            return Health("paused", sentence, since_ms, source.paused_until_ms, reason)
    if standing is None:
        return Health()
    if not standing.is_accepting_work:
        checked_time = _format_time(
            now_ms if standing.timestamp_ms is None else standing.timestamp_ms, now_ms
        )
        return Health(
            "not_accepting", f"Connected, but its worker is not accepting work as of {checked_time}."
        )
    if (until_ms := standing.probation_until_ms) is not None and until_ms > now_ms:
        sentence = f"On probation for contract work{_format_until(until_ms, now_ms)}{_format_reason(reason)}"
        return Health("probation", sentence, None, until_ms, reason)
    return _evaluate_results(standing, judged_work, reason, now_ms)


def _describe_disconnection(standing: Standing, now_ms: int) -> Health:
    since = _format_since(standing.last_seen_ms, now_ms)
    if standing.is_connected:
        sentence = f"Disconnected: its worker has sent no heartbeat{since}."
    elif standing.last_seen_ms is None:
        sentence = "Disconnected: no worker is connected for this seat."
    else:
        # Without a heartbeat the time is that of the last connection, which precedes the disconnection.
        last_seen_ms = standing.last_seen_ms
        sentence = (
            f"Disconnected: last seen at {_format_time(last_seen_ms, now_ms)} ({ago(last_seen_ms, now_ms)})."
        )
    return Health("disconnected", sentence, standing.last_seen_ms)


def _evaluate_results(
    standing: Standing, judged_work: Sequence[WorkRecord], reason: str | None, now_ms: int
) -> Health:
    count = standing.consecutive_failure_count
    unaccepted_work = [record for record in judged_work if record.status != "accepted"]
    if count >= FAILING_CONSECUTIVE_COUNT:
        streak = list(takewhile(lambda record: record.status != "accepted", judged_work))
        since_ms = streak[count - 1].timestamp_ms if len(streak) >= count else None
        summary = f"{count} failures in a row"
        if len(streak) > count:  # the service's counter omits some results, which the result marks show
            since_ms, summary = streak[-1].timestamp_ms, f"its last {len(streak)} results not accepted"
        if since_ms is None and standing.last_failed_ms is not None:
            summary += f", the last {ago(standing.last_failed_ms, now_ms)}"
    elif len(unaccepted_work) >= FAILING_COUNT_IN_WINDOW:
        since_ms = unaccepted_work[-1].timestamp_ms
        summary = f"{len(unaccepted_work)} of its last {len(judged_work)} results not accepted"
    else:
        return Health("ok", "Connected and accepting work.")
    sentence = f"Failing{_format_since(since_ms, now_ms)}, with {summary}{_format_reason(reason)}"
    return Health("failing", sentence, since_ms, None, reason)


def _find_latest_reason(standing: Standing | None, judged_work: Sequence[WorkRecord]) -> str | None:
    """Return None if the newest failure has no reason yet, because an older reason may not apply."""
    failures = [(record.timestamp_ms, record.reason) for record in judged_work if record.status != "accepted"]
    if standing:
        failures += [
            (item.timestamp_ms, describe_failure(item.reason_code)) for item in standing.recent_failures
        ]
    newest_ms = max((timestamp_ms for timestamp_ms, _ in failures), default=0)
    # Two routes can give one failure different timestamps.
    reasons = [item for item in failures if item[1] and newest_ms - item[0] < MINUTE_MS]
    return plain_text(max(reasons)[1] or "", _MAX_REASON_LENGTH) if reasons else None


def _format_reason(reason: str | None) -> str:
    return f": {reason.rstrip('.')}." if reason else "."


def _format_time(timestamp_ms: int, now_ms: int) -> str:
    pattern = "%H:%M UTC" if timestamp_ms // DAY_MS == now_ms // DAY_MS else "%Y-%m-%d %H:%M UTC"
    return format_utc_time(timestamp_ms, pattern)


def _format_since(since_ms: int | None, now_ms: int) -> str:
    return "" if since_ms is None else f" since {_format_time(since_ms, now_ms)} ({ago(since_ms, now_ms)})"


def _format_until(until_ms: int, now_ms: int) -> str:
    remaining_ms = until_ms - now_ms
    unit_ms, unit_name = (HOUR_MS, "h") if remaining_ms > 2 * HOUR_MS else (MINUTE_MS, "min")
    return f" until {_format_time(until_ms, now_ms)} ({-(-remaining_ms // unit_ms)} {unit_name} left)"
