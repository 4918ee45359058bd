"""Pausing, seeking and skipping gaps in a capture."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synapse2d.app.cli import main
from synapse2d.swarm import open_feed
from synapse2d.swarm.capture_reader import CaptureReader
from tests.support.responses import (
    DAY_POLL_COUNT,
    DAY_TIMESTAMPS_MS,
    GAP_INDEX,
    POLL_INTERVAL_MS,
    write_capture,
)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return write_capture(tmp_path_factory.mktemp("replay") / "day.jsonl", DAY_TIMESTAMPS_MS)


def open_indexed_feed(source, **options):
    feed = open_feed(source, **options)
    feed.index.scan_capture()
    return feed


def count_accepted(update):
    return sum(change.count for change in update.changes if change.kind == "accepted")


def test_index_lists_the_polls_the_gap_and_the_results(source):
    index = open_indexed_feed(source).index
    assert (index.timestamps_ms, index.gap_indices) == (DAY_TIMESTAMPS_MS, [GAP_INDEX])
    assert index.covered_ms == (DAY_POLL_COUNT - 2) * POLL_INTERVAL_MS
    expected_indices = [number for number in range(1, DAY_POLL_COUNT) if number != GAP_INDEX]
    assert [mark.poll_index for mark in index.marks_by_token_id[1]] == expected_indices


def test_seek_gives_the_same_roster_as_sequential_reading(tmp_path):
    path = tmp_path / "demo.jsonl"
    assert main(["capture", str(path), "--minutes", "10", "--source", "demo:30"]) == 0
    rosters = list(CaptureReader(path))
    feed = open_indexed_feed(str(path))
    for poll_index in range(len(rosters))[::-3]:
        feed.seek_poll(poll_index)
        assert feed.advance(0).roster == rosters[poll_index]
    assert feed.origin.mark == "DEMO"


def test_pause_holds_the_clock(source):
    feed = open_feed(source)
    feed.advance(20)
    feed.set_paused(True)
    assert feed.advance(1000) is None
    feed.set_paused(False)
    assert feed.advance(1009) is None
    assert feed.advance(1010).roster.at == DAY_TIMESTAMPS_MS[1]


def test_fast_replay_skips_the_gap_and_keeps_every_other_result(source):
    feed = open_feed(source, speed=240)
    updates = [update for step in range(28) if (update := feed.advance(step / 4))]
    assert feed.has_ended
    assert sum(map(count_accepted, updates)) == DAY_POLL_COUNT - 2


@given(
    st.lists(st.tuples(st.integers(-2, DAY_POLL_COUNT + 2), st.integers(0, 12), st.sampled_from([60, 500])))
)
def test_scrubbing_reports_no_result_twice(source, steps):
    feed = open_indexed_feed(source, wait=False)
    time, reported_numbers = 0.0, []
    for poll_index, tick_count, speed in steps:
        feed.seek_poll(poll_index)
        feed.set_speed(speed)
        for _ in range(tick_count):
            time += 0.25
            if (update := feed.advance(time)) and not update.is_repeated:
                total = update.roster.agents[1].stats.accepted
                assert total == feed.poll_index
                reported_numbers += range(total - count_accepted(update), total)
    assert reported_numbers == sorted(set(reported_numbers))


def test_seek_in_a_removed_capture_keeps_the_roster(tmp_path):
    path = tmp_path / "day.jsonl"
    feed = open_indexed_feed(write_capture(path, DAY_TIMESTAMPS_MS))
    path.unlink()
    feed.seek_poll(30)
    assert feed.advance(0) is None
    assert feed.displayed_poll_index == 0
