"""Converts the city map to vertex rows, one for each quad that the ground shaders draw."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from synapse2d.city.furniture import FURNITURE
from synapse2d.city.model import PROMENADE_INSET, City, direction_to_vector
from synapse2d.city.structures import BALCONY_RADIUS
from synapse2d.core.color import Color
from synapse2d.core.projection import GROUND_SCALE
from synapse2d.graphics.batch import FloatRows, stack_columns
from synapse2d.theme import WorldColors

# How far each metaball field extends past its shape's edge. Integers, because they are shader defines.
AXON_FIELD_RADIUS_UNITS = 3
SOMA_FIELD_RADIUS_UNITS = 5
IDLE_FORGE_BRIGHTNESS, LIT_FORGE_BRIGHTNESS = 0.34, 1.55
_BOWL_BOUNDS_RADII = 1.6, 1.8  # the half width and half height of a bowl's halo; must match ground_bowl.glsl
_TREE_GLOWS = (2, 8), (6, 15)  # the y on the view plane and the radius of each, in units
_TREE_GLOW_BRIGHTNESS = 0.6
_ROOT_POOL_RADIUS_UNITS, _ROOT_POOL_INTENSITY = 2.8, 0.9
_ROOT_RING_RADII_UNITS = 1.9, 1.1
_AXON_OVERLAP_UNITS = 3.0  # how far an axon extends into a disc
_FLOOR_PATTERN_MIN_SCALE = 4.0  # must match ground_floor.glsl
_SYNAPSE_HALF_WIDTH_UNITS = 0.8
# The margins for each shape's glow, added to its bounds.
_DISC_MARGIN_UNITS, _AXON_MARGIN_UNITS, _DECAL_MARGIN_UNITS = 1.5, 0.5, 0.7

_DISC_ATTRIBUTES = ("in_disc", "in_color")
DISC_NEURON_INDEX, DISC_BRIGHTNESS = 3, 7  # columns of a disc row
_AXON_ATTRIBUTES = ("in_endpoints", "in_normals", "in_lengths", "in_start_color", "in_end_color")
_DECAL_ATTRIBUTES = ("in_pose", "in_shape", "in_color")


class _DecalKind(IntEnum):
    """The values must match ground_decal.glsl."""

    LIGHT_POOL = 0
    SHADOW = 1
    CONVERSATION_CIRCLE = 2
    HALO = 3
    MAT = 4
    LANDING = 5
    SYNAPSE = 6


class _Decal(NamedTuple):
    position: complex
    direction: complex
    half_length: float
    half_width: float
    kind: _DecalKind
    parameter: float  # a light pool's intensity, or a shadow's roundness
    color: Color


class _LightPool(NamedTuple):
    """The light that a prop casts on the floor. Lengths are in units."""

    radius: float
    intensity: float
    forward_offset: float = 0.0
    room_kind: str | None = None  # selects the color; by default, the room that contains the prop


_LIGHT_POOLS = frozendict(
    shelf=_LightPool(2.0, 0.13, 0.7),
    lamp=_LightPool(2.8, 0.3, room_kind="library"),
    cabinet=_LightPool(1.6, 0.26, 0.7),
    vr_pad=_LightPool(1.6, 0.26),
    board=_LightPool(2.6, 0.17, 0.6),
    desk=_LightPool(1.1, 0.07),
    bench=_LightPool(1.5, 0.07, 0.3),
    fountain=_LightPool(3.0, 0.34),
    table=_LightPool(3.6, 0.4),
    pod=_LightPool(1.6, 0.36),
    tree=_LightPool(2.2, 0.16),
    lantern=_LightPool(3.0, 0.3, room_kind="library"),
    planter=_LightPool(1.8, 0.12),
)
_SHADOWLESS_PROP_KINDS = ("vr_pad", "board")
# The decal kind and its radius in units, by slot kind.
_SLOT_DECALS = frozendict(
    halo=(_DecalKind.HALO, 0.55), mat=(_DecalKind.MAT, 0.75), landing=(_DecalKind.LANDING, 0.6)
)


class QuadSet(NamedTuple):
    """Vertex rows, with each quad's bounds on the view plane and the minimum scale at which it is visible."""

    attribute_names: tuple[str, ...]
    rows: FloatRows
    x: NDArray[np.float32]
    y: NDArray[np.float32]
    half_width: NDArray[np.float32]
    half_height: NDArray[np.float32]
    min_scale: NDArray[np.float32]

    def inflate_bounds(self, margin: float) -> QuadSet:
        return self._replace(
            half_width=self.half_width + margin, half_height=self.half_height + margin * GROUND_SCALE
        )


def pack_rows(*values: ArrayLike) -> FloatRows:
    """Stack `values` as columns, padded with zeros to whole vec4 attributes."""
    rows = stack_columns(np.shape(values[0])[0], *values)
    return np.pad(rows, ((0, 0), (0, -rows.shape[1] % 4)))


def create_quad_set(
    attribute_names: tuple[str, ...],
    rows: FloatRows,
    centers: NDArray[np.complexfloating],
    radii: ArrayLike,
    min_scale: ArrayLike = 0,
) -> QuadSet:
    """Each quad must lie within its radius of its center, on the ground."""
    bounds = np.broadcast_arrays(
        centers.real, centers.imag * GROUND_SCALE, radii, np.asarray(radii) * GROUND_SCALE, min_scale
    )
    return QuadSet(attribute_names, rows, *np.array(bounds, np.float32))


def concatenate_quad_sets(first: QuadSet, second: QuadSet) -> QuadSet:
    return QuadSet(first.attribute_names, *map(np.concatenate, zip(first[1:], second[1:], strict=True)))


def get_neuron_colors(city: City, colors: WorldColors) -> NDArray[np.float64]:
    return np.array([colors.rooms[neuron.kind] for neuron in city.neurons])


def build_disc_quads(city: City, colors: WorldColors) -> QuadSet:
    """Return one quad per neuron. ground_polar.glsl documents the attributes."""
    centers = np.array([neuron.center for neuron in city.neurons])
    radii = np.array([neuron.radius for neuron in city.neurons])
    rows = pack_rows(centers, radii, np.arange(len(centers)), get_neuron_colors(city, colors), 1)
    return create_quad_set(_DISC_ATTRIBUTES, rows, centers, radii + _DISC_MARGIN_UNITS)


def build_balcony_quads(city: City, discs: QuadSet) -> QuadSet:
    """Return a small disc under each structure and each root of the tree, in the color of its room."""
    props = *city.structures, *city.tree_roots
    rows = discs.rows[[prop.neuron_index for prop in props]]
    rows[:, :3] = np.reshape([(prop.x, prop.y, BALCONY_RADIUS) for prop in props], (-1, 3))
    return create_quad_set(
        _DISC_ATTRIBUTES, rows, rows[:, 0] + 1j * rows[:, 1], BALCONY_RADIUS + _DISC_MARGIN_UNITS
    )


def build_tree_glow_quads(city: City, colors: WorldColors) -> QuadSet:
    """Return the glow around the tree's roots and trunk, in the format of a bowl's halo."""
    view_y, radii = np.reshape(_TREE_GLOWS if city.tree_roots else (), (-1, 2)).T
    centers = 1j * view_y / GROUND_SCALE
    rows = pack_rows(centers, radii, -1, np.array([colors.violet]), _TREE_GLOW_BRIGHTNESS)
    return build_bowl_quads(create_quad_set(_DISC_ATTRIBUTES, rows, centers, radii))


def build_bowl_quads(discs: QuadSet) -> QuadSet:
    """Return `discs` from back to front, with bounds that cover their bowls and halos."""
    rows = discs.rows[np.argsort(-discs.y)]
    x, y, radii, *_ = rows.T
    half_width, half_height = np.outer(_BOWL_BOUNDS_RADII, radii).astype(np.float32)
    return create_quad_set(_DISC_ATTRIBUTES, rows, x + 1j * y, radii)._replace(
        half_width=half_width, half_height=half_height
    )


def build_floor_quads(city: City, discs: QuadSet, room_kind: str) -> QuadSet:
    """Return the `discs` of `room_kind`, with bounds that cover only the floor pattern."""
    rows = discs.rows[np.array([neuron.kind == room_kind for neuron in city.neurons])]
    x, y, radii, *_ = rows.T
    return create_quad_set(_DISC_ATTRIBUTES, rows, x + 1j * y, radii, _FLOOR_PATTERN_MIN_SCALE)


def build_axon_quads(city: City, colors: WorldColors) -> QuadSet:
    """Return one quad per centerline segment. ground_ribbon.glsl documents the attributes."""
    if not city.axons:
        no_rows = np.zeros((0, 4 * len(_AXON_ATTRIBUTES)), np.float32)
        return create_quad_set(_AXON_ATTRIBUTES, no_rows, np.zeros(0, complex), np.zeros(0))
    centerlines = [axon.centerline for axon in city.axons]
    point_counts = np.array([len(line) for line in centerlines])
    spacings = np.array([abs(line[1] - line[0]) for line in centerlines])
    lengths = (point_counts - 1) * spacings

    # Add a point at both ends of each centerline, and extrapolate it into the disc.
    axon_by_point = np.repeat(np.arange(len(centerlines)), point_counts + 2)
    first = np.cumsum(point_counts + 2) - point_counts - 2
    last = first + point_counts + 1
    points = np.concatenate([part for line in centerlines for part in (line[:1], line, line[-1:])])
    points[first] += (points[first + 1] - points[first + 2]) * _AXON_OVERLAP_UNITS / spacings
    points[last] += (points[last - 1] - points[last - 2]) * _AXON_OVERLAP_UNITS / spacings
    distances = (np.arange(len(points)) - first[axon_by_point] - 1) * spacings[axon_by_point]
    distances[first] = -_AXON_OVERLAP_UNITS
    distances[last] = lengths + _AXON_OVERLAP_UNITS

    outgoing = np.diff(points, append=0)
    outgoing[last] = outgoing[last - 1]
    outgoing /= np.abs(outgoing)
    incoming = np.roll(outgoing, 1)
    incoming[first] = outgoing[first]
    normals = 1j * (outgoing + incoming) / np.abs(outgoing + incoming)

    starts = np.delete(np.arange(len(points)), last)
    ends = starts + 1
    axon_indices = axon_by_point[starts]
    half_widths, is_highway = np.array([(axon.half_width, axon.is_highway) for axon in city.axons])[
        axon_indices
    ].T
    neuron_indices = np.array([axon.neuron_indices for axon in city.axons])[axon_indices]
    start_colors, end_colors = get_neuron_colors(city, colors)[neuron_indices.T]
    rows = pack_rows(
        *(points[starts], points[ends]),
        *(normals[starts], normals[ends]),
        *(distances[starts], distances[ends], lengths[axon_indices], half_widths),
        *(start_colors, is_highway),
        *(end_colors, axon_indices),
    )
    centers = np.asarray(points[starts] + points[ends], complex) / 2
    radii = half_widths + _AXON_OVERLAP_UNITS / 2 + _AXON_MARGIN_UNITS
    return create_quad_set(_AXON_ATTRIBUTES, rows, centers, radii)


def build_decal_quads(city: City, colors: WorldColors) -> QuadSet:
    """Return one quad per floor decal, with shadows last. ground_decal.glsl documents the attributes."""
    decals = sorted(_generate_decals(city, colors), key=lambda decal: decal.kind == _DecalKind.SHADOW)
    columns = [np.array(values) for values in zip(*decals, strict=True)]
    positions, _, half_lengths, half_widths, *_ = columns
    radii = np.hypot(half_lengths, half_widths) + _DECAL_MARGIN_UNITS
    return create_quad_set(_DECAL_ATTRIBUTES, pack_rows(*columns), positions, radii)


def _generate_decals(city: City, colors: WorldColors) -> Iterator[_Decal]:
    neuron_colors = [colors.rooms[neuron.kind] for neuron in city.neurons]
    for prop in (*city.props, *city.structures):
        position = complex(prop.x, prop.y)
        direction = direction_to_vector(prop.direction)
        if pool := _LIGHT_POOLS.get(prop.kind):
            color = colors.rooms[pool.room_kind] if pool.room_kind else neuron_colors[prop.neuron_index]
            center = position + direction * pool.forward_offset
            yield _Decal(
                center, direction, pool.radius, pool.radius, _DecalKind.LIGHT_POOL, pool.intensity, color
            )
        if prop.kind not in _SHADOWLESS_PROP_KINDS:
            spec = FURNITURE[prop.kind]
            half_size = spec.length / 2, spec.width / 2
            yield _Decal(position, direction, *half_size, _DecalKind.SHADOW, spec.is_round, (0, 0, 0))
    for root in city.tree_roots:
        position, radius = complex(root.x, root.y), _ROOT_POOL_RADIUS_UNITS
        for ring_radius in _ROOT_RING_RADII_UNITS:
            yield _Decal(position, 1, ring_radius, ring_radius, _DecalKind.HALO, 1, colors.violet)
        yield _Decal(position, 1, radius, radius, _DecalKind.LIGHT_POOL, _ROOT_POOL_INTENSITY, colors.violet)
    for circle in city.circles:
        center = complex(circle.x, circle.y)
        yield _Decal(center, 1, circle.radius, circle.radius, _DecalKind.CONVERSATION_CIRCLE, 1, colors.cyan)
    for slot in city.slots:
        if slot.kind in _SLOT_DECALS:
            kind, radius = _SLOT_DECALS[slot.kind]
            direction = direction_to_vector(slot.direction)
            yield _Decal(slot.position, direction, radius, radius, kind, 1, neuron_colors[slot.zone])
    for axon in city.axons:
        for neuron_index, entrance in zip(
            axon.neuron_indices, axon.centerline[[0, -1]].tolist(), strict=True
        ):
            neuron = city.neurons[neuron_index]
            inward = (neuron.center - entrance) / neuron.radius
            center = entrance + inward * PROMENADE_INSET
            half_size = PROMENADE_INSET, _SYNAPSE_HALF_WIDTH_UNITS
            yield _Decal(center, inward, *half_size, _DecalKind.SYNAPSE, 1, neuron_colors[neuron_index])
