"""Fixtures for every test: a private home directory, the demo source and a loopback-only network guard."""

import os
import runpy
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from hypothesis import settings

import synapse2d.graphics  # noqa: F401  (sets the options of pyglet)
lazy from synapse2d.city import build_city
lazy from synapse2d.swarm import open_feed
lazy from tests.loopback import Loopback
lazy from tests.support.opengl import activate_offscreen_context
lazy from tests.support.window_driver import WindowDriver

GUARD_DIRECTORY = Path(__file__).parent / "guard"
runpy.run_path(str(GUARD_DIRECTORY / "sitecustomize.py"))

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


def pytest_configure(config):
    """Start a private X server before any test module imports Arcade."""
    if sys.platform == "linux" and shutil.which("Xvfb"):
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1200x24", "-nolisten", "tcp", "-noreset"]
        server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        os.environ["DISPLAY"] = f":{int(server.stdout.readline())}"
        config.add_cleanup(lambda: (server.terminate(), server.communicate()))


@pytest.fixture(autouse=True)
def home_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("SYNAPSE2D_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("SYNAPSE2D_SOURCE", "demo")
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={tmp_path}/no-bus")  # never the user's desktop
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("WAKEPY_FAKE_SUCCESS", "1")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(GUARD_DIRECTORY), str(GUARD_DIRECTORY.parents[1])]))
    for name in [name for name in os.environ if name.lower().endswith("_proxy") or name == "MS_API_KEY"]:
        monkeypatch.delenv(name)
    return tmp_path / "home"


@pytest.fixture(scope="session")
def samples_directory():
    if not os.environ.get("SYNAPSE2D_SAMPLES"):
        pytest.skip("SYNAPSE2D_SAMPLES is not set")
    return Path(os.environ["SYNAPSE2D_SAMPLES"])


@pytest.fixture(scope="session")
def city():
    return build_city(0)


@pytest.fixture
def ctx():
    """The shared offscreen OpenGL context, made current."""
    return activate_offscreen_context()


@pytest.fixture
def run_cli(tmp_path):
    """Run the real command line in `tmp_path`, with no display."""

    def run_command(*arguments, **environment):
        env = {name: value for name, value in os.environ.items() if name != "DISPLAY"} | environment
        command = [sys.executable, "-m", "synapse2d", *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=120)

    return run_command


@pytest.fixture
def open_window():
    """Open the real window with the given arguments, and return its WindowDriver."""
    if not shutil.which("xdotool"):
        pytest.skip("Xvfb and xdotool are required")
    drivers = []

    def create_driver(*arguments):
        drivers.append(WindowDriver("--size", "1100x640", "--quality", "low", *arguments))
        return drivers[-1]

    yield create_driver
    for driver in drivers:
        driver.window.switch_to()
        driver.window.close()


@pytest.fixture
def service():
    """A loopback API with its default snapshot. A module overrides it to serve another."""
    with Loopback() as service:
        yield service


@pytest.fixture
def set_network_clock(monkeypatch):
    """Return a function that sets the Clock of every feed that a window opens afterwards."""
    return lambda clock: monkeypatch.setattr(
        "synapse2d.app.bootstrap.open_feed", partial(open_feed, clock=clock)
    )
