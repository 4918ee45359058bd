import subprocess
import sys

import pytest

from synapse2d.errors import Synapse2dError
from synapse2d.monitoring.offline_summary import OfflineTally
from synapse2d.storage.profile import Profile
from synapse2d.swarm import Agent, Origin, Roster, Stats
from tests.loopback import WALLET, wait_until

LIVE, DEMO = Origin("live", None), Origin("demo", "DEMO")
PIN_RANGE_SCRIPT = """
import sys
from synapse2d.swarm import Origin, Roster
from synapse2d.storage.profile import Profile
profile = Profile.load()
for token_id in range(*map(int, sys.argv[1:])):
    profile.pin_agents(Origin("live", None), Roster(1, {}), [token_id])
    profile.flush()
sys.exit("".join(profile.warnings) or 0)
"""


def make_roster(timestamp_ms, **counters):
    agents = {
        token_id: Agent(token_id, str(500 + token_id), "idle", Stats(**counters)) for token_id in (1, 2)
    }
    return Roster(timestamp_ms, agents)


def compute_offline_summary(pins, roster):
    tally = OfflineTally(pins, LIVE.source)
    tally.apply_roster(roster)
    return tally.build_summary()


def start_pinning_process(*range_arguments):
    return subprocess.Popen([sys.executable, "-c", PIN_RANGE_SCRIPT, *map(str, range_arguments)])


def list_warning_prefixes(profile):
    return [" ".join(warning.split()[:2]) for warning in profile.warnings]


def test_concurrent_processes_lose_no_pin():
    processes = [start_pinning_process(start, 60, 2) for start in (0, 1)]
    assert [process.wait(60) for process in processes] == [0, 0]
    assert sorted(Profile.load().get_pins(LIVE)) == list(range(60))


def test_kill_during_write_loses_no_earlier_pin():
    with start_pinning_process(1_000_000) as process:
        saved_count = wait_until(lambda: len(Profile.load().get_pins(LIVE)))
        process.kill()
    profile = Profile.load()
    assert list(profile.get_pins(LIVE))[:saved_count] == list(range(saved_count))
    assert not profile.warnings


def test_recording_a_snapshot_preserves_changes_by_another_instance():
    first = Profile.load()
    first.pin_agents(LIVE, make_roster(1), [1, 2])
    first.flush()
    second = Profile.load()
    second.unpin_agent(LIVE, 1)
    second.set_nickname(LIVE, make_roster(1), 2, "Ada")
    second.flush()
    first.record_snapshot(LIVE, make_roster(2))
    first.flush()
    first.reload()
    assert list(first.get_pins(LIVE)) == [2]
    assert first.get_nicknames(LIVE) == {2: "Ada"}


def test_demo_pins_are_separate_from_real_pins():
    profile = Profile.load()
    profile.set_nickname(DEMO, make_roster(1), 1, "Ada")
    profile.flush()
    reloaded = Profile.load()
    assert reloaded.get_nicknames(DEMO) == {1: "Ada"}
    assert reloaded.get_pins(LIVE) == {}


@pytest.mark.parametrize(
    "nickname", [WALLET, WALLET[:12], WALLET[2:], "50953", "seat:2", "Seat #2", "ADA", "Ａda"]
)
def test_wallet_address_id_or_duplicate_is_rejected_as_nickname(nickname):
    profile = Profile.load()
    profile.set_nickname(LIVE, make_roster(1), 1, "Ada")
    with pytest.raises(Synapse2dError):
        profile.set_nickname(LIVE, make_roster(1), 2, nickname)
    assert profile.get_nicknames(LIVE) == {1: "Ada"}


def test_corrupt_database_is_reported_and_not_modified(home_directory):
    corrupt_bytes = b"not a database" * 99
    home_directory.mkdir()
    (home_directory / "pins.sqlite").write_bytes(corrupt_bytes)
    profile = Profile.load()
    profile.pin_agents(LIVE, make_roster(1), [1])
    profile.flush()
    assert list(profile.get_pins(LIVE)) == [1]
    assert (home_directory / "pins.sqlite").read_bytes() == corrupt_bytes
    assert list_warning_prefixes(profile) == ["Cannot read", "Cannot write"]


def test_directory_creation_failure_is_reported_once(home_directory):
    home_directory.write_text("a regular file")
    profile = Profile.load()
    profile.pin_agents(LIVE, make_roster(1), [1])
    for timestamp_ms in range(2, 6):
        profile.flush()
        profile.record_snapshot(LIVE, make_roster(timestamp_ms))
    profile.flush()
    assert list_warning_prefixes(profile) == ["Cannot create"]


def test_offline_summary_counts_only_increases_since_newest_snapshot():
    profile = Profile.load()
    profile.pin_agents(LIVE, make_roster(100, accepted=5, failed=3), [1])
    profile.record_snapshot(Origin("file", "as of then"), make_roster(50, accepted=1))
    profile.flush()
    summary = compute_offline_summary(Profile.load().get_pins(LIVE), make_roster(200, accepted=9, failed=2))
    assert summary == (100, 200, [(1, {"accepted": 4})])


def test_offline_summary_is_none_if_roster_is_not_newer():
    profile = Profile.load()
    profile.pin_agents(LIVE, make_roster(100, accepted=5), [1])
    assert compute_offline_summary(profile.get_pins(LIVE), make_roster(100, accepted=5)) is None


@pytest.mark.parametrize(
    ("origin_kind", "source", "timestamp_ms"), [("file", "/saved.json", 50), ("cached", LIVE.source, 150)]
)
def test_pin_from_stale_roster_does_not_change_summary_baseline(origin_kind, source, timestamp_ms):
    profile = Profile.load()
    profile.pin_agents(LIVE, make_roster(100, accepted=5), [1])
    profile.pin_agents(Origin(origin_kind, "as of then", source=source), make_roster(timestamp_ms), [2])
    summary = compute_offline_summary(profile.get_pins(LIVE), make_roster(200, accepted=6))
    assert summary == (100, 200, [(1, {"accepted": 1})])
