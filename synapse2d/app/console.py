"""Messages and diagnostics on standard error."""

import logging
import sys
from collections.abc import Iterable

lazy from tqdm import tqdm

lazy from synapse2d.swarm.text import redact_wallet_addresses

MESSAGE_PREFIX = "synapse2d: "
_LOG_FORMAT = "%(asctime)s %(levelname)s %(name)s: %(message)s"


class _RedactingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return redact_wallet_addresses(super().format(record))


def print_message(text: object) -> None:
    print(f"{MESSAGE_PREFIX}{text}", file=sys.stderr)


def drain_warnings(warnings: list[str]) -> None:
    """Print and remove each of `warnings`, to which other threads may append."""
    while warnings:
        print_message(warnings.pop(0))


def enable_verbose_logging() -> None:
    """Show this package's log records. Those of libraries stay hidden, since they may contain credentials."""
    handler = logging.StreamHandler()
    handler.setFormatter(_RedactingFormatter(_LOG_FORMAT))
    logger = logging.getLogger("synapse2d")
    logger.addHandler(handler)
    logger.setLevel(logging.DEBUG)


def show_progress(description: str, steps: range) -> Iterable[int]:
    """Show a progress bar with the remaining time, if standard error is a terminal."""
    bar_format = "{desc} {percentage:3.0f}% |{bar}| {remaining} left"
    return tqdm(
        steps, description, leave=False, disable=None, bar_format=bar_format, smoothing=0.05, delay=0.3
    )
