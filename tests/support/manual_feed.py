"""A live feed whose polls, responses and clock a test controls, with no thread and no socket."""

import json
from types import SimpleNamespace

from synapse2d.swarm import Clock, LiveFeed, open_feed, snapshot_validator
from synapse2d.swarm.client import ApiClient
from tests.loopback import AT

URL = "http://127.0.0.1:9"


class ManualService(Clock):
    """Answers /swarm with `response`. `system_ms` is the system date, and `seconds` the monotonic time."""

    def __init__(self, monkeypatch):
        self.response = None
        self.seconds = 0.0
        self.system_ms = AT
        monkeypatch.setattr(LiveFeed, "_run_poll_loop", lambda *_: None)
        monkeypatch.setattr(ApiClient, "fetch_body", self._fetch_body)
        system_time = SimpleNamespace(time=lambda: self.system_ms / 1000)
        monkeypatch.setattr(snapshot_validator, "time", system_time)
        monkeypatch.setattr("synapse2d.swarm.poller.time", system_time)

    def now(self):
        return self.seconds

    def open_feed(self, response=None, url=URL):
        """Poll once if there is a `response`. Otherwise start from the cache, as the window does."""
        self.response = response
        return open_feed(url, wait=response is not None, clock=self)

    def poll_feed(self, feed, response):
        """Return the update for `response`, or None if it is a bad read."""
        self.response = response
        feed._poller.poll_service(iter)
        return feed.advance(0)

    def _fetch_body(self, path, *_):
        return json.dumps(self.response if path == "/swarm" else {"workers": []}).encode()
