"""The scrollable log of events, which can be limited to the pinned agents."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate

from synapse2d.core.rect import Rect
from synapse2d.graphics import fonts
from synapse2d.monitoring.event_history import HistoryEntry
from synapse2d.swarm.failure_reasons import describe_failure
from synapse2d.swarm.report_model import Health
from synapse2d.swarm.text import format_utc_time
from synapse2d.ui import actions
from synapse2d.ui.formatting import (
    EVENT_VERBS,
    format_event_subject,
    format_sentence,
    format_step_name,
    get_event_color,
)
from synapse2d.ui.panels.list_dialog import ListDialog
from synapse2d.ui.state import EVENT_LOG_DIALOG
from synapse2d.ui.toolkit.control import Control
from synapse2d.ui.toolkit.stack_layout import split_columns
from synapse2d.ui.toolkit.widget_builder import WidgetBuilder

_ROW_HEIGHT = 24
_LINE_HEIGHT = 15
_MAX_LINE_COUNT = 3
_TEXT_X = 68
_TEXT_INSETS = _TEXT_X + 24  # the dialog's width less the text's
_MAX_NAME_WIDTH = 110
_FILTER_HEIGHT = 26
_FILTER_LABELS = frozendict({False: "Whole swarm", True: "My agents"})


class EventLogDialog(ListDialog):
    name = EVENT_LOG_DIALOG

    _entries: Sequence[HistoryEntry] = ()
    _was_filtered = False

    def build_content(self, builder: WidgetBuilder) -> float:
        state = self.state
        title = "Event log of the demo" if state.is_demo else "Event log"
        stack = builder.add_title_bar(f"{title} · times in UTC", state.close_dialog)
        rects = split_columns(stack.allocate_row(_FILTER_HEIGHT), len(_FILTER_LABELS), spacing=6)
        for (is_filtered, text), rect in zip(_FILTER_LABELS.items(), rects, strict=True):
            set_filter = partial(state.set_log_filter, is_filtered)
            builder.add_button(text, text, rect, set_filter, is_toggled=is_filtered == state.is_log_filtered)
        stack.add_space(8)
        self._refresh_entries()
        entries = self._entries
        if not entries:
            has_no_pins = state.is_log_filtered and not state.pins
            text = "Pin an agent to see its events here." if has_no_pins else "Nothing has happened yet."
            builder.add_label(text, stack, self.colors.muted)
            return stack.y + 12
        lines = [self._wrap_detail(entry, builder.width) for entry in entries]
        offsets = list(accumulate((_ROW_HEIGHT + _LINE_HEIGHT * len(item) for item in lines), initial=0))
        return self.add_list(
            builder,
            stack.y,
            offsets,
            lambda index, row: [self._add_row(builder, row, entries[index], lines[index])],
        )

    def _refresh_entries(self) -> None:
        """Keep the rows still while the list is scrolled, hovered or focused, so that none moves away."""
        state, focus = self.state, self.focus
        keys = focus.get_hovered_key(self.name), focus.get_focused_key(self.name)
        is_in_use = self.scroll_offset > 0 or any(key and key.isdigit() for key in keys)
        if state.is_log_filtered != self._was_filtered:
            self._was_filtered = state.is_log_filtered
            self.scroll_offset = 0
        elif is_in_use and self.is_open:
            return
        self._entries = state.monitor.event_history.list_entries(
            state.pins if state.is_log_filtered else None
        )

    def _wrap_detail(self, entry: HistoryEntry, dialog_width: float) -> tuple[str, ...]:
        if not (detail := _format_detail(entry)):
            return ()
        return fonts.wrap_text(
            detail, dialog_width - _TEXT_INSETS, self.font_sizes.caption, max_lines=_MAX_LINE_COUNT
        )

    def _add_row(
        self, builder: WidgetBuilder, row: Rect, entry: HistoryEntry, lines: Sequence[str]
    ) -> Control:
        canvas, colors, sizes = builder.canvas, self.colors, self.font_sizes
        key, event, token_id = str(entry.number), entry.event, entry.token_id
        if isinstance(event, Health):
            step, verb, color, job_id = "", event.label.lower(), colors.health[event.state], None
        else:
            step, verb, job_id = format_step_name(event.step), EVENT_VERBS[event.kind], event.job_id
            color = get_event_color(event.kind, colors)
        name = format_event_subject(self.session, token_id, step)
        time = format_utc_time(entry.timestamp_ms, "%H:%M:%S")
        x, y, right = row.x + _TEXT_X, row.y + _ROW_HEIGHT / 2, row.right - 6
        builder.draw_background(key, row)
        canvas.add_text(time, row.x + 8, y, colors.muted, sizes.caption, "mono")
        name_color = self.get_name_color(token_id)
        step_x = (
            x + 6 + canvas.add_text(name, x, y, name_color, sizes.label, "bold", max_width=_MAX_NAME_WIDTH)
        )
        step_right = right - 8 - canvas.add_text(verb, right, y, color, sizes.label, align="right")
        canvas.add_text(step, step_x, y, colors.muted, sizes.label, max_width=step_right - step_x)
        for number, line in enumerate(lines, 1):
            canvas.add_text(line, x, y + 1 + number * _LINE_HEIGHT, colors.muted, sizes.caption)
        accessible_name = f"{time} {f'{name} {step}'.strip()}: {verb}. {_format_detail(entry)}".strip()
        open_event = partial(actions.open_event, self.state, token_id, job_id)
        return builder.add_control(
            Control(key, accessible_name, row, "BUTTON", open_event, is_list_row=True, token_id=token_id)
        )


def _format_detail(entry: HistoryEntry) -> str:
    if isinstance(entry.event, Health):
        return entry.event.sentence
    return format_sentence(describe_failure(entry.event.reason) or "") if entry.event.reason else ""
