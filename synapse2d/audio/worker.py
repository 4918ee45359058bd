"""The playback process. It runs the commands `volume VALUE` and `chime KIND` from stdin until end of file."""

import io
import queue
import sys
import threading
import wave
from contextlib import suppress

import numpy as np
import pyglet
from numpy.typing import NDArray

from synapse2d.audio.synthesis import CHIME_NOTES, SAMPLE_RATE_HZ, synthesize_ambient_loop, synthesize_chime

_NS_ACTIVATION_POLICY_PROHIBITED = 2
_COMMAND_TIMEOUT_SECONDS = 0.05


def _create_source(samples: NDArray[np.int16]) -> pyglet.media.Source:
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as writer:
        writer.setnchannels(1)
        writer.setsampwidth(samples.itemsize)
        writer.setframerate(SAMPLE_RATE_HZ)
        writer.writeframes(samples.tobytes())
    buffer.seek(0)
    return pyglet.media.load_audio("tone.wav", buffer, streaming=False)


def _read_commands(commands: queue.SimpleQueue[list[str]]) -> None:
    for line in sys.stdin:
        commands.put(line.split())
    commands.put(["quit"])


def main() -> int:
    """Return the exit status, which is 1 if there is no audio device."""
    if sys.platform == "darwin":  # otherwise pyglet's event loop adds a Dock icon for this process
        pyglet.app.platform_event_loop.NSApp.setActivationPolicy_(_NS_ACTIVATION_POLICY_PROHIBITED)
    if "Silent" in type(pyglet.media.get_audio_driver()).__name__:
        return 1
    chimes = {kind: _create_source(synthesize_chime(kind)) for kind in CHIME_NOTES}
    ambient_player = pyglet.media.AudioPlayer()
    ambient_player.queue(_create_source(synthesize_ambient_loop()))
    ambient_player.loop = True
    commands: queue.SimpleQueue[list[str]] = queue.SimpleQueue()
    threading.Thread(target=_read_commands, args=(commands,), daemon=True).start()
    while True:
        with suppress(queue.Empty):
            match commands.get(timeout=_COMMAND_TIMEOUT_SECONDS):
                case ["quit"]:
                    return 0
                case ["volume", volume]:
                    ambient_player.volume = float(volume)
                    ambient_player.play()
                case ["chime", kind]:
                    chime_player = chimes[kind].play()
                    chime_player.volume = ambient_player.volume
        pyglet.clock.tick()
        pyglet.app.platform_event_loop.dispatch_posted_events()


if __name__ == "__main__":
    sys.exit(main())
