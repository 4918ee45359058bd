"""The JSON schemas of the health and history routes.

The bodies hold owner addresses and device keys. No schema has a field for them, so they are not decoded.
"""

from typing import Any

from msgspec import Raw, Struct

from synapse2d.swarm.wire_format import RAW_NULL, Count, TokenId


class _Body(Struct, rename="camel", kw_only=True):
    """A field of type Any or Raw is validated separately, so that a change of its type loses only it."""


class Seat(_Body):
    token_id: TokenId


class Model(_Body):
    model: Any = None


class Runtime(_Body):
    id: Any = None
    version: Any = None
    premium_model: Raw = RAW_NULL


class Presence(_Body):
    connected: bool
    accepting_work: bool | None = None
    stale: bool | None = None
    last_heartbeat_at: Any = None
    daemon_version: Any = None
    runtimes: Raw = RAW_NULL


class Enrollment(_Body):
    last_seen_at: Any = None


class Failure(_Body):
    at: Any
    reason: Any = None
    job_id: Any = None
    node_key: Any = None


class Breaker(_Body):
    consecutive_failures: Count | None = None
    last_failed_at: Any = None
    paused_until: Any = None
    paused_by_owner_at: Any = None
    recent_failures: Raw = RAW_NULL


class Contract(_Body):
    probation_until: Any = None


class Standing(_Body):
    presence: Presence | None  # null is evidence of a disconnection; an absent key is not
    at: Any = None
    enrollment: Raw = RAW_NULL
    standing: Raw = RAW_NULL
    contract: Raw = RAW_NULL


class Pause(_Body):
    until: Any = None
    consecutive_failures: Count | None = None


class Worker(_Body):
    seat: Seat
    paused: Raw = RAW_NULL


class WorkerList(_Body):
    workers: list[Raw]


class WorkRow(_Body):
    status: str
    submitted_at: Any
    job_id: Any = None
    node_key: Any = None
    role: Any = None
    objective: Any = None
    submission_hash: str | None = None


class WorkList(_Body):
    work: list[Raw]


class Collaborator(Seat):
    shared_jobs: Count


class CollaboratorList(_Body):
    collaborators: list[Raw]


class Verdict(_Body):
    rejection_code: Any = None


class Submission(_Body):
    hash: str
    failure_reason: Any = None
    verdict: Raw = RAW_NULL


class SubmissionList(_Body):
    submissions: list[Raw]


class Node(_Body):
    key: str
    state: str
    role: Any = None
    depends_on: Raw = RAW_NULL
    seat: Raw = RAW_NULL
    updated_at: Any = None
    failure_reason: Any = None
    verdict: Raw = RAW_NULL


class Job(_Body):
    nodes: list[Raw]
    state: Any = None
    objective: Any = None
    blocked_reason: Any = None


class HourlySteps(_Body):
    until: Any
    accepted: list[Raw]
