"""Derives the changes between two rosters from their events and from their seats' counters."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from synapse2d.swarm.counter_tracker import CounterTracker, Increase
from synapse2d.swarm.high_water_mark import MAX_RECORD_LAG_MS
from synapse2d.swarm.model import RESULTS, Agent, Change, ChangeKind, Event, Roster, Update
from synapse2d.swarm.report_matcher import ReportMatcher
from synapse2d.swarm.snapshot_validator import is_incomplete

_JOB_CHANGE_KINDS: frozendict[str, ChangeKind] = frozendict({"job": "posted", "done": "done"})
_MAX_EVENT_LAG_MS = 90_000  # between an event and the snapshot that lists it, or the seat's `working` flag
_MAX_SEEN_EVENT_COUNT = 4_000
_CATCH_UP_THRESHOLD_MS = 600_000  # a poll later than this (after system sleep) omits the missed steps


class _TimedChange(NamedTuple):
    timestamp_ms: int
    change: Change


def is_polling_gap(interval_ms: int, expected_interval_ms: float) -> bool:
    """Return whether two polls that are `interval_ms` apart are not consecutive."""
    return interval_ms - expected_interval_ms > _CATCH_UP_THRESHOLD_MS or interval_ms < 0


class Differ:
    """Compares the successive rosters of one source, starting from `first`."""

    def __init__(self, first: Roster) -> None:
        self._previous_roster = first
        self._counters = CounterTracker(first)
        self._catch_up_ms = 0  # results up to this time are reported only by counters
        self._seat_catch_up_ms: dict[int | None, int] = {}  # the same, for a counter that was read later
        self._seen_event_keys = dict.fromkeys(map(_get_event_key, reversed(first.events)))  # oldest first
        # An event and a counter can report one step with different kinds, which therefore share a matcher.
        starts, failures = ReportMatcher(_MAX_EVENT_LAG_MS), ReportMatcher(MAX_RECORD_LAG_MS)
        self._matchers: dict[ChangeKind, ReportMatcher] = {
            "started": starts,
            "reviewing": starts,
            "accepted": ReportMatcher(MAX_RECORD_LAG_MS),
            "rejected": failures,
            "failed": failures,
        }
        # The results that `first` lists are never announced, even if their counters rise later.
        for event in reversed(first.events):
            is_recent = first.at - event.at <= MAX_RECORD_LAG_MS
            if is_recent and (change := step_change(event)) and change.kind in RESULTS:
                self._matchers[change.kind].add_event(event.token_id, event.at)

    def changes(self, roster: Roster, spread_seconds: float = 0.0) -> tuple[Change, ...]:
        """Return the changes since the previous roster, oldest first, with delays over `spread_seconds`."""
        return self.build_update(roster, spread_seconds).changes

    def build_update(self, roster: Roster, spread_seconds: float, *, catch_up: bool = False) -> Update:
        """If `catch_up`, the update omits the steps since the previous roster: they are not current."""
        previous = self._previous_roster
        self._previous_roster = roster
        changed_token_ids = self._counters.list_changed_seats(roster)
        increases = [
            *self._counters.apply_roster(roster, changed_token_ids, is_after_gap=catch_up),
            *_find_starts(previous, roster, changed_token_ids),
        ]
        self._seat_catch_up_ms |= {
            increase.token_id: roster.at for increase in increases if increase.spans_gap
        }
        event_changes = list(self._diff_events(previous, roster))
        if catch_up:
            self._catch_up_ms = roster.at
            self._seat_catch_up_ms.clear()
            self._match_increases(increases, previous, roster)
            timed_changes = []
        else:
            timed_changes = self._match_events(event_changes, increases, roster)
            timed_changes += self._match_increases(increases, previous, roster)
        for matcher in set(self._matchers.values()):
            matcher.expire_reports(roster.at, self._counters.is_current)
        timed_changes.sort(key=lambda timed_change: timed_change.timestamp_ms)
        changes = [
            *_diff_membership(previous, roster, changed_token_ids),
            *(change for _, change in timed_changes),
        ]
        return Update(
            roster,
            tuple(
                replace(change, delay=spread_seconds * index / len(changes))
                for index, change in enumerate(changes)
            ),
            catch_up=catch_up,
        )

    def _diff_events(self, previous: Roster, current: Roster) -> Iterator[_TimedChange]:
        seen_keys = self._seen_event_keys
        # The service lists a fixed number of events, so old ones can reappear when newer ones are replaced.
        oldest_ms = previous.events[-1].at if previous.events else previous.at - MAX_RECORD_LAG_MS
        cutoff_ms = min(oldest_ms, previous.at - _MAX_EVENT_LAG_MS)
        for event in reversed(current.events):
            key = _get_event_key(event)
            if key in seen_keys:
                continue
            seen_keys[key] = None
            if event.at >= cutoff_ms and (kind := _classify_event(event, previous, current)):
                change = Change(kind, event.token_id, event.job_id, event.step, reason=event.reason)
                yield _TimedChange(event.at, change)
        for key in list(islice(seen_keys, max(0, len(seen_keys) - _MAX_SEEN_EVENT_COUNT))):
            del seen_keys[key]

    def _match_events(
        self, event_changes: list[_TimedChange], increases: list[Increase], roster: Roster
    ) -> list[_TimedChange]:
        """Return the `event_changes` that no earlier counter has reported."""
        unreported = []
        for timestamp_ms, change in event_changes:
            token_id = change.token_id
            catch_up_ms = self._seat_catch_up_ms.get(token_id, self._catch_up_ms)
            if change.kind in RESULTS and timestamp_ms <= catch_up_ms:
                continue
            if matcher := self._matchers.get(change.kind):
                increased_kinds = {
                    increase.kind
                    for increase in increases
                    if increase.token_id == token_id and self._matchers[increase.kind] is matcher
                }
                if matcher.match_event(token_id, timestamp_ms, has_increase=bool(increased_kinds)):
                    continue
                matcher.add_event(token_id, roster.at)
                if increased_kinds == {"rejected"}:  # an event reports a rejection as "failed"
                    change = replace(change, kind="rejected")
            if token_id not in roster.agents:
                change = replace(change, token_id=None)
            unreported.append(_TimedChange(timestamp_ms, change))
        return unreported

    def _match_increases(
        self, increases: list[Increase], previous: Roster, current: Roster
    ) -> list[_TimedChange]:
        """Return a change for each of `increases` that events have not fully reported."""
        unreported = []
        for token_id, kind, amount, spans_gap in increases:
            count = self._matchers[kind].match_increase(token_id, amount, current.at)
            if count and not spans_gap:
                agent = current.agents[token_id]
                change = _build_seat_change(kind, count, previous.agents.get(token_id), agent)
                unreported.append(_TimedChange(agent.last_active or current.at, change))
        return unreported


def step_change(event: Event) -> Change | None:
    """Return the start or the result of a step that `event` reports, or None."""
    if event.kind != "node":
        return None
    if event.state == "working":
        return Change(_get_start_kind(event.role), event.token_id, event.job_id, event.step)
    for result in RESULTS:
        if event.state == result:
            return Change(result, event.token_id, event.job_id, event.step, reason=event.reason)
    return None


def _get_event_key(event: Event) -> tuple[object, ...]:
    return event.kind, event.at, event.job_id, event.step, event.token_id, event.state


def _get_start_kind(role: str | None) -> ChangeKind:
    return "reviewing" if role == "review" else "started"


def _classify_event(event: Event, previous: Roster, current: Roster) -> ChangeKind | None:
    is_in_roster = event.token_id in current.agents
    if event.kind == "agent":
        is_known_seat = is_in_roster and event.token_id in previous.agents
        return "woke" if event.state == "joined" and is_known_seat else None
    if event.kind == "done" and event.state in ("blocked", "cancelled"):
        return "blocked" if event.state == "blocked" else "cancelled"
    if event.kind != "node":
        return _JOB_CHANGE_KINDS.get(event.kind)
    change = step_change(event)
    return change.kind if change and (is_in_roster or change.kind in RESULTS) else None


def _diff_membership(previous: Roster, current: Roster, token_ids: list[int]) -> Iterator[Change]:
    """A seat that an incomplete roster omits has neither left nor, afterwards, joined."""
    if not is_incomplete(len(current.agents), current.vitals.enrolled):
        yield from (Change("left", token_id) for token_id in token_ids if token_id not in current.agents)
    if not is_incomplete(len(previous.agents), previous.vitals.enrolled):
        yield from (Change("joined", token_id) for token_id in token_ids if token_id not in previous.agents)


def _find_starts(previous: Roster, current: Roster, token_ids: list[int]) -> Iterator[Increase]:
    for agent in filter(None, map(current.agents.get, token_ids)):
        if agent.working_now and not previous.agents.get(agent.token_id, agent).working_now:
            yield Increase(agent.token_id, "started")


def _build_seat_change(kind: ChangeKind, count: int, previous: Agent | None, current: Agent) -> Change:
    """Return the change that a seat's counter or `working` flag reports, with its step if that is known."""
    if kind == "started":
        work = current.current_work
        if work and work.state == "working":
            return Change(_get_start_kind(work.role), current.token_id, work.job_id, work.step)
        return Change(kind, current.token_id)
    work = previous.current_work if previous else None
    # While the seat still works, or its step has another result, the counter reports an earlier step.
    has_other_result = current.latest_work is not None and current.latest_work.has_ended
    if work and count == 1 and not current.working_now and not has_other_result:
        return Change(kind, current.token_id, work.job_id, work.step)
    return Change(kind, current.token_id, count=count)
