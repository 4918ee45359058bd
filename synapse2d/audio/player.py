"""Controls the audio worker process, which runs only while the volume is above zero.

No audio device is opened while sound is off, and a driver that stalls or crashes cannot affect the game.
"""

import logging
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

logger = logging.getLogger(__name__)


class AudioPlayer:
    def __init__(self, on_warning: Callable[[str], None]) -> None:
        self._on_warning = on_warning
        self._worker: subprocess.Popen[bytes] | None = None
        self._volume = 0.0

    def set_volume(self, volume: float) -> None:
        if volume == self._volume:
            return
        self._volume = volume
        if not volume:
            self._stop_worker()
            return
        if not self._worker:
            self._start_worker()
        self._send_command(f"volume {volume}")

    def play_chime(self, kind: str) -> None:
        self._send_command(f"chime {kind}")

    def check_worker(self) -> None:
        """Call `on_warning` once if the worker has exited."""
        if self._worker and self._worker.poll() is not None:
            logger.info("The audio worker exited with status %d", self._worker.returncode)
            self._stop_worker()
            self._on_warning("No sound: this computer has no audio device that the game can open.")

    def _send_command(self, command: str) -> None:
        if self._worker and self._worker.stdin:
            with suppress(OSError):  # `check_worker` reports a worker that has exited
                self._worker.stdin.write(f"{command}\n".encode())

    def _start_worker(self) -> None:
        self._worker = subprocess.Popen(
            [sys.executable, "-P", "-m", "synapse2d.audio.worker"],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        logger.debug("Started the audio worker, process %d", self._worker.pid)

    def _stop_worker(self) -> None:
        if self._worker:
            self._worker.kill()
            self._worker.communicate()
            self._worker = None
