"""Composes a card from its backdrop, its figures and its text."""

import colorsys

from PIL import Image

from synapse2d.core.color import Color
from synapse2d.life.appearance import get_accent_colors, get_shell_colors
from synapse2d.recording.card import group_layout
from synapse2d.recording.card.agent_layout import draw_agent_text
from synapse2d.recording.card.backdrop import BackdropSpec, render_backdrop
from synapse2d.recording.card.content import CardContent
from synapse2d.recording.card.figure import LOOP_SECONDS, Figure, Placement
from synapse2d.recording.card.painter import CARD_WIDTH, MARGIN, Painter
from synapse2d.rig.gaze_animator import GazeAnimator
from synapse2d.theme import Theme, UiColors

_SINGLE_PLACEMENT = Placement(930, 586, 234)
_BRAND_BASELINE, _FOOTER_BASELINE = 74, 644
_MIN_GLOW_SATURATION = 0.2  # a paler shell is lit in its accent color
_GLOW_SATURATION = 0.78
_MUDDY_HUE_RANGE = 0.06, 0.3  # dark yellows look brown


class CardRenderer:
    def __init__(self, content: CardContent, theme: Theme) -> None:
        painter = Painter()
        token_id = content.agents[0].agent.token_id
        if len(content.agents) == 1:
            placements = [_SINGLE_PLACEMENT]
            x, y = _SINGLE_PLACEMENT.x, _SINGLE_PLACEMENT.y
            spec = BackdropSpec(
                (x, y - 6), (190, 46), (x, 320), (270, 290), *_select_glow_colors(token_id, theme)
            )
            draw_agent_text(painter, content, theme.ui)
        else:
            placements = group_layout.compute_placements(len(content.agents))
            spec = group_layout.compute_backdrop(placements, theme.world)
            group_layout.draw_group_text(painter, content, placements, theme.ui)
        _draw_marks(painter, content, theme.ui)
        self._text_layer = painter.build_image()
        self._backdrop = render_backdrop(spec, placements, theme.world, token_id)
        animator = GazeAnimator()
        animator.period_seconds = LOOP_SECONDS
        self._figures = [
            Figure(subject, placement, theme.world.presence[subject.agent.presence], animator)
            for subject, placement in sorted(
                zip(content.agents, placements, strict=True), key=lambda pair: pair[1].y
            )
        ]

    def render_frame(self, time: float = 0.0) -> Image.Image:
        """Return the opaque RGBA card at `time` seconds of its loop. The still is the frame at 0."""
        image = self._backdrop.copy()
        for figure in self._figures:
            figure.draw(image, time)
        image.alpha_composite(self._text_layer)
        return image


def _draw_marks(painter: Painter, content: CardContent, colors: UiColors) -> None:
    """Draw the game's name, and the data's origin and time."""
    x = MARGIN + painter.draw_text("SYNAPSE ", (MARGIN, _BRAND_BASELINE), colors.text, 22, "bold")
    x += painter.draw_text("CITY", (x, _BRAND_BASELINE), colors.real, 22, "bold")
    if content.origin.kind == "demo":
        painter.draw_tag("DEMO", x + 16, _BRAND_BASELINE - 8, colors.warning, 15)
    if len(content.agents) == 1:
        painter.draw_text(content.provenance, (MARGIN, _FOOTER_BASELINE - 14), colors.muted, 16)
    else:
        position = CARD_WIDTH / 2, _FOOTER_BASELINE + 8
        painter.draw_text(content.provenance, position, colors.muted, 16, align="center")


def _select_glow_colors(token_id: int, theme: Theme) -> tuple[Color, Color]:
    """Return a saturated color in the hue of the agent's shell or accent, and a color next to that hue."""
    hue, _, _ = colorsys.rgb_to_hsv(*theme.world.violet)
    for color in get_accent_colors(token_id)[0], get_shell_colors(token_id)[0]:
        candidate_hue, saturation, _ = colorsys.rgb_to_hsv(*color.tolist())
        is_muddy = _MUDDY_HUE_RANGE[0] < candidate_hue < _MUDDY_HUE_RANGE[1]
        if saturation >= _MIN_GLOW_SATURATION and not is_muddy:
            hue = candidate_hue
    secondary_hue = hue + 0.12 if 0.3 <= hue < 0.75 else hue - 0.16
    return (
        colorsys.hsv_to_rgb(hue, _GLOW_SATURATION, 1),
        colorsys.hsv_to_rgb(secondary_hue % 1, _GLOW_SATURATION, 1),
    )
