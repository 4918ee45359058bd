import gzip
import json
import threading
import time
from itertools import pairwise

import pytest

from synapse2d.swarm import BadRead, Origin, open_feed, sources
from tests.loopback import AT, FAULTS, WALLET, FastClock, Loopback, node, seat, wait_until

CLOCK_RATE = 200
LIVE_ORIGIN = Origin("live", None)


def open_fast_feed(url, rate=CLOCK_RATE, **options):
    return open_feed(url, wait=False, clock=FastClock(rate), **options)


def advance_until(feed, condition):
    """Advance `feed` until `condition()` is true, and return the changes of its updates."""
    changes = []

    def advance_and_check():
        changes.extend(update.changes if (update := feed.advance(0)) else ())
        return condition()

    wait_until(advance_and_check)
    return changes


def advance_until_live(feed):
    return advance_until(feed, lambda: feed.origin == LIVE_ORIGIN)


def compute_clock_intervals(times):
    return [(later - earlier) * CLOCK_RATE for earlier, later in pairwise(times)]


def test_poll_merges_owners_and_workers(service):
    service.connected = [2, 2, 500]
    with open_feed(service.url) as feed:
        assert feed.origin == LIVE_ORIGIN
        assert feed.seats_of(WALLET) == (1, 3)
        assert [token_id for token_id, agent in feed.roster.agents.items() if agent.presence == "online"] == [
            2
        ]


@pytest.mark.parametrize("url_suffix", ["", "/", "/swarm", "/swarm/?pretty"])
def test_poll_requests_two_routes_with_a_user_agent(service, url_suffix):
    open_feed(service.url + url_suffix).close()
    assert [path for _, path, _ in service.requests] == ["/swarm", "/workers?fields=seat,working,paused"]
    _, _, headers = service.requests[0]
    assert headers["User-Agent"].startswith("synapse2d/")


def test_gzip_body_is_decompressed(service):
    body = gzip.compress(json.dumps(service.swarm).encode())
    service.routes["/swarm"] = lambda request: request.send(body, headers={"Content-Encoding": "gzip"})
    with open_feed(service.url) as feed:
        assert len(feed.roster.agents) == 12


EXPECTED_NOTICES = {
    "refusal": "Cannot connect",
    "hang": "timed out after 20 s",
    "dripping body": "timed out after 20 s",
    "dripping headers": "timed out after 20 s",
    "cut off": "The request failed",
    "429 seconds": "429",
    "429 date": "429",
    "500": "500",
    "503": "503",
    "captive portal": "web page",
    "redirect loop": "more than 3 times",
    "unreachable": "unreachable",
    "all zeros": "no agent is online",
    "no seats": "no seats",
    "older snapshot": "older than the previous",
    "too many seats": "limit is 20,000",
    "gzip bomb": "16 MB",
}


@pytest.mark.parametrize("fault", FAULTS)
def test_fault_keeps_the_last_roster_until_recovery(service, fault):
    with open_fast_feed(
        service.url, rate=20 if fault in ("too many seats", "gzip bomb") else 100, poll=10
    ) as feed:
        advance_until_live(feed)
        service.fault = fault
        assert advance_until(feed, lambda: EXPECTED_NOTICES[fault] in (feed.origin.notice or "")) == []
        origin = feed.origin
        assert len(feed.roster.agents) == 12
        assert origin.mark.startswith("as of 2027-01-15")
        assert "Last update:" in origin.notice
        service.swarm["seats"]["1"]["accepted"] += 1
        service.fault = None
        assert [(change.kind, change.token_id) for change in advance_until_live(feed)] == [("accepted", 1)]


@pytest.mark.parametrize("fault", ["429 seconds", "429 date"])
def test_retry_after_is_obeyed(service, fault):
    service.fault = fault
    with open_fast_feed(service.url):
        wait_until(lambda: len(service.requests) >= 2)
    assert compute_clock_intervals(service.times("/"))[0] >= 45


def test_failed_polls_back_off_exponentially(service):
    service.fault = "500"
    with open_fast_feed(service.url):
        wait_until(lambda: len(service.requests) >= 5)
    assert all(
        interval >= min_interval
        for interval, min_interval in zip(
            compute_clock_intervals(service.times("/")), (10, 20, 40, 80), strict=False
        )
    )


def test_poll_interval_change_is_clamped_to_ten_seconds(service):
    with open_fast_feed(service.url, poll=10**6) as feed:
        advance_until_live(feed)
        feed.set_poll_interval(0)
        wait_until(lambda: len(service.times("/swarm")) >= 4)
    assert min(compute_clock_intervals(service.times("/swarm"))) >= 10


@pytest.mark.parametrize("days", [-400, 400])
def test_presence_ignores_the_system_date(service, days, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: AT / 1000 + days * 86_400)
    with open_feed(service.url) as feed:
        assert feed.origin == LIVE_ORIGIN
        assert {agent.presence for agent in feed.roster.agents.values()} == {"idle"}


def test_unchanged_snapshot_becomes_stale(service):
    service.step = 0
    with open_fast_feed(service.url) as feed:
        advance_until(feed, lambda: "same snapshot" in (feed.origin.notice or ""))
        assert "min ago" in feed.origin.notice


def test_server_clock_rollback_is_accepted_after_five_polls(service):
    with open_fast_feed(service.url, poll=10) as feed:
        advance_until_live(feed)
        service.swarm["at"] = AT - 86_400_000
        advance_until(feed, lambda: feed.roster.at < AT)
        assert len(service.times("/swarm")) >= 6


def test_workers_list_is_reused_until_it_expires(service):
    service.connected = [2]
    with open_fast_feed(service.url) as feed:
        advance_until(feed, lambda: feed.origin == LIVE_ORIGIN and feed.roster.agents[2].connected)
        service.routes["/workers"] = lambda request: request.send({}, 503, {"Retry-After": 3600})
        next_timestamp_ms = service.swarm["at"] + service.step
        advance_until(feed, lambda: feed.roster.at >= next_timestamp_ms)
        assert feed.roster.agents[2].presence == "online"
        advance_until(feed, lambda: feed.roster.agents[2].presence == "idle")


def test_seat_keeps_its_last_valid_data_and_work(service):
    service.swarm["seats"]["1"] = seat(1, working=True)
    service.swarm["events"] = [node(1, "working")]
    with open_fast_feed(service.url) as feed:
        advance_until_live(feed)
        service.swarm = service.swarm | {"events": [], "seats": service.swarm["seats"] | {"2": None}}
        assert advance_until(feed, lambda: feed.roster.skipped) == []
        assert 2 in feed.roster.agents
        assert feed.roster.agents[1].current_work.step == "build_website"


def test_demo_runs_until_the_first_successful_poll(service):
    service.fault = "hang"
    with open_fast_feed(service.url) as feed:
        assert feed.origin.mark == "DEMO"
        assert feed.agent_url(1) is None
        assert feed.details(1).pending is False
        assert feed.advance(20).changes
        service.fault = None
        update = wait_until(lambda: feed.advance(20))
        assert update.fresh_start is True
        assert update.changes == ()
        assert len(update.roster.agents) == 12


def test_cache_is_per_url_and_replays_no_missed_steps(service):
    with open_feed(service.url) as first_feed:
        service.fault = "503"
    with open_fast_feed(service.url) as feed, open_fast_feed(service.url + "/other") as other_feed:
        assert feed.roster == first_feed.roster
        assert feed.origin.kind == "cached"
        assert other_feed.origin.kind == "demo"
        service.swarm["seats"] |= {"1": seat(1, accepted=99), "40": seat(40)}
        service.fault = None
        assert [(change.kind, change.token_id) for change in advance_until_live(feed)] == [("joined", 40)]


def test_cache_contains_no_wallet(service, home_directory):
    service.swarm["events"] = [node(1, "working", objective=f"Pay {WALLET}")]
    service.swarm["seats"]["1"]["owner"] = WALLET
    open_feed(service.url).close()
    (cache_path,) = (home_directory / "cache").iterdir()
    assert "Pay 0x…" in cache_path.read_text("utf-8")
    assert WALLET[2:] not in cache_path.read_text("utf-8")


def test_corrupt_cache_falls_back_to_the_demo(service, home_directory):
    open_feed(service.url).close()
    (cache_path,) = (home_directory / "cache").iterdir()
    cache_path.write_bytes(cache_path.read_bytes()[:300])
    with open_fast_feed(service.url, rate=1) as feed:
        assert feed.origin.kind == "demo"


def test_unwritable_cache_is_ignored(service, tmp_path, monkeypatch):
    file_path = tmp_path / "not-a-directory"
    file_path.touch()
    monkeypatch.setenv("SYNAPSE2D_HOME", str(file_path))
    with open_feed(service.url) as feed:
        assert feed.origin == LIVE_ORIGIN


def test_only_the_default_source_falls_back(service, monkeypatch):
    monkeypatch.setattr(sources, "API_URL", service.url)
    for kind in ("demo", "cached"):
        service.fault = "503"
        with open_feed(None) as feed:
            assert feed.origin.kind == kind
            assert "503" in feed.origin.notice
        with pytest.raises(BadRead, match=f"Cannot use {service.url}. The server returned HTTP 503"):
            open_feed(service.url)
        service.fault = None
        open_feed(None).close()


def test_system_proxy_is_used(service, monkeypatch):
    with Loopback() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        open_feed(service.url).close()
        _, proxied_url, _ = proxy.requests[0]
        assert proxied_url == f"{service.url}/swarm"
        assert not service.requests
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        open_feed(service.url).close()
        assert service.requests


def test_invalid_proxy_is_reported(service, monkeypatch):
    monkeypatch.setenv("http_proxy", service.url.replace("http", "gopher"))
    with pytest.raises(BadRead, match="proxy"):
        open_feed(service.url)


def test_close_stops_the_polling_thread(service):
    initial_threads = set(threading.enumerate())
    with open_fast_feed(service.url) as feed:
        advance_until_live(feed)
        (poller_thread,) = (
            thread for thread in set(threading.enumerate()) - initial_threads if thread.name == "swarm-poller"
        )
    poller_thread.join(30)
    assert not poller_thread.is_alive()


@pytest.mark.parametrize(("hours", "expected_kinds"), [(0, {"left", "accepted"}), (8, {"left"})])
def test_steps_missed_during_a_long_gap_are_omitted(service, hours, expected_kinds):
    with open_fast_feed(service.url) as feed:
        advance_until_live(feed)
        seats = service.swarm["seats"] | {"1": seat(1, accepted=999)}
        del seats["2"]
        service.swarm = service.swarm | {"seats": seats, "at": service.swarm["at"] + hours * 3_600_000 + 5000}
        changes = advance_until(feed, lambda: 2 not in feed.roster.agents)
    assert {change.kind for change in changes} == expected_kinds
