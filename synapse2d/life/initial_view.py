"""Composes the initial street view for the shape of its frame, by scoring a grid of centers."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from synapse2d.city.furniture import FURNITURE
from synapse2d.city.model import City
from synapse2d.city.structures import TREE_CROWN_RADIUS, TREE_HEIGHT
from synapse2d.core.projection import GROUND_SCALE, HEIGHT_SCALE

type Scalars = NDArray[np.float64]


class ViewExtents(NamedTuple):
    """Half of the ground that a view shows, in world units."""

    half_width: float
    half_depth: float


class _RoomScore(NamedTuple):
    weight: float
    busy_occupant_count: int  # the occupancy at which the room scores its full weight


_ROOM_SCORES = frozendict(
    arcade=_RoomScore(1.2, 7),
    library=_RoomScore(1.1, 7),
    plaza=_RoomScore(1.1, 12),
    classroom=_RoomScore(0.9, 9),
    forge=_RoomScore(1.3, 4),
    review=_RoomScore(0.9, 3),
)
_REPEATED_KIND_FACTOR = 0.5  # for each room of a kind after the first
_BEHIND_TREE_FACTOR = 0.3
_SUBJECT_WEIGHT = 1.5  # for a busy room in the middle of the frame
_SUBJECT_RADIUS_FRACTION = 0.4  # of the view's extents
_LIT_FORGE_BONUS = 1.6  # once, in a frame that has space for several rooms
_EMPTY_ROOM_PENALTY = 1.0
_CROPPED_ROOM_PENALTY = 0.9
_CROPPED_BUILDING_PENALTY = 0.6
_VOID_PENALTY = 6.0  # for each view radius by which the view extends beyond the map
_OCCUPIED_ROOM_BONUS = 1e-3  # selects the rest rooms when every agent is dormant
_DISTANCE_PENALTY = 1e-6  # per world unit from the map's center, to break ties

# In world units.
_GRID_SPACING = 2.5
_ROOM_Y_OFFSET = 2.0  # furniture, characters and the building project above the floor
_ROOM_EXTRA_RADII = 1.0, 7.0  # along each axis, for the rim, the bowl and the building
_FRAMING_FALLOFF = 5
_FRAMING_AT_EDGE = 0.8  # before squaring, for a room that touches the edge of the view


def find_best_view_center(
    city: City, occupant_counts: Counter[int], extents: ViewExtents
) -> tuple[float, float]:
    """Prefer a busy room in the middle, whole busy rooms of other kinds, a lit forge, and no empty room.

    `occupant_counts` is keyed by neuron index.
    """
    grid = np.arange(-city.radius, city.radius, _GRID_SPACING)
    circles = np.array([(room.x, room.y + _ROOM_Y_OFFSET, room.radius) for room in city.neurons])
    x, y, radii = circles.T[..., None]
    # One array per axis, with a row per room and a column per grid coordinate.
    framing, visibility, wholeness, centrality = [], [], [], []
    for coordinates, extent, extra_radius in zip((x, y), extents, _ROOM_EXTRA_RADII, strict=True):
        distances = np.abs(grid - coordinates)
        clearances = extent - distances - radii - extra_radius
        framing.append(np.clip(clearances / _FRAMING_FALLOFF + _FRAMING_AT_EDGE, 0, 1) ** 2)
        visibility.append(np.clip(0.5 + (extent - distances) / (2 * radii), 0, 1))
        wholeness.append(np.clip(1 + clearances / _FRAMING_FALLOFF, 0, 1))
        centrality.append(np.exp(-((distances / (_SUBJECT_RADIUS_FRACTION * extent)) ** 2)))
    kinds = np.array([room.kind for room in city.neurons])
    counts = np.array([occupant_counts[index] for index in range(len(kinds))])

    scores = _sum_over_rooms(visibility, -_EMPTY_ROOM_PENALTY * ((counts == 0) & (kinds != "junction")))
    subject_scores = np.zeros_like(scores)
    is_behind_tree = ((np.abs(x) < TREE_CROWN_RADIUS) & (y > 0) & (y < TREE_HEIGHT / GROUND_SCALE)).ravel()
    for kind, room_score in _ROOM_SCORES.items():
        occupancy = (kinds == kind) * np.minimum(counts / room_score.busy_occupant_count, 1)
        occupancy[is_behind_tree] *= _BEHIND_TREE_FACTOR
        busy_rooms = _sum_over_rooms(framing, occupancy)
        scores += room_score.weight * (
            busy_rooms - (1 - _REPEATED_KIND_FACTOR) * np.maximum(busy_rooms - 1, 0)
        )
        subject_scores = np.maximum(
            subject_scores, room_score.weight * _sum_over_rooms(centrality, occupancy)
        )
    scores += _SUBJECT_WEIGHT * subject_scores
    if min(extents) > 2 * radii.max():  # a smaller frame cannot avoid cropping
        is_room = (kinds != "junction").astype(float)
        cropped_rooms = _sum_over_rooms(visibility, is_room) - _sum_over_rooms(wholeness, is_room)
        is_lit_forge = (kinds == "forge") & (counts > 0) & ~is_behind_tree
        scores += _LIT_FORGE_BONUS * np.minimum(_sum_over_rooms(framing, is_lit_forge.astype(float)), 1)
        scores -= _CROPPED_ROOM_PENALTY * np.maximum(cropped_rooms, 0)
        scores -= _CROPPED_BUILDING_PENALTY * _count_cropped_buildings(city, grid, extents)
    corner_distances = np.hypot(np.abs(grid)[:, None] + extents.half_width, np.abs(grid) + extents.half_depth)
    scores -= (
        _VOID_PENALTY * np.maximum(corner_distances - city.radius, 0) / np.hypot(*extents) * scores.clip(0, 1)
    )
    scores += _OCCUPIED_ROOM_BONUS * _sum_over_rooms(centrality, (counts > 0).astype(float))
    scores -= _DISTANCE_PENALTY * np.hypot(grid[:, None], grid)
    x_index, y_index = np.unravel_index(scores.argmax(), scores.shape)
    return grid.item(x_index), grid.item(y_index)


def _count_cropped_buildings(city: City, grid: Scalars, extents: ViewExtents) -> Scalars:
    """Return, for each grid point, the number of buildings that the top of the view cuts."""
    buildings = np.array([(item.x, item.y, FURNITURE[item.kind].height) for item in city.structures])
    x, y, heights = buildings.reshape(-1, 3).T[..., None]
    top_edges = grid + extents.half_depth
    is_in_view = np.abs(grid - x) < extents.half_width
    is_cut = (y < top_edges) & (top_edges < y + heights * HEIGHT_SCALE / GROUND_SCALE)
    return is_in_view.T.astype(float) @ is_cut.astype(float)


def _sum_over_rooms(axis_factors: list[Scalars], weights: Scalars) -> Scalars:
    """Return, for each grid point, the sum over rooms of weight × x factor × y factor."""
    x_factors, y_factors = axis_factors
    rooms = np.flatnonzero(weights)
    return (x_factors[rooms].T * weights[rooms]) @ y_factors[rooms]
