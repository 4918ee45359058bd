"""Responses that are well formed, but that would be misleading if read literally."""

import json

import pytest

from synapse2d.app.cli import main
from synapse2d.swarm import BadRead, Differ, iso_time, parse_roster
from synapse2d.swarm.text import DAY_MS, HOUR_MS
from tests.loopback import AT, JOB, node, seat, snapshot
from tests.support.manual_feed import ManualService
from tests.support.responses import POLL_INTERVAL_MS, parse_response


@pytest.fixture
def service(monkeypatch):
    return ManualService(monkeypatch)


@pytest.fixture
def run_status(tmp_path, capsys):
    def run_command(response, *arguments):
        (tmp_path / "swarm.json").write_text(json.dumps(response))
        assert main(["status", *arguments, "--source", str(tmp_path / "swarm.json")]) == 0
        return capsys.readouterr().out

    return run_command


def collect_changes(first, *later):
    """Return the changes of the responses `later`, which are one poll interval apart."""
    differ = Differ(parse_response(first))
    rosters = (
        parse_response(response | {"at": AT + index * POLL_INTERVAL_MS})
        for index, response in enumerate(later, 1)
    )
    return [change for roster in rosters for change in differ.changes(roster)]


def make_partial_snapshot(timestamp_ms):
    response = snapshot(10, at=timestamp_ms)
    response["health"]["seatsEnrolled"] = 1035
    return response


def test_ended_step_is_not_current_work(run_status):
    response = snapshot([seat(1, working=True)], events=[node(1, "accepted")])
    assert json.loads(run_status(response, "--json"))["agents"][0]["currentWork"] is None
    assert "Latest      implement, build_website, accepted" in run_status(response, "seat:1")


def test_case_of_an_event_kind_and_state_is_ignored():
    agent = parse_response(
        snapshot([seat(1, working=True)], events=[node(1, "Accepted", kind="Node")])
    ).agents[1]
    assert (agent.latest_work.state, agent.current_work) == ("accepted", None)


def test_later_failure_is_not_attributed_to_an_ended_step():
    first = snapshot([seat(1, working=True)], events=[node(1, "accepted")])
    (change,) = collect_changes(first, snapshot([seat(1, failed=2)]))
    assert (change.kind, change.job_id, change.step) == ("failed", None, None)


def test_lagging_counter_is_not_attributed_to_the_step_in_progress():
    events = [node(1, "working")]
    first, second = (snapshot([seat(1, working=True, accepted=count)], events=events) for count in (5, 6))
    assert [(change.kind, change.step) for change in collect_changes(first, second)] == [("accepted", None)]


@pytest.mark.parametrize("is_absent", [False, True])
def test_null_counter_keeps_its_last_value_and_is_not_announced(service, is_absent):
    valid_seat = seat(1, accepted=1629)
    null_seat = {
        key: value
        for key, value in (valid_seat | {"accepted": None}).items()
        if value is not None or not is_absent
    }
    feed = service.open_feed(snapshot([valid_seat]))
    for index, seat_json in enumerate([null_seat, valid_seat, null_seat], 1):
        assert service.poll_feed(feed, snapshot([seat_json], at=AT + index)).changes == ()
        assert feed.roster.agents[1].stats.accepted == 1629
    assert service.open_feed(snapshot([null_seat], at=AT + 9)).roster.agents[1].stats.accepted == 1629


def test_counter_that_was_never_reported_is_unknown(run_status):
    response = snapshot([seat(1, accepted=None)])
    (agent,) = json.loads(run_status(response, "--json"))["agents"]
    assert (agent["stats"]["accepted"], agent["acceptanceRate"], agent["judgedRate"]) == (None, None, None)
    assert "Accepted    unknown\n" in run_status(response, "seat:1")
    assert collect_changes(response, snapshot([seat(1, accepted=1629)])) == []


@pytest.mark.parametrize("lag_poll_count", [5, 20])
def test_result_is_announced_once_when_its_counter_lags(lag_poll_count):
    lagging = [snapshot([seat(1)], events=[node(1, "accepted")])] * lag_poll_count
    changes = collect_changes(snapshot([seat(1)]), *lagging, snapshot([seat(1, accepted=12)]))
    assert [change.kind for change in changes] == ["accepted"]


def test_counter_that_stays_low_is_a_correction():
    corrected = [snapshot([seat(1, accepted=3)])] * 23
    changes = collect_changes(snapshot([seat(1)]), *corrected, snapshot([seat(1, accepted=5)]))
    assert [(change.kind, change.count) for change in changes] == [("accepted", 2)]


def test_counters_of_a_new_agent_in_a_seat_are_not_announced():
    assert collect_changes(snapshot([seat(1)]), snapshot([seat(1, agentId="7", accepted=900)])) == []


def test_partial_snapshot_is_a_bad_read_against_the_roster_and_the_cache(service):
    feed = service.open_feed(snapshot(1096))
    for index in range(1, 8):
        assert service.poll_feed(feed, make_partial_snapshot(AT + index)) is None
    assert feed.origin.kind == "cached"
    assert "10 of 1,096 seats" in feed.origin.notice
    with pytest.raises(BadRead, match="partial"):
        service.open_feed(make_partial_snapshot(AT + 9))
    assert service.poll_feed(feed, snapshot(1096, at=AT + 10)).changes == ()


@pytest.mark.parametrize(("health", "expected_rejection_count"), [({"seatsEnrolled": 10}, 0), ({}, 4)])
def test_smaller_swarm_is_accepted_if_explained_or_repeated(service, health, expected_rejection_count):
    feed = service.open_feed(snapshot(40))
    updates = [service.poll_feed(feed, snapshot(10, at=AT + index, health=health)) for index in range(1, 6)]
    assert updates.count(None) == expected_rejection_count
    assert len(feed.roster.agents) == 10


@pytest.mark.parametrize(
    ("offset_ms", "expected"), [(-3 * DAY_MS, "older than the cached"), (400 * DAY_MS, "future")]
)
def test_snapshot_that_contradicts_the_cache_does_not_replace_it(service, offset_ms, expected):
    service.open_feed(snapshot())
    feed = service.open_feed()
    assert service.poll_feed(feed, snapshot(at=AT + offset_ms)) is None
    assert feed.origin.kind == "cached"
    assert expected in feed.origin.notice
    assert service.open_feed().roster.at == AT


def test_cache_dated_in_the_future_does_not_block_a_valid_snapshot(service):
    service.open_feed(snapshot(at=AT + 400 * DAY_MS))
    assert service.open_feed(snapshot()).roster.at == AT


@pytest.mark.parametrize("offset_ms", [HOUR_MS, 400 * DAY_MS])
def test_one_future_snapshot_is_a_bad_read(service, offset_ms):
    feed = service.open_feed(snapshot())
    assert service.poll_feed(feed, snapshot(at=AT + offset_ms)) is None
    assert "future" in feed.origin.notice
    assert service.poll_feed(feed, snapshot(at=AT + POLL_INTERVAL_MS))
    assert feed.origin.kind == "live"


@pytest.mark.parametrize(
    ("state", "expected"), [("completed", "done"), ("blocked", "blocked"), ("cancelled", "cancelled")]
)
def test_job_end_has_its_state_and_reason(state, expected):
    event = {"kind": "done", "at": iso_time(AT), "jobId": JOB, "state": state, "failure": "no tests"}
    (change,) = collect_changes(snapshot(), snapshot(events=[event]))
    assert (change.kind, change.reason) == (expected, "no tests")


def test_real_blocked_job_is_blocked(samples_directory):
    events = json.loads((samples_directory / "swarm" / "failure-events.json").read_text("utf-8"))
    events = [event | {"at": iso_time(AT)} for event in events]
    reasons = {change.kind: change.reason for change in collect_changes(snapshot(), snapshot(events=events))}
    assert reasons.keys() == {"blocked", "failed"}
    assert reasons["blocked"] == events[0]["failure"]


@pytest.mark.parametrize(
    ("accepted_count", "expected_text", "expected_rate"), [(1, "100%", 1), (0, "nothing judged yet", None)]
)
def test_rate_leaves_out_pending_attempts(run_status, accepted_count, expected_text, expected_rate):
    counts = {"attempts": 4, "accepted": accepted_count, "pending": 4 - accepted_count}
    response = snapshot([seat(1, rejected=0, failed=0, **counts)])
    assert f"Accepted    {expected_text}," in run_status(response, "seat:1")
    (agent,) = json.loads(run_status(response, "--json"))["agents"]
    assert (agent["judgedRate"], agent["acceptanceRate"]) == (expected_rate, accepted_count / 4)


def test_real_seat_with_pending_attempts_has_the_official_rate(samples_directory):
    roster = parse_roster((samples_directory / "swarm" / "roster-1096.json").read_bytes())
    assert roster.agents[618].judged_rate == 1
