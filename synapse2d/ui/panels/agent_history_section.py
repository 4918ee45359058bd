"""The charts of an agent's results and rank. The pointer and the arrow keys select one interval."""

from collections.abc import Sequence
from functools import partial

from synapse2d.core.rect import Rect
from synapse2d.monitoring.history_series import HISTORY_PERIODS, HistoryBucket
from synapse2d.swarm.text import DAY_MS, format_utc_time
from synapse2d.ui.panels.agent_detail_sections import AgentDetailSections
from synapse2d.ui.toolkit.chart import draw_bar_chart, draw_hatching, draw_line_chart, get_bucket_rect
from synapse2d.ui.toolkit.control import Control
from synapse2d.ui.toolkit.stack_layout import VerticalStack, inset_rect, split_columns

_PERIOD_NAMES = frozendict({"24h": "24 hours", "7d": "7 days", "30d": "30 days"})
_BUTTON_HEIGHT = 26
_TEXT_ROW_HEIGHT = 18
_RESULTS_HEIGHT = 84
_RANK_HEIGHT = 46
_SWATCH_SIZE = 9
_CHART_KEY = "chart"


class AgentHistorySection(AgentDetailSections):
    def add_history(self, stack: VerticalStack) -> None:
        builder, state, view = self._builder, self._state, self._state.dossier
        self._add_heading("History", stack)
        buckets = state.monitor.history.get_buckets(self._agent.token_id, view.period)
        rects = split_columns(stack.allocate_row(_BUTTON_HEIGHT), len(HISTORY_PERIODS), spacing=6)
        for period, rect in zip(HISTORY_PERIODS, rects, strict=True):
            select_period = partial(view.select_period, period)
            builder.add_button(
                period, _PERIOD_NAMES[period], rect, select_period, is_toggled=period == view.period
            )
        stack.add_space(8)
        if any(bucket.accepted is not None for bucket in buckets):
            self._add_charts(buckets, stack)
        elif self._agent.token_id in state.pins:
            text = "Nothing is recorded for this period. History is recorded while the game reads the swarm."
            builder.add_label(text, stack, self._colors.muted, max_lines=3)
        else:
            text = "Pin this agent to record its results and its rank for 90 days."
            builder.add_label(text, stack, self._colors.muted, max_lines=3)
        stack.add_space(8)

    def _add_charts(self, buckets: Sequence[HistoryBucket], stack: VerticalStack) -> None:
        builder, canvas, colors, view = self._builder, self._canvas, self._colors, self._state.dossier
        index = view.bucket_index
        title = f"Last {_PERIOD_NAMES[view.period]}" if index is None else _format_interval(buckets[index])
        selected = buckets if index is None else [buckets[index]]
        summary = _summarize_results(selected)
        self._add_text_row(stack, title, _describe_coverage(selected))
        builder.add_label(summary, stack)
        stack.add_space(6)

        results_rect = stack.allocate_row(_RESULTS_HEIGHT)
        stack.add_space(4)
        self._add_legend(stack.allocate_row(_TEXT_ROW_HEIGHT))
        stack.add_space(6)
        rank_text = _summarize_ranks(selected)
        self._add_text_row(stack, "Rank", rank_text)
        rank_rect = stack.allocate_row(_RANK_HEIGHT)
        self._add_text_row(stack, _format_time(buckets[0].start_ms, "%d %b %H:%M UTC"), "now")

        for rect in results_rect, rank_rect:
            canvas.add_rect(rect, colors.raised)
            if index is not None:
                canvas.add_rect(get_bucket_rect(rect, len(buckets), index), (*colors.real, 0.25))
        counts = [
            None if item.accepted is None else (item.accepted, (item.rejected or 0) + (item.failed or 0))
            for item in buckets
        ]
        draw_bar_chart(canvas, results_rect, counts, (colors.pinned, colors.error), colors.muted)
        # The best rank is the smallest, and is drawn at the top.
        ranks = [None if item.rank is None else -item.rank for item in buckets]
        draw_line_chart(canvas, rank_rect, ranks, colors.real, colors.muted)

        def select_bucket_at(x: float, _y: float) -> None:
            view.select_bucket(int((x - results_rect.x) / results_rect.width * len(buckets)), len(buckets))
            self._state.invalidate()

        name = f"{title}: {summary}, {_describe_coverage(selected) or 'fully recorded'}. Rank {rank_text}."
        if index is None:
            name = f"History chart. {name} Left and right read each interval."
        rect = results_rect._replace(height=rank_rect.bottom - results_rect.y).inflate(4)
        move_cursor = partial(view.move_cursor, len(buckets))
        builder.add_control(
            Control(
                _CHART_KEY,
                name,
                rect,
                "SLIDER",
                self._state.invalidate,
                on_adjust=move_cursor,
                on_drag=select_bucket_at,
            )
        )

    def _add_text_row(self, stack: VerticalStack, left_text: str, right_text: str) -> None:
        row = stack.allocate_row(_TEXT_ROW_HEIGHT)
        color, size = self._colors.muted, self._font_sizes.caption
        width = self._canvas.add_text(left_text, row.x, row.center_y, color, size)
        self._canvas.add_text(
            right_text, row.right, row.center_y, color, size, align="right", max_width=row.width - width - 8
        )

    def _add_legend(self, row: Rect) -> None:
        canvas, colors = self._canvas, self._colors
        for text, color in (
            ("accepted", colors.pinned),
            ("not accepted", colors.error),
            ("not recorded", None),
        ):
            swatch = Rect(row.x, row.center_y - _SWATCH_SIZE / 2, _SWATCH_SIZE, _SWATCH_SIZE)
            canvas.add_rect(swatch, color or colors.raised, border=color or (*colors.muted, 0.5))
            if color is None:
                draw_hatching(canvas, swatch, colors.text)
            width = canvas.add_text(
                text, swatch.right + 5, row.center_y, colors.muted, self._font_sizes.caption
            )
            row = inset_rect(row, left=_SWATCH_SIZE + width + 18)


def _format_time(timestamp_ms: int, pattern: str) -> str:
    return format_utc_time(timestamp_ms, pattern).removeprefix("0")


def _format_interval(bucket: HistoryBucket) -> str:
    if bucket.end_ms - bucket.start_ms >= DAY_MS:
        return _format_time(bucket.start_ms, "%d %b (UTC)")
    return _format_time(bucket.start_ms, "%d %b %H:%M") + _format_time(bucket.end_ms, "–%H:%M UTC")


def _summarize_results(buckets: Sequence[HistoryBucket]) -> str:
    if all(bucket.accepted is None for bucket in buckets):
        return "Results unknown"
    return " · ".join(
        f"{sum(getattr(bucket, kind) or 0 for bucket in buckets):,} {kind}"
        for kind in ("accepted", "rejected", "failed")
    )


def _describe_coverage(buckets: Sequence[HistoryBucket]) -> str:
    if all(bucket.accepted is None for bucket in buckets):
        return "not recorded"
    return "partly recorded" if any(item.accepted is None or item.is_partial for item in buckets) else ""


def _summarize_ranks(buckets: Sequence[HistoryBucket]) -> str:
    ranks = [bucket.rank for bucket in buckets if bucket.rank is not None]
    if not ranks:
        return "unknown"
    if min(ranks) == max(ranks):
        return f"{ranks[0]:,}"
    return f"from {ranks[0]:,} to {ranks[-1]:,} · best {min(ranks):,}"
