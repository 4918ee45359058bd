"""Finds the increases of the seats' result counters, ignoring null values and brief decreases."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from synapse2d.swarm.changed_keys import list_changed_keys
from synapse2d.swarm.high_water_mark import HighWaterMark, advance_mark
from synapse2d.swarm.model import RESULTS, Agent, ChangeKind, Roster


class Increase(NamedTuple):
    token_id: int
    kind: ChangeKind
    amount: int = 1
    spans_gap: bool = False  # the counter's previous reading is from before a gap in the polls


@dataclass(slots=True)
class _SeatCounters:
    agent: Agent
    marks: dict[ChangeKind, HighWaterMark]
    gap_results: set[ChangeKind] = field(default_factory=set)  # counters not read since a gap in the polls


class CounterTracker:
    def __init__(self, first: Roster) -> None:
        self._previous_roster = first
        self._seats: dict[int, _SeatCounters] = {}  # an entry is created at the seat's first change
        self._unsettled_token_ids = set[int]()  # seats that are absent, or have an unreported or low counter

    def is_current(self, token_id: int | None) -> bool:
        return token_id not in self._unsettled_token_ids

    def list_changed_seats(self, roster: Roster) -> list[int]:
        """Return the token IDs of the seats that joined, left or changed since the previous roster."""
        return sorted(list_changed_keys(self._previous_roster.agents, roster.agents))

    def restore_low_counters(self) -> Roster:
        """Return the latest roster, with each briefly low counter at its earlier value."""
        roster = self._previous_roster
        agents = dict(roster.agents)
        for token_id in self._unsettled_token_ids & agents.keys():
            counts: dict[str, int] = {
                result: mark.value for result, mark in self._seats[token_id].marks.items()
            }
            agents[token_id] = replace(agents[token_id], stats=replace(agents[token_id].stats, **counts))
        return replace(roster, agents=agents)

    def apply_roster(
        self, roster: Roster, changed_token_ids: Iterable[int], *, is_after_gap: bool
    ) -> list[Increase]:
        """`changed_token_ids` is from `list_changed_seats`."""
        previous = self._previous_roster
        self._previous_roster = roster
        token_ids = self._unsettled_token_ids.union(filter(previous.agents.__contains__, changed_token_ids))
        if is_after_gap:
            token_ids |= previous.agents.keys()
        self._unsettled_token_ids = set()
        increases = []
        for token_id in sorted(token_ids):
            seat = self._seats.get(token_id) or _create_counters(previous.agents[token_id], previous.at)
            agent = roster.agents.get(token_id)
            if agent and not agent.is_same_agent(seat.agent):
                seat = _create_counters(agent, roster.at)
            self._seats[token_id] = seat
            if is_after_gap:
                seat.gap_results.update(RESULTS)
            for result in RESULTS:
                count = agent.get_reported_count(result) if agent else None
                mark = seat.marks.get(result)
                if count is not None:
                    seat.marks[result] = advance_mark(mark, count, roster.at)
                if count is None or count < seat.marks[result].value:
                    self._unsettled_token_ids.add(token_id)
                    continue
                if mark and count > mark.value:
                    increases.append(
                        Increase(token_id, result, count - mark.value, result in seat.gap_results)
                    )
                seat.gap_results.discard(result)
        return increases


def _create_counters(agent: Agent, timestamp_ms: int) -> _SeatCounters:
    marks = {
        result: advance_mark(None, count, timestamp_ms)
        for result in RESULTS
        if (count := getattr(agent.stats, result)) is not None
    }
    return _SeatCounters(agent, marks)
