"""Timestamped changes, and the latest result of each agent."""

from collections.abc import Iterator
from typing import NamedTuple

from synapse2d.swarm import RESULTS, Change, Roster, Update, step_change


class LogEntry(NamedTuple):
    timestamp_ms: int
    change: Change


def iter_snapshot_entries(roster: Roster) -> Iterator[LogEntry]:
    """Yield the step changes that `roster.events` lists for the roster's agents, newest first."""
    for event in roster.events:
        if event.token_id in roster.agents and (change := step_change(event)):
            yield LogEntry(event.at, change)


class EventLog:
    """Retains results across polls, because the API lists only the last few minutes of events."""

    def __init__(self) -> None:
        self._latest_results: dict[int, LogEntry] = {}

    def apply_update(self, update: Update) -> None:
        for change in update.changes:
            if change.kind in RESULTS and change.token_id is not None:
                self._latest_results[change.token_id] = LogEntry(update.roster.at, change)

    def get_latest_result(self, roster: Roster, token_id: int) -> LogEntry | None:
        """Return None if neither an update nor `roster.events` has a result for `token_id`."""
        results = [self._latest_results[token_id]] if token_id in self._latest_results else []
        for event in roster.events:
            if event.token_id == token_id and event.state in RESULTS and (change := step_change(event)):
                results.append(LogEntry(event.at, change))
        return max(results, key=lambda entry: entry.timestamp_ms, default=None)
