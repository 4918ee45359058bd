"""The sections of the agent details that come from its seat's report: health, results and worker."""

from functools import partial

from synapse2d.graphics import fonts
from synapse2d.swarm import ago
from synapse2d.swarm.report_model import SeatReport, WorkRecord
from synapse2d.swarm.text import format_quantity
from synapse2d.ui import actions
from synapse2d.ui.formatting import format_sentence, format_step_name
from synapse2d.ui.panels.agent_detail_sections import AgentDetailSections, Link
from synapse2d.ui.panels.health_widgets import (
    describe_results,
    draw_health_icon,
    draw_result_mark,
    draw_result_marks,
    get_status_color,
)
from synapse2d.ui.toolkit.control import Control
from synapse2d.ui.toolkit.stack_layout import VerticalStack, inset_rect
from synapse2d.ui.toolkit.widget_builder import get_line_height

_CARD_PADDING = 9
_CARD_TEXT_X = 42
_MAX_SENTENCE_LINE_COUNT = 5
_MARKS_ROW_HEIGHT = 20
_MAX_MARK_COUNT = 10
_MAX_REASON_LINE_COUNT = 3
_RECORD_TITLE_HEIGHT = 24
_RECORD_TEXT_X = 24
_MAX_VERDICT_WIDTH = 170
_MAX_COLLABORATOR_COUNT = 6


class AgentReportSections(AgentDetailSections):
    @property
    def _report(self) -> SeatReport:
        return self._feed.reports.get_report(self._agent.token_id)

    def add_health(self, stack: VerticalStack) -> None:
        """Add the sentence of the health state, and the newest results as marks."""
        canvas, colors, sizes = self._canvas, self._colors, self._font_sizes
        report = self._report
        health, work = report.health, (report.work or ())[:_MAX_MARK_COUNT]
        is_loading = report.is_pending and health.state == "unknown"
        sentence = "Checking its health…" if is_loading else health.sentence
        color = colors.health[health.state]
        content = VerticalStack(
            stack.x + _CARD_TEXT_X, stack.y + _CARD_PADDING, stack.width - _CARD_TEXT_X - _CARD_PADDING
        )
        lines = fonts.wrap_text(sentence, content.width, sizes.body, max_lines=_MAX_SENTENCE_LINE_COUNT)
        text_height = len(lines) * get_line_height(sizes.body)
        card = stack.allocate_row(text_height + bool(work) * _MARKS_ROW_HEIGHT + 2 * _CARD_PADDING)
        stack.add_space(8)
        if health.is_problem:
            canvas.add_rect(card, (*color, 0.1), radius=8, border=(*color, 0.7))
        else:
            canvas.add_rect(card, colors.raised, radius=8)
        draw_health_icon(canvas, health, card.x + _CARD_TEXT_X / 2, card.center_y, colors)
        self._builder.add_label(sentence, content, max_lines=_MAX_SENTENCE_LINE_COUNT)
        if work:
            row = content.allocate_row(_MARKS_ROW_HEIGHT)
            canvas.add_text("Last results", row.x, row.center_y + 2, colors.muted, sizes.caption)
            draw_result_marks(canvas, work, row.right, row.center_y + 2, colors)
            self._builder.add_accessible_name(describe_results(work), row)

    def add_recent_work(self, stack: VerticalStack) -> None:
        self._add_heading("Recent work", stack)
        work = self._report.work
        if not work:
            text = self._describe_missing("recent work") if work is None else "No work on record."
            self._builder.add_label(text, stack, self._colors.muted, max_lines=2)
        for index, record in enumerate(work or ()):
            self._add_work_record(f"work {index}", record, stack)
        stack.add_space(8)

    def add_worker(self, stack: VerticalStack) -> None:
        software = self._report.software
        self._add_heading("Worker", stack)
        fallback = "checking…" if self._report.is_pending else "not reported"
        self._add_row("Runtime", software.runtime or fallback, stack, max_lines=2)
        self._add_row("Model", software.model or fallback, stack, max_lines=2)
        self._add_row("Version", software.worker_version or fallback, stack, max_lines=2)
        stack.add_space(6)

    def add_collaborators(self, stack: VerticalStack) -> None:
        state, collaborators = self._state, self._report.collaborators
        self._add_heading("Works most with", stack)
        if not collaborators:
            text = self._describe_missing("collaborators") if collaborators is None else "Nobody yet."
            self._builder.add_label(text, stack, self._colors.muted, max_lines=2)
        links = [
            Link(
                f"{state.get_display_name(item.token_id)} · {format_quantity(item.shared_job_count, 'job')}",
                None,
                partial(actions.select_agent, state, item.token_id),
            )
            for item in (collaborators or ())[:_MAX_COLLABORATOR_COUNT]
        ]
        self._add_link_rows(links, stack)
        stack.add_space(8)

    def _describe_missing(self, subject: str) -> str:
        return f"Reading its {subject}…" if self._report.is_pending else f"No report of its {subject}."

    def _add_work_record(self, key: str, record: WorkRecord, stack: VerticalStack) -> None:
        canvas, colors, sizes = self._canvas, self._colors, self._font_sizes
        color = get_status_color(record.status, colors)
        title = format_step_name(record.step or record.role or "a step").capitalize()
        verdict = f"{record.status} · {ago(record.timestamp_ms, self._roster.at)}"
        reason = ""
        if record.status in ("rejected", "failed"):
            reason = format_sentence(record.reason or "no reason is known")
        text_width = stack.width - _RECORD_TEXT_X
        lines = (
            fonts.wrap_text(reason, text_width, sizes.label, max_lines=_MAX_REASON_LINE_COUNT)
            if reason
            else ()
        )
        line_height = get_line_height(sizes.label)
        rect = stack.allocate_row(_RECORD_TITLE_HEIGHT + len(lines) * line_height + 4)
        row = inset_rect(rect, left=-6, right=-6)
        x, y = rect.x + _RECORD_TEXT_X, rect.y + 2 + _RECORD_TITLE_HEIGHT / 2
        self._builder.draw_background(key, row)
        draw_result_mark(canvas, record.status, rect.x + 8, y, colors)
        verdict_width = canvas.add_text(
            verdict, rect.right, y, color, sizes.caption, align="right", max_width=_MAX_VERDICT_WIDTH
        )
        canvas.add_text(title, x, y, colors.text, sizes.body, max_width=text_width - verdict_width - 8)
        for number, line in enumerate(lines, 1):
            canvas.add_text(line, x, y + 1 + number * line_height, colors.muted, sizes.label)
        control = Control(key, f"{title}: {verdict}. {reason}".strip(), row)
        if record.job_id:
            control.role = "LINK"
            control.hint = "Show its job"
            control.action = partial(actions.follow_job, self._state, record.job_id, self._agent.token_id)
        self._builder.add_control(control)
