"""Exports screenshots and video loops from the window, on worker threads."""

import logging
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import BinaryIO
lazy import tempfile

from PIL import Image

from synapse2d.app.console import MESSAGE_PREFIX, print_message
from synapse2d.errors import Synapse2dError
from synapse2d.files import create_directory, get_pictures_directory, write_atomically
lazy from synapse2d.recording.scene import Scene, write_scene

_PROGRESS_PATTERN = re.compile(r"(?P<phase>[\w ]+) (?P<percent>\d+)%\n")  # a line of `record --progress`
_WORKER_COUNT = 2  # so that a screenshot does not wait for a loop
_PNG_COMPRESSION_LEVEL = 3
_FAILURE_STATUSES = 1, 2  # an error, and invalid arguments

logger = logging.getLogger(__name__)


class MediaExporter:
    def __init__(self, show_message: Callable[[str], None]) -> None:
        self.show_message = show_message
        self._executor = ThreadPoolExecutor(_WORKER_COUNT, "media-export")
        self._jobs: list[Future[Path]] = []
        self._loop_job: Future[Path] | None = None
        self._loop_pipe: BinaryIO | None = None  # the subprocess records until this is closed

    @property
    def _is_rendering_loop(self) -> bool:
        return self._loop_job is not None and not self._loop_job.done()

    @property
    def loop_progress(self) -> tuple[str, int] | None:
        """The current phase of the loop and its percentage, or None if no loop is being recorded."""
        return self._loop_progress if self._is_rendering_loop else None

    def export_screenshot(self, image: Image.Image) -> None:
        self._jobs.append(self._executor.submit(_save_screenshot, image))

    def export_loop(self, scene: Scene, suffix: str, options: list[str]) -> None:
        """Run `record` with `scene` and `options` in a subprocess, unless one is running."""
        if progress := self.loop_progress:
            phase, percent = progress
            self.show_message(
                f"A loop is still being rendered ({phase} {percent}%). Photo mode can cancel it."
            )
            return
        self.cancel_loop()
        read_descriptor, write_descriptor = os.pipe()
        self._loop_pipe = os.fdopen(write_descriptor, "wb")
        self._set_loop_progress("Starting", 0)
        self._loop_job = self._executor.submit(
            _record_loop, scene, suffix, options, os.fdopen(read_descriptor, "rb"), self._set_loop_progress
        )
        self._jobs.append(self._loop_job)
        self.show_message(f"Rendering a loop of this view into {get_pictures_directory()}…")

    def _set_loop_progress(self, phase: str, percent: int) -> None:
        self._loop_progress = phase, percent

    def cancel_loop(self) -> None:
        if self._loop_pipe:
            self._loop_pipe.close()
            self._loop_pipe = None

    def report_finished_jobs(self) -> None:
        while finished_job := next((job for job in self._jobs if job.done()), None):
            self._jobs.remove(finished_job)
            try:
                self.show_message(f"Saved {finished_job.result()}")
            except Synapse2dError as error:
                self.show_message(str(error))

    def close(self) -> None:
        """Wait for the remaining jobs, and report them on standard error, since the window is closed."""
        self.show_message = print_message
        if self._is_rendering_loop and self._loop_pipe:
            self.show_message("Finishing the loop; Ctrl-C abandons it.")
        try:
            self._executor.shutdown()
        finally:
            self.cancel_loop()
        self.report_finished_jobs()


def create_output_path(suffix: str) -> Path:
    """Return a timestamped path in the pictures directory, which is created if necessary."""
    directory = get_pictures_directory()
    create_directory(directory)
    now = time.time()
    timestamp = time.strftime("%Y%m%d-%H%M%S", time.localtime(now))
    milliseconds = int(now % 1 * 1000)
    return directory / f"synapse-{timestamp}-{milliseconds:03}{suffix}"


def _save_screenshot(image: Image.Image) -> Path:
    path = create_output_path(".png")
    with write_atomically(path, force=False) as temporary_path:
        image.save(temporary_path, compress_level=_PNG_COMPRESSION_LEVEL)
    return path


def _record_loop(
    scene: Scene,
    suffix: str,
    options: list[str],
    parent_pipe: BinaryIO,
    report_progress: Callable[[str, int], None],
) -> Path:
    output = ""
    try:
        with parent_pipe, tempfile.TemporaryDirectory(prefix="synapse2d-") as scene_directory:
            path, scene_path = create_output_path(suffix), Path(scene_directory, "scene.json")
            write_scene(scene_path, scene)
            command = [sys.executable, "-P", "-m", "synapse2d.app.child_process", "record"]
            logger.info("Recording a loop to %s in a subprocess", path)
            with subprocess.Popen(
                [*command, str(path.absolute()), f"--scene={scene_path}", "--progress", *options],
                stdin=parent_pipe,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
                env=os.environ | {"PYTHONIOENCODING": "utf-8"},
            ) as process:
                for line in process.stdout or ():
                    if match := _PROGRESS_PATTERN.fullmatch(line):
                        report_progress(match["phase"], int(match["percent"]))
                    else:
                        output += line
    except OSError as error:
        raise Synapse2dError(f"Cannot render the loop: {error.strerror or error}.") from error
    logger.info("The recording subprocess exited with status %d", process.returncode)
    if process.returncode:
        _, _, last_message = output.rpartition(MESSAGE_PREFIX)
        is_error = process.returncode in _FAILURE_STATUSES and last_message.strip()
        raise Synapse2dError(last_message.strip() if is_error else "The loop was stopped, and not saved.")
    return path
