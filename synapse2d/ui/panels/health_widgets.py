"""The health icon and the result marks, which several panels share."""

from collections.abc import Sequence

from synapse2d.core.color import Color
from synapse2d.graphics.canvas import Canvas
from synapse2d.graphics.health_icons import HEALTH_ICONS
from synapse2d.swarm.report_model import Health, WorkRecord
from synapse2d.theme import UiColors
from synapse2d.ui.toolkit.icons import draw_icon

MARK_PITCH = 15
_MARK_RADIUS = 6.5
_MARK_ICON_SCALE = 0.62
_PENDING_RADIUS = 3.5
_ICON_SCALE_PER_RADIUS = 0.086


def draw_health_icon(
    canvas: Canvas, health: Health, x: float, y: float, colors: UiColors, radius: float = 11
) -> None:
    """The disc is solid for a problem, so that it stands out without color vision."""
    color = colors.health[health.state]
    canvas.add_circle(x, y, radius, color if health.is_problem else (*color, 0.12))
    draw_icon(
        canvas,
        HEALTH_ICONS[health.state],
        x,
        y,
        colors.panel if health.is_problem else color,
        radius * _ICON_SCALE_PER_RADIUS,
    )


def get_status_color(status: str, colors: UiColors) -> Color:
    """Return the color of a step's or a job's state."""
    match status:
        case "working" | "verifying":
            return colors.real
        case "accepted" | "completed":
            return colors.pinned
        case "rejected" | "failed" | "blocked":
            return colors.error
        case _:
            return colors.muted


def draw_result_mark(canvas: Canvas, status: str, x: float, y: float, colors: UiColors) -> None:
    """Draw a tick, a cross on a solid disc, or a ring for work that has no verdict."""
    color = get_status_color(status, colors)
    if status == "accepted":
        draw_icon(canvas, "check", x, y, color, 0.85)
    elif status in ("rejected", "failed"):
        canvas.add_circle(x, y, _MARK_RADIUS, color)
        draw_icon(canvas, "close", x, y, colors.panel, _MARK_ICON_SCALE)
    else:
        canvas.add_circle(x, y, _PENDING_RADIUS, border=color)


def draw_result_marks(
    canvas: Canvas, work: Sequence[WorkRecord], right: float, y: float, colors: UiColors
) -> None:
    """Draw a mark for each of `work`, which is newest first, from `right` leftward."""
    for index, record in enumerate(work):
        draw_result_mark(canvas, record.status, right - (index + 0.5) * MARK_PITCH, y, colors)


def describe_results(work: Sequence[WorkRecord]) -> str:
    """Return the accessible name of the marks, or "" if `work` is empty."""
    return f"Last results, newest first: {', '.join(record.status for record in work)}." if work else ""


def format_attention_count(count: int) -> str:
    return f"{count:,} {'needs' if count == 1 else 'need'} attention"
