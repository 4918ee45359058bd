"""The positions above the agents' heads to which labels are attached."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from synapse2d.core.projection import HEIGHT_SCALE
from synapse2d.graphics.view_uniform import ViewUniform
from synapse2d.life.animation_clips import CLIP_INDEX, CLIPS, get_leap_height
from synapse2d.life.appearance import HEADWEAR
from synapse2d.life.frame import TICK_SECONDS
from synapse2d.render.city.crowd_render_data import CrowdRenderData
from synapse2d.rig.layers import Layer, decode_variants

# Heights on the view plane, measured from the feet.
_STANDING_HEIGHT_UNITS, _SEATED_HEIGHT_UNITS, _DOZING_HEIGHT_UNITS = 1.7, 1.5, 1.15
_GAZE_EXTRA_HEIGHT_UNITS = 0.23  # a gazing agent is drawn without foreshortening
_FLOOR_GAZE_HEIGHT_UNITS = 1.4
_TALL_HEADWEAR_HEIGHT_UNITS = 0.24
_LOW_HEADWEAR = ("sun visor", "goggles", "shades", "cap", "headlamp", "winged band")
_HEAD_HEIGHTS_BY_CLIP = np.array(
    [_SEATED_HEIGHT_UNITS if clip.is_seated else _STANDING_HEIGHT_UNITS for clip in CLIPS], np.float32
)
_FLOOR_CLIPS = [CLIP_INDEX["doze"], CLIP_INDEX["sit_out"]]
_HEAD_HEIGHTS_BY_CLIP[_FLOOR_CLIPS] = _DOZING_HEIGHT_UNITS
_GAZE_HEIGHTS_BY_CLIP = _HEAD_HEIGHTS_BY_CLIP + _GAZE_EXTRA_HEIGHT_UNITS
_GAZE_HEIGHTS_BY_CLIP[_FLOOR_CLIPS] = _FLOOR_GAZE_HEIGHT_UNITS
_TICK_ENDPOINTS_SECONDS = np.array([[0], [TICK_SECONDS]], np.float32)
_ACCESSORY_HEIGHTS = np.array(
    [_TALL_HEADWEAR_HEIGHT_UNITS * (name not in _LOW_HEADWEAR) for name in HEADWEAR], np.float32
)


class HeadAnchors(NamedTuple):
    tick_positions: NDArray[np.float32]  # (n, 4): on the view plane, at the start and the end of the tick
    screen_positions: NDArray[np.float32]  # (2, n): now, in physical pixels from the top left
    screen_velocities: NDArray[np.float32]  # (2, n): of the feet
    accessory_heights: NDArray[np.float32]  # from the top of the skull to the anchor


def compute_tick_positions(crowd: CrowdRenderData, rows: NDArray[np.intp]) -> NDArray[np.float32]:
    """Return x and y of the top of each agent's headwear, at the start and at the end of the tick: (4, n)."""
    frame = crowd.frame
    clips = frame.clip[rows]
    heights = _HEAD_HEIGHTS_BY_CLIP[clips][None].repeat(2, 0)
    if (is_leaping := clips == CLIP_INDEX["leap"]).any():
        phases = frame.phase[rows[is_leaping]] + frame.rate[rows[is_leaping]] * _TICK_ENDPOINTS_SECONDS
        heights[:, is_leaping] += HEIGHT_SCALE * get_leap_height(phases % 1)
    for row, gaze in crowd.gazes_by_row.items():
        clip = CLIP_INDEX["stand"] if gaze.seat_exit else gaze.clip
        clip_height, gaze_height = _HEAD_HEIGHTS_BY_CLIP[clip], _GAZE_HEIGHTS_BY_CLIP[clip]
        turn_progress = np.array([[gaze.get_turn_progress(frame.start + dt)] for dt in (0, TICK_SECONDS)])
        heights[:, rows == row] = clip_height + (gaze_height - clip_height) * turn_progress
    positions = np.concatenate((crowd.start_positions.take(rows, 0), crowd.end_positions.take(rows, 0)), 1).T
    positions[1::2] += (heights + _get_accessory_heights(crowd, rows)) * crowd.height_scales[rows]
    return positions


def compute_head_anchors(crowd: CrowdRenderData, rows: NDArray[np.intp], view: ViewUniform) -> HeadAnchors:
    positions = compute_tick_positions(crowd, rows)
    starts, ends = positions[:2], positions[2:]
    pixels_per_unit = np.array([[view.scale], [-view.scale]], np.float32)
    displacements = crowd.end_positions.take(rows, 0) - crowd.start_positions.take(rows, 0)
    current = starts + (ends - starts) * (view.tick_elapsed_seconds / TICK_SECONDS)
    origin = [[view.width / 2 - view.x * view.scale], [view.height / 2 + view.y * view.scale]]
    return HeadAnchors(
        positions.T,
        current * pixels_per_unit + np.array(origin, np.float32),
        displacements.T * (pixels_per_unit / TICK_SECONDS),
        _get_accessory_heights(crowd, rows),
    )


def _get_accessory_heights(crowd: CrowdRenderData, rows: NDArray[np.intp]) -> NDArray[np.float32]:
    return _ACCESSORY_HEIGHTS[decode_variants(crowd.variant_codes[rows], Layer.HEADWEAR)]
