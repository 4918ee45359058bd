from collections import Counter
from itertools import pairwise

import pytest

from synapse2d.swarm import BadRead, Origin, Recorder, co_workers, open_feed


def collect_updates(feed, seconds, ticks_per_second=1):
    return [
        update
        for tick in range(seconds * ticks_per_second + 1)
        if (update := feed.advance(tick / ticks_per_second))
    ]


def count_accepted_steps(roster):
    return sum(agent.stats.accepted for agent in roster.agents.values())


def test_demo_is_labeled_and_has_no_links():
    feed = open_feed("demo")
    assert len(feed.roster.agents) == 1100
    assert feed.origin == Origin("demo", "DEMO")
    assert {feed.agent_url(1), feed.registration_url(1), feed.job_url(feed.roster.events[0].job_id)} == {None}


@pytest.mark.parametrize(("source", "seed"), [("demo", 0), ("demo", 1), ("demo:300", 2)])
def test_demo_shows_every_presence_and_main_change_within_a_minute(source, seed):
    feed = open_feed(source, seed=seed)
    assert {agent.presence for agent in feed.roster.agents.values()} == {
        "working",
        "online",
        "idle",
        "dormant",
    }
    working_token_ids = [token_id for token_id, agent in feed.roster.agents.items() if agent.working_now]
    assert any(
        other.working_now for token_id in working_token_ids for other in co_workers(feed.roster, token_id)
    )
    change_kinds = {change.kind for update in collect_updates(feed, 55) for change in update.changes}
    assert change_kinds >= {"posted", "started", "reviewing", "accepted", "done", "joined"}


def test_demo_job_is_built_then_reviewed():
    feed = open_feed("demo:400")
    changes = [change for update in collect_updates(feed, 300) for change in update.changes]
    job_id = next(change.job_id for change in changes if change.kind == "posted")
    change_kinds = list(dict.fromkeys(change.kind for change in changes if change.job_id == job_id))
    assert change_kinds == ["posted", "started", "accepted", "reviewing", "done"]


def test_demo_reports_each_accepted_step_once():
    feed = open_feed("demo:400")
    initial_count = count_accepted_steps(feed.roster)
    changes = [change for update in collect_updates(feed, 300) for change in update.changes]
    accepted_count = count_accepted_steps(feed.roster) - initial_count
    assert Counter(change.kind for change in changes)["accepted"] == accepted_count


def test_demo_depends_only_on_seed_and_time():
    stepped, jumped, fast = (open_feed("demo:200", seed=4, speed=speed) for speed in (1, 1, 20))
    collect_updates(stepped, 120, ticks_per_second=7)
    jumped.advance(120)
    fast.advance(6)
    assert stepped.roster == jumped.roster == fast.roster
    assert open_feed("demo:200", seed=4).roster != open_feed("demo:200", seed=5).roster


@pytest.mark.parametrize("seat_count", [1, 2, 9])
def test_small_demo_keeps_producing_results(seat_count):
    feed = open_feed(f"demo:{seat_count}")
    feed.advance(7200)
    assert "accepted" in {
        change.kind for update in map(feed.advance, (7300, 7400)) for change in update.changes
    }


@pytest.fixture
def capture(tmp_path):
    """The path of a capture of 13 polls at 5 s intervals, and their rosters."""
    feed = open_feed("demo:150")
    recorder = Recorder()
    rosters = [feed.roster, *(update.roster for update in collect_updates(feed, 60))]
    (tmp_path / "day.jsonl").write_bytes(b"".join(map(recorder.encode, rosters)))
    return tmp_path / "day.jsonl", rosters


def replay_capture(path):
    feed = open_feed(str(path))
    return [feed.roster, *(update.roster for update in collect_updates(feed, 70))], feed.origin


def test_capture_replays_every_roster_and_keeps_the_last(capture):
    path, rosters = capture
    assert replay_capture(path) == (
        rosters,
        Origin("file", "as of 2026-10-16 12:01 UTC", "The capture has ended."),
    )


def test_capture_stores_only_differences(capture):
    path, _ = capture
    _, first_line_size, *later_line_sizes = map(len, path.read_bytes().splitlines())
    assert max(later_line_sizes) < first_line_size / 8


def test_speed_scales_updates_and_change_delays(capture):
    path, rosters = capture
    updates = collect_updates(open_feed(str(path), speed=10), 6, ticks_per_second=60)
    assert [update.roster for update in updates] == rosters[1:]
    assert 0 < max(change.delay for update in updates for change in update.changes) < 0.5


def test_truncated_capture_replays_its_complete_polls(capture):
    path, rosters = capture
    content = path.read_bytes()
    line_ends = [index + 1 for index, byte in enumerate(content) if byte == ord("\n")]
    for poll_count, (start, end) in enumerate(pairwise(line_ends[1:]), 1):
        path.write_bytes(content[: (start + end) // 2])
        assert replay_capture(path)[0] == rosters[:poll_count]


def test_capture_with_bom_and_crlf_replays(capture):
    path, rosters = capture
    path.write_text(path.read_text("utf-8") + "\n", "utf-8-sig", newline="\r\n")
    assert replay_capture(path)[0] == rosters


def test_corrupt_line_is_skipped_and_reported(capture):
    path, rosters = capture
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join([*lines[:4], b"{oops\n", *lines[5:]]))
    replayed_rosters, origin = replay_capture(path)
    assert [roster.at for roster in replayed_rosters] == [roster.at for roster in rosters[:3] + rosters[4:]]
    original_events = {roster.at: set(roster.events) for roster in rosters}
    assert all(set(roster.events) <= original_events[roster.at] for roster in replayed_rosters)
    assert "line 5" in origin.notice


@pytest.mark.parametrize(("version", "expected_message"), [(1, "no complete poll"), (2, "version 2")])
def test_empty_or_newer_capture_is_rejected(version, expected_message, tmp_path):
    (tmp_path / "new.jsonl").write_text(f'{{"format": "synapse2d-capture", "version": {version}}}\n{{"at')
    with pytest.raises(BadRead, match=expected_message):
        open_feed(str(tmp_path / "new.jsonl"))
