"""Converts a path to a smooth polyline in the right-hand lane, and a polyline to a walk segment."""

import numpy as np

from synapse2d.city.model import DIRECTION_COUNT, HALF_TURN, RADIANS_PER_DIRECTION, Slot
from synapse2d.city.pathfinding import Path, Pathfinder
from synapse2d.core.polyline import Polyline, measure_cumulative_lengths, measure_length, resample_polyline
from synapse2d.life.loop.schedule import ByteArray, Segment

# Lengths are in world units.
LANE_OFFSET = 0.37  # from the centerline; clears both the opposite lane and the roadside slots
_SAMPLE_SPACING = 0.15
_SMOOTHING_KERNEL = np.hanning(9)[1:-1] / np.hanning(9).sum()  # spans about one unit
_KERNEL_RADIUS = len(_SMOOTHING_KERNEL) // 2
_DIRECTION_HYSTERESIS = 0.7  # in eighths of a turn
_INITIAL_SPEED_FRACTION = 0.55
_SPEED_FRACTION_PER_STEP = 0.35


def build_smooth_path(
    pathfinder: Pathfinder, start: Slot, goal: Slot, start_position: complex, goal_position: complex
) -> Polyline:
    """`start_position` and `goal_position` are the end points, within the slots `start` and `goal`."""
    lane = _offset_to_right_lane(pathfinder.find_path(start, goal))
    corners = np.array([start_position, start.entry, *lane, goal.entry, goal_position])
    points = resample_polyline(
        corners, max(2 * _KERNEL_RADIUS, round(measure_length(corners) / _SAMPLE_SPACING))
    )
    # Padding by point reflection keeps both end points fixed under the convolution.
    start_padding = 2 * points[0] - points[_KERNEL_RADIUS:0:-1]
    end_padding = 2 * points[-1] - points[-2 : -_KERNEL_RADIUS - 2 : -1]
    padded_points = np.concatenate((start_padding, points, end_padding))
    return np.convolve(padded_points, _SMOOTHING_KERNEL, "valid").astype(np.complex128)


def sample_walk_positions(polyline: Polyline, step_count: int) -> Polyline:
    """Return `step_count + 1` positions along `polyline`, with a speed ramp at each end."""
    steps = np.arange(step_count)
    steps_from_end = np.minimum(steps, step_count - 1 - steps)
    speeds = np.minimum(1, _INITIAL_SPEED_FRACTION + _SPEED_FRACTION_PER_STEP * steps_from_end)
    arc_lengths = measure_cumulative_lengths(polyline)
    distances = np.concatenate(([0], speeds.cumsum())) * (arc_lengths[-1] / speeds.sum())
    return np.interp(distances, arc_lengths, polyline)


def make_walk_segment(positions: Polyline) -> Segment:
    """The last of `positions` is not in the segment; it only determines the last direction."""
    return Segment.from_clip(positions[:-1], _quantize_directions(positions), "walk")


def _offset_to_right_lane(path: Path) -> list[complex]:
    """Return the interior waypoints, each offset to the right within its corridor."""
    waypoints = [
        waypoint
        for waypoint, previous in zip(path, [None, *path], strict=False)
        if previous is None or waypoint.position != previous.position
    ]
    points = []
    for previous, current, following in zip(waypoints, waypoints[1:], waypoints[2:], strict=False):
        incoming = current.position - previous.position
        outgoing = following.position - current.position
        bisector = incoming / abs(incoming) + outgoing / abs(outgoing)
        is_on_axon = current.zone < 0
        offset = (
            LANE_OFFSET if is_on_axon else min(LANE_OFFSET, previous.slack, current.slack, following.slack)
        )
        miter_offset = 2j * offset * bisector / max(2.0, abs(bisector) ** 2)
        points.append(current.position - miter_offset)
    return points


def _quantize_directions(positions: Polyline) -> ByteArray:
    """Return the direction of each step, with hysteresis to prevent flicker."""
    exact_directions = (np.angle(positions[1:] - positions[:-1]) / RADIANS_PER_DIRECTION).tolist()
    direction = round(exact_directions[0])
    directions = []
    for exact_direction in exact_directions:
        error = (exact_direction - direction + HALF_TURN) % DIRECTION_COUNT - HALF_TURN
        if abs(error) > _DIRECTION_HYSTERESIS:
            direction = round(exact_direction)
        directions.append(direction % DIRECTION_COUNT)
    return np.array(directions, np.uint8)
