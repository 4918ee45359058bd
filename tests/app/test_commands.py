"""`shot`, `doctor`, --verbose and unsupported environments, through the real command line."""

import os
import signal
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from synapse2d.app import cli
from tests.loopback import WALLET, Loopback

SMALL_SCENE_ARGUMENTS = ("--size", "480x270", "--source", "demo:300")


def assert_fails_with_message(result, expected_text):
    assert result.returncode != 0
    assert 1 <= len(result.stderr.strip().splitlines()) <= 2
    assert expected_text in result.stderr


def test_shot_is_deterministic_and_depends_on_the_view(ctx, run_cli, tmp_path):
    def read_shot(name):
        with Image.open(tmp_path / f"{name}.png") as image:
            return np.asarray(image).astype(int)

    def render_shot(name, *arguments):
        assert cli.main(["shot", str(tmp_path / f"{name}.png"), *SMALL_SCENE_ARGUMENTS, *arguments]) == 0
        return read_shot(name)

    for name in "street", "repeat":
        result = run_cli(
            "shot", f"{name}.png", *SMALL_SCENE_ARGUMENTS, SYNAPSE2D_HOME=str(tmp_path / "Zoë の家")
        )
        assert (result.returncode, result.stderr) == (0, "")
    street_pixels = read_shot("street")
    assert street_pixels.shape == (270, 480, 3)
    assert np.array_equal(read_shot("repeat"), street_pixels)
    assert abs(render_shot("overview", "--view", "overview") - street_pixels).mean() > 3
    assert abs(render_shot("gaze", "--inspect", "#50953") - street_pixels).mean() > 3


@pytest.mark.parametrize(
    ("arguments", "expected_text"),
    [
        (["existing.png"], "--force"),
        (["new.bmp"], ".png"),
        (["missing/new.png"], "no directory"),
        (["new.png", "--seed", WALLET], "whole number"),
        (["new.png", "--size", "0x0"], "64"),
        (["new.png", "--inspect", "99999"], "99999"),
        (["new.png", "--source", "missing.json"], "missing.json"),
    ],
)
def test_invalid_shot_reports_the_cause_and_writes_nothing(run_cli, tmp_path, arguments, expected_text):
    (tmp_path / "existing.png").write_text("original")
    result = run_cli("shot", *arguments)
    assert_fails_with_message(result, expected_text)
    assert WALLET not in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir() if path.is_file()] == ["original"]


@pytest.mark.parametrize("name", cli.COMMANDS)
def test_every_command_accepts_verbose(name):
    assert "--verbose" in cli.build_parser(name).format_usage()


@pytest.mark.parametrize("arguments", [("status", "--verbose"), ("--verbose", "status")])
def test_verbose_logs_to_standard_error(run_cli, arguments):
    result = run_cli(*arguments, "--source", "demo:5")
    assert "INFO synapse2d.app.cli" in result.stderr
    assert "INFO" not in result.stdout


def test_nothing_is_logged_without_verbose(run_cli):
    assert run_cli("status", "--source", "demo:5").stderr == ""


@pytest.mark.skipif(sys.platform != "linux", reason="requires X11 and Mesa")
class TestLinux:
    def test_missing_display_is_reported(self, run_cli):
        assert_fails_with_message(run_cli(), "no display")

    @pytest.mark.parametrize("command", [["play"], ["shot", "new.png"]])
    def test_old_opengl_version_is_reported(self, run_cli, command):
        result = run_cli(*command, DISPLAY=os.environ["DISPLAY"], MESA_GL_VERSION_OVERRIDE="2.1")
        assert_fails_with_message(result, "OpenGL 3.3")

    def test_force_does_not_replace_a_pipe(self, run_cli, tmp_path):
        os.mkfifo(tmp_path / "pipe.png")
        assert_fails_with_message(run_cli("shot", "pipe.png", "--force"), "pipe")
        assert (tmp_path / "pipe.png").is_fifo()

    def test_full_disk_leaves_no_partial_file(self, tmp_path):
        command = ["sh", "-c", 'ulimit -f 8; exec "$@"', "-", sys.executable, "-B", "-m", "synapse2d"]
        result = subprocess.run(
            [*command, "shot", "new.png", *SMALL_SCENE_ARGUMENTS],
            cwd=tmp_path,
            env=os.environ | {"MESA_SHADER_CACHE_DISABLE": "true"},
            capture_output=True,
            text=True,
        )
        assert_fails_with_message(result, "Cannot write new.png")
        assert not list(tmp_path.glob("*.png"))

    def test_window_opens_with_an_unwritable_home_and_stops_on_sigint(self, tmp_path):
        (tmp_path / "file").touch()
        environment = os.environ | {"SYNAPSE2D_HOME": str(tmp_path / "file" / "home")}
        command = [sys.executable, "-m", "synapse2d", *SMALL_SCENE_ARGUMENTS]
        find_window = ["xdotool", "search", "--sync", "--onlyvisible", "--name", "^Synapse City$"]
        with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
            subprocess.run([*find_window, "sleep", "1"], check=True, timeout=60, capture_output=True)
            process.send_signal(signal.SIGINT)
            _, stderr = process.communicate(timeout=30)
        assert stderr == "synapse2d: stopped.\n"

    def test_doctor_passes_in_a_working_environment(self, run_cli):
        result = run_cli("doctor", DISPLAY=os.environ["DISPLAY"])
        assert result.returncode == 0
        assert "ok      Window    OpenGL" in result.stdout
        assert "ok      Drawing   A test frame" in result.stdout

    def test_doctor_explains_each_fault(self, run_cli, home_directory):
        (home_directory / "cache").mkdir(parents=True)
        (home_directory / "cache" / "swarm-0.jsonl").write_bytes(b"\xff\x00")
        (home_directory / "settings.toml").write_text("fps = 'fast'")
        with Loopback() as server:
            server.fault = "captive portal"
            result = run_cli("doctor", "--source", server.url, MESA_GL_VERSION_OVERRIDE="2.1")
        assert result.returncode == 1
        for text in ("no display", "OpenGL 3.3", "PROBLEM Source", "fps must be", "damaged", "audio device"):
            assert text in result.stdout


def test_unexpected_error_writes_a_crash_log_without_wallet_addresses(monkeypatch, capsys, home_directory):
    def raise_key_error(options):
        raise KeyError(WALLET)

    monkeypatch.setattr("synapse2d.app.commands.status.run", raise_key_error)
    assert cli.main(["status"]) == 1
    log_path = home_directory / "cache" / "crash.log"
    assert str(log_path) in capsys.readouterr().err
    assert "KeyError" in log_path.read_text()
    assert WALLET not in log_path.read_text()
