"""The shapes and materials that the buildings share."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from synapse2d.core.color import Color, mix_colors, unpack_rgb
from tools.art.props.materials import scale_color
from tools.art.solids import Array, Material, Solid, get_lengths, make_box, make_union, to_columns

LAMPLIGHT = unpack_rgb(0xFFC48C)
BRASS = Material((0.72, 0.5, 0.22), (0.08, 0.04, 0.0), gloss=0.7)
_STONE_GRAY = 0.5, 0.5, 0.66
_UPLIGHT_HEIGHT_UNITS = 3.0
_WALL_AMBIENT = 0.2  # the key light is nearly vertical, so walls would be much darker than roofs
_COURSE_HEIGHT_UNITS = 0.34
_MIN_LATHE_STEP_FACTOR = 0.55  # a sloped profile overestimates the distance


def make_stone_material(color: Color, brightness: float = 0.62, *, uplight: float = 0.16) -> Material:
    """Return coursed stone of the hue of `color`, which the floor lights from below."""
    albedo = to_columns(scale_color(mix_colors(_STONE_GRAY, color, 0.5), brightness))

    def get_albedo(points: Array) -> Array:
        return albedo * (1 - np.float32(0.12) * (points[2] / _COURSE_HEIGHT_UNITS % 1 < 0.1))

    def get_emission(points: Array) -> Array:
        falloff = np.clip(1 - points[2] / _UPLIGHT_HEIGHT_UNITS, 0, 1) ** 2
        return albedo * _WALL_AMBIENT + to_columns(color) ** 2 * uplight * falloff

    return Material(get_albedo, get_emission, gloss=0.05)


def make_trim_material(color: Color, brightness: float = 0.72) -> Material:
    return Material(scale_color(mix_colors(color, (0.9, 0.88, 1.0), 0.55), brightness), gloss=0.08)


def make_ribbed_material(color: Color, rib_count: int) -> Material:
    """Return a roof material with lighter ribs that radiate from the z axis."""

    def get_albedo(points: Array) -> Array:
        is_rib = np.cos(rib_count * np.arctan2(points[1], points[0])) > 0.88
        return to_columns(color) * (1 + np.float32(0.5) * is_rib)

    return Material(get_albedo, scale_color(color, 0.08), gloss=0.3)


def make_lathe(profile: Sequence[tuple[float, float]], material: Material) -> Solid:
    """Revolve `profile`, a list of (height, radius) in ascending order, about the z axis."""
    heights, radii = np.array(profile, np.float32).T
    bottom, top, width = heights[0], heights[-1], 2 * radii.max()
    max_slope = float(np.abs(np.diff(radii) / np.diff(heights)).max())
    step_factor = max(_MIN_LATHE_STEP_FACTOR, (1 + max_slope**2) ** -0.5)

    def get_distance(points: Array) -> Array:
        radial = get_lengths(points[:2]) - np.interp(points[2], heights, radii).astype(np.float32)
        return np.maximum(radial * step_factor, np.maximum(bottom - points[2], points[2] - top))

    bounds = make_box((0, 0, float(bottom + top) / 2), (width, width, top - bottom), material)
    return replace(bounds, distance=get_distance)


def make_onion_dome(bottom: float, radius: float, height: float, material: Material) -> Solid:
    progress = np.linspace(0, 1, 80)
    radii = radius * (np.cos(np.pi * np.abs(progress - 0.2) ** 0.95 / 0.81) + 1.03) / 2.03
    return make_lathe(list(zip(bottom + height * progress, radii, strict=True)), material)


def make_roof(
    bottom: float, size: tuple[float, float, float], material: Material, *, is_hipped: bool
) -> Solid:
    """Return a pyramid or, without `is_hipped`, a gable whose ridge is parallel to x."""
    _, width, height = size
    bounds = make_box((0, 0, bottom + height / 2), size, material)
    slope = 2 * height / width

    def get_distance(points: Array) -> Array:
        run = np.abs(points[:2]).max(0) if is_hipped else np.abs(points[1])
        return np.maximum(bounds.distance(points), (points[2] - bottom - height + slope * run) / (1 + slope))

    return replace(bounds, distance=get_distance)


def make_archway(
    x: float, bottom: float, width: float, height: float, depth: float, material: Material
) -> Solid:
    """Return a round-headed slab that faces +x."""
    bounds = make_box((x, 0, bottom + height / 2), (depth, width, height), material)

    def get_distance(points: Array) -> Array:
        rise = np.maximum(points[2] - (bottom + height - width / 2), 0)
        return np.maximum(bounds.distance(points), np.hypot(points[1], rise) - width / 2)

    return replace(bounds, distance=get_distance)


def build_window(
    x: float,
    bottom: float,
    width: float,
    height: float,
    color: Color,
    trim: Material,
    *,
    strength: float = 0.85,
) -> Solid:
    """Build a lit, arched window with glazing bars and a frame, on a wall at `x`."""

    def get_emission(points: Array) -> Array:
        rise = (points[2] - bottom) / height
        is_bar = (np.abs(points[1]) < 0.018) | (np.abs(points[2] - bottom - height + width / 2) < 0.018)
        return (
            to_columns(color) ** (1 + 0.9 * np.abs(rise))
            * strength
            * (1 - 0.3 * rise)
            * (1 - np.float32(0.8) * is_bar)
        )

    glass = Material((0.03, 0.03, 0.06), get_emission, gloss=0.0)
    frame = make_archway(x, bottom - 0.05, width + 0.16, height + 0.13, 0.2, trim)
    return make_union(
        frame.subtract(make_archway(x, bottom, width, height, 1, trim)),
        make_archway(x, bottom, width, height, 0.06, glass),
    )


def make_block(bottom: float, top: float, length: float, width: float, material: Material) -> Solid:
    return make_box((0, 0, (bottom + top) / 2), (length, width, top - bottom), material, bevel=0.025)
