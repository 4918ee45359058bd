"""Instance rows for label.glsl, and their update in the ticks between two layouts."""

from dataclasses import dataclass

import numpy as np

from synapse2d.graphics.batch import FloatRows
from synapse2d.graphics.view_uniform import ViewUniform
from synapse2d.render.city.crowd_render_data import CrowdRenderData
from synapse2d.render.city.label_anchors import compute_tick_positions
from synapse2d.render.label_placement import Indices

ATTRIBUTES = ("in_anchor", "in_rect", "in_texel_and_fade", "in_flags")
# The columns of an instance row. label.glsl documents them.
ANCHOR, LEFT, BOTTOM = slice(0, 4), 4, 5
IMAGE, WIDTH, HEIGHT = slice(6, 10), 6, 7  # IMAGE holds a CachedImage
TRANSPARENT_TIME, OPAQUE_TIME, IS_LINE, IS_SCREEN_FIXED, IS_DIMMED = range(10, 15)
COLUMN_COUNT = 16

_BORDER_PIXELS = 1  # transparent, around each image


@dataclass
class LabelRows:
    rows: FloatRows  # leader lines and tails, then labels, then any rows that are fixed to the screen
    owner_rows: Indices  # the crowd row of each row that is not fixed
    label_count: int
    tick_start: float  # the times in `rows` are relative to this

    def follow_agents(self, crowd: CrowdRenderData, view: ViewUniform) -> bool:
        """Update the rows for the current tick. Return False if two labels would overlap by its end."""
        if not self.label_count:
            return True
        rows = self.rows[: len(self.owner_rows)]
        rows[:, ANCHOR] = compute_tick_positions(crowd, self.owner_rows).T
        rows[:, TRANSPARENT_TIME : OPAQUE_TIME + 1] -= crowd.frame.start - self.tick_start
        self.tick_start = crowd.frame.start

        labels = rows[-self.label_count :]
        _, _, x, y, left, bottom, width, height = labels[
            labels[:, OPAQUE_TIME] > labels[:, TRANSPARENT_TIME], : HEIGHT + 1
        ].T
        left, bottom = left + x * view.scale, bottom + y * view.scale
        is_before = (left[:, None] < left + width - _BORDER_PIXELS) & (
            bottom[:, None] < bottom + height - _BORDER_PIXELS
        )
        return bool(np.count_nonzero(is_before & is_before.T) == len(left))
