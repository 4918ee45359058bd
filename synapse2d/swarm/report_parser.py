"""Parsers of the health and history routes."""

import re
from collections.abc import Iterable, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import islice

from msgspec import Raw
from msgspec.structs import replace

from synapse2d.swarm import report_schema
from synapse2d.swarm.errors import BadRead
from synapse2d.swarm.failure_reasons import describe_failure
from synapse2d.swarm.report_model import (
    HOUR_COUNT,
    WORK_ROW_COUNT,
    Collaborator,
    Failure,
    HourlySteps,
    JobGraph,
    JobNode,
    Software,
    Standing,
    WorkerStatus,
    WorkRecord,
)
from synapse2d.swarm.text import plain_text
from synapse2d.swarm.throttle import Throttle
from synapse2d.swarm.wire_format import (
    MAX_IDENTIFIER_LENGTH,
    MAX_SEAT_COUNT,
    Count,
    decode_body,
    decode_or_none,
    parse_timestamp,
)

_MAX_ROW_COUNT = 5_000
_MAX_WORKER_COUNT = 2 * MAX_SEAT_COUNT
_MAX_COLLABORATOR_COUNT = 8
_MAX_NODE_COUNT = 500
_MAX_TEXT_LENGTH = 400
_DEVICE_KEY_PATTERN = re.compile(r"[0-9a-fA-F]{32,}")


def parse_standing(body: bytes) -> Standing:
    """Raises BadRead if `body` proves neither a disconnection nor the state of a connected seat."""
    response = decode_body(body, report_schema.Standing)
    presence = response.presence or report_schema.Presence(connected=False)
    breaker = decode_or_none(response.standing, report_schema.Breaker)
    if breaker is None and presence.connected and not presence.stale:
        raise BadRead("The response has no valid `standing` block.")
    breaker = breaker or report_schema.Breaker()
    enrollment = decode_or_none(response.enrollment, report_schema.Enrollment) or report_schema.Enrollment()
    contract = decode_or_none(response.contract, report_schema.Contract) or report_schema.Contract()
    failures = [
        Failure(timestamp_ms, _parse_name(row.job_id), _parse_name(row.node_key), _parse_text(row.reason))
        for row in _decode_rows(breaker.recent_failures, report_schema.Failure)
        if (timestamp_ms := _parse_time(row.at)) is not None
    ]
    return Standing(
        timestamp_ms=_parse_time(response.at),
        is_connected=presence.connected,
        is_stale=bool(presence.stale),
        is_accepting_work=presence.accepting_work is not False,
        last_seen_ms=_parse_time(presence.last_heartbeat_at) or _parse_time(enrollment.last_seen_at),
        consecutive_failure_count=breaker.consecutive_failures or 0,
        last_failed_ms=_parse_time(breaker.last_failed_at),
        paused_until_ms=_parse_time(breaker.paused_until),
        paused_by_owner_ms=_parse_time(breaker.paused_by_owner_at),
        probation_until_ms=_parse_time(contract.probation_until),
        recent_failures=tuple(sorted(failures, key=lambda failure: -failure.timestamp_ms)[:WORK_ROW_COUNT]),
        software=_parse_software(presence),
    )


def _parse_software(presence: report_schema.Presence) -> Software:
    runtime = next(iter(_decode_rows(presence.runtimes, report_schema.Runtime)), report_schema.Runtime())
    name, version = _parse_name(runtime.id), _parse_name(runtime.version)
    if name and version and name.casefold() in version.casefold():
        name = None
    model = decode_or_none(runtime.premium_model, report_schema.Model) or report_schema.Model()
    description = " ".join(filter(None, (name, version))) or None
    return Software(description, _parse_name(model.model), _parse_name(presence.daemon_version))


def parse_workers(body: bytes, throttle: Throttle = iter) -> dict[int, WorkerStatus]:
    """Return the connected seats by token ID. A seat with several workers is paused only if all are."""
    statuses: dict[int, WorkerStatus] = {}
    unpaused_status = WorkerStatus()
    for raw in throttle(decode_body(body, report_schema.WorkerList).workers[:_MAX_WORKER_COUNT]):
        if worker := decode_or_none(raw, report_schema.Worker):
            if pause := decode_or_none(worker.paused, report_schema.Pause | None):
                status = WorkerStatus(_parse_time(pause.until), pause.consecutive_failures or 0)
                statuses.setdefault(worker.seat.token_id, status)
            else:
                statuses[worker.seat.token_id] = unpaused_status
    return statuses


def parse_work(body: bytes) -> tuple[WorkRecord, ...]:
    """Return the newest WORK_ROW_COUNT rows of a /seats/<tokenId> body, newest first, without reasons."""
    records = [
        WorkRecord(
            timestamp_ms,
            _parse_name(row.job_id),
            _parse_name(row.node_key),
            _parse_name(row.status) or "unknown",
            _parse_name(row.role),
            _parse_text(row.objective),
            submission_hash=row.submission_hash,
        )
        for row in _decode_rows(
            decode_body(body, report_schema.WorkList).work[:WORK_ROW_COUNT], report_schema.WorkRow
        )
        if (timestamp_ms := _parse_time(row.submitted_at)) is not None
    ]
    return tuple(sorted(records, key=lambda record: -record.timestamp_ms))


def parse_collaborators(body: bytes) -> tuple[Collaborator, ...]:
    """Return the most frequent collaborators in a /seats/<tokenId> body."""
    rows = _decode_rows(
        decode_body(body, report_schema.CollaboratorList).collaborators, report_schema.Collaborator
    )
    collaborators = {row.token_id: Collaborator(row.token_id, row.shared_jobs) for row in rows}.values()
    return tuple(sorted(collaborators, key=lambda item: -item.shared_job_count)[:_MAX_COLLABORATOR_COUNT])


def parse_submission_reasons(body: bytes) -> dict[str, str | None]:
    """Return the failure or rejection code of each submission, by its hash."""
    rows = _decode_rows(decode_body(body, report_schema.SubmissionList).submissions, report_schema.Submission)
    return {row.hash: _parse_reason_code(row) for row in rows}


def parse_job(job_id: str, body: bytes) -> JobGraph:
    job = decode_body(body, report_schema.Job)
    nodes: dict[str, JobNode] = {}
    for row in _decode_rows(job.nodes[:_MAX_NODE_COUNT], report_schema.Node):
        key = _parse_name(row.key) or ""
        seat = decode_or_none(row.seat, report_schema.Seat)
        dependencies = filter(None, map(_parse_name, _decode_rows(row.depends_on, str)))
        nodes[key] = JobNode(
            key,
            _parse_name(row.role),
            _parse_name(row.state) or "unknown",
            tuple(dict.fromkeys(dependencies)),
            seat.token_id if seat else None,
            _parse_time(row.updated_at),
            None if row.state == "accepted" else describe_failure(_parse_reason_code(row)),
        )
    blocked_reason = describe_failure(_parse_text(job.blocked_reason))
    return JobGraph(
        job_id, _parse_name(job.state), _parse_text(job.objective), _sort_nodes(nodes), blocked_reason
    )


def _sort_nodes(nodes: dict[str, JobNode]) -> tuple[JobNode, ...]:
    """Set each node's depth, and drop the dependencies on keys that are not in `nodes`."""
    graph = {key: tuple(filter(nodes.__contains__, node.depends_on)) for key, node in nodes.items()}
    depths: dict[str, int] = {}
    try:
        for key in TopologicalSorter(graph).static_order():
            depths[key] = max((depths[dependency] + 1 for dependency in graph[key]), default=0)
    except CycleError as error:
        raise BadRead("The job's steps have a circular dependency.") from error
    linked_nodes = (replace(node, depends_on=graph[key], depth=depths[key]) for key, node in nodes.items())
    return tuple(sorted(linked_nodes, key=lambda node: node.depth))


def parse_hourly_steps(body: bytes) -> HourlySteps:
    response = decode_body(body, report_schema.HourlySteps)
    until_ms = _parse_time(response.until)
    if until_ms is None or not response.accepted:
        raise BadRead("The response has no valid `until`, or no hourly counts.")
    return HourlySteps(until_ms, tuple(decode_or_none(raw, Count) for raw in response.accepted[-HOUR_COUNT:]))


def _parse_reason_code(row: report_schema.Submission | report_schema.Node) -> str | None:
    verdict = decode_or_none(row.verdict, report_schema.Verdict) or report_schema.Verdict()
    return _parse_text(row.failure_reason) or _parse_text(verdict.rejection_code)


def _decode_rows[T](rows: Raw | Sequence[Raw], schema: type[T]) -> Iterable[T]:
    """Decode each element of a JSON array as `schema`, and skip the invalid ones."""
    raw_rows = (decode_or_none(rows, list[Raw]) or ()) if isinstance(rows, Raw) else rows
    decoded_rows = (decode_or_none(raw, schema) for raw in islice(raw_rows, _MAX_ROW_COUNT))
    return (row for row in decoded_rows if row is not None)


def _parse_time(value: object) -> int | None:
    return parse_timestamp(value) if isinstance(value, str | int) and not isinstance(value, bool) else None


def _parse_text(value: object, max_length: int = _MAX_TEXT_LENGTH) -> str | None:
    if not isinstance(value, str):
        return None
    # The second call truncates, because a truncated device key would not match the pattern.
    return plain_text(_DEVICE_KEY_PATTERN.sub("…", plain_text(value, 2 * max_length)), max_length) or None


def _parse_name(value: object) -> str | None:
    return _parse_text(value, MAX_IDENTIFIER_LENGTH)
