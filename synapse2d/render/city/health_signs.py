"""The sign that replaces the ID pill of an agent whose seat has a problem. Sizes are in physical pixels."""

from itertools import batched
from typing import NamedTuple

from PIL import Image, ImageDraw

from synapse2d.core.color import Color, to_bytes
from synapse2d.graphics import fonts
from synapse2d.graphics.health_icons import HEALTH_ICON_STROKES, HEALTH_ICONS
from synapse2d.swarm.report_model import Health
from synapse2d.swarm.text import HOUR_MS, MINUTE_MS
from synapse2d.theme import WorldColors

_SUPERSAMPLING = 3
_TIMER_STEP_COUNT = 30  # limits the number of cached images
_MAX_MINUTES_DURATION_MS = 2 * HOUR_MS  # a longer timer counts hours
_DARK = 8, 12, 22, 255
_NAME_COLOR = 242, 248, 255, 255
# Relative to the font size.
_HEADER_HEIGHT_RATIO, _NAME_HEIGHT_RATIO, _TIMER_HEIGHT_RATIO = 1.9, 1.55, 0.3
_PADDING_RATIO, _ICON_WIDTH_RATIO, _CORNER_RATIO = 0.6, 1.6, 0.55
_ICON_UNIT_RATIO, _STROKE_RATIO = 0.095, 0.15


class HealthSign(NamedTuple):
    icon: str
    title: str
    name: str
    color: Color
    remaining_fraction: float | None  # of the timer, if its start and its end are known


def create_sign(health: Health, name: str, now_ms: int, colors: WorldColors) -> HealthSign:
    """`now_ms` is on the service's clock."""
    title, remaining_fraction = health.label, None
    if health.until_ms is not None and (remaining_ms := health.until_ms - now_ms) > 0:
        unit_ms, unit_name = (HOUR_MS, "h") if remaining_ms > _MAX_MINUTES_DURATION_MS else (MINUTE_MS, "min")
        title += f" · {-(-remaining_ms // unit_ms)} {unit_name} left"
        if health.since_ms is not None and health.since_ms <= now_ms:
            step_count = round(_TIMER_STEP_COUNT * remaining_ms / (health.until_ms - health.since_ms))
            remaining_fraction = step_count / _TIMER_STEP_COUNT
    return HealthSign(
        HEALTH_ICONS[health.state], title, name, colors.health[health.state], remaining_fraction
    )


def compact_sign(sign: HealthSign, *, has_name: bool) -> HealthSign:
    """Return a sign of one row, with the name in place of the state, or a round badge with only the icon."""
    return sign._replace(title=sign.name if has_name else "", name="", remaining_fraction=None)


def measure_sign(sign: HealthSign, font_size: int) -> tuple[int, int]:
    if not sign.title:
        diameter = round(_HEADER_HEIGHT_RATIO * font_size) + 2
        return diameter, diameter
    title_width = fonts.measure_text(sign.title, font_size, "bold") + _ICON_WIDTH_RATIO * font_size
    content_width = max(title_width, fonts.measure_text(sign.name, font_size, "mono"))
    height_ratio = _HEADER_HEIGHT_RATIO + (_NAME_HEIGHT_RATIO if sign.name else 0)
    if sign.remaining_fraction is not None:
        height_ratio += _TIMER_HEIGHT_RATIO
    return round(content_width + 2 * _PADDING_RATIO * font_size) + 2, round(height_ratio * font_size) + 2


def render_sign(sign: HealthSign, font_size: int) -> Image.Image:
    """Draw the state on a colored header, above the timer and the agent's name."""
    width, height = (length * _SUPERSAMPLING for length in measure_sign(sign, font_size))
    size, inset = font_size * _SUPERSAMPLING, _SUPERSAMPLING
    color = to_bytes(sign.color)
    image = Image.new("RGBA", (width, height))
    draw = ImageDraw.Draw(image)
    right, bottom = width - inset - 1, height - inset - 1
    if not sign.title:
        draw.ellipse((inset, inset, right, bottom), color)
        _draw_icon(draw, sign.icon, width / 2 - 0.5, height / 2 - 1, size)
        return image.reduce(_SUPERSAMPLING)
    header_bottom = inset + round(_HEADER_HEIGHT_RATIO * font_size) * _SUPERSAMPLING
    radius = round(_CORNER_RATIO * size)
    draw.rounded_rectangle((inset, inset, right, bottom), radius, _DARK, color, inset)
    draw.rounded_rectangle(
        (inset, inset, right, min(bottom, header_bottom)),
        radius,
        color,
        corners=(True, True, not sign.name, not sign.name),
    )

    left = (width - fonts.measure_text(sign.title, size, "bold") - _ICON_WIDTH_RATIO * size) / 2
    title_y = (inset + header_bottom) / 2
    _draw_icon(draw, sign.icon, left + _PADDING_RATIO * size, title_y, size)
    baseline_offset = size * fonts.CAP_HEIGHT_RATIO / 2
    title_position = left + _ICON_WIDTH_RATIO * size, title_y + baseline_offset
    fonts.draw_text(image, title_position, sign.title, _DARK, size, "bold")
    name_left = (width - fonts.measure_text(sign.name, size, "mono")) / 2
    name_baseline = header_bottom + _NAME_HEIGHT_RATIO * size / 2 + baseline_offset
    fonts.draw_text(image, (name_left, name_baseline), sign.name, _NAME_COLOR, size, "mono")

    if sign.remaining_fraction is not None:
        start_x, end_x, y = inset + radius, right - radius, bottom - _TIMER_HEIGHT_RATIO * size
        thickness = round(_STROKE_RATIO * size)
        track_color = (*(channel // 3 for channel in color[:3]), 255)
        draw.line((start_x, y, end_x, y), track_color, thickness)
        draw.line((start_x, y, start_x + (end_x - start_x) * sign.remaining_fraction, y), color, thickness)
    return image.reduce(_SUPERSAMPLING)


def _draw_icon(draw: ImageDraw.ImageDraw, icon: str, x: float, y: float, font_size: int) -> None:
    unit, thickness = _ICON_UNIT_RATIO * font_size, round(_STROKE_RATIO * font_size)
    for stroke in HEALTH_ICON_STROKES[icon]:
        match stroke:
            case (dx, dy, radius):
                draw.circle(
                    (x + dx * unit, y + dy * unit), radius * unit + thickness / 2, None, _DARK, thickness
                )
            case _:
                points = [(x + dx * unit, y + dy * unit) for dx, dy in batched(stroke, 2, strict=True)]
                draw.line(points, _DARK, thickness)
                for point in points:
                    draw.circle(point, thickness / 2 - 0.5, _DARK)
