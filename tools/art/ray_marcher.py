"""An orthographic ray marcher. Each part of a union is marched separately, within its bounding box."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from synapse2d.city.model import DIRECTION_COUNT, TOWARD_VIEWER
from tools.art.solids import (
    ALBEDO,
    EMISSION,
    GLOSS,
    SURFACE_ROW_COUNT,
    Array,
    Field,
    Solid,
    build_rotation_matrix,
    get_lengths,
    to_columns,
)
from tools.art.sprite_image import SpriteImage, blur_pixels, downsample_pixels

ISOMETRIC_ELEVATION_DEGREES = 30.0
_DEGREES_PER_DIRECTION = 360 / DIRECTION_COUNT

_MAX_STEP_COUNT = 64
_HIT_TOLERANCE_SAMPLES = 0.15
_TOLERANCE_GROWTH_STEPS = 8  # the tolerance grows with the step count, so that grazing rays terminate
_EPSILON = 1e-6
_NORMAL_OFFSET_UNITS = 0.002
_TETRAHEDRON = np.array([[1, -1, -1], [-1, -1, 1], [-1, 1, -1], [1, 1, 1]], np.float32)

_NEAR_PROBE_FRACTION = 0.35  # of Lighting.occlusion_radius
_DIFFUSE_WRAP = 0.25
_DIFFUSE_EXPONENT = 1.4
_SPECULAR_EXPONENT = 28
_RIM_EXPONENT = 2.5
_RIM_UPWARD_BIAS = 0.25
_FRESNEL_GAIN = 2.5
_MARGIN_PIXELS = 2
_GLOW_MARGIN_SIGMAS = 3

# The channels of the frame buffer.
_RGB = slice(0, 3)
_ALPHA = 3
_RGBA = slice(0, 4)
_GLOW = slice(4, 7)
_CHANNEL_COUNT = 7

type RayIndices = NDArray[np.intp]


@dataclass(frozen=True)
class Lighting:
    """Directions point to the light, as right, up and toward the viewer.

    They are close to the center plane, so that mirrored images look consistent.
    """

    key_intensity: float = 0.72
    key_direction: Sequence[float] = (-0.25, 0.85, 0.5)
    fill_intensity: float = 0.18
    fill_direction: Sequence[float] = (0.6, -0.1, 0.8)
    ambient_intensity: float = 0.26
    rim_color: Sequence[float] = (0.10, 0.16, 0.24)
    specular_color: Sequence[float] = (1.0, 1.0, 1.0)
    occlusion_strength: float = 0.75
    occlusion_radius: float = 0.14  # world units
    glow_strength: float = 0.55
    glow_radius: float = 0.04  # world units


def get_view_axes(direction: float, elevation: float = ISOMETRIC_ELEVATION_DEGREES) -> Array:
    """Return the model-to-view rotation: its rows are right, up and toward the viewer, in model space."""
    sine, cosine = np.sin(np.radians(elevation)), np.cos(np.radians(elevation))
    camera = np.array([[1, 0, 0], [0, sine, cosine], [0, -cosine, sine]], np.float32)
    return camera @ build_rotation_matrix(z=_DEGREES_PER_DIRECTION * direction)


@dataclass(frozen=True)
class _RayGrid:
    axes: Array
    left: int  # in samples from the origin
    top: int
    width: int
    height: int
    samples_per_unit: float

    def get_origins(self, indices: RayIndices) -> Array:
        rows, columns = np.divmod(indices, self.width)
        view_positions = np.array([self.left + columns + 0.5, self.top - rows - 0.5], np.float32)
        return self.axes[:2].T @ (view_positions / self.samples_per_unit)

    def get_points(self, indices: RayIndices, depths: Array) -> Array:
        return self.get_origins(indices) - to_columns(self.axes[2]) * depths

    def cast_rays(self, part: Solid, depth_buffer: Array) -> tuple[RayIndices, Array]:
        """Return the rays that hit `part` in front of `depth_buffer`, and the depth of each hit."""
        indices = self._select_rays(part)
        origins = self.get_origins(indices)
        direction = -to_columns(self.axes[2])
        tolerance = _HIT_TOLERANCE_SAMPLES / self.samples_per_unit

        # Clip each ray to the bounding box with the slab method.
        divisor = np.where(np.abs(direction) < _EPSILON, np.float32(_EPSILON), direction)
        min_plane_depths = (part.min_corner - tolerance - origins) / divisor
        max_plane_depths = (part.max_corner + tolerance - origins) / divisor
        depths = np.minimum(min_plane_depths, max_plane_depths).max(0)
        max_depths = np.minimum(np.maximum(min_plane_depths, max_plane_depths).min(0), depth_buffer[indices])

        active = np.flatnonzero(depths < max_depths)
        is_hit = np.zeros(len(indices), bool)
        for step in range(_MAX_STEP_COUNT):
            if not len(active):
                break
            distances = part.distance(origins.take(active, 1) + direction * depths[active])
            depths[active] += distances
            has_converged = distances < tolerance * (1 + step / _TOLERANCE_GROWTH_STEPS)
            is_hit[active[has_converged]] = True
            active = active[~has_converged & (depths[active] < max_depths[active])]
        is_hit &= depths < depth_buffer[indices]
        return indices[is_hit], depths[is_hit]

    def _select_rays(self, part: Solid) -> RayIndices:
        """Return the rays within the projection of the bounding box of `part`."""
        x, y, _ = self.axes @ part.corners * self.samples_per_unit
        columns = np.arange(max(int(x.min() - self.left), 0), min(int(x.max() - self.left) + 1, self.width))
        rows = np.arange(max(int(self.top - y.max()), 0), min(int(self.top - y.min()) + 1, self.height))
        return (rows[:, None] * self.width + columns).ravel()


def _compute_normals(part: Solid, points: Array) -> Array:
    gradients = np.zeros_like(points)
    for offset in map(to_columns, _TETRAHEDRON):
        gradients = gradients + offset * part.distance(points + offset * _NORMAL_OFFSET_UNITS)
    return gradients / (get_lengths(gradients) + 1e-12)


def _compute_ambient_visibility(
    parts: Sequence[Solid], points: Array, normals: Array, radius: float
) -> Array:
    """Return 1 minus the ambient occlusion, averaged over two probes along each normal."""
    occlusion = np.zeros(points.shape[1], np.float32)
    for offset in (radius * _NEAR_PROBE_FRACTION, radius):
        probes = points + normals * offset
        clearances = np.full_like(occlusion, offset)
        for part in parts:
            is_in_range = (probes > part.min_corner - offset) & (probes < part.max_corner + offset)
            nearby = np.flatnonzero(is_in_range.all(0))
            clearances[nearby] = np.minimum(clearances[nearby], part.distance(probes.take(nearby, 1)))
        occlusion += np.clip(1 - clearances / offset, 0, 1) / 2
    return 1 - occlusion


def _normalize_direction(direction: Sequence[float]) -> Array:
    vector = to_columns(direction)
    return vector[:, 0] / get_lengths(vector)


def _shade_surface(surface: Array, normals: Array, visibility: Array | float, lighting: Lighting) -> Array:
    """`normals` are in view space."""
    key_direction = _normalize_direction(lighting.key_direction)
    fill_direction = _normalize_direction(lighting.fill_direction)
    half_vector = key_direction + np.array([0, 0, 1], np.float32)
    _, normal_y, normal_z = normals

    wrapped_cosine = np.clip((key_direction @ normals + _DIFFUSE_WRAP) / (1 + _DIFFUSE_WRAP), 0, 1)
    diffuse = lighting.key_intensity * wrapped_cosine**_DIFFUSE_EXPONENT
    diffuse += lighting.fill_intensity * np.maximum(fill_direction @ normals, 0) + lighting.ambient_intensity
    half_cosine = np.maximum(half_vector @ normals / np.linalg.norm(half_vector), 0)
    specular = half_cosine**_SPECULAR_EXPONENT * surface[GLOSS]
    rim = np.clip(1 - normal_z, 0, 1) ** _RIM_EXPONENT * (1 - _RIM_UPWARD_BIAS + _RIM_UPWARD_BIAS * normal_y)
    reflected = (
        surface[ALBEDO] * diffuse
        + to_columns(lighting.specular_color) * specular
        + to_columns(lighting.rim_color) * rim
    )
    attenuation = 1 - lighting.occlusion_strength * (1 - visibility)
    return reflected * attenuation + surface[EMISSION]


class _FrameBuffer:
    def __init__(self, rays: _RayGrid, lighting: Lighting, mask: Field | None) -> None:
        self._rays = rays
        self._lighting = lighting
        self._mask = mask
        self._depths = np.full(rays.width * rays.height, np.inf, np.float32)
        self.samples = np.zeros((len(self._depths), _CHANNEL_COUNT), np.float32)

    def draw_opaque_parts(self, parts: list[Solid], holdout_parts: list[Solid]) -> None:
        rays, lighting = self._rays, self._lighting
        occluders = parts + holdout_parts
        part_indices = np.full(len(self._depths), len(occluders))
        for part_index, part in enumerate(occluders):
            indices, depths = rays.cast_rays(part, self._depths)
            self._depths[indices] = depths
            part_indices[indices] = part_index

        indices = np.flatnonzero(part_indices < len(parts))
        points = rays.get_points(indices, self._depths[indices])
        hit_part_indices = part_indices[indices]
        normals = np.empty_like(points)
        surface = np.empty((SURFACE_ROW_COUNT, len(indices)), np.float32)
        for part_index, part in enumerate(parts):
            hits = np.flatnonzero(hit_part_indices == part_index)
            part_points = points.take(hits, 1)
            normals[:, hits] = _compute_normals(part, part_points)
            surface[:, hits] = part.surface(part_points)
        visibility = _compute_ambient_visibility(occluders, points, normals, lighting.occlusion_radius)
        color = np.minimum(_shade_surface(surface, rays.axes @ normals, visibility, lighting), 1)
        self._composite_layer(indices, points, np.vstack([color, np.ones_like(color[:1]), surface[EMISSION]]))

    def draw_translucent_part(self, part: Solid) -> None:
        indices, depths = self._rays.cast_rays(part, self._depths)
        points = self._rays.get_points(indices, depths)
        normals = self._rays.axes @ _compute_normals(part, points)
        surface = part.surface(points)
        fresnel = 1 + _FRESNEL_GAIN * (1 - np.abs(normals[2])) ** 2
        alpha = part.opacity * np.minimum(fresnel, 1 / part.opacity)
        surface[ALBEDO] *= alpha
        color = _shade_surface(surface, normals, 1.0, self._lighting)
        self._composite_layer(indices, points, np.vstack([np.minimum(color, 1), alpha, surface[EMISSION]]))

    def _composite_layer(self, indices: RayIndices, points: Array, layer: Array) -> None:
        if self._mask:
            layer = layer * self._mask(points)
        self.samples[indices] = layer.T + self.samples[indices] * (1 - layer[_ALPHA, :, None])


def render_solid(
    solid: Solid,
    *,
    pixels_per_unit: float,
    direction: float = TOWARD_VIEWER,
    elevation: float = ISOMETRIC_ELEVATION_DEGREES,
    lighting: Lighting,
    supersampling: int = 2,
    holdout: Solid | None = None,
    mask: Field | None = None,
) -> SpriteImage:
    """Render `solid` facing `direction`, in multiples of 45°, with `supersampling`² rays per pixel.

    `holdout` occludes and shades `solid` without being drawn. `mask` maps surface points to their coverage.
    """
    axes = get_view_axes(direction, elevation)
    x, y, _ = axes @ np.hstack([part.corners for part in solid.parts]) * pixels_per_unit
    margin: float = _MARGIN_PIXELS
    if lighting.glow_strength > 0:
        margin += _GLOW_MARGIN_SIGMAS * lighting.glow_radius * pixels_per_unit
    left, top = int(np.floor(x.min() - margin)), int(np.ceil(y.max() + margin))
    width = int(x.max() + margin) + 1 - left
    height = top + 1 - int(y.min() - margin)
    rays = _RayGrid(
        axes,
        left * supersampling,
        top * supersampling,
        width * supersampling,
        height * supersampling,
        pixels_per_unit * supersampling,
    )

    frame_buffer = _FrameBuffer(rays, lighting, mask)
    frame_buffer.draw_opaque_parts(_get_opaque_parts(solid), _get_opaque_parts(holdout) if holdout else [])
    translucent_parts = [part for part in solid.parts if part.opacity < 1]
    for part in sorted(
        translucent_parts, key=lambda part: (axes[2] @ (part.min_corner + part.max_corner)).item()
    ):
        frame_buffer.draw_translucent_part(part)

    channels = downsample_pixels(
        frame_buffer.samples.reshape(rays.height, rays.width, _CHANNEL_COUNT), supersampling
    )
    pixels = channels[..., _RGBA].copy()
    if lighting.glow_strength:
        glow = (
            blur_pixels(channels[..., _GLOW], lighting.glow_radius * pixels_per_unit) * lighting.glow_strength
        )
        pixels[..., _RGB] += np.minimum(glow, 1) * (1 - pixels[..., _RGB])
    return SpriteImage(np.clip(pixels, 0, 1), (-left, top), pixels_per_unit).trim()


def _get_opaque_parts(solid: Solid) -> list[Solid]:
    return [part for part in solid.parts if part.opacity == 1]
