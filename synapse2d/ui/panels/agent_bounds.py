"""The screen rectangles of agents, in UI units."""

from synapse2d.core.projection import HEIGHT_SCALE
from synapse2d.core.rect import Rect
from synapse2d.session.game_session import AGENT_HEIGHT
from synapse2d.ui.state import UiState

_MIN_AGENT_RECT_HEIGHT = 10
_AGENT_RECT_PADDING_RATIO = 1.15
_AGENT_ASPECT_RATIO = 0.72
_ABOVE_FEET_FRACTION = 0.93
# The subject's extents from the center of the view, in world units.
_SUBJECT_HALF_WIDTH = 0.7
_SUBJECT_UPPER_EXTENT = 1.1
_SUBJECT_LOWER_EXTENT = 1.18
_ID_LABEL_HEIGHT = 26
_HEALTH_SIGN_HEIGHT = 62


def get_agent_rect(state: UiState, token_id: int) -> Rect | None:
    position = state.session.get_position(token_id)
    if position is None:
        return None
    camera = state.session.camera
    x, y = (coordinate / state.scale for coordinate in camera.world_to_screen(*position))
    height = _AGENT_RECT_PADDING_RATIO * AGENT_HEIGHT * HEIGHT_SCALE * camera.scale / state.scale
    height = max(_MIN_AGENT_RECT_HEIGHT, height)
    width = _AGENT_ASPECT_RATIO * height
    return Rect(x - width / 2, y - _ABOVE_FEET_FRACTION * height, width, height)


def compute_subject_rect(state: UiState, view_width: float, view_height: float) -> Rect | None:
    """Return the area that the selected or followed agent will occupy once the camera has centered it."""
    session = state.session
    if session.selection.selected_token_id is None and session.selection.followed_token_id is None:
        return None
    scale = min(session.camera.target_pose.scale, session.gaze_scale) / state.scale
    half_width = round(_SUBJECT_HALF_WIDTH * scale)
    subject_ids = session.selection.selected_token_id, session.selection.followed_token_id
    has_sign = any(token_id in session.problems.by_token_id for token_id in subject_ids)
    label_height = _HEALTH_SIGN_HEIGHT if has_sign else _ID_LABEL_HEIGHT
    upper_extent = round(_SUBJECT_UPPER_EXTENT * scale) + label_height
    lower_extent = round(_SUBJECT_LOWER_EXTENT * scale)
    x = round(view_width / 2) - half_width
    y = round(view_height / 2) - upper_extent
    return Rect(x, y, 2 * half_width, upper_extent + lower_extent)
