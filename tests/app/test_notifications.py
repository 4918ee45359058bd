"""`synapse2d watch`, and the notifications that a real daemon receives from it and from the window."""

import json
import sys
import threading
import time

import pytest

from synapse2d.app.cli import main, parse_options
from synapse2d.app.commands import watch
from synapse2d.app.desktop_notifications import NotificationSender
from synapse2d.monitoring.alerts import Alert, AlertBatch
from synapse2d.monitoring.notification_log import NotificationLog
from synapse2d.storage.history_repository import SeatKey, read_samples
from synapse2d.storage.profile import Profile
from synapse2d.swarm import open_feed
from synapse2d.swarm.report_model import Health
from tests.loopback import DEVICE_KEY, WALLET, Loopback, snapshot, wait_until
from tests.support.notification_daemon import run_notification_daemon
from tests.support.watch_simulation import NetworkClock

PINNED_IDS = [1, 2, 3, 4, 5]
SOURCE = "http://127.0.0.1"


@pytest.fixture
def service():
    with Loopback() as service:
        service.connected = list(PINNED_IDS)
        yield service


@pytest.fixture
def get_notifications(tmp_path, monkeypatch):
    with run_notification_daemon(tmp_path, monkeypatch) as get_notifications:
        yield get_notifications


def create_batch(*token_ids):
    alerts = [Alert(0, token_id, Health("disconnected", "No worker.")) for token_id in token_ids]
    return AlertBatch(alerts, {token_id: f"Seat {token_id}" for token_id in token_ids})


def pin_agents(source):
    profile = Profile.load()
    with open_feed(source) as feed:
        profile.pin_agents(feed.origin, feed.roster, PINNED_IDS)
        profile.set_nickname(feed.origin, feed.roster, 3, "Ada")
    profile.flush()


def test_daemon_receives_exactly_the_alerts_of_a_window(
    service, get_notifications, open_window, set_network_clock, home_directory
):
    pin_agents(service.url)
    set_network_clock(NetworkClock(60))
    driver = open_window("--source", service.url)
    reports = driver.session.feed.reports
    driver.wait_until(lambda: all(reports.get_report(token_id).is_confirmed for token_id in PINNED_IDS))
    driver.wait_until(lambda: not any(reports.get_report(token_id).is_pending for token_id in PINNED_IDS))

    def wait_for_notification(count):
        driver.wait_until(lambda: len(get_notifications()) >= count)

    service.add_result(3, "rejected", "tests_failed")
    service.add_result(3, "rejected", "tests_failed")
    service.add_result(3, "failed", '<a href="x">click</a> &amp; pay')
    wait_for_notification(1)

    driver.window.dispatch_event("on_hide")
    service.connected = [3, 4, 5]
    wait_for_notification(2)
    driver.window.dispatch_event("on_show")

    driver.application.open_arena(4)
    driver.wait_until(lambda: driver.screens.top is not driver.city_screen)
    service.fault = "503"
    wait_for_notification(3)
    service.connected = [1, 3, 4, 5]
    service.fault = None
    wait_for_notification(5)

    titles, bodies = zip(*get_notifications(), strict=True)
    assert titles == (
        "Ada is failing",
        "2 seats need attention",
        "Swarm service unreachable",
        "Swarm service is back",
        "#50001 is healthy again",
    )
    assert bodies[0].endswith('‹a href="x"›click‹/a› ＆amp; pay.')
    assert [line[:20] for line in bodies[1].splitlines()] == ["#50001: Disconnected", "#50002: Disconnected"]
    assert (
        read_samples(Profile.load().database_path, SeatKey(service.url, 3, "50003"), 0)[-1].last.rejected == 3
    )
    for path in home_directory.rglob("*.*"):
        if path.suffix in (".sqlite", ".jsonl", ".toml"):
            assert not any(value.encode() in path.read_bytes() for value in (DEVICE_KEY, WALLET[2:]))


def test_watch_prints_and_sends_each_alert(service, get_notifications, capsys):
    service.connected.remove(2)

    class InterruptingClock(NetworkClock):
        """Reconnects the seat after its alert, and presses Ctrl-C after the next."""

        def real(self, seconds):
            if seconds == watch._TICK_SECONDS and threading.current_thread() is threading.main_thread():
                notification_count = len(get_notifications())
                service.connected = [1, 2] if notification_count else [1]
                if notification_count == 2 or time.monotonic() > deadline:
                    raise KeyboardInterrupt
            return super().real(seconds)

    deadline = time.monotonic() + 60
    options = parse_options("watch", ["seat:1", "50002", "--json", "--source", service.url])
    assert watch.run(options, InterruptingClock(60)) == 0
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [list(line) for line in lines] == [["at", "tokenId", "agentId", "health", "detail"]] * 2
    assert [(line["tokenId"], line["health"]) for line in lines] == [(2, "disconnected"), (2, "ok")]
    assert get_notifications() == [
        ("#50002 is disconnected", lines[0]["detail"]),
        ("#50002 is healthy again", lines[1]["detail"]),
    ]


def test_two_senders_notify_once_for_each_alert(get_notifications):
    window_sender, watch_sender = NotificationSender(print), NotificationSender(print)
    window_sender.send_alerts(SOURCE, create_batch(1))
    wait_until(get_notifications)
    watch_sender.send_alerts(SOURCE, create_batch(1))
    watch_sender.send_alerts(SOURCE, create_batch(1, 2))
    wait_until(lambda: len(get_notifications()) > 1)
    assert [title for title, _ in get_notifications()] == ["Seat 1 is disconnected", "Seat 2 is disconnected"]


def test_watch_once_lists_the_pins_worst_first_without_graphics(service, run_cli):
    pin_agents(service.url)
    for _ in range(3):
        service.add_result(3, "failed", "runtime_error")
    result = run_cli("watch", "--once", "--source", service.url, PYTHONPROFILEIMPORTTIME="1")
    lines = result.stdout.splitlines()
    assert (result.returncode, len(lines)) == (3, 5)
    assert "#50003 (Ada)  paused  Paused until" in lines[0]
    assert lines[0].endswith("its runtime stopped with an error.")
    assert "httpx" in result.stderr
    assert not any(name in result.stderr for name in ("pyglet", "numpy"))


def test_watch_once_exits_with_0_only_if_every_agent_is_known_to_be_healthy(service, capsys):
    arguments = ["watch", "seat:1", "--once", "--source", service.url]
    assert main(arguments) == 0
    service.routes["/seats/1/standing"] = lambda request: request.send({"error": "busy"}, 503)
    assert main(arguments) == 1
    assert "no health for 1 of 1 agents" in capsys.readouterr().err


def test_watch_needs_an_agent_and_a_source_with_health(tmp_path, capsys):
    (tmp_path / "swarm.json").write_text(json.dumps(snapshot()))
    assert main(["watch", "--source", "demo:5"]) == 1
    assert main(["watch", "seat:1", "--source", str(tmp_path / "swarm.json")]) == 1
    messages = capsys.readouterr().err.splitlines()
    assert "No agent is pinned" in messages[0]
    assert "A file holds no seat health" in messages[1]


def test_status_json_has_the_health_and_the_recent_work(service, capsys):
    for _ in range(2):
        service.add_result(3, "failed", "timeout")
    assert main(["status", "seat:3", "--json", "--source", service.url]) == 0
    (agent,) = json.loads(capsys.readouterr().out)["agents"]
    assert agent["health"] == "failing"
    assert agent["recentWork"][0] == {
        "at": "2027-01-15T08:00:00.000Z",
        "jobId": "job-3-1",
        "step": "build_website",
        "status": "failed",
        "reason": "it ran out of time",
    }


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux sends notifications over D-Bus")
def test_missing_daemon_is_reported_and_leaves_the_alert_to_other_processes(tmp_path, monkeypatch):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={tmp_path}/absent")
    messages, batch, other_log = [], create_batch(1), NotificationLog()
    NotificationSender(messages.append).send_alerts(SOURCE, batch)
    assert wait_until(lambda: messages)[0].startswith("Cannot show desktop notifications")
    assert other_log.claim_alerts(SOURCE, batch.alerts) == batch.alerts
