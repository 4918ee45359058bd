"""The demo's reports: the steps that its rosters have shown, preceded by invented ones."""

import random
import uuid
from collections.abc import Callable
from functools import lru_cache

from msgspec.structs import replace

from synapse2d.swarm.demo import JOB_TEMPLATES, PAUSE_MS, get_demo_fault
from synapse2d.swarm.failure_reasons import describe_failure
from synapse2d.swarm.health import evaluate_health
from synapse2d.swarm.model import RESULTS, Agent, Event, Roster
from synapse2d.swarm.report_model import (
    HOUR_COUNT,
    WORK_ROW_COUNT,
    Collaborator,
    HourlySteps,
    JobGraph,
    JobNode,
    SeatReport,
    Software,
    Standing,
    WorkRecord,
)
from synapse2d.swarm.report_source import UNKNOWN_REPORT, ReportSource
from synapse2d.swarm.text import DAY_MS, HOUR_MS, MINUTE_MS

_COLLABORATOR_COUNT = 5
_MAX_SHARED_JOB_COUNT = 24
_MAX_JOB_COUNT = 2_000
_WORK_INTERVAL_MS = (4 * MINUTE_MS, 40 * MINUTE_MS)
_SOFTWARE = (
    Software("claude 2.1.280", "demo-large", "0.1.0+demo"),
    Software("codex-cli 0.157.1", "demo-medium", "0.1.0+demo"),
)
_REASON_CODES = frozendict(
    failed=("runtime_error", "path_violation", "timeout"), rejected=("tests_failed", "build_failed")
)
# The newest results of a seat with each fault, newest first.
_RESULTS_BY_FAULT = frozendict(
    paused=("failed", "failed", "failed", "accepted"),
    failing=("failed", "failed", "rejected", "rejected", "accepted"),
    probation=("rejected", "accepted", "rejected", "accepted", "accepted"),
)
_ISOLATED_FAILURE_INDEX = 6  # the row at which another seat's invented work may have a failure


class DemoReports(ReportSource):
    def __init__(self, get_roster: Callable[[], Roster]) -> None:
        self._get_roster = get_roster
        self._initial_roster = get_roster()
        self._results: dict[int, list[Event]] = {}  # by token ID, newest first
        self._job_events: dict[str, dict[str | None, Event]] = {}  # by job ID and step
        self._invented_work: dict[int, list[WorkRecord]] = {}
        self._reports: dict[int, SeatReport] = {}
        self.record_events()

    def record_events(self) -> None:
        """Call it after each change of the roster."""
        self.revision += 1
        self._reports.clear()
        for event in reversed(self._get_roster().events):
            if event.job_id is None:
                continue
            events = self._job_events.setdefault(event.job_id, {})
            if events.get(event.step) == event:
                continue
            events[event.step] = event
            if event.state in RESULTS and event.token_id is not None:
                results = [event, *self._results.get(event.token_id, ())]
                self._results[event.token_id] = results[:WORK_ROW_COUNT]
        while len(self._job_events) > _MAX_JOB_COUNT:
            del self._job_events[next(iter(self._job_events))]

    def get_report(self, token_id: int) -> SeatReport:
        roster = self._get_roster()
        if token_id not in roster.agents:
            return UNKNOWN_REPORT
        if token_id not in self._reports:
            work = self._list_work(token_id)
            standing = _create_standing(roster.agents[token_id], work, roster.at)
            health = evaluate_health(standing, None, work, roster.at)
            collaborators = self._invent_collaborators(token_id)
            software = _SOFTWARE[token_id % len(_SOFTWARE)]
            self._reports[token_id] = SeatReport(health, work, software, collaborators, is_confirmed=True)
        return self._reports[token_id]

    def request_job(self, job_id: str) -> JobGraph | None:
        events = self._job_events.get(job_id)
        if not events:
            return None
        steps = sorted((item for item in events.values() if item.step), key=lambda item: item.role or "")
        nodes = [_create_node(event) for event in steps if event.role != "review"]
        keys = tuple(node.key for node in nodes)
        for event in steps:
            if event.role == "review":
                nodes.append(replace(_create_node(event), depends_on=keys, depth=1 if keys else 0))
        job_event = events.get(None)
        state = job_event.state if job_event and job_event.state else "executing"
        return JobGraph(job_id, state, next(iter(events.values())).objective, tuple(nodes))

    def request_hourly_steps(self) -> HourlySteps:
        roster = self._get_roster()
        weights = _generate_hourly_weights(roster.at // HOUR_MS)
        scale = (roster.vitals.accepted_last_day or 0) / sum(weights)
        return HourlySteps(roster.at, tuple(round(weight * scale) for weight in weights))

    def _list_work(self, token_id: int) -> tuple[WorkRecord, ...]:
        if token_id not in self._invented_work:
            self._invented_work[token_id] = self._invent_work(token_id)
        observed = [_create_record(event) for event in self._results.get(token_id, ())]
        return tuple(observed + self._invented_work[token_id])[:WORK_ROW_COUNT]

    def _invent_work(self, token_id: int) -> list[WorkRecord]:
        agent = self._initial_roster.agents.get(token_id)
        if agent is None or agent.last_active is None:
            return []
        rng = random.Random(token_id)
        statuses = list(_RESULTS_BY_FAULT.get(get_demo_fault(token_id) or "", ()))
        statuses += ["accepted"] * (min(WORK_ROW_COUNT, agent.stats.accepted or 0) - len(statuses))
        if len(statuses) > _ISOLATED_FAILURE_INDEX and agent.stats.rejected:
            statuses[_ISOLATED_FAILURE_INDEX] = "rejected"
        timestamp_ms = agent.last_active - (_WORK_INTERVAL_MS[1] if agent.latest_work else 0)
        records = []
        for status in statuses:
            step, _, objective = rng.choice(JOB_TEMPLATES)
            job_id = str(uuid.UUID(int=rng.getrandbits(128)))
            event = Event("node", timestamp_ms, token_id, job_id, "implement", step, status, objective)
            final_state = "completed" if status == "accepted" else "blocked"
            self._job_events[job_id] = {step: event, None: Event("done", timestamp_ms, state=final_state)}
            records.append(_create_record(event))
            timestamp_ms -= rng.randint(*_WORK_INTERVAL_MS)
        return records

    def _invent_collaborators(self, token_id: int) -> tuple[Collaborator, ...]:
        agents = self._initial_roster.agents
        max_count = (
            min(_MAX_SHARED_JOB_COUNT, agents[token_id].stats.accepted or 0) if token_id in agents else 0
        )
        rng = random.Random(token_id)
        candidate_ids = dict.fromkeys(rng.randrange(len(agents)) for _ in range(_COLLABORATOR_COUNT))
        collaborators = [
            Collaborator(other_id, rng.randint(1, max_count))
            for other_id in candidate_ids
            if max_count and other_id != token_id and other_id in agents and agents[other_id].last_active
        ]
        return tuple(sorted(collaborators, key=lambda item: -item.shared_job_count))


def _get_reason_code(event: Event) -> str | None:
    codes = _REASON_CODES.get(event.state or "")
    return event.reason or (codes[(event.token_id or 0) % len(codes)] if codes else None)


def _create_record(event: Event) -> WorkRecord:
    code = _get_reason_code(event)
    status = event.state or "pending"
    return WorkRecord(
        event.at, event.job_id, event.step, status, event.role, event.objective, code, describe_failure(code)
    )


def _create_node(event: Event) -> JobNode:
    reason = describe_failure(_get_reason_code(event))
    return JobNode(
        event.step or "", event.role, event.state or "waiting", (), event.token_id, event.at, reason
    )


def _create_standing(agent: Agent, work: tuple[WorkRecord, ...], now_ms: int) -> Standing:
    fault = get_demo_fault(agent.token_id)
    failure_count = next((index for index, item in enumerate(work) if item.status != "failed"), len(work))
    last_result_ms = work[0].timestamp_ms if work else now_ms
    return Standing(
        timestamp_ms=now_ms,
        # As in the real swarm, most idle seats are connected although /workers does not list them.
        is_connected=fault != "disconnected" and agent.presence != "dormant",
        is_accepting_work=fault != "not_accepting",
        last_seen_ms=agent.last_active,
        consecutive_failure_count=failure_count,
        last_failed_ms=last_result_ms if failure_count else None,
        paused_until_ms=last_result_ms + PAUSE_MS if fault == "paused" else None,
        probation_until_ms=last_result_ms + DAY_MS if fault == "probation" else None,
    )


@lru_cache(1)
def _generate_hourly_weights(hour: int) -> tuple[float, ...]:
    return tuple(random.Random(hour - age).lognormvariate(0, 0.7) for age in reversed(range(HOUR_COUNT)))
