"""A pin belongs to one agent, and a baseline to one source."""

import json
import shutil
from pathlib import Path

import pytest

from synapse2d.monitoring.swarm_monitor import SwarmMonitor
from synapse2d.storage.profile import Profile
from synapse2d.storage.visit_recorder import VisitRecorder
from synapse2d.swarm import iso_time, open_feed
from synapse2d.swarm.model import API_URL
from synapse2d.swarm.text import DAY_MS, HOUR_MS
from tests.loopback import AT, seat, snapshot
from tests.support.manual_feed import URL, ManualService

OTHER_URL = f"{URL}/other"
RELEASED_PINS_PATH = Path(__file__).parents[1] / "released" / "226026b" / "pins.sqlite"


class Visit:
    """One run of the game on a source that lists only seat 1."""

    def __init__(self, service, timestamp_ms, url=URL, **seat_fields):
        self._service = service
        self.feed = service.open_feed(snapshot([seat(1, **seat_fields)], at=timestamp_ms), url)
        self.profile = Profile.load()
        self.monitor = SwarmMonitor(self.feed, self.feed.roster, self.profile, lambda: 0.0)
        self.monitor.start_visit()
        self._recorder = VisitRecorder(self.profile, self.feed)
        self._recorder.record_roster(self.feed.roster)
        self.profile.flush()

    def set_nickname(self, nickname):
        self.profile.set_nickname(self.feed.origin, self.feed.roster, 1, nickname)
        self.profile.flush()

    def get_nicknames(self):
        return self.profile.get_nicknames(self.feed.origin)

    def poll_service(self, timestamp_ms, **seat_fields):
        self._service.system_ms = timestamp_ms
        update = self._service.poll_feed(self.feed, snapshot([seat(1, **seat_fields)], at=timestamp_ms))
        self.monitor.apply_update(update)
        self._recorder.apply_update(update)
        self.profile.flush()
        return update


@pytest.fixture
def service(monkeypatch):
    return ManualService(monkeypatch)


@pytest.fixture
def first_visit(service):
    visit = Visit(service, AT, accepted=1629)
    visit.set_nickname("Ada")
    return visit


@pytest.fixture
def released_pins(home_directory):
    home_directory.mkdir()
    shutil.copy(RELEASED_PINS_PATH, home_directory)


@pytest.mark.parametrize(("agent_id", "expected_nicknames"), [("777", {}), ("50001", {1: "Ada"})])
def test_other_source_does_not_change_the_baseline(service, first_visit, agent_id, expected_nicknames):
    other = Visit(service, AT + HOUR_MS, OTHER_URL, agentId=agent_id, accepted=11)
    assert other.get_nicknames() == expected_nicknames
    assert other.monitor.offline_summary is None
    second = Visit(service, AT + DAY_MS, accepted=1631)
    assert second.monitor.offline_summary == (AT, AT + DAY_MS, [(1, {"accepted": 2})])


def test_different_agents_in_one_seat_have_separate_pins(service, first_visit):
    Visit(service, AT, OTHER_URL, agentId="777").set_nickname("Bo")
    assert Visit(service, AT + 1).get_nicknames() == {1: "Ada"}
    assert Visit(service, AT + 1, OTHER_URL, agentId="777").get_nicknames() == {1: "Bo"}


def test_sleep_gives_a_summary_whose_period_and_counts_stay_fixed(service, first_visit):
    wake_ms = AT + 8 * HOUR_MS
    expected = AT, wake_ms, [(1, {"accepted": 40})]
    assert first_visit.poll_service(wake_ms, accepted=1669).changes == ()
    assert first_visit.monitor.offline_summary == expected
    first_visit.poll_service(wake_ms + 300_000, accepted=1670)
    assert first_visit.monitor.offline_summary == expected
    assert Visit(service, wake_ms + HOUR_MS, accepted=1670).monitor.offline_summary.gains == []


@pytest.mark.parametrize("accepted_count", [None, 0])
def test_bad_counter_in_the_last_poll_does_not_lower_the_baseline(service, first_visit, accepted_count):
    first_visit.poll_service(AT + 1, accepted=accepted_count)
    assert Visit(service, AT + DAY_MS, accepted=1629).monitor.offline_summary.gains == []


def test_summary_waits_for_a_counter_that_is_null_at_launch(service, first_visit):
    second = Visit(service, AT + DAY_MS, accepted=None)
    assert second.poll_service(AT + DAY_MS + 1, accepted=1669).changes == ()
    assert second.monitor.offline_summary.gains == [(1, {"accepted": 40})]


def test_rename_after_another_instance_unpinned_is_kept(service, first_visit):
    other = Visit(service, AT + 1)
    other.profile.unpin_agent(other.feed.origin, 1)
    other.profile.flush()
    first_visit.set_nickname("Bo")
    assert Visit(service, AT + 2).get_nicknames() == {1: "Bo"}


def test_released_pin_gets_its_agent_only_from_the_real_swarm(service, released_pins):
    assert Visit(service, AT, OTHER_URL, agentId="777", accepted=11).get_nicknames() == {}
    Visit(service, AT + 1, OTHER_URL, agentId="777", accepted=5000)
    real = Visit(service, AT, API_URL, accepted=1635, rejected=28, failed=41)
    assert real.get_nicknames() == {1: "Sprocket"}
    assert real.monitor.offline_summary.gains == [(1, {"accepted": 6})]
    assert Visit(service, AT + 2, OTHER_URL, agentId="777", accepted=5000).get_nicknames() == {}
    assert Visit(service, AT + 1, API_URL, accepted=1636).monitor.offline_summary.gains == [
        (1, {"accepted": 1})
    ]


@pytest.mark.parametrize(("last_active_ms", "accepted_count"), [(AT, 1700), (AT - 100 * DAY_MS, 900)])
def test_released_pin_shows_on_a_saved_response(released_pins, tmp_path, last_active_ms, accepted_count):
    response = snapshot([seat(1, accepted=accepted_count, last=iso_time(last_active_ms))])
    (tmp_path / "swarm.json").write_text(json.dumps(response))
    assert Profile.load().get_nicknames(open_feed(str(tmp_path / "swarm.json")).origin) == {1: "Sprocket"}


def test_released_pins_show_on_the_real_roster(released_pins, samples_directory):
    feed = open_feed(str(samples_directory / "swarm" / "roster-1096.json"))
    assert list(Profile.load().get_pins(feed.origin)) == [1, 13, 42]
