"""Reads and operates the running game through AT-SPI, on a private D-Bus session bus."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.loopback import wait_until

SYSTEM_PYTHON = "/usr/bin/python3"
IMPORT_ATSPI = "import gi; gi.require_version('Atspi', '2.0')"
TIMEOUT_SECONDS = 20


class Node(NamedTuple):
    role: str
    name: str
    is_focused: bool


class ScreenReader:
    def __init__(self, client_process):
        self._process = client_process

    def send_command(self, command=""):
        """Return the tree's nodes."""
        print(command, file=self._process.stdin, flush=True)
        return [Node(*fields) for fields in json.loads(self._process.stdout.readline())]

    def wait_for_node(self, text, *, must_be_focused=False):
        def find_node():
            matches = (node for node in self.send_command() if text in node.name)
            return next((node for node in matches if node.is_focused or not must_be_focused), None)

        return wait_until(find_node, TIMEOUT_SECONDS)


def run_xdotool(*arguments):
    subprocess.run(["xdotool", *arguments], check=True, timeout=TIMEOUT_SECONDS)


@pytest.fixture
def screen_reader():
    has_tools = all(map(shutil.which, ("dbus-daemon", "dbus-send", "xdotool", SYSTEM_PYTHON)))
    if not has_tools or subprocess.run([SYSTEM_PYTHON, "-c", IMPORT_ATSPI], capture_output=True).returncode:
        pytest.skip("dbus, at-spi2-core, python3-gi and gir1.2-atspi-2.0 are required")
    with ExitStack() as stack:
        runtime_directory = stack.enter_context(tempfile.TemporaryDirectory())  # a socket path must be short
        env = os.environ | {"XDG_RUNTIME_DIR": runtime_directory, "GSETTINGS_BACKEND": "memory"}
        env.pop("AT_SPI_BUS_ADDRESS", None)

        def start_process(*command):
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            process = stack.enter_context(subprocess.Popen(command, env=env, process_group=0, **pipes))
            stack.callback(os.killpg, process.pid, signal.SIGTERM)
            return process

        bus_address = f"unix:dir={runtime_directory}"
        bus = start_process("dbus-daemon", "--session", "--print-address", f"--address={bus_address}")
        env["DBUS_SESSION_BUS_ADDRESS"] = bus.stdout.readline().strip()
        set_property = "dbus-send --session --print-reply --dest=org.a11y.Bus /org/a11y/bus"
        set_property += " org.freedesktop.DBus.Properties.Set string:org.a11y.Status"
        for name in "IsEnabled", "ScreenReaderEnabled":
            command = [*set_property.split(), f"string:{name}", "variant:boolean:true"]
            subprocess.run(command, env=env, check=True)
        game_options = "--source", "demo:400", "--size", "900x600", "--fps", "15"
        start_process(sys.executable, "-m", "synapse2d", *game_options)
        client_path = Path(__file__).parents[1] / "support" / "atspi_client.py"
        yield ScreenReader(start_process(SYSTEM_PYTHON, client_path))


def test_screen_reader_can_find_read_and_pin_an_agent(screen_reader):
    screen_reader.wait_for_node("accepted in 24 h")
    run_xdotool("search", "--sync", "--onlyvisible", "--name", "Synapse City", "windowfocus", "--sync")
    run_xdotool("key", "Tab")
    assert screen_reader.wait_for_node(" · seat ", must_be_focused=True).role == "push button"

    run_xdotool("type", "/50953")
    assert screen_reader.wait_for_node("Search by ID", must_be_focused=True).role == "entry"
    screen_reader.wait_for_node("#50953, 1 of 1")

    run_xdotool("key", "Return")
    assert screen_reader.wait_for_node("Agent #50953").role == "heading"
    screen_reader.wait_for_node("Rank: ")
    screen_reader.wait_for_node("Simulated curiosity")

    screen_reader.send_command("click Pin")
    assert screen_reader.wait_for_node("Pinned", must_be_focused=True).role == "toggle button"
    screen_reader.send_command("focus Copy ID")
    screen_reader.wait_for_node("Copy ID", must_be_focused=True)

    screen_reader.send_command("click Your day? (V)")
    screen_reader.wait_for_node("Demo record: ")
    screen_reader.send_command("click Journal")
    assert screen_reader.wait_for_node("Easy. Start. Find ").role == "push button"
