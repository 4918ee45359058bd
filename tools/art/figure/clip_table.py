"""Every animation by name. A row of CLIPS is animated by the function with the same name."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from synapse2d.life.animation_clips import CLIPS
from tools.art.figure import (
    activity_clips,
    gestures,
    health_clips,
    personality_clips,
    personality_gestures,
    social_clips,
    stances,
)
from tools.art.figure.body import Posture

_BREATH_SECONDS = 3.6


class ClipSource(NamedTuple):
    get_posture: Callable[[float], Posture]  # takes the phase, in 0..1
    duration_seconds: float


def _make_left_handed(source: ClipSource) -> ClipSource:
    """Mirror `source` and shift it by half a cycle, so that a walk keeps its foot timing."""
    return source._replace(get_posture=lambda phase: source.get_posture((phase + 0.5) % 1).swap_sides())


_CLIP_FUNCTIONS = (
    vars(stances)
    | vars(activity_clips)
    | vars(social_clips)
    | vars(health_clips)
    | vars(personality_clips)
    | {"type": activity_clips.type_}
)

CROWD_CLIPS = frozendict(
    {clip.name: ClipSource(_CLIP_FUNCTIONS[clip.name], clip.duration_seconds) for clip in CLIPS}
)
LEFT_HANDED_CLIPS = frozendict(
    {
        name: _make_left_handed(CROWD_CLIPS[name])
        for name in ("wave", "walk_wave", "teach", "browse", "watch", "review")
    }
)
STANCE_CLIPS = frozendict(
    {
        f"attend_{name}": ClipSource(partial(gestures.attend, stance), _BREATH_SECONDS)
        for name, stance in gestures.STANCES.items()
    }
)
GESTURE_CLIPS = frozendict(
    acknowledge=ClipSource(gestures.acknowledge, 1.9),
    greet_friend=ClipSource(gestures.greet_friend, 2.0),
    wake=ClipSource(gestures.wake, 1.7),
    wonder=ClipSource(gestures.wonder, 2.2),
    beam=ClipSource(gestures.beam, 1.6),
    shrug=ClipSource(gestures.shrug, 0.5),
    wave_back=ClipSource(gestures.wave_back, 1.6),
    high_five=ClipSource(gestures.high_five, 1.3),
    speak=ClipSource(gestures.speak, 2.4),
    frown=ClipSource(gestures.frown, 0.2),
    fret=ClipSource(gestures.fret, 2.2),
    shift_weight=ClipSource(gestures.shift_weight, 3.2),
    bow=ClipSource(personality_gestures.bow, 1.9),
    salute=ClipSource(personality_gestures.salute, 1.7),
    peekaboo=ClipSource(personality_gestures.peekaboo, 2.0),
    peer=ClipSource(personality_gestures.peer, 2.2),
    dance=ClipSource(personality_gestures.dance, 2.0),
    flex=ClipSource(personality_gestures.flex, 1.8),
    glance=ClipSource(personality_gestures.glance, 2.2),
    goodbye_wave=ClipSource(personality_gestures.goodbye_wave, 1.0),
    goodbye_double_wave=ClipSource(personality_gestures.goodbye_double_wave, 1.0),
    goodbye_salute=ClipSource(personality_gestures.goodbye_salute, 1.0),
    goodbye_nod=ClipSource(personality_gestures.goodbye_nod, 1.0),
)
