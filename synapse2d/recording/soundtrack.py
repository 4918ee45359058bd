"""Synthesizes a recording's audio: the game's chord, and a chime for the events that the camera shows.

Players pad or trim a lossy audio track by a few milliseconds, so no waveform joins exactly at the loop point.
The chord therefore swells from silence to silence, a whole number of times, and the track starts and ends
between two swells.
"""

from bisect import bisect_left
from functools import cache

import numpy as np
from numpy.typing import NDArray

from synapse2d.audio.sound_controller import CHIME_INTERVAL_SECONDS
from synapse2d.audio.synthesis import CHIME_SECONDS, SAMPLE_RATE_HZ, synthesize_ambient_loop, synthesize_chime
from synapse2d.session.game_session import GameSession
from synapse2d.session.visible_events import VisibleEvents

_SWELL_SECONDS = 7.0  # approximate
_GAIN = 1.5 / 2**15  # also converts from 16-bit samples
_FADE_OUT_SECONDS = 0.3  # of a chime that the end would cut


class Soundtrack:
    """Call `update` after each step of the timeline, the lead-in included."""

    sample_rate_hz = SAMPLE_RATE_HZ

    def __init__(self, session: GameSession, duration_seconds: float, lead_in_seconds: float) -> None:
        self._session = session
        self._events = VisibleEvents(session)
        self._duration_seconds = duration_seconds
        self._swell_count = max(1, round(duration_seconds / _SWELL_SECONDS))
        self._chord = synthesize_ambient_loop()
        self._get_chime = cache(synthesize_chime)
        self._chimes: list[tuple[int, str]] = []  # the first sample's index, and the kind
        self._time = -lead_in_seconds
        self._next_chime_time = 0.0
        self._selected_token_id = session.selection.selected_token_id

    def update(self, dt: float) -> None:
        self._time += dt
        changes = self._events.collect_changes()
        if changes and self._time >= self._next_chime_time:
            self._next_chime_time = self._time + CHIME_INTERVAL_SECONDS
            self._add_chime(changes[-1].kind)
        selected_token_id = self._session.selection.selected_token_id
        if selected_token_id not in (None, self._selected_token_id) and self._time >= 0:
            self._add_chime("gaze")
        self._selected_token_id = selected_token_id

    def render_samples(self, start_index: int, end_index: int) -> NDArray[np.float32]:
        """Return the mono samples from `start_index` up to `end_index`, in the range -1 to 1."""
        indices = np.arange(start_index, end_index)
        times = indices / SAMPLE_RATE_HZ
        swell = np.abs(np.sin(np.pi * self._swell_count * times / self._duration_seconds))
        samples = self._chord.take(indices, mode="wrap") * swell
        fade_out = np.clip((self._duration_seconds - times) / _FADE_OUT_SECONDS, 0, 1) ** 2
        first_chime = bisect_left(self._chimes, (start_index - CHIME_SECONDS * SAMPLE_RATE_HZ, ""))
        for chime_start, kind in self._chimes[first_chime:]:
            if chime_start >= end_index:
                break
            chime, offsets = self._get_chime(kind), indices - chime_start
            is_playing = (offsets >= 0) & (offsets < len(chime))
            samples += chime.take(offsets, mode="clip") * is_playing * fade_out
        return np.clip(samples * _GAIN, -1, 1).astype(np.float32)

    def _add_chime(self, kind: str) -> None:
        self._chimes.append((round(self._time * SAMPLE_RATE_HZ), kind))
