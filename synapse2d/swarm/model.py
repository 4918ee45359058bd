"""The immutable data types of the public swarm API. Timestamps are epoch milliseconds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct

API_URL = "https://api.imd.fun"

_ENDED_STEP_STATES = frozenset({"accepted", "rejected", "failed", "cancelled"})

type Presence = Literal["working", "online", "idle", "dormant"]
PRESENCES: tuple[Presence, ...] = ("working", "online", "idle", "dormant")


class Stats(Struct, frozen=True, gc=False):
    """A seat's counters. None means that the service has not reported the counter."""

    attempts: int | None = 0
    accepted: int | None = 0
    rejected: int | None = 0
    failed: int | None = 0
    pending: int | None = 0
    queued: int | None = 0


class Work(Struct, frozen=True, gc=False):
    """One step of a job, from a node event. The strings are sanitized for display."""

    role: str
    step: str | None
    state: str
    job_id: str | None
    at: int
    objective: str | None = None

    @property
    def has_ended(self) -> bool:
        return self.state in _ENDED_STEP_STATES


class Agent(Struct, frozen=True, gc=False):
    token_id: int
    agent_id: str | None
    presence: Presence
    stats: Stats = Stats()
    last_active: int | None = None
    latest_work: Work | None = None  # from the seat's newest node event, even if the step has ended
    connected: bool = False  # listed by /workers; False means unknown, not disconnected
    stale_counters: tuple[str, ...] = ()  # the fields of `stats` that hold an earlier snapshot's value

    @property
    def label(self) -> str:
        return f"#{self.agent_id}" if self.agent_id else f"seat:{self.token_id}"

    @property
    def working_now(self) -> bool:
        return self.presence == "working"

    @property
    def current_work(self) -> Work | None:
        work = self.latest_work
        return work if work and self.working_now and not work.has_ended else None

    @property
    def acceptance_rate(self) -> float | None:
        """Accepted steps per attempt, including pending attempts. None if either counter is unknown."""
        if self.stats.accepted is None or self.stats.attempts is None:
            return None
        return min(1.0, self.stats.accepted / max(1, self.stats.attempts))

    @property
    def judged_count(self) -> int | None:
        """The sum of accepted, rejected and failed steps. None if one of them is unknown."""
        stats = self.stats
        if stats.accepted is None or stats.rejected is None or stats.failed is None:
            return None
        return stats.accepted + stats.rejected + stats.failed

    @property
    def judged_rate(self) -> float | None:
        """Accepted steps per judged step. None if `judged_count` is 0 or unknown."""
        judged_count = self.judged_count
        return (self.stats.accepted or 0) / judged_count if judged_count else None

    def is_same_agent(self, other: Agent) -> bool:
        """Return False if `other`, a reading of the same seat, has a different agentId."""
        return self.agent_id == other.agent_id or None in (self.agent_id, other.agent_id)

    def get_reported_count(self, counter_name: str) -> int | None:
        """Return the field `counter_name` of `stats`, or None if this snapshot did not report it."""
        return None if counter_name in self.stale_counters else getattr(self.stats, counter_name)


class Vitals(Struct, frozen=True):
    """The totals that the service reports. A missing total is None."""

    online: int | None = None
    working_now: int | None = None
    accepted_last_day: int | None = None
    enrolled: int | None = None


class Event(Struct, frozen=True, gc=False):
    kind: str
    at: int
    token_id: int | None = None
    job_id: str | None = None
    role: str | None = None
    step: str | None = None
    state: str | None = None
    objective: str | None = None
    reason: str | None = None


class Roster(Struct, frozen=True):
    """One snapshot of the swarm."""

    at: int
    agents: Mapping[int, Agent]  # by tokenId, ascending
    vitals: Vitals = Vitals()
    events: tuple[Event, ...] = ()  # newest first
    skipped: int = 0  # the number of seats that could not be parsed


type ChangeKind = Literal[
    "joined",
    "left",
    "woke",
    "started",
    "reviewing",
    "accepted",
    "rejected",
    "failed",
    "posted",
    "done",
    "blocked",
    "cancelled",
]
RESULTS: tuple[ChangeKind, ...] = ("accepted", "rejected", "failed")  # also node states and Stats fields


class Change(Struct, frozen=True, gc=False):
    """An event that occurred in the swarm between two snapshots."""

    kind: ChangeKind
    token_id: int | None = None  # None, or a seat of the new roster (of the old one, for "left")
    job_id: str | None = None
    step: str | None = None
    delay: float = 0.0  # game seconds until it is displayed; spreads changes over the poll interval
    reason: str | None = None  # the service's text for a failed step or a blocked job
    count: int = 1  # the number of results, when a counter rose by several that no event reported


class Update(Struct, frozen=True):
    roster: Roster
    changes: tuple[Change, ...] = ()
    fresh_start: bool = False  # the roster is from a different swarm: the live feed replaced the demo
    catch_up: bool = False  # after the cache or a long gap: `changes` omits the missed steps
    is_seek: bool = False  # the player moved a replay to this poll; `catch_up` is also set
    is_repeated: bool = False  # a replay has been past this poll before, so `changes` were already announced


@dataclass(frozen=True, slots=True)
class Origin:
    """The source of the current roster."""

    kind: Literal["live", "cached", "file", "demo"]
    mark: str | None  # the label required on every frame: "DEMO", "as of <time>", or None while live
    notice: str | None = None  # a description of the feed's current error, if any
    # The key of stored data: a URL without credentials, an absolute path, or "demo:<seats>:<seed>".
    source: str = field(default=API_URL, compare=False)
    # The roster's agents. Two sources can have different agents in one seat.
    agents: Mapping[int, Agent] = field(default=frozendict(), compare=False, repr=False)
