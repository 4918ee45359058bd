"""The base class of the journal's pages."""

import datetime
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from synapse2d.core.rect import Rect
from synapse2d.theme import Theme
from synapse2d.ui.state import UiState
from synapse2d.ui.toolkit.stack_layout import VerticalStack, split_columns
from synapse2d.ui.toolkit.widget_builder import WidgetBuilder

CELL_SPACING = 8


def format_date(iso_date: str) -> str:
    date = datetime.date.fromisoformat(iso_date)
    return f"{date.day} {date:%b %Y}"


@dataclass
class JournalView:
    """The state of the dialog that outlives a page."""

    tab_name: str = "Today"
    enlarged_moment_name: str | None = None

    def enlarge_moment(self, name: str | None) -> None:
        self.enlarged_moment_name = name


class JournalPage:
    """An instance exists for one rebuild of the dialog."""

    def __init__(
        self, builder: WidgetBuilder, stack: VerticalStack, state: UiState, theme: Theme, view: JournalView
    ) -> None:
        self.view = view
        self.builder = builder
        self.canvas = builder.canvas
        self.stack = stack
        self.state = state
        self.journal = state.play.journal
        self.colors = theme.ui
        self.font_sizes = theme.font_sizes

    def add_content(self) -> None:
        raise NotImplementedError

    def add_introduction(self, text: str) -> None:
        self.builder.add_label(text, self.stack, self.colors.muted, self.font_sizes.label, max_lines=3)
        self.stack.add_space(CELL_SPACING)

    def iter_cells[T](self, items: Sequence[T], column_count: int, height: float) -> Iterator[tuple[T, Rect]]:
        """Lay out a grid. Yield its visible cells, and one more row at each end for the keyboard focus."""
        clip_rect = self.canvas.clip_rect
        assert clip_rect
        visible_rect = clip_rect.inflate(height + 2 * CELL_SPACING)
        pitch, row_count = height + CELL_SPACING, math.ceil(len(items) / column_count)
        grid = self.stack.allocate_row(row_count * pitch)
        for row_index in range(max(0, int((visible_rect.y - grid.y) // pitch)), row_count):
            row = Rect(grid.x, grid.y + row_index * pitch, grid.width, height)
            if row.y >= visible_rect.bottom:
                return
            cells = split_columns(row, column_count, spacing=CELL_SPACING)
            yield from zip(items[row_index * column_count :], cells, strict=False)
