"""The polls, gaps and results of a whole capture, with checkpoints from which to resume reading it."""

import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import NamedTuple

from synapse2d.swarm.capture_reader import CaptureReader, Checkpoint
from synapse2d.swarm.errors import BadRead
from synapse2d.swarm.model import RESULTS, ChangeKind
from synapse2d.swarm.roster_diff import Differ, is_polling_gap

_MARKED_KINDS = (*RESULTS, "joined", "left")
_INITIAL_CHECKPOINT_INTERVAL = 8  # polls; it doubles whenever the checkpoints exceed their maximum count
_MAX_CHECKPOINT_COUNT = 128
_SLEEP_SECONDS = 0.001  # after each poll on the thread, to release the GIL


class Mark(NamedTuple):
    poll_index: int
    token_id: int
    kind: ChangeKind


class PollTimes:
    def __init__(self, timestamps_ms: Iterable[int] = ()) -> None:
        self.timestamps_ms: list[int] = []  # by poll index
        self.gap_indices: list[int] = []  # of each poll that follows a gap
        self.covered_ms = 0  # the duration without the gaps
        self._interval_ms = 0
        for timestamp_ms in timestamps_ms:
            self.append_poll(timestamp_ms)

    def append_poll(self, timestamp_ms: int) -> bool:
        """Return whether a gap precedes the poll."""
        elapsed_ms = timestamp_ms - self.timestamps_ms[-1] if self.timestamps_ms else 0
        if is_gap := is_polling_gap(elapsed_ms, self._interval_ms):
            self.gap_indices.append(len(self.timestamps_ms))
        else:
            self.covered_ms += elapsed_ms
        self._interval_ms = max(0, elapsed_ms)
        self.timestamps_ms.append(timestamp_ms)
        return is_gap


class CaptureIndex(PollTimes):
    """A scan only appends to the attributes, so another thread can read them meanwhile."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.marks_by_token_id: dict[int, list[Mark]] = {}
        self.is_complete = False
        self._path = path
        self._checkpoints: dict[int, Checkpoint] = {}  # by poll index; replaced, never modified
        self._thread: Thread | None = None
        self._is_cancelled = False

    def start_scan(self) -> None:
        """Scan on a thread. Only the first call has an effect."""
        if self._thread is None:
            self._thread = Thread(None, self.scan_capture, "capture-index", (_SLEEP_SECONDS,), daemon=True)
            self._thread.start()

    def cancel_scan(self) -> None:
        self._is_cancelled = True

    def scan_capture(self, sleep_seconds: float = 0.0) -> None:
        """Read the capture up to its end, or up to an error, which the playback reports."""
        with suppress(BadRead):
            differ, checkpoint_interval = None, _INITIAL_CHECKPOINT_INTERVAL
            for poll_index, (roster, checkpoint) in enumerate(CaptureReader(self._path).iter_polls()):
                if self._is_cancelled:
                    return
                differ = differ or Differ(roster)
                is_gap = self.append_poll(roster.at)
                for change in differ.build_update(roster, 0, catch_up=is_gap).changes:
                    if change.kind in _MARKED_KINDS and change.token_id is not None:
                        marks = self.marks_by_token_id.setdefault(change.token_id, [])
                        marks.append(Mark(poll_index, change.token_id, change.kind))
                if poll_index % checkpoint_interval == 0:
                    checkpoint_interval *= 2 if len(self._checkpoints) >= _MAX_CHECKPOINT_COUNT else 1
                    items = (self._checkpoints | {poll_index: checkpoint}).items()
                    self._checkpoints = {key: value for key, value in items if key % checkpoint_interval == 0}
                time.sleep(sleep_seconds)
        self.is_complete = True

    def find_checkpoint(self, poll_index: int) -> tuple[int, Checkpoint | None]:
        """Return the last checkpoint at or before `poll_index`, after its own poll index."""
        checkpoints = self._checkpoints
        start_index = max((key for key in checkpoints if key <= poll_index), default=0)
        return start_index, checkpoints.get(start_index)
