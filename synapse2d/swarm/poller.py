"""Polls the service, rejects stale snapshots, and computes the backoff after failures."""

import logging
import time

from msgspec import Struct

from synapse2d.swarm import report_parser, wire_format
from synapse2d.swarm.backoff import compute_backoff_seconds
from synapse2d.swarm.cache import RosterCache
from synapse2d.swarm.client import ApiClient
from synapse2d.swarm.clock import Clock
from synapse2d.swarm.errors import BadRead
from synapse2d.swarm.feed import MIN_POLL_INTERVAL_SECONDS
from synapse2d.swarm.model import Roster
from synapse2d.swarm.report_model import WorkerStatus
from synapse2d.swarm.roster_parser import RosterParser
from synapse2d.swarm.snapshot_validator import SnapshotValidator
from synapse2d.swarm.throttle import Throttle
from synapse2d.swarm.wire_format import MAX_BODY_BYTES, Snapshot

logger = logging.getLogger(__name__)

_WORKERS_PATH = "/workers?fields=seat,working,paused"
_WORKERS_TIMEOUT_SECONDS = 8.0
_WORKERS_TTL_SECONDS = 300.0  # the last list is reused this long, so one failure changes no presence
_MAX_UNCHANGED_SECONDS = 120.0
_MAX_BACKOFF_SECONDS = 120.0


class PollResult(Struct, frozen=True):
    roster: Roster
    owners: dict[int, str]
    received_time: float  # the Clock time at which `roster.at` was first received
    workers: dict[int, WorkerStatus]  # the connected seats, by token ID


class Poller:
    def __init__(self, client: ApiClient, clock: Clock) -> None:
        self.latest_result: PollResult | None = None
        self.error_message: str | None = None
        self._cache = RosterCache(client.api_url)
        self._client = client
        self._clock = clock
        self.cached_roster = self._cache.initial_roster
        self._parser = RosterParser(self.cached_roster.agents if self.cached_roster else {})
        self._validator = SnapshotValidator(self.cached_roster)
        self._received_system_time = time.time()
        self.failure_count = 0
        self._workers: dict[int, WorkerStatus] = {}
        self._workers_received_time = clock.now()

    def poll_service(self, throttle: Throttle) -> None:
        """Update `latest_result` and the cache, or set `error_message`."""
        try:
            result = self._fetch_result(throttle)
        except Exception as error:  # no exception may end the polling thread
            if isinstance(error, BadRead):
                self.error_message = str(error)
            else:
                self.error_message = f"The poll raised {type(error).__name__}."
            self.failure_count += 1
            logger.info("Poll failed (%d in a row): %s", self.failure_count, self.error_message)
        else:
            logger.info("Polled %d seats; skipped %d", len(result.roster.agents), result.roster.skipped)
            self._cache.save_roster(result.roster, throttle)
            self.latest_result = result
            self.error_message = None
            self.failure_count = 0

    def get_poll_delay(self, poll_interval_seconds: float) -> float:
        """Return the seconds between the end of one poll and the next, with exponential backoff."""
        if self.failure_count:
            max_delay_seconds = max(poll_interval_seconds, _MAX_BACKOFF_SECONDS)
            return compute_backoff_seconds(self.failure_count, MIN_POLL_INTERVAL_SECONDS, max_delay_seconds)
        return max(MIN_POLL_INTERVAL_SECONDS, poll_interval_seconds)

    def _fetch_result(self, throttle: Throttle) -> PollResult:
        snapshot = wire_format.decode_body(self._client.fetch_body("/swarm", MAX_BODY_BYTES), Snapshot)
        timestamp_ms = wire_format.parse_snapshot_time(snapshot)
        received_time = self._validate_timestamp(timestamp_ms)
        enrolled_count = wire_format.parse_vitals(snapshot).enrolled
        if snapshot.seats:
            self._validator.validate_seat_count(timestamp_ms, len(snapshot.seats), enrolled_count)
        self._update_connected_seats(throttle)
        roster = self._parser.parse(snapshot, frozenset(self._workers), throttle)
        self._validator.accept_roster(roster)
        self._received_system_time = time.time()
        return PollResult(roster, wire_format.parse_owners(snapshot), received_time, self._workers)

    def _validate_timestamp(self, timestamp_ms: int) -> float:
        """Return the Clock time at which `timestamp_ms` was first received. Raises BadRead if it is stale."""
        now = self._clock.now()
        previous = self.latest_result
        elapsed_ms = None
        if previous:  # the monotonic clock stops during system sleep
            elapsed_ms = 1000 * max(now - previous.received_time, time.time() - self._received_system_time)
        self._validator.validate_timestamp(timestamp_ms, elapsed_ms)
        if previous and timestamp_ms == previous.roster.at:
            if now - previous.received_time > _MAX_UNCHANGED_SECONDS:
                raise BadRead(f"The server has sent the same snapshot for over {_MAX_UNCHANGED_SECONDS:g} s.")
            return previous.received_time
        return now

    def _update_connected_seats(self, throttle: Throttle) -> None:
        try:
            body = self._client.fetch_body(_WORKERS_PATH, MAX_BODY_BYTES, _WORKERS_TIMEOUT_SECONDS)
            self._workers = report_parser.parse_workers(body, throttle)
            self._workers_received_time = self._clock.now()
        except BadRead as error:
            logger.info("Cannot fetch /workers: %s", error)
            if self._clock.now() - self._workers_received_time > _WORKERS_TTL_SECONDS:
                self._workers = {}
