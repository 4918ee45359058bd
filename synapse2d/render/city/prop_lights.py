"""Lights for the props that the player clicks. Their pastel colors belong to no event of the swarm."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from synapse2d.city.furniture import FURNITURE
from synapse2d.core.angles import GOLDEN_ANGLE_RADIANS
from synapse2d.core.color import Color, unpack_rgb
from synapse2d.core.projection import GROUND_SCALE, PROJECTION
from synapse2d.graphics.batch import FloatRows
from synapse2d.life.frame import Frame, PropEffect
from synapse2d.render.city.light_instances import (
    NO_LIGHTS,
    TICK_ENDPOINTS_SECONDS,
    Points,
    build_lights,
    compute_motion_axes,
)

_PARTICLE_COUNT = 48
_INDICES = np.arange(_PARTICLE_COUNT)
_ANGLES = _INDICES * GOLDEN_ANGLE_RADIANS
_VARIATIONS = _INDICES * 0.37 % 1
_DELAYS = _INDICES / _PARTICLE_COUNT  # as a fraction of the emission time
_FADE_IN_RATE, _FADE_OUT_RATE = 14, 3  # per lifetime
_PARTICLE_INTENSITY = 1.7
_RING_COUNT = 3
_RING_DELAY_FRACTION = 0.16  # of the effect's duration
_RING_LIFETIME_FRACTION = 0.55
_RING_START_RADIUS_UNITS = 0.3
_GLOW_RADIUS_UNITS = 1.8

# Takes each particle's progress and the source's height. Returns its angle, radius and height in world units.
type _Trajectory = Callable[[Points, float], tuple[Points, Points, Points]]


def _trace_spray(progress: Points, height: float) -> tuple[Points, Points, Points]:
    rise = (7 + 5 * _VARIATIONS) * progress * (1 - progress)
    return _ANGLES + 0 * progress, (0.8 + 1.7 * _VARIATIONS) * progress, height * (1 - progress) + rise


def _trace_helix(progress: Points, height: float) -> tuple[Points, Points, Points]:
    return _INDICES * np.pi + 9 * progress, 1.5 - 1.1 * progress, height * 0.4 + 4.2 * progress


def _trace_fireflies(progress: Points, height: float) -> tuple[Points, Points, Points]:
    angles = _ANGLES + 0.5 * np.sin(7 * progress + _INDICES)
    rise = (3 * _VARIATIONS[::-1] - 0.9) * progress + 0.2 * np.sin(11 * progress + _ANGLES)
    return angles, (0.8 + 2.4 * _VARIATIONS) * np.sqrt(progress), height + rise


class _Style(NamedTuple):
    color: Color
    source_height_fraction: float  # of the prop's height
    ring_radius_units: float
    trajectory: _Trajectory | None = None
    lifetime_fraction: float = 0.5  # of the effect's duration, for each particle
    half_length_units: float = 0.09
    radius_units: float = 0.09


_FIREFLY_STYLE = _Style(unpack_rgb(0xC8FF8A), 0.85, 0, _trace_fireflies, 0.85)
_STYLES = frozendict(
    fountain=_Style(unpack_rgb(0x7FB8FF), 0.85, 0, _trace_spray, 0.45, 0.2, 0.08),
    bell=_Style(unpack_rgb(0xE0D0FF), 0.7, 5.0),
    core=_Style(unpack_rgb(0xFFB8EC), 0.7, 2.6, _trace_helix, 0.55, 0.2, 0.11),
    lantern=_FIREFLY_STYLE,
    lamp=_FIREFLY_STYLE,
)


def build_prop_lights(frame: Frame, *, reduced_motion: bool) -> FloatRows:
    """With `reduced_motion`, a prop only glows."""
    rows = [NO_LIGHTS]
    for effect in frame.prop_effects:
        style = _STYLES[effect.prop.kind]
        progress = (frame.start + TICK_ENDPOINTS_SECONDS - effect.start) / (effect.end - effect.start)
        height = FURNITURE[effect.prop.kind].height * style.source_height_fraction
        source = np.array([(effect.prop.x, effect.prop.y, height)]) @ PROJECTION
        start_intensity, end_intensity = 0.6 * _compute_envelope(progress) * (1 - progress)
        radius = _GLOW_RADIUS_UNITS
        rows.append(
            build_lights(
                source,
                source,
                (radius, 0),
                radius,
                style.color,
                intensity=start_intensity,
                end_intensity=end_intensity,
            )
        )
        if style.ring_radius_units and not reduced_motion:
            rows.append(_build_rings(style, source, progress))
        if style.trajectory and not reduced_motion:
            rows.append(_build_particles(effect, style, style.trajectory, height, progress))
    return np.concatenate(rows)


def _compute_envelope(progress: Points) -> Points:
    return np.clip(np.minimum(progress * _FADE_IN_RATE, (1 - progress) * _FADE_OUT_RATE), 0, 1)


def _build_rings(style: _Style, source: Points, effect_progress: Points) -> FloatRows:
    delays = np.arange(_RING_COUNT) * _RING_DELAY_FRACTION
    progress = np.clip((effect_progress - delays) / _RING_LIFETIME_FRACTION, 0, 1)
    start_radii, end_radii = _RING_START_RADIUS_UNITS + style.ring_radius_units * progress * (2 - progress)
    start_intensity, end_intensity = _compute_envelope(progress) * (1 - progress)
    centers = source.repeat(_RING_COUNT, 0)
    return build_lights(
        centers,
        centers,
        start_radii[:, None] * (1, 0),
        start_radii * GROUND_SCALE,
        style.color,
        intensity=start_intensity,
        end_intensity=end_intensity,
        growth=end_radii / start_radii - 1,
        ring_radius=0.88,
    )


def _build_particles(
    effect: PropEffect, style: _Style, trajectory: _Trajectory, source_height: float, effect_progress: Points
) -> FloatRows:
    delays = _DELAYS * (1 - style.lifetime_fraction)
    progress = np.clip((effect_progress - delays) / style.lifetime_fraction, 0, 1)
    angles, radii, heights = trajectory(progress, source_height)
    x, y = effect.prop.x + radii * np.cos(angles), effect.prop.y + radii * np.sin(angles)
    starts, ends = np.stack((x, y, heights), -1) @ PROJECTION
    start_intensity, end_intensity = _PARTICLE_INTENSITY * _compute_envelope(progress)
    return build_lights(
        starts,
        ends,
        compute_motion_axes(starts, ends, style.half_length_units),
        style.radius_units,
        style.color,
        intensity=start_intensity,
        end_intensity=end_intensity,
        min_radius_pixels=1.5,
    )
