"""Solids as signed distance fields. A model faces +x, with +y to its left and z up; angles are in degrees.

Points are float32 arrays of shape (3, n), so `x, y, z = points` unpacks them. Methods return a new solid.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import product

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Array = NDArray[np.float32]
type Field = Callable[[Array], Array]
type Mask = Callable[[Array], NDArray[np.bool_] | Array]
type ColorSource = Sequence[float] | Field  # a constant color, or a function from points to (3, n) colors

# The rows that Solid.surface returns.
ALBEDO = slice(0, 3)
EMISSION = slice(3, 6)
GLOSS = 6
SURFACE_ROW_COUNT = 7


def to_columns(values: ArrayLike) -> Array:
    return np.asarray(values, np.float32).reshape(3, -1)


def get_lengths(vectors: Array) -> Array:
    return np.sqrt(np.einsum("in,in->n", vectors, vectors))


def _evaluate_color(source: ColorSource, points: Array) -> Array:
    return np.broadcast_to(to_columns(source(points) if callable(source) else source), points.shape)


@dataclass(frozen=True)
class Material:
    albedo: ColorSource = (0.0, 0.0, 0.0)
    emission: ColorSource = (0.0, 0.0, 0.0)
    gloss: float = 0.2
    opacity: float = 1.0  # above 0; below 1, the material is translucent, and more opaque at grazing angles

    def __call__(self, points: Array) -> Array:
        """Return the surface properties at `points`, in the rows ALBEDO, EMISSION and GLOSS."""
        gloss = np.full((1, points.shape[1]), self.gloss, np.float32)
        return np.vstack(
            [_evaluate_color(self.albedo, points), _evaluate_color(self.emission, points), gloss]
        )


@dataclass(frozen=True)
class Solid:
    distance: Field
    min_corner: Array  # the corners of the bounding box, each of shape (3, 1)
    max_corner: Array
    surface: Field  # has the signature of Material.__call__
    opacity: float = 1.0
    members: tuple[Solid, ...] = ()  # of a union; each is marched within its own bounding box

    @property
    def parts(self) -> tuple[Solid, ...]:
        return self.members or (self,)

    @property
    def corners(self) -> Array:
        return np.array(list(product(*np.hstack([self.min_corner, self.max_corner]))), np.float32).T

    def _map_parts(self, function: Callable[[Solid], Solid]) -> Solid:
        return make_union(*map(function, self.parts))

    def transform(self, matrix: ArrayLike, offset: ArrayLike = (0, 0, 0)) -> Solid:
        """Map the shape and its materials by `matrix @ point + offset`. `matrix` may mirror and scale."""
        forward_matrix = np.asarray(matrix, np.float32)
        translation = to_columns(offset)
        inverse_matrix = np.linalg.inv(forward_matrix)
        min_scale = float(np.linalg.svd(forward_matrix, compute_uv=False).min())

        def transform_part(part: Solid) -> Solid:
            corners = forward_matrix @ part.corners + translation
            return Solid(
                lambda points: part.distance(inverse_matrix @ (points - translation)) * min_scale,
                corners.min(1, keepdims=True),
                corners.max(1, keepdims=True),
                lambda points: part.surface(inverse_matrix @ (points - translation)),
                part.opacity,
            )

        return self._map_parts(transform_part)

    def translate(self, x: float = 0, y: float = 0, z: float = 0) -> Solid:
        return self.transform(np.eye(3), (x, y, z))

    def rotate(self, *, x: float = 0, y: float = 0, z: float = 0, pivot: ArrayLike = (0, 0, 0)) -> Solid:
        matrix = build_rotation_matrix(x=x, y=y, z=z)
        return self.transform(matrix, to_columns(pivot) - matrix @ to_columns(pivot))

    def scale(self, x: float, y: float, z: float) -> Solid:
        return self.transform(np.diag([x, y, z]))

    def add_mirror_copy(self) -> Solid:
        """Return the union with its reflection in the x-z plane."""
        return make_union(self, self.scale(1, -1, 1))

    def subtract(self, other: Solid, *, smoothing: float = 0.0) -> Solid:
        return self._map_parts(
            lambda part: replace(
                part,
                distance=lambda points: (
                    -_smooth_min(-part.distance(points), other.distance(points), smoothing)
                ),
            )
        )

    def intersect(self, other: Solid, *, smoothing: float = 0.0) -> Solid:
        return self._map_parts(
            lambda part: replace(
                part,
                distance=lambda points: (
                    -_smooth_min(-part.distance(points), -other.distance(points), smoothing)
                ),
                min_corner=np.maximum(part.min_corner, other.min_corner),
                max_corner=np.minimum(part.max_corner, other.max_corner),
            )
        )

    def apply_material(self, material: Material, region: Solid | Mask) -> Solid:
        """Use `material` inside `region`: a solid, or a function from points to booleans or weights."""

        def get_surface(part: Solid, points: Array) -> Array:
            weights = region.distance(points) < 0 if isinstance(region, Solid) else region(points)
            base_surface = part.surface(points)
            return base_surface + (material(points) - base_surface) * weights.astype(np.float32)

        return self._map_parts(lambda part: replace(part, surface=lambda points: get_surface(part, points)))


def build_rotation_matrix(*, x: float = 0, y: float = 0, z: float = 0) -> Array:
    """Rotate about x, then y, then z, by the right-hand rule: a positive `y` tilts the top forward."""
    (cx, cy, cz), (sx, sy, sz) = np.cos(np.radians([x, y, z])), np.sin(np.radians([x, y, z]))
    roll = np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]])
    pitch = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    yaw = np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]])
    return (yaw @ pitch @ roll).astype(np.float32)


def _smooth_min(a: Array, b: Array, smoothing: float) -> Array:
    if not smoothing:
        return np.minimum(a, b)
    return np.minimum(a, b) - np.maximum(smoothing - np.abs(a - b), 0) ** 2 / (4 * smoothing)


def _merge_solids(parts: tuple[Solid, ...], smoothing: float) -> Solid:
    def get_distance(points: Array) -> Array:
        return reduce(lambda a, b: _smooth_min(a, b, smoothing), (part.distance(points) for part in parts))

    def get_surface(points: Array) -> Array:
        nearest_part_indices = np.argmin([part.distance(points) for part in parts], axis=0)
        result = np.empty((SURFACE_ROW_COUNT, points.shape[1]), np.float32)
        for index, part in enumerate(parts):
            result[:, nearest_part_indices == index] = part.surface(points[:, nearest_part_indices == index])
        return result

    min_corner = np.min([part.min_corner for part in parts], 0)
    max_corner = np.max([part.max_corner for part in parts], 0)
    return Solid(
        get_distance, min_corner - smoothing / 2, max_corner + smoothing / 2, get_surface, parts[0].opacity
    )


def make_union(*solids: Solid) -> Solid:
    parts = tuple(part for solid in solids for part in solid.parts)
    return parts[0] if len(parts) == 1 else replace(_merge_solids(parts, 0.0), members=parts)


def make_smooth_union(*solids: Solid, smoothing: float) -> Solid:
    """Return a union with fillets of about `smoothing`. It is marched as one part, so keep it small."""
    return _merge_solids(solids, smoothing)


_DEFAULT_MATERIAL = Material()


def _make_primitive(center: ArrayLike, half_size: ArrayLike, distance: Field, material: Material) -> Solid:
    origin = to_columns(center)
    extent = to_columns(half_size)
    return Solid(
        lambda points: distance(points - origin), origin - extent, origin + extent, material, material.opacity
    )


def make_sphere(center: ArrayLike, radius: float, material: Material = _DEFAULT_MATERIAL) -> Solid:
    return _make_primitive(center, [radius] * 3, lambda points: get_lengths(points) - radius, material)


def make_ellipsoid(center: ArrayLike, radii: ArrayLike, material: Material = _DEFAULT_MATERIAL) -> Solid:
    semi_axes = to_columns(radii)

    def get_distance(points: Array) -> Array:
        normalized_radius = get_lengths(points / semi_axes) + 1e-9
        return (normalized_radius - 1) * normalized_radius / (get_lengths(points / semi_axes**2) + 1e-9)

    return _make_primitive(center, radii, get_distance, material)


def make_capsule(
    start: ArrayLike,
    end: ArrayLike,
    radius: float,
    material: Material = _DEFAULT_MATERIAL,
    *,
    end_radius: float | None = None,
) -> Solid:
    """`end_radius` tapers the capsule; it defaults to `radius`."""
    start_point = to_columns(start)
    end_point = to_columns(end)
    axis = end_point - start_point
    final_radius = radius if end_radius is None else end_radius
    projection_axis = axis[:, 0] / max(float((axis**2).sum()), 1e-12)

    def get_distance(points: Array) -> Array:
        offsets = points - start_point
        progress = np.clip(projection_axis @ offsets, 0, 1)
        return get_lengths(offsets - axis * progress) - (radius + (final_radius - radius) * progress)

    min_corner = np.minimum(start_point - radius, end_point - final_radius)
    max_corner = np.maximum(start_point + radius, end_point + final_radius)
    return Solid(get_distance, min_corner, max_corner, material, material.opacity)


def _get_box_distance(axis_distances: Array) -> Array:
    return get_lengths(np.maximum(axis_distances, 0)) + np.minimum(axis_distances.max(0), 0)


def make_box(
    center: ArrayLike, size: ArrayLike, material: Material = _DEFAULT_MATERIAL, *, bevel: float = 0.0
) -> Solid:
    """`size` is the full length, width and height, and `bevel` the edge radius."""
    half_size = to_columns(size) / 2
    return _make_primitive(
        center,
        half_size,
        lambda points: _get_box_distance(np.abs(points) - (half_size - bevel)) - bevel,
        material,
    )


def make_cylinder(
    center: ArrayLike,
    radius: float,
    height: float,
    material: Material = _DEFAULT_MATERIAL,
    *,
    bevel: float = 0.0,
) -> Solid:
    """The axis is parallel to z."""

    def get_distance(points: Array) -> Array:
        return (
            _get_box_distance(
                np.stack([get_lengths(points[:2]) - radius, np.abs(points[2]) - height / 2]) + bevel
            )
            - bevel
        )

    return _make_primitive(center, (radius, radius, height / 2), get_distance, material)


def make_torus(
    center: ArrayLike, radius: float, thickness: float, material: Material = _DEFAULT_MATERIAL
) -> Solid:
    """The axis is parallel to z; `thickness` is the minor radius."""

    def get_distance(points: Array) -> Array:
        return np.sqrt((get_lengths(points[:2]) - radius) ** 2 + points[2] ** 2) - thickness

    return _make_primitive(
        center, (radius + thickness, radius + thickness, thickness), get_distance, material
    )
