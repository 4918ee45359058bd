"""Generates the central tree: five roots that twist into a trunk, and fork toward clusters of buds."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from synapse2d.city.model import Prop
from synapse2d.city.structures import BUDS_PER_ROOT, TREE_CROWN_RADIUS, TREE_HEIGHT
from synapse2d.core.projection import PROJECTION
from synapse2d.graphics.batch import FloatRows
from synapse2d.graphics.view_uniform import ViewBounds

type Points = NDArray[np.float64]

TREE_ATTRIBUTES = ("in_endpoints", "in_offsets", "in_shading")  # tree.glsl documents them
TREE_BOUNDS = ViewBounds(0, 19, TREE_CROWN_RADIUS + 6, 29)
CROWN_BOUNDS = ViewBounds(0, 33, TREE_CROWN_RADIUS + 6, 16)

# Lengths are in world units. A strand is one root and its part of the trunk.
# The Bézier control points of a strand: the fraction of the root's distance from the axis, and the height.
_STRAND_PROFILE = np.array([(1, 0), (0.92, 6), (0.15, -1), (0, 11), (0.19, 17), (0.04, 21), (0.27, 26)])
_STRAND_PROGRESS = np.linspace(0, 1, 49)
_STRAND_TWIST_RADIANS = 4.2
_STRAND_RADII = np.interp(_STRAND_PROGRESS, (0, 0.06, 0.4, 0.6, 1), (0.12, 0.36, 0.95, 1.05, 0.9))
_MAX_BEHIND_SPRITES_VIEW_Y = -1.5  # lower parts of the tree are behind the agents in the near rooms

# The leaf clusters of one strand: the azimuth from the strand's end, and the elevation, in degrees.
_CLUSTER_ANGLES = np.radians([(-12, 2), (24, 17), (-18, 36), (12, 64)])
_CLUSTER_JITTER_RADIANS = 0.07
_CLUSTER_RADII = 6.2, 5.0, 2.6
_CROWN_BASE_HEIGHT = 30.0
_CROWN_DEPTH_FACTOR = 0.5  # a round crown would hide the trunk
_FORK_PROGRESS = 0.5  # from a fork toward the centroid of the buds that a branch carries
_TAPER_FACTOR = 0.66
_SEGMENT_COUNTS = 5, 5, 3, 2, 1, 1  # by branch level; 2 ** len(_SEGMENT_COUNTS) is BUDS_PER_ROOT
_LIMB_LEVEL_COUNT = 2  # higher levels are twigs
_CELL_SIZE, _CELL_MARGIN, _CELL_SAMPLE_COUNT = 1.6, 0.7, 5

_LEAVES_PER_BUD = 18
_LEAF_SPREAD = 1.45, 1.45, 0.8
_LEAF_HALF_LENGTH_RANGE = 0.36, 0.62
_LEAF_ASPECT_RATIO = 0.5
# The first leaves of each bud are large and dark. They close the gaps, so that a cluster reads as a volume.
_SHADE_LEAF_COUNT, _SHADE_LEAF_SIZE, _SHADE_LEAF_SPREAD, _SHADE_LEAF_LIGHTNESS = 3, 2.7, 0.55, 0.3
_SHADE_LEAF_DROP = 0.6
_LEAF_TILT_RADIANS = 0.55
_LEAF_DEPTH_BIAS = 6.0  # draws the light leaves on top of a cluster in front of its twigs


class TreeGeometry(NamedTuple):
    rows: FloatRows  # in drawing order
    behind_row_count: int  # the first rows, which are drawn before the sprites
    first_foliage_row: int  # the leaves and the twigs are last
    foliage_cells: FloatRows  # the rectangles that cover them, on the view plane
    bud_paths: Points  # (bud, sample, 2): from the root to each bud, on the view plane


@lru_cache(1)
def build_tree(roots: tuple[Prop, ...]) -> TreeGeometry:
    numpy_rng = np.random.default_rng(1)
    curves = _build_strands(roots)
    buds, leaf_lightness = _place_buds(curves[:, -1], numpy_rng)
    leaves = _build_leaves(buds.reshape(-1, 3), leaf_lightness, numpy_rng)
    parts = [_build_ribbons(curves, _STRAND_RADII)]
    paths = [curves]
    for level, segment_count in enumerate(_SEGMENT_COUNTS):
        buds = _split_groups(buds)
        curves = _build_branches(curves.repeat(2, 0), buds, segment_count)
        paths.append(curves[:, 1:])
        radii = _STRAND_RADII[-1] * _TAPER_FACTOR ** np.linspace(level, level + 1, segment_count + 1)
        parts.append(_build_ribbons(curves, radii))
    rows, positions = map(np.concatenate, zip(*parts, leaves, strict=True))
    is_behind = (positions @ PROJECTION)[:, 1] < _MAX_BEHIND_SPRITES_VIEW_Y
    first_foliage_row = sum(len(part_rows) for part_rows, _ in parts[: 1 + _LIMB_LEVEL_COUNT])
    is_foliage = np.arange(len(rows)) >= first_foliage_row
    rows = rows[np.lexsort((-positions[:, 1], ~is_behind, is_foliage))].astype(np.float32)
    bud_paths = np.concatenate([path.repeat(len(curves) // len(path), 0) for path in paths], 1) @ PROJECTION
    cells = _find_covered_cells(rows[first_foliage_row:])
    return TreeGeometry(rows, int(is_behind.sum()), first_foliage_row, cells, bud_paths)


def _find_covered_cells(rows: FloatRows) -> FloatRows:
    """Return opposite corners of each grid cell that one of `rows` may touch."""
    progress = np.linspace(0, 1, _CELL_SAMPLE_COUNT)[:, None, None]
    samples = (rows[:, :2] + (rows[:, 2:4] - rows[:, :2]) * progress).reshape(-1, 2)
    corners = samples + _CELL_MARGIN * np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)])[:, None]
    cells = np.unique(np.floor(corners / _CELL_SIZE).view(complex))[:, None].view(float)
    return (np.hstack((cells, cells + 1)) * _CELL_SIZE).astype(np.float32)


def _evaluate_bezier(control_points: Points, progress: Points) -> Points:
    """`control_points` has the shape (..., point, coordinate)."""
    degree = control_points.shape[-2] - 1
    weights = [math.comb(degree, k) * progress**k * (1 - progress) ** (degree - k) for k in range(degree + 1)]
    return np.asarray(np.array(weights).T @ control_points)


def _build_strands(roots: tuple[Prop, ...]) -> Points:
    fractions, heights = _evaluate_bezier(_STRAND_PROFILE, _STRAND_PROGRESS).T
    twist = _STRAND_TWIST_RADIANS * np.sin(np.pi / 2 * _STRAND_PROGRESS**1.5) ** 3
    positions = np.outer([complex(root.x, root.y) for root in roots], fractions * np.exp(1j * twist))
    return np.stack(np.broadcast_arrays(positions.real, positions.imag, heights), -1)


def _place_buds(strand_ends: Points, numpy_rng: np.random.Generator) -> tuple[Points, Points]:
    """Return the buds, shaped (strand, bud, 3), and each one's lightness: 1 at the top of its cluster."""
    shape = len(strand_ends), len(_CLUSTER_ANGLES)
    angles = _CLUSTER_ANGLES + numpy_rng.normal(0, _CLUSTER_JITTER_RADIANS, (*shape, 2))
    azimuths = np.arctan2(strand_ends[:, 1:2], strand_ends[:, :1]) + angles[..., 0]
    distances = (TREE_CROWN_RADIUS - _CLUSTER_RADII[0] / 2) * np.cos(angles[..., 1])
    heights = _CROWN_BASE_HEIGHT + (TREE_HEIGHT - _CLUSTER_RADII[2] - _CROWN_BASE_HEIGHT) * np.sin(
        angles[..., 1]
    )
    centers = np.stack(
        (distances * np.cos(azimuths), distances * np.sin(azimuths) * _CROWN_DEPTH_FACTOR, heights), -1
    )

    # A Fibonacci spiral on the upper half of an ellipsoid.
    count = BUDS_PER_ROOT // len(_CLUSTER_ANGLES)
    radii = np.sqrt((np.arange(count) + 0.5) / count)
    turns = np.arange(count) * math.pi * (3 - math.sqrt(5)) + numpy_rng.uniform(0, math.tau, (*shape, 1))
    offsets = np.stack(np.broadcast_arrays(radii * np.cos(turns), radii * np.sin(turns), 1 - radii**2), -1)
    lightness = 0.3 + offsets @ (-0.16, 0.36, 0.5) + 0.2 * np.sin(angles[..., 1:])
    buds = centers[:, :, None] + offsets * _CLUSTER_RADII
    return buds.reshape(len(strand_ends), -1, 3), lightness.ravel()


def _split_groups(groups: Points) -> Points:
    """Halve each group of points across its widest axis."""
    widest_axes = groups.std(1).argmax(1)
    order = groups[np.arange(len(groups)), :, widest_axes].argsort(1)
    return np.take_along_axis(groups, order[..., None], 1).reshape(2 * len(groups), -1, 3)


def _build_branches(parents: Points, buds: Points, segment_count: int) -> Points:
    """Return a curve from the end of each of `parents`, tangent to it, toward its group of `buds`."""
    starts = parents[:, -1]
    chords = (buds.mean(1) - starts) * (_FORK_PROGRESS if buds.shape[1] > 1 else 1)
    tangents = starts - parents[:, -2]
    tangents *= (np.linalg.norm(chords, axis=1) / np.linalg.norm(tangents, axis=1))[:, None]
    control_points = np.stack((starts, starts + 0.4 * tangents, starts + chords), 1)
    return _evaluate_bezier(control_points, np.linspace(0, 1, segment_count + 1))


def _build_ribbons(curves: Points, radii: Points) -> tuple[Points, Points]:
    """Return a row and a position for each segment of `curves`."""
    points = curves @ PROJECTION
    tangents = np.gradient(points, axis=1)
    offsets = tangents[..., ::-1] * (-1, 1) * (radii / np.linalg.norm(tangents, axis=2))[..., None]
    heights = curves[..., 2:] / TREE_HEIGHT
    columns = [part for values in (points, offsets, heights) for part in (values[:, :-1], values[:, 1:])]
    rows = np.concatenate(columns, 2).reshape(-1, 10)
    return np.pad(rows, ((0, 0), (0, 2))), curves[:, 1:].reshape(-1, 3)


def _build_leaves(buds: Points, lightness: Points, numpy_rng: np.random.Generator) -> tuple[Points, Points]:
    """Return a row and a position for each leaf."""
    count = len(buds) * _LEAVES_PER_BUD
    scatter = numpy_rng.uniform(-1, 1, (count, 3))
    is_shade = np.arange(count) % _LEAVES_PER_BUD < _SHADE_LEAF_COUNT
    scatter[is_shade] *= _SHADE_LEAF_SPREAD
    centers = buds.repeat(_LEAVES_PER_BUD, 0) + scatter * _LEAF_SPREAD
    centers[is_shade, 2] -= _SHADE_LEAF_DROP
    tilts = numpy_rng.normal(0, _LEAF_TILT_RADIANS, count)
    axes = np.stack((np.cos(tilts), np.sin(tilts)), 1) * numpy_rng.uniform(
        *_LEAF_HALF_LENGTH_RANGE, (count, 1)
    )
    axes[is_shade] *= _SHADE_LEAF_SIZE
    offsets = axes[:, ::-1] * (-_LEAF_ASPECT_RATIO, _LEAF_ASPECT_RATIO)
    points, heights = centers @ PROJECTION, centers[:, 2] / TREE_HEIGHT
    leaf_lightness = np.clip(lightness.repeat(_LEAVES_PER_BUD) + 0.2 * scatter[:, 2], 0, 1)
    leaf_lightness[is_shade] *= _SHADE_LEAF_LIGHTNESS
    columns = points - axes, points + axes, offsets, offsets, heights, heights, np.ones(count), leaf_lightness
    return np.column_stack(columns), centers - np.outer(_LEAF_DEPTH_BIAS * leaf_lightness, (0, 1, 0))
