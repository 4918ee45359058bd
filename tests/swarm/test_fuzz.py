import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synapse2d import swarm
from tests.loopback import WALLET, node, seat, snapshot
from tests.support.responses import parse_response

TEXT = st.text(st.characters(codec=None, exclude_categories=()) | st.sampled_from('\\u"d80\ud83d\udc00\x1b'))
SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXT
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(TEXT, inner), max_leaves=4)
EDITS = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 9), st.binary(max_size=4)), min_size=1, max_size=4)
RESPONSE = snapshot(3, events=[node(1, "working")])
ROSTER = parse_response(RESPONSE)


def make_mutation_strategy(fields):
    return (
        st.dictionaries(st.sampled_from(list(fields)), VALUES, max_size=3).map(
            lambda overrides: fields | overrides
        )
        | VALUES
    )


def apply_edits(body, edits):
    for position_fraction, length, replacement in edits:
        offset = int(position_fraction * len(body))
        body = body[:offset] + replacement + body[offset + length :]
    return body


def assert_roster_invariants(roster):
    """Assert the invariants that the consumers of `roster` depend on."""
    assert roster.agents
    assert list(roster.agents) == sorted(roster.agents)
    assert swarm.as_of(roster.at)
    for token_id, agent in roster.agents.items():
        assert token_id == agent.token_id
        assert 0 <= (agent.acceptance_rate or 0) <= 1
        assert agent.label.isprintable()
    assert swarm.Recorder().encode(roster).count(b"\n") == 2
    for change in swarm.Differ(ROSTER).changes(roster):
        assert change.token_id in (None, *(ROSTER if change.kind == "left" else roster).agents)


@pytest.fixture(scope="module")
def capture_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


@given(make_mutation_strategy(seat(9)), make_mutation_strategy(node(9, "working")))
def test_invalid_seat_or_event_does_not_affect_the_others(fuzzed_seat, fuzzed_event):
    parts = {"seats": {"9": fuzzed_seat} | RESPONSE["seats"], "events": [fuzzed_event, *RESPONSE["events"]]}
    roster = parse_response(RESPONSE | parts)
    assert_roster_invariants(roster)
    assert all(roster.agents[token_id].stats == agent.stats for token_id, agent in ROSTER.agents.items())
    assert ROSTER.events[0] in roster.events
    assert len(roster.agents) + roster.skipped == 4


@given(make_mutation_strategy(RESPONSE).map(lambda value: json.dumps(value).encode()) | st.binary())
def test_arbitrary_body_parses_or_raises_bad_read(body):
    with suppress(swarm.BadRead):
        assert_roster_invariants(swarm.parse_roster(body))


@given(EDITS)
def test_corrupted_response_parses_or_raises_bad_read(edits):
    with suppress(swarm.BadRead):
        assert_roster_invariants(swarm.parse_roster(apply_edits(json.dumps(RESPONSE).encode(), edits)))


@given(
    EDITS,
    make_mutation_strategy(
        {"at": 1, "health": {}, "seats": {}, "gone": [1], "connected": [0], "events": [0]}
    ),
)
def test_corrupted_capture_replays_or_raises_bad_read(capture_directory, edits, fuzzed_poll):
    demo = swarm.open_feed("demo:4")
    recorder = swarm.Recorder()
    valid_capture = b"".join(
        map(recorder.encode, (demo.roster, demo.advance(60).roster, demo.advance(120).roster))
    )
    for body in (apply_edits(valid_capture, edits), valid_capture + json.dumps(fuzzed_poll).encode() + b"\n"):
        (capture_directory / "fuzz.jsonl").write_bytes(body)
        try:
            feed = swarm.open_feed(str(capture_directory / "fuzz.jsonl"))
        except swarm.BadRead:
            continue
        feed.advance(10**12)
        assert_roster_invariants(feed.roster)


@given(TEXT | st.from_regex(r"(seat:|#| )*\d+", fullmatch=True))
def test_arbitrary_id_resolves_or_raises_a_one_line_error(text):
    try:
        assert swarm.find_agent(ROSTER, text) in ROSTER.agents.values()
    except swarm.UnknownAgent as error:
        assert len(str(error).splitlines()) == 1
        assert "\x1b" not in str(error)


@given(TEXT, TEXT, st.integers(1, 100))
def test_plain_text_is_one_bounded_line_without_a_wallet(prefix, suffix, limit):
    line = swarm.plain_text(f"{prefix} {WALLET[:9]}\x00{WALLET[9:]}{suffix}", limit)
    assert len(line) <= limit
    assert line.encode().count(WALLET[2:22].encode()) == 0
    assert len(line.splitlines()) <= 1
    assert "\x1b" not in line
