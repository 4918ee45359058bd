"""The panel that displays the toast queue."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product

from synapse2d.core.color import Color
from synapse2d.core.rect import Rect
from synapse2d.graphics import fonts
from synapse2d.graphics.canvas import CanvasColor
from synapse2d.ui.panels.hud_panel import HudPanel
from synapse2d.ui.toast_queue import Toast
from synapse2d.ui.toolkit.layout import ALIGN_CENTER, ALIGN_LEFT, LayoutArea
from synapse2d.ui.toolkit.stack_layout import VerticalStack
from synapse2d.ui.toolkit.widget_builder import WidgetBuilder, get_line_height

_TEXT_X = 28
_HORIZONTAL_PADDING = 42  # both sides
_TOP_PADDING = 9
_BOTTOM_PADDING = 4
_TOAST_SPACING = 5
_MAX_LINE_COUNT = 8
_MAX_CENTERED_WIDTH = 460
_MAX_LEFT_WIDTH = 340
_MIN_WIDTH = 140
_MIN_BOTTOM_FRACTION = 0.7  # of the area's height; a higher position is used only if no lower one is free


class ToastPanel(HudPanel):
    name = "Messages"
    role = "STATUS"
    is_interactive = False

    protected_rects: Sequence[Rect] = ()  # the subject, and the panels that a toast must not replace

    @property
    def border_color(self) -> CanvasColor:
        """Toasts of different kinds share a neutral border."""
        colors = {self._get_color(toast) for toast in self.state.toasts.visible}
        return (*colors.pop(), 0.5) if len(colors) == 1 else self.colors.border

    def should_open(self) -> bool:
        return bool(self.state.toasts.queued)

    def get_cache_key(self) -> object:
        return [toast.text for toast in self.state.toasts.visible]

    def compute_rect(self, area: LayoutArea) -> Rect:
        """Show as many of the newest toasts as fit. If none fits, show one over the bottom left corner."""
        toasts = self.state.toasts
        counts = range(len(toasts.queued), 0, -1)
        for min_bottom, count in product((_MIN_BOTTOM_FRACTION * area.height, 0), counts):
            toasts.set_visible_count(count)
            if rect := self._find_free_rect(area, min_bottom):
                return rect._replace(height=self.refresh_content(rect.width))
        width = min(self._measure_unwrapped_width(), _MAX_CENTERED_WIDTH, area.inner_width)
        height = self.refresh_content(width)
        return Rect(area.margin, area.height - area.margin - height, width, height)

    def build_content(self, builder: WidgetBuilder) -> float:
        self.mark_dirty()  # the border's color depends on the toasts
        stack = VerticalStack(
            _TEXT_X, _TOP_PADDING, builder.width - _HORIZONTAL_PADDING, spacing=_TOAST_SPACING
        )
        for toast in self.state.toasts.visible:
            color = self._get_color(toast)
            builder.canvas.add_circle(
                stack.x - 11, stack.y + get_line_height(self.font_sizes.body) / 2, 3, color
            )
            text_color = color if toast.kind == "simulated" else None
            builder.add_label(toast.text, stack, text_color, max_lines=_MAX_LINE_COUNT)
        return stack.y + _BOTTOM_PADDING

    def _get_color(self, toast: Toast) -> Color:
        colors = self.colors
        return {"info": colors.real, "warning": colors.warning, "simulated": colors.simulated}[toast.kind]

    def _find_free_rect(self, area: LayoutArea, min_bottom: float) -> Rect | None:
        """Prefer a position that covers no panel, then one that covers only unprotected panels."""
        protected_area = LayoutArea(area.width, area.height, self.theme.spacing)
        protected_area.occupied_rects = list(self.protected_rects)
        free_widths = sorted({rect.x - area.margin - area.gap for rect in self.protected_rects}, reverse=True)
        placements = [
            (ALIGN_CENTER, _MAX_CENTERED_WIDTH),
            (ALIGN_LEFT, _MAX_LEFT_WIDTH),
            *((ALIGN_LEFT, width) for width in free_widths if _MIN_WIDTH <= width < _MAX_LEFT_WIDTH),
        ]
        unwrapped_width = self._measure_unwrapped_width()
        for search_area, (alignment, max_width) in product((area, protected_area), placements):
            width = min(unwrapped_width, max_width, area.inner_width)
            height = self._measure_height(width)
            x = area.get_aligned_x(width, alignment)
            rect = Rect(x, search_area.find_y_from_bottom(x, width, height), width, height)
            if rect.y >= area.margin and rect.bottom > min_bottom:
                return rect
        return None

    def _measure_unwrapped_width(self) -> int:
        widths = (fonts.measure_text(toast.text, self.font_sizes.body) for toast in self.state.toasts.visible)
        return round(max(widths)) + _HORIZONTAL_PADDING + 4

    def _measure_height(self, width: float) -> float:
        heights = (
            _measure_toast_height(toast.text, width, self.font_sizes.body)
            for toast in self.state.toasts.visible
        )
        return _TOP_PADDING + sum(heights) + _BOTTOM_PADDING


@lru_cache(64)
def _measure_toast_height(text: str, panel_width: float, font_size: int) -> float:
    lines = fonts.wrap_text(text, panel_width - _HORIZONTAL_PADDING, font_size, max_lines=_MAX_LINE_COUNT)
    return get_line_height(font_size) * len(lines) + _TOAST_SPACING
