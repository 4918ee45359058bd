import json

import httpx
import pytest

from synapse2d import swarm
from synapse2d.swarm.client import parse_retry_after
from synapse2d.swarm.text import find_wallet_address
from tests.loopback import JOB, WALLET, node, seat, snapshot

SEATS = [seat(0), seat(1, agentId="2"), seat(2, accepted=11), seat(3, agentId=None), seat(4, agentId="2")]
EVENTS = [node(0, "working"), node(1, "accepted"), node(2, "working", jobId="other"), node(88, "working")]


@pytest.fixture
def feed(tmp_path):
    (tmp_path / "swarm.json").write_text(json.dumps(snapshot(SEATS, events=EVENTS)))
    return swarm.open_feed(str(tmp_path / "swarm.json"))


@pytest.mark.parametrize(
    ("text", "token_id"),
    [("50000", 0), (" #50000\n", 0), ("＃５００００", 0), ("2", 1), ("seat:2", 2), ("Seat #0", 0), ("3", 3)],
)
def test_find_agent_accepts_each_id_format(feed, text, token_id):
    assert swarm.find_agent(feed.roster, text).token_id == token_id


@pytest.mark.parametrize(
    "text", ["", "77", "seat:50000", "-1", "1.0", "9" * 5000, WALLET, "\x1b[31m"], ids=len
)
def test_unknown_id_error_is_sanitized(feed, text):
    with pytest.raises(swarm.UnknownAgent) as error:
        swarm.find_agent(feed.roster, text)
    assert swarm.plain_text(text, 40) in str(error.value)
    assert WALLET not in str(error.value)


def test_ranking_sorts_by_accepted_steps(feed):
    assert [agent.token_id for agent in swarm.ranking(feed.roster)] == [4, 3, 1, 2, 0]


def test_tied_agents_share_a_rank(feed):
    assert [swarm.rank(feed.roster, token_id) for token_id in range(5)] == [5, 3, 3, 2, 1]


def test_co_workers_share_a_job(feed):
    assert [agent.token_id for agent in swarm.co_workers(feed.roster, 0)] == [1]
    assert swarm.co_workers(feed.roster, 2) == swarm.co_workers(feed.roster, 3) == ()


def test_wallet_lookup_ignores_case(feed):
    assert feed.seats_of(f" {WALLET.upper()}\n") == (1, 3)
    assert feed.seats_of("0x" + "0" * 40) == feed.seats_of("") == ()


def test_links_require_valid_ids(feed):
    assert feed.agent_url(0) == "https://explorer.imd.fun/agents/0"
    assert feed.job_url(JOB) == f"https://explorer.imd.fun/jobs/{JOB}"
    assert feed.registration_url(1) == "https://api.imd.fun/agents/by-token/1.json"
    assert {feed.agent_url(88), *map(feed.job_url, (None, "", "..", "a/b", "a?b", "a\n", "é"))} == {None}


def test_file_origin_shows_the_snapshot_time(feed):
    assert feed.origin == swarm.Origin("file", "as of 2027-01-15 08:00 UTC")


def test_ago_uses_the_largest_whole_unit():
    ages = [swarm.ago(0, seconds * 1000) for seconds in (-5, 59, 60, 5 * 3600, 9 * 86_400)]
    assert ages == ["just now", "just now", "1 min ago", "5 h ago", "9 d ago"]


@pytest.mark.parametrize(
    ("value", "seconds"),
    [
        ("7", 7),
        ("1.5", 1.5),
        ("9" * 400, 3600),
        ("Sun, 09 Sep 2001 01:47:00 GMT", 20),
        ("soon", None),
        ("", None),
    ],
    ids=range(6),
)
def test_retry_after_accepts_seconds_or_a_date(value, seconds):
    headers = {"Retry-After": value, "Date": "Sun, 09 Sep 2001 01:46:40 GMT"}
    assert parse_retry_after(httpx.Response(429, headers=headers)) == seconds


@pytest.mark.parametrize(
    ("source", "expected_message"),
    [
        ("demo:0", "from 1 to 20000"),
        ("demo:20001", "from 1 to 20000"),
        ("demo:lots", "from 1 to 20000"),
        ("absent.json", "no such file"),
        (".", "Cannot use"),
        ("http://", "not a valid URL"),
        ("http://me:secret@127.0.0.1:port", r"use http://127\.0\.0\.1:port\. The source is not a valid URL"),
    ],
)
def test_invalid_source_error_gives_the_reason(source, expected_message):
    with pytest.raises(swarm.BadRead, match=expected_message):
        swarm.open_feed(source, wait=False)


@pytest.mark.parametrize("text", ["zoë", " ZOE\u0308 ", "Ｚoë"])
def test_nickname_lookup_ignores_case_and_unicode_form(feed, text):
    assert swarm.find_agent(feed.roster, text, {1: "Ada", 3: "Zoe\u0308"}).token_id == 3


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"owner {WALLET}.", WALLET),
        (WALLET.upper(), WALLET.upper()),
        (WALLET[:30] + WALLET, WALLET),
        (WALLET + "\u200dab", WALLET),
        (WALLET[:-1], None),
        (WALLET + "a", None),
    ],
)
def test_find_wallet_address_requires_exactly_forty_digits(text, expected):
    assert find_wallet_address(text) == expected
