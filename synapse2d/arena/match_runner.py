"""Runs a match's fixed steps from variable frame durations."""

import math
from collections.abc import Callable

from synapse2d.arena.match import STEP_SECONDS, Match
from synapse2d.arena.policy import DECISION_INTERVAL_SECONDS

MAX_FRAME_SECONDS = 0.25  # longer frames are clamped, so that catching up cannot stall the next frame too
_COUNTDOWN_LENGTH = 3
_COUNTDOWN_INTERVAL_SECONDS = 0.8
_TIME_TOLERANCE_SECONDS = 1e-9


class MatchRunner:
    def __init__(self, match: Match) -> None:
        self.match = match
        self.is_paused = False
        self.seconds_since_end = 0.0
        self._accumulated_seconds = 0.0
        self._countdown_seconds = 0.0
        self._start_countdown()

    @property
    def countdown_number(self) -> int:
        """3, 2 or 1 before a steered match starts or resumes, and otherwise 0."""
        return math.ceil(self._countdown_seconds / _COUNTDOWN_INTERVAL_SECONDS - _TIME_TOLERANCE_SECONDS)

    @property
    def step_progress(self) -> float:
        """The interpolation factor, in 0..1, from `match.previous_position` to `match.position`."""
        return min(1.0, self._accumulated_seconds / STEP_SECONDS)

    @property
    def render_time(self) -> float:
        """The match time, plus the time accumulated toward the next step."""
        return self.match.time + (0 if self.match.over else self._accumulated_seconds)

    @property
    def decision_tick_index(self) -> int:
        """The index of the latest decision tick that has been simulated; -1 before the first step."""
        return int((self.match.time - STEP_SECONDS / 2) // DECISION_INTERVAL_SECONDS)

    def advance(self, dt: float, on_step: Callable[[], None] | None = None) -> None:
        """Run the steps that are due after `dt` seconds, and call `on_step` after each."""
        dt = min(dt, MAX_FRAME_SECONDS)
        if self.match.over:
            self.seconds_since_end += dt
            return
        if self.is_paused:
            return
        if self._countdown_seconds:
            self._countdown_seconds = max(0.0, self._countdown_seconds - dt)
            return
        self._accumulated_seconds += dt
        while self._accumulated_seconds >= STEP_SECONDS - _TIME_TOLERANCE_SECONDS and not self.match.over:
            self._accumulated_seconds -= STEP_SECONDS
            self.match.step()
            if on_step:
                on_step()

    def toggle_pause(self) -> None:
        """Pause or resume. A match that is over cannot be paused."""
        self.is_paused = not (self.is_paused or self.match.over)
        self._start_countdown()

    def _start_countdown(self) -> None:
        if self.match.player_input and not self.match.over:
            self._countdown_seconds = _COUNTDOWN_LENGTH * _COUNTDOWN_INTERVAL_SECONDS

    def close(self) -> None:
        """Abort the decider's requests."""
        self.match.decider.close()
