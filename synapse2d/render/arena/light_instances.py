"""The instance rows for arena_light.glsl. They are pure functions of the match state and the time."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from synapse2d.arena import MatchEvent
from synapse2d.arena.playfield import (
    BLOOM_RADIUS,
    PELLET_VALUE,
    Food,
    Playfield,
    Vectors,
    normalize_vectors,
)
from synapse2d.core.angles import GOLDEN_ANGLE_RADIANS
from synapse2d.graphics.batch import FloatRows, stack_columns
from synapse2d.render.arena.body_render_data import BodyRenderData
from synapse2d.theme import WorldColors

_EVENT_EFFECT_SECONDS = 0.9
_CATCH_SPARK_COUNT = 16
_FIRE_SPARK_COUNT = 56
_FOOD_GROWTH_PER_SECOND = 4
_PELLET_SIZE_RATIO = 1.5
_SHIMMER_RADIANS_PER_SECOND = 2.2
_SHIELD_RADIUS_RATIO = 1.45
_CHASE_DOT_COUNT = 16
_CHASE_DOT_SPACING = 17
_CHASE_DOTS_PER_SECOND = 2.5
_CHASE_FADE_DISTANCE = 30
_BORDER_PULSE_COUNT = 3
_BORDER_PULSE_SPEED = 260  # playfield pixels per second
_BORDER_PULSE_COLOR = 1.0, 0.7, 0.9
_TRAIL_LIGHT_COUNT = 14
_TRAIL_LIGHT_SPACING = 7
_FOUNTAIN_PERIOD_SECONDS = 2.2
_SPARK_INDICES = np.arange(96)
# A low-discrepancy sequence of offsets in the unit disk.
_SPARK_OFFSETS = np.exp(1j * GOLDEN_ANGLE_RADIANS * _SPARK_INDICES) * (
    0.45 + 0.55 * (_SPARK_INDICES * 0.7549 % 1)
)


def build_match_lights(
    bodies: BodyRenderData, time: float, colors: WorldColors, *, reduced_motion: bool
) -> FloatRows:
    match = bodies.match
    rows = [
        _build_food_lights(match.food, time, colors, reduced_motion),
        _build_player_halos(bodies),
        _build_shields(bodies),
        _build_chase_lines(bodies, time, reduced_motion),
    ]
    if not reduced_motion:
        rows.append(_build_border_pulses(match.playfield, time))
    for event in match.get_events_since(time - _EVENT_EFFECT_SECONDS):
        if event.kind != "spawn":
            progress = max(0.0, time - event.time) / _EVENT_EFFECT_SECONDS
            rows += _build_event_lights(bodies, event, progress, colors, reduced_motion)
    return np.concatenate(rows)


def build_fountain_lights(center: complex, radius: float, time: float, colors: WorldColors) -> FloatRows:
    """Return the sparks around the winner, whose body has `center` and `radius`."""
    progress = (time / _FOUNTAIN_PERIOD_SECONDS + _SPARK_INDICES * 0.4142) % 1
    offsets = _SPARK_OFFSETS * (1 - (1 - progress) ** 2)
    positions = center + radius * (3.6 * offsets.real + 1j * (1.45 * offsets.imag - 0.3 * progress))
    palette = np.array(
        [
            colors.gold,
            colors.cyan,
            colors.rooms["arcade"],
            colors.gold,
            colors.violet,
            colors.rooms["classroom"],
        ]
    )
    spark_colors = palette[_SPARK_INDICES % len(palette)] * (1.3 - 1.3 * progress**2)[:, None]
    return _build_lights(
        positions, spark_colors, core_radius=0.045 * radius * (1 - 0.6 * progress), halo_radius=0.17 * radius
    )


def _build_lights(
    positions: ArrayLike,
    colors: ArrayLike,
    *,
    ring_radius: ArrayLike = 0,
    core_radius: ArrayLike = 0,
    halo_radius: ArrayLike,
) -> FloatRows:
    return stack_columns(
        np.size(positions),
        np.asarray(positions, complex),
        ring_radius,
        halo_radius,
        np.atleast_2d(colors),
        core_radius,
    )


def _build_food_lights(food: Food, time: float, colors: WorldColors, reduced_motion: bool) -> FloatRows:
    indices = np.flatnonzero(food.spawn_time <= time)
    is_pellet = food.value[indices] == PELLET_VALUE
    growth = np.minimum(1, 0.1 + (time - food.spawn_time[indices]) * _FOOD_GROWTH_PER_SECOND)
    size = growth * np.where(is_pellet, _PELLET_SIZE_RATIO, 1.0)
    palette = np.array([colors.cyan, colors.cyan, colors.violet, colors.rooms["junction"]])
    food_colors = np.where(is_pellet[:, None], colors.gold, palette[indices % len(palette)])
    shimmer_amplitude = 0 if reduced_motion else 0.15
    brightness = 0.85 + shimmer_amplitude * np.sin(_SHIMMER_RADIANS_PER_SECOND * time + indices)
    return _build_lights(
        food.position[indices],
        food_colors * brightness[:, None],
        core_radius=3.4 * size,
        halo_radius=18 * size,
    )


def _build_player_halos(bodies: BodyRenderData) -> FloatRows:
    mask = bodies.match.is_alive & ~bodies.is_bot
    radius = bodies.match.radius[mask]
    return _build_lights(
        bodies.position[mask],
        0.85 * bodies.colors[mask],
        ring_radius=0.9 * radius,
        halo_radius=32 + 0.3 * radius,
    )


def _build_shields(bodies: BodyRenderData) -> FloatRows:
    mask = bodies.match.is_alive & ~bodies.match.is_vulnerable
    ring_radius = _SHIELD_RADIUS_RATIO * bodies.match.radius[mask]
    return _build_lights(
        bodies.position[mask],
        0.3 * bodies.colors[mask],
        ring_radius=ring_radius,
        core_radius=0.9,
        halo_radius=9,
    )


def _build_chase_lines(bodies: BodyRenderData, time: float, reduced_motion: bool) -> FloatRows:
    """Return a dotted line from each chasing player to its target."""
    match = bodies.match
    chasers = np.flatnonzero(match.is_chasing & (match.target_index >= 0) & ~bodies.is_bot)
    targets = match.target_index[chasers]
    offsets = bodies.position[targets] - bodies.position[chasers]
    phase = 0.5 if reduced_motion else _CHASE_DOTS_PER_SECOND * time % 1
    distances = match.radius[chasers, None] + _CHASE_DOT_SPACING * (np.arange(_CHASE_DOT_COUNT) + phase)
    remaining = (np.abs(offsets) - match.radius[targets])[:, None] - distances
    lines, dots = np.nonzero(remaining > 0)
    positions = bodies.position[chasers][lines] + normalize_vectors(offsets)[lines] * distances[lines, dots]
    intensity = np.minimum(1, remaining[lines, dots] / _CHASE_FADE_DISTANCE) * (0.7 - 0.035 * dots)
    return _build_lights(
        positions, bodies.colors[chasers][lines] * intensity[:, None], core_radius=2.0, halo_radius=5
    )


@cache
def _sample_border(playfield: Playfield) -> tuple[Vectors, NDArray[np.float64]]:
    """Return points on the playfield's border and their cumulative arc lengths."""
    points = playfield.compute_outline(points_per_corner=24)
    return points, np.abs(points - np.roll(points, 1)).cumsum()


def _build_border_pulses(playfield: Playfield, time: float) -> FloatRows:
    points, arc_lengths = _sample_border(playfield)
    perimeter = arc_lengths[-1]
    pulse_indices = np.arange(_BORDER_PULSE_COUNT).repeat(_TRAIL_LIGHT_COUNT)
    trail_indices = np.tile(np.arange(_TRAIL_LIGHT_COUNT), _BORDER_PULSE_COUNT)
    head_distances = _BORDER_PULSE_SPEED * time + perimeter / _BORDER_PULSE_COUNT * pulse_indices
    positions = np.interp(
        head_distances - _TRAIL_LIGHT_SPACING * trail_indices, arc_lengths, points, period=perimeter
    )
    intensity = 0.6 * (1 - trail_indices / _TRAIL_LIGHT_COUNT) ** 2
    return _build_lights(positions, np.outer(intensity, _BORDER_PULSE_COLOR), halo_radius=24)


def _build_event_lights(
    bodies: BodyRenderData, event: MatchEvent, progress: float, colors: WorldColors, reduced_motion: bool
) -> list[FloatRows]:
    """Return an expanding ring and, without `reduced_motion`, sparks."""
    if event.kind == "catch":
        color, max_radius, spark_count = (
            bodies.colors[event.victim_index],
            45 + 1.6 * event.radius,
            _CATCH_SPARK_COUNT,
        )
    elif event.kind == "fire":
        color, max_radius, spark_count = (
            bodies.colors[event.body_index],
            1.7 * BLOOM_RADIUS,
            _FIRE_SPARK_COUNT,
        )
    else:
        color, max_radius, spark_count = np.array(colors.gold), BLOOM_RADIUS, 0
    expansion = 0.6 if reduced_motion else 1 - 0.8 * (1 - progress) ** 3
    intensity = (1 - progress) ** 2 * (0.5 if reduced_motion else 1.2)
    ring = _build_lights(
        [event.position],
        color * intensity,
        ring_radius=max_radius * expansion,
        core_radius=0.6 + 2.4 * intensity,
        halo_radius=22,
    )
    if reduced_motion:
        return [ring]
    rotation = np.exp(7j * event.time)
    positions = event.position + _SPARK_OFFSETS[:spark_count] * (1.5 * max_radius * expansion * rotation)
    return [
        ring,
        _build_lights(
            positions, color * (1.5 - 1.5 * progress), core_radius=4.5 * (1 - progress), halo_radius=13
        ),
    ]
