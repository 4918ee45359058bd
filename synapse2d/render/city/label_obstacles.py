"""The areas that labels avoid: agents, the selected agent, the HUD and whatever is outside the window."""

import numpy as np

from synapse2d.graphics.view_uniform import ViewUniform
from synapse2d.render.city.label_anchors import HeadAnchors
from synapse2d.render.label_placement import BOX_ROW_COUNT, NO_OWNER, VELOCITY, Indices, Obstacles
from synapse2d.session.game_session import GameSession

_BODY_HALF_WIDTH_UNITS = 0.44
_BODY_TOP_UNITS, _BODY_BOTTOM_UNITS = 0.06, 1.32  # below the top of the skull; the bottom is at the knees
_MIN_BODY_HALF_SIZE_PIXELS = 3  # keeps labels off the markers of a far view
_SELECTED_HALF_WIDTH_UNITS, _SELECTED_HEIGHT_UNITS = 0.8, 2.1
_SCREEN_MARGIN_PIXELS = 3
_OFFSCREEN_EXTENT_PIXELS = 4000
# Left, top, right and bottom, as fractions of the screen.
_RESERVED_EDGE_BOXES = frozendict(
    left=(0, 0, 0.33, 1), right=(0.67, 0, 1, 1), top=(0, 0, 1, 0.33), bottom=(0, 0.67, 1, 1)
)


def build_obstacles(
    session: GameSession,
    view: ViewUniform,
    rows: Indices,
    heads: HeadAnchors,
    fixed_boxes: list[tuple[float, ...]],
) -> Obstacles:
    """`heads` parallels `rows`. Each of `fixed_boxes` is (left, top, right, bottom), in physical pixels."""
    static_boxes = _list_static_boxes(session, view) + fixed_boxes
    head_count = len(rows)
    boxes = np.zeros((BOX_ROW_COUNT, head_count + len(static_boxes)), np.float32)
    x, y, half_widths, half_heights = boxes[:4, :head_count]
    x[:], y[:] = heads.screen_positions
    y += (heads.accessory_heights + (_BODY_TOP_UNITS + _BODY_BOTTOM_UNITS) / 2) * view.scale
    half_widths[:] = max(_MIN_BODY_HALF_SIZE_PIXELS, _BODY_HALF_WIDTH_UNITS * view.scale)
    half_heights[:] = max(_MIN_BODY_HALF_SIZE_PIXELS, (_BODY_BOTTOM_UNITS - _BODY_TOP_UNITS) / 2 * view.scale)
    boxes[VELOCITY, :head_count] = heads.screen_velocities
    if (selected_row := session.get_row(session.selection.selected_token_id)) is not None:
        is_selected = rows == selected_row
        half_height = _SELECTED_HEIGHT_UNITS / 2 * view.scale
        y[is_selected] = heads.screen_positions[1, is_selected] + half_height
        half_widths[is_selected], half_heights[is_selected] = (
            _SELECTED_HALF_WIDTH_UNITS * view.scale,
            half_height,
        )
    boxes[:4, head_count:].T[:] = [
        ((left + right) / 2, (top + bottom) / 2, (right - left) / 2, (bottom - top) / 2)
        for left, top, right, bottom in static_boxes
    ]
    return Obstacles(boxes, np.concatenate((rows, [NO_OWNER] * len(static_boxes))))


def _list_static_boxes(session: GameSession, view: ViewUniform) -> list[tuple[float, ...]]:
    """Return the left, top, right and bottom of each area, in physical pixels."""
    ratio, width, height = view.pixel_ratio, view.width, view.height
    margin, extent = _SCREEN_MARGIN_PIXELS, _OFFSCREEN_EXTENT_PIXELS
    boxes: list[tuple[float, ...]] = [
        (-extent, -extent, margin, height + extent),
        (width - margin, -extent, width + extent, height + extent),
        (-extent, -extent, width + extent, margin),
        (-extent, height - margin, width + extent, height + extent),
    ]
    boxes += [
        (rect.x * ratio, rect.y * ratio, rect.right * ratio, rect.bottom * ratio)
        for rect in session.hud_layout.occluded_rects
    ]
    if reserved_edge := session.display_options.reserved_edge:
        left, top, right, bottom = _RESERVED_EDGE_BOXES[reserved_edge]
        boxes.append((left * width, top * height, right * width, bottom * height))
    return boxes
