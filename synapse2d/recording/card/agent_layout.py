"""The text of one agent's card: its name, rank, record and trend."""

import math

from synapse2d.core.rect import Rect
from synapse2d.recording.card.content import CardContent, Trend
from synapse2d.recording.card.painter import MARGIN, Painter
from synapse2d.swarm import Agent, Roster
from synapse2d.swarm.text import format_count, percent
from synapse2d.theme import UiColors
from synapse2d.ui.formatting import format_last_worked, format_sentence

COLUMN_WIDTH = 590
_FIGURE_BASELINE = 338
_TREND_RECT = Rect(MARGIN, 440, COLUMN_WIDTH, 146)
_TREND_PADDING = 22
_MAX_TOP_PERCENT = 25  # a lower rank has no tag
_RESULT_PITCH = 39
_PERIOD_NAMES = frozendict({"24h": "Last 24 hours", "7d": "Last 7 days"})


def draw_agent_text(painter: Painter, content: CardContent, colors: UiColors) -> None:
    (subject,) = content.agents
    agent, seat_count = subject.agent, len(content.roster.agents)
    painter.draw_text(
        subject.name, (MARGIN - 3, 190), colors.text, 88, "bold", max_width=COLUMN_WIDTH, min_size=40
    )
    id_text = f"Agent {agent.label} · " if subject.nickname and agent.agent_id else ""
    width = painter.draw_text(f"{id_text}Seat/NFT #{agent.token_id}", (MARGIN, 238), colors.muted, 25)
    if tag := format_rank_tag(agent, content.roster):
        painter.draw_tag(tag, MARGIN + width + 18, 229, colors.pinned)

    rate = agent.judged_rate
    for x, width, value, label, color in (
        (0, 200, format_count(agent.stats.accepted), "steps accepted", colors.pinned),
        (214, 160, "–" if rate is None else percent(rate), "of judged steps", colors.success),
        (396, 194, format_count(subject.rank), f"rank among {seat_count:,}", colors.real),
    ):
        position = MARGIN + x, _FIGURE_BASELINE
        value_color = colors.muted if value == "–" else color
        painter.draw_text(value, position, value_color, 58, "bold", max_width=width, min_size=16)
        painter.draw_text(label, (MARGIN + x, _FIGURE_BASELINE + 31), colors.text, 20)
    record = " · ".join(
        f"{format_count(getattr(agent.stats, name))} {name}"
        for name in ("attempts", "rejected", "failed", "pending")
    )
    painter.draw_text(record, (MARGIN, 411), colors.muted, 19, max_width=COLUMN_WIDTH, min_size=12)
    _draw_trend(painter, content, colors)


def format_rank_tag(agent: Agent, roster: Roster) -> str | None:
    """Return text such as "TOP 3%". It includes tied agents and is rounded up, so it never overstates."""
    if not (accepted_count := agent.stats.accepted):
        return None
    top_count = sum((other.stats.accepted or 0) >= accepted_count for other in roster.agents.values())
    top_percent = math.ceil(100 * top_count / len(roster.agents))
    return f"TOP {top_percent}%" if top_percent <= _MAX_TOP_PERCENT else None


def summarize_trend(trend: Trend) -> tuple[str, str]:
    """Return the trend's title and its summary."""
    if trend.buckets:
        accepted_count = sum(bucket.accepted or 0 for bucket in trend.buckets)
        is_partial = any(bucket.accepted is None or bucket.is_partial for bucket in trend.buckets)
        title = _PERIOD_NAMES[trend.period] + (", partly recorded" if is_partial else "")
        return title, f"+{accepted_count:,} accepted"
    if trend.results:
        return "Latest results", f"{trend.results.count('accepted')} of {len(trend.results)} accepted"
    return "Latest activity", ""


def _draw_trend(painter: Painter, content: CardContent, colors: UiColors) -> None:
    trend = content.trend
    painter.draw_rect(_TREND_RECT, (*colors.raised, 0.85), 18, colors.border)
    inner = _TREND_RECT.inflate(-_TREND_PADDING)
    title, summary = summarize_trend(trend)
    painter.draw_text(title, (inner.x, inner.y + 14), colors.muted, 18)
    painter.draw_text(summary, (inner.right, inner.y + 14), colors.pinned, 20, "bold", align="right")
    chart = Rect(inner.x, inner.y + 32, inner.width, inner.height - 32)
    if trend.buckets:
        _draw_bars(painter, trend, chart, colors)
    elif trend.results:
        _draw_results(painter, trend, chart, colors)
    else:
        text = format_sentence(format_last_worked(content.agents[0].agent, content.roster)).removesuffix(".")
        painter.draw_text(text, (chart.x, chart.center_y + 14), colors.text, 38, "bold")


def _draw_bars(painter: Painter, trend: Trend, chart: Rect, colors: UiColors) -> None:
    """Draw a bar per recorded interval, and a dot for an interval that was not recorded."""
    pitch = chart.width / len(trend.buckets)
    max_count = max(bucket.accepted or 0 for bucket in trend.buckets)
    for index, bucket in enumerate(trend.buckets):
        center_x = chart.x + (index + 0.5) * pitch
        if bucket.accepted is None:
            painter.draw_ellipse((center_x, chart.bottom - 3), (3, 3), colors.muted, 1)
            continue
        height = max(2, chart.height * bucket.accepted / max_count)
        rect = Rect(center_x - 0.35 * pitch, chart.bottom - height, 0.7 * pitch, height)
        painter.draw_rect(rect, colors.pinned if bucket.accepted else colors.muted, min(4, height / 3))


def _draw_results(painter: Painter, trend: Trend, chart: Rect, colors: UiColors) -> None:
    radius, y = _RESULT_PITCH / 2 - 3, chart.center_y
    for index, result in enumerate(trend.results):
        x = chart.x + radius + index * _RESULT_PITCH
        is_accepted = result == "accepted"
        painter.draw_ellipse((x, y), (radius, radius), colors.pinned if is_accepted else colors.error)
        if is_accepted:
            painter.draw_line([(x - 8, y), (x - 2, y + 6), (x + 8, y - 6)], colors.panel, 3.5)
        else:
            for offset in -6, 6:
                painter.draw_line([(x - 6, y + offset), (x + 6, y - offset)], colors.panel, 3.5)
