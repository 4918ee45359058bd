"""Queries on the part of the window in which the player can see the city."""

import numpy as np
from numpy.typing import NDArray

from synapse2d.core.rect import Rect
from synapse2d.session.game_session import GameSession

CHEST_HEIGHT = 1.0  # world units
_MIN_OPACITY = 0.8


def get_city_rect(session: GameSession) -> Rect:
    """Return the window without the agent details panel, in logical pixels."""
    camera, insets = session.camera, session.hud_layout.insets
    return Rect(0, 0, camera.width - insets.right, camera.height - insets.bottom)


def get_view_center(session: GameSession) -> complex:
    """Return the ground position at the center of the city's rectangle."""
    rect = get_city_rect(session)
    return complex(*session.camera.screen_to_ground(rect.center_x, rect.center_y))


def find_unoccluded_rows(
    session: GameSession, view_fraction: float, margin_pixels: float = 0
) -> NDArray[np.intp]:
    """Return the frame rows of the agents that no panel covers, nearest to the center first.

    Only the central `view_fraction` of the width and the height is searched. Each panel is enlarged by
    `margin_pixels`.
    """
    frame, rect = session.world.frame, get_city_rect(session)
    x, y = session.camera.project_points(frame.after + np.float32((0, 0, CHEST_HEIGHT))).T
    distances = np.maximum(abs(x / rect.center_x - 1), abs(y / rect.center_y - 1))
    rows = np.flatnonzero((distances < view_fraction) & ((frame.opacity > _MIN_OPACITY) | frame.is_streak))
    for panel in (rect.inflate(margin_pixels) for rect in session.hud_layout.occluded_rects):
        row_x, row_y = x[rows], y[rows]
        rows = rows[(row_x < panel.x) | (row_x > panel.right) | (row_y < panel.y) | (row_y > panel.bottom)]
    return rows[distances[rows].argsort(kind="stable")]
