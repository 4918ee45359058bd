"""Decorative lights: idle signals on the axons, the weather's motes, and embers."""

import numpy as np
from numpy.typing import NDArray

from synapse2d.city.model import City
from synapse2d.core.periodic import quantize_rate_to_period
from synapse2d.core.projection import GROUND_SCALE
from synapse2d.graphics.batch import FloatRows
from synapse2d.graphics.view_uniform import ViewBounds
from synapse2d.render.city.atmosphere import Atmosphere
from synapse2d.render.city.light_instances import (
    NO_LIGHTS,
    TICK_ENDPOINTS_SECONDS,
    build_lights,
    compute_motion_axes,
    interpolate_paths,
    resample_path,
)
from synapse2d.render.city.tick_prefetcher import Times

_COLOR = (0.42, 0.72, 1.0)  # desaturated, to distinguish these lights from real events

_PATH_SAMPLE_COUNT = 16
_SIGNAL_SPEED_UNITS_PER_SECOND = 7.0
_SIGNAL_DUTY_CYCLE = 0.45
_SIGNAL_RATE_FACTOR_RANGE = 0.8, 1.2
_MIN_SIGNAL_PATH_UNITS = 8.0  # limits the signal rate of short axons
_SIGNAL_HALF_LENGTH_UNITS = 0.9
_SIGNAL_RADIUS_UNITS = 0.13
_SIGNAL_MIN_RADIUS_PIXELS = 1.1
_SIGNAL_INTENSITY = 0.6

_MAX_MOTE_COUNT = 5000
_MOTE_AREA_MAP_RADII = 1.1
_MOTE_CULLING_MARGIN_UNITS = 7
_MOTE_MIN_RATE_HZ, _MOTE_RATE_SPREAD_HZ = 0.05, 0.05
_MOTE_MIN_RADIUS_UNITS, _MOTE_RADIUS_SPREAD_UNITS = 0.07, 0.2
_MOTE_SWAY_RADIANS = 6  # the phase change over a lifetime
_MOTE_FULL_INTENSITY_RADIUS_UNITS = 0.06  # larger motes are out of focus, and proportionally fainter

_EMBER_COLOR = (1.0, 0.6, 0.2)
_EMBER_PHASES = np.arange(12) / 12
_EMBER_RATE_HZ = 0.3
_EMBER_TRAVEL_UNITS = np.stack((0.6 + 1.3 * np.sin(29 * _EMBER_PHASES), 4 + np.cos(47 * _EMBER_PHASES)), 1)
_EMBER_RADIUS_UNITS = 0.14
_EMBER_INTENSITY = 2.0


def build_embers(
    times: Times, chimney_positions: list[list[float]], period_seconds: float | None
) -> FloatRows:
    """Return, for each of `times`, the embers that rise from `chimney_positions` on the view plane."""
    rate_hz = quantize_rate_to_period(_EMBER_RATE_HZ, period_seconds)
    phases = (_EMBER_PHASES + rate_hz * times[:, None]) % 1
    progress = np.minimum(1, phases + rate_hz * TICK_ENDPOINTS_SECONDS[..., None])
    progress = progress[:, :, None].repeat(len(chimney_positions), 2)  # endpoint, time, chimney, ember
    offsets = _EMBER_TRAVEL_UNITS * progress[..., None] ** (2, 1)
    starts, ends = (np.array(chimney_positions)[:, None] + offsets).reshape(2, -1, 2)
    start_intensity, end_intensity = _EMBER_INTENSITY * (1 - progress.reshape(2, -1))
    return build_lights(
        starts,
        ends,
        (_EMBER_RADIUS_UNITS, 0),
        _EMBER_RADIUS_UNITS,
        _EMBER_COLOR,
        intensity=start_intensity,
        end_intensity=end_intensity,
    )


class AmbientLights:
    def __init__(self, city: City) -> None:
        numpy_rng = np.random.default_rng(city.seed)
        inward_paths = []
        for axon in city.axons:
            start_layer, end_layer = (city.neurons[index].layer for index in axon.neuron_indices)
            inward_paths.append(axon.points if start_layer <= end_layer else axon.points[::-1])
        resampled = [resample_path(path, _PATH_SAMPLE_COUNT) for path in inward_paths]
        paths = [path for path, _ in resampled]
        lengths = [length for _, length in resampled]
        self._paths = np.reshape(paths, (-1, _PATH_SAMPLE_COUNT, 2)) * (1, GROUND_SCALE)
        self._path_midpoints = self._paths[:, _PATH_SAMPLE_COUNT // 2].astype(np.float32)
        self._path_culling_margin = max(lengths, default=0) / 2
        mean_speed = _SIGNAL_SPEED_UNITS_PER_SECOND * _SIGNAL_DUTY_CYCLE
        rate_factors = numpy_rng.uniform(*_SIGNAL_RATE_FACTOR_RANGE, len(paths))
        self._signal_rates_hz = mean_speed / np.maximum(lengths, _MIN_SIGNAL_PATH_UNITS) * rate_factors
        self._signal_phases = numpy_rng.random(len(paths))
        offsets = numpy_rng.uniform(-_MOTE_AREA_MAP_RADII, _MOTE_AREA_MAP_RADII, (_MAX_MOTE_COUNT, 2))
        self._mote_origins = (offsets * city.radius * (1, GROUND_SCALE)).astype(np.float32)
        self._mote_parameters = numpy_rng.random((_MAX_MOTE_COUNT, 3))  # phase, speed and size

    def build_signals(
        self, times: Times, bounds: ViewBounds, period_seconds: float | None, speed_factor: float
    ) -> FloatRows:
        """Return one light per axon for each of `times`. Between two signals, its intensity is 0."""
        indices = bounds.find_points_inside(self._path_midpoints, self._path_culling_margin)
        if not len(indices):
            return NO_LIGHTS
        indices, times = _pair_with_times(indices, times)
        rates_hz = quantize_rate_to_period(self._signal_rates_hz[indices] * speed_factor, period_seconds)
        phases = (self._signal_phases[indices] + rates_hz * times) % 1
        progress = (phases + rates_hz * TICK_ENDPOINTS_SECONDS) / _SIGNAL_DUTY_CYCLE
        starts, ends = interpolate_paths(self._paths, indices, progress)
        envelope = np.sin(np.pi * np.minimum(progress, 1)) ** 0.5 * (progress[0] < 1)
        start_intensity, end_intensity = envelope * _SIGNAL_INTENSITY
        return build_lights(
            starts,
            ends,
            compute_motion_axes(starts, ends, _SIGNAL_HALF_LENGTH_UNITS),
            _SIGNAL_RADIUS_UNITS,
            _COLOR,
            intensity=start_intensity,
            end_intensity=end_intensity,
            min_radius_pixels=_SIGNAL_MIN_RADIUS_PIXELS,
        )

    def build_motes(
        self,
        times: Times,
        bounds: ViewBounds,
        period_seconds: float | None,
        mote_count: int,
        intensity: float,
        atmosphere: Atmosphere,
    ) -> FloatRows:
        indices = bounds.find_points_inside(self._mote_origins[:mote_count], _MOTE_CULLING_MARGIN_UNITS)
        indices, times = _pair_with_times(indices, times)
        phases, speeds, sizes = self._mote_parameters[indices].T
        rates_hz = quantize_rate_to_period(_MOTE_MIN_RATE_HZ + _MOTE_RATE_SPREAD_HZ * speeds, period_seconds)
        progress = np.minimum(1, (phases + rates_hz * times) % 1 + rates_hz * TICK_ENDPOINTS_SECONDS)
        travel_x, travel_y, sway_amplitude = atmosphere.mote_motion
        sway = sway_amplitude * np.sin(_MOTE_SWAY_RADIANS * (progress + sizes))
        # A short loop shortens each lifetime, so the travel is shortened too, to keep the speed.
        travel = progress * _MOTE_MIN_RATE_HZ / rates_hz
        starts, ends = self._mote_origins[indices] + np.stack(
            (sway * _MOTE_MIN_RATE_HZ / rates_hz + travel_x * travel, travel_y * travel), -1
        )
        radii = _MOTE_MIN_RADIUS_UNITS + _MOTE_RADIUS_SPREAD_UNITS * sizes**5
        envelope = np.sin(np.pi * progress) ** 2
        start_intensity, end_intensity = envelope * intensity * _MOTE_FULL_INTENSITY_RADIUS_UNITS / radii
        axes = np.outer(radii, (1, 0))
        return build_lights(
            starts, ends, axes, radii, atmosphere.mote, intensity=start_intensity, end_intensity=end_intensity
        )


def _pair_with_times(indices: NDArray[np.intp], times: Times) -> tuple[NDArray[np.intp], Times]:
    """Return every combination of an index and a time, grouped by time."""
    return indices[None].repeat(len(times), 0).ravel(), times.repeat(len(indices))
