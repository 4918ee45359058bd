"""The colors, materials and edge-lit shapes that all furniture shares."""

import numpy as np
from numpy.typing import ArrayLike

from synapse2d.core.color import Color, mix_colors
from synapse2d.theme import DEFAULT_THEME
from tools.art.solids import (
    Array,
    Material,
    Solid,
    get_lengths,
    make_box,
    make_cylinder,
    make_union,
    to_columns,
)

COLORS = DEFAULT_THEME.world
SLATE = (0.15, 0.18, 0.29)
DARK = Material((0.055, 0.065, 0.11), gloss=0.25)
STEEL = Material((0.33, 0.39, 0.54), gloss=0.5)
TIMBER = Material((0.46, 0.29, 0.2), gloss=0.1)


def scale_color(color: Color, brightness: float) -> Color:
    return mix_colors((0, 0, 0), color, brightness)


def lighten_color(color: Color, fraction: float = 0.5) -> Color:
    return mix_colors(color, COLORS.white, fraction)


def make_casing_material(color: Color, tint: float = 0.12) -> Material:
    return Material(mix_colors(SLATE, color, tint), gloss=0.22)


def make_cloth_material(color: Color, brightness: float = 0.55) -> Material:
    return Material(scale_color(color, brightness), scale_color(color, 0.04), gloss=0.04)


def make_neon_material(color: Color, strength: float = 0.9) -> Material:
    return Material(scale_color(color, 0.1), scale_color(color, strength), gloss=0.0)


def build_edge_lit_box(
    center: ArrayLike,
    size: ArrayLike,
    material: Material,
    color: Color,
    *,
    lit_axis: int = 2,
    bevel: float = 0.025,
) -> Solid:
    """Build a box with emissive edges on the front (`lit_axis` 0), both sides (1) or the top (2)."""
    origin = to_columns(center)
    half_size = to_columns(size) / 2

    def is_on_edge(points: Array) -> Array:
        offset = points - origin
        inset = half_size - np.abs(offset)
        depth = inset[1] if lit_axis == 1 else (half_size - offset)[lit_axis]
        return (depth < 0.02) & (np.delete(inset, lit_axis, 0).min(0) < 0.008 + bevel * 0.75)

    return make_box(center, size, material, bevel=bevel).apply_material(make_neon_material(color), is_on_edge)


def build_rim_lit_cylinder(
    bottom: float, top: float, radius: float, material: Material, color: Color
) -> Solid:
    """Build a vertical cylinder with an emissive top rim."""
    solid = make_cylinder((0, 0, (bottom + top) / 2), radius, top - bottom, material, bevel=0.02)
    return solid.apply_material(
        make_neon_material(color),
        lambda points: (points[2] > top - 0.018) & (get_lengths(points[:2]) > radius - 0.032),
    )


def repeat_radially(solid: Solid, count: int, start_degrees: float = 0.0) -> Solid:
    """Return `count` copies of `solid`, evenly spaced about the z axis."""
    return make_union(*(solid.rotate(z=start_degrees + 360 * index / count) for index in range(count)))
