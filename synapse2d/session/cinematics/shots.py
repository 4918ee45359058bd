"""Camera shots, their composition, and the transitions between them."""

import cmath
import math
from dataclasses import dataclass
from itertools import pairwise

from synapse2d.core.projection import GROUND_SCALE
from synapse2d.life.frame import TICK_SECONDS
from synapse2d.life.gaze import GAZE_BREAK_SECONDS, HALTING_SECONDS, RESUMING_SECONDS
from synapse2d.session.camera import CameraPose, interpolate_pose
from synapse2d.session.display_options import EDGE_DIRECTIONS
from synapse2d.session.game_session import GameSession

DRIFT_PIXELS_PER_SECOND = 10.0
_DRIFT_TIME_CONSTANT_SECONDS = 25.0  # bounds the total drift of a long shot
_RESERVED_EDGE_SHIFT = 0.14  # the subject's offset away from the reserved edge, as a fraction of the viewport

_MAX_WIDTHS_PER_SECOND = 0.125  # the peak speed of a transition, excluding drift and subject tracking
_MAX_ASPECT_RATIO = 2  # any viewport width beyond this does not lower the perceived speed
_SPEED_SAMPLE_COUNT = 16
_RAMP_FRACTION = 0.2  # of a transition, for each of acceleration and deceleration
_MIN_TRANSITION_SECONDS = 4.0

_SPRING_RATE_PER_SECOND = 1.6
_LEAD_RATE_PER_SECOND = 1.5
_MAX_TRACKING_DISTANCE = 12.0  # world units

_GAZE_START_LEAD_SECONDS = HALTING_SECONDS  # before the camera arrives, so that the turn follows the arrival
_GAZE_END_LEAD_SECONDS = GAZE_BREAK_SECONDS + RESUMING_SECONDS  # before the camera leaves


def compose_pose(session: GameSession, x: float, y: float, scale: float) -> CameraPose:
    """Return the pose that centers a ground position in the area outside the reserved edge."""
    camera = session.camera
    shift = complex(*EDGE_DIRECTIONS[session.display_options.reserved_edge]) * _RESERVED_EDGE_SHIFT / scale
    return CameraPose(x + shift.real * camera.width, y + shift.imag * camera.height / GROUND_SCALE, scale)


def get_overview_pose(session: GameSession) -> CameraPose:
    """Return the pose that fits the whole map into the area outside the reserved edge."""
    available_fraction = 1 - 2 * _RESERVED_EDGE_SHIFT if session.display_options.reserved_edge else 1
    return compose_pose(session, 0, 0, session.camera.overview_scale * available_fraction)


def get_portrait_pose(session: GameSession, token_id: int, scale: float) -> CameraPose | None:
    """Return the pose that centers an agent, or None if the agent is not in the frame."""
    center = session.get_agent_center(token_id)
    return None if center is None else compose_pose(session, *center, scale)


@dataclass
class Shot:
    """A camera pose that is held from `start_time` to `end_time`, with optional drift or subject tracking."""

    pose: CameraPose
    token_id: int | None = None  # the subject
    has_gaze: bool = False  # the subject gazes at the viewer
    drift_heading: float | None = None
    start_time: float = 0.0
    end_time: float = 0.0
    velocity: complex = 0j
    _lead: complex = 0j  # from the subject to the spring's target

    @property
    def duration_seconds(self) -> float:
        return self.end_time - self.start_time

    def track_subject(self, session: GameSession, dt: float) -> None:
        """Move `pose` toward the subject on a critically damped spring, which filters out its steps."""
        x, y, scale = self.pose
        target = None if self.token_id is None else get_portrait_pose(session, self.token_id, scale)
        error = complex(x - target.x, y - target.y) if target else _MAX_TRACKING_DISTANCE
        if (
            abs(error) >= _MAX_TRACKING_DISTANCE
            or session.world.frame.is_streak[session.get_row(self.token_id)]
        ):
            # Stop tracking; the remaining velocity decays to zero.
            self.token_id = None
            error = 0
        else:
            self._lead += (self._get_subject_lead(session) - self._lead) * min(
                1.0, _LEAD_RATE_PER_SECOND * dt
            )
            error -= self._lead
        slope = self.velocity + _SPRING_RATE_PER_SECOND * error
        decay = math.exp(-_SPRING_RATE_PER_SECOND * dt)
        displacement = (error + slope * dt) * decay - error
        self.velocity = (self.velocity - _SPRING_RATE_PER_SECOND * slope * dt) * decay
        self.pose = CameraPose(x + displacement.real, y + displacement.imag, scale)

    def _get_subject_lead(self, session: GameSession) -> complex:
        """Return the distance by which the spring would trail the subject at its current velocity."""
        frame, row = session.world.frame, session.get_row(self.token_id)
        velocity = complex(*(frame.after[row, :2] - frame.before[row, :2]).tolist()) / TICK_SECONDS
        return 2 * velocity / _SPRING_RATE_PER_SECOND

    def get_pose(self, time: float) -> CameraPose:
        """Return `pose` plus the drift, which is zero at the middle of the shot."""
        if self.drift_heading is None:
            return self.pose
        x, y, scale = self.pose
        seconds_from_middle = time - (self.start_time + self.end_time) / 2
        drift_seconds = _DRIFT_TIME_CONSTANT_SECONDS * math.tanh(
            seconds_from_middle / _DRIFT_TIME_CONSTANT_SECONDS
        )
        offset = cmath.rect(DRIFT_PIXELS_PER_SECOND * drift_seconds / scale, self.drift_heading)
        return CameraPose(x + offset.real, y + offset.imag / GROUND_SCALE, scale)

    def get_gazing_token_id(self, time: float) -> int | None:
        gaze_start = self.start_time - _GAZE_START_LEAD_SECONDS
        gaze_end = self.end_time - _GAZE_END_LEAD_SECONDS
        return self.token_id if self.has_gaze and gaze_start <= time < gaze_end else None


def set_gazing_agent(session: GameSession, token_id: int | None) -> None:
    """Select `token_id`, or deselect for None, and suppress the camera move that this would start."""
    if token_id == session.selection.selected_token_id:
        return
    pose = session.camera.pose
    if token_id is None:
        session.deselect_agent()
    else:
        session.select_agent(token_id)
    session.camera.jump_to(*pose)
    session.camera.set_user_moved(True)


def compute_transition_seconds(session: GameSession, start: CameraPose, end: CameraPose) -> float:
    """Return a duration that keeps the speed under _MAX_WIDTHS_PER_SECOND, or 0 with reduced motion."""
    if session.display_options.reduced_motion:
        return 0.0
    camera = session.camera
    width = min(camera.width, _MAX_ASPECT_RATIO * camera.height)
    poses = [
        interpolate_pose(start, end, index / _SPEED_SAMPLE_COUNT, camera.width)
        for index in range(_SPEED_SAMPLE_COUNT + 1)
    ]
    peak_speed = 0.0  # in widths per second, for a transition of one second
    for previous, current in pairwise(poses):
        distance = math.hypot(current.x - previous.x, (current.y - previous.y) * GROUND_SCALE)
        pan_widths = distance * math.sqrt(previous.scale * current.scale) / width
        zoom_widths = 0.5 * math.log(current.scale / previous.scale)  # at the viewport's edge
        peak_speed = max(peak_speed, _SPEED_SAMPLE_COUNT * math.hypot(pan_widths, zoom_widths))
    return math.hypot(_MIN_TRANSITION_SECONDS, peak_speed / (1 - _RAMP_FRACTION) / _MAX_WIDTHS_PER_SECOND)


def interpolate_shots(session: GameSession, previous: Shot, current: Shot, time: float) -> CameraPose:
    """Return the pose at `time`. Both shots drift during the transition, so the velocity is continuous."""
    if time >= current.start_time:
        return current.get_pose(time)
    progress = _ease_with_ramps((time - previous.end_time) / (current.start_time - previous.end_time))
    return interpolate_pose(previous.get_pose(time), current.get_pose(time), progress, session.camera.width)


def _ease_with_ramps(progress: float) -> float:
    """Ease at constant speed, with a raised-cosine speed ramp at each end."""
    if progress > 0.5:
        return 1 - _ease_with_ramps(1 - progress)
    ramp_progress = min(progress, _RAMP_FRACTION)
    sine_term = _RAMP_FRACTION * math.sin(math.pi * ramp_progress / _RAMP_FRACTION) / math.tau
    return (progress - ramp_progress / 2 - sine_term) / (1 - _RAMP_FRACTION)
