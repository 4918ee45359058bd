"""The live feed, polled on a thread. It falls back to the cache or the demo until a poll succeeds."""

import logging
import threading
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import urlsplit

from synapse2d.swarm.client import ApiClient
from synapse2d.swarm.clock import Clock
from synapse2d.swarm.detail_fetcher import DetailFetcher
from synapse2d.swarm.errors import BadRead
from synapse2d.swarm.feed import Details, Feed
from synapse2d.swarm.live_reports import LiveReports
from synapse2d.swarm.model import Origin, Update
from synapse2d.swarm.poller import Poller, PollResult
from synapse2d.swarm.read_budget import ReadBudget
from synapse2d.swarm.roster_diff import Differ, is_polling_gap
from synapse2d.swarm.text import ago, as_of, plain_text
from synapse2d.swarm.throttle import throttle_iteration

logger = logging.getLogger(__name__)

_MAX_SLEEP_SECONDS = 1.0  # bounds the latency of a change to the poll interval
_MAX_HOST_LENGTH = 80


class LiveFeed(Feed):
    """If `wait` is true the constructor polls once; that poll must succeed if `create_demo_feed` is None."""

    def __init__(
        self,
        api_url: str,
        create_demo_feed: Callable[[], Feed] | None,
        *,
        poll_interval_seconds: float,
        wait: bool,
        clock: Clock,
    ) -> None:
        self._clock = clock
        self._client = ApiClient(api_url, clock)
        self._poller = Poller(self._client, clock)
        url_parts = urlsplit(api_url)
        _, _, host = url_parts.netloc.rpartition("@")
        self._host = plain_text(host, _MAX_HOST_LENGTH)
        self._stop_event = threading.Event()
        budget = ReadBudget(self._client, clock)
        self._detail_fetcher = DetailFetcher(self._client, budget, clock, self._stop_event)
        self._live_reports = LiveReports(self._client, budget, clock, self._stop_event)
        self._demo_feed: Feed | None = None
        if wait:
            self._poller.poll_service(iter)
        self._current_result: PollResult | None = self._poller.latest_result
        if self._current_result:
            super().__init__(self._current_result.roster, self._current_result.owners)
        elif create_demo_feed is None:
            raise BadRead(self._poller.error_message)
        elif cached_roster := self._poller.cached_roster:
            logger.info("Using the cached roster until %s responds", self._host)
            super().__init__(cached_roster)
        else:
            logger.info("Using the demo until %s responds", self._host)
            self._demo_feed = create_demo_feed()
            super().__init__(self._demo_feed.roster)
        self._api_url = api_url
        self._source = f"{url_parts.scheme}://{host.lower()}{url_parts.path}"
        self.poll_interval_seconds = poll_interval_seconds
        self.reports = self._demo_feed.reports if self._demo_feed else self._live_reports
        self._publish_poll()
        self._differ = Differ(self._poller.cached_roster or self.roster)
        if self._current_result and self._poller.cached_roster:  # the cache reveals a counter that is low
            self._differ.build_update(self.roster, 0, catch_up=True)
        threading.Thread(target=self._run_poll_loop, args=(wait,), name="swarm-poller", daemon=True).start()

    def _run_poll_loop(self, has_polled: bool) -> None:
        if has_polled:
            self._wait_for_next_poll()
        while not self._stop_event.is_set():
            self._poller.poll_service(throttle_iteration)
            self._publish_poll()
            self._wait_for_next_poll()

    def _publish_poll(self) -> None:
        poller = self._poller
        self._live_reports.apply_poll(poller.latest_result, poller.failure_count, self.poll_interval_seconds)

    def _wait_for_next_poll(self) -> None:
        start_time = self._clock.now()
        while True:
            due_time = start_time + self._poller.get_poll_delay(self.poll_interval_seconds)
            remaining_seconds = max(due_time - self._clock.now(), self._client.get_retry_delay())
            if remaining_seconds <= 0:
                return
            if self._stop_event.wait(self._clock.real(min(remaining_seconds, _MAX_SLEEP_SECONDS))):
                return

    @property
    def origin(self) -> Origin:
        error_message = self._poller.error_message
        if self._current_result and not error_message:
            return Origin("live", None, None, self._source, self.roster.agents)
        if error_message:
            notice = f"No new data from {self._host}. {error_message}"
        else:
            notice = f"Connecting to {self._host}…"
        if self._demo_feed:
            return replace(self._demo_feed.origin, notice=notice)
        if self._current_result:
            age_ms = int((self._clock.now() - self._current_result.received_time) * 1000)
            notice += f" Last update: {ago(0, age_ms)}."
        return Origin("cached", as_of(self.roster.at), notice, self._source, self.roster.agents)

    def advance(self, time: float) -> Update | None:
        result = self._poller.latest_result
        if result and result is not self._current_result:
            return self._apply_result(result)
        if self._demo_feed and (update := self._demo_feed.advance(time)):
            self.roster = update.roster
            return update
        return None

    def _apply_result(self, result: PollResult) -> Update:
        is_gap = is_polling_gap(result.roster.at - self.roster.at, self.poll_interval_seconds * 1000)
        is_catch_up = self._current_result is None or is_gap
        self._current_result = result
        self.roster = result.roster
        self._owners = result.owners
        if self._demo_feed:
            self._demo_feed = None
            self.reports = self._live_reports
            self._differ = Differ(self.roster)
            return Update(self.roster, fresh_start=True)
        spread_seconds = self._poller.get_poll_delay(self.poll_interval_seconds)
        return self._differ.build_update(self.roster, spread_seconds, catch_up=is_catch_up)

    def details(self, token: int) -> Details:
        if self._demo_feed:
            return self._demo_feed.details(token)
        if token not in self.roster.agents:
            return Details()
        details = self._detail_fetcher.request_details(token)
        report = self._live_reports.request_report(token)
        if report.health.state == "unknown":
            return Details(details.name, details.image, None, details.pending or report.is_pending)
        return Details(details.name, details.image, report.health.state != "disconnected", details.pending)

    def close(self) -> None:
        self._stop_event.set()
