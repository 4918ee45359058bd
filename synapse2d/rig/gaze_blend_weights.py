"""The blend weights of a gazing agent as it startles, looks over its shoulder, turns and turns back."""

from math import pi, sin
from typing import NamedTuple

from synapse2d.core.easing import clamp, smoothstep
from synapse2d.life.gaze import (
    BODY_TURN_SECONDS,
    CLIP_RESUME_SECONDS,
    GAZE_BREAK_SECONDS,
    HALTING_SECONDS,
    STOPPING_SECONDS,
    Gaze,
)

_GLANCE_SECONDS = 0.2  # the head's first turn; it then holds until the body turns
_HEAD_LEAD_SECONDS = 0.08  # in the later turns
_TURN_BACK_SECONDS = 0.38
_EYE_AVERSION_SECONDS = 0.12
# The view of the head and of the body during the glance, by the view at the click.
_GLANCE_VIEWS = ((0, 0), (0, 1), (0, 2), (1, 3), (2, 4), (2, 4))

# The intervals of the startled hop, in seconds from the click.
_TAKEOFF_SQUASH_INTERVAL, _FLIGHT_INTERVAL, _LANDING_SQUASH_INTERVAL = (0, 0.05), (0.035, 0.15), (0.14, 0.26)
_HOP_HEIGHT_UNITS = 0.17
_SQUASH_FRACTION = 0.08
_STRETCH_FRACTION = 0.04


class BlendWeights(NamedTuple):
    """A view is a fractional index into VIEW_NAMES, so 0 faces the viewer."""

    clip: float  # the weight of the interrupted clip
    body_view: float
    head_view: float
    eye_aversion: float = 0.0


class Hop(NamedTuple):
    height: float  # in world units
    scale_y: float


def compute_blend_weights(gaze: Gaze, time: float, view_index: int, initial: BlendWeights) -> BlendWeights:
    """Return the weights at `time`, given the `initial` weights at `gaze.start`."""
    age = max(0.0, time - gaze.start)
    resume_time = time - gaze.break_time - GAZE_BREAK_SECONDS
    glance_progress = smoothstep((age - HALTING_SECONDS) / _GLANCE_SECONDS)

    def compute_view(initial_view: float, glance_view: float, lead_seconds: float) -> float:
        view = initial_view + min(0.0, glance_view - initial_view) * glance_progress
        turn_seconds = BODY_TURN_SECONDS - lead_seconds
        view *= 1 - smoothstep((time - gaze.turn_end_time + BODY_TURN_SECONDS) / turn_seconds)
        delay_seconds = _HEAD_LEAD_SECONDS - lead_seconds
        return view + view_index * smoothstep((resume_time - delay_seconds) / _TURN_BACK_SECONDS)

    head_glance_view, body_glance_view = _GLANCE_VIEWS[view_index]
    clip = initial.clip * (1 - smoothstep(age / STOPPING_SECONDS))
    clip += gaze.get_clip_resume_progress(time)
    eye_aversion = initial.eye_aversion * (1 - smoothstep(age / _EYE_AVERSION_SECONDS))
    eye_aversion += smoothstep(resume_time / _EYE_AVERSION_SECONDS + 1)
    return BlendWeights(
        clip,
        compute_view(initial.body_view, body_glance_view, 0),
        compute_view(initial.head_view, head_glance_view, _HEAD_LEAD_SECONDS),
        eye_aversion,
    )


def compute_hop(gaze: Gaze, time: float) -> Hop:
    """Return the startled hop, or the hop back onto a seat."""
    age = time - gaze.start
    flight = _sample_arch(age, *_FLIGHT_INTERVAL)
    if gaze.seat_exit:
        flight += _sample_arch(time - gaze.clip_resume_time, 0, CLIP_RESUME_SECONDS)
    squash = _sample_arch(age, *_TAKEOFF_SQUASH_INTERVAL) + _sample_arch(age, *_LANDING_SQUASH_INTERVAL)
    return Hop(_HOP_HEIGHT_UNITS * flight, 1 - _SQUASH_FRACTION * squash + _STRETCH_FRACTION * flight)


def compute_step_lifts(gaze: Gaze, time: float) -> tuple[float, float]:
    """Return how far each foot is lifted, from 0 to 1, as the body turns to the viewer or away from it."""
    start, duration = gaze.turn_end_time - BODY_TURN_SECONDS, BODY_TURN_SECONDS
    if time > gaze.break_time:
        start, duration = gaze.break_time + GAZE_BREAK_SECONDS + _HEAD_LEAD_SECONDS, _TURN_BACK_SECONDS
    progress = (time - start) / duration
    return _sample_arch(progress, 0, 0.55), _sample_arch(progress, 0.45, 1)


def _sample_arch(time: float, start: float, end: float) -> float:
    """Return half a sine wave between `start` and `end`, and 0 outside."""
    return sin(pi * clamp((time - start) / (end - start))) if start < time < end else 0.0
