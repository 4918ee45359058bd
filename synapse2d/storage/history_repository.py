"""Queries on the `seat_history` table."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from synapse2d.storage.database import open_database, open_existing_database
from synapse2d.swarm.text import DAY_MS, HOUR_MS

RETENTION_MS = 90 * DAY_MS

_SAMPLE_COLUMNS = """hour, first_at, first_accepted, first_rejected, first_failed,
    last_at, accepted, rejected, failed, rank"""
_SELECT = f"""SELECT {_SAMPLE_COLUMNS} FROM seat_history
    WHERE source = ? AND seat = ? AND agent_id = ? AND hour >= ? ORDER BY hour"""
# The condition keeps the newest observation when two running copies write.
_UPSERT = f"""INSERT INTO seat_history (source, seat, agent_id, {_SAMPLE_COLUMNS})
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT DO UPDATE SET last_at = excluded.last_at, accepted = excluded.accepted,
    rejected = excluded.rejected, failed = excluded.failed, rank = excluded.rank
    WHERE excluded.last_at > last_at"""
_DELETE_EXPIRED = "DELETE FROM seat_history WHERE source = ? AND hour < ?"


class Counters(NamedTuple):
    timestamp_ms: int
    accepted: int
    rejected: int
    failed: int


class HourlySample(NamedTuple):
    """The first and the last observation of a seat in one hour."""

    hour_ms: int
    first: Counters
    last: Counters
    rank: int


class SeatKey(NamedTuple):
    source: str
    token_id: int
    agent_id: str  # empty if the seat has none


def read_samples(path: Path, key: SeatKey, since_ms: int) -> list[HourlySample]:
    """Return the samples of `key` from `since_ms` on, oldest first."""
    with open_existing_database(path) as connection:
        if connection is None:
            return []
        rows = connection.execute(_SELECT, (*key, since_ms))
        return [HourlySample(row[0], Counters(*row[1:5]), Counters(*row[5:9]), row[9]) for row in rows]


def write_observations(path: Path, observations: Iterable[tuple[SeatKey, Counters, int]]) -> None:
    """Merge each seat's counters and rank into the sample of their hour."""
    with open_database(path, "write") as connection:
        for key, counters, rank in observations:
            hour_ms = counters.timestamp_ms // HOUR_MS * HOUR_MS
            connection.execute(_UPSERT, (*key, hour_ms, *counters, *counters, rank))


def delete_expired_samples(path: Path, source: str, now_ms: int) -> None:
    """`now_ms` is on the clock of `source`, so it does not apply to other sources."""
    with open_database(path, "write") as connection:
        connection.execute(_DELETE_EXPIRED, (source, now_ms - RETENTION_MS))
