"""Lights for real events: pulses along the axons, and bursts of sparks."""

from typing import NamedTuple

import numpy as np

from synapse2d.core.angles import GOLDEN_ANGLE_RADIANS
from synapse2d.core.easing import clamp
from synapse2d.core.projection import GROUND_SCALE, PROJECTION
from synapse2d.graphics.batch import FloatRows
from synapse2d.graphics.view_uniform import ViewBounds
from synapse2d.life.frame import TICK_SECONDS, Burst, Frame, Pulse
from synapse2d.render.city.light_instances import (
    NO_LIGHTS,
    TICK_ENDPOINTS_SECONDS,
    Points,
    build_lights,
    compute_motion_axes,
    interpolate_paths,
    resample_path,
)
from synapse2d.theme import WorldColors

_SIZE_FACTORS = frozendict(link=0.5, land=0.45)  # by pulse or burst kind; the default is 1

_PATH_SAMPLE_COUNT = 96
_PULSE_FADE_SECONDS = 0.25
_PULSE_CULLING_MARGIN_UNITS = 8
# The ellipses of one pulse. Columns: distance behind the head, half length and radius in units; intensity;
# minimum radius in pixels.
_PULSE_SEGMENTS = np.array(
    [
        (0.3, 2.6, 1.5, 0.3, 8),  # halo
        (0, 1.0, 0.38, 2.6, 3.2),  # head
        (1.0, 1.3, 0.22, 1.3, 2),  # tail
        (2.3, 1.4, 0.16, 0.8, 1.6),
        (3.7, 1.4, 0.12, 0.45, 1.2),
    ]
)

_BURST_CULLING_MARGIN_UNITS = 5
_BURST_FADE_IN_RATE = 12  # per burst duration
_RING_START_RADIUS_UNITS, _RING_EXPANSION_UNITS = 0.4, 2.4
_RING_MIN_PIXELS_PER_UNIT = 2.5
_RING_RADIUS_FRACTION = 0.86
_BEAM_CENTER_HEIGHT_UNITS, _BEAM_HALF_HEIGHT_UNITS, _BEAM_RADIUS_UNITS = 1.4, 2.6, 0.8
_BEAM_BRIGHTNESS = 0.6

_SPARK_COUNT = 14
_SPARK_INDICES = np.arange(_SPARK_COUNT)
_SPARK_ANGLES = _SPARK_INDICES * GOLDEN_ANGLE_RADIANS
_SPARK_SPEEDS = 0.8 + _SPARK_INDICES * 0.37 % 1
_SPARK_OFFSETS = (
    np.stack((np.cos(_SPARK_ANGLES), np.sin(_SPARK_ANGLES) * GROUND_SCALE), 1) * _SPARK_SPEEDS[:, None]
)
_SPARK_RISE_UNITS = 1.4 + 2.2 * (_SPARK_INDICES * 0.618 % 1)
_SPARK_RANGE_UNITS = 1.3
_SPARK_FALL_FRACTION = 0.45  # of its rise
_SPARK_INTENSITY = 2.2
_SPARK_HALF_LENGTH_UNITS, _SPARK_RADIUS_UNITS = 0.16, 0.08


class _ActivePulse(NamedTuple):
    pulse: Pulse
    samples: Points  # of its path, on the view plane
    length: float


class EventLights:
    def __init__(self, colors: WorldColors) -> None:
        self._colors_by_kind = {
            "job": colors.cyan,
            "review": colors.violet,
            "accepted": colors.gold,
            "rejected": colors.red,
            "link": colors.presence["working"],
            "materialize": colors.white,
            "arrive": colors.presence["working"],
            "land": colors.cyan,
        }
        self._active_pulses: dict[tuple[int, float], _ActivePulse] = {}

    def build_pulses(self, frame: Frame, bounds: ViewBounds, speed_factor: float) -> FloatRows:
        """With a `speed_factor` below 1, a pulse remains active after it has left `frame.pulses`."""
        self._update_active_pulses(frame, speed_factor)
        visible_pulses = [
            active
            for active in self._active_pulses.values()
            if _is_pulse_visible(active, frame.start, bounds, speed_factor)
        ]
        if not visible_pulses:
            return NO_LIGHTS
        paths = np.array([active.samples for active in visible_pulses])
        table = np.array(
            [
                (pulse.start, _get_end_time(pulse, speed_factor), length, *self._get_style(pulse.kind))
                for pulse, _, length in visible_pulses
            ]
        ).repeat(len(_PULSE_SEGMENTS), 0)
        start_times, end_times, lengths, sizes = table[:, :4].T
        colors = table[:, 4:]
        lags, half_lengths, radii, intensities, min_radii = (
            np.tile(_PULSE_SEGMENTS, (len(paths), 1)).T * sizes
        )
        durations = end_times - start_times
        head_progress = (frame.start + TICK_ENDPOINTS_SECONDS - start_times) / durations
        progress = head_progress - lags / lengths
        starts, ends = interpolate_paths(paths, np.arange(len(paths)).repeat(len(_PULSE_SEGMENTS)), progress)
        envelope = np.clip(np.minimum(progress, 1 - head_progress) * durations / _PULSE_FADE_SECONDS, 0, 1)
        start_intensity, end_intensity = envelope * intensities
        return build_lights(
            starts,
            ends,
            compute_motion_axes(starts, ends, half_lengths),
            radii,
            colors,
            intensity=start_intensity,
            end_intensity=end_intensity,
            min_radius_pixels=min_radii,
            shadow_opacity=1,
        )

    def build_bursts(self, frame: Frame, bounds: ViewBounds) -> tuple[FloatRows, FloatRows]:
        """Return the rings on the floor, and the beams and sparks above it."""
        visible_bursts = find_visible_bursts(frame, bounds)
        if not visible_bursts:
            return NO_LIGHTS, NO_LIGHTS
        table = np.array(
            [
                (burst.x, burst.y * GROUND_SCALE, burst.start, burst.end, *self._get_style(burst.kind))
                for burst in visible_bursts
            ]
        )
        positions, colors = table[:, :2], table[:, 5:]
        start_times, end_times, sizes = table[:, 2:5].T
        progress = np.clip(
            (frame.start + TICK_ENDPOINTS_SECONDS - start_times) / (end_times - start_times), 0, 1
        )
        bursts = _BurstArrays(
            positions=positions,
            sizes=sizes,
            colors=colors,
            progress=progress,
            expansion=1 - (1 - progress) ** 2,
            intensities=np.minimum(1, progress * _BURST_FADE_IN_RATE) * (1 - progress),
        )
        return _build_rings(bursts), np.concatenate((_build_beams(bursts), _build_sparks(bursts)))

    def _get_style(self, kind: str) -> tuple[float, float, float, float]:
        """Return the size factor, then the color."""
        return _SIZE_FACTORS.get(kind, 1), *self._colors_by_kind[kind]

    def _update_active_pulses(self, frame: Frame, speed_factor: float) -> None:
        previous_pulses = self._active_pulses
        self._active_pulses = {
            key: active
            for key, active in previous_pulses.items()
            if active.pulse.start <= frame.start < _get_end_time(active.pulse, speed_factor)
        }
        for pulse in frame.pulses:
            # The entry references the path, so its id is not reused.
            key = id(pulse.path), round(pulse.start, 3)
            self._active_pulses[key] = previous_pulses.get(key) or _ActivePulse(
                pulse, *resample_path(pulse.path @ PROJECTION, _PATH_SAMPLE_COUNT)
            )


def find_visible_bursts(frame: Frame, bounds: ViewBounds) -> list[Burst]:
    return [
        burst
        for burst in frame.bursts
        if bounds.contains_point(burst.x, burst.y * GROUND_SCALE, _BURST_CULLING_MARGIN_UNITS)
    ]


def _is_pulse_visible(active: _ActivePulse, time: float, bounds: ViewBounds, speed_factor: float) -> bool:
    pulse, samples, length = active
    duration = _get_end_time(pulse, speed_factor) - pulse.start
    x, y = samples[round(clamp((time - pulse.start) / duration) * (_PATH_SAMPLE_COUNT - 1))].tolist()
    tick_distance = length * TICK_SECONDS / duration
    return bounds.contains_point(x, y, _PULSE_CULLING_MARGIN_UNITS + tick_distance)


def _get_end_time(pulse: Pulse, speed_factor: float) -> float:
    return pulse.start + (pulse.end - pulse.start) / speed_factor


class _BurstArrays(NamedTuple):
    """The last three fields have the shape (2, n): the values at the start and at the end of the tick."""

    positions: Points
    sizes: Points
    colors: Points
    progress: Points
    expansion: Points
    intensities: Points


def _build_rings(bursts: _BurstArrays) -> FloatRows:
    start_radii, end_radii = (
        _RING_START_RADIUS_UNITS + _RING_EXPANSION_UNITS * bursts.expansion
    ) * bursts.sizes
    start_intensity, end_intensity = bursts.intensities
    return build_lights(
        bursts.positions,
        bursts.positions,
        start_radii[:, None] * (1, 0),
        start_radii * GROUND_SCALE,
        bursts.colors,
        intensity=start_intensity,
        end_intensity=end_intensity,
        min_radius_pixels=_RING_MIN_PIXELS_PER_UNIT * start_radii,
        growth=end_radii / start_radii - 1,
        ring_radius=_RING_RADIUS_FRACTION,
    )


def _build_beams(bursts: _BurstArrays) -> FloatRows:
    centers = bursts.positions + np.outer(bursts.sizes, (0, _BEAM_CENTER_HEIGHT_UNITS))
    start_intensity, end_intensity = bursts.intensities
    return build_lights(
        centers,
        centers,
        np.outer(bursts.sizes, (0, _BEAM_HALF_HEIGHT_UNITS)),
        bursts.sizes * _BEAM_RADIUS_UNITS,
        bursts.colors * _BEAM_BRIGHTNESS,
        intensity=start_intensity,
        end_intensity=end_intensity,
    )


def _build_sparks(bursts: _BurstArrays) -> FloatRows:
    distances = _SPARK_RANGE_UNITS * bursts.expansion * bursts.sizes
    heights = (bursts.expansion - _SPARK_FALL_FRACTION * bursts.progress**2) * bursts.sizes
    positions = _SPARK_OFFSETS * distances[..., None, None] + bursts.positions[:, None]
    positions[..., 1] += _SPARK_RISE_UNITS * heights[..., None]
    starts, ends = positions.reshape(2, -1, 2)
    start_intensity, end_intensity = _SPARK_INTENSITY * bursts.intensities.repeat(_SPARK_COUNT, 1)
    return build_lights(
        starts,
        ends,
        compute_motion_axes(starts, ends, _SPARK_HALF_LENGTH_UNITS),
        _SPARK_RADIUS_UNITS,
        bursts.colors.repeat(_SPARK_COUNT, 0),
        intensity=start_intensity,
        end_intensity=end_intensity,
    )
