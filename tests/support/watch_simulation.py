"""Runs the poller, the reports and the alerts against the loopback server, on a manual clock."""

import threading

from synapse2d.monitoring.alerts import format_notification
from synapse2d.monitoring.seat_watcher import SeatWatcher
from synapse2d.storage.profile import Profile
from synapse2d.swarm import Clock, Feed
from synapse2d.swarm.client import ApiClient
from synapse2d.swarm.live_reports import LiveReports
from synapse2d.swarm.poller import Poller
from synapse2d.swarm.read_budget import ReadBudget
from tests.loopback import AT

STEP_SECONDS = 1
READS_PER_STEP = 10


class ManualClock(Clock):
    time = 0.0

    def now(self):
        return self.time


class NetworkClock(Clock):
    """Runs at `rate` times real time, except that request timeouts keep their real duration."""

    def __init__(self, rate=40):
        self.rate = rate

    def now(self):
        return super().now() * self.rate

    def real(self, seconds):
        return seconds if seconds > 5 else seconds / self.rate


class WatchSimulation:
    """Pins `token_ids`, and connects them to `service`."""

    def __init__(self, service, token_ids, poll_interval_seconds=30, **watcher_options):
        self.service = service
        service.step = 0
        service.connected = list(token_ids)
        self.clock = ManualClock()
        self.notifications = []
        self.alerts = []
        self.request_log = []  # (clock time, path)
        self._poll_interval_seconds = poll_interval_seconds
        self._next_poll_time = 0
        client = ApiClient(service.url, self.clock)
        self._poller = Poller(client, self.clock)
        stop_event = threading.Event()
        stop_event.set()  # ends the scheduler's thread, because `advance` performs the reads
        self.reports = LiveReports(client, ReadBudget(client, self.clock), self.clock, stop_event)
        self._poller.poll_service(iter)
        self.feed = Feed(self._poller.latest_result.roster)
        self.feed.reports = self.reports
        self.profile = Profile.load()
        self.profile.pin_agents(self.feed.origin, self.feed.roster, token_ids)
        self.profile.flush()
        self._watcher = SeatWatcher(
            self.feed, self.profile, self._record_notification, clock=self.clock, **watcher_options
        )

    @property
    def titles(self):
        return [notification.title for notification in self.notifications]

    def get_health(self, token_id):
        return self.reports.get_report(token_id).health

    def advance(self, seconds, on_step=lambda: None):
        for _ in range(seconds // STEP_SECONDS):
            self.clock.time += STEP_SECONDS
            self.service.swarm["at"] = AT + round(self.clock.time * 1000)
            on_step()
            if self.clock.time >= self._next_poll_time:
                self._poll_service()
            for _ in range(READS_PER_STEP):
                if not (fetch_resource := self.reports._claim_next_read()):
                    break
                fetch_resource()
            self.alerts += self._watcher.update()
            new_requests = self.service.requests[len(self.request_log) :]
            self.request_log += [(self.clock.time, path) for _, path, _ in new_requests]

    def _record_notification(self, _source, batch):
        self.notifications.append(format_notification(batch))

    def _poll_service(self):
        poller = self._poller
        poller.poll_service(iter)
        self.reports.apply_poll(poller.latest_result, poller.failure_count, self._poll_interval_seconds)
        self.feed.roster = poller.latest_result.roster
        self._next_poll_time = self.clock.time + poller.get_poll_delay(self._poll_interval_seconds)
