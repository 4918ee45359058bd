"""The feed of a capture, which can pause, seek and change its speed."""

from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from synapse2d.swarm.capture_index import CaptureIndex, PollTimes
from synapse2d.swarm.capture_reader import CaptureReader
from synapse2d.swarm.errors import BadRead
from synapse2d.swarm.model import Roster, Update
from synapse2d.swarm.playback import DemoFeed, PlaybackFeed
from synapse2d.swarm.roster_diff import Differ

_MAX_SEEK_POLL_COUNT = 16  # parsed in one tick of a real-time feed


class ReplayFeed(PlaybackFeed):
    """Only a poll later than every poll so far has new changes. The update of any other has `is_repeated`."""

    def __init__(
        self, capture: CaptureReader, speed: float, source: str, *, is_real_time: bool = False
    ) -> None:
        self._capture = capture
        super().__init__(capture, speed, source, is_real_time=is_real_time)
        self.index = CaptureIndex(capture.path)
        self.is_paused = False
        self.skips_gaps = speed > 1
        self._latest_poll_index = 0  # the poll that `_differ` last compared
        self._repeat_differ = Differ(self.roster)
        self._target_index: int | None = None
        self._seek_cursor: Iterator[tuple[int, Roster]] | None = None

    @property
    def displayed_poll_index(self) -> int:
        """The target of the seek in progress, or else the current poll."""
        return self.poll_index if self._target_index is None else self._target_index

    @property
    def has_ended(self) -> bool:
        return self._next_roster is None and self._target_index is None

    @property
    def loss_notice(self) -> str | None:
        return self._capture.loss_notice

    def count_polls(self) -> int | None:
        return len(self.read_poll_times().timestamps_ms)

    def read_poll_times(self) -> PollTimes:
        """Read the whole capture now, several times as fast as `load_index` does."""
        return PollTimes(self._capture.iter_timestamps())

    def load_index(self) -> None:
        """Fill `index` once: on a thread for a window, and otherwise now, so that pictures repeat."""
        if self._is_real_time:
            self.index.start_scan()
        elif not self.index.is_complete:
            self.index.scan_capture()

    def set_paused(self, is_paused: bool) -> None:
        self.is_paused = is_paused
        self._restart_clock()

    def set_speed(self, speed: float) -> None:
        """A `speed` above 1 also skips the gaps."""
        self._restart_clock()
        self.speed = speed
        self.skips_gaps = speed > 1

    def seek_poll(self, poll_index: int) -> None:
        """Publish that poll, limited to the indexed ones, within the next ticks."""
        poll_index = max(0, min(poll_index, len(self.index.timestamps_ms) - 1))
        if poll_index != self.displayed_poll_index:
            self._target_index = poll_index
            self._seek_cursor = None

    def advance(self, time: float) -> Update | None:
        if self.is_paused or self._target_index is not None:
            self._hold_clock(time)
            return None if self._target_index is None else self._continue_seek(self._target_index)
        return super().advance(time)

    def close(self) -> None:
        self.index.cancel_scan()

    def _restart_clock(self) -> None:
        """Drop the polls that are overdue because the parsing could not keep up with `speed`."""
        next_roster = self._next_roster or self.roster
        self._set_clock(min(self._clock_ms, next_roster.at))

    def _get_max_poll_count(self) -> float:
        """End an update at the latest poll so far, so that it is either repeated or new as a whole."""
        max_count = super()._get_max_poll_count()
        repeated_count = self._latest_poll_index - self.poll_index
        return min(max_count, repeated_count) if repeated_count > 0 else max_count

    def _build_update(self, spread_seconds: float, *, is_catch_up: bool) -> Update:
        if self.poll_index > self._latest_poll_index:
            self._latest_poll_index = self.poll_index
            return super()._build_update(spread_seconds, is_catch_up=is_catch_up)
        update = self._repeat_differ.build_update(self.roster, spread_seconds, catch_up=is_catch_up)
        return replace(update, is_repeated=True)

    def _continue_seek(self, target_index: int) -> Update | None:
        if self._seek_cursor is None:
            start_index, checkpoint = self.index.find_checkpoint(target_index)
            rosters = (roster for roster, _ in self._capture.iter_polls(checkpoint))
            self._seek_cursor = enumerate(rosters, start_index)
        cursor = self._seek_cursor
        poll_index = None
        try:
            for poll_index, roster in islice(cursor, _MAX_SEEK_POLL_COUNT if self._is_real_time else None):
                if poll_index == target_index:
                    return self._finish_seek(poll_index, roster, (later for _, later in cursor))
        except BadRead:
            poll_index = None
        if poll_index is None:  # the file was shortened or removed after its scan
            self._target_index = self._seek_cursor = None
        return None

    def _finish_seek(self, poll_index: int, roster: Roster, later_rosters: Iterator[Roster]) -> Update:
        self._target_index = self._seek_cursor = None
        self.poll_index, self.roster, self._rosters = poll_index, roster, later_rosters
        self._next_roster = self._read_next_roster()
        self._poll_interval_ms = max(0, roster.at - self.index.timestamps_ms[max(0, poll_index - 1)])
        self._set_clock(roster.at)
        self._repeat_differ = Differ(roster)
        update = self._build_update(0, is_catch_up=True)
        return replace(update, changes=(), is_seek=True)


class DemoReplayFeed(DemoFeed, ReplayFeed):
    """A capture of the demo, which keeps the demo's mark and reports."""
