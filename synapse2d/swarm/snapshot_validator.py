"""Rejects a well-formed snapshot that contradicts the last valid roster or the cache."""

import time

from synapse2d.swarm.errors import BadRead
from synapse2d.swarm.model import Roster
from synapse2d.swarm.text import DAY_MS, MINUTE_MS, format_duration

_CONFIRMATION_POLL_COUNT = 5  # consecutive snapshots that confirm a clock rollback or a smaller swarm
_JUMP_CONFIRMATION_POLL_COUNT = 3  # consecutive snapshots that confirm one repeated timestamp
MAX_TIME_JUMP_MS = 5 * MINUTE_MS  # by which `at` may advance more than this computer's clocks
_MAX_CONFIRMATION_MS = DAY_MS  # between two snapshots that agree on a jump
_MAX_CACHE_LEAD_MS = 2 * MINUTE_MS  # another process can have cached a slightly newer snapshot
_MAX_SYSTEM_DATE_LEAD_MS = 30 * DAY_MS
_MAX_LOST_SEAT_COUNT = 2
_MAX_LOST_SEAT_FRACTION = 0.02
_MIN_LISTED_FRACTION = 0.9  # of `seatsEnrolled`


def is_incomplete(seat_count: int, enrolled_count: int | None) -> bool:
    """Return whether `seat_count` is clearly less than the service's own `seatsEnrolled`."""
    expected_count = enrolled_count or 0
    return seat_count < min(expected_count * _MIN_LISTED_FRACTION, expected_count - _MAX_LOST_SEAT_COUNT)


def has_lost_seats(seat_count: int, previous_count: int) -> bool:
    """Return whether `seat_count` is less than `previous_count` by more than ordinary departures."""
    return previous_count - seat_count > max(_MAX_LOST_SEAT_COUNT, previous_count * _MAX_LOST_SEAT_FRACTION)


class SnapshotValidator:
    """Its methods raise BadRead. A contradiction that consecutive snapshots repeat is accepted."""

    def __init__(self, cached_roster: Roster | None) -> None:
        self._reference = cached_roster
        self._older_timestamps_ms = set[int]()
        self._future_timestamps_ms: list[int] = []
        self._smaller_timestamps_ms = set[int]()

    def accept_roster(self, roster: Roster) -> None:
        self._reference = roster
        self._older_timestamps_ms.clear()
        self._future_timestamps_ms.clear()
        self._smaller_timestamps_ms.clear()

    def validate_timestamp(self, timestamp_ms: int, elapsed_ms: float | None) -> None:
        """`elapsed_ms` is the local time since the last accepted roster, or None before the first."""
        if not self._reference:
            return
        advance_ms = timestamp_ms - self._reference.at
        if elapsed_ms is not None:
            is_older = advance_ms < 0
            is_future = advance_ms > elapsed_ms + MAX_TIME_JUMP_MS
        else:
            # The system date only decides between the two, so a wrong date rejects neither.
            max_timestamp_ms = time.time() * 1000 + _MAX_SYSTEM_DATE_LEAD_MS
            is_older = advance_ms < -_MAX_CACHE_LEAD_MS and self._reference.at <= max_timestamp_ms
            is_future = self._reference.at <= max_timestamp_ms < timestamp_ms and advance_ms > DAY_MS
        reference_name = "cached" if elapsed_ms is None else "previous"
        difference = format_duration(abs(advance_ms))
        if is_older:
            # A stale replica repeats one timestamp. Distinct ones mean that the server's clock was set back.
            self._older_timestamps_ms.add(timestamp_ms)
            if len(self._older_timestamps_ms) < _CONFIRMATION_POLL_COUNT:
                raise BadRead(f"The snapshot is older than the {reference_name} one, by {difference}.")
        if is_future:
            earlier_ms = self._future_timestamps_ms
            is_advancing = any(0 < timestamp_ms - other_ms <= _MAX_CONFIRMATION_MS for other_ms in earlier_ms)
            earlier_ms.append(timestamp_ms)
            if not is_advancing and earlier_ms.count(timestamp_ms) < _JUMP_CONFIRMATION_POLL_COUNT:
                raise BadRead(
                    f"The snapshot is dated in the future: {difference} after the {reference_name} one."
                )

    def validate_seat_count(self, timestamp_ms: int, seat_count: int, enrolled_count: int | None) -> None:
        reference = self._reference
        if not reference or not has_lost_seats(seat_count, len(reference.agents)):
            return
        if not is_incomplete(seat_count, enrolled_count):
            self._smaller_timestamps_ms.add(timestamp_ms)
            previous_enrolled_count = reference.vitals.enrolled or len(reference.agents)
            is_explained = enrolled_count is not None and enrolled_count <= min(
                seat_count, previous_enrolled_count - 1
            )
            is_reference_old = timestamp_ms - reference.at > DAY_MS
            if (
                is_explained
                or is_reference_old
                or len(self._smaller_timestamps_ms) >= _CONFIRMATION_POLL_COUNT
            ):
                return
        raise BadRead(f"The snapshot is partial: it lists {seat_count:,} of {len(reference.agents):,} seats.")
