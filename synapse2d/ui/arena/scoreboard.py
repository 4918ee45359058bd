"""The final scoreboard: the winner and the standings."""

import math

from synapse2d.arena import STEERED_INDEX
from synapse2d.core.easing import clamp
from synapse2d.core.rect import Rect
from synapse2d.graphics.canvas import CanvasColor
from synapse2d.render.arena.layout import FOOTER_HEIGHT, HEADER_HEIGHT, ArenaLayout
from synapse2d.ui.arena.formatting import format_headline, format_record
from synapse2d.ui.arena.state import ArenaPanel
from synapse2d.ui.key_bindings import get_key_label
from synapse2d.ui.toolkit.stack_layout import VerticalStack, inset_rect, split_columns
from synapse2d.ui.toolkit.widget_builder import WidgetBuilder

_MAX_WIDTH = 700.0
_MAX_COLUMN_WIDTH = 380.0
_PREFERRED_ROWS_PER_COLUMN = 8
_THREE_COLUMN_MIN_WIDTH = 660
_MAX_COLUMN_COUNT = 4
_MIN_ROW_HEIGHT = 13.0
_MIN_LEGIBLE_ROW_HEIGHT = 15
_MIN_ROW_HEIGHT_FOR_LARGE_FONT = 22
_MAX_ROW_HEIGHT = 28.0
_MAX_BANNER_HEIGHT = 230.0
_TABLE_HEADER_HEIGHT = 22
_TABLE_EXTRA_HEIGHT = 36  # the table's header and bottom padding
_PADDING = 10
_STATISTIC_WIDTH = 40
_ALL_STATISTICS_MIN_WIDTH = 190


def _choose_column_count(player_count: int, max_width: float, max_height: float) -> int:
    if player_count <= _PREFERRED_ROWS_PER_COLUMN:
        column_count = 1
    elif player_count <= 2 * _PREFERRED_ROWS_PER_COLUMN or max_width < _THREE_COLUMN_MIN_WIDTH:
        column_count = 2
    else:
        column_count = 3
    table_height = math.ceil(player_count / column_count) * _MIN_LEGIBLE_ROW_HEIGHT
    return _MAX_COLUMN_COUNT if table_height > max_height - 150 else column_count


class ScoreboardPanel(ArenaPanel):
    """The renderer draws the winner's body over it, where `get_podium` says."""

    name = "Scoreboard"

    @property
    def border_color(self) -> CanvasColor:
        return *self.theme.world.gold, 0.55

    def compute_placement(self, layout: ArenaLayout) -> Rect:
        player_count = self.state.match.player_count
        max_height = layout.main_rect.height - HEADER_HEIGHT - FOOTER_HEIGHT - 8
        max_width = min(layout.footer_rect.width, _MAX_WIDTH)
        self._column_count = _choose_column_count(player_count, max_width, max_height)
        self._row_count = math.ceil(player_count / self._column_count)
        self._row_height = clamp((max_height - 200) / self._row_count, _MIN_ROW_HEIGHT, _MAX_ROW_HEIGHT)
        table_height = self._row_count * self._row_height + _TABLE_EXTRA_HEIGHT
        self._banner_height = min(_MAX_BANNER_HEIGHT, max_height - table_height)
        width = min(max_width, _MAX_COLUMN_WIDTH * self._column_count)
        height = self._banner_height + table_height
        return Rect(layout.center.real - width / 2, layout.center.imag - height / 2, width, height)

    def get_podium(self) -> tuple[complex, float]:
        """Return the position and the radius of the winner's body, in layout units."""
        radius = max(8.0, (self._banner_height - 62) / 3.3)
        return complex(self.rect.center_x, self.rect.y + 8 + 1.95 * radius), radius

    def build_content(self, builder: WidgetBuilder) -> float:
        standings = self.state.match.standings()
        rect = Rect(0, 0, builder.width, self.max_height)
        table = inset_rect(rect, left=_PADDING, top=self._banner_height, right=_PADDING)
        self._add_banner(builder, table, standings[0])
        for column_index, column in enumerate(split_columns(table, self._column_count)):
            stack = VerticalStack(column.x, column.y + _TABLE_HEADER_HEIGHT, column.width)
            first_rank_index = column_index * self._row_count
            for rank_index in range(
                first_rank_index, min(first_rank_index + self._row_count, len(standings))
            ):
                self._draw_row(rank_index, standings[rank_index], stack.allocate_row(self._row_height))
        return rect.height

    def _add_banner(self, builder: WidgetBuilder, table: Rect, winner_index: int) -> None:
        state, canvas, sizes = self.state, self.canvas, self.font_sizes
        x = table.center_x
        position, radius = self.get_podium()
        glow_color = *state.bodies.colors[winner_index].tolist(), 0.55
        canvas.add_circle(x, position.imag - self.rect.y, radius * 0.9, glow_color, glow=radius)
        gold, headline = self.theme.world.gold, format_headline(state)
        canvas.add_text(
            headline, x, table.y - 40, gold, sizes.headline, "bold", align="center", max_width=table.width
        )
        if state.player_record:
            summary = format_record(state.player_record, int(state.match.score[STEERED_INDEX]))
            summary += f". {get_key_label('confirm_result')} plays again."
        else:
            counts = state.match.decision_counts
            summary = f"Decisions: {counts['code']:,} by code, {counts['service']:,} by the service"
        canvas.add_text(
            summary, x, table.y - 16, self.colors.text, sizes.label, align="center", max_width=table.width
        )
        builder.add_accessible_name(summary, table)

    def _draw_row(self, rank_index: int, body_index: int, row: Rect) -> None:
        canvas, bodies, colors, sizes = self.canvas, self.state.bodies, self.colors, self.font_sizes
        match = bodies.match
        row_index = rank_index % self._row_count
        y = row.center_y
        font_size = sizes.body if row.height >= _MIN_ROW_HEIGHT_FOR_LARGE_FONT else sizes.caption
        statistics = {"Score": match.score}  # from right to left
        if row.width > _ALL_STATISTICS_MIN_WIDTH:
            statistics |= {"Eaten": match.death_count, "Ate": match.catch_count}
        if self.state.player_record and body_index == STEERED_INDEX:
            canvas.add_rect(inset_rect(row, left=3, right=3), colors.selected, radius=5, border=colors.real)
        elif row_index % 2 == 0:
            canvas.add_rect(inset_rect(row, left=3, right=3), colors.raised, radius=5)
        rank_color = colors.muted if rank_index else self.theme.world.gold
        canvas.add_text(str(rank_index + 1), row.x + 23, y, rank_color, font_size, "bold", align="right")
        name_rect = inset_rect(row, left=30, right=(_STATISTIC_WIDTH - 2) * len(statistics))
        name_color = bodies.get_text_color(body_index)
        canvas.add_text(
            bodies.names[body_index], name_rect.x, y, name_color, font_size, "mono", max_width=name_rect.width
        )
        for index, (title, values) in enumerate(statistics.items()):
            right = row.right - _PADDING - _STATISTIC_WIDTH * index
            color = colors.muted if index else colors.text
            canvas.add_text(
                str(values[body_index]),
                right,
                y,
                color,
                font_size,
                "regular" if index else "bold",
                align="right",
            )
            if row_index == 0:
                canvas.add_text(
                    title, right, self._banner_height + 10, colors.muted, sizes.caption, align="right"
                )
