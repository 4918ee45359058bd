"""The gaze: a clicked character halts, turns to face the player, and later resumes its routine.

A gaze is a function of continuous time, not of ticks, so it starts on the rendered frame of the click.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from math import inf
from typing import Literal, NamedTuple

from synapse2d.core.easing import clamp, smoothstep
from synapse2d.life.seat_exit import SeatExit

type GazeState = Literal["halting", "turning", "gazing", "gaze_break", "resuming", "over"]

STOPPING_SECONDS = 0.25  # the start of "halting", in which the character comes to rest
HALTING_SECONDS = 0.55  # the camera arrives within this time
TURNING_SECONDS = 0.75  # a look over the shoulder, and then the body's turn
BODY_TURN_SECONDS = 0.4  # the end of "turning"
GAZE_BREAK_SECONDS = 1.0  # the goodbye
RESUMING_SECONDS = 0.6
CLIP_RESUME_SECONDS = 0.22  # the end of "resuming", in which the character returns to its clip and its seat
_MAX_REQUEST_COUNT = 8


class GestureRequest(NamedTuple):
    """A gesture that the player causes. It interrupts any other."""

    name: str
    start: float


@dataclass
class Gaze:
    """`direction`, `clip` and `phase` are the pose at the click, which the character resumes afterward."""

    token_id: int
    start: float
    start_position: tuple[float, float, float]
    rest_position: tuple[float, float, float]
    direction: int
    clip: int
    phase: float
    release_time: float | None = None
    is_pinned: bool = False  # a pinned agent plays a different greeting
    worried_since: float | None = None
    requests: tuple[GestureRequest, ...] = ()  # in order of their start
    seat_exit: SeatExit | None = None  # if set, the character stands clear of its seat

    @property
    def is_worried(self) -> bool:
        return self.worried_since is not None

    @property
    def turn_end_time(self) -> float:
        return self.start + HALTING_SECONDS + TURNING_SECONDS

    @property
    def break_time(self) -> float:
        """The start of the goodbye, or infinity until the release."""
        return inf if self.release_time is None else max(self.release_time, self.turn_end_time)

    @property
    def clip_resume_time(self) -> float:
        return self.break_time + GAZE_BREAK_SECONDS + RESUMING_SECONDS - CLIP_RESUME_SECONDS

    def get_clip_resume_progress(self, time: float) -> float:
        return smoothstep((time - self.clip_resume_time) / CLIP_RESUME_SECONDS)

    def get_turn_progress(self, time: float) -> float:
        """Return how far the body has turned toward the player, from 0 to 1."""
        progress = clamp(1 + (time - self.turn_end_time) / BODY_TURN_SECONDS)
        return progress * clamp(1 - (time - self.break_time - GAZE_BREAK_SECONDS) / RESUMING_SECONDS)

    def set_worried(self, is_worried: bool, time: float) -> None:
        if is_worried != self.is_worried:
            self.worried_since = time if is_worried else None

    def request_gesture(self, name: str, time: float) -> None:
        """Start the gesture at `time`, or at the end of the turn if that is later."""
        start = max(time, self.turn_end_time)
        self.requests = (*self.requests, GestureRequest(name, start))[-_MAX_REQUEST_COUNT:]

    def get_state(self, time: float) -> tuple[GazeState, float]:
        """Return the state at `time` and the seconds spent in it. A release never interrupts the turn."""
        age = max(0.0, time - self.start)
        if age < HALTING_SECONDS:
            return "halting", age
        if age < HALTING_SECONDS + TURNING_SECONDS:
            return "turning", age - HALTING_SECONDS
        if self.release_time is None or time < self.release_time:
            return "gazing", age - HALTING_SECONDS - TURNING_SECONDS
        release_age = time - self.break_time
        if release_age < GAZE_BREAK_SECONDS:
            return "gaze_break", release_age
        if release_age < GAZE_BREAK_SECONDS + RESUMING_SECONDS:
            return "resuming", release_age - GAZE_BREAK_SECONDS
        return "over", release_age - GAZE_BREAK_SECONDS - RESUMING_SECONDS

    def is_over(self, time: float) -> bool:
        gaze_state, _ = self.get_state(time)
        return gaze_state == "over"

    def get_position(self, time: float) -> tuple[float, float, float]:
        """Return the foot position at `time`. Horizontal motion decelerates; a fall accelerates."""
        progress = clamp((time - self.start) / STOPPING_SECONDS)
        horizontal_weight = (1 - progress) ** 2
        weights = horizontal_weight, horizontal_weight, 1 - progress**2
        end_position: Iterable[float] = self.rest_position
        if self.seat_exit:
            resume_progress = self.get_clip_resume_progress(time)
            coordinates = zip(self.seat_exit.standing_position, self.rest_position, strict=True)
            end_position = (standing + (rest - standing) * resume_progress for standing, rest in coordinates)
        axes = zip(self.start_position, end_position, weights, strict=True)
        x, y, z = (end + (start - end) * weight for start, end, weight in axes)
        return x, y, z
