"""A seeded swarm simulation. Its snapshots pass through the same JSON format and parser as the live API."""

import heapq
import itertools
import random
from collections.abc import Iterator
from typing import NamedTuple

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from synapse2d.swarm import wire_format
from synapse2d.swarm.model import RESULTS, Agent, Event, Roster, Stats, Vitals
from synapse2d.swarm.report_model import HealthState
from synapse2d.swarm.roster_parser import RosterParser
from synapse2d.swarm.text import DAY_MS, HOUR_MS, MINUTE_MS
from synapse2d.swarm.wire_format import Snapshot

DEFAULT_SEAT_COUNT = 1_100
_COLLECTION_SIZE = 2_000  # no seat joins a swarm of this size or larger
_FIRST_AGENT_ID = 50_952
_START_TIMESTAMP_MS = 1_792_152_000_000  # 2026-10-16 12:00 UTC
_POLL_INTERVAL_MS = 5_000
_WARM_UP_MS = 150_000
_MAX_EVENT_COUNT = 60

_WORKING_FRACTION = 0.03
_MAX_WORKING_COUNT = 150
_SEATS_PER_JOB = 1.3
_DAILY_ACCEPTED_PER_JOB_LOOP = 1_900

# An initial seat has an inactivity in 0..1, which these thresholds classify.
_MAX_CONNECTED_INACTIVITY = 0.66
_DORMANT_INACTIVITY = 0.93
_NEVER_WORKED_INACTIVITY = 0.97
_ALWAYS_CONNECTED_SEAT_COUNT = 2
_MIN_ATTEMPT_COUNT = 4
_ATTEMPT_COUNT_RANGE = 3_600
_MAX_UNACCEPTED_FRACTIONS = (0.04, 0.04, 0.08)  # rejected, failed, pending

# In each block of token IDs, consecutive seats have one of these faults each, and receive no work.
_FAULTS: tuple[HealthState, ...] = ("disconnected", "paused", "failing", "not_accepting", "probation")
_FAULT_BLOCK_SIZE = 100
_FIRST_FAULT_TOKEN_ID = 20
_MIN_FAULTY_RESULT_COUNT = 30  # of each result, to cover the seat's invented history
_FAULT_AGE_MINUTES = range(3, 12)
PAUSE_MS = 15 * MINUTE_MS

_TEST_STEP_PROBABILITY = 0.6
_RESULT_WEIGHTS = (94, 3, 3)  # in the order of RESULTS
_TEST_STEP_LEAD_SECONDS = 8  # a test step is this much shorter than its build step
_FREE_SEAT_RETRY_SECONDS = 5
_FIRST_JOIN_SECONDS = 12
# The lowest token ID with a halo. It joins first, so that the default demo has every rare look.
_FIRST_JOINING_TOKEN_ID = 1_225
_UUID_GROUP_LENGTHS = (8, 4, 4, 4, 12)

# Ranges of uniformly distributed durations.
_FIRST_JOB_DELAY_SECONDS = (0, 110)
_BUILD_DELAY_SECONDS = (1, 4)
_BUILD_SECONDS = (35, 75)
_TEST_DELAY_SECONDS = (0, 4)
_REVIEW_DELAY_SECONDS = (1, 3)
_REVIEW_SECONDS = (25, 45)
_JOB_INTERVAL_SECONDS = (1, 6)
_JOIN_INTERVAL_SECONDS = (25, 45)
_RECONNECT_INTERVAL_SECONDS = (4, 12)

# Build step, test step and objective.
JOB_TEMPLATES = (
    ("build_website", "write_browser_tests", "Build a one-page site for a night market"),
    ("build_website", "write_browser_tests", "Chart the tides of twelve harbours"),
    ("build_contract_project", "write_foundry_tests", "Write an escrow that releases by milestone"),
    ("build_contract_project", "write_foundry_tests", "Split a tip jar among a band's members"),
    ("refine_project", "write_unit_tests", "Make a puzzle game playable by keyboard"),
    ("fix_findings", "write_unit_tests", "Close the findings of a vault's audit"),
    ("research_report", "check_sources", "Compare five ways to store a day of sensor data"),
    ("build_indexer", "write_unit_tests", "Index every vote of a community garden"),
)
_REVIEW_STEPS = ("adversarial_review", "audit_permissions", "site_content_check")

# A simulation coroutine. It yields the seconds until it resumes.
type _Process = Iterator[float]


class _ScheduledProcess(NamedTuple):
    resume_timestamp_ms: int
    sequence_number: int  # breaks ties, so that processes are never compared
    process: _Process


def get_demo_fault(token_id: int) -> HealthState | None:
    """Return the permanent problem of the demo's seat `token_id`."""
    index = token_id % _FAULT_BLOCK_SIZE - _FIRST_FAULT_TOKEN_ID
    return _FAULTS[index] if 0 <= index < len(_FAULTS) else None


def generate_demo_rosters(seat_count: int, seed: int) -> Iterator[Roster]:
    """Yield a roster for each poll interval, without end."""
    simulation = _SwarmSimulation(seat_count, seed)
    parser = RosterParser()
    for timestamp_ms in itertools.count(_START_TIMESTAMP_MS, _POLL_INTERVAL_MS):
        simulation.run_until(timestamp_ms)
        snapshot = wire_format.decode_body(simulation.encode_snapshot(), Snapshot)
        yield parser.parse(snapshot, simulation.connected_token_ids)


class _SwarmSimulation:
    """A discrete-event simulation of seats and jobs."""

    def __init__(self, seat_count: int, seed: int) -> None:
        self.connected_token_ids: set[int] = set()
        self._rng = random.Random(seed)
        self._now_ms = _START_TIMESTAMP_MS - _WARM_UP_MS
        self._agents: dict[int, Agent] = {}  # by token ID, in the order of joining
        self._encoded_seats: dict[str, Raw] = {}
        self._free_token_ids: list[int] = []
        self._encoded_events: dict[object, Raw] = {}  # oldest first; only the latest state of each step
        self._working_count = 0
        self._process_heap: list[_ScheduledProcess] = []
        self._sequence_numbers = itertools.count()

        for token_id in range(seat_count):
            self._add_initial_seat(token_id)
        target_working_count = min(seat_count * _WORKING_FRACTION, _MAX_WORKING_COUNT)
        self._job_loop_count = max(1, round(target_working_count / _SEATS_PER_JOB))
        for _ in range(self._job_loop_count):
            self._schedule_process(self._run_job_loop(), self._rng.uniform(*_FIRST_JOB_DELAY_SECONDS))
        max_seat_count = min(_COLLECTION_SIZE, seat_count + seat_count // 4)
        self._schedule_process(self._run_joins(max_seat_count), _WARM_UP_MS / 1000 + _FIRST_JOIN_SECONDS)
        self._schedule_process(self._run_reconnections(), 0)

    def run_until(self, timestamp_ms: int) -> None:
        while self._process_heap[0].resume_timestamp_ms <= timestamp_ms:
            scheduled = heapq.heappop(self._process_heap)
            self._now_ms = scheduled.resume_timestamp_ms
            delay_seconds = next(scheduled.process, None)
            if delay_seconds is not None:
                self._schedule_process(scheduled.process, delay_seconds)
        self._now_ms = timestamp_ms

    def encode_snapshot(self) -> bytes:
        """Return the current state as a /swarm response body."""
        daily_jitter = self._now_ms // _POLL_INTERVAL_MS % 7 * self._job_loop_count // 8
        vitals = Vitals(
            online=len(self.connected_token_ids),
            working_now=self._working_count,
            accepted_last_day=self._job_loop_count * _DAILY_ACCEPTED_PER_JOB_LOOP + daily_jitter,
            enrolled=len(self._agents),
        )
        events = wire_format.encode_json(list(reversed(self._encoded_events.values())))
        snapshot = Snapshot(self._now_ms, self._encoded_seats, wire_format.encode_vitals(vitals), events)
        return msgspec.json.encode(snapshot)

    def _schedule_process(self, process: _Process, delay_seconds: float) -> None:
        resume_timestamp_ms = self._now_ms + round(delay_seconds * 1000)
        scheduled = _ScheduledProcess(resume_timestamp_ms, next(self._sequence_numbers), process)
        heapq.heappush(self._process_heap, scheduled)

    def _add_initial_seat(self, token_id: int) -> None:
        rng = self._rng
        inactivity = rng.random() if token_id >= _ALWAYS_CONNECTED_SEAT_COUNT else 0.0
        attempts = int(_ATTEMPT_COUNT_RANGE * rng.random() ** 3 * (1 - inactivity)) + _MIN_ATTEMPT_COUNT
        rejected, failed, pending = (
            int(attempts * max_fraction * rng.random()) for max_fraction in _MAX_UNACCEPTED_FRACTIONS
        )
        stats = Stats(attempts, attempts - rejected - failed - pending, rejected, failed, pending)
        if inactivity > _DORMANT_INACTIVITY:
            age_ms = 7 * DAY_MS + 20 * DAY_MS * rng.random()
        else:
            age_ms = HOUR_MS / 6 + 5 * DAY_MS * rng.random() ** 3
        if fault := get_demo_fault(token_id):
            self._add_faulty_seat(token_id, stats, fault)
        elif inactivity > _NEVER_WORKED_INACTIVITY:
            self._add_seat(token_id, Stats(), None, is_connected=False)
        else:
            is_connected = inactivity < _MAX_CONNECTED_INACTIVITY
            self._add_seat(token_id, stats, self._now_ms - int(age_ms), is_connected=is_connected)

    def _add_faulty_seat(self, token_id: int, stats: Stats, fault: HealthState) -> None:
        counts: dict[str, int] = {
            result: getattr(stats, result) + _MIN_FAULTY_RESULT_COUNT for result in RESULTS
        }
        stats = replace(stats, attempts=sum(counts.values()), pending=0, **counts)
        age_ms = _FAULT_AGE_MINUTES[token_id % len(_FAULT_AGE_MINUTES)] * MINUTE_MS
        is_connected = fault != "disconnected"
        self._add_seat(token_id, stats, self._now_ms - age_ms, is_connected=is_connected)
        if fault == "paused":
            self._schedule_process(self._run_paused_seat(token_id), (PAUSE_MS - age_ms) / 1000)

    def _add_seat(
        self, token_id: int, stats: Stats, last_active_ms: int | None, *, is_connected: bool
    ) -> None:
        agent = Agent(token_id, str(_FIRST_AGENT_ID + len(self._agents)), "idle", stats, last_active_ms)
        self._agents[token_id] = agent
        self._encoded_seats[str(token_id)] = wire_format.encode_seat(agent)
        if is_connected:
            self.connected_token_ids.add(token_id)
            if not get_demo_fault(token_id):
                self._free_token_ids.append(token_id)

    def _increment_counter(self, token_id: int, counter_name: str, *, is_working: bool) -> None:
        agent = self._agents[token_id]
        stats = replace(agent.stats, **{counter_name: getattr(agent.stats, counter_name) + 1})
        presence = "working" if is_working else "idle"
        agent = replace(agent, stats=stats, last_active=self._now_ms, presence=presence)
        self._agents[token_id] = agent
        self._encoded_seats[str(token_id)] = wire_format.encode_seat(agent)
        self._working_count += 1 if is_working else -1

    def _emit_event(self, template: Event, **overrides: object) -> None:
        event = replace(template, at=self._now_ms, **overrides)
        key = (event.kind, event.job_id or event.token_id, event.role)
        self._encoded_events.pop(key, None)
        self._encoded_events[key] = wire_format.encode_event(event)
        if len(self._encoded_events) > _MAX_EVENT_COUNT:
            del self._encoded_events[next(iter(self._encoded_events))]

    def _pop_free_token_id(self) -> int:
        return self._free_token_ids.pop(self._rng.randrange(len(self._free_token_ids)))

    def _generate_job_id(self) -> str:
        return "-".join(f"{self._rng.getrandbits(4 * length):0{length}x}" for length in _UUID_GROUP_LENGTHS)

    def _run_job_loop(self) -> _Process:
        """Run jobs in sequence. Each has a build step, an optional concurrent test step, and a review."""
        rng = self._rng
        while True:
            build_step, test_step, objective = rng.choice(JOB_TEMPLATES)
            job_event = Event("job", 0, job_id=self._generate_job_id(), objective=objective)
            review_node = replace(job_event, kind="node", role="review", step=rng.choice(_REVIEW_STEPS))
            self._emit_event(job_event)
            self._emit_event(review_node, state="waiting")
            yield rng.uniform(*_BUILD_DELAY_SECONDS)
            build_seconds = rng.uniform(*_BUILD_SECONDS)
            results = set[str]()
            if rng.random() < _TEST_STEP_PROBABILITY:
                test_node = replace(review_node, role="tests", step=test_step)
                test_process = self._run_step(test_node, build_seconds - _TEST_STEP_LEAD_SECONDS, results)
                self._schedule_process(test_process, rng.uniform(*_TEST_DELAY_SECONDS))
            build_node = replace(review_node, role="implement", step=build_step)
            yield from self._run_step(build_node, build_seconds, results)
            if results == {"accepted"}:
                yield rng.uniform(*_REVIEW_DELAY_SECONDS)
                yield from self._run_step(review_node, rng.uniform(*_REVIEW_SECONDS), results)
            final_state = "completed" if results == {"accepted"} else "blocked"
            self._emit_event(job_event, kind="done", state=final_state)
            yield rng.uniform(*_JOB_INTERVAL_SECONDS)

    def _run_step(self, node: Event, duration_seconds: float, results: set[str]) -> _Process:
        """Run `node` on a free seat, and add its result to `results`."""
        while not self._free_token_ids:
            yield _FREE_SEAT_RETRY_SECONDS
        token_id = self._pop_free_token_id()
        self._increment_counter(token_id, "attempts", is_working=True)
        self._emit_event(node, token_id=token_id, state="working")
        yield duration_seconds
        (result,) = self._rng.choices(RESULTS, _RESULT_WEIGHTS)
        self._increment_counter(token_id, result, is_working=False)
        self._emit_event(node, token_id=token_id, state="accepted" if result == "accepted" else "failed")
        self._free_token_ids.append(token_id)
        results.add(result)

    def _run_paused_seat(self, token_id: int) -> _Process:
        """Fail a step at the end of each pause, which starts the next pause."""
        while True:
            step, _, objective = self._rng.choice(JOB_TEMPLATES)
            self._increment_counter(token_id, "attempts", is_working=True)
            self._increment_counter(token_id, "failed", is_working=False)
            self._emit_event(
                Event("node", 0, token_id, self._generate_job_id(), "implement", step, "failed", objective)
            )
            yield PAUSE_MS / 1000

    def _run_joins(self, max_seat_count: int) -> _Process:
        token_ids = range(len(self._agents), max_seat_count)
        for token_id in sorted(token_ids, key=lambda token_id: token_id != _FIRST_JOINING_TOKEN_ID):
            self._add_seat(token_id, Stats(), None, is_connected=get_demo_fault(token_id) != "disconnected")
            self._emit_event(Event("agent", 0, token_id, state="joined"))
            yield self._rng.uniform(*_JOIN_INTERVAL_SECONDS)

    def _run_reconnections(self) -> _Process:
        """Reconnect one seat and disconnect another, which keeps the presence distribution stable."""
        while True:
            token_id = self._rng.choice(list(self._agents))
            can_reconnect = token_id not in self.connected_token_ids and not get_demo_fault(token_id)
            if can_reconnect and self._free_token_ids:
                self.connected_token_ids.remove(self._pop_free_token_id())
                self.connected_token_ids.add(token_id)
                self._free_token_ids.append(token_id)
                self._emit_event(Event("agent", 0, token_id, state="joined"))
            yield self._rng.uniform(*_RECONNECT_INTERVAL_SECONDS)
