"""The pinned agents, worst first, each with its health and its newest results."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate

from synapse2d.core.rect import Rect
from synapse2d.graphics import fonts
from synapse2d.swarm.report_model import Health
from synapse2d.swarm.text import format_count
from synapse2d.ui import actions
from synapse2d.ui.formatting import format_activity
from synapse2d.ui.key_bindings import get_key_label
from synapse2d.ui.panels.agent_portrait import PORTRAIT_WIDTH, draw_agent_portrait
from synapse2d.ui.panels.card_buttons import add_card_buttons
from synapse2d.ui.panels.health_widgets import (
    MARK_PITCH,
    describe_results,
    draw_result_marks,
    format_attention_count,
)
from synapse2d.ui.panels.list_dialog import ListDialog
from synapse2d.ui.state import PINNED_AGENTS_DIALOG, RESULTS_DIALOG
from synapse2d.ui.toolkit.control import Control
from synapse2d.ui.toolkit.layout import LayoutArea
from synapse2d.ui.toolkit.stack_layout import VerticalStack, inset_rect
from synapse2d.ui.toolkit.widget_builder import WidgetBuilder

_TITLE_HEIGHT = 31
_LINE_HEIGHT = 15
_MAX_LINE_COUNT = 4
_PORTRAIT_X = 8
_TEXT_X = _PORTRAIT_X + PORTRAIT_WIDTH
_TEXT_INSETS = _TEXT_X + 24  # the dialog's width less the text's
_MARK_COUNT = 5
_UNPIN_BUTTON_SIZE = 26
_AWAY_BUTTON_WIDTH = 142
_CARD_BUTTONS_WIDTH = 132
_CARD_BUTTONS_TOP = 9
_CLOSE_BUTTON_CLEARANCE = 44
_SAMPLE_TOKEN_IDS = 0, 1, 20, 21, 22  # of the demo: two healthy, a disconnected, a paused and a failing seat


class PinnedAgentsDialog(ListDialog):
    name = PINNED_AGENTS_DIALOG

    _previous_focus: object = None
    _row_offsets: Sequence[int] = ()

    def compute_rect(self, area: LayoutArea) -> Rect:
        """Also scroll to a row that was focused programmatically, such as after pasting a wallet address."""
        rect = super().compute_rect(area)
        if self.focus.focused_control != self._previous_focus:
            self._previous_focus = self.focus.focused_control
            focused_key = self.focus.get_focused_key(self.name)
            row_keys = [str(token_id) for token_id in self.state.monitor.health.get_all()]
            if focused_key in row_keys and not self.find_control(focused_key):
                self.scroll_offset = self._row_offsets[row_keys.index(focused_key)]
                self.refresh_content(rect.width, self.max_height)
        return rect

    def build_content(self, builder: WidgetBuilder) -> float:
        state = self.state
        title = "My agents in the demo" if state.is_demo else "My agents"
        stack = builder.add_title_bar(title, state.close_dialog, self.colors.pinned)
        if state.is_demo:
            stack.add_space(-4)
            builder.add_note("These pins are kept apart from your real seats.", stack)
            stack.add_space(6)
        items = list(state.monitor.health.get_all().items())
        if not items:
            return self._add_instructions(builder, stack)
        summary_rect = stack.allocate_row(26)
        self._add_summary(builder, summary_rect, [health for _, health in items])
        stack.add_space(4)
        line_counts = (
            len(self._wrap_detail(token_id, health, builder.width)) if health.is_problem else 1
            for token_id, health in items
        )
        heights = (_TITLE_HEIGHT + _LINE_HEIGHT * line_count for line_count in line_counts)
        self._row_offsets = list(accumulate(heights, initial=0))

        def add_row(index: int, row: Rect) -> Sequence[Control]:
            return self._add_row(builder, row, *items[index], self._wrap_detail(*items[index], builder.width))

        height = self.add_list(builder, stack.y, self._row_offsets, add_row)
        # Added last, so that the worst seat has the initial focus.
        button_rect = inset_rect(summary_rect, left=summary_rect.width - _AWAY_BUTTON_WIDTH)
        open_card = partial(actions.open_away_card, state)
        button = builder.add_button("away", "While you were away", button_rect, open_card)
        button.hint = f"Open the summary again ({get_key_label('open_away_card')})"
        card_x = builder.width - _CLOSE_BUTTON_CLEARANCE - _CARD_BUTTONS_WIDTH
        card_rect = Rect(card_x, _CARD_BUTTONS_TOP, _CARD_BUTTONS_WIDTH, summary_rect.height)
        add_card_buttons(builder, state, list(state.pins), "Save a card", card_rect)
        return height

    def _add_instructions(self, builder: WidgetBuilder, stack: VerticalStack) -> float:
        state, pin_key = self.state, get_key_label("toggle_pin")
        instructions = (
            f"Open an agent and press {pin_key} to pin it, or paste a wallet address to pin all its seats."
        )
        builder.add_label(instructions, stack, max_lines=3)
        stack.add_space(10)
        open_search = partial(state.open_dialog, RESULTS_DIALOG)
        builder.add_button("find", "Find an agent", stack.allocate_row(30), open_search, "search")
        roster = self.session.roster
        if state.is_demo and all(token_id in roster.agents for token_id in _SAMPLE_TOKEN_IDS):
            stack.add_space(6)
            pin_samples = partial(state.profile.pin_agents, state.origin, roster, _SAMPLE_TOKEN_IDS)
            builder.add_button("samples", "Try five demo seats", stack.allocate_row(30), pin_samples, "star")
        return stack.y + 14

    def _add_summary(self, builder: WidgetBuilder, rect: Rect, healths: Sequence[Health]) -> None:
        colors = self.colors
        unknown_count = sum(health.state == "unknown" for health in healths)
        if problem_count := sum(health.is_problem for health in healths):
            text, color = format_attention_count(problem_count), colors.error
        elif unknown_count:
            text, color = f"Health unknown for {unknown_count:,}", colors.muted
        else:
            text, color = "All healthy", colors.success
        builder.add_label(text, VerticalStack(rect.x, rect.y + 4, rect.width - _AWAY_BUTTON_WIDTH), color)

    def _wrap_detail(self, token_id: int, health: Health, dialog_width: float) -> tuple[str, ...]:
        detail = self._format_detail(token_id, health)
        max_lines = _MAX_LINE_COUNT if health.is_problem else 1
        return fonts.wrap_text(
            detail, dialog_width - _TEXT_INSETS, self.font_sizes.caption, max_lines=max_lines
        )

    def _format_detail(self, token_id: int, health: Health) -> str:
        roster = self.session.roster
        if health.is_problem:
            return f"seat {token_id} · {health.sentence}"
        if (agent := roster.agents.get(token_id)) is None:
            return f"seat {token_id} · not in the roster now"
        other_id = agent.label if token_id in self.session.nicknames else f"seat {token_id}"
        return (
            f"{other_id} · {format_count(agent.stats.accepted)} accepted · {format_activity(agent, roster)}"
        )

    def _add_row(
        self, builder: WidgetBuilder, row: Rect, token_id: int, health: Health, lines: Sequence[str]
    ) -> Sequence[Control]:
        canvas, colors, sizes = builder.canvas, self.colors, self.font_sizes
        key, name = str(token_id), self.state.get_display_name(token_id)
        color = colors.health[health.state]
        work = (self.session.feed.reports.get_report(token_id).work or ())[:_MARK_COUNT]
        row = inset_rect(row, top=1, bottom=1)
        is_selected = token_id == self.selection.selected_token_id
        builder.draw_background(key, row, (*color, 0.1 * health.is_problem), is_toggled=is_selected)
        x, y = row.x + _TEXT_X, row.y + 14
        unpin_rect = Rect(
            row.right - 2 - _UNPIN_BUTTON_SIZE, row.y + 1, _UNPIN_BUTTON_SIZE, _UNPIN_BUTTON_SIZE
        )
        draw_agent_portrait(canvas, self.state, token_id, health, row.x + _PORTRAIT_X, row.center_y, colors)
        draw_result_marks(canvas, work, unpin_rect.x - 2, y, colors)
        label_width = fonts.measure_text(health.label, sizes.label, "bold")
        max_width = max(0, unpin_rect.x - len(work) * MARK_PITCH - label_width - 16 - x)
        name_width = canvas.add_text(name, x, y, colors.text, sizes.body, "bold", max_width=max_width)
        canvas.add_text(health.label, x + name_width + 8, y, color, sizes.label, "bold")
        detail_color = colors.text if health.is_problem else colors.muted
        for number, line in enumerate(lines, 1):
            canvas.add_text(line, x, y + 3 + number * _LINE_HEIGHT, detail_color, sizes.caption)
        detail = self._format_detail(token_id, health).removesuffix(".")
        accessible_name = f"{name}, {health.label}. {detail}. {describe_results(work)}".strip()
        select_agent = partial(actions.select_agent, self.state, token_id)
        row_control = builder.add_control(
            Control(key, accessible_name, row, "BUTTON", select_agent, is_list_row=True, token_id=token_id)
        )
        unpin_button = builder.add_icon_button(
            f"unpin {token_id}",
            f"Unpin {name}",
            unpin_rect,
            partial(actions.toggle_pin, self.state, token_id),
            "minus",
            key_label=get_key_label("toggle_pin"),
        )
        return row_control, unpin_button
