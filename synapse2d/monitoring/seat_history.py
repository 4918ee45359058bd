"""Records the hourly counters and rank of the pinned seats, and loads them for charts on a thread."""

from bisect import bisect_right
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from synapse2d.errors import Synapse2dError
from synapse2d.monitoring.demo_history import generate_demo_history
from synapse2d.monitoring.history_series import (
    HistoryBucket,
    HistoryPeriod,
    compute_buckets,
    get_period_hours,
)
from synapse2d.storage import history_repository
from synapse2d.storage.history_repository import Counters, HourlySample, SeatKey
from synapse2d.storage.profile import Profile
from synapse2d.swarm import RESULTS, Agent, Feed, Roster, Update
from synapse2d.swarm.high_water_mark import HighWaterMark, advance_mark
from synapse2d.swarm.text import HOUR_MS


class _Request(NamedTuple):
    hour_count: int
    write_count: int


class SeatHistory:
    """Only a live source is recorded. The first database error is appended to the profile's warnings."""

    def __init__(self, feed: Feed, profile: Profile) -> None:
        self.revision = 0  # increases whenever a result of `get_buckets` may have changed
        self._feed = feed
        self._profile = profile
        self._executor = ThreadPoolExecutor(1, "history")
        self._last_task: Future[None] | None = None
        self._has_failed = False
        self._pruned_hour: int | None = None
        self._marks: dict[tuple[SeatKey, str], HighWaterMark] = {}
        self._write_count = 0
        self._requests: dict[SeatKey, _Request] = {}  # the latest of each seat
        self._loaded_samples: dict[SeatKey, list[HourlySample]] = {}
        self._buckets_version: object = None
        self._cached_buckets: dict[tuple[SeatKey, HistoryPeriod], tuple[HistoryBucket, ...]] = {}

    def get_buckets(self, token_id: int, period: HistoryPeriod) -> tuple[HistoryBucket, ...]:
        """Return the chart of `token_id`, oldest interval first. It has only gaps until it is loaded."""
        roster, origin = self._feed.roster, self._feed.origin
        agent = roster.agents.get(token_id)
        key = SeatKey(origin.source, token_id, (agent and agent.agent_id) or "")
        if origin.kind != "demo":
            self._request_samples(key, get_period_hours(period), roster.at)
        if self._buckets_version != (version := (roster.at, self.revision)):
            self._buckets_version = version
            self._cached_buckets.clear()
        if (key, period) not in self._cached_buckets:
            if origin.kind == "demo" and agent:
                samples = generate_demo_history(roster, token_id, get_period_hours(period))
            else:
                samples = self._loaded_samples.get(key, [])
            self._cached_buckets[key, period] = compute_buckets(samples, period, roster.at)
        return self._cached_buckets[key, period]

    def apply_update(self, update: Update) -> None:
        self.record_roster(update.roster)

    def record_roster(self, roster: Roster) -> None:
        origin = self._feed.origin
        pinned_ids = self._profile.get_pins(origin)
        if origin.kind != "live" or not pinned_ids:
            return
        accepted_counts = sorted(agent.stats.accepted or 0 for agent in roster.agents.values())
        observations = []
        for agent in filter(None, map(roster.agents.get, pinned_ids)):
            key = SeatKey(origin.source, agent.token_id, agent.agent_id or "")
            if counters := self._read_counters(key, agent, roster.at):
                rank = 1 + len(accepted_counts) - bisect_right(accepted_counts, counters.accepted)
                observations.append((key, counters, rank))
        self._submit_task(lambda path: history_repository.write_observations(path, observations))
        if self._pruned_hour != roster.at // HOUR_MS:
            self._pruned_hour = roster.at // HOUR_MS
            self._submit_task(
                lambda path: history_repository.delete_expired_samples(path, origin.source, roster.at)
            )
        self._write_count += 1
        self.revision += 1

    def flush(self) -> None:
        """Block until every queued read and write has finished."""
        if self._last_task:
            self._last_task.result()

    def _read_counters(self, key: SeatKey, agent: Agent, timestamp_ms: int) -> Counters | None:
        """Return None if a counter is unreported, or is briefly below an earlier value."""
        counts = []
        for result in RESULTS:
            if (count := agent.get_reported_count(result)) is not None:
                mark = self._marks[key, result] = advance_mark(
                    self._marks.get((key, result)), count, timestamp_ms
                )
                if mark.value == count:
                    counts.append(count)
        return Counters(timestamp_ms, *counts) if len(counts) == len(RESULTS) else None

    def _request_samples(self, key: SeatKey, hour_count: int, now_ms: int) -> None:
        """Load the longest period that was requested for `key`, unless it is loaded and current."""
        previous = self._requests.get(key)
        request = _Request(max(hour_count, previous.hour_count if previous else 0), self._write_count)
        if request != previous:
            self._requests[key] = request
            since_ms = now_ms - (request.hour_count + 1) * HOUR_MS  # the extra hour holds the first baseline
            self._submit_task(partial(self._load_samples, key, since_ms))

    def _load_samples(self, key: SeatKey, since_ms: int, path: Path) -> None:
        self._loaded_samples[key] = history_repository.read_samples(path, key, since_ms)
        self.revision += 1

    def _submit_task(self, task: Callable[[Path], None]) -> None:
        def run_or_warn() -> None:
            try:
                task(self._profile.database_path)
            except Synapse2dError as error:
                if not self._has_failed:
                    self._has_failed = True
                    self._profile.warnings.append(f"{error} The history of your agents is not available.")

        self._last_task = self._executor.submit(run_or_warn)
