"""Groups a seat's hourly samples into the intervals of a chart."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from synapse2d.storage.history_repository import Counters, HourlySample
from synapse2d.swarm.text import DAY_MS, HOUR_MS, MINUTE_MS

type HistoryPeriod = Literal["24h", "7d", "30d"]
HISTORY_PERIODS: tuple[HistoryPeriod, ...] = ("24h", "7d", "30d")

# The length of an interval, and the number of intervals.
_LAYOUTS_BY_PERIOD = frozendict({"24h": (HOUR_MS, 24), "7d": (6 * HOUR_MS, 28), "30d": (DAY_MS, 30)})
_MAX_CONTINUOUS_GAP_MS = 15 * MINUTE_MS
_MIN_COMPLETE_COVERAGE = 0.9


class HistoryBucket(NamedTuple):
    """The results that were observed in one interval. In a gap, every optional field is None."""

    start_ms: int
    end_ms: int
    accepted: int | None = None
    rejected: int | None = None
    failed: int | None = None
    rank: int | None = None  # at the last observation
    is_partial: bool = False  # part of the interval was not observed, so the counts are lower bounds


def get_period_hours(period: HistoryPeriod) -> int:
    interval_ms, bucket_count = _LAYOUTS_BY_PERIOD[period]
    return interval_ms * bucket_count // HOUR_MS


def compute_buckets(
    samples: Iterable[HourlySample], period: HistoryPeriod, now_ms: int
) -> tuple[HistoryBucket, ...]:
    """Return the intervals of `period`, oldest first. `samples` is in ascending order of time.

    A counter's increase between two samples counts only if it certainly belongs to one interval.
    """
    interval_ms, bucket_count = _LAYOUTS_BY_PERIOD[period]
    first_start_ms = (now_ms // interval_ms - bucket_count + 1) * interval_ms
    starts = range(first_start_ms, now_ms + 1, interval_ms)
    buckets = {start_ms: HistoryBucket(start_ms, start_ms + interval_ms) for start_ms in starts}
    baselines = {}
    previous: Counters | None = None
    for sample in samples:
        start_ms = sample.hour_ms // interval_ms * interval_ms
        if start_ms in buckets:
            if start_ms not in baselines:
                is_continuous = (
                    previous and sample.first.timestamp_ms - previous.timestamp_ms <= _MAX_CONTINUOUS_GAP_MS
                )
                baselines[start_ms] = previous if previous and is_continuous else sample.first
            baseline, last = baselines[start_ms], sample.last
            elapsed_ms = min(now_ms - start_ms, interval_ms)
            buckets[start_ms] = buckets[start_ms]._replace(
                accepted=max(0, last.accepted - baseline.accepted),
                rejected=max(0, last.rejected - baseline.rejected),
                failed=max(0, last.failed - baseline.failed),
                rank=sample.rank,
                is_partial=last.timestamp_ms - baseline.timestamp_ms < _MIN_COMPLETE_COVERAGE * elapsed_ms,
            )
        previous = sample.last
    return tuple(buckets.values())
