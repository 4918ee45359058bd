"""The increase in the pinned agents' result counters while the game was closed or received no poll."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from synapse2d.storage.baselines import UNCOUNTED_GROUPS
from synapse2d.storage.pin_repository import Pin
from synapse2d.swarm import RESULTS, Change, ChangeKind, Roster


class AgentGain(NamedTuple):
    token_id: int
    counts: dict[ChangeKind, int]  # only the counters that increased


class OfflineSummary(NamedTuple):
    since_ms: int
    until_ms: int
    gains: list[AgentGain]  # largest total first


class OfflineTally:
    """Compares the baselines that `pins` have for `source` with the first valid reading of each counter."""

    def __init__(self, pins: Mapping[int, Pin], source: str) -> None:
        self._marks = {
            (token_id, result): pin.baselines[source][result]
            for token_id, pin in pins.items()
            for result in RESULTS
            if result in pin.baselines.get(source, ())
        }
        self._announced_counts = Counter(  # the results that the increases include, but the summary must not
            {
                (token_id, name): pin.baselines[source][name].value
                for token_id, pin in pins.items()
                for name in UNCOUNTED_GROUPS
                if name in pin.baselines.get(source, ())
            }
        )
        self._increases: dict[tuple[int, ChangeKind], int] = {}
        self._pending_keys = set(self._marks)
        self._until_ms = 0

    def extend_period(self) -> None:
        """Read every counter again, so that the summary also covers a further gap."""
        self._pending_keys = set(self._marks)

    def exclude_changes(self, changes: Iterable[Change]) -> None:
        """Leave out the announced `changes` that a pending counter will include."""
        for change in changes if self._pending_keys else ():
            for name, results in UNCOUNTED_GROUPS.items():
                is_pending = any((change.token_id, result) in self._pending_keys for result in results)
                if change.token_id is not None and change.kind in results and is_pending:
                    self._announced_counts[change.token_id, name] += change.count

    def apply_roster(self, roster: Roster) -> None:
        """A counter that is unreported or below its baseline stays pending for a later `roster`."""
        is_first_reading = len(self._pending_keys) == len(self._marks)
        for key in list(self._pending_keys):
            token_id, result = key
            mark = self._marks[key]
            agent = roster.agents.get(token_id)
            count = agent.get_reported_count(result) if agent else None
            if roster.at <= mark.seen_at_ms:
                self._pending_keys.remove(key)
            elif count is not None and count >= mark.value:
                self._pending_keys.remove(key)
                self._increases[key] = count - mark.value
                if count > mark.value or is_first_reading:
                    self._until_ms = roster.at

    def build_summary(self) -> OfflineSummary | None:
        """Return None if no counter has a reading that is newer than its baseline."""
        if not self._increases:
            return None
        since_ms = max(self._marks[key].seen_at_ms for key in self._increases)
        increases = Counter(self._increases)
        for (token_id, name), announced_count in self._announced_counts.items():
            for result in UNCOUNTED_GROUPS[name]:
                excluded_count = min(announced_count, increases[token_id, result])
                increases[token_id, result] -= excluded_count
                announced_count -= excluded_count
        counts_by_token_id: dict[int, dict[ChangeKind, int]] = {}
        for (token_id, result), mark in self._marks.items():
            if increase := increases[token_id, result]:
                counts_by_token_id.setdefault(token_id, {})[result] = increase
                since_ms = min(since_ms, mark.seen_at_ms)
        gains = [AgentGain(*item) for item in counts_by_token_id.items()]
        gains.sort(key=lambda gain: -sum(gain.counts.values()))
        return OfflineSummary(since_ms, self._until_ms, gains)
