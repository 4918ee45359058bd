"""Marks a file as being written, so that another process does not replace it.

Windows needs no lock, because it cannot replace a file that any program has open.
"""

import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

if sys.platform != "win32":
    import fcntl

_ERROR_SHARING_VIOLATION = 32


def lock_file(file: BinaryIO) -> None:
    """Hold a lock until `file` is closed or the process ends."""
    if sys.platform != "win32":
        with suppress(OSError):  # the file system has no locks
            fcntl.flock(file, fcntl.LOCK_SH)


def is_file_locked(path: Path) -> bool:
    if sys.platform == "win32":
        try:
            path.rename(path)  # changes nothing, but needs the same access as a replacement
        except OSError as error:
            return error.winerror == _ERROR_SHARING_VIOLATION
    else:
        with suppress(OSError), path.open("rb") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
    return False
