"""The events of this run, for the scrollable log."""

from collections import deque
from collections.abc import Collection, Mapping
from itertools import count
from typing import NamedTuple

from synapse2d.monitoring.event_log import iter_snapshot_entries
from synapse2d.swarm import Change, Roster, Update
from synapse2d.swarm.report_model import Health, HealthState

MAX_ENTRY_COUNT = 1000


class HistoryEntry(NamedTuple):
    number: int  # unique, and larger for an entry that was added later
    timestamp_ms: int
    token_id: int | None
    event: Change | Health


class EventHistory:
    """The entries of pinned agents have their own buffer, so that a busy swarm does not evict them."""

    def __init__(self, roster: Roster, pinned_token_ids: Collection[int]) -> None:
        self._entries: deque[HistoryEntry] = deque(maxlen=MAX_ENTRY_COUNT)
        self._pinned_entries: deque[HistoryEntry] = deque(maxlen=MAX_ENTRY_COUNT)
        self._numbers = count()
        self._health_states: dict[int, HealthState] = {}
        self._roster_timestamp_ms = 0
        self._add_snapshot_entries(roster, pinned_token_ids)

    def apply_update(self, update: Update, pinned_token_ids: Collection[int]) -> None:
        if update.catch_up:
            self._add_snapshot_entries(update.roster, pinned_token_ids)
        for change in update.changes:
            self._add_entry(update.roster.at, change.token_id, change, pinned_token_ids)
        self._roster_timestamp_ms = update.roster.at

    def apply_health(self, health_by_token_id: Mapping[int, Health]) -> None:
        """Add an entry for each pinned seat whose known state differs from its last known one."""
        for token_id, health in health_by_token_id.items():
            if health.state not in ("unknown", self._health_states.get(token_id, "ok")):
                self._health_states[token_id] = health.state
                self._add_entry(self._roster_timestamp_ms, token_id, health, health_by_token_id)

    def list_entries(self, token_ids: Collection[int] | None = None) -> list[HistoryEntry]:
        """Return the entries of `token_ids`, or else all recent entries, newest first."""
        if token_ids is None:
            return list(reversed(self._entries))
        entries = (*self._entries, *self._pinned_entries)
        by_number = {entry.number: entry for entry in entries if entry.token_id in token_ids}
        return sorted(by_number.values(), reverse=True)

    def _add_snapshot_entries(self, roster: Roster, pinned_token_ids: Collection[int]) -> None:
        for timestamp_ms, change in reversed(list(iter_snapshot_entries(roster))):
            if timestamp_ms > self._roster_timestamp_ms:
                self._add_entry(timestamp_ms, change.token_id, change, pinned_token_ids)
        self._roster_timestamp_ms = roster.at

    def _add_entry(
        self,
        timestamp_ms: int,
        token_id: int | None,
        event: Change | Health,
        pinned_token_ids: Collection[int],
    ) -> None:
        entry = HistoryEntry(next(self._numbers), timestamp_ms, token_id, event)
        self._entries.append(entry)
        if token_id in pinned_token_ids:
            self._pinned_entries.append(entry)
