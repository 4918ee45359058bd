import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from synapse2d.storage.database import SCHEMA_VERSION
from synapse2d.storage.profile import Profile
from synapse2d.storage.progress import Journal
from synapse2d.storage.progress_repository import CompletedHint, Meeting, Moment, SolvedSearch, WornHat
from synapse2d.swarm import open_feed

MEETING = Meeting("demo", 3, "#50955", "2027-01-08", "2027-01-08", 1)
MOMENT = Moment("demo", "jump", "2027-01-08", "Plaza P-01", b"\xff\xd8\0")
SEARCH = SolvedSearch("demo", "2027-01-08", "easy", "a red agent with a cap", 9, 2)


def save_records(profile, *records):
    for record in records:
        profile.progress.add_record(record)
    profile.flush()


def test_progress_survives_a_restart_and_the_swarms_are_separate():
    save_records(
        Profile.load(), MEETING, MOMENT, SEARCH, WornHat("demo", 3, "top hat"), CompletedHint("zoom")
    )
    progress = Profile.load().progress
    expected = Journal({3: MEETING}, {"jump": MOMENT}, {("2027-01-08", "easy"): SEARCH}, {3: "top hat"})
    assert progress.get_journal("demo") == expected
    assert progress.get_journal("real") == Journal()
    assert progress.completed_hints == {"zoom"}


def test_reading_progress_creates_no_file(home_directory):
    assert Profile.load().progress.get_journal("demo") == Journal()
    assert not home_directory.exists()


def test_two_instances_merge_their_progress():
    first, second = Profile.load(), Profile.load()
    assert not second.progress.completed_hints
    save_records(first, MEETING, MOMENT)
    next_day = MEETING._replace(first_date="2027-01-09", last_date="2027-01-09")
    save_records(second, MEETING, next_day, MOMENT._replace(picture=b"other"), SEARCH)
    first.progress.reload()
    journal = first.progress.get_journal("demo")
    assert journal.meetings[3] == MEETING._replace(last_date="2027-01-09", day_count=2)
    assert journal.moments["jump"] == MOMENT
    assert list(journal.solved_searches.values()) == [SEARCH]


@pytest.mark.parametrize("is_newer_schema", [False, True])
def test_unusable_database_is_unchanged_and_failed_writes_are_repeated(home_directory, is_newer_schema):
    home_directory.mkdir()
    path = home_directory / "pins.sqlite"
    if is_newer_schema:
        with closing(sqlite3.connect(path)) as connection:
            connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION + 1}")
    else:
        path.write_bytes(b"not a database" * 100)
    original_bytes = path.read_bytes()
    profile = Profile.load()
    save_records(profile, MEETING, MOMENT)
    assert path.read_bytes() == original_bytes
    assert [warning.split()[1] for warning in profile.warnings] == ["read", "write"]
    assert profile.progress.get_journal("demo").moments == {"jump": MOMENT}
    path.unlink()
    save_records(profile, SEARCH)
    assert Profile.load().progress.get_journal("demo") == profile.progress.get_journal("demo")


def test_released_database_gains_progress_and_keeps_its_pins(home_directory):
    home_directory.mkdir()
    shutil.copy(Path(__file__).parents[1] / "released/226026b/pins.sqlite", home_directory)
    with open_feed("demo") as feed:
        profile = Profile.load()
        profile.set_hat(feed.origin, 3, "party hat")
        profile.set_hat(feed.origin, 4, "top hat")
        profile.flush()
        reloaded = Profile.load()
        assert reloaded.get_nicknames(feed.origin) == {3: "Bolt"}
        assert reloaded.get_hats(feed.origin) == {3: "party hat"}, "Only a pinned agent wears its hat."
