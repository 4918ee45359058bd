import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synapse2d.monitoring.history_series import HISTORY_PERIODS, compute_buckets
from synapse2d.monitoring.seat_history import SeatHistory
from synapse2d.storage import database
from synapse2d.storage.history_repository import Counters, HourlySample, SeatKey, read_samples
from synapse2d.storage.profile import Profile
from synapse2d.swarm import Agent, Feed, Origin, Roster, Stats, open_feed
from synapse2d.swarm.text import DAY_MS, HOUR_MS, MINUTE_MS
from tests.loopback import AT

SOURCE = "https://a.test"
KEY = SeatKey(SOURCE, 1, "501")


def create_roster(minutes, accepted, agent_id="501"):
    agents = {1: Agent(1, agent_id, "idle", Stats(0, accepted)), 2: Agent(2, "502", "idle", Stats(0, 105))}
    return Roster(AT + minutes * MINUTE_MS, agents)


class FakeLiveFeed(Feed):
    @property
    def origin(self):
        return Origin("live", None, None, self._source, self.roster.agents)


def record_history(readings, source=SOURCE, agent_id="501"):
    """Record (minutes after AT, accepted count) pairs in a new run, and return the 24 hours that it loads."""
    feed = FakeLiveFeed(create_roster(*readings[0], agent_id), source=source)
    profile = Profile.load()
    profile.pin_agents(feed.origin, feed.roster, [1])
    profile.flush()
    history = SeatHistory(feed, profile)
    for reading in readings:
        feed.roster = create_roster(*reading, agent_id)
        history.record_roster(feed.roster)
    history.get_buckets(1, "24h")
    history.flush()
    assert profile.warnings == []
    return history.get_buckets(1, "24h")


@pytest.fixture
def database_path(home_directory):
    return Profile.load().database_path


def test_history_survives_a_restart_and_unobserved_hours_are_gaps():
    record_history([(0, 100), (59, 103), (61, 104), (80, 110)])
    buckets = record_history([(250, 150), (270, 152)])[-5:]
    assert [bucket.accepted for bucket in buckets] == [3, 7, None, None, 2]
    assert [bucket.rank for bucket in buckets] == [2, 1, None, None, 1]
    assert [bucket.is_partial for bucket in buckets] == [False, True, False, False, True]


def test_several_seats_stay_loaded_together():
    feed = FakeLiveFeed(create_roster(0, 100), source=SOURCE)
    profile = Profile.load()
    profile.pin_agents(feed.origin, feed.roster, [1, 2])
    profile.flush()
    history = SeatHistory(feed, profile)
    for reading in (0, 100), (10, 104):
        feed.roster = create_roster(*reading)
        history.record_roster(feed.roster)
    for token_id in 1, 2:
        history.get_buckets(token_id, "24h")
    history.flush()
    assert [history.get_buckets(token_id, "24h")[-1].accepted for token_id in (1, 2)] == [4, 0]


def test_unknown_or_briefly_lower_counter_is_not_recorded():
    buckets = record_history([(0, 100), (58, 101), (59, 0), (60, None), (61, 102)])
    assert [bucket.accepted for bucket in buckets[-2:]] == [1, 1]


@pytest.mark.parametrize("identity", [{"source": "https://b.test"}, {"agent_id": "999"}])
def test_history_belongs_to_one_source_and_agent(identity):
    record_history([(0, 100), (30, 110)])
    assert [bucket.accepted for bucket in record_history([(61, 900)], **identity)[-2:]] == [None, 0]


def test_samples_expire_after_90_days(database_path):
    record_history([(0, 100), (24 * 60, 110), (90 * 24 * 60 + 60, 120)])
    assert [sample.last.accepted for sample in read_samples(database_path, KEY, 0)] == [110, 120]


def test_migration_from_version_1_adds_the_history_and_keeps_the_pins(database_path):
    database_path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(database_path)) as connection, connection:
        connection.execute(database.MIGRATIONS[0][0])
        connection.execute("INSERT INTO pins VALUES ('real', 1, 'Ada', 5, 90, 0, 0)")
        connection.execute("PRAGMA user_version = 1")
    assert read_samples(database_path, KEY, 0) == []
    assert record_history([(0, 100), (30, 104)], "https://api.imd.fun")[-1].accepted == 4
    assert Profile.load().get_nicknames(FakeLiveFeed(create_roster(0, 0)).origin) == {1: "Ada"}


@given(st.dictionaries(st.integers(0, 200), st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1))
def test_buckets_never_exceed_the_counter_and_only_unobserved_ones_are_gaps(gains_by_hour):
    samples, total = [], 0
    for hour, (unobserved_gain, observed_gain) in sorted(gains_by_hour.items()):
        hour_ms = AT + hour * HOUR_MS
        first = Counters(hour_ms, total + unobserved_gain, 0, 0)
        total += unobserved_gain + observed_gain
        samples.append(HourlySample(hour_ms, first, Counters(hour_ms + HOUR_MS - 1, total, 0, 0), 1))
    for period in HISTORY_PERIODS:
        buckets = compute_buckets(samples, period, samples[-1].last.timestamp_ms)
        assert sum(bucket.accepted or 0 for bucket in buckets) <= total
        for bucket in buckets:
            inner = [sample for sample in samples if bucket.start_ms <= sample.hour_ms < bucket.end_ms]
            assert (bucket.accepted is None) == (not inner)
            assert (bucket.accepted or 0) >= sum(item.last.accepted - item.first.accepted for item in inner)


def test_demo_has_history_with_gaps_and_stores_none(database_path):
    feed = open_feed("demo:30")
    buckets = SeatHistory(feed, Profile.load()).get_buckets(22, "30d")
    assert buckets[-1].end_ms - buckets[0].start_ms == 30 * DAY_MS
    assert any(bucket.accepted is None for bucket in buckets)
    assert 0 < sum(bucket.accepted or 0 for bucket in buckets) <= feed.roster.agents[22].stats.accepted
    assert not database_path.exists()
