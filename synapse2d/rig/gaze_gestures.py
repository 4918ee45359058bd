"""Selects the gestures of a gazing agent from its personality, its mood and the player's requests."""

from collections.abc import Callable
from functools import lru_cache
from math import inf
from typing import NamedTuple

from synapse2d.core.easing import smoothstep
from synapse2d.life.animation_clips import CLIPS
from synapse2d.life.gaze import Gaze
from synapse2d.life.traits import get_strongest_trait


class GestureStyle(NamedTuple):
    greeting: str
    idle_gestures: tuple[str, ...]  # played in turn
    goodbye: str


class GestureLayer(NamedTuple):
    name: str
    elapsed_seconds: float
    weight: float = 1.0


STYLES_BY_TRAIT = frozendict(  # an agent has the style of its strongest trait
    curiosity=GestureStyle("peer", ("wonder", "beam"), "goodbye_wave"),
    play=GestureStyle("peekaboo", ("dance", "beam"), "goodbye_double_wave"),
    sociability=GestureStyle("acknowledge", ("beam", "wave_back"), "goodbye_wave"),
    energy=GestureStyle("salute", ("flex", "dance"), "goodbye_salute"),
    space=GestureStyle("bow", ("glance", "wonder"), "goodbye_nod"),
)
_WORRIED_STYLE = GestureStyle("fret", ("fret",), "shrug")
_PINNED_GREETING = "greet_friend"
WAKE_GESTURE, WORRIED_FACE_GESTURE, WEIGHT_SHIFT_GESTURE = "wake", "frown", "shift_weight"
GESTURES = tuple(  # required in the front view
    dict.fromkeys(
        [
            name
            for style in (*STYLES_BY_TRAIT.values(), _WORRIED_STYLE)
            for name in (style.greeting, *style.idle_gestures, style.goodbye)
        ]
        + [_PINNED_GREETING, WAKE_GESTURE, WORRIED_FACE_GESTURE, WEIGHT_SHIFT_GESTURE, "high_five", "speak"]
    )
)

_IDLE_GESTURE_INTERVAL_SECONDS = 7.0
_INTERRUPTION_FADE_SECONDS = 0.22
_STYLE_CACHE_SIZE = 16


class _ScheduledGesture(NamedTuple):
    name: str
    start: float
    speed: float = 1.0


@lru_cache(_STYLE_CACHE_SIZE)
def get_gesture_style(token_id: int) -> GestureStyle:
    return STYLES_BY_TRAIT[get_strongest_trait(token_id)]


def is_asleep(gaze: Gaze) -> bool:
    """Return whether the gaze interrupted a sleep."""
    return CLIPS[gaze.clip].name in ("sleep", "doze")


class GestureScheduler:
    """`get_duration` returns the seconds of a gesture."""

    def __init__(self, get_duration: Callable[[str], float]) -> None:
        self._get_duration = get_duration

    def list_layers(self, gaze: Gaze, time: float, period_seconds: float | None) -> list[GestureLayer]:
        """Return the gestures that play at `time`. One that is interrupted fades out under its successor."""
        interruptions = [_ScheduledGesture(request.name, request.start) for request in gaze.requests]
        if gaze.break_time < inf:
            interruptions = [gesture for gesture in interruptions if gesture.start < gaze.break_time]
            interruptions.append(
                _ScheduledGesture(_get_style(gaze, gaze.break_time).goodbye, gaze.break_time)
            )

        layers = []
        for index, interruption in enumerate(interruptions):
            end_time = interruptions[index + 1].start if index + 1 < len(interruptions) else inf
            layers.append(_make_layer(interruption, time, end_time))
        if gesture := self._select_own_gesture(gaze, time, period_seconds):
            end_times = [
                other.start
                for other in interruptions
                if other.start + self._get_duration(other.name) > gesture.start
            ]
            end_times.append(gaze.break_time)
            if gaze.worried_since is not None and gaze.worried_since > gesture.start:
                end_times += [] if gesture.name == WAKE_GESTURE else [gaze.worried_since]
            layers.insert(0, _make_layer(gesture, time, min(end_times)))
        return [
            layer
            for layer in layers
            if layer.weight and 0 <= layer.elapsed_seconds < self._get_duration(layer.name)
        ]

    def _select_own_gesture(
        self, gaze: Gaze, time: float, period_seconds: float | None
    ) -> _ScheduledGesture | None:
        """Play the greeting sequence, once per period if there is one, and then the idle gestures."""
        start, cycle_end = gaze.turn_end_time, inf
        if period_seconds:
            start += max(0.0, time - start) // period_seconds * period_seconds
            cycle_end = start + period_seconds
        wake_seconds = self._get_duration(WAKE_GESTURE) * is_asleep(gaze)
        style = _get_style(gaze, start + wake_seconds)
        greeting = _PINNED_GREETING if gaze.is_pinned and style is not _WORRIED_STYLE else style.greeting
        greeting_seconds = wake_seconds + self._get_duration(greeting)
        speed = max(1, greeting_seconds / (period_seconds or inf))  # fits a short period
        if wake_seconds and time < start + wake_seconds / speed:
            return _ScheduledGesture(WAKE_GESTURE, start, speed)
        idle_start = start + greeting_seconds + _IDLE_GESTURE_INTERVAL_SECONDS / 2
        if time < idle_start:
            return _ScheduledGesture(greeting, start + wake_seconds / speed, speed)

        index = int((time - idle_start) // _IDLE_GESTURE_INTERVAL_SECONDS)
        idle_start += index * _IDLE_GESTURE_INTERVAL_SECONDS
        names = _get_style(gaze, idle_start).idle_gestures
        name = names[index % len(names)]
        return (
            _ScheduledGesture(name, idle_start)
            if idle_start + self._get_duration(name) <= cycle_end
            else None
        )


def _get_style(gaze: Gaze, time: float) -> GestureStyle:
    is_worried = gaze.worried_since is not None and gaze.worried_since <= time
    return _WORRIED_STYLE if is_worried else get_gesture_style(gaze.token_id)


def _make_layer(gesture: _ScheduledGesture, time: float, interruption_time: float) -> GestureLayer:
    elapsed_seconds = (time - gesture.start) * gesture.speed
    if gesture.name == WAKE_GESTURE:  # its first frame keeps the eyes shut until it starts
        elapsed_seconds = max(0.0, elapsed_seconds)
    weight = 1 - smoothstep((time - interruption_time) / _INTERRUPTION_FADE_SECONDS)
    return GestureLayer(gesture.name, elapsed_seconds, weight)
