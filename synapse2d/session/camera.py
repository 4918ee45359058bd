"""The isometric camera: projection, panning, zooming and animated moves."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from synapse2d.core.easing import clamp, smootherstep
from synapse2d.core.projection import GROUND_SCALE, HEIGHT_SCALE, PROJECTION

# A scale is in logical pixels per world unit.
STREET_SCALE = 26.0  # an agent is 45 pixels tall
MAX_SCALE = 170.0
_MIN_OVERVIEW_SCALE = 0.2
_OVERVIEW_WIDTH_RADII = 2.1  # the map's diameter plus a margin
_PORTRAIT_OVERVIEW_HEIGHT_FRACTION = 0.8
_MAX_PORTRAIT_OVERVIEW_SCALE = 9.0
_PORTRAIT_SCALE_RATIOS = np.linspace(1.1, 0.85, 26)  # the candidates, relative to the filling scale
_MIN_SCALE_RATIO = 0.85  # of `whole_map_scale`
_MIN_STREET_SCALE = 18.0
_MIN_STREET_WIDTH_UNITS = 20.0
_PAN_LIMIT_SHRINKAGE = 0.8  # at `whole_map_scale`, the camera stays within 20% of the map's radius

_ZOOM_DECAY_PER_SECOND = 14.0
_GLIDE_DECAY_PER_SECOND = 5.0
_TRACKING_DECAY_PER_SECOND = 4.0
_ZOOM_SNAP_RATIO = 1e-3
_TRACKING_SNAP_PIXELS = 0.02
_MIN_GLIDE_PIXELS_PER_SECOND = 8
_ZERO_VELOCITY = (0.0, 0.0)

_FLIGHT_CURVATURE = 1.2  # rho in van Wijk and Nuij; a larger value zooms out more on a long flight
_MIN_FLIGHT_DISTANCE = 1e-3  # world units; a shorter flight is treated as a pure zoom
_MAX_REDIRECTED_PROGRESS = 0.3
_MIN_FLIGHT_SECONDS = 0.6
_MAX_FLIGHT_SECONDS = 2.0
_FLIGHT_SECONDS_PER_LOG_DISTANCE = 0.35
_FLIGHT_SECONDS_PER_LOG_ZOOM = 0.2


type RoomSpans = tuple[tuple[float, float], ...]  # the x of each room's center, and its radius


class CameraPose(NamedTuple):
    x: float
    y: float
    scale: float


@dataclass
class _Flight:
    start: CameraPose
    target: CameraPose
    duration_seconds: float
    elapsed_seconds: float = 0.0


class _Zoom(NamedTuple):
    target_scale: float
    pivot: tuple[float, float]  # the screen position that stays fixed


def interpolate_pose(
    start: CameraPose, end: CameraPose, progress: float, viewport_width: float
) -> CameraPose:
    """Return a pose on the path of constant perceived speed (van Wijk and Nuij, 2003)."""
    start_width = viewport_width / start.scale
    end_width = viewport_width / end.scale
    distance = math.hypot(end.x - start.x, (end.y - start.y) * GROUND_SCALE)
    if distance < _MIN_FLIGHT_DISTANCE:
        fraction = progress
        width = start_width * (end_width / start_width) ** progress
    else:
        scaled_distance = _FLIGHT_CURVATURE**2 * distance
        square_difference = end_width**2 - start_width**2
        start_angle = -math.asinh(
            (square_difference + scaled_distance**2) / (2 * start_width * scaled_distance)
        )
        end_angle = -math.asinh((square_difference - scaled_distance**2) / (2 * end_width * scaled_distance))
        angle = start_angle + (end_angle - start_angle) * progress
        fraction = start_width / scaled_distance * math.sinh(angle - start_angle) / math.cosh(angle)
        width = start_width * math.cosh(start_angle) / math.cosh(angle)
    x = start.x + (end.x - start.x) * fraction
    y = start.y + (end.y - start.y) * fraction
    return CameraPose(x, y, viewport_width / width)


@lru_cache(4)
def _find_portrait_scale(width: float, filling_scale: float, room_spans: RoomSpans) -> float:
    """Return the scale near `filling_scale` at which the viewport's sides cut the fewest rooms."""
    scales = filling_scale * _PORTRAIT_SCALE_RATIOS
    centers, radii = np.reshape(room_spans, (-1, 2)).T
    edge_offsets = (width / 2 / scales[:, None] - np.abs(centers)) / radii
    return scales.item(np.maximum(0, 1 - edge_offsets**2).sum(1).argmin())


class Camera:
    """Centered on the ground position (x, y). Screen coordinates are logical pixels from the top left."""

    def __init__(self, width: float, height: float, map_radius: float, room_spans: RoomSpans = ()) -> None:
        self.x = 0.0
        self.y = 0.0
        self.scale = STREET_SCALE
        self.map_radius = map_radius  # limits panning
        self._room_spans = room_spans
        self.is_instant = False  # skips every animation, for reduced motion
        self.has_user_moved = False  # set by panning and zooming; suspends automatic framing
        self._flight: _Flight | None = None
        self._zoom: _Zoom | None = None
        self._glide_velocity = _ZERO_VELOCITY
        self.resize(width, height)

    @property
    def pose(self) -> CameraPose:
        return CameraPose(self.x, self.y, self.scale)

    @property
    def target_pose(self) -> CameraPose:
        """The end pose of the current flight, or the current pose if there is no flight."""
        return self._flight.target if self._flight else self.pose

    @property
    def is_flying(self) -> bool:
        return self._flight is not None

    @property
    def street_scale(self) -> float:
        """STREET_SCALE, or less in a viewport that is too small to show a room at that scale."""
        return clamp(self.width / _MIN_STREET_WIDTH_UNITS, _MIN_STREET_SCALE, STREET_SCALE)

    @property
    def overview_scale(self) -> float:
        """A portrait overview shows the whole depth of the map, and its sides fall between rooms."""
        if self.height <= self.width:
            return self.whole_map_scale
        filling_scale = (
            _PORTRAIT_OVERVIEW_HEIGHT_FRACTION * self.height / (2 * self.map_radius * GROUND_SCALE)
        )
        filling_scale = min(filling_scale, _MAX_PORTRAIT_OVERVIEW_SCALE)
        return max(self.whole_map_scale, _find_portrait_scale(self.width, filling_scale, self._room_spans))

    @property
    def whole_map_scale(self) -> float:
        """The scale at which the whole map fits the viewport."""
        available_pixels = min(self.width, self.height / GROUND_SCALE)
        return max(_MIN_OVERVIEW_SCALE, available_pixels / (_OVERVIEW_WIDTH_RADII * self.map_radius))

    def get_half_extents(self, scale: float) -> tuple[float, float]:
        """Return half the width and half the depth of the ground that the viewport shows at `scale`."""
        return self.width / 2 / scale, self.height / 2 / scale / GROUND_SCALE

    def world_to_screen(self, x: float, y: float, z: float = 0.0) -> tuple[float, float]:
        view_y = (y - self.y) * GROUND_SCALE + z * HEIGHT_SCALE
        return self.width / 2 + (x - self.x) * self.scale, self.height / 2 - view_y * self.scale

    def project_points(self, points: NDArray[np.float32]) -> NDArray[np.float32]:
        """Apply `world_to_screen` to an (n, 3) array."""
        matrix = PROJECTION * np.array((self.scale, -self.scale), np.float32)
        return points @ matrix + np.array(self.world_to_screen(0, 0), np.float32)

    def screen_to_ground(self, x: float, y: float) -> tuple[float, float]:
        offset_x = x - self.width / 2
        offset_y = self.height / 2 - y
        return self.x + offset_x / self.scale, self.y + offset_y / (self.scale * GROUND_SCALE)

    def resize(self, width: float, height: float) -> None:
        self.width = max(1.0, width)
        self.height = max(1.0, height)

    def set_scale(self, scale: float) -> None:
        self.scale = scale

    def set_instant(self, is_instant: bool) -> None:
        self.is_instant = is_instant

    def set_user_moved(self, has_user_moved: bool) -> None:
        self.has_user_moved = has_user_moved

    def jump_to(self, x: float, y: float, scale: float | None = None) -> None:
        self.stop_motion()
        self.x, self.y, self.scale = x, y, scale or self.scale

    def fly_to(
        self,
        x: float,
        y: float,
        scale: float | None = None,
        duration_seconds: float | None = None,
        *,
        delay_seconds: float = 0.0,
    ) -> None:
        """Animate to a pose. The default duration grows with the distance and the change of scale."""
        target = CameraPose(x, y, scale or self.scale)
        if self.is_instant:
            self.jump_to(*target)
            return
        self.stop_motion()
        duration_seconds = duration_seconds or self._compute_flight_seconds(target)
        self._flight = _Flight(self.pose, target, duration_seconds, elapsed_seconds=-delay_seconds)

    def redirect_flight(self, target: CameraPose, duration_seconds: float) -> None:
        """Change the target of a flight that has barely moved, keeping its end time. Else start a flight."""
        flight = self._flight
        if flight and flight.elapsed_seconds < _MAX_REDIRECTED_PROGRESS * flight.duration_seconds:
            flight.target = target
        else:
            self.fly_to(*target, duration_seconds)

    def finish_flight(self) -> None:
        self.jump_to(*self.target_pose)

    def track_point(self, x: float, y: float, dt: float) -> None:
        """Ease toward a moving ground position, or retarget the current flight to it."""
        if self._flight:
            self._flight.target = CameraPose(x, y, self._flight.target.scale)
            return
        is_close = math.hypot(x - self.x, y - self.y) * self.scale < _TRACKING_SNAP_PIXELS
        decay = 0.0 if self.is_instant or is_close else math.exp(-_TRACKING_DECAY_PER_SECOND * dt)
        self.x = x + (self.x - x) * decay
        self.y = y + (self.y - y) * decay

    def stop_motion(self) -> None:
        self._flight = None
        self._zoom = None
        self._glide_velocity = _ZERO_VELOCITY

    def pan_by(self, dx: float, dy: float) -> None:
        """Move the map by (dx, dy) pixels on the screen."""
        self._begin_user_move()
        self._glide_velocity = _ZERO_VELOCITY
        self._translate_map(dx, dy, self.scale)

    def start_glide(self, velocity_x: float, velocity_y: float) -> None:
        """Start an inertial pan. The velocity is in pixels per second."""
        self._begin_user_move()
        self._glide_velocity = _ZERO_VELOCITY if self.is_instant else (velocity_x, velocity_y)

    def zoom_by(self, factor: float, pivot: tuple[float, float] | None = None) -> None:
        """Zoom about the screen position `pivot`, by default the center of the viewport."""
        self._begin_user_move()
        scale = (self._zoom.target_scale if self._zoom else self.scale) * factor
        scale = min(max(MAX_SCALE, self.scale), max(self.whole_map_scale * _MIN_SCALE_RATIO, scale))
        self._zoom = _Zoom(scale, pivot or (self.width / 2, self.height / 2))

    def update(self, dt: float) -> None:
        if self._flight:
            self._update_flight(self._flight, dt)
        if self._zoom:
            self._update_zoom(self._zoom, dt)
        if self._glide_velocity != _ZERO_VELOCITY:
            self._update_glide(dt)

    def _begin_user_move(self) -> None:
        self._flight = None
        self.has_user_moved = True

    def _compute_flight_seconds(self, target: CameraPose) -> float:
        distance = math.hypot(target.x - self.x, target.y - self.y)
        viewport_count = distance * min(self.scale, target.scale) / self.width
        pan_seconds = _FLIGHT_SECONDS_PER_LOG_DISTANCE * math.log1p(viewport_count)
        zoom_seconds = _FLIGHT_SECONDS_PER_LOG_ZOOM * abs(math.log(target.scale / self.scale))
        return min(_MAX_FLIGHT_SECONDS, _MIN_FLIGHT_SECONDS + pan_seconds + zoom_seconds)

    def _update_flight(self, flight: _Flight, dt: float) -> None:
        flight.elapsed_seconds += dt
        progress = flight.elapsed_seconds / flight.duration_seconds
        if progress >= 1:
            self.finish_flight()
        else:
            pose = interpolate_pose(flight.start, flight.target, smootherstep(progress), self.width)
            self.x, self.y, self.scale = pose

    def _update_zoom(self, zoom: _Zoom, dt: float) -> None:
        pivot_x, pivot_y = zoom.pivot
        previous_scale = self.scale
        ground_pivot = self.screen_to_ground(pivot_x, pivot_y)
        decay = 0.0 if self.is_instant else math.exp(-_ZOOM_DECAY_PER_SECOND * dt)
        self.scale = zoom.target_scale * (self.scale / zoom.target_scale) ** decay
        if abs(self.scale / zoom.target_scale - 1) < _ZOOM_SNAP_RATIO:
            self.scale = zoom.target_scale
            self._zoom = None
        x, y = self.world_to_screen(*ground_pivot)
        self._translate_map(pivot_x - x, pivot_y - y, previous_scale)

    def _update_glide(self, dt: float) -> None:
        velocity_x, velocity_y = self._glide_velocity
        self._translate_map(velocity_x * dt, velocity_y * dt, self.scale)
        is_moving = math.hypot(velocity_x, velocity_y) > _MIN_GLIDE_PIXELS_PER_SECOND
        decay = math.exp(-_GLIDE_DECAY_PER_SECOND * dt) if is_moving else 0.0
        self._glide_velocity = velocity_x * decay, velocity_y * decay

    def _get_pan_radius(self, scale: float) -> float:
        """Return how far the camera may be from the map's center. It is less in a wider view."""
        zoom_out = min(self.whole_map_scale / scale, 1 / _MIN_SCALE_RATIO)
        return self.map_radius * (1 - _PAN_LIMIT_SHRINKAGE * zoom_out)

    def _translate_map(self, dx: float, dy: float, previous_scale: float) -> None:
        """A camera that a flight left beyond the limit does not jump, and moves no further out."""
        excess_ratio = max(1.0, math.hypot(self.x, self.y) / self._get_pan_radius(previous_scale))
        max_radius = excess_ratio * self._get_pan_radius(self.scale)
        x = self.x - dx / self.scale
        y = self.y + dy / (self.scale * GROUND_SCALE)
        clamp_factor = min(1.0, max_radius / max(1e-9, math.hypot(x, y)))
        self.x = x * clamp_factor
        self.y = y * clamp_factor
