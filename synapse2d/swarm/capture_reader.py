"""Reads the valid polls of a capture, from its start or from a checkpoint."""

from collections.abc import Iterator
from copy import copy
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

from msgspec import Raw

from synapse2d.swarm import wire_format
from synapse2d.swarm.capture import CAPTURE_VERSION, PollRecord, parse_header
from synapse2d.swarm.errors import BadRead
from synapse2d.swarm.model import Roster
from synapse2d.swarm.roster_parser import RosterParser, SnapshotSummary, summarize_snapshot
from synapse2d.swarm.snapshot_validator import MAX_TIME_JUMP_MS, has_lost_seats, is_incomplete
from synapse2d.swarm.wire_format import MAX_BODY_BYTES, MAX_EVENT_COUNT, Snapshot

_MAX_LISTED_LINE_COUNT = 5


class _Poll(NamedTuple):
    """The result of applying the lines up to `line_number`. Its seats are not decoded."""

    line_number: int
    end_offset: int  # in bytes
    snapshot: Snapshot
    connected_token_ids: frozenset[int]
    summary: SnapshotSummary


class Checkpoint(NamedTuple):
    """The state from which to resume at one poll. No field is modified afterward."""

    poll: _Poll
    parser: RosterParser


class CaptureReader:
    """Iterates over the valid polls of the capture at `path`, and records the lines that it skips.

    A truncated last line is ignored. Iteration raises BadRead if the file has no valid poll.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._skipped_line_numbers = set[int]()

    @property
    def loss_notice(self) -> str | None:
        """A description of the lines skipped so far, or None."""
        line_numbers = sorted(self._skipped_line_numbers)
        if not line_numbers:
            return None
        listed = ", ".join(f"line {number}" for number in line_numbers[:_MAX_LISTED_LINE_COUNT])
        if (omitted_count := len(line_numbers) - _MAX_LISTED_LINE_COUNT) > 0:
            listed += f" and {omitted_count:,} more"
        return f"Skipped damaged or invalid data in the capture ({listed}); later polls may miss its changes."

    def __iter__(self) -> Iterator[Roster]:
        return (roster for roster, _ in self.iter_polls())

    def iter_timestamps(self) -> Iterator[int]:
        """Yield the time of each poll, without the cost of parsing its seats."""
        return (poll.summary.timestamp_ms for poll in self._validate_polls(None))

    def iter_polls(self, start: Checkpoint | None = None) -> Iterator[tuple[Roster, Checkpoint]]:
        """Yield each valid poll with the checkpoint that, passed as `start`, makes it the first."""
        parser, roster = start.parser if start else RosterParser(), None
        for poll in self._validate_polls(start.poll if start else None):
            checkpoint = Checkpoint(poll, parser)
            parser = copy(parser)
            try:
                roster = parser.parse(poll.snapshot, poll.connected_token_ids)
            except BadRead:
                self._skipped_line_numbers.add(poll.line_number)
            else:
                yield roster, checkpoint
        if roster is None:
            raise BadRead("The capture contains no complete poll.")

    def _validate_polls(self, first: _Poll | None) -> Iterator[_Poll]:
        """Yield `first`, if it is given, and each later poll that agrees with its neighbors."""
        if previous := first:
            yield previous
        for poll, following in pairwise(chain(self._decode_polls(first), [None])):
            assert poll
            if _is_bad_read(poll, previous, following):
                self._skipped_line_numbers.add(poll.line_number)
            else:
                previous = poll
                yield poll

    def _decode_polls(self, previous: _Poll | None) -> Iterator[_Poll]:
        """Yield each poll after `previous`, or after the header, that is valid in isolation."""
        if previous:
            previous_line_number, offset, snapshot, connected, _ = previous
        else:
            header_line = next(_read_lines(self.path, 0), b"")
            _validate_header(header_line)
            previous_line_number, offset = 1, len(header_line)
            snapshot, connected = Snapshot(at=0), frozenset()
        for line_number, line in enumerate(_read_lines(self.path, offset), previous_line_number + 1):
            offset += len(line)
            if line.isspace():
                continue
            record = None
            try:
                record = wire_format.decode_body(line, PollRecord)
                snapshot = _apply_record(record, snapshot)
                if record.connected or record.disconnected:
                    connected = connected.union(record.connected).difference(record.disconnected)
                yield _Poll(line_number, offset, snapshot, connected, summarize_snapshot(snapshot))
            except BadRead:
                if record is None:  # the next line's event indices refer to this line's events
                    snapshot = Snapshot(snapshot.at, snapshot.seats)
                if line.endswith(b"\n") or len(line) > MAX_BODY_BYTES:
                    self._skipped_line_numbers.add(line_number)


def _validate_header(line: bytes) -> None:
    header = parse_header(line)
    if header is None:
        raise BadRead("The file has no capture header.")
    if header.version != CAPTURE_VERSION:
        raise BadRead(
            f"The capture has format version {header.version}; "
            f"this synapse2d reads version {CAPTURE_VERSION}."
        )


def _is_bad_read(poll: _Poll, previous: _Poll | None, following: _Poll | None) -> bool:
    """Return whether `poll` is partial, or is dated far after each of its neighbors."""
    timestamp_ms, vitals, seat_count = poll.summary
    is_partial = previous is not None and has_lost_seats(seat_count, previous.summary.seat_count)
    if is_partial and is_incomplete(seat_count, vitals.enrolled):
        return True
    return following is not None and all(
        timestamp_ms > neighbor.summary.timestamp_ms + MAX_TIME_JUMP_MS
        for neighbor in (previous or following, following)
    )


def _apply_record(record: PollRecord, previous: Snapshot) -> Snapshot:
    # A Raw references the buffer of its line; copying it lets the line be freed.
    seats = (previous.seats or {}) | {key: raw.copy() for key, raw in record.seats.items()}
    for token_id in record.gone:
        seats.pop(str(token_id), None)
    previous_events = wire_format.decode_or_none(previous.events, list[Raw]) or ()
    events_by_index = {b"%d" % index: raw for index, raw in enumerate(previous_events)}
    events = [events_by_index.get(bytes(raw), raw) for raw in record.events[:MAX_EVENT_COUNT]]
    return Snapshot(record.at, seats, record.health, wire_format.encode_json(events))


def _read_lines(path: Path, offset: int) -> Iterator[bytes]:
    """Yield each line from `offset`, reopening `path` every time so that a replay holds no file handle."""
    while True:
        try:
            with path.open("rb") as file:
                file.seek(offset)
                line = file.readline(MAX_BODY_BYTES + 1)
        except OSError as error:
            raise BadRead(f"The capture cannot be read: {error.strerror}.") from error
        if not line:
            return
        offset += len(line)
        yield line
