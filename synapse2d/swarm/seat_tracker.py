"""The evidence about one seat: which reads it needs, its report, and the confirmation of its state."""

import math
from collections.abc import Iterator

from msgspec.structs import replace

from synapse2d.swarm import report_parser
from synapse2d.swarm.failure_reasons import describe_failure
from synapse2d.swarm.feed import MIN_POLL_INTERVAL_SECONDS, is_valid_job_id
from synapse2d.swarm.health import evaluate_health
from synapse2d.swarm.poller import PollResult
from synapse2d.swarm.read_budget import Priority
from synapse2d.swarm.report_model import (
    WORK_ROW_COUNT,
    Health,
    HealthState,
    SeatReport,
    Software,
    Standing,
    WorkRecord,
)
from synapse2d.swarm.resource import Read, Resource
from synapse2d.swarm.text import MINUTE_MS

CONFIRMATION_DELAY_SECONDS = 15.0  # longer than the service's cache of a record
_SUSPICIOUS_INTERVAL_SECONDS = 5.0
_WORK_INTERVAL_SECONDS = 600.0  # the counters, which otherwise trigger a read, can lag this long
_COLLABORATORS_INTERVAL_SECONDS = 3600.0
_MISSING_SUBMISSION_INTERVAL_SECONDS = 300.0
_MAX_STANDING_FAILURE_COUNT = 2
_UNACCEPTED_STATUSES = ("failed", "rejected")
_FAILURE_STATES = ("paused", "probation", "failing")
_PENDING_HEALTH = Health(sentence="Checking this seat's health…")


class SeatTracker:
    """It is not thread-safe. Times are Clock times."""

    def __init__(self, token_id: int) -> None:
        self.report = SeatReport(_PENDING_HEALTH, is_pending=True)
        self.token_id = token_id
        self.is_watched = False
        self.open_time = -math.inf  # when a panel began to display the seat
        self.request_time = -math.inf  # when a panel last displayed the seat
        path = f"/seats/{token_id:d}"
        work_path = f"{path}?work={WORK_ROW_COUNT}&reviews=0&collaborators=0"
        self.standing = Resource(f"{path}/standing?queue=0", report_parser.parse_standing)
        self._work = Resource(work_path, report_parser.parse_work)
        self._collaborators = Resource(f"{path}?work=0&reviews=0", report_parser.parse_collaborators)
        self._submissions: dict[str, Resource[dict[str, str | None]]] = {}  # by job ID
        self._last_standing: Standing | None = None
        self._standing_roster_ms = 0  # the roster's timestamp when `_last_standing` arrived
        self._last_seen_ms = 0
        self._software = Software()
        self._signatures: tuple[object, object, object] | None = None
        self._suspicion_time: float | None = None  # when a poll last suggested a change of health
        self._activity_time = -math.inf  # when a poll last showed a new result
        self._failure_time = -math.inf  # when a read last showed a new failure
        self._state: HealthState = "ok"  # the last state other than "unknown"
        self._change_time: float | None = None  # when `_state` was first seen; None once it is confirmed
        self._must_reread_work = False

    def apply_poll(self, result: PollResult, now: float) -> None:
        """Compare the seat's row in /workers and its counters with those of the previous poll."""
        worker = result.workers.get(self.token_id)
        agent = result.roster.agents.get(self.token_id)
        failure_counts = (agent.stats.failed, agent.stats.rejected) if agent else None
        activity = (agent.stats, agent.last_active) if agent else None
        if self._signatures is None:
            if worker is None or worker.paused_until_ms is not None:
                self._suspicion_time = now
        else:
            previous_worker, previous_failure_counts, previous_activity = self._signatures
            if (worker, failure_counts) != (previous_worker, previous_failure_counts):
                self._suspicion_time = now
            if failure_counts != previous_failure_counts:
                self._failure_time = now
            if activity != previous_activity:
                self._activity_time = now
        self._signatures = worker, failure_counts, activity

    def restart_confirmation(self, now: float) -> None:
        """Disregard the reads before `now` as evidence of a change."""
        if self._change_time is not None:
            self._change_time = now

    def discard_standing(self) -> None:
        """Call it during an outage, when the service's last answers may blame a seat wrongly."""
        self.standing.value = None
        self.standing.read_time = -math.inf

    def list_reads(self, is_open: bool, standing_interval: float, work_interval: float) -> Iterator[Read]:
        """Yield the reads that the seat needs, now or later. The intervals are in seconds."""
        standing, work = self.standing, self._work
        usual = Priority.INTERACTIVE if is_open else Priority.ROUTINE
        urgent = Priority.URGENT if self.is_watched else usual
        for priority in {usual, Priority.ROUTINE} if self.is_watched else {usual}:
            yield standing.create_read(priority, standing.read_time + standing_interval)
        if self._suspicion_time is not None:
            due_time = max(self._suspicion_time, standing.read_time + _SUSPICIOUS_INTERVAL_SECONDS)
            yield standing.create_read(urgent, due_time)
        if self._change_time is not None and self.is_watched:
            due_time = self._change_time + CONFIRMATION_DELAY_SECONDS
            for resource in (standing, work) if self._must_reread_work else (standing,):
                if resource.read_time < due_time:
                    yield resource.create_read(Priority.CONFIRMATION, due_time)
        if work.read_time < self._failure_time:
            yield work.create_read(urgent, self._failure_time)
        elif work.value is None:
            yield work.create_read(urgent if self.report.health.is_problem else usual, 0)
        elif work.read_time < self._activity_time or self._state == "failing":
            yield work.create_read(usual, work.read_time + (standing_interval if is_open else work_interval))
        else:
            yield work.create_read(usual, work.read_time + max(work_interval, _WORK_INTERVAL_SECONDS))
        if is_open:
            due_time = self._collaborators.read_time + _COLLABORATORS_INTERVAL_SECONDS
            yield self._collaborators.create_read(usual, max(0, due_time))
        for submissions in self._list_missing_submissions(self.report, is_open):
            due_time = submissions.read_time + _MISSING_SUBMISSION_INTERVAL_SECONDS
            yield submissions.create_read(usual if is_open else urgent, max(0, due_time))

    def update_report(self, result: PollResult, now: float, is_open: bool, max_age_ms: float) -> None:
        """Rebuild `report`. A standing that is older than `max_age_ms` is no evidence."""
        standing = self._get_current_standing(result, now, max_age_ms)
        if self._suspicion_time is not None and self.standing.read_time >= self._suspicion_time:
            self._suspicion_time = None
        # /workers is cached, so it overrules only a standing that was read before its row changed.
        uses_worker = standing is None or self._suspicion_time is not None
        worker = result.workers.get(self.token_id) if uses_worker else None
        work = None if self._work.value is None else self._add_reasons(self._work.value)
        now_ms = max(result.roster.at, (standing and standing.timestamp_ms) or 0)
        health = evaluate_health(standing, worker, work or (), now_ms)
        if health.state == "unknown" and self.standing.is_pending and (is_open or self.is_watched):
            health = _PENDING_HEALTH
        report = SeatReport(health, work, self._software, self._collaborators.value)
        is_pending = any(item.is_pending for item in self._list_missing_submissions(report, is_open))
        is_pending |= self.standing.is_pending or self._work.is_pending
        is_confirmed = self._confirm_state(health.state, result, now)
        self.report = replace(report, is_pending=is_pending, is_confirmed=is_confirmed)

    def _get_current_standing(self, result: PollResult, now: float, max_age_ms: float) -> Standing | None:
        standing = self.standing.value
        if standing is None:
            return None
        if standing is not self._last_standing:
            previous = self._last_standing
            if previous and previous.last_failed_ms != standing.last_failed_ms:
                self._failure_time = now
            self._last_standing = standing
            self._standing_roster_ms = result.roster.at
            # A disconnected seat has no heartbeat and no software in its standing.
            self._last_seen_ms = max(self._last_seen_ms, standing.last_seen_ms or 0)
            self._software = standing.software if standing.software != Software() else self._software
        is_expired = result.roster.at - self._standing_roster_ms > max_age_ms
        if is_expired or self.standing.failure_count >= _MAX_STANDING_FAILURE_COUNT:
            return None
        agent = result.roster.agents.get(self.token_id)
        last_active_ms = agent.last_active if agent and not standing.is_connected else None
        return replace(standing, last_seen_ms=max(self._last_seen_ms, last_active_ms or 0) or None)

    def _confirm_state(self, state: HealthState, result: PollResult, now: float) -> bool:
        """A change needs a later read that agrees, and a later poll, which shows that the service is up."""
        if state == "unknown":
            self.restart_confirmation(now)
            return False
        if state != self._state:
            self._must_reread_work = "failing" in (state, self._state)
            self._state = state
            self._change_time = now
        elif self._change_time is not None:
            due_time = self._change_time + CONFIRMATION_DELAY_SECONDS
            has_work = (
                not self._must_reread_work or self._work.read_time >= due_time or self._work.failure_count
            )
            # An earlier poll may have been served from the service's cache.
            has_poll = result.received_time > self._change_time + MIN_POLL_INTERVAL_SECONDS
            if has_work and has_poll and self.standing.read_time >= due_time:
                self._change_time = None
        return self._change_time is None and self._suspicion_time is None

    def _add_reasons(self, work: tuple[WorkRecord, ...]) -> tuple[WorkRecord, ...]:
        job_ids = {record.job_id for record in work}
        self._submissions = {job_id: item for job_id, item in self._submissions.items() if job_id in job_ids}
        codes = map(self._find_reason_code, work)
        return tuple(
            replace(record, reason_code=code, reason=describe_failure(code)) if code else record
            for record, code in zip(work, codes, strict=True)
        )

    def _find_reason_code(self, record: WorkRecord) -> str | None:
        if record.status not in _UNACCEPTED_STATUSES:
            return None
        submissions = self._submissions.get(record.job_id or "")
        if (
            submissions
            and submissions.value
            and (code := submissions.value.get(record.submission_hash or ""))
        ):
            return code
        for failure in self._last_standing.recent_failures if self._last_standing else ():
            is_same_step = (failure.job_id, failure.step) == (record.job_id, record.step)
            if is_same_step and abs(failure.timestamp_ms - record.timestamp_ms) < MINUTE_MS:
                return failure.reason_code
        return None

    def _list_missing_submissions(
        self, report: SeatReport, is_open: bool
    ) -> Iterator[Resource[dict[str, str | None]]]:
        """An open seat needs the reason of each failure; another, only the one in its health's sentence."""
        records = [record for record in report.work or () if record.status in _UNACCEPTED_STATUSES]
        if not is_open:
            records = records[:1] if report.health.state in _FAILURE_STATES else []
        for record in records:
            if record.reason or not record.submission_hash or not is_valid_job_id(record.job_id):
                continue
            job_id = record.job_id or ""
            if job_id not in self._submissions:
                path = f"/jobs/{job_id}/submissions"
                self._submissions[job_id] = Resource(path, report_parser.parse_submission_reasons)
            if record.submission_hash not in (self._submissions[job_id].value or ()):
                yield self._submissions[job_id]
