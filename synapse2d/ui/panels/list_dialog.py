"""The base class of dialogs with a long list, of which only the visible rows are built."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence

from synapse2d.core.rect import Rect
from synapse2d.ui.panels.dialog import Dialog
from synapse2d.ui.toolkit.control import Control
from synapse2d.ui.toolkit.widget_builder import WidgetBuilder

_EXTRA_ROW_COUNT = 2  # at each end, so that the keyboard focus can leave the visible rows
_LEFT_PADDING = 6
_RIGHT_PADDING = 10


class ListDialog(Dialog):
    def add_list(
        self,
        builder: WidgetBuilder,
        top: float,
        row_offsets: Sequence[int],
        add_row: Callable[[int, Rect], Sequence[Control]],
    ) -> float:
        """Call `add_row` with each visible row's index and rectangle, and return the dialog's height.

        `row_offsets` holds the top of each row, then the bottom of the last. One row has tab stops.
        """
        list_top = self.begin_body(builder, top).y
        row_count = len(row_offsets) - 1
        first_visible_index = min(row_count - 1, bisect_left(row_offsets, self.scroll_offset))
        end_index = bisect_right(row_offsets, self.scroll_offset + self.max_height - top) + _EXTRA_ROW_COUNT
        width = builder.width - _LEFT_PADDING - _RIGHT_PADDING
        controls_by_index = {}
        tab_stop_index = first_visible_index
        for index in range(max(0, first_visible_index - _EXTRA_ROW_COUNT), min(row_count, end_index)):
            start, end = row_offsets[index], row_offsets[index + 1]
            controls_by_index[index] = add_row(
                index, Rect(_LEFT_PADDING, list_top + start, width, end - start)
            )
            if any(control.key == builder.focused_key for control in controls_by_index[index]):
                tab_stop_index = index
        for index, controls in controls_by_index.items():
            for control in controls:
                control.is_tab_stop = index == tab_stop_index
        return self.end_body(builder, list_top + row_offsets[-1])
