"""The immutable data of the health and history routes. Timestamps are epoch milliseconds; None is unknown."""

from typing import Literal

from msgspec import Struct

WORK_ROW_COUNT = 12  # the maximum length of `SeatReport.work`
HOUR_COUNT = 24  # the maximum length of `HourlySteps.accepted_counts`

type HealthState = Literal["disconnected", "paused", "not_accepting", "probation", "failing", "unknown", "ok"]
PROBLEM_STATES: tuple[HealthState, ...] = ("disconnected", "paused", "not_accepting", "probation", "failing")
HEALTH_STATES: tuple[HealthState, ...] = (*PROBLEM_STATES, "unknown", "ok")  # worst first
HEALTH_LABELS: frozendict[str, str] = frozendict(
    disconnected="Disconnected",
    paused="Paused",
    not_accepting="Not accepting work",
    probation="On probation",
    failing="Failing",
    unknown="Health unknown",
    ok="Healthy",
)


class Health(Struct, frozen=True):
    state: HealthState = "unknown"
    sentence: str = "The service has not reported this seat's health."  # includes the time and the reason
    since_ms: int | None = None
    until_ms: int | None = None  # the end of a pause or a probation
    reason: str | None = None  # the description of the latest failure, if failures caused the state

    @property
    def label(self) -> str:
        return HEALTH_LABELS[self.state]

    @property
    def is_problem(self) -> bool:
        return self.state in PROBLEM_STATES

    @property
    def sort_key(self) -> int:
        """An ascending sort by this key puts the worst state first."""
        return HEALTH_STATES.index(self.state)


class Software(Struct, frozen=True):
    runtime: str | None = None  # with its version, such as "codex-cli 0.157.1"
    model: str | None = None
    worker_version: str | None = None


class WorkRecord(Struct, frozen=True):
    """One submission of a seat."""

    timestamp_ms: int
    job_id: str | None
    step: str | None
    status: str  # "accepted", "rejected", "failed", "pending", or a value that the service added
    role: str | None = None
    objective: str | None = None
    reason_code: str | None = None  # the service's code or text
    reason: str | None = None  # `reason_code` as a lowercase clause, such as "the tests failed"
    submission_hash: str | None = None


class Collaborator(Struct, frozen=True):
    token_id: int
    shared_job_count: int


class Failure(Struct, frozen=True):
    timestamp_ms: int
    job_id: str | None
    step: str | None
    reason_code: str | None


class Standing(Struct, frozen=True):
    """A /seats/<tokenId>/standing response."""

    timestamp_ms: int | None = None
    is_connected: bool = True
    is_stale: bool = False
    is_accepting_work: bool = True
    last_seen_ms: int | None = None
    consecutive_failure_count: int = 0
    last_failed_ms: int | None = None
    paused_until_ms: int | None = None
    paused_by_owner_ms: int | None = None
    probation_until_ms: int | None = None
    recent_failures: tuple[Failure, ...] = ()  # newest first
    software: Software = Software()


class WorkerStatus(Struct, frozen=True, gc=False):
    """A seat's row in /workers."""

    paused_until_ms: int | None = None
    consecutive_failure_count: int = 0


class SeatReport(Struct, frozen=True):
    health: Health = Health()
    work: tuple[WorkRecord, ...] | None = None  # newest first
    software: Software = Software()
    collaborators: tuple[Collaborator, ...] | None = None  # most shared jobs first
    is_pending: bool = False  # the first reads have not finished
    is_confirmed: bool = False  # no change of `health.state` awaits a second read


class JobNode(Struct, frozen=True):
    key: str  # the step's name, unique in its job
    role: str | None
    state: str
    depends_on: tuple[str, ...] = ()
    token_id: int | None = None
    updated_ms: int | None = None
    reason: str | None = None  # a lowercase clause, for a step that failed
    depth: int = 0  # the length of the longest chain of steps that precede it


class JobGraph(Struct, frozen=True):
    job_id: str
    state: str | None
    objective: str | None
    nodes: tuple[JobNode, ...]  # by ascending depth
    blocked_reason: str | None = None


class HourlySteps(Struct, frozen=True):
    until_ms: int
    accepted_counts: tuple[int | None, ...]  # oldest hour first
