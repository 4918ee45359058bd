"""Instance rows for light.glsl, and sampling of the paths that lights follow."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from synapse2d.graphics.batch import FloatRows
from synapse2d.graphics.view_uniform import ViewBounds
from synapse2d.life.frame import TICK_SECONDS

type Points = NDArray[np.floating]

LIGHT_ATTRIBUTES = ("in_positions", "in_ellipse", "in_color", "in_animation")
_START_POSITION, _END_POSITION = slice(0, 2), slice(2, 4)
_MAJOR_AXIS, _MINOR_RADIUS, _MIN_RADIUS_PIXELS = slice(4, 6), 6, 7
_COLOR, _SHADOW_OPACITY = slice(8, 11), 11
_START_INTENSITY, _END_INTENSITY, _GROWTH, _RING_RADIUS = range(12, 16)
_COLUMN_COUNT = 16

BEAM = -1.0  # a value of `ring_radius`
NO_LIGHTS = np.zeros((0, _COLUMN_COUNT), np.float32)
TICK_ENDPOINTS_SECONDS = np.array([[0], [TICK_SECONDS]])  # broadcasts a time to a tick's start and end
_MIN_VISIBLE_INTENSITY = 0.01  # of the sum at the start and the end of the tick
_MIN_PATH_LENGTH_UNITS = 1e-3
_MAX_PATH_PROGRESS = 0.99999  # keeps the index of the next sample in range


def build_lights(
    start_positions: Points,
    end_positions: Points,
    major_axis: ArrayLike,
    minor_radius: ArrayLike,
    color: ArrayLike,
    *,
    intensity: ArrayLike = 1,
    end_intensity: ArrayLike | None = None,
    min_radius_pixels: ArrayLike = 0,
    shadow_opacity: float = 0,
    growth: ArrayLike = 0,
    ring_radius: float = 0,
) -> FloatRows:
    """Return soft ellipses that move from `start_positions` to `end_positions` during the tick.

    `major_axis` is a semi-axis vector. `growth` is the relative change in size over the tick. A nonzero
    `ring_radius`, a fraction of the ellipse's radius, produces a ring, and BEAM a half ellipse along
    `major_axis`. With a `shadow_opacity` of 1 a light covers what is below it, and so keeps its hue.
    """
    rows = np.empty((len(start_positions), _COLUMN_COUNT), np.float32)
    rows[:, _START_POSITION] = start_positions
    rows[:, _END_POSITION] = end_positions
    rows[:, _MAJOR_AXIS] = major_axis
    rows[:, _MINOR_RADIUS] = minor_radius
    rows[:, _MIN_RADIUS_PIXELS] = min_radius_pixels
    rows[:, _COLOR] = color
    rows[:, _SHADOW_OPACITY] = shadow_opacity
    rows[:, _START_INTENSITY] = intensity
    rows[:, _END_INTENSITY] = intensity if end_intensity is None else end_intensity
    rows[:, _GROWTH] = growth
    rows[:, _RING_RADIUS] = ring_radius
    return rows


def compute_motion_axes(start_positions: Points, end_positions: Points, length: ArrayLike) -> Points:
    """Return vectors of `length` in each direction of motion, or along +x for a stationary point."""
    offsets = end_positions - start_positions + (1e-6, 0)
    return offsets * (np.asarray(length, np.float64) / np.hypot(offsets[:, 0], offsets[:, 1]))[:, None]


def resample_path(path: Points, sample_count: int) -> tuple[Points, float]:
    """Return `sample_count` evenly spaced points on the two-dimensional `path`, and its length."""
    points = path @ (1, 1j)
    distances = np.concatenate(([0], np.abs(points[1:] - points[:-1]).cumsum()))
    length = distances.item(-1)
    samples = np.interp(np.arange(sample_count) * (length / (sample_count - 1)), distances, points)
    return samples.view(float).reshape(-1, 2), max(_MIN_PATH_LENGTH_UNITS, length)


def interpolate_paths(
    paths: Points, path_indices: NDArray[np.intp], progress: NDArray[np.floating]
) -> Points:
    """Return the point at `progress` on each of `paths[path_indices]`, which are evenly sampled."""
    sample_positions = progress.clip(0, _MAX_PATH_PROGRESS) * (paths.shape[1] - 1)
    sample_indices = sample_positions.astype(np.intp)
    starts = paths[path_indices, sample_indices]
    ends = paths[path_indices, sample_indices + 1]
    return starts + (ends - starts) * (sample_positions - sample_indices)[..., None]


def find_visible_lights(rows: FloatRows, bounds: ViewBounds, logical_scale: float) -> NDArray[np.intp]:
    """Return the indices of the lights that are not dark, and that may touch `bounds` during the tick."""
    start_x, start_y, end_x, end_y, major_x, major_y, minor_radii, min_radii = rows.T[: _COLOR.start]
    sizes = np.maximum(min_radii / (minor_radii * logical_scale), 1) * (1 + np.abs(rows[:, _GROWTH]))
    swept_radii = (np.hypot(major_x, major_y) + minor_radii) * sizes + np.hypot(
        end_x - start_x, end_y - start_y
    )
    distances = np.maximum(
        np.abs(start_x - bounds.x) - bounds.half_width, np.abs(start_y - bounds.y) - bounds.half_height
    )
    is_lit = rows[:, _START_INTENSITY] + rows[:, _END_INTENSITY] > _MIN_VISIBLE_INTENSITY
    return ((distances < swept_radii) & is_lit).nonzero()[0]
