"""The highest value of a lifetime counter, so that a brief decrease and its recovery count as no increase."""

from typing import NamedTuple

from synapse2d.swarm.text import MINUTE_MS

MAX_RECORD_LAG_MS = 10 * MINUTE_MS  # the service's bound on the delay of its records
# One reading after a long gap does not show that the counter was low throughout the gap.
_MAX_LOW_INTERVAL_MS = 2 * MINUTE_MS


class HighWaterMark(NamedTuple):
    value: int
    seen_at_ms: int  # of the latest reading that was at least `value`
    read_at_ms: int  # of the latest reading
    low_duration_ms: int = 0  # for how long the readings have been below `value`


def advance_mark(mark: HighWaterMark | None, value: int, timestamp_ms: int) -> HighWaterMark:
    """Apply a reading. A lower `value` replaces the mark only after MAX_RECORD_LAG_MS: it is a correction."""
    if mark and value < mark.value:
        interval_ms = min(max(0, timestamp_ms - mark.read_at_ms), _MAX_LOW_INTERVAL_MS)
        was_low = mark.read_at_ms != mark.seen_at_ms
        low_duration_ms = mark.low_duration_ms + interval_ms if was_low else 0
        if low_duration_ms <= MAX_RECORD_LAG_MS:
            return HighWaterMark(mark.value, mark.seen_at_ms, timestamp_ms, low_duration_ms)
    return HighWaterMark(value, timestamp_ms, timestamp_ms)
