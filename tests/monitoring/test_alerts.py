"""From the service's responses to the notifications, in simulated time."""

import logging
import random

import pytest

from synapse2d.monitoring.seat_watcher import SeatWatcher
from synapse2d.storage.profile import Profile
from synapse2d.swarm import open_feed
from tests.loopback import DEVICE_KEY, JOB, WALLET, Loopback, snapshot
from tests.support.watch_simulation import WatchSimulation

PINNED_IDS = [1, 2, 3, 4, 5]
MAX_ALERT_DELAY_SECONDS = 90


@pytest.fixture
def simulation(service):
    simulation = WatchSimulation(service, PINNED_IDS)
    simulation.advance(5)
    return simulation


@pytest.mark.parametrize("offset_seconds", [0, 12, 26, 28])
def test_disconnection_and_recovery_each_notify_once_within_90_seconds(service, simulation, offset_seconds):
    simulation.advance(offset_seconds)
    service.connected.remove(2)
    simulation.advance(MAX_ALERT_DELAY_SECONDS)
    assert simulation.titles == ["#50002 is disconnected"]
    assert "last seen at 08:00 UTC" in simulation.notifications[0].message
    simulation.advance(60)
    service.connected.append(2)
    simulation.advance(MAX_ALERT_DELAY_SECONDS)
    assert simulation.titles == ["#50002 is disconnected", "#50002 is healthy again"]


def test_single_wrong_read_raises_no_alert(service, simulation):
    service.standings[2] = {"presence": {"stale": True}}
    while simulation.get_health(2).state != "disconnected":
        simulation.advance(1)
    service.standings = {}
    simulation.advance(120)
    assert simulation.alerts == []


def test_absence_from_workers_is_no_problem(service, simulation):
    service.routes["/workers"] = lambda request: request.send({"workers": []})
    simulation.advance(120)
    assert {simulation.get_health(token_id).state for token_id in PINNED_IDS} == {"ok"}
    assert simulation.alerts == []


def test_failures_notify_with_their_reason_and_a_repeated_pause_does_not(service, simulation):
    for _ in range(2):
        service.add_result(3, "failed", "path_violation")
    simulation.advance(MAX_ALERT_DELAY_SECONDS)
    assert simulation.titles == ["#50003 is failing"]
    assert simulation.notifications[0].message.endswith("it changed files outside the allowed paths.")
    service.add_result(3, "failed", "runtime_error")
    simulation.advance(MAX_ALERT_DELAY_SECONDS)
    assert "3 failures in a row: its runtime stopped with an error." in simulation.notifications[1].message
    service.standings[3]["standing"]["pausedUntil"] = None
    simulation.advance(MAX_ALERT_DELAY_SECONDS)
    assert simulation.get_health(3).state == "failing"
    service.add_result(3, "failed", "runtime_error")
    simulation.advance(MAX_ALERT_DELAY_SECONDS)
    assert simulation.titles == ["#50003 is failing", "#50003 is paused"]


def test_rejections_notify_although_the_standing_omits_them(service, simulation):
    for status in ("rejected", "accepted", "rejected", "rejected"):
        service.add_result(4, status, "tests_failed")
    simulation.advance(MAX_ALERT_DELAY_SECONDS)
    assert simulation.titles == ["#50004 is failing"]
    assert "3 of its last 4 results not accepted: the tests failed." in simulation.notifications[0].message


@pytest.mark.parametrize("offset_seconds", [0, 27])
@pytest.mark.parametrize("fault", ["503", "all zeros"])
def test_outage_notifies_once_and_raises_no_seat_alert(service, simulation, fault, offset_seconds):
    simulation.advance(offset_seconds)
    service.connected = []
    service.fault = fault
    simulation.advance(300)
    assert simulation.titles == ["Swarm service unreachable"]
    assert {simulation.get_health(token_id).state for token_id in PINNED_IDS} == {"unknown"}
    service.connected = PINNED_IDS
    service.fault = None
    simulation.advance(200)
    assert simulation.titles == ["Swarm service unreachable", "Swarm service is back"]
    assert [alert.token_id for alert in simulation.alerts] == [None, None]


@pytest.mark.parametrize("seat_count", [4, 40])
def test_simultaneous_problems_share_one_notification(seat_count):
    with Loopback(snapshot(seat_count + 1)) as service:
        simulation = WatchSimulation(service, range(seat_count + 1))
        simulation.advance(5 + 2 * seat_count)
        service.connected = [0]
        simulation.advance(MAX_ALERT_DELAY_SECONDS + 4 * seat_count)
    assert len(simulation.alerts) == seat_count
    (notification,) = simulation.notifications
    assert notification.title.endswith("seats need attention")


@pytest.mark.parametrize(
    ("reports_initial_problems", "expected_titles"), [(False, []), (True, ["2 seats need attention"])]
)
def test_problem_at_the_start_notifies_only_on_request(service, reports_initial_problems, expected_titles):
    simulation = WatchSimulation(service, PINNED_IDS, reports_initial_problems=reports_initial_problems)
    service.connected.remove(1)
    for _ in range(3):
        service.add_result(2, "rejected", "timeout")
    simulation.advance(MAX_ALERT_DELAY_SECONDS)
    assert simulation.titles == expected_titles
    service.connected.append(1)
    simulation.advance(MAX_ALERT_DELAY_SECONDS)
    assert simulation.titles == [*expected_titles, "#50001 is healthy again"]


def test_setting_turns_off_the_alerts_and_their_requests(service, simulation):
    simulation.profile.override_settings(alerts=False)
    simulation.advance(1)
    request_count = len(service.times("/seats"))
    service.connected = []
    simulation.advance(400)
    assert len(service.times("/seats")) == request_count
    assert simulation.alerts == []
    assert simulation.get_health(1).state == "unknown"


def test_demo_sends_no_notification():
    sent_notifications, shown_notifications = [], []
    watcher = SeatWatcher(
        open_feed("demo:30"),
        Profile.load(),
        sent_notifications.append,
        show_notification=shown_notifications.append,
        token_ids=[20],
        reports_initial_problems=True,
    )
    assert [alert.health.state for alert in watcher.update()] == ["disconnected"]
    assert len(shown_notifications) == 1
    assert sent_notifications == []


def test_200_pins_and_fast_clicks_stay_under_90_reads_a_minute():
    rng = random.Random(1)
    with Loopback(snapshot(300)) as service:
        simulation = WatchSimulation(service, range(200), poll_interval_seconds=10)

        def click_agent():
            simulation.reports.request_report(200 + int(simulation.clock.time) // 2 % 100)
            simulation.reports.request_job(f"job-{rng.randrange(1000)}")
            simulation.reports.request_hourly_steps()

        simulation.advance(70, click_agent)
        service.connected.remove(199)  # the last seat in turn
        simulation.advance(50, click_agent)
        assert simulation.get_health(199).state == "disconnected"
        simulation.advance(70, click_agent)
    request_times = [timestamp for timestamp, _ in simulation.request_log]
    assert max(sum(0 <= time - start <= 60 for time in request_times) for start in range(190)) < 90
    states = [simulation.get_health(token_id).state for token_id in range(200)]
    assert states[:60] == ["ok"] * 60
    assert any(timestamp > 130 and path.startswith("/jobs") for timestamp, path in simulation.request_log)


@pytest.mark.parametrize(
    "response",
    [({"error": "busy"}, 503), (b"<html>",), ({"work": 7},), (b" " * 5 * 2**20,)],
    ids=["busy", "web page", "wrong shape", "too large"],
)
def test_failing_routes_do_not_affect_the_health(service, simulation, response):
    service.routes = dict.fromkeys(
        ["/seats/2", f"/jobs/{JOB}", "/steps/hourly"], lambda request: request.send(*response)
    )

    def display_panels():
        assert simulation.reports.request_job(JOB) is None
        assert simulation.reports.request_hourly_steps() is None
        assert simulation.reports.request_report(2).collaborators is None

    service.connected.remove(2)
    simulation.advance(MAX_ALERT_DELAY_SECONDS, display_panels)
    assert simulation.titles == ["#50002 is disconnected"]
    assert len(service.times("/steps")) <= 4


def test_failing_standing_route_gives_unknown_and_no_alert(service, simulation):
    service.routes["/seats/2/standing"] = lambda request: request.send({"error": "busy"}, 503)
    simulation.advance(MAX_ALERT_DELAY_SECONDS)
    assert [simulation.get_health(token_id).state for token_id in (1, 2)] == ["ok", "unknown"]
    assert simulation.alerts == []


def test_open_seat_has_every_reason_and_no_private_value(service, simulation, caplog):
    caplog.set_level(logging.DEBUG, "synapse2d")
    service.connected.append(7)
    service.collaborators[7] = {1: 2, 2: 9}
    service.add_result(7, "failed", f"key {DEVICE_KEY} of {WALLET}")
    service.add_result(7, "rejected", "fmt_failed")
    service.add_result(7, "accepted")
    simulation.advance(3, lambda: simulation.reports.request_report(7))
    report = simulation.reports.get_report(7)
    reasons = [record.reason for record in report.work]
    assert reasons == [None, "the code did not pass the format check", "key … of 0x…"]
    assert [collaborator.token_id for collaborator in report.collaborators] == [2, 1]
    assert report.software.model == "test-model"
    assert not report.is_pending
    assert not any(value in repr(report) + caplog.text for value in (DEVICE_KEY, WALLET[2:]))
