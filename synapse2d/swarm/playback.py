"""Feeds that depend only on game time: captures and the demo."""

import math
from collections.abc import Iterable

from synapse2d.swarm.demo_reports import DemoReports
from synapse2d.swarm.errors import BadRead
from synapse2d.swarm.feed import Details, Feed
from synapse2d.swarm.model import Origin, Roster, Update
from synapse2d.swarm.roster_diff import Differ, is_polling_gap
from synapse2d.swarm.text import as_of

_UPDATE_INTERVAL_SECONDS = 0.25  # game time; the polls due within one interval are merged into one update
_MAX_SPREAD_SECONDS = 60.0
_TIME_TOLERANCE_SECONDS = 1e-6
_MAX_REAL_TIME_SEAT_COUNT = 8_000  # summed over the polls that one update parses
_MIN_REAL_TIME_POLL_COUNT = 1
_MAX_REAL_TIME_POLL_COUNT = 16


class PlaybackFeed(Feed):
    """Publishes each of `rosters` when the game time, multiplied by `speed`, reaches its timestamp.

    If `is_real_time`, one update parses a bounded number of polls, so a high `speed` may not be reached.
    """

    def __init__(
        self, rosters: Iterable[Roster], speed: float, source: str, *, is_real_time: bool = False
    ) -> None:
        self._rosters = iter(rosters)
        super().__init__(next(self._rosters), source=source)
        self.speed = speed
        self.poll_index = 0
        self.skips_gaps = False  # a gap then lasts one poll interval
        self._is_real_time = is_real_time
        self._poll_interval_ms = 0  # between the two latest consecutive polls
        self._time = 0.0  # the game time of the last `advance`, rounded down to an update interval
        self._anchor_time = 0.0  # the game time at which the clock was `_anchor_ms`
        self._anchor_ms: float = self.roster.at
        self._differ = Differ(self.roster)
        self._end_notice = "The capture has ended."
        self._next_roster = self._read_next_roster()

    def _read_next_roster(self) -> Roster | None:
        try:
            return next(self._rosters, None)
        except BadRead as error:
            self._end_notice = str(error)
            return None

    @property
    def origin(self) -> Origin:
        notices = [self.loss_notice]
        if not self._next_roster:
            notices.append(self._end_notice)
        elif self._is_gap_next() and not self.skips_gaps:
            notices.append(f"The capture has a gap; its next poll is {as_of(self._next_roster.at)}.")
        notice = " ".join(filter(None, notices)) or None
        return Origin("file", as_of(self.roster.at), notice, self._source, self.roster.agents)

    @property
    def _clock_ms(self) -> float:
        """The timestamp up to which polls are due."""
        return self._anchor_ms + (self._time - self._anchor_time) * self.speed * 1000

    def _set_clock(self, timestamp_ms: float) -> None:
        self._anchor_time, self._anchor_ms = self._time, timestamp_ms

    def _hold_clock(self, time: float) -> None:
        """Move to the game time `time`, and leave `_clock_ms` unchanged."""
        timestamp_ms = self._clock_ms
        self._time = _round_time(time)
        self._set_clock(timestamp_ms)

    def _is_gap_next(self) -> bool:
        next_roster = self._next_roster or self.roster
        return is_polling_gap(next_roster.at - self.roster.at, self._poll_interval_ms)

    def _get_max_poll_count(self) -> float:
        if not self._is_real_time or self.speed <= 1:
            return math.inf
        poll_count = _MAX_REAL_TIME_SEAT_COUNT // len(self.roster.agents)
        return min(max(poll_count, _MIN_REAL_TIME_POLL_COUNT), _MAX_REAL_TIME_POLL_COUNT)

    def advance(self, time: float) -> Update | None:
        self._time = _round_time(time)
        previous_roster = self.roster
        is_catch_up = False
        remaining_count = self._get_max_poll_count()
        while remaining_count and self._next_roster:
            remaining_count -= 1
            if self.skips_gaps and self._is_gap_next():
                # The jump is an update of its own, because a catch-up omits the steps of all its polls.
                is_due = self._clock_ms > self.roster.at + self._poll_interval_ms
                if self.roster is not previous_roster or not is_due:
                    break
                self._set_clock(self._next_roster.at)
                remaining_count = 0
            elif self._next_roster.at > self._clock_ms:
                break
            is_catch_up |= self._is_gap_next()
            self._poll_interval_ms = max(0, self._next_roster.at - self.roster.at)
            self.roster = self._next_roster
            self.poll_index += 1
            self._next_roster = self._read_next_roster()
        if self.roster is previous_roster:
            return None
        if self._next_roster and not (self.skips_gaps and self._is_gap_next()):
            gap_ms = self._next_roster.at - self.roster.at
        else:
            gap_ms = self.roster.at - previous_roster.at
        spread_seconds = min(max(gap_ms / 1000 / self.speed, _UPDATE_INTERVAL_SECONDS), _MAX_SPREAD_SECONDS)
        return self._build_update(spread_seconds, is_catch_up=is_catch_up)

    def _build_update(self, spread_seconds: float, *, is_catch_up: bool) -> Update:
        return self._differ.build_update(self.roster, spread_seconds, catch_up=is_catch_up)


class DemoFeed(PlaybackFeed):
    reports: DemoReports

    def __init__(
        self, rosters: Iterable[Roster], speed: float, source: str, *, is_real_time: bool = False
    ) -> None:
        super().__init__(rosters, speed, source, is_real_time=is_real_time)
        self.reports = DemoReports(lambda: self.roster)

    def advance(self, time: float) -> Update | None:
        update = super().advance(time)
        if update and update.is_seek:
            self.reports = DemoReports(lambda: self.roster)
        elif update:
            self.reports.record_events()
        return update

    @property
    def origin(self) -> Origin:
        return Origin("demo", "DEMO", self.loss_notice, self._source, self.roster.agents)

    def details(self, token: int) -> Details:
        agent = self.roster.agents.get(token)
        return Details(connected=agent.connected if agent else None)


def _round_time(time: float) -> float:
    return (time + _TIME_TOLERANCE_SECONDS) // _UPDATE_INTERVAL_SECONDS * _UPDATE_INTERVAL_SECONDS
