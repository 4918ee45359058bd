import subprocess
import sys

SCRIPT = """
import sys
import threading

from synapse2d.graphics import compat

compat.prepare_window_system()
import arcade

arcade.Window
print(threading.active_count(), "pyglet.input" in sys.modules, "pyglet.media" in sys.modules)
print(arcade.SpriteList.__name__)
"""


def test_import_starts_no_thread_and_keeps_every_name():
    result = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True)
    assert result.stdout.split() == ["1", "False", "False", "SpriteList"]
