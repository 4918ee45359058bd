"""`synapse2d doctor`: checks what the game depends on, and explains each failure."""

import argparse
import importlib
import logging
import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from synapse2d import __version__
from synapse2d.app.options import SourceOptions
from synapse2d.errors import Synapse2dError
from synapse2d.files import get_cache_directory, get_config_directory
from synapse2d.swarm import cache, open_feed
lazy from synapse2d.storage.profile import Profile

_SUBPROCESS_TIMEOUT_SECONDS = 60
_WRITE_TEST_BYTES = 4096
_STATUS_COLUMN_WIDTH = 8
_NAME_COLUMN_WIDTH = 10
# The module and its purpose, by check name.
_OPTIONAL_LIBRARIES = frozendict(
    Reader=("accesskit", "screen readers"),
    Fonts=("skia", "emoji and non-Latin scripts"),
    Art=("resvg_py", "seat art"),
    Battery=("psutil", "the lower frame rate on battery"),
    Display=("wakepy", "keeping the display on in ambient mode"),
)

logger = logging.getLogger(__name__)

Options = SourceOptions


class OptionalFeatureError(Synapse2dError):
    """A failed check of something that the game can run without."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """This command has only the arguments that every command takes."""


def run(options: Options) -> int:
    print(f"synapse2d {__version__}, Python {platform.python_version()}, {platform.system()}")
    checks: dict[str, Callable[[], str]] = {
        "Window": _check_window,
        "Drawing": _check_drawing,
        "Source": lambda: _check_source(options),
        "Settings": _check_settings,
        "Cache": _check_cache,
        "Video": _check_video,
        "Sound": _check_sound,
        **{name: partial(_check_library, *library) for name, library in _OPTIONAL_LIBRARIES.items()},
    }
    exit_status = 0
    for name, run_check in checks.items():
        try:
            _print_result("ok", name, run_check())
        except OptionalFeatureError as error:
            _print_result("note", name, str(error))
        except Synapse2dError as error:
            _print_result("PROBLEM", name, str(error))
            exit_status = 1
    return exit_status


def _print_result(status: str, name: str, detail: str) -> None:
    heading = f"{status:{_STATUS_COLUMN_WIDTH}}{name:{_NAME_COLUMN_WIDTH}}"
    print(heading + detail.replace("\n", "\n" + " " * len(heading)), flush=True)


def _run_module(error_type: type[Synapse2dError], module_name: str, *arguments: str) -> str:
    """Return the output of a module run in a subprocess, where a faulty driver cannot crash this process."""
    command = [sys.executable, "-P", "-m", module_name, *arguments]
    logger.debug("Running %s", " ".join(command))
    try:
        result = subprocess.run(
            command,
            input="",
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=os.environ | {"PYTHONIOENCODING": "utf-8"},
            timeout=_SUBPROCESS_TIMEOUT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise error_type(
            f"The driver check timed out after {_SUBPROCESS_TIMEOUT_SECONDS} seconds."
        ) from error
    output = result.stdout.strip()
    if result.returncode:
        raise error_type(output or f"The check crashed with status {result.returncode}. Update the driver.")
    return output


def _check_window() -> str:
    has_display = sys.platform != "linux" or bool(os.environ.get("DISPLAY"))
    error_type = Synapse2dError if has_display else OptionalFeatureError
    return _run_module(error_type, "synapse2d.app.graphics_checks", "window")


def _check_drawing() -> str:
    return _run_module(Synapse2dError, "synapse2d.app.graphics_checks", "drawing")


def _check_source(options: Options) -> str:
    with open_feed(options.source, seed=options.seed) as feed:
        roster, origin = feed.roster, feed.origin
    if origin.notice:
        raise Synapse2dError(origin.notice)
    skipped = f"; {roster.skipped:,} unreadable seats were skipped" if roster.skipped else ""
    return f"{len(roster.agents):,} agents, {origin.mark or 'live'}{skipped}."


def _check_writable(directory: Path, consequence: str) -> None:
    try:
        directory.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=directory, buffering=0) as file:
            file.write(bytes(_WRITE_TEST_BYTES))
    except OSError as error:
        message = f"Cannot write in {directory}: {error.strerror}.\nThe game runs, but {consequence}."
        raise Synapse2dError(message) from error


def _check_settings() -> str:
    directory = get_config_directory()
    _check_writable(directory, "it cannot save settings or pins")
    if warnings := Profile.load().warnings:
        raise Synapse2dError("\n".join(warnings))
    return f"Settings and pins are stored in {directory}"


def _check_cache() -> str:
    directory = get_cache_directory()
    _check_writable(directory, "it has no cached snapshot to show when the network is down")
    for path in directory.glob("swarm-*.jsonl"):
        if cache.load_roster(path) is None:
            raise OptionalFeatureError(
                f"{path} is damaged. It is ignored until a successful poll replaces it."
            )
    return f"The last snapshot is stored in {directory}"


def _check_video() -> str:
    try:
        importlib.import_module("synapse2d.recording.encoder")
    except Synapse2dError as error:
        raise OptionalFeatureError(str(error)) from error
    return "PyAV is installed, so `record` can run."


def _check_library(module_name: str, purpose: str) -> str:
    try:
        importlib.import_module(module_name)
    except ImportError as error:
        raise OptionalFeatureError(
            f"{module_name} cannot be loaded ({error}).\nThe game runs without {purpose}."
        ) from error
    return f"{module_name} loads, for {purpose}."


def _check_sound() -> str:
    try:
        # With empty input, the worker opens the device and exits.
        _run_module(OptionalFeatureError, "synapse2d.audio.worker")
    except OptionalFeatureError as error:
        raise OptionalFeatureError("No audio device opens. The game runs without sound.") from error
    return "An audio device opens."
