"""The UI scale, and the search for positions at which panels do not overlap."""

from synapse2d.core.rect import Rect
from synapse2d.theme import Spacing

ALIGN_LEFT = 0.0
ALIGN_CENTER = 0.5
ALIGN_RIGHT = 1.0

# The scale is reduced until the window is at least this size in UI units.
_MIN_WIDTH = 440
_MIN_HEIGHT = 480
_MIN_SCALE = 0.1
_REFERENCE_SIDE_PIXELS = 1080
_SCALE_STEP_PIXELS = 270
_COMPACT_SIDE = 400


def compute_ui_scale(width: float, height: float, requested_scale: float) -> float:
    """Return logical pixels per UI unit. A 4K display without system scaling doubles `requested_scale`."""
    quantized_side = min(width, height) // _SCALE_STEP_PIXELS * _SCALE_STEP_PIXELS
    display_scale = max(1.0, quantized_side / _REFERENCE_SIDE_PIXELS)
    max_scale = max(_MIN_SCALE, min(width / _MIN_WIDTH, height / _MIN_HEIGHT))
    return min(requested_scale * display_scale, max_scale)


class LayoutArea:
    """An area at the window's top left corner, which panels fill from the top and the bottom."""

    def __init__(self, width: float, height: float, spacing: Spacing) -> None:
        self.width = width
        self.height = height
        self.margin = spacing.window_margin
        self.gap = spacing.panel_gap
        self.occupied_rects: list[Rect] = []
        self.panel_rects: dict[str, Rect] = {}  # by panel name

    @property
    def inner_width(self) -> float:
        return self.width - 2 * self.margin

    @property
    def is_compact(self) -> bool:
        return min(self.width, self.height) < _COMPACT_SIDE

    def add_panel(self, name: str, rect: Rect) -> None:
        self.occupied_rects.append(rect)
        self.panel_rects[name] = rect

    def get_aligned_x(self, width: float, alignment: float) -> float:
        return round(self.margin + (self.inner_width - width) * alignment)

    def find_y_from_top(self, x: float, width: float, height: float, min_y: float | None = None) -> float:
        """Return the smallest y, from `min_y` or the margin, at which the rectangle is unobstructed."""
        y = self.margin if min_y is None else min_y
        for other in sorted(self.occupied_rects, key=lambda rect: rect.y):
            if Rect(x, y, width, height).overlaps(other.inflate(self.gap - 1)):
                y = other.bottom + self.gap
        return y

    def find_y_from_bottom(self, x: float, width: float, height: float) -> float:
        """Return the largest y at which the rectangle is unobstructed."""
        y = self.height - self.margin - height
        for other in sorted(self.occupied_rects, key=lambda rect: -rect.bottom):
            if Rect(x, y, width, height).overlaps(other.inflate(self.gap - 1)):
                y = other.y - self.gap - height
        return y

    def is_occupied(self, rect: Rect) -> bool:
        return any(rect.overlaps(other) for other in self.occupied_rects)

    def contains_rect(self, rect: Rect) -> bool:
        """Return whether `rect` is inside the margins, with a tolerance of one unit."""
        outer = rect.inflate(self.margin - 1)
        return outer.x >= 0 and outer.y >= 0 and outer.right <= self.width and outer.bottom <= self.height
