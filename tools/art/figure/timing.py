"""Animation curves, as functions of a clip's phase in 0..1."""

from itertools import pairwise
from math import sin, tau

from synapse2d.core.easing import smoothstep
from tools.art.figure.body import interpolate_fields

_BLINK_CLOSURE = 0.88
_BLINK_SECONDS = 0.2
_BLINK_RAMP_SECONDS = 0.07


def sample_sine(phase: float, cycle_count: float = 1, lag: float = 0) -> float:
    """Return a sine wave in -1..1, delayed by `lag` cycles."""
    return sin(tau * (phase * cycle_count - lag))


def sample_pulse(phase: float, cycle_count: float = 1, lag: float = 0) -> float:
    """Return a raised cosine that goes from 0 to 1 and back in each cycle."""
    return 0.5 + 0.5 * sample_sine(phase, cycle_count, lag + 0.25)


def sample_keyframes[T](phase: float, *keyframes: tuple[float, T]) -> T:
    """Ease between (phase, value) pairs, holding the first value before them and the last after."""
    for (start_phase, start_value), (end_phase, end_value) in pairwise(keyframes):
        if phase <= end_phase:
            progress = smoothstep((phase - start_phase) / (end_phase - start_phase))
            return interpolate_fields(start_value, end_value, progress)
    _, last_value = keyframes[-1]
    return last_value


def held(phase: float, start: float, end: float, ramp: float = 0.08) -> float:
    """Return an envelope that is 0 outside `start`..`end`, and eases to 1 within `ramp` of either."""
    return min(smoothstep((phase - start) / ramp), smoothstep((end - phase) / ramp))


def sample_blink(phase: float, start_phase: float, clip_seconds: float = 3.0) -> float:
    """Return the eye openness for one blink at `start_phase`."""
    elapsed_seconds = (phase - start_phase) * clip_seconds
    return 1 - _BLINK_CLOSURE * held(elapsed_seconds, 0, _BLINK_SECONDS, _BLINK_RAMP_SECONDS)
