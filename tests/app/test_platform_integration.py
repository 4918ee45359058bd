"""Window geometry, the battery, optional libraries, child processes and the launchers."""

import configparser
import errno
import io
import os
import shlex
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from synapse2d import files
from synapse2d.app import cli, gui_launcher, power
from synapse2d.app.commands import doctor, status
from synapse2d.app.window_geometry import WindowGeometry, load_geometry, save_geometry
from synapse2d.errors import Synapse2dError
from synapse2d.graphics.compat.native_window import Bounds
from tests.loopback import wait_until

MONITORS = Bounds(0, 0, 1920, 1080), Bounds(-1280, 0, 1280, 1024)


@pytest.mark.parametrize(
    ("bounds", "is_restored"),
    [
        ((-600, 50, 1200, 700), True),
        ((2000, 50, 800, 600), False),
        ((50, -100, 800, 600), False),
        ((0, 0, 3840, 2160), False),
        ((50, 50, 0, 0), False),
    ],
)
def test_geometry_is_restored_only_on_a_monitor(tmp_path, bounds, is_restored):
    geometry = WindowGeometry(Bounds(*bounds), is_maximized=True)
    save_geometry(tmp_path / "window.json", geometry)
    assert load_geometry(tmp_path / "window.json", MONITORS) == (geometry if is_restored else None)


@pytest.mark.parametrize("content", [b"", b"\xff", b'{"bounds": [1, "a"]}'])
def test_damaged_geometry_is_ignored(tmp_path, content):
    (tmp_path / "window.json").write_bytes(content)
    assert load_geometry(tmp_path / "window.json", MONITORS) is None


def test_battery_lowers_only_the_automatic_frame_cap(open_window, monkeypatch):
    monkeypatch.setattr("psutil.sensors_battery", lambda: SimpleNamespace(power_plugged=False))
    driver = open_window("--source", "demo:20")
    assert driver.window.frame_interval_seconds == 1 / 60
    driver.window.battery_monitor.start()
    wait_until(lambda: driver.window.frame_interval_seconds == 1 / 30)
    driver.application.profile.set_setting("fps", 60)
    assert driver.window.frame_interval_seconds == 1 / 60


def test_wake_lock_failure_is_reported(monkeypatch):
    monkeypatch.setenv("WAKEPY_FORCE_FAILURE", "1")
    warnings = []
    power.DisplayWakeLock(warnings).set_enabled(True)
    assert "screen saver" in wait_until(lambda: warnings)[0]


@pytest.mark.parametrize(("module_name", "purpose"), doctor._OPTIONAL_LIBRARIES.values())
def test_doctor_names_what_a_missing_library_disables(monkeypatch, module_name, purpose):
    monkeypatch.setitem(sys.modules, module_name, None)
    with pytest.raises(doctor.OptionalFeatureError, match=purpose):
        doctor._check_library(module_name, purpose)


def test_child_process_stops_when_its_parent_is_gone(tmp_path):
    command = [sys.executable, "-m", "synapse2d.app.child_process", "record", tmp_path / "loop.mp4", "--loop"]
    result = subprocess.run(command, input=b"", capture_output=True, timeout=60)
    assert (result.returncode, result.stderr) == (130, b"synapse2d: stopped.\n")
    assert not list(tmp_path.glob("*.mp4"))


@pytest.mark.skipif(sys.platform != "linux", reason="desktop entries exist only on Linux")
def test_desktop_entry_is_added_and_removed(monkeypatch):
    monkeypatch.setattr(sys, "executable", "/opt/my games/python")
    assert cli.main(["desktop-entry"]) == cli.main(["desktop-entry"]) == 0
    data_directory = Path(os.environ["XDG_DATA_HOME"])
    parser = configparser.ConfigParser()
    parser.read(data_directory / "applications" / "synapse2d.desktop")
    entry = parser["Desktop Entry"]
    assert shlex.split(entry["Exec"]) == ["/opt/my games/python", "-P", "-m", "synapse2d"]
    assert Path(entry["Icon"]).read_bytes().startswith(b"\x89PNG")
    assert cli.main(["desktop-entry", "--remove"]) == 0
    assert not list(data_directory.rglob("synapse2d.*"))


def test_error_without_a_console_is_shown_in_a_dialog(monkeypatch):
    messages = []
    monkeypatch.setattr(gui_launcher, "show_error_dialog", messages.append)
    for name, value in ("stdout", None), ("stderr", None), ("argv", ["synapse-city", "--fps", "x"]):
        monkeypatch.setattr(sys, name, value)
    assert gui_launcher.main() == 2
    assert "--fps" in messages[0]


def test_write_is_retried_while_the_target_is_locked(monkeypatch, tmp_path):
    errors, replace_path = [PermissionError()], Path.replace

    def replace_unless_locked(source, target):
        if errors:
            raise errors.pop()
        return replace_path(source, target)

    monkeypatch.setattr(files, "_REPLACE_RETRY_DELAYS_SECONDS", (0,))
    monkeypatch.setattr(Path, "replace", replace_unless_locked)
    with files.write_atomically(tmp_path / "settings.toml") as temporary_path:
        temporary_path.write_text("saved")
    assert (tmp_path / "settings.toml").read_text() == "saved"


def test_output_is_refused_only_if_it_stays_locked(monkeypatch, tmp_path):
    lock_states = iter([True, False, True, True])
    monkeypatch.setattr(files, "_REPLACE_RETRY_DELAYS_SECONDS", (0,))
    monkeypatch.setattr(files, "is_file_locked", lambda _path: next(lock_states))
    files.validate_output_path(tmp_path / "loop.mp4", force=True)
    with pytest.raises(Synapse2dError, match="another program is using it"):
        files.validate_output_path(tmp_path / "loop.mp4", force=True)


@pytest.mark.parametrize("name", ["CON.jsonl", "nul", "what?.png", "08:00.png"])
def test_name_that_windows_reserves_is_refused(monkeypatch, tmp_path, name):
    monkeypatch.setattr(files, "_HAS_RESERVED_NAMES", True)
    files.validate_output_path(tmp_path / "снимок 日本.png", force=False)
    with pytest.raises(Synapse2dError, match="does not allow that file name"):
        files.validate_output_path(tmp_path / name, force=False)


def raise_invalid_argument(*_arguments):
    raise OSError(errno.EINVAL, "Invalid argument")


@pytest.mark.parametrize("is_pipe_closed", [True, False])
def test_invalid_argument_error_is_silent_only_for_a_closed_pipe(monkeypatch, tmp_path, is_pipe_closed):
    error_output = io.StringIO()
    with (tmp_path / "output").open("w") as output:
        write = raise_invalid_argument if is_pipe_closed else output.write
        monkeypatch.setattr(
            sys, "stdout", SimpleNamespace(write=write, flush=output.flush, fileno=output.fileno)
        )
        monkeypatch.setattr(sys, "stderr", error_output)
        monkeypatch.setattr(status, "run", raise_invalid_argument)
        assert cli.main(["status"]) == 1
    assert ("unexpected OSError" in error_output.getvalue()) is not is_pipe_closed


@pytest.mark.parametrize("encoding", ["cp437", "cp1252", "cp932"])
def test_legacy_code_page_replaces_what_it_lacks(monkeypatch, tmp_path, encoding):
    output = io.TextIOWrapper(io.BytesIO(), encoding)
    monkeypatch.setattr(sys, "stdout", output)
    path = tmp_path / "day 한.jsonl"
    assert cli.main(["capture", str(path), "--minutes", "0", "--source", "demo:5"]) == 0
    assert b"day ?.jsonl" in output.buffer.getvalue()
    assert cli.main(["status", "--source", str(path)]) == 0
