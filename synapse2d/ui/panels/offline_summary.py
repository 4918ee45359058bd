"""The pinned agents' problems, then their results while the game was closed or received no poll."""

from functools import partial

from synapse2d.core.rect import Rect
from synapse2d.graphics import fonts
from synapse2d.graphics.canvas import CanvasColor
from synapse2d.monitoring.offline_summary import AgentGain, OfflineSummary
from synapse2d.swarm.report_model import Health
from synapse2d.swarm.text import format_duration
from synapse2d.ui import actions
from synapse2d.ui.formatting import get_event_color
from synapse2d.ui.panels.health_widgets import draw_health_icon
from synapse2d.ui.panels.scrolling_card import ScrollingCard
from synapse2d.ui.state import AWAY_CARD_PANEL, PINNED_AGENTS_DIALOG
from synapse2d.ui.toolkit.control import Control
from synapse2d.ui.toolkit.stack_layout import VerticalStack, inset_rect
from synapse2d.ui.toolkit.widget_builder import WidgetBuilder

_MAX_ROW_COUNT = 4
_MAX_PROBLEM_COUNT = 5
_MAX_LINE_COUNT = 4
_LINE_HEIGHT = 15
_PROBLEM_TITLE_HEIGHT = 32
_ICON_WIDTH = 24
_BOTTOM_PADDING = 8
_ROW_HEIGHT = 38
_ROW_PADDING = 8
_COUNT_SPACING = 10


class OfflineSummaryPanel(ScrollingCard):
    name = AWAY_CARD_PANEL

    @property
    def border_color(self) -> CanvasColor:
        return *(self.colors.error if self.state.monitor.health.get_problems() else self.colors.pinned), 0.45

    def should_open(self) -> bool:
        """A card that has only problems would repeat the list of pinned agents."""
        card = self.state.away_card
        return card.is_open and (card.summary is not None or self.state.dialog != PINNED_AGENTS_DIALOG)

    def build_content(self, builder: WidgetBuilder) -> float:
        state, card = self.state, self.state.away_card
        problems = state.monitor.health.get_problems()
        if problems and not card.summary:
            title, color = "Needs attention", self.colors.error
        else:
            title, color = self.name, self.colors.pinned
        top = builder.add_title_bar(title, card.dismiss, color).y - 2
        stack = self.begin_scroll(builder, top, self.max_height - _BOTTOM_PADDING)
        for token_id, health in list(problems.items())[:_MAX_PROBLEM_COUNT]:
            self._add_problem(builder, token_id, health, stack)
        if (omitted_count := len(problems) - _MAX_PROBLEM_COUNT) > 0:
            open_list = partial(state.open_dialog, PINNED_AGENTS_DIALOG)
            builder.add_button(
                "more", f"{omitted_count:,} more in My agents", stack.allocate_row(26), open_list
            )
            stack.add_space(6)
        if card.summary:
            self._add_summary(builder, card.summary, stack)
        elif not problems:
            text = (
                "There is no earlier visit to compare with."
                if state.pins
                else "Pin an agent to get a summary."
            )
            builder.add_label(text, stack, self.colors.muted, self.font_sizes.label, max_lines=2)
        return self.end_scroll(builder, stack.y) + _BOTTOM_PADDING

    def _add_problem(
        self, builder: WidgetBuilder, token_id: int, health: Health, stack: VerticalStack
    ) -> None:
        canvas, colors, sizes = builder.canvas, self.colors, self.font_sizes
        key, name = f"problem {token_id}", self.state.get_display_name(token_id)
        color = colors.health[health.state]
        lines = fonts.wrap_text(health.sentence, stack.width, sizes.caption, max_lines=_MAX_LINE_COUNT)
        rect = stack.allocate_row(_PROBLEM_TITLE_HEIGHT + _LINE_HEIGHT * len(lines))
        stack.add_space(4)
        row = inset_rect(rect, left=-6, right=-6)
        y = rect.y + 14
        builder.draw_background(key, row, (*color, 0.1))
        draw_health_icon(canvas, health, rect.x + 9, y, colors, radius=9)
        label_width = canvas.add_text(health.label, rect.right, y, color, sizes.label, "bold", align="right")
        max_width = rect.width - _ICON_WIDTH - label_width - 6
        canvas.add_text(name, rect.x + _ICON_WIDTH, y, colors.text, sizes.body, "bold", max_width=max_width)
        for number, line in enumerate(lines, 1):
            canvas.add_text(line, rect.x, y + 4 + number * _LINE_HEIGHT, colors.text, sizes.caption)
        select_agent = partial(actions.select_agent, self.state, token_id)
        builder.add_control(Control(key, f"{name}: {health.sentence}", row, "BUTTON", select_agent))

    def _add_summary(self, builder: WidgetBuilder, summary: OfflineSummary, stack: VerticalStack) -> None:
        accepted_count = sum(gain.counts.get("accepted", 0) for gain in summary.gains)
        duration = format_duration(summary.until_ms - summary.since_ms)
        outcome = f"{accepted_count:,} accepted" if summary.gains else "no new results"
        builder.add_label(
            f"Away for {duration} · {outcome}", stack, self.colors.muted, self.font_sizes.label, max_lines=2
        )
        stack.add_space(4)
        for gain in summary.gains[:_MAX_ROW_COUNT]:
            self._add_row(builder, gain, stack.allocate_row(_ROW_HEIGHT))
        if (omitted_count := len(summary.gains) - _MAX_ROW_COUNT) > 0:
            stack.add_space(2)
            builder.add_note(f"and {omitted_count:,} more of your agents", stack)

    def _add_row(self, builder: WidgetBuilder, gain: AgentGain, text_rect: Rect) -> None:
        canvas, sizes = builder.canvas, self.font_sizes
        key = str(gain.token_id)
        name = self.state.get_display_name(gain.token_id)
        row = inset_rect(text_rect, left=-_ROW_PADDING, right=-_ROW_PADDING)
        builder.draw_background(key, row)
        canvas.add_text(
            name, text_rect.x, row.y + 11, self.colors.text, sizes.body, "bold", max_width=text_rect.width
        )
        count_colors = {
            f"{count:,} {kind}": get_event_color(kind, self.colors) for kind, count in gain.counts.items()
        }
        x = text_rect.x
        for text, color in count_colors.items():
            width = canvas.add_text(text, x, row.y + 28, color, sizes.caption, max_width=row.right - 2 - x)
            x += width + _COUNT_SPACING
        select_agent = partial(actions.select_agent, self.state, gain.token_id)
        builder.add_control(Control(key, f"{name}: {', '.join(count_colors)}", row, "BUTTON", select_agent))
