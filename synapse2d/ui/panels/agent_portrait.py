"""The small portrait that starts a row in a list of agents."""

from synapse2d.core.rect import Rect
from synapse2d.graphics.canvas import Canvas
from synapse2d.swarm.report_model import Health
from synapse2d.theme import UiColors
from synapse2d.ui.panels.health_widgets import draw_health_icon
from synapse2d.ui.state import UiState
lazy from synapse2d.rig.portrait import render_portrait

PORTRAIT_WIDTH = 42  # including the badge, and the gap before the row's text
_SIZE = 38
_LEFT_OVERHANG = 5  # the image has transparent margins
_BADGE_OFFSET_X, _BADGE_OFFSET_Y = 28, 11
_IMAGE_PIXELS = 2 * _SIZE  # sharp at a pixel ratio of 2


def draw_agent_portrait(
    canvas: Canvas,
    state: UiState,
    token_id: int,
    health: Health | None,
    x: float,
    center_y: float,
    colors: UiColors,
) -> None:
    """Draw the portrait with a badge: `health` if it is given, otherwise the agent's presence."""
    agent = state.session.roster.agents.get(token_id)
    presence_color = colors.presence[agent.presence if agent else "dormant"]
    hat = state.session.hats.get(token_id)
    if image := state.images.get_image(render_portrait, token_id, _IMAGE_PIXELS, hat, presence_color):
        canvas.add_image(image, Rect(x - _LEFT_OVERHANG, center_y - _SIZE / 2, _SIZE, _SIZE))
    badge_x, badge_y = x + _BADGE_OFFSET_X, center_y + _BADGE_OFFSET_Y
    if health:
        canvas.add_circle(badge_x, badge_y, 9, colors.panel)
        draw_health_icon(canvas, health, badge_x, badge_y, colors, radius=8)
    else:
        canvas.add_circle(badge_x, badge_y, 5.5, presence_color, border=colors.panel, thickness=1.5)
