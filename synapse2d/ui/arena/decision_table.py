"""The table of each player's observation, probabilities, action and decision source."""

from functools import partial
from typing import NamedTuple

from synapse2d.arena import THRESHOLDS, Decision
from synapse2d.core.color import Color
from synapse2d.core.easing import clamp
from synapse2d.core.rect import Rect
from synapse2d.graphics import fonts
from synapse2d.ui.arena.formatting import format_observation, format_player
from synapse2d.ui.arena.state import ArenaPanel
from synapse2d.ui.toolkit.control import Control
from synapse2d.ui.toolkit.stack_layout import inset_rect
from synapse2d.ui.toolkit.widget_builder import CONTROL_RADIUS, WidgetBuilder

_HEADER_HEIGHT = 32
_PADDING = 12
_SUMMARY_HEIGHT = 28
_LINE_HEIGHT = 14
_MAX_ROW_HEIGHT = 84.0
_MAX_OBSERVATION_WIDTH = 900  # unwrapped, with a margin for line breaks
_MIN_NAME_WIDTH_FOR_LARGE_FONT = 60
_BOTTOM_PADDING = 4


class _Columns(NamedTuple):
    score_right: float
    probability_x: float  # of the first probability
    probability_width: float
    action_x: float
    source_right: float


def get_row_key(body_index: int) -> str:
    return f"player:{body_index}"


def _wrap_sentences(text: str, max_width: float, font_size: float, max_lines: int) -> tuple[str, ...]:
    """Drop trailing sentences until `text` fits in `max_lines`."""
    while len(fonts.wrap_text(text, max_width, font_size)) > max_lines and ". " in text:
        text = text.rpartition(". ")[0] + "…"
    return fonts.wrap_text(text, max_width, font_size, max_lines=max_lines)


class DecisionTablePanel(ArenaPanel):
    """Rows are ordered by body index, not by rank, so they stay in position during a match."""

    name = "Decisions"
    role = "LIST"

    def toggle_row(self, index: int | None) -> None:
        self._select_row(None if index == self.state.selected_index else index)

    def move_selection(self, offset: int) -> None:
        row_count = self.state.match.player_count
        start_index = self.state.selected_index
        if start_index is None:
            start_index = -1 if offset > 0 else row_count
        self._select_row(max(0, min(row_count - 1, start_index + offset)))

    def build_content(self, builder: WidgetBuilder) -> float:
        state = self.state
        viewport = Rect(
            0, _HEADER_HEIGHT, builder.width, max(1.0, self.max_height - _HEADER_HEIGHT - _BOTTOM_PADDING)
        )
        self._measure_layout(viewport)
        self._draw_header(viewport)
        standings = state.match.standings()
        expansion = _LINE_HEIGHT * (self._expanded_line_count - self._line_count)
        stack = self.begin_scroll(builder, viewport.y, viewport.bottom)
        for index in range(state.match.player_count):
            height = self._row_height + (expansion if index == state.selected_index else 0)
            row = stack.allocate_row(height)._replace(x=0, width=builder.width)
            if row.overlaps(viewport):
                builder.draw_background(get_row_key(index), inset_rect(row, left=4, top=1, right=4, bottom=1))
                self._draw_row(index, row)
            name = format_player(state.bodies, index, standings.index(index) + 1)
            builder.add_control(
                Control(get_row_key(index), name, row, "LIST_ITEM", partial(self.toggle_row, index))
            )
        self.end_scroll(builder, stack.y)
        return self.max_height

    def _select_row(self, index: int | None) -> None:
        """The selected row expands to fit its whole observation, and scrolls into view."""
        self.state.select_player(index)
        if not self.is_open:  # the window has been too small to lay the table out
            return
        self.refresh_content(self.rect.width, self.max_height)
        if index is not None and (control := self.find_control(get_row_key(index))):
            self.scroll_into_view(control)

    def _measure_layout(self, viewport: Rect) -> None:
        self._expanded_line_count = 1 + int(_MAX_OBSERVATION_WIDTH // (viewport.width - 2 * _PADDING))
        max_expansion = _LINE_HEIGHT * (self._expanded_line_count - 1)
        height_per_row = (viewport.height - max_expansion) // self.state.match.player_count
        fitting_line_count = int((height_per_row - _SUMMARY_HEIGHT) // _LINE_HEIGHT)
        self._line_count = max(1, min(self._expanded_line_count, fitting_line_count))
        self._row_height = max(
            _SUMMARY_HEIGHT + _LINE_HEIGHT * self._line_count, min(height_per_row, _MAX_ROW_HEIGHT)
        )
        action_x = viewport.right - _PADDING - clamp(0.235 * viewport.width, 92.0, 130.0)
        probability_width = clamp(0.105 * viewport.width, 39.0, 60.0)
        probability_x = action_x - len(THRESHOLDS) * probability_width
        self._columns = _Columns(
            probability_x - 10, probability_x, probability_width, action_x, viewport.right - _PADDING
        )

    def _get_action_color(self, action: str) -> Color:
        colors, world = self.colors, self.theme.world
        return {"run": colors.error, "chase": world.gold, "boost": world.cyan, "eat": colors.success}[action]

    def _draw_header(self, viewport: Rect) -> None:
        canvas, columns, colors = self.canvas, self._columns, self.colors
        font_size = self.font_sizes.caption
        y = _HEADER_HEIGHT / 2 + 1
        canvas.add_text("Player", _PADDING, y, colors.muted, font_size, "bold")
        canvas.add_text("Action", columns.action_x, y, colors.muted, font_size, "bold")
        for index, question in enumerate(THRESHOLDS):
            x = columns.probability_x + index * columns.probability_width
            canvas.add_text(question.title(), x, y, self._get_action_color(question), font_size, "bold")
        canvas.add_text("Score", columns.score_right, y, colors.muted, font_size, "bold", align="right")
        canvas.add_text("By", columns.source_right, y, colors.muted, font_size, "bold", align="right")
        canvas.add_rect(Rect(1, viewport.y - 1, viewport.width - 2, 1), colors.border)

    def _draw_row(self, index: int, row: Rect) -> None:
        canvas, bodies, colors, sizes = self.canvas, self.state.bodies, self.colors, self.font_sizes
        decision = bodies.match.decisions[index]
        content = inset_rect(row, left=_PADDING, right=_PADDING)
        is_selected = index == self.state.selected_index
        if is_selected:
            highlight = inset_rect(row, left=4, top=1, right=4, bottom=1)
            canvas.add_rect(
                highlight, colors.hovered, radius=CONTROL_RADIUS, border=bodies.get_text_color(index)
            )
        elif index:
            canvas.add_rect(content._replace(height=1), colors.raised)

        spare_height = self._row_height - _SUMMARY_HEIGHT - _LINE_HEIGHT * self._line_count
        y = row.y + 13 + spare_height / 2
        canvas.add_circle(content.x + 4, y, 4.5, (*bodies.colors[index].tolist(), 1 if decision else 0.3))
        color = self.theme.world.gold if index == bodies.leader_index else colors.text
        name_x = content.x + 13
        name_width = self._columns.score_right - 24 - name_x
        name_size = sizes.label if name_width > _MIN_NAME_WIDTH_FOR_LARGE_FONT else sizes.caption
        canvas.add_text(bodies.names[index], name_x, y, color, name_size, "mono", max_width=name_width)
        canvas.add_text(
            str(bodies.match.score[index]),
            self._columns.score_right,
            y,
            color,
            sizes.label,
            "bold",
            align="right",
        )
        max_lines = self._expanded_line_count if is_selected else self._line_count
        lines = _wrap_sentences(format_observation(decision), content.width, sizes.caption, max_lines)
        for line_index, line in enumerate(lines):
            canvas.add_text(line, content.x, y + 19 + line_index * _LINE_HEIGHT, colors.muted, sizes.caption)
        if decision:
            self._draw_decision(decision, y)

    def _draw_decision(self, decision: Decision, y: float) -> None:
        canvas, columns, colors, sizes = self.canvas, self._columns, self.colors, self.font_sizes
        for index, (question, threshold) in enumerate(THRESHOLDS.items()):
            probability = decision.probabilities.get(question)
            fraction = probability or 0
            color = self._get_action_color(question) if fraction > threshold else colors.muted
            x = columns.probability_x + index * columns.probability_width
            track = Rect(x, y + 6, columns.probability_width - 9, 2)
            canvas.add_text(
                "–" if probability is None else f"{probability:.2f}", x, y - 1, color, sizes.caption, "mono"
            )
            canvas.add_rect(track, colors.border)
            canvas.add_rect(track._replace(width=track.width * fraction), color)
        action_color = self._get_action_color(decision.action)
        action_width = canvas.add_text(
            decision.action.upper(), columns.action_x, y, action_color, sizes.caption, "bold"
        )
        if decision.boost:
            canvas.add_text(
                "»",
                columns.action_x + action_width + 2,
                y - 1,
                self._get_action_color("boost"),
                sizes.body,
                "bold",
            )
        source_color = colors.simulated if decision.source == "service" else colors.muted
        canvas.add_text(decision.source, columns.source_right, y, source_color, sizes.caption, align="right")
