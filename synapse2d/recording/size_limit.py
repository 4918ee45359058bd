"""Finds the least compression at which a file is within a size limit."""

import math
import shutil
from collections.abc import Callable
from pathlib import Path

from synapse2d.files import create_temporary_file

_MAX_SEARCH_ATTEMPT_COUNT = 3  # after compression 0 and 1
_TARGET_FRACTION = 0.94  # of `max_bytes`
_SUFFICIENT_FRACTION = 0.85  # a file of this fraction of `max_bytes` ends the search


class SizeLimitExceededError(Exception):
    """The file exceeds the limit even at compression 1, where it has `byte_count` bytes."""

    def __init__(self, byte_count: int) -> None:
        super().__init__(byte_count)
        self.byte_count = byte_count


def compress_to_limit(path: Path, rewrite_file: Callable[[float], None], max_bytes: int) -> None:
    """Call `rewrite_file(compression)` until `path` has at most `max_bytes` bytes.

    `path` already holds the file at compression 0, the default quality; 1 is the lowest acceptable quality.
    The search interpolates the logarithm of the size between the nearest attempts on either side.
    """

    def measure_attempt(compression: float) -> int:
        rewrite_file(compression)
        return path.stat().st_size

    low, low_bytes = 0.0, path.stat().st_size
    if low_bytes <= max_bytes:
        return
    high, high_bytes = 1.0, measure_attempt(1.0)
    if high_bytes > max_bytes:
        raise SizeLimitExceededError(high_bytes)
    with create_temporary_file(path.with_stem("best")) as best_path:
        byte_count = high_bytes
        for _ in range(_MAX_SEARCH_ATTEMPT_COUNT):
            if high_bytes >= _SUFFICIENT_FRACTION * max_bytes:
                break
            if byte_count <= max_bytes:
                shutil.copyfile(path, best_path)
            fraction = math.log(low_bytes / (_TARGET_FRACTION * max_bytes)) / math.log(low_bytes / high_bytes)
            compression = low + (high - low) * fraction
            byte_count = measure_attempt(compression)
            if byte_count <= max_bytes:
                high, high_bytes = compression, byte_count
            else:
                low, low_bytes = compression, byte_count
        if byte_count > max_bytes:
            shutil.copyfile(best_path, path)


def format_byte_count(byte_count: int) -> str:
    """Return a size in decimal units, such as "8 MB" or "250 kB"."""
    if byte_count >= 999_500:
        return f"{round(byte_count / 1e6, 2 if byte_count < 1e7 else 1):g} MB"
    return f"{byte_count / 1e3:.3g} kB"
