"""A private X server with Openbox, and the game as a separate process on it."""

import json
import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

from tests import loopback

TIMEOUT_SECONDS = 60
SCREEN_SIZE = 1280, 800
REQUIRED_PROGRAMS = "Xvfb", "openbox", "xdotool", "xclip", "wmctrl", "setxkbmap", "xrdb", "xprop", "xev"
_TESTS_DIRECTORY = Path(__file__).parents[1]

# Conditions on the desktop start processes, so they are polled less often.
wait_until = partial(loopback.wait_until, timeout_seconds=TIMEOUT_SECONDS, interval_seconds=0.05)


class Desktop:
    def __init__(self, directory):
        self._processes = []
        import_paths = [_TESTS_DIRECTORY / "guard", _TESTS_DIRECTORY.parent, os.environ.get("PYTHONPATH", "")]
        self.environment = {
            "PATH": os.environ["PATH"],
            "PYTHONPATH": os.pathsep.join(map(str, import_paths)),
            "HOME": str(directory),
            "SYNAPSE2D_HOME": str(directory / "home"),
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={directory}/bus",
            "LANG": "C.UTF-8",
        }
        screen = "{}x{}x24".format(*SCREEN_SIZE)
        server = self.start("Xvfb", "-displayfd", 1, "-screen", 0, screen, "-nolisten", "tcp", "-noreset")
        self.environment["DISPLAY"] = f":{int(server.stdout.readline())}"
        self.start("openbox", "--sm-disable")
        wait_until(lambda: "window id" in self.run("xprop", "-root", "_NET_SUPPORTING_WM_CHECK"))

    def start(self, *command, stderr=subprocess.DEVNULL, **environment):
        process = subprocess.Popen(
            list(map(str, command)),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            env=self.environment | environment,
        )
        self._processes.append(process)
        return process

    def run(self, *command, input_text=""):
        return subprocess.run(
            list(map(str, command)),
            input=input_text,
            env=self.environment,
            capture_output=True,
            encoding="utf-8",
            timeout=TIMEOUT_SECONDS,
            check=True,
        ).stdout

    def close(self):
        for process in reversed(self._processes):
            process.terminate()
            process.wait(TIMEOUT_SECONDS)
            for stream in filter(None, (process.stdin, process.stdout, process.stderr)):
                stream.close()


class RemoteGame:
    def __init__(self, desktop, *arguments, **environment):
        self.desktop = desktop
        script_path = _TESTS_DIRECTORY / "support" / "remote_game.py"
        arguments = "--source=demo:20", "--quality=low", "--fps=10", *arguments
        self.process = desktop.start(
            sys.executable, "-P", script_path, *arguments, stderr=subprocess.PIPE, **environment
        )
        self.window_id = self.evaluate("window._window")
        self.activate()

    def evaluate(self, expression):
        """Return the value of `expression` in the game, after it has handled every earlier X event."""
        self.process.stdin.write(f"{expression}\n".encode())
        self.process.stdin.flush()
        line = self.process.stdout.readline()
        assert line, self.process.stderr.read().decode()
        return json.loads(line)

    def wait_for(self, expression, expected=True):
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while (value := self.evaluate(expression)) != expected:
            assert time.monotonic() < deadline, f"{expression} is {value}; expected {expected}."

    def activate(self):
        self.desktop.run("xdotool", "windowactivate", "--sync", self.window_id)
        self.wait_for("window.is_focused")

    def send_input(self, commands):
        """Run xdotool `commands`. A key is a keysym or, if it is a number above 9, an X key code."""
        self.desktop.run("xdotool", *commands.split(), "getmouselocation")
        self.evaluate("None")

    def press_keys(self, keys):
        self.send_input(f"key --delay 2 {keys}")
