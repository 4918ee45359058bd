"""The table of animation clips. The art pipeline generates one animation per row."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

STRIDE_LENGTH = 1.3  # world units per walk cycle
_LEAP_HEIGHT_UNITS = 0.95
_LEAP_TAKEOFF_PHASE, _LEAP_LANDING_PHASE = 0.2, 0.86
_MIN_TEMPO = 0.88
_TEMPO_RANGE = 0.24


class Clip(NamedTuple):
    name: str
    duration_seconds: float
    is_looping: bool = True  # otherwise the phase is clamped to 0..1
    is_seated: bool = False


CLIPS = (
    Clip("stand", 3.0),
    Clip("walk", 1.0),
    Clip("walk_wave", 1.0),  # shares its phase with walk
    Clip("sit_down", 0.5, is_looping=False),  # from stand to sit; reversed to stand up
    Clip("sit", 3.0, is_seated=True),
    Clip("read", 4.0, is_seated=True),
    Clip("browse", 3.0),
    Clip("play", 1.0),
    Clip("vr", 2.0),
    Clip("study", 2.0, is_seated=True),
    Clip("teach", 3.0),
    Clip("type", 1.0),
    Clip("conjure", 2.0),  # working on a floating panel, when no terminal is vacant
    Clip("review", 3.0, is_seated=True),
    Clip("sleep", 4.0, is_seated=True),  # in a pod
    Clip("lie_down", 0.8, is_looping=False),  # from stand to doze
    Clip("doze", 4.0, is_seated=True),  # sleeping on the floor, when no pod is vacant
    Clip("talk", 2.0),
    Clip("listen", 2.0),  # nods
    Clip("tilt", 1.2),
    Clip("bounce", 0.6),
    Clip("wait", 2.0),
    Clip("wave", 1.2),
    Clip("cheer", 1.0),
    Clip("clap", 0.5),
    Clip("watch", 2.0),
    Clip("jump", 0.9, is_looping=False),
    Clip("ouch", 0.6, is_looping=False),
    Clip("laugh", 1.2),
    Clip("leap", 1.1),
    Clip("turn", 0.25, is_looping=False),
    Clip("walk_left", 1.0),
    Clip("walk_right", 1.0),
    Clip("sit_out", 4.0, is_seated=True),  # on the ground
    Clip("sit_out_down", 0.6, is_looping=False),  # from stand to sit_out
    Clip("unplugged", 4.0),
    Clip("downcast", 4.0),
    # The renderer substitutes these for walk and stand: see clip_styles.
    Clip("walk_bouncy", 1.0),
    Clip("walk_brisk", 1.0),
    Clip("walk_amble", 1.0),
    Clip("stand_rock", 3.0),
    Clip("stand_scratch", 3.0),
    Clip("stand_jog", 3.0),
)
CLIP_INDEX = frozendict({clip.name: index for index, clip in enumerate(CLIPS)})
CLIP_IS_LOOPING = np.array([clip.is_looping for clip in CLIPS])
CLIP_IS_STANDING = np.array([not clip.is_seated and "walk" not in clip.name for clip in CLIPS])


def get_clip_tempo[Energy: (float, NDArray[np.float64])](energy: Energy) -> Energy:
    """Return the playback speed of looping clips for an `energy` in 0..1, which desynchronizes the crowd."""
    return _MIN_TEMPO + _TEMPO_RANGE * energy


def get_leap_height[Phase: (float, NDArray[np.float32])](phase: Phase) -> Phase:
    """Return the height above the floor in the leap clip, which is a parabola between two crouches."""
    progress = (phase - _LEAP_TAKEOFF_PHASE) / (_LEAP_LANDING_PHASE - _LEAP_TAKEOFF_PHASE)
    parabola = 4 * _LEAP_HEIGHT_UNITS * progress * (1 - progress)
    return (parabola + abs(parabola)) / 2
