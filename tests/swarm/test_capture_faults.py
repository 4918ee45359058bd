"""Damaged captures, concurrent writers, and replay speeds that the window cannot reach."""

import json
import subprocess
import sys

import pytest

from synapse2d.app.cli import main
from synapse2d.file_locks import is_file_locked
from synapse2d.swarm import open_feed
from synapse2d.swarm.text import DAY_MS, HOUR_MS
from tests.loopback import AT, Loopback, wait_until
from tests.support.responses import POLL_INTERVAL_MS, write_capture

POLL_COUNT = 12
TIMESTAMPS_MS = [AT + index * POLL_INTERVAL_MS for index in range(POLL_COUNT)]


def replay_timestamps(source):
    feed = open_feed(source)
    return [feed.roster.at, *(update.roster.at for update in map(feed.advance, range(400)) if update)]


@pytest.fixture
def damaged_source(tmp_path):
    """A capture whose fourth poll, on line 5, is not JSON."""
    path = tmp_path / "damaged.jsonl"
    write_capture(path, TIMESTAMPS_MS)
    lines = path.read_bytes().splitlines(keepends=True)
    lines[4] = lines[4][:30] + b"\0\xff\n"
    path.write_bytes(b"".join(lines))
    return str(path)


def test_capture_copies_every_readable_poll_and_reports_the_loss(damaged_source, tmp_path, capsys):
    assert main(["capture", str(tmp_path / "copy.jsonl"), "--source", damaged_source]) == 0
    assert "(line 5)" in capsys.readouterr().err
    assert replay_timestamps(str(tmp_path / "copy.jsonl")) == TIMESTAMPS_MS[:3] + TIMESTAMPS_MS[4:]


def test_record_reports_the_loss(ctx, damaged_source, tmp_path, capsys):
    options = "--size=64x64", "--quality=low", "--seconds=1", "--fps=2", "--speed=400"
    assert main(["record", str(tmp_path / "out.gif"), "--source", damaged_source, *options]) == 0
    assert capsys.readouterr().err.count("(line 5)") == 1


def test_status_reports_the_displayed_poll(damaged_source, capsys):
    assert main(["status", "--source", damaged_source]) == 0
    output, errors = capsys.readouterr()
    assert "poll 1 of 11" in output
    assert "(line 5)" in errors
    assert main(["status", "--json", "--source", damaged_source]) == 0
    assert json.loads(capsys.readouterr().out).items() >= {"poll": 1, "pollCount": 11}.items()


@pytest.mark.parametrize("index", [0, 3])
def test_replay_skips_a_poll_dated_in_the_future(tmp_path, index):
    timestamps_ms = [*TIMESTAMPS_MS[:index], AT + 400 * DAY_MS, *TIMESTAMPS_MS[index:]]
    source = write_capture(tmp_path / "day.jsonl", timestamps_ms)
    assert replay_timestamps(source) == TIMESTAMPS_MS


def test_replay_reports_a_gap_and_omits_its_steps(tmp_path):
    feed = open_feed(write_capture(tmp_path / "day.jsonl", [AT, AT + 8 * HOUR_MS]))
    assert "gap" in feed.origin.notice
    update = feed.advance(8 * 3600)
    assert (update.catch_up, update.changes) == (True, ())


def test_window_feed_parses_a_bounded_number_of_polls_per_update():
    feed = open_feed("demo", speed=100_000, wait=False)
    start_ms = feed.roster.at
    assert 0 < feed.advance(1).roster.at - start_ms <= 60_000


def test_second_capture_onto_a_file_being_written_is_refused(tmp_path, capsys):
    path = tmp_path / "day.jsonl"
    with Loopback() as service:
        command = [sys.executable, "-m", "synapse2d", "capture", str(path), "--source", service.url]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            try:
                wait_until(lambda: path.exists() and (sys.platform == "win32" or is_file_locked(path)))
                original_bytes = path.read_bytes()
                assert main(["capture", str(path), "--force", "--source", "demo:5"]) == 1
                assert path.read_bytes().startswith(original_bytes)
            finally:
                process.kill()
    assert "Cannot write" in capsys.readouterr().err
    assert main(["capture", str(path), "--force", "--source", "demo:5"]) == 0


@pytest.mark.skipif(sys.platform != "linux", reason="uses /dev/stdin and /dev/full")
def test_piped_capture_and_full_output_have_plain_errors(damaged_source):
    def run_shell(script):
        result = subprocess.run(
            ["sh", "-c", script, sys.executable, damaged_source], capture_output=True, text=True
        )
        assert result.returncode == 1
        return result.stderr

    assert "from a pipe" in run_shell('cat "$1" | "$0" -m synapse2d status --source /dev/stdin')
    errors = run_shell('"$0" -m synapse2d status --source demo:5 >/dev/full')
    assert errors == "synapse2d: Cannot write the output: No space left on device.\n"
