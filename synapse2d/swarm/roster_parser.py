"""Converts snapshots to rosters, and computes each seat's presence."""

import operator
from collections.abc import Mapping, Set
from typing import NamedTuple

from msgspec import Raw
from msgspec.structs import replace

from synapse2d.swarm import wire_format
from synapse2d.swarm.changed_keys import list_changed_keys
from synapse2d.swarm.errors import BadRead
from synapse2d.swarm.model import Agent, Event, Presence, Roster, Stats, Vitals, Work
from synapse2d.swarm.text import DAY_MS, HOUR_MS
from synapse2d.swarm.throttle import Throttle
from synapse2d.swarm.wire_format import MAX_EVENT_COUNT, MAX_SEAT_COUNT, Snapshot

_MAX_AGES_MS: frozendict[Presence, int] = frozendict({"online": HOUR_MS, "idle": 7 * DAY_MS})


def parse_roster(body: bytes, connected: Set[int] = frozenset()) -> Roster:
    """Parse one /swarm `body`. `connected` holds the token IDs that /workers lists. Raises BadRead."""
    return RosterParser().parse(wire_format.decode_body(body, Snapshot), connected)


class SnapshotSummary(NamedTuple):
    timestamp_ms: int
    vitals: Vitals
    seat_count: int


def summarize_snapshot(snapshot: Snapshot) -> SnapshotSummary:
    """Validate all of `snapshot` but the content of its seats. Raises BadRead."""
    vitals = wire_format.parse_vitals(snapshot)
    timestamp_ms = wire_format.parse_snapshot_time(snapshot)
    if not snapshot.seats:
        raise BadRead("The snapshot has no seats.")
    seat_count = len(snapshot.seats)
    if seat_count > MAX_SEAT_COUNT:
        raise BadRead(f"The snapshot has {seat_count:,} seats; the limit is {MAX_SEAT_COUNT:,}.")
    return SnapshotSummary(timestamp_ms, vitals, seat_count)


class RosterParser:
    """Parses the successive snapshots of one source, and visits only the seats that can have changed.

    `earlier_agents` supplies the values that the first snapshot omits. Parsing replaces the attributes and
    does not modify their values, so a shallow copy of a parser is independent of it.
    """

    def __init__(self, earlier_agents: Mapping[int, Agent] = frozendict()) -> None:
        self._earlier_agents = dict(earlier_agents)
        self._raw_seats: dict[str, Raw] = {}  # without the invalid ones
        self._token_ids_by_key: dict[str, int] = {}
        self._events_by_body: dict[bytes, Event | None] = {}
        self._timestamp_ms = 0
        self._connected_token_ids: frozenset[int] = frozenset()
        self._expiry_times_ms: dict[int, int] = {}  # by token ID; when age changes the seat's presence

    def parse(
        self, snapshot: Snapshot, connected_token_ids: Set[int] = frozenset(), throttle: Throttle = iter
    ) -> Roster:
        timestamp_ms, vitals, seat_count = summarize_snapshot(snapshot)
        events = self._parse_events(wire_format.decode_or_none(snapshot.events, list[Raw]) or [])
        agents, changed_token_ids = self._parse_seats(snapshot.seats or {}, throttle)
        connected = frozenset(connected_token_ids)
        work_by_token_id = _find_latest_work(events)
        expiry_times_ms = self._expiry_times_ms.copy()
        token_ids = changed_token_ids.union(
            work_by_token_id,
            connected ^ self._connected_token_ids,
            [token_id for token_id, expiry_ms in expiry_times_ms.items() if expiry_ms < timestamp_ms],
            agents if timestamp_ms < self._timestamp_ms else (),
        )
        for token_id in token_ids:
            expiry_times_ms.pop(token_id, None)
            if not (agent := agents.get(token_id)):
                continue
            is_connected = token_id in connected
            presence, expiry_ms = _compute_presence(agent, is_connected, timestamp_ms)
            if expiry_ms is not None:
                expiry_times_ms[token_id] = expiry_ms
            # An unchanged seat keeps its latest work after that event leaves the service's list.
            work = work_by_token_id.get(token_id, agent.latest_work)
            if presence != agent.presence or is_connected != agent.connected or work != agent.latest_work:
                agents[token_id] = replace(agent, presence=presence, connected=is_connected, latest_work=work)

        self._earlier_agents, self._expiry_times_ms = agents, expiry_times_ms
        self._timestamp_ms, self._connected_token_ids = timestamp_ms, connected
        invalid_count = seat_count - len(self._raw_seats)
        duplicate_count = len(self._token_ids_by_key) - len(agents)
        return Roster(timestamp_ms, agents, vitals, events, skipped=invalid_count + duplicate_count)

    def _parse_seats(
        self, raw_seats: dict[str, Raw], throttle: Throttle
    ) -> tuple[dict[int, Agent], set[int]]:
        """Return the agents by ascending token ID, and the token IDs of those that were parsed again."""
        valid_seats, token_ids_by_key = raw_seats.copy(), self._token_ids_by_key.copy()
        changed_agents = {}
        for key in throttle(list_changed_keys(self._raw_seats, raw_seats, operator.ne)):
            if key not in raw_seats:
                continue
            if agent := wire_format.parse_seat(key, raw_seats[key]):
                agent = _fill_omitted_values(agent, self._earlier_agents.get(agent.token_id))
            else:
                del valid_seats[key]
                agent = self._find_last_valid_agent(key)
            if agent:
                changed_agents[agent.token_id] = agent
                token_ids_by_key[key] = agent.token_id
        if not valid_seats:
            raise BadRead("The snapshot has no valid seat.")
        agents = self._earlier_agents | changed_agents
        if list(token_ids_by_key) != list(raw_seats):
            token_ids_by_key = {key: token_ids_by_key[key] for key in raw_seats if key in token_ids_by_key}
        if list(token_ids_by_key.values()) != list(agents) or len(agents) != len(self._earlier_agents):
            agents = {token_id: agents[token_id] for token_id in sorted(token_ids_by_key.values())}
        self._raw_seats, self._token_ids_by_key = valid_seats, token_ids_by_key
        return agents, set(changed_agents)

    def _find_last_valid_agent(self, key: str) -> Agent | None:
        """An agent from the constructor's `earlier_agents` loses its work, which may have ended long ago."""
        if key in self._token_ids_by_key:
            agent = self._earlier_agents[self._token_ids_by_key[key]]
        elif cached_agent := self._earlier_agents.get(wire_format.decode_or_none(key.encode(), int)):
            agent = replace(cached_agent, presence="dormant", latest_work=None)
        else:
            return None
        return replace(agent, stale_counters=Stats.__struct_fields__)

    def _parse_events(self, raw_events: list[Raw]) -> tuple[Event, ...]:
        bodies = [bytes(raw) for raw in raw_events[:MAX_EVENT_COUNT]]
        self._events_by_body = {
            body: self._events_by_body.get(body) or wire_format.parse_event(Raw(body)) for body in bodies
        }
        return tuple(sorted(filter(None, self._events_by_body.values()), key=lambda event: -event.at))


def _fill_omitted_values(agent: Agent, earlier: Agent | None) -> Agent:
    """Copy each null value of `agent` from `earlier`, unless the seat now has a different agent."""
    if earlier is None or not agent.is_same_agent(earlier):
        return agent
    counts = {
        name: getattr(earlier.stats, name)
        for name in Stats.__struct_fields__
        if getattr(agent.stats, name) is None
    }
    return replace(
        agent,
        agent_id=agent.agent_id or earlier.agent_id,
        stats=replace(agent.stats, **counts),
        last_active=agent.last_active or earlier.last_active,
        stale_counters=tuple(counts),
    )


def _compute_presence(agent: Agent, is_connected: bool, timestamp_ms: int) -> tuple[Presence, int | None]:
    """Return the presence at `timestamp_ms`, and the last timestamp with it if it depends on age."""
    if agent.working_now or is_connected:
        return "working" if agent.working_now else "online", None
    if agent.last_active is not None:
        for presence, max_age_ms in _MAX_AGES_MS.items():
            if timestamp_ms <= agent.last_active + max_age_ms:
                return presence, agent.last_active + max_age_ms
    return "dormant", None


def _find_latest_work(events: tuple[Event, ...]) -> dict[int, Work]:
    # A seat can end one step and start the next in the same millisecond, so "working" wins a tie.
    newest_first = sorted(events, key=lambda event: (event.at, event.state == "working"), reverse=True)
    return {
        event.token_id: Work(
            role=event.role or "unknown",
            step=event.step,
            state=event.state or "unknown",
            job_id=event.job_id,
            at=event.at,
            objective=event.objective,
        )
        for event in reversed(newest_first)
        if event.kind == "node" and event.token_id is not None
    }
