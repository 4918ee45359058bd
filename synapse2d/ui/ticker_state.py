"""The entries that the event ticker displays."""

from collections import deque
from collections.abc import Collection
from itertools import islice

from synapse2d.monitoring.change_throttle import ChangeThrottle
from synapse2d.monitoring.event_log import LogEntry, iter_snapshot_entries
from synapse2d.swarm import Roster, Update

ENTRY_INTERVAL_SECONDS = 1.5  # enough to read an entry and click it
_MAX_ENTRY_COUNT = 3


class TickerState:
    def __init__(self, roster: Roster) -> None:
        self.entries = _get_initial_entries(roster)  # newest first
        self._throttle = ChangeThrottle(ENTRY_INTERVAL_SECONDS)
        self._roster_timestamp_ms = roster.at

    def apply_update(self, update: Update, time: float) -> None:
        if update.fresh_start or update.catch_up or update.is_repeated:
            self.entries = _get_initial_entries(update.roster)
        self._roster_timestamp_ms = update.roster.at
        self._throttle.enqueue_changes(update, time)

    def advance(self, time: float, pinned_token_ids: Collection[int], *, is_frozen: bool) -> None:
        """Add the changes that are due at `time`, or drop them if `is_frozen`."""
        changes = self._throttle.release_batch(time, pinned_token_ids)
        if not is_frozen:
            self.entries.extendleft(LogEntry(self._roster_timestamp_ms, change) for change in changes)


def _get_initial_entries(roster: Roster) -> deque[LogEntry]:
    return deque(islice(iter_snapshot_entries(roster), _MAX_ENTRY_COUNT), _MAX_ENTRY_COUNT)
