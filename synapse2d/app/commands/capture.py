"""`synapse2d capture`: writes the polls of a source to a file, which can then be used as a source."""

import argparse
import math
import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from synapse2d import swarm
from synapse2d.app.arguments import add_output_arguments, add_poll_argument, make_range_parser
from synapse2d.app.console import print_message
from synapse2d.app.options import OutputOptions, SourceOptions
from synapse2d.errors import Synapse2dError
from synapse2d.file_locks import lock_file
from synapse2d.files import validate_output_path, write_atomically
from synapse2d.swarm import Feed, Roster
from synapse2d.swarm.text import format_quantity

_DEFAULT_OFFLINE_MINUTES = 10
_MAX_MINUTES = 100_000
_FEED_CHECK_INTERVAL_SECONDS = 0.1


@dataclass(frozen=True, kw_only=True)
class Options(SourceOptions, OutputOptions):
    duration_minutes: float | None
    poll_interval_seconds: float


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_output_arguments(parser, "OUT.jsonl")
    parser.add_argument(
        "--minutes",
        dest="duration_minutes",
        metavar="M",
        type=make_range_parser(float, 0, _MAX_MINUTES),
        help=f"the duration (default: until Ctrl-C, or {_DEFAULT_OFFLINE_MINUTES} of a demo or a file)",
    )
    add_poll_argument(parser)
    parser.set_defaults(poll_interval_seconds=swarm.DEFAULT_POLL_INTERVAL_SECONDS)


def run(options: Options) -> None:
    path = options.output_path
    validate_output_path(path, force=options.force)
    # A replay reads its file incrementally, so overwriting it would lose all but the first polls.
    if _is_source_file(path, options.source):
        raise Synapse2dError(f"{path} is the source; name another file to write.")
    with swarm.open_feed(options.source, seed=options.seed, poll=options.poll_interval_seconds) as feed:
        poll_count = _write_polls(feed, options)
    if feed.loss_notice:
        print_message(feed.loss_notice)
    if not poll_count:
        raise Synapse2dError(f"No poll of the swarm succeeded, so nothing was saved to {path}.")
    print(f"Saved {format_quantity(poll_count, 'poll')} to {path} ({path.stat().st_size / 1000:,.0f} kB).")


def _is_source_file(path: Path, source: str | None) -> bool:
    with suppress(OSError, ValueError, RuntimeError):
        return path.samefile(Path((source or "").strip()).expanduser())
    return False


def _write_polls(feed: Feed, options: Options) -> int:
    """Write polls until the duration ends or Ctrl-C is pressed, and return their count."""
    path = options.output_path
    is_live = isinstance(feed, swarm.LiveFeed)
    minutes = options.duration_minutes
    if minutes is None:
        minutes = math.inf if is_live else _DEFAULT_OFFLINE_MINUTES
    recorder = swarm.Recorder(demo=not is_live and feed.origin.kind == "demo")
    read_rosters = _read_live_rosters if is_live else _read_offline_rosters
    poll_count = 0
    file: BinaryIO | None = None
    with suppress(KeyboardInterrupt), ExitStack() as exit_stack:
        if is_live:
            print(f"Capturing to {path}. Ctrl-C stops it.", file=sys.stderr)
        for roster in read_rosters(feed, minutes * 60):
            if file:
                _append_line(path, file, recorder.encode(roster))
            else:
                with write_atomically(path, force=options.force) as temporary_path:
                    temporary_path.write_bytes(recorder.encode(roster))
            poll_count += 1
            if not file:
                file = exit_stack.enter_context(path.open("ab", buffering=0))
                lock_file(file)
    return poll_count


def _read_live_rosters(feed: Feed, duration_seconds: float) -> Iterator[Roster]:
    """Yield each roster that the server returns, and never the cached or demo fallback."""
    deadline = time.monotonic() + duration_seconds
    previous_roster = None
    had_notice = False
    while True:
        feed.advance(0)
        origin = feed.origin
        if origin.kind == "live" and feed.roster is not previous_roster:
            previous_roster = feed.roster
            yield previous_roster
        if bool(origin.notice) != had_notice:
            print(origin.notice or "The swarm answers again.", file=sys.stderr)
        had_notice = bool(origin.notice)
        if time.monotonic() >= deadline:
            return
        time.sleep(_FEED_CHECK_INTERVAL_SECONDS)


def _read_offline_rosters(feed: Feed, duration_seconds: float) -> Iterator[Roster]:
    """Yield the rosters of a feed that runs on game time, without sleeping."""
    yield feed.roster
    for second in range(1, int(duration_seconds) + 1):
        if update := feed.advance(second):
            yield update.roster


def _append_line(path: Path, file: BinaryIO, line: bytes) -> None:
    try:
        if not os.path.samestat(os.fstat(file.fileno()), path.stat()):
            raise Synapse2dError(f"Cannot append to {path}: another program has replaced it.")
        while line:  # an unbuffered write can be partial
            line = line[file.write(line) :]
    except OSError as error:
        raise Synapse2dError(f"Cannot append to {path}: {error.strerror}.") from error
