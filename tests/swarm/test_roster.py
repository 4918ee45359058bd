import json
import tracemalloc
from collections import Counter

import pytest

from synapse2d.swarm import BadRead, Stats, iso_time, open_feed, parse_roster
from synapse2d.swarm.text import HOUR_MS
from tests.loopback import AT, JOB, WALLET, node, seat, snapshot
from tests.support.responses import parse_response


def test_sample_roster_has_the_published_counts(samples_directory):
    roster = open_feed(str(samples_directory / "swarm/roster-1096.json")).roster
    counts = Counter(agent.presence for agent in roster.agents.values())
    assert counts == {"working": 4, "online": 33, "idle": 980, "dormant": 79}
    assert roster.agents[1].stats == Stats(1732, 1629, 28, 41, 34, 0)


def test_sample_events_give_working_seats_their_roles(samples_directory):
    roster = open_feed(str(samples_directory / "swarm/burst-60-events.json")).roster
    roles = {
        token_id: agent.current_work.role for token_id, agent in roster.agents.items() if agent.current_work
    }
    assert roles == {47: "review"} | dict.fromkeys((2, 13, 108, 1979), "implement")


def test_sample_inconsistent_counters_and_failures_are_parsed(samples_directory):
    response = json.loads((samples_directory / "swarm/odd-counters.json").read_bytes())
    roster = parse_response(
        response | {"events": json.loads((samples_directory / "swarm/failure-events.json").read_bytes())}
    )
    assert roster.agents[1836].acceptance_rate == 1
    assert [event.state for event in roster.events] == ["blocked", "failed"]


@pytest.mark.parametrize(
    ("age_ms", "is_working", "is_connected", "expected_presence"),
    [
        (None, True, False, "working"),
        (None, False, True, "online"),
        (-HOUR_MS, False, False, "online"),
        (HOUR_MS, False, False, "online"),
        (HOUR_MS + 1, False, False, "idle"),
        (168 * HOUR_MS, False, False, "idle"),
        (168 * HOUR_MS + 1, False, False, "dormant"),
        (None, False, False, "dormant"),
    ],
)
def test_presence_is_relative_to_the_snapshot_time(age_ms, is_working, is_connected, expected_presence):
    last = None if age_ms is None else iso_time(AT - age_ms)
    roster = parse_response(
        snapshot([seat(0, last=last, working=is_working)]), {0} if is_connected else set()
    )
    assert roster.agents[0].presence == expected_presence


def test_current_work_is_the_newest_event_of_a_working_seat():
    events = [
        node(0, "accepted", AT - 9),
        node(0, "working", AT - 9, step="next"),
        node(0, "failed", AT - 50),
    ]
    agents = parse_response(
        snapshot([seat(0, working=True), seat(1)], events=[*events, node(1, "working")])
    ).agents
    assert agents[0].current_work.step == "next"
    assert agents[0].current_work.job_id == JOB
    assert agents[1].latest_work
    assert agents[1].current_work is None


@pytest.mark.parametrize(
    "overrides",
    [
        {"tokenId": "7"},
        {"tokenId": None},
        {"agentId": 50007},
        {"attempts": "27", "accepted": 17.0},
        {"working": None},
        {"working": "false"},
        {"working": 0},
        {"last": AT - 2 * HOUR_MS},
        {"last": (AT - 2 * HOUR_MS) // 1000},
        {"last": "2027-01-15T08:00:00+02:00"},
        {"last": "2027-01-15T06:00:00"},
        {"mood": {"new": [1]}},
    ],
)
def test_equivalent_seat_encodings_parse_equally(overrides):
    assert (
        parse_response(snapshot(1) | {"seats": {"7": seat(7) | overrides}}).agents
        == parse_response(snapshot([seat(7)])).agents
    )


def test_only_the_timestamp_and_one_seat_are_required():
    (agent,) = parse_response(
        {"at": str(AT), "seats": {"0": {}}, "health": [], "events": "none"}
    ).agents.values()
    assert agent.label == "seat:0"
    assert agent.presence == "dormant"
    assert agent.stats == Stats(None, None, None, None, None, None)


@pytest.mark.parametrize(
    "invalid_seat",
    [None, 7, [], {"tokenId": -1}, {"accepted": "many"}, {"failed": 10**400}, {"last": "then"}, seat(0)],
)
def test_invalid_seat_is_skipped_and_counted(invalid_seat):
    response = snapshot(3)
    response["seats"]["9"] = invalid_seat
    roster = parse_response(response)
    assert list(roster.agents) == [0, 1, 2]
    assert roster.skipped == 1


def test_seats_with_one_agent_id_are_kept_in_token_id_order():
    assert list(parse_response(snapshot([seat(5, agentId="1"), seat(2, agentId="1")])).agents) == [2, 5]


def test_invalid_event_is_skipped():
    malformed_events = [
        None,
        {},
        {"kind": "node", "at": "soon"},
        {"kind": "comet", "at": AT},
        node("1", "pondering", step=4),
    ]
    roster = parse_response(snapshot(events=[*malformed_events, node(999, "working")]))
    assert [event.kind for event in roster.events] == ["comet", "node", "node"]
    assert roster.agents[1].latest_work.state == "pondering"
    assert roster.agents[1].latest_work.step == "4"


def test_untrusted_text_is_sanitized():
    text = f"\x1b[2J\u202e你好\r\nمرحبا 🙂 \\ud83d {WALLET} \ud83d \udc00 " + "long " * 5000
    roster = parse_response(
        snapshot([seat(0, agentId=WALLET)], events=[node(0, "failed", objective=text, jobId=WALLET)])
    )
    objective = roster.events[0].objective
    assert objective.startswith("[2J你好 مرحبا 🙂 \\ud83d 0x… \ufffd \ufffd long")
    assert len(objective) <= 400
    assert WALLET[2:] not in repr(roster)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_saved_response_parses_in_each_unicode_encoding(encoding, tmp_path):
    response = snapshot(events=[node(1, "working", objective="café ☕")])
    text = json.dumps(response, indent=4, ensure_ascii=False) + "\n"
    (tmp_path / "swarm é.txt").write_text(text, encoding, newline="\r\n")
    assert open_feed(str(tmp_path / "swarm é.txt")).roster == parse_response(response)


@pytest.mark.parametrize(
    ("body", "expected_message"),
    [
        (b"", "empty"),
        (b"\n<html>", "web page"),
        (b'{"at": 1, "seats": {', "not valid JSON"),
        (b"[]", "not the swarm's data"),
        (b'{"at": "noon", "seats": {"0": {}}}', "not a timestamp"),
        (b'{"at": 1, "seats": {"0": null}}', "no valid seat"),
        (b'{"x":' + b"[" * 1_000_000, "not the swarm's data"),
    ],
    ids=range(7),
)
def test_invalid_body_error_gives_the_reason(body, expected_message):
    with pytest.raises(BadRead, match=expected_message):
        parse_roster(body)


def test_seat_count_is_limited_to_twenty_thousand():
    assert (
        len(parse_response({"at": AT, "seats": {token_id: {} for token_id in range(20_000)}}).agents)
        == 20_000
    )
    with pytest.raises(BadRead, match="the limit is 20,000"):
        parse_response({"at": AT, "seats": {token_id: {} for token_id in range(20_001)}})


@pytest.mark.parametrize(
    ("value_count", "expected_message"), [(8_000_000, "20,000 seats"), (30_000_000, "16 MB")]
)
def test_oversized_file_is_rejected_in_bounded_memory(value_count, expected_message, tmp_path):
    (tmp_path / "huge.json").write_bytes(
        b'{"at": 1, "seats": {"0": {}}, "events": [' + b"0," * value_count + b"0]}"
    )
    tracemalloc.start()
    with pytest.raises(BadRead, match=expected_message):
        open_feed(str(tmp_path / "huge.json"))
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak_bytes < 40 * 2**20
