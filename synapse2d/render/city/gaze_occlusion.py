"""Finds the sprites that would cover a gazing agent, so that they can turn transparent during its gaze."""

import numpy as np
from numpy.typing import NDArray

AGENT_EXTENT_UNITS = 0.4, 1.6  # half width and height on the view plane
# The outline of a gazing agent. Its gestures make the upper body wider.
_FEET_HEIGHT_UNITS, _LEGS_HEIGHT_UNITS = 0.15, 0.8
_LEGS_HALF_WIDTH_UNITS, _UPPER_BODY_HALF_WIDTH_UNITS = 0.33, 0.85
_FADE_TICKS = 2.5
_MIN_FADE_DISTANCE_UNITS = 1e-6


def compute_occluder_fades(
    start_positions: NDArray[np.float32],
    end_positions: NDArray[np.float32],
    extents: NDArray[np.float32],
    agent_position: NDArray[np.float32],
) -> NDArray[np.float32]:
    """Return 1 for each sprite in front of the agent that covers it.

    A sprite that moves into or out of the way fades in a fixed time, so a slow one leaves no ghost.
    """
    offsets = np.stack((start_positions, end_positions)) - agent_position
    half_widths, heights = extents.T
    overlaps_y = offsets[..., 1] + heights - _FEET_HEIGHT_UNITS
    agent_half_widths = np.where(
        overlaps_y > _LEGS_HEIGHT_UNITS, _UPPER_BODY_HALF_WIDTH_UNITS, _LEGS_HALF_WIDTH_UNITS
    )
    start_overlaps, end_overlaps = np.minimum(
        half_widths + agent_half_widths - np.abs(offsets[..., 0]), overlaps_y
    )
    fade_distances = np.maximum(_FADE_TICKS * np.abs(end_overlaps - start_overlaps), _MIN_FADE_DISTANCE_UNITS)
    return np.clip(end_overlaps / fade_distances, 0, 1).astype(np.float32)
