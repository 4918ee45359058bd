"""The wheel, installed outside the checkout. It uses this environment's dependencies."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
GAME_SCRIPT = """
import synapse2d
from synapse2d.app.application import Application
from synapse2d.app.cli import parse_options

window = Application(parse_options("play", ["--inspect=seat:1", "--size=400x300"])).window
window.on_update(1)
window.on_draw()
print(synapse2d.__file__, window.caption)
"""


def run_command(*command, cwd, **environment):
    result = subprocess.run(command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def wheel_path(tmp_path_factory):
    directory = tmp_path_factory.mktemp("wheel")
    run_command(
        sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={directory}", cwd=ROOT
    )
    return next(directory.glob("*.whl"))


@pytest.fixture(scope="module")
def site_directory(wheel_path):
    directory = wheel_path.with_name("site")
    install = "install", "--no-index", "--no-deps", f"--target={directory}", wheel_path
    run_command(sys.executable, "-m", "pip", *install, cwd=wheel_path.parent)
    return directory


@pytest.fixture
def run_installed(site_directory, tmp_path):
    python_path = os.pathsep.join([str(site_directory), str(ROOT / "tests" / "guard")])
    return lambda *command: run_command(*command, cwd=tmp_path, PYTHONPATH=python_path)


def test_wheel_is_under_15_mb(wheel_path):
    assert wheel_path.stat().st_size < 15e6


def test_wheel_holds_the_font_licenses(site_directory):
    assert len(list(site_directory.glob("synapse2d/sprites/fonts/*LICENSE*"))) == 2


def test_installed_game_opens_its_window(site_directory, run_installed):
    output = run_installed(sys.executable, "-c", GAME_SCRIPT)
    assert output == f"{site_directory}/synapse2d/__init__.py Synapse City\n"


@pytest.mark.parametrize("arguments", [("shot", "a.png"), ("record", "a.mp4", "--seconds=0.2")])
def test_installed_command_writes_its_output(arguments, site_directory, run_installed, tmp_path):
    run_installed(site_directory / "bin" / "synapse2d", *arguments, "--size=160x90")
    assert (tmp_path / arguments[1]).stat().st_size > 1000
