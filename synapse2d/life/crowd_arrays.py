"""Per-character NumPy columns. A character keeps its row until it is removed; a vacant row has no effect."""

import math

import numpy as np
from numpy.typing import NDArray

from synapse2d.city.model import DIRECTION_COUNT, RADIANS_PER_DIRECTION
from synapse2d.city.pathfinding import Path
from synapse2d.life.animation_clips import CLIP_INDEX, CLIP_IS_LOOPING, STRIDE_LENGTH
from synapse2d.life.frame import TICK_SECONDS

# Values of `mode`. GLIDE is straight or ballistic motion without steering; RIDE is one waypoint per tick.
STILL, WALK, GLIDE, RIDE = range(4)
MAX_TURN_RADIANS_PER_TICK = 5.5 * TICK_SECONDS  # under 45°, so that a turn shows every sprite direction

_NEVER_TICK = 2**60
_SPARE_ROW_COUNT = 32
# The heading error at which the sprite direction changes.
_WALKING_HYSTERESIS_RADIANS = 0.72 * RADIANS_PER_DIRECTION
_STANDING_HYSTERESIS_RADIANS = 0.51 * RADIANS_PER_DIRECTION
_REVERSAL_DELAY_TICKS = 6  # before the sprite direction may change back


def wrap_angles(angles: NDArray[np.float64]) -> NDArray[np.float64]:
    """Wrap radians to -π..π."""
    return angles - math.tau * np.rint(angles / math.tau)


class CrowdArrays:
    def __init__(self, row_count: int = 0) -> None:
        def create_column(dtype: type, value: float = 0) -> NDArray:
            return np.full(row_count, value, dtype)

        self.token_id = create_column(np.int64, -1)  # negative in a vacant row
        self.presence = create_column(np.uint8)
        self.mode = create_column(np.uint8, STILL)
        self.is_solid = create_column(bool)  # other characters avoid it
        self.is_frozen = create_column(bool)  # by a gaze
        self.is_roaming = create_column(bool)
        self.wake_tick = create_column(np.int64, _NEVER_TICK)  # when its routine resumes
        self.next_chat_check_tick = create_column(np.int64)

        self.position = create_column(complex)
        self.velocity = create_column(complex)
        self.z = create_column(float)
        self.z_velocity = create_column(float)
        self.gravity = create_column(float)
        self.heading = create_column(float)
        self.target_heading = create_column(float)

        self.direction = create_column(np.uint8)
        self.last_turn_sign = create_column(float)
        self.last_turn_tick = create_column(np.int64, -_REVERSAL_DELAY_TICKS)
        self.clip = create_column(np.uint8)
        self.phase = create_column(float)
        self.rate = create_column(float)
        self.wave_end_tick = create_column(np.int64)
        self.opacity = create_column(float)
        self.fade_rate = create_column(float)  # opacity per second

        # The current segment of a walker's path.
        self.segment_start = create_column(complex)
        self.segment_end = create_column(complex)
        self.segment_tangent = create_column(complex, 1)
        self.slack = create_column(float)  # the half-width of the segment's corridor
        self.next_slack = create_column(float)
        self.zone = create_column(np.int64)
        self.paths: list[Path] = [[] for _ in range(row_count)]  # the remaining waypoints, in reverse order

        self.speed = create_column(float)
        self.preferred_speed = create_column(float)
        self.blocked_seconds = create_column(float)
        self.avoidance_bias = create_column(complex)  # of the previous step, relative to the goal direction
        self.lane_fraction = create_column(float)  # offset to the right, as a fraction of the slack
        self.personal_space = create_column(float)

    def allocate_rows(self, count: int) -> NDArray[np.intp]:
        """Return `count` vacant rows, growing the columns if necessary. Setting `token_id` occupies a row."""
        missing_count = count - int((self.token_id < 0).sum())
        if missing_count > 0:
            for name, extension in vars(CrowdArrays(missing_count + _SPARE_ROW_COUNT)).items():
                column = getattr(self, name)
                extended = column + extension if name == "paths" else np.concatenate([column, extension])
                setattr(self, name, extended)
        return np.flatnonzero(self.token_id < 0)[:count]

    def release_row(self, row: int) -> None:
        for name, defaults in vars(CrowdArrays(1)).items():
            getattr(self, name)[row] = defaults[0]

    def advance_motion(self, tick: int) -> None:
        """Advance turns, glides and fades by one tick, and match each walk cycle's rate to the velocity."""
        is_active = ~self.is_frozen
        (rows,) = ((self.heading != self.target_heading) & is_active & (self.mode != WALK)).nonzero()
        if len(rows):
            self._advance_turns(rows)
        self._update_directions(tick)
        (rows,) = ((self.mode == GLIDE) & is_active).nonzero()
        if len(rows):
            self._advance_glides(rows)
        self.opacity = np.minimum(np.maximum(self.opacity + self.fade_rate * is_active * TICK_SECONDS, 0), 1)
        plays_walk = (self.clip == CLIP_INDEX["walk"]) & is_active
        np.copyto(self.rate, np.abs(self.velocity) / STRIDE_LENGTH, where=plays_walk)

    def advance_clips(self) -> None:
        phase = self.phase + self.rate * ~self.is_frozen * TICK_SECONDS
        clamped_phase = np.minimum(np.maximum(phase, 0), 1)
        self.phase = np.where(CLIP_IS_LOOPING[self.clip], phase - np.floor(phase), clamped_phase)

    def _advance_turns(self, rows: NDArray[np.intp]) -> None:
        headings, target_headings = self.heading[rows], self.target_heading[rows]
        errors = wrap_angles(target_headings - headings)
        headings += np.copysign(MAX_TURN_RADIANS_PER_TICK, errors)
        self.heading[rows] = np.where(np.abs(errors) > MAX_TURN_RADIANS_PER_TICK, headings, target_headings)

    def _advance_glides(self, rows: NDArray[np.intp]) -> None:
        self.position[rows] += self.velocity[rows] * TICK_SECONDS
        self.z[rows] += (self.z_velocity[rows] - self.gravity[rows] * TICK_SECONDS / 2) * TICK_SECONDS
        self.z_velocity[rows] -= self.gravity[rows] * TICK_SECONDS

    def _update_directions(self, tick: int) -> None:
        """Step each sprite direction toward its heading, with hysteresis and a delay before any reversal."""
        errors = wrap_angles(self.heading - self.direction * RADIANS_PER_DIRECTION)
        thresholds = np.where(self.mode == WALK, _WALKING_HYSTERESIS_RADIANS, _STANDING_HYSTERESIS_RADIANS)
        (rows,) = ((np.abs(errors) > thresholds) & ~self.is_frozen).nonzero()
        if not len(rows):
            return
        signs = np.sign(errors[rows])
        can_reverse = tick - self.last_turn_tick[rows] >= _REVERSAL_DELAY_TICKS
        can_turn = (signs == self.last_turn_sign[rows]) | can_reverse
        rows, signs = rows[can_turn], signs[can_turn]
        self.direction[rows] = (self.direction[rows] + signs) % DIRECTION_COUNT
        self.last_turn_sign[rows] = signs
        self.last_turn_tick[rows] = tick
