"""The position, direction and clip of every agent at each time step of a loop."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from synapse2d.core.polyline import Polyline
from synapse2d.life.animation_clips import CLIP_INDEX
from synapse2d.life.frame import TICK_SECONDS

TICKS_PER_STEP = 2
STEP_SECONDS = TICKS_PER_STEP * TICK_SECONDS
DEFAULT_CLEARANCE = 0.69  # world units at each step; keeps the fastest walkers a body apart between steps
LEAP_STEP_COUNT = round(1.2 / STEP_SECONDS)
MAX_SEATED_LEVEL = 255
_BROAD_PHASE_STRIDE_STEPS = 10
_BROAD_PHASE_RADIUS = 5.0  # world units

type ByteArray = NDArray[np.uint8]


def seconds_to_steps(seconds: float) -> int:
    """Round to the nearest step count, with a minimum of 1."""
    return max(1, round(seconds / STEP_SECONDS))


class Segment(NamedTuple):
    """One agent's state over consecutive steps."""

    position: Polyline
    direction: ByteArray
    clip: ByteArray
    seated_level: ByteArray  # the progress of sitting or lying down, from 0 to MAX_SEATED_LEVEL

    @classmethod
    def from_clip(
        cls, position: Polyline, direction: int | ByteArray, clip_name: str, seated_level: int | ByteArray = 0
    ) -> Segment:
        values = direction, CLIP_INDEX[clip_name], seated_level
        return cls(position, *(np.full(len(position), value, np.uint8) for value in values))

    @classmethod
    def concatenate(cls, *segments: Segment) -> Segment:
        return cls(*map(np.concatenate, zip(*segments, strict=True)))

    @property
    def step_count(self) -> int:
        return len(self.position)


class Schedule:
    """Each array has one row per agent and one column per step. Step numbers wrap at `step_count`."""

    def __init__(self, agent_count: int, step_count: int, clearance: float) -> None:
        self.step_count = step_count
        self.period_seconds = step_count * STEP_SECONDS
        shape = agent_count, step_count
        self.position = np.zeros(shape, np.complex64)
        self.direction = np.zeros(shape, np.uint8)
        self.clip = np.zeros(shape, np.uint8)
        self.seated_level = np.zeros(shape, np.uint8)
        self._clearance = clearance
        # The bounding circle of each row's positions.
        self._bounds_centers = np.zeros(agent_count, np.complex64)
        self._bounds_radii = np.zeros(agent_count, np.float32)

    def get_columns(self, start_step: int, step_count: int) -> NDArray[np.intp]:
        return np.arange(start_step, start_step + step_count) % self.step_count

    def fill_row(self, row: int, segment: Segment) -> None:
        """Repeat a one-step `segment` over the whole row."""
        self._assign(row, slice(None), segment)
        self._bounds_centers[row] = segment.position[0]
        self._bounds_radii[row] = 0

    def write_segment(self, row: int, start_step: int, segment: Segment) -> None:
        self._assign(row, self.get_columns(start_step, segment.step_count), segment)
        distances = np.abs(segment.position - self._bounds_centers[row])
        self._bounds_radii[row] = distances.max(initial=self._bounds_radii[row])

    def find_clear_start(self, row: int, positions: Polyline, start_steps: list[int]) -> int | None:
        """Return the first of `start_steps` at which `positions` keeps the clearance from every other row."""
        center = positions[len(positions) // 2]
        radius = np.abs(positions - center).max() + self._clearance
        bounds_overlap = np.abs(self._bounds_centers - center) < self._bounds_radii + radius
        bounds_overlap[row] = False
        candidate_rows = np.flatnonzero(bounds_overlap)[:, None]
        samples = np.append(np.arange(0, len(positions), _BROAD_PHASE_STRIDE_STEPS), len(positions) - 1)
        for start_step in start_steps:
            columns = self.get_columns(start_step, len(positions))
            sample_distances = np.abs(self.position[candidate_rows, columns[samples]] - positions[samples])
            nearby_rows = candidate_rows[sample_distances.min(1) < _BROAD_PHASE_RADIUS]
            if not len(nearby_rows):
                return start_step
            if np.abs(self.position[nearby_rows, columns] - positions).min() >= self._clearance:
                return start_step
        return None

    def is_stationary(self, row: int) -> bool:
        return bool(self._bounds_radii[row] == 0)

    def _assign(self, row: int, columns: slice | NDArray[np.intp], segment: Segment) -> None:
        self.position[row, columns] = segment.position
        self.direction[row, columns] = segment.direction
        self.clip[row, columns] = segment.clip
        self.seated_level[row, columns] = segment.seated_level
