"""Blinks and saccades of a gazing agent, as pure functions of its token ID and the time."""

from typing import NamedTuple

from synapse2d.core.easing import smoothstep

_BLINK_INTERVAL_SECONDS = 3.5
_BLINK_JITTER_FRACTION = 0.4  # of the interval
_BLINK_SECONDS = 0.2
_BLINK_CLOSE_SECONDS = 0.06
_BLINK_OPEN_SECONDS = 0.12
_BLINK_CLOSURE = 0.92
_DOUBLE_BLINK_PROBABILITY = 0.2
_DOUBLE_BLINK_DELAY_SECONDS = 0.34

_SACCADE_INTERVAL_SECONDS = 0.9
_SACCADE_JITTER_FRACTION = 0.6  # of the interval
_SACCADE_SECONDS = 0.05
# Fixation points on the viewer's face: the center, either eye and, least often, the mouth.
_FIXATIONS = ((0, 0), (-0.2, 0.03), (0, 0), (0.2, 0.03), (0.04, -0.2), (-0.15, 0), (0.15, 0), (0, 0))

# The fractional part of a random value times one of these serves as a second random value.
_BLINK_REHASH_FACTOR = 97
_SACCADE_REHASH_FACTOR = 89
_APERIODIC_INTERVAL_COUNT = 1 << 40
_PHASE_OFFSET_INDEX = -1


class Interval(NamedTuple):
    """One of a sequence of equal time intervals, each with a random value in [0, 1)."""

    elapsed_seconds: float
    duration_seconds: float
    random_value: float
    previous_random_value: float


def get_interval(token_id: int, time: float, target_seconds: float, period_seconds: float | None) -> Interval:
    """Return the interval that contains `time`.

    With `period_seconds`, `target_seconds` is rounded so that the sequence repeats once per period.
    """
    if period_seconds:
        count = max(1, round(period_seconds / target_seconds))
        duration = period_seconds / count
    else:
        count = _APERIODIC_INTERVAL_COUNT
        duration = target_seconds
    index, elapsed = divmod(time + _hash_interval(token_id, _PHASE_OFFSET_INDEX) * duration, duration)
    random_value = _hash_interval(token_id, int(index) % count)
    previous_random_value = _hash_interval(token_id, int(index - 1) % count)
    return Interval(elapsed, duration, random_value, previous_random_value)


def get_eye_openness(token_id: int, time: float, period_seconds: float | None) -> float:
    """Return 1 for open eyes, and less during a blink. Blinks are 2 to 5 s apart."""
    elapsed, duration, random_value, _ = get_interval(token_id, time, _BLINK_INTERVAL_SECONDS, period_seconds)
    blink_time = elapsed - random_value * _BLINK_JITTER_FRACTION * duration
    is_double = random_value * _BLINK_REHASH_FACTOR % 1 < _DOUBLE_BLINK_PROBABILITY
    if is_double and blink_time > _DOUBLE_BLINK_DELAY_SECONDS:
        blink_time -= _DOUBLE_BLINK_DELAY_SECONDS
    closing = smoothstep(blink_time / _BLINK_CLOSE_SECONDS)
    opening = smoothstep((_BLINK_SECONDS - blink_time) / _BLINK_OPEN_SECONDS)
    return 1 - _BLINK_CLOSURE * min(closing, opening)


def get_saccade_offset(token_id: int, time: float, period_seconds: float | None) -> tuple[float, float]:
    """Return the x and y offset of the eyes, each within ±1."""
    interval = get_interval(token_id, time, _SACCADE_INTERVAL_SECONDS, period_seconds)
    start_x, start_y = _FIXATIONS[int(interval.previous_random_value * len(_FIXATIONS))]
    end_x, end_y = _FIXATIONS[int(interval.random_value * len(_FIXATIONS))]
    jitter = interval.random_value * _SACCADE_REHASH_FACTOR % 1
    delay_seconds = jitter * _SACCADE_JITTER_FRACTION * interval.duration_seconds
    progress = smoothstep((interval.elapsed_seconds - delay_seconds) / _SACCADE_SECONDS)
    return start_x + (end_x - start_x) * progress, start_y + (end_y - start_y) * progress


def _hash_interval(token_id: int, index: int) -> float:
    """Return a uniform value in [0, 1), using the SplitMix64 multipliers."""
    bits = (token_id * 0x9E3779B97F4A7C15 + index * 0xBF58476D1CE4E5B9) % 2**64
    return (bits ^ bits >> 31) * 0x94D049BB133111EB % 2**64 / 2**64
