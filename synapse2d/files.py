"""The game's directories, and atomic file writes."""

import ntpath
import os
import re
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs
lazy import psutil

from synapse2d.errors import Synapse2dError
from synapse2d.file_locks import is_file_locked

_PACKAGE_DIRECTORY = Path(__file__).parent
# A wheel holds the art inside the package; a checkout holds it beside the package.
_ART_DIRECTORY = (
    _PACKAGE_DIRECTORY if (_PACKAGE_DIRECTORY / "sprites").is_dir() else _PACKAGE_DIRECTORY.parent
)
SPRITES = _ART_DIRECTORY / "sprites"
SPINE_EXPORTS = _ART_DIRECTORY / "spine_exports"
_MAX_TEMPORARY_STEM_LENGTH = 40
_HAS_RESERVED_NAMES = os.name == "nt"  # such as CON.png, or any name with a question mark
# Windows cannot replace a file while another program, such as a virus scanner, has it open.
_REPLACE_RETRY_DELAYS_SECONDS = (0.02, 0.1, 0.3) if os.name == "nt" else ()
_TEMPORARY_NAME_PATTERN = re.compile(
    r"\..*\.synapse2d-(?P<process_id>[0-9]{1,9})-[0-9a-f]{8}\.part(\.[^.]*)?"
)


def get_config_directory() -> Path:
    """Return the directory of the user's data: settings and pins."""
    home = os.environ.get("SYNAPSE2D_HOME")
    return Path(home).expanduser() if home else platformdirs.user_config_path("synapse2d", appauthor=False)


def get_cache_directory() -> Path:
    """Return the directory of the files that can be fetched or generated again."""
    if os.environ.get("SYNAPSE2D_HOME"):
        return get_config_directory() / "cache"
    return platformdirs.user_cache_path("synapse2d", appauthor=False)


def get_pictures_directory() -> Path:
    """Return the directory of the screenshots and videos exported from the window."""
    if os.environ.get("SYNAPSE2D_HOME"):
        return get_config_directory() / "pictures"
    return platformdirs.user_pictures_path() / "Synapse City"


def validate_output_path(path: Path, *, force: bool) -> None:
    """Raise Synapse2dError if `path` cannot be an output file, or if it exists and `force` is false."""
    if path.is_dir():
        raise Synapse2dError(f"{path} is a directory; name a file.")
    if _HAS_RESERVED_NAMES and ntpath.isreserved(path.name):
        raise Synapse2dError(f"Cannot write {path}: Windows does not allow that file name.")
    if path.exists() and not path.is_file():
        raise Synapse2dError(f"{path} is a device or a pipe; name a file.")
    if path.exists() and not force:
        raise Synapse2dError(f"{path} already exists; add --force to replace it.")
    if path.exists() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise Synapse2dError(f"Cannot write {path}: the file is read-only.")
    if not _wait_until_unlocked(path):
        raise Synapse2dError(f"Cannot write {path}: another program is using it.")
    if not path.parent.is_dir():
        raise Synapse2dError(f"Cannot write {path}: there is no directory {path.parent}.")


def _wait_until_unlocked(path: Path) -> bool:
    """Return False if `path` is still locked after every retry."""
    for delay_seconds in _REPLACE_RETRY_DELAYS_SECONDS:
        if not is_file_locked(path):
            return True
        time.sleep(delay_seconds)
    return not is_file_locked(path)


def _delete_orphaned_files(directory: Path) -> None:
    """Delete the temporary files in `directory` whose process was killed before it could."""
    for path in directory.glob(".*.synapse2d-*.part*"):
        match = _TEMPORARY_NAME_PATTERN.fullmatch(path.name)
        with suppress(OSError, ImportError):  # psutil is optional
            if match and not psutil.pid_exists(int(match["process_id"])):
                path.unlink()


def _replace_file(source: Path, target: Path) -> None:
    for delay_seconds in _REPLACE_RETRY_DELAYS_SECONDS:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(delay_seconds)
    source.replace(target)


@contextmanager
def create_temporary_file(target: Path) -> Iterator[Path]:
    """Yield an empty hidden file beside `target`, and delete it afterward."""
    stem = target.stem[:_MAX_TEMPORARY_STEM_LENGTH]
    path = target.with_name(f".{stem}.synapse2d-{os.getpid()}-{os.urandom(4).hex()}.part{target.suffix}")
    try:
        path.touch()
        yield path
    finally:
        with suppress(OSError):
            path.unlink()


@contextmanager
def write_atomically(path: Path, *, force: bool = True) -> Iterator[Path]:
    """Yield a temporary file beside `path`, which replaces `path` only if the block raises no exception.

    The new file has the mode of the file that it replaces.
    """
    validate_output_path(path, force=force)
    try:
        target = path.resolve()  # write through a symbolic link
        _delete_orphaned_files(target.parent)
        with create_temporary_file(target) as temporary_path:
            if target.exists():
                shutil.copymode(target, temporary_path)
            yield temporary_path
            with temporary_path.open("rb+") as temporary_file:
                os.fsync(temporary_file.fileno())
            validate_output_path(path, force=force)
            _replace_file(temporary_path, target)
    except OSError as error:
        raise Synapse2dError(f"Cannot write {path}: {error.strerror or error}.") from error


def create_directory(directory: Path) -> None:
    """Create `directory` and its parents if they are missing. Raise Synapse2dError on failure."""
    try:
        directory.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Synapse2dError(f"Cannot create {directory}: {error.strerror}.") from error


def write_file(path: Path, content: bytes, *, force: bool = True) -> None:
    """Write `content` atomically, creating the directory of `path`. Raise Synapse2dError on failure."""
    create_directory(path.parent)
    with write_atomically(path, force=force) as temporary_path:
        temporary_path.write_bytes(content)
