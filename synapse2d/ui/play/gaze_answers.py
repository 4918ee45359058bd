"""The buttons that answer the selected agent's gaze, and the agent's reply."""

from functools import partial

from synapse2d.core.rect import Rect
from synapse2d.graphics.canvas import CanvasColor
from synapse2d.play.replies import Answer
from synapse2d.play.tutorial import HintSpec
from synapse2d.swarm.text import format_count
from synapse2d.ui.formatting import format_last_worked
from synapse2d.ui.gaze_report import has_gaze_report
from synapse2d.ui.panels.hud_panel import HudPanel
from synapse2d.ui.play.hint_card import format_hint
from synapse2d.ui.play.widgets import BUTTON_HEIGHT, ButtonSpec, add_button_row
from synapse2d.ui.toolkit.layout import ALIGN_CENTER, LayoutArea
from synapse2d.ui.toolkit.stack_layout import VerticalStack
from synapse2d.ui.toolkit.widget_builder import WidgetBuilder

_ANSWER_TEXTS: frozendict[Answer, str] = frozendict(
    {"wave_back": "Wave back", "high_five": "High five", "ask": "Your day?"}
)
_PADDING = 8
_HINT_INDENT = 4
_ROW_HEIGHT = BUTTON_HEIGHT + 2 * _PADDING
_ROW_HEIGHT_WITH_HINT = 70
_COLUMN_WIDTH = 116
_MIN_REPLY_WIDTH = 170
_REPLY_GAP = 14
_MAX_LINE_COUNT = 7


class GazeAnswersPanel(HudPanel):
    name = "Answer its gaze"
    width = 340
    open_seconds = 0.3

    @property
    def border_color(self) -> CanvasColor:
        return *self.colors.simulated, 0.45

    def should_open(self) -> bool:
        """A report opens after the agent's turn, and would displace buttons that were already shown."""
        session, token_id = self.session, self.selection.selected_token_id
        if not self.state.play.is_running or token_id is None:
            return False
        gaze = session.selected_gaze
        is_turning = gaze is not None and session.time < gaze.turn_end_time
        return self.is_open or not (is_turning and has_gaze_report(session, token_id))

    def get_cache_key(self) -> HintSpec | None:
        return self.state.play.tutorial.current_hint if self.state.profile.settings.hints else None

    def compute_rect(self, area: LayoutArea) -> Rect | None:
        """Use a row below the agent or, if there is no space, a column beside it."""
        subject = self.state.subject_rect
        assert subject
        height = _ROW_HEIGHT_WITH_HINT if self.get_cache_key() else _ROW_HEIGHT
        rect = Rect(area.get_aligned_x(self.width, ALIGN_CENTER), 0, self.width, height)
        rect = rect._replace(
            y=area.find_y_from_top(rect.x, rect.width, rect.height, subject.bottom + area.gap)
        )
        if rect.bottom > area.height or rect.x < area.margin:
            return self._find_column_rect(area, subject)
        return rect._replace(height=self.refresh_content(rect.width))

    def _find_column_rect(self, area: LayoutArea, subject: Rect) -> Rect | None:
        height = self.refresh_content(_COLUMN_WIDTH)
        x_positions = max(area.margin, subject.x - area.gap - _COLUMN_WIDTH), subject.right + area.gap
        rects = (
            Rect(x, y, _COLUMN_WIDTH, height)
            for x in x_positions
            for y in (
                round(subject.center_y - height / 2),
                area.find_y_from_bottom(x, _COLUMN_WIDTH, height),
            )
        )
        return next((rect for rect in rects if area.contains_rect(rect) and not area.is_occupied(rect)), None)

    def build_content(self, builder: WidgetBuilder) -> float:
        buttons = [
            ButtonSpec(answer, text, partial(self.state.play.answer_gaze, answer), answer)
            for answer, text in _ANSWER_TEXTS.items()
        ]
        stack = builder.create_stack(_PADDING, _PADDING)
        if hint := self.get_cache_key():
            with stack.indent(_HINT_INDENT):
                text = format_hint(hint, self.session.roster)
                builder.add_label(text, stack, self.colors.simulated, max_lines=4).role = "STATUS"
            stack.add_space(_PADDING)
        for row in [buttons] if builder.width == self.width else [[button] for button in buttons]:
            add_button_row(builder, stack.allocate_row(BUTTON_HEIGHT), row)
            stack.add_space(_PADDING)
        return stack.y


class ReplyPanel(HudPanel):
    """The line is marked as simulated. The counters that it alludes to are shown apart, as facts."""

    name = "Its reply"
    width = 280

    @property
    def border_color(self) -> CanvasColor:
        return *self.colors.simulated, 0.7

    def should_open(self) -> bool:
        play = self.state.play
        return play.reply is not None and play.speaker_token_id == self.selection.selected_token_id

    def compute_rect(self, area: LayoutArea) -> Rect:
        """Prefer the space beside the agent's head; in a narrow window, cover its feet."""
        subject = self.state.subject_rect
        assert subject
        width = min(self.width, area.width - area.margin - subject.right - _REPLY_GAP)
        if width >= _MIN_REPLY_WIDTH:
            height = self.refresh_content(width)
            rects = (
                Rect(x, area.find_y_from_top(x, width, height, subject.y + _REPLY_GAP), width, height)
                for x in (subject.right + _REPLY_GAP, subject.x - _REPLY_GAP - width)
            )
            if rect := min(filter(area.contains_rect, rects), key=lambda rect: rect.y, default=None):
                return rect
        height = self.refresh_content(area.inner_width)
        return Rect(area.margin, area.height - area.gap - height, area.inner_width, height)

    def build_content(self, builder: WidgetBuilder) -> float:
        reply, token_id = self.state.play.reply, self.selection.selected_token_id
        assert reply and token_id is not None
        stack = builder.create_stack(12)
        caption_rect = stack.allocate_row(16)
        builder.add_caption("Simulated", caption_rect.x, caption_rect.center_y, self.colors.simulated)
        stack.add_space(4)
        font_size = self.font_sizes.figure if builder.width <= self.width else self.font_sizes.body
        label = builder.add_label(f"“{reply.text}”", stack, None, font_size, max_lines=_MAX_LINE_COUNT)
        label.role = "STATUS"
        if reply.cites_record:
            self._add_record(builder, stack, token_id)
        return stack.y + 12

    def _add_record(self, builder: WidgetBuilder, stack: VerticalStack, token_id: int) -> None:
        agent = self.session.roster.agents[token_id]
        stack.add_space(8)
        builder.canvas.add_rect(stack.allocate_row(1), self.colors.border)
        stack.add_space(8)
        source = "Demo" if self.state.is_demo else "Real"
        last_worked = format_last_worked(agent, self.session.roster)
        text = f"{source} record: {format_count(agent.stats.accepted)} accepted, {last_worked}"
        builder.add_label(text, stack, self.colors.real, self.font_sizes.label, max_lines=3)
