"""The files that release 226026b wrote must remain readable."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

import pytest

from synapse2d.storage.profile import Profile
from synapse2d.swarm import RESULTS, Origin, open_feed

RELEASE_DIRECTORY = Path(__file__).parents[1] / "released" / "226026b"
LIVE, DEMO = Origin("live", None), Origin("demo", "DEMO")
FIRST_POLL_MS = 1_792_152_000_000
POLL_INTERVAL_MS = 5000
POLL_COUNT = 37


@pytest.fixture
def profile(home_directory):
    shutil.copytree(RELEASE_DIRECTORY, home_directory)
    return Profile.load()


@pytest.fixture(scope="module")
def replayed_rosters():
    with open_feed(str(RELEASE_DIRECTORY / "capture.jsonl")) as feed:
        rosters = [feed.roster]
        for second in range(POLL_COUNT * POLL_INTERVAL_MS // 1000):
            if update := feed.advance(second):
                rosters.append(update.roster)
    return rosters


def test_files_load_without_warnings(profile):
    assert profile.warnings == []


def test_every_pin_is_read_in_order(profile):
    pins = [*profile.get_pins(LIVE).values(), *profile.get_pins(DEMO).values()]
    rows = []
    for pin in pins:
        marks = [pin.baselines[pin.source][result] for result in RESULTS]
        (seen_at_ms,) = {mark.seen_at_ms for mark in marks}
        rows.append((pin.source, pin.token_id, pin.nickname, seen_at_ms, *(mark.value for mark in marks)))
    with open_feed("demo") as feed:
        demo_source = feed.origin.source
    assert rows == [
        (LIVE.source, 1, "Sprocket", 1_792_111_720_781, 1629, 28, 41),
        (LIVE.source, 13, "", 1_792_111_720_781, 1429, 38, 57),
        (LIVE.source, 42, "", 1_792_111_720_781, 789, 9, 2),
        (demo_source, 3, "Bolt", 1_792_152_000_000, 284, 10, 11),
    ]


@pytest.mark.parametrize(("origin", "expected"), [(LIVE, {1: "Sprocket"}), (DEMO, {3: "Bolt"})])
def test_every_nickname_is_read(profile, origin, expected):
    assert profile.get_nicknames(origin) == expected


def test_every_setting_is_read(profile):
    expected = {
        "labels": "both",
        "label_density": 150,
        "scale": 1.0,
        "reduced_motion": True,
        "gaze_zoom": True,
        "eyes": True,
        "quality": "auto",
        "fps": 30,
        "poll": 30,
        "sound": False,
        "volume": 0.5,
    }
    assert asdict(profile.settings).items() >= expected.items()


def test_writing_preserves_the_other_pins(profile):
    profile.unpin_agent(LIVE, 13)
    profile.flush()
    assert list(Profile.load().get_pins(LIVE)) == [1, 42]


def test_every_poll_is_replayed(replayed_rosters):
    expected = [FIRST_POLL_MS + index * POLL_INTERVAL_MS for index in range(POLL_COUNT)]
    assert [roster.at for roster in replayed_rosters] == expected


def test_every_poll_has_its_recorded_counters(replayed_rosters):
    _, *lines = (RELEASE_DIRECTORY / "capture.jsonl").read_text("utf-8").splitlines()
    expected = {}
    for line, roster in zip(lines, replayed_rosters, strict=True):
        expected |= {seat["tokenId"]: seat["accepted"] for seat in json.loads(line).get("seats", {}).values()}
        assert {token_id: agent.stats.accepted for token_id, agent in roster.agents.items()} == expected
