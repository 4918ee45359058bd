"""Interpolates the rows of a posed rig between keyframes, since posing costs more than drawing."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from synapse2d.graphics.batch import FloatRows
from synapse2d.render.city.sprite_instances import SKELETAL_REGION

_KEYFRAME_INTERVAL_SECONDS = 1 / 20
_MAX_FRAME_INTERVAL_SECONDS = 1 / 40  # at a lower frame rate, each frame is posed exactly


class _Segment(NamedTuple):
    start_time: float
    start_rows: FloatRows
    end_rows: FloatRows
    differences: FloatRows | None  # None if the two keyframes have different images


class PoseInterpolator:
    def __init__(self) -> None:
        self._segment: _Segment | None = None
        self._previous_time = -np.inf

    def get_rows(self, time: float, build_rows: Callable[[float], FloatRows]) -> FloatRows:
        """`build_rows` poses the rig at a time. After a gap in `time`, no earlier keyframe is reused."""
        frame_interval, self._previous_time = time - self._previous_time, time
        if not 0 < frame_interval < _MAX_FRAME_INTERVAL_SECONDS:
            self._segment = None
            return build_rows(time)
        segment = self._segment or _build_segment(time, build_rows(time), build_rows)
        if time > (end_time := segment.start_time + _KEYFRAME_INTERVAL_SECONDS):
            segment = _build_segment(end_time, segment.end_rows, build_rows)
        self._segment = segment
        if segment.differences is None:
            return build_rows(time)
        progress = (time - segment.start_time) / _KEYFRAME_INTERVAL_SECONDS
        return segment.start_rows + segment.differences * np.float32(progress)


def _build_segment(
    start_time: float, start_rows: FloatRows, build_rows: Callable[[float], FloatRows]
) -> _Segment:
    end_rows = build_rows(start_time + _KEYFRAME_INTERVAL_SECONDS)
    has_same_images = np.array_equal(start_rows[:, SKELETAL_REGION], end_rows[:, SKELETAL_REGION])
    return _Segment(start_time, start_rows, end_rows, end_rows - start_rows if has_same_images else None)
