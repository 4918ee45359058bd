"""dunst, a real notification daemon, on a private D-Bus session."""

import os
import re
import shutil
import subprocess
from contextlib import ExitStack, contextmanager

import pytest

from tests.loopback import wait_until

_BUS_CONFIG = """<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>"""
_NOTIFICATION_PATTERN = re.compile(r"\tsummary: '(.*?)'\n\tbody: '(.*?)'\n\ticon: ", re.DOTALL)
_OWNER_QUERY = [
    *("dbus-send", "--session", "--print-reply", "--dest=org.freedesktop.DBus", "/org/freedesktop/DBus"),
    *("org.freedesktop.DBus.NameHasOwner", "string:org.freedesktop.Notifications"),
]


@contextmanager
def run_notification_daemon(directory, monkeypatch):
    """Yield a function that returns the title and the body of each notification that dunst has received."""
    if not all(map(shutil.which, ("dbus-daemon", "dbus-send", "dunst", "Xvfb"))):
        pytest.skip("dbus, dunst and Xvfb are required")
    config_path, log_path = directory / "bus.conf", directory / "dunst.log"
    config_path.write_text(_BUS_CONFIG)
    (directory / "dunstrc").write_text(
        "[global]\nmarkup = full\nstack_duplicates = false\norigin = bottom-right\n"
    )
    with ExitStack() as stack:

        def start_process(command, **options):
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL, **options))
            stack.callback(process.terminate)
            return process

        bus_command = ["dbus-daemon", f"--config-file={config_path}", "--nofork", "--print-address"]
        address = start_process(bus_command, stdout=subprocess.PIPE, text=True).stdout.readline().strip()
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", address)
        environment = {name: value for name, value in os.environ.items() if name != "WAYLAND_DISPLAY"}
        dunst_command = ["dunst", "-print", "-config", directory / "dunstrc"]
        start_process(dunst_command, stdout=stack.enter_context(log_path.open("w")), env=environment)
        wait_until(lambda: b"true" in subprocess.run(_OWNER_QUERY, capture_output=True).stdout)
        yield lambda: _NOTIFICATION_PATTERN.findall(log_path.read_text("utf-8"))
