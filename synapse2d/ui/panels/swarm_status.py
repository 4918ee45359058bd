"""The swarm's totals, with the source and the age of the data."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from synapse2d.core.color import Color
from synapse2d.core.rect import Rect
from synapse2d.graphics import fonts
from synapse2d.swarm import ago
from synapse2d.swarm.report_model import HourlySteps
from synapse2d.swarm.text import format_count
from synapse2d.ui.panels.hud_panel import HudPanel
from synapse2d.ui.toolkit.chart import draw_bar_chart
from synapse2d.ui.toolkit.layout import LayoutArea
from synapse2d.ui.toolkit.stack_layout import VerticalStack
from synapse2d.ui.toolkit.widget_builder import WidgetBuilder, measure_tag

_COMPACT_HEIGHT = 34
_COMPACT_PADDING = 8
_MAX_HEIGHT = 156
_MAX_HEIGHT_WITH_NOTICE = 216
_CHART_HEIGHT = 22
_CHART_AXIS_HEIGHT = 18
_ID_LABEL_WIDTH = 200  # reserved above the selected or followed agent
_METRICS_HEIGHT = 38
_MIN_METRIC_SPACING = 16
_AGE_RESOLUTION_SECONDS = 5


class _Metric(NamedTuple):
    value: int | None
    caption: str
    color: Color

    @property
    def value_text(self) -> str:
        return format_count(self.value)


class SwarmStatusPanel(HudPanel):
    name = "Swarm vitals"

    _is_compact = False

    def get_cache_key(self) -> object:
        steps = None if self._is_compact else self.session.feed.reports.request_hourly_steps()
        return (
            self.state.monitor.last_update_time,
            self.state.origin,
            self._format_age(),
            self._is_compact,
            steps,
        )

    def compute_rect(self, area: LayoutArea) -> Rect:
        """Shrink to avoid the subject: to one line, then to the badge if the agent details show the date."""
        margin = area.margin
        width = min(self.width, area.inner_width)
        self._is_compact = False
        if subject := self.state.subject_rect:
            reserved = Rect(
                subject.center_x - _ID_LABEL_WIDTH / 2, subject.y, _ID_LABEL_WIDTH, subject.height
            )
            full_height = _MAX_HEIGHT_WITH_NOTICE if self.state.origin.notice else _MAX_HEIGHT
            self._is_compact = width < self.width or reserved.overlaps(
                Rect(margin, margin, width, full_height)
            )
            has_selected_agent = self.selection.selected_token_id is not None
            if has_selected_agent and reserved.overlaps(Rect(margin, margin, width, _COMPACT_HEIGHT)):
                badge_text, _ = self._get_badge()
                width = measure_tag(badge_text, self.theme) + 2 * _COMPACT_PADDING
        return Rect(margin, margin, width, self.refresh_content(width))

    def build_content(self, builder: WidgetBuilder) -> float:
        if self._is_compact:
            return self._build_compact_content(builder)
        colors, sizes = self.colors, self.font_sizes
        stack = builder.create_stack(4)
        header = stack.allocate_row(_COMPACT_HEIGHT)
        logo_width = builder.canvas.add_text(
            "SYNAPSE", header.x, header.center_y, colors.text, sizes.body, "bold"
        )
        builder.canvas.add_text(
            "CITY", header.x + 4 + logo_width, header.center_y, colors.real, sizes.body, "bold"
        )
        badge_text, badge_color = self._get_badge()
        builder.add_tag(badge_text, header.right + 2, header.center_y, badge_color, is_right_aligned=True)

        roster = self.session.roster
        # The service's own count can disagree with the seats' flags, which the simulation uses.
        working_count = sum(agent.working_now for agent in roster.agents.values())
        metrics = (
            _Metric(roster.vitals.online, "online", colors.real),
            _Metric(working_count, "working", colors.presence["working"]),
            _Metric(roster.vitals.accepted_last_day, "accepted in 24 h", colors.pinned),
        )
        self._add_metrics(builder, metrics, stack.allocate_row(_METRICS_HEIGHT))
        stack.add_space(5)
        if (steps := self.session.feed.reports.request_hourly_steps()) and steps.accepted_counts:
            self._add_hourly_chart(builder, steps, stack)
        builder.add_note(self._format_age(), stack)
        if notice := self.state.origin.notice:
            stack.add_space(2)
            builder.add_label(notice, stack, colors.warning, sizes.caption, max_lines=4)
        return stack.y + 9

    def _add_hourly_chart(self, builder: WidgetBuilder, steps: HourlySteps, stack: VerticalStack) -> None:
        """The scale is a square root, because one day's hourly counts can differ by a factor of 1,000."""
        canvas, colors, font_size = builder.canvas, self.colors, self.font_sizes.caption
        counts = steps.accepted_counts
        peak = format_count(max((count for count in counts if count is not None), default=None))
        stack.add_space(2)
        rect = stack.allocate_row(_CHART_HEIGHT)
        buckets = [None if count is None else (count,) for count in counts]
        draw_bar_chart(canvas, rect, buckets, [(*colors.pinned, 0.8)], colors.muted, math.sqrt)
        axis = stack.allocate_row(_CHART_AXIS_HEIGHT)
        y = axis.center_y + 2
        canvas.add_text(f"{len(counts)} h, square-root scale", axis.x, y, colors.muted, font_size)
        canvas.add_text(f"peak {peak}/h", axis.right, y, colors.muted, font_size, align="right")
        stack.add_space(2)
        name = f"Accepted per hour, last {len(counts)} hours: peak {peak}, newest {format_count(counts[-1])}"
        builder.add_accessible_name(name, rect, "IMAGE")

    def _build_compact_content(self, builder: WidgetBuilder) -> float:
        badge_text, badge_color = self._get_badge()
        badge_rect = builder.add_tag(badge_text, _COMPACT_PADDING, _COMPACT_HEIGHT / 2, badge_color)
        x = badge_rect.right + _COMPACT_PADDING
        if x < builder.width:
            text = "An invented swarm" if self.state.is_demo else self._format_age()
            builder.add_note(text, VerticalStack(x, 9, builder.width - x - 6))
        return _COMPACT_HEIGHT

    def _add_metrics(self, builder: WidgetBuilder, metrics: Sequence[_Metric], row: Rect) -> None:
        """Use the largest font size that leaves _MIN_METRIC_SPACING between `metrics`."""
        sizes = self.font_sizes
        for font_size in sizes.heading, sizes.rank, sizes.figure, sizes.body:
            widths = [
                max(
                    fonts.measure_text(metric.value_text, font_size, "bold"),
                    fonts.measure_text(metric.caption, sizes.caption),
                )
                for metric in metrics
            ]
            spacing = (row.width - sum(widths)) / (len(metrics) - 1)
            if spacing >= _MIN_METRIC_SPACING:
                break
        x = row.x
        for metric, width in zip(metrics, widths, strict=True):
            builder.canvas.add_text(metric.value_text, x, row.y + 12, metric.color, font_size, "bold")
            builder.canvas.add_text(metric.caption, x, row.y + 31, self.colors.muted, sizes.caption)
            value_name = "Not known" if metric.value is None else metric.value_text
            builder.add_accessible_name(f"{value_name} {metric.caption}", Rect(x, row.y, width, row.height))
            x = round(x + width + max(spacing, _MIN_METRIC_SPACING))

    def _get_badge(self) -> tuple[str, Color]:
        if self.state.is_demo:
            return "DEMO", self.colors.warning
        if self.state.origin.mark is None:
            return "LIVE", self.colors.success
        return self.state.origin.kind.upper(), self.colors.warning

    def _format_age(self) -> str:
        if self.state.is_demo:
            return "An invented swarm, not real seats"
        if mark := self.state.origin.mark:
            return mark
        seconds = int(self.session.time - self.state.monitor.last_update_time)
        if _AGE_RESOLUTION_SECONDS <= seconds < 60:
            return f"Updated {seconds - seconds % _AGE_RESOLUTION_SECONDS} s ago"
        return f"Updated {ago(0, seconds * 1000)}"
