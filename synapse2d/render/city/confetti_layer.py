"""The confetti of an accepted step. The shader animates it, so a tick only writes each burst's age."""

from functools import cached_property

import numpy as np
lazy from arcade.gl import Context

from synapse2d.core.angles import GOLDEN_ANGLE_RADIANS
from synapse2d.core.projection import GROUND_SCALE
from synapse2d.graphics.batch import Batch, FloatRows, stack_columns
from synapse2d.graphics.view_uniform import ViewBounds, ViewUniform
from synapse2d.render.city.crowd_render_data import CrowdRenderData
from synapse2d.render.city.detail_levels import OVERVIEW_MAX_SCALE
from synapse2d.render.city.event_lights import find_visible_bursts

_PIECE_COUNT = 56
_MAX_RADIUS_UNITS = 2.3
_RISE_RANGE_UNITS = 1.2, 3.4
_SPIN_RANGE_RADIANS_PER_SECOND = 4, 9
_FALL_RANGE_UNITS_PER_SECOND = 1.0, 1.7
_SEQUENCE_STRIDES = 0.618, 0.755, 0.57, 0.414  # of low-discrepancy sequences
# Half of the pieces are gold, the color of an acceptance.
_GOLD = 1.0, 0.82, 0.25
_COLORS = _GOLD, (1.0, 0.42, 0.72), _GOLD, (0.35, 0.9, 1.0), _GOLD, (1.0, 1.0, 1.0), _GOLD, (0.55, 1.0, 0.5)


class ConfettiLayer:
    def __init__(self, ctx: Context, crowd: CrowdRenderData) -> None:
        self._ctx = ctx
        self._crowd = crowd
        self._has_rows = False

    def rebuild(self, view: ViewUniform, bounds: ViewBounds) -> None:
        frame = self._crowd.frame
        bursts = [
            (burst.x, burst.y * GROUND_SCALE, frame.start - burst.start, burst.end - burst.start)
            for burst in find_visible_bursts(frame, bounds)
            if burst.kind == "accepted"
        ]
        is_enabled = (
            view.logical_scale >= OVERVIEW_MAX_SCALE
            and not self._crowd.session.display_options.reduced_motion
        )
        self._has_rows = is_enabled and bool(bursts)
        if self._has_rows:
            table = np.array(bursts, np.float32)
            pieces = np.tile(self._piece_rows, (len(table), 1))
            self._batch.write_rows(np.hstack((table.repeat(_PIECE_COUNT, 0), pieces)))

    def draw(self, view: ViewUniform) -> None:
        if self._has_rows:
            self._batch.draw(view)

    @cached_property
    def _batch(self) -> Batch:
        return Batch(self._ctx, "confetti", ("in_burst", "in_launch", "in_color"))

    @cached_property
    def _piece_rows(self) -> FloatRows:
        """The `in_launch` and `in_color` of each piece of one burst."""
        indices = np.arange(_PIECE_COUNT)
        radius, rise, spin, fall = np.outer(_SEQUENCE_STRIDES, indices) % 1
        angles = indices * GOLDEN_ANGLE_RADIANS
        return stack_columns(
            _PIECE_COUNT,
            _MAX_RADIUS_UNITS * np.sqrt(radius) * np.sin(angles * _SEQUENCE_STRIDES[1]),
            np.interp(rise, (0, 1), _RISE_RANGE_UNITS),
            angles,
            np.interp(spin, (0, 1), _SPIN_RANGE_RADIANS_PER_SECOND) * np.sign(np.cos(angles)),
            np.resize(_COLORS, (_PIECE_COUNT, 3)),
            np.interp(fall, (0, 1), _FALL_RANGE_UNITS_PER_SECOND),
        )
