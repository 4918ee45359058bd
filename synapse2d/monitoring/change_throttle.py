"""A rate limiter for a stream of changes. Each consumer owns one, so none affects another."""

from collections.abc import Collection
from typing import NamedTuple

from synapse2d.swarm import Change, Update

_MAX_PENDING_SECONDS = 60.0  # bounds the queue while the consumer is paused
_MAX_PINNED_BATCH_SIZE = 3


class _PendingChange(NamedTuple):
    due_time: float
    change: Change


class ChangeThrottle:
    """Releases at most one batch per `interval_seconds`, and drops the other changes that are due."""

    def __init__(self, interval_seconds: float) -> None:
        self._interval_seconds = interval_seconds
        self._pending: list[_PendingChange] = []
        self._next_release_time = 0.0

    def enqueue_changes(self, update: Update, time: float) -> None:
        if update.fresh_start:
            self._pending = []
            self._next_release_time = 0.0
            return
        if update.catch_up:
            self._pending = []
        self._pending = [item for item in self._pending if item.due_time > time - _MAX_PENDING_SECONDS]
        self._pending += [_PendingChange(time + change.delay, change) for change in update.changes]

    def release_batch(self, time: float, pinned_token_ids: Collection[int]) -> list[Change]:
        """Return the newest due changes of pinned agents, or else the due change of highest priority."""
        if time < self._next_release_time:
            return []
        due_changes = [item.change for item in self._pending if item.due_time <= time]
        if not due_changes:
            return []
        self._pending = [item for item in self._pending if item.due_time > time]
        self._next_release_time = time + self._interval_seconds
        pinned_changes = [change for change in due_changes if change.token_id in pinned_token_ids]
        return pinned_changes[-_MAX_PINNED_BATCH_SIZE:] or [max(reversed(due_changes), key=_get_priority)]


def _get_priority(change: Change) -> tuple[bool, bool]:
    return change.kind == "joined", change.token_id is not None
