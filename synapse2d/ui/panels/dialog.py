"""The base class of dialogs, which open next to the toolbar. At most one is open."""

from synapse2d.core.rect import Rect
from synapse2d.ui.panels.hud_panel import HudPanel
from synapse2d.ui.state import SEARCH_FIELD
from synapse2d.ui.toolkit.layout import ALIGN_RIGHT, LayoutArea
from synapse2d.ui.toolkit.stack_layout import VerticalStack
from synapse2d.ui.toolkit.widget_builder import WidgetBuilder

BOTTOM_PADDING = 8
_MIN_FREE_HEIGHT = 100


class Dialog(HudPanel):
    role = "DIALOG"
    width = 380
    height_limit = 470

    def should_open(self) -> bool:
        return self.state.dialog == self.name

    def compute_rect(self, area: LayoutArea) -> Rect:
        toolbar = area.panel_rects[SEARCH_FIELD.panel]
        if toolbar.height > toolbar.width:
            width = min(self.width, area.inner_width - (toolbar.width + area.gap))
            x = toolbar.x - area.gap - width
        else:
            width = min(self.width, area.inner_width)
            x = area.get_aligned_x(width, ALIGN_RIGHT)
        y = area.find_y_from_top(x, width, _MIN_FREE_HEIGHT)
        if not self.is_open:
            self.scroll_offset = 0
        max_height = min(self.height_limit, area.height - area.margin - y)
        return Rect(x, y, width, self.refresh_content(width, max_height))

    def begin_body(self, builder: WidgetBuilder, top: float) -> VerticalStack:
        """Begin the scrollable part of the dialog, which extends from `top` to its bottom."""
        return self.begin_scroll(builder, top, self.max_height - BOTTOM_PADDING)

    def end_body(self, builder: WidgetBuilder, content_bottom: float) -> float:
        """Return the dialog's height."""
        return self.end_scroll(builder, content_bottom) + BOTTOM_PADDING
