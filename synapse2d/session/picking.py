"""Hit tests from a screen position to an agent."""

import numpy as np

from synapse2d.core.projection import HEIGHT_SCALE
from synapse2d.session.game_session import AGENT_HEIGHT, GameSession

# An agent's hit shape is a vertical capsule. Lengths without a unit are in world units.
_CAPSULE_RADIUS = 0.52
_MIN_CAPSULE_RADIUS_PIXELS = 8.0
_CAPSULE_BOTTOM_FRACTION = 0.15  # of the agent's height
_CAPSULE_TOP_FRACTION = 0.85
_SILHOUETTE_RADIUS = 0.33  # a hit within it takes priority over the rest of any capsule
_MIN_PICKABLE_OPACITY = 0.3
_READING_ROW_HEIGHT_PIXELS = 80


def pick_agent(session: GameSession, x: float, y: float) -> int | None:
    """Return the token ID of the agent at a screen position. The selected agent is never occluded."""
    frame, scale = session.world.frame, session.camera.scale
    foot_x, foot_y = session.camera.project_points(session.get_positions()).T
    radius = max(_MIN_CAPSULE_RADIUS_PIXELS, _CAPSULE_RADIUS * scale)
    height = AGENT_HEIGHT * HEIGHT_SCALE * scale
    axis_y = np.clip(y, foot_y - _CAPSULE_TOP_FRACTION * height, foot_y - _CAPSULE_BOTTOM_FRACTION * height)
    distances = np.hypot(foot_x - x, axis_y - y)
    is_visible = (frame.opacity > _MIN_PICKABLE_OPACITY) | frame.is_streak
    hit_rows = np.flatnonzero((distances <= radius) & is_visible)
    agents = session.roster.agents
    hit_rows = hit_rows[[token_id in agents for token_id in frame.token_ids[hit_rows].tolist()]]
    if not len(hit_rows):
        return None
    if session.selection.selected_token_id in frame.token_ids[hit_rows]:
        return session.selection.selected_token_id
    silhouette_rows = hit_rows[distances[hit_rows] <= _SILHOUETTE_RADIUS * scale]
    if len(silhouette_rows):
        row = silhouette_rows[foot_y[silhouette_rows].argmax()]  # the frontmost agent
    else:
        row = hit_rows[distances[hit_rows].argmin()]
    return int(frame.token_ids[row])


def list_visible_agents(session: GameSession) -> list[int]:
    """Return the token IDs of the agents on screen and outside the HUD insets, in reading order."""
    camera, insets = session.camera, session.hud_layout.insets
    x, foot_y = camera.project_points(session.get_positions()).T
    y = foot_y - AGENT_HEIGHT * HEIGHT_SCALE * camera.scale / 2
    right = camera.width - insets.right
    bottom = camera.height - insets.bottom
    rows = np.flatnonzero((x >= 0) & (x <= right) & (y >= 0) & (y <= bottom))
    sorted_rows = rows[np.lexsort((x[rows], y[rows] // _READING_ROW_HEIGHT_PIXELS))]
    token_ids = session.world.frame.token_ids[sorted_rows].tolist()
    return [token_id for token_id in token_ids if token_id in session.roster.agents]
