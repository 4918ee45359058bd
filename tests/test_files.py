import signal
import stat
import subprocess
import sys

import pytest

from synapse2d.files import write_atomically
from synapse2d.storage.profile import Profile
from tests.loopback import wait_until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="requires POSIX signals and file modes")

# A command that stays inside `write_atomically`, as `record` does.
WRITER_SCRIPT = """
import pathlib, signal, sys, time
from synapse2d.app import cli
from synapse2d.app.commands import status
from synapse2d.files import write_atomically

def run(options):
    with write_atomically(pathlib.Path("out.gif")) as path:
        path.write_text("started")
        time.sleep(60)

signal.signal(signal.SIGHUP, signal.SIG_DFL)
status.run = run
sys.exit(cli.main(["status"]))
"""


@pytest.fixture
def writer_process(tmp_path):
    with subprocess.Popen([sys.executable, "-c", WRITER_SCRIPT], cwd=tmp_path) as process:
        wait_until(lambda: any(path.read_text() for path in tmp_path.glob(".*.gif")))
        yield process
        process.kill()


def list_hidden_files_after_write(directory):
    with write_atomically(directory / "other.png"):
        pass
    return list(directory.glob(".*"))


def test_sighup_deletes_the_temporary_file(writer_process, tmp_path):
    writer_process.send_signal(signal.SIGHUP)
    assert writer_process.wait(60) == 130
    assert not list(tmp_path.glob("*.gif"))


def test_later_write_deletes_only_the_temporary_file_of_a_killed_process(writer_process, tmp_path):
    user_file_path = tmp_path / ".notes.12345678.part.txt"
    user_file_path.touch()
    assert len(list_hidden_files_after_write(tmp_path)) == 2
    writer_process.kill()
    writer_process.wait(60)
    assert list_hidden_files_after_write(tmp_path) == [user_file_path]


@pytest.mark.parametrize(
    ("mode", "expected_text", "expected_warning_count"), [(0o444, "fps = 30\n", 1), (0o600, "fps = 15\n", 0)]
)
def test_mode_of_the_settings_file_is_respected(home_directory, mode, expected_text, expected_warning_count):
    home_directory.mkdir()
    path = home_directory / "settings.toml"
    path.write_text("fps = 30\n")
    path.chmod(mode)
    profile = Profile.load()
    profile.set_setting("fps", 15)
    profile.flush()
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == (expected_text, mode)
    assert sum("read-only" in warning for warning in profile.warnings) == expected_warning_count
