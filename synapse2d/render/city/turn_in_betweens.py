"""Replaces the 45° steps of a turn with the clips that lie between two directions."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from synapse2d.city.model import DIRECTION_COUNT
from synapse2d.life.animation_clips import CLIP_INDEX
from synapse2d.life.frame import TICK_SECONDS, Frame
from synapse2d.rig.character_rig import DIRECTION_VIEWS

# The sign of a turn to the left, by the difference of two directions. A larger jump is not a turn.
_TURN_SIGNS = np.zeros(DIRECTION_COUNT, np.int8)
_TURN_SIGNS[[1, -1]] = 1, -1
_MIRROR_SIGNS = np.array([-1 if view.is_mirrored else 1 for view in DIRECTION_VIEWS], np.int8)
_WALK_CLIPS_BY_SIGN = np.array([CLIP_INDEX[name] for name in ("walk", "walk_left", "walk_right")], np.uint8)


class TurnInBetweens:
    """A turning agent is drawn in the previous tick's direction, offset toward its next and its last one."""

    _result: Frame

    def __init__(self) -> None:
        self._source: Frame | None = None

    def add_to_frame(self, frame: Frame) -> Frame:
        """Return `frame` with in-betweens. Call this for each tick; the result is cached."""
        source = self._source
        if frame is source:
            return self._result
        if source is None or frame.token_ids is not source.token_ids:
            self._earlier_directions = self._previous_directions = frame.direction
        elif (tick_count := round((frame.start - source.start) / TICK_SECONDS)) == 1:
            self._earlier_directions, self._previous_directions = self._previous_directions, source.direction
        elif tick_count:
            self._earlier_directions = self._previous_directions = frame.direction
        self._source = frame
        self._result = self._replace_clips(frame)
        return self._result

    def _replace_clips(self, frame: Frame) -> Frame:
        earlier, previous = self._earlier_directions, self._previous_directions
        rows = np.flatnonzero((earlier != previous) | (previous != frame.direction))
        clips = frame.clip[rows]
        rows = rows[(clips == CLIP_INDEX["stand"]) | (clips == CLIP_INDEX["walk"])]
        if not len(rows):
            return frame
        mirror_signs = _MIRROR_SIGNS[previous[rows]]
        entry_signs = mirror_signs * _get_turn_signs(earlier[rows], previous[rows])
        exit_signs = mirror_signs * _get_turn_signs(previous[rows], frame.direction[rows])
        direction, clip = frame.direction.copy(), frame.clip.copy()
        phase, rate = frame.phase.copy(), frame.rate.copy()
        direction[rows] = np.where(exit_signs, previous[rows], direction[rows])
        is_standing = clip[rows] == CLIP_INDEX["stand"]
        walk_clips = _WALK_CLIPS_BY_SIGN[np.sign(exit_signs - entry_signs)]
        clip[rows] = np.where(is_standing, CLIP_INDEX["turn"], walk_clips)
        standing_rows = rows[is_standing]
        phase[standing_rows] = (1 - entry_signs[is_standing]) / 2
        rate[standing_rows] = (entry_signs + exit_signs)[is_standing] / 2 / TICK_SECONDS
        return replace(frame, direction=direction, clip=clip, phase=phase, rate=rate)


def _get_turn_signs(start: NDArray[np.uint8], end: NDArray[np.uint8]) -> NDArray[np.int8]:
    return _TURN_SIGNS[(end - start) % DIRECTION_COUNT]
