"""Frame scheduling, time step smoothing and automatic quality selection."""

import logging
import statistics

from synapse2d.render.quality import QUALITY_PRESETS

MAX_TIME_STEP_SECONDS = 0.25  # the time lost in a longer stall or in system sleep is dropped
_MAX_TIME_STEP_INTERVALS = 1.5  # the limit at frame rates too low for MAX_TIME_STEP_SECONDS
_MAX_JITTER_FRACTION = 0.4  # of the frame interval; a larger deviation is not smoothed
_JITTER_GAIN = 0.1

_QUALITY_NAMES = tuple(QUALITY_PRESETS)
_SOFTWARE_RENDERER_NAMES = ("llvmpipe", "softpipe", "swiftshader", "basic render", "software")
_SAMPLES_PER_DECISION = 9
# Fractions of the frame budget.
_DOWNGRADE_RENDER_FRACTION = 0.85
_DOWNGRADE_INTERVAL_FRACTION = 1.1
_UPGRADE_RENDER_FRACTION = 0.2

logger = logging.getLogger(__name__)


class FramePacer:
    """All times and intervals are in seconds."""

    def __init__(self, now: float) -> None:
        self._deadline = now
        self._simulated_until = now

    def compute_time_step(self, now: float, interval: float) -> float:
        """Return the game time for a frame that starts at `now`, with the timer's jitter smoothed."""
        elapsed = now - self._simulated_until
        jitter = elapsed - interval
        if abs(jitter) < _MAX_JITTER_FRACTION * interval:
            elapsed = interval + _JITTER_GAIN * jitter
        self._simulated_until += elapsed
        max_time_step = max(MAX_TIME_STEP_SECONDS, _MAX_TIME_STEP_INTERVALS * interval)
        return min(max(elapsed, 0.0), max_time_step)

    def schedule_next_frame(self, now: float, interval: float) -> float:
        """Advance the deadline and return the delay until it. At most half an interval is caught up."""
        earliest_deadline = now - interval / 2
        self._deadline = min(max(self._deadline + interval, earliest_deadline), now + interval)
        return max(0.0, self._deadline - now)


def is_software_renderer(renderer_name: str) -> bool:
    return any(name in renderer_name.lower() for name in _SOFTWARE_RENDERER_NAMES)


class AutoQualityController:
    """Selects the preset for quality "auto". It converges, since a level that was too slow is not retried."""

    def __init__(self, renderer_name: str) -> None:
        self._max_level = 0 if is_software_renderer(renderer_name) else len(_QUALITY_NAMES) - 1
        self._level = min(1, self._max_level)
        self._samples: list[tuple[float, float]] = []

    @property
    def quality_name(self) -> str:
        return _QUALITY_NAMES[self._level]

    @property
    def is_fixed(self) -> bool:
        """Whether only the lowest level remains, so that samples have no effect."""
        return self._max_level == 0

    def add_sample(self, render_fraction: float, interval_fraction: float) -> None:
        """Record a frame's render time and the time since the last frame, as fractions of the budget."""
        self._samples.append((render_fraction, interval_fraction))
        if len(self._samples) < _SAMPLES_PER_DECISION:
            return
        median_render, median_interval = map(statistics.median, zip(*self._samples, strict=True))
        self._samples.clear()
        previous_level = self._level
        # Vertical sync alone can exceed either threshold, so a downgrade requires both.
        if median_render > _DOWNGRADE_RENDER_FRACTION and median_interval > _DOWNGRADE_INTERVAL_FRACTION:
            self._level = self._max_level = max(0, self._level - 1)
        elif median_render < _UPGRADE_RENDER_FRACTION:
            self._level = min(self._max_level, self._level + 1)
        if self._level != previous_level:
            logger.info(
                "Quality is now %s (render time: %.2f of the budget)", self.quality_name, median_render
            )
