"""The base class of panels. A panel is rebuilt only when its cache key changes."""

import math
from collections.abc import Iterable
from typing import NamedTuple

lazy from arcade.gl import Context, Framebuffer

from synapse2d.core.color import Color
from synapse2d.core.easing import clamp
from synapse2d.core.rect import Rect
from synapse2d.graphics.canvas import Canvas, CanvasColor, ItemSignature
from synapse2d.graphics.context import Viewport
from synapse2d.theme import Theme
from synapse2d.ui.focus import FocusState
from synapse2d.ui.toolkit.control import Control
from synapse2d.ui.toolkit.layout import ALIGN_LEFT, LayoutArea
from synapse2d.ui.toolkit.stack_layout import VerticalStack
from synapse2d.ui.toolkit.widget_builder import WidgetBuilder

INSET_RADIUS = 8
_INSET_MASK_THICKNESS = 4
# A panel is hidden if others push it past these fractions of the area's height.
_MAX_TOP_FRACTION = 0.6
_MIN_BOTTOM_FRACTION = 0.5
_MIN_TRANSITION_SECONDS = 1e-6
_SCROLL_BAR_WIDTH = 11
_THUMB_WIDTH = 3
_MIN_THUMB_HEIGHT = 20
_SCROLL_INTO_VIEW_MARGIN = 24


class Overlay(NamedTuple):
    """A solid rectangle over a panel, which can move or fade without a redraw of the panel."""

    rect: Rect
    color: Color
    opacity: float


class Band(NamedTuple):
    """A vertical range that spans a panel's width."""

    top: float
    bottom: float


class Panel:
    """A subclass implements `build_content` and `get_cache_key`. Lengths are in UI units."""

    name = ""  # unique among the panels; also the accessible name
    role = "GROUP"
    width: float = 264
    alignments: tuple[float, ...] = (ALIGN_LEFT,)  # in order of preference
    is_top_anchored = True
    is_rounded = True
    is_interactive = True
    is_animated = False  # `update_animation` is called on every frame
    open_seconds = 0.12
    close_seconds = 0.12

    def __init__(self, ctx: Context, focus: FocusState, theme: Theme) -> None:
        self.focus = focus
        self.theme = theme
        self.colors = theme.ui
        self.font_sizes = theme.font_sizes
        self.canvas = Canvas(ctx)
        self.rect = Rect(0, 0, 0, 0)
        self.controls: list[Control] = []
        self.is_open = False
        self.transition_progress = 0.0  # 0 is closed and 1 is open
        self.dirty_band: Band | None = None
        self.max_height = math.inf
        self.inset_rect: Rect | None = None  # where `draw_inset` renders
        self.inset_border_canvas = Canvas(ctx)
        self.scroll_offset = 0.0
        self._max_scroll_offset = 0.0
        self._scroll_band = Band(0.0, 0.0)
        self._cache_key: object = None
        self._item_signatures: set[ItemSignature] = set()

    @property
    def opacity(self) -> float:
        return self.transition_progress

    @property
    def border_color(self) -> CanvasColor:
        return self.colors.border

    def should_open(self) -> bool:
        return True

    def get_cache_key(self) -> object:
        """Return a value that changes whenever the content does."""
        raise NotImplementedError

    def build_content(self, builder: WidgetBuilder) -> float:
        """Draw the content and return its height."""
        raise NotImplementedError

    def draw_inset(self, target: Framebuffer, viewport: Viewport) -> None:
        """Render the live view that `set_inset` reserved."""
        raise NotImplementedError

    def get_overlays(self) -> Iterable[Overlay]:
        return ()

    def update_animation(self, area: LayoutArea) -> None:
        """Update the position or the overlays of a panel whose `is_animated` is set."""

    def get_draw_position(self) -> tuple[float, float]:
        return self.rect.x, self.rect.y

    def advance_transition(self, dt: float) -> None:
        if self.transition_progress == self.is_open:
            return
        if self.is_open:
            change = dt / max(_MIN_TRANSITION_SECONDS, self.open_seconds)
        else:
            change = -dt / max(_MIN_TRANSITION_SECONDS, self.close_seconds)
        self.transition_progress = clamp(self.transition_progress + change)

    def finish_transition(self) -> None:
        self.transition_progress = float(self.is_open)

    def compute_rect(self, area: LayoutArea) -> Rect | None:
        """Return the panel's rectangle, or None if it does not fit in its half of `area`."""
        width = self.width
        height = self.refresh_content(width)
        for x in self.get_candidate_x_positions(area):
            if self.is_top_anchored:
                rect = Rect(x, area.find_y_from_top(x, width, height), width, height)
                is_near_anchor = rect.y <= _MAX_TOP_FRACTION * area.height
            else:
                rect = Rect(x, area.find_y_from_bottom(x, width, height), width, height)
                is_near_anchor = rect.bottom >= _MIN_BOTTOM_FRACTION * area.height
            if is_near_anchor and area.contains_rect(rect):
                return rect
        return None

    def get_candidate_x_positions(self, area: LayoutArea) -> list[float]:
        return [area.get_aligned_x(self.width, alignment) for alignment in self.alignments]

    def refresh_content(self, width: float, max_height: float = math.inf) -> float:
        """Rebuild the content if it is stale, and return its height."""
        hovered_key = self.focus.get_hovered_key(self.name)
        focused_key = self.focus.get_focused_key(self.name)
        is_focus_visible = bool(focused_key) and self.focus.is_focus_visible
        input_state = hovered_key, focused_key, is_focus_visible, self.scroll_offset
        cache_key = self.get_cache_key(), width, max_height, input_state
        if cache_key == self._cache_key:
            return self.rect.height
        self._cache_key = cache_key
        self.max_height = max_height
        self._max_scroll_offset = 0.0
        self.canvas.clear()
        builder = WidgetBuilder(
            self.canvas,
            self.theme,
            width,
            hovered_key=hovered_key,
            focused_key=focused_key,
            is_focus_visible=is_focus_visible,
        )
        height = math.ceil(self.build_content(builder))
        self.rect = Rect(self.rect.x, self.rect.y, width, height)
        self.controls = builder.controls
        self._extend_dirty_band()
        if self.scroll_offset > self._max_scroll_offset:
            self.scroll_offset = self._max_scroll_offset
            return self.refresh_content(width, max_height)
        return height

    def _extend_dirty_band(self) -> None:
        """Include the canvas items that the last rebuild added or removed."""
        signatures = self.canvas.get_item_signatures()
        if changed := signatures ^ self._item_signatures:
            previous = self.dirty_band or Band(math.inf, 0.0)
            tops, bottoms, *_ = zip(*changed, strict=True)
            self.dirty_band = Band(min(previous.top, *tops), max(previous.bottom, *bottoms))
        self._item_signatures = signatures

    def mark_dirty(self) -> None:
        self.dirty_band = Band(0, self.rect.height)

    def set_inset(self, rect: Rect, border_color: CanvasColor) -> None:
        """Reserve `rect` for `draw_inset`. A border in the panel's color masks the corners."""
        self.inset_rect = rect
        canvas = self.inset_border_canvas
        canvas.clear()
        canvas.clip_rect = rect
        canvas.add_rect(
            rect.inflate(_INSET_MASK_THICKNESS),
            radius=INSET_RADIUS + _INSET_MASK_THICKNESS,
            border=self.colors.panel,
            thickness=_INSET_MASK_THICKNESS,
        )
        canvas.add_rect(rect, radius=INSET_RADIUS, border=border_color)

    def begin_scroll(self, builder: WidgetBuilder, top: float, bottom: float) -> VerticalStack:
        """Clip what is drawn next to `top`..`bottom`, and return a stack that is offset by the scrolling."""
        self._scroll_band = Band(top, max(top + 1, bottom))
        builder.canvas.clip_rect = Rect(1, top, builder.width - 2, self._scroll_band.bottom - top)
        return builder.create_stack(top - round(self.scroll_offset))

    def end_scroll(self, builder: WidgetBuilder, content_bottom: float) -> float:
        """Add a scroll bar if the content overflows, and return the bottom of the visible content."""
        builder.canvas.clip_rect = None
        top, bottom = self._scroll_band
        unscrolled_bottom = content_bottom + round(self.scroll_offset)
        self._max_scroll_offset = max(0.0, unscrolled_bottom - bottom)
        if self._max_scroll_offset:
            track = Rect(builder.width - _SCROLL_BAR_WIDTH, top, _SCROLL_BAR_WIDTH, bottom - top)
            self._add_scroll_bar(builder, track, unscrolled_bottom - top)
        return min(unscrolled_bottom, bottom)

    def _add_scroll_bar(self, builder: WidgetBuilder, track: Rect, content_height: float) -> None:
        thumb_height = max(_MIN_THUMB_HEIGHT, track.height**2 / content_height)
        thumb_range = track.height - thumb_height
        thumb_y = track.y + thumb_range * min(1.0, self.scroll_offset / self._max_scroll_offset)
        thumb = Rect(track.center_x - _THUMB_WIDTH / 2, thumb_y, _THUMB_WIDTH, thumb_height)
        builder.canvas.add_rect(thumb, (*self.colors.muted, 0.6), radius=2)

        def drag_thumb(x: float, y: float) -> None:
            fraction = (y - track.y - thumb_height / 2) / max(1, thumb_range)
            self.scroll_by(fraction * self._max_scroll_offset - self.scroll_offset)

        builder.add_control(Control("scroll", "Scroll", track, "SCROLL_BAR", on_drag=drag_thumb))

    def scroll_by(self, distance: float) -> None:
        self.scroll_offset = clamp(self.scroll_offset + distance, 0.0, self._max_scroll_offset)

    def scroll_into_view(self, control: Control) -> None:
        if control.clip_rect:
            rect = control.rect.inflate(_SCROLL_INTO_VIEW_MARGIN)
            upward_distance = min(0, rect.y - self._scroll_band.top)
            downward_distance = max(0, rect.bottom - self._scroll_band.bottom)
            self.scroll_by(upward_distance or downward_distance)

    def find_control_at(self, x: float, y: float) -> Control | None:
        """Return the topmost interactive control at a window position."""
        point = x - self.rect.x, y - self.rect.y
        for control in reversed(self.controls):
            is_interactive = control.action or control.on_drag
            clip_rect = control.clip_rect or control.rect
            if is_interactive and control.rect.contains_point(*point) and clip_rect.contains_point(*point):
                return control
        return None

    def find_control(self, key: str) -> Control | None:
        return next((control for control in self.controls if control.key == key), None)

    def get_control_rect(self, control: Control) -> Rect:
        """Return the control's rectangle in window coordinates."""
        return control.rect.translate(self.rect.x, self.rect.y)
