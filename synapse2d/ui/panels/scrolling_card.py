"""The base class of the cards below the top panels, whose content scrolls if it does not fit."""

from synapse2d.core.rect import Rect
from synapse2d.ui.panels.hud_panel import HudPanel
from synapse2d.ui.toolkit.layout import ALIGN_LEFT, ALIGN_RIGHT, LayoutArea

_MIN_HEIGHT = 130
_MAX_HEIGHT = 400


class ScrollingCard(HudPanel):
    """A subclass limits its content to `max_height`."""

    alignments = ALIGN_LEFT, ALIGN_RIGHT

    def compute_rect(self, area: LayoutArea) -> Rect | None:
        width = self.width
        for x in self.get_candidate_x_positions(area):
            y = area.find_y_from_top(x, width, _MIN_HEIGHT)
            column = Rect(x, y, width, _MAX_HEIGHT)
            obstacle_tops = [rect.y - area.gap for rect in area.occupied_rects if column.overlaps(rect)]
            max_height = min(column.bottom, area.height - area.margin, *obstacle_tops) - y
            if max_height >= _MIN_HEIGHT - 1 and area.contains_rect(column._replace(height=max_height)):
                if not self.is_open:
                    self.scroll_offset = 0
                return Rect(x, y, width, self.refresh_content(width, max_height))
        return None
