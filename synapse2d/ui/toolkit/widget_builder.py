"""Draws widgets on a panel's canvas and collects their controls."""

from functools import partial

from synapse2d.core.rect import Rect
from synapse2d.graphics import fonts
from synapse2d.graphics.canvas import TRANSPARENT, Canvas, CanvasColor
from synapse2d.theme import Theme
from synapse2d.ui.toolkit.control import Action, Control
from synapse2d.ui.toolkit.icons import draw_icon
from synapse2d.ui.toolkit.stack_layout import VerticalStack, inset_rect
from synapse2d.ui.toolkit.text_field import TextField

PANEL_PADDING = 14
CONTROL_RADIUS = 7
CLOSE_BUTTON_SIZE = 28
_TITLE_BAR_HEIGHT = 40
_LINE_HEIGHT_RATIO = 1.4
_CAPTION_HEIGHT = 16
_TAG_HEIGHT = 20
_TAG_PADDING = 27  # both sides, including the dot
_BUTTON_ICON_WIDTH = 18
_BUTTON_ICON_SCALE = 0.85
_BUTTON_PADDING = 6  # both sides
_TAB_UNDERLINE_THICKNESS = 2
_BADGE_SIZE = 16
_FIELD_RIGHT_PADDING = 8
_SELECTION_OPACITY = 0.35
_SELECTION_HEIGHT = 18
_CARET_WIDTH = 1.5
_CARET_HEIGHT = 16


def measure_tag(text: str, theme: Theme) -> int:
    return round(fonts.measure_text(text, theme.font_sizes.caption, "bold")) + _TAG_PADDING


def get_line_height(font_size: float) -> int:
    return round(font_size * _LINE_HEIGHT_RATIO)


class WidgetBuilder:
    """Positions are in UI units from the panel's top left corner."""

    def __init__(
        self,
        canvas: Canvas,
        theme: Theme,
        width: float,
        *,
        hovered_key: str | None,
        focused_key: str | None,
        is_focus_visible: bool,
    ) -> None:
        self.canvas = canvas
        self.width = width
        self.focused_key = focused_key
        self.controls: list[Control] = []
        self._theme = theme
        self._colors = theme.ui
        self._font_sizes = theme.font_sizes
        self._hovered_key = hovered_key
        self._is_focus_visible = is_focus_visible

    def create_stack(self, y: float, padding: float = PANEL_PADDING) -> VerticalStack:
        """Return a stack that starts at `y` and spans the panel, less `padding` on each side."""
        return VerticalStack(padding, y, self.width - 2 * padding)

    def add_control(self, control: Control) -> Control:
        """Register a control that is already drawn, and draw its focus ring."""
        control.clip_rect = self.canvas.clip_rect
        self.controls.append(control)
        if self._is_focus_visible and control.key == self.focused_key:
            self.canvas.add_rect(control.rect, radius=CONTROL_RADIUS, border=self._colors.text, thickness=2)
        return control

    def add_accessible_name(self, name: str, rect: Rect, role: str = "LABEL") -> Control:
        """Describe the content of `rect` to screen readers."""
        return self.add_control(Control(f"text:{len(self.controls)}", name, rect, role))

    def add_label(
        self,
        text: str,
        stack: VerticalStack,
        color: CanvasColor | None = None,
        font_size: float | None = None,
        *,
        max_lines: int = 1,
    ) -> Control:
        """Append wrapped text to `stack`."""
        font_size = font_size or self._font_sizes.body
        lines = fonts.wrap_text(text, stack.width, font_size, max_lines=max_lines)
        line_height = get_line_height(font_size)
        rect = stack.allocate_row(line_height * len(lines))
        for index, line in enumerate(lines):
            center_y = rect.y + line_height * (index + 0.5)
            self.canvas.add_text(line, rect.x, center_y, color or self._colors.text, font_size)
        return self.add_accessible_name(text, rect)

    def add_note(self, text: str, stack: VerticalStack, *, max_lines: int = 1) -> Control:
        """Append a small, muted label to `stack`."""
        return self.add_label(text, stack, self._colors.muted, self._font_sizes.caption, max_lines=max_lines)

    def add_caption(self, text: str, x: float, center_y: float, color: CanvasColor) -> float:
        """Add a section heading in upper case, and return its width."""
        width = self.canvas.add_text(text.upper(), x, center_y, color, self._font_sizes.caption, "bold")
        rect = Rect(x, center_y - _CAPTION_HEIGHT / 2, width, _CAPTION_HEIGHT)
        self.add_accessible_name(text, rect, "HEADING")
        return width

    def add_title_bar(self, title: str, on_close: Action, color: CanvasColor | None = None) -> VerticalStack:
        """Add a title and a close button, and return the stack for the content below them."""
        close_rect = Rect(self.width - 8 - CLOSE_BUTTON_SIZE, 8, CLOSE_BUTTON_SIZE, CLOSE_BUTTON_SIZE)
        rect = Rect(PANEL_PADDING, 12, close_rect.x - 4 - PANEL_PADDING, 20)
        color = color or self._colors.text
        self.canvas.add_text(
            title, rect.x, rect.center_y, color, self._font_sizes.body, "bold", max_width=rect.width
        )
        self.add_accessible_name(title, rect, "HEADING")
        self.add_icon_button("close", f"Close {title}", close_rect, on_close, "close")
        return self.create_stack(_TITLE_BAR_HEIGHT)

    def add_tag(
        self, text: str, x: float, center_y: float, color: CanvasColor, *, is_right_aligned: bool = False
    ) -> Rect:
        """Add a pill-shaped label with a colored dot."""
        width = measure_tag(text, self._theme)
        rect = Rect(x - width if is_right_aligned else x, center_y - _TAG_HEIGHT / 2, width, _TAG_HEIGHT)
        self.canvas.add_rect(rect, (*color, 0.1), radius=_TAG_HEIGHT / 2, border=(*color, 0.4))
        self.canvas.add_circle(rect.x + 11, center_y, 3, color)
        self.canvas.add_text(text, rect.x + 19, center_y, color, self._font_sizes.caption, "bold")
        self.add_accessible_name(text, rect)
        return rect

    def draw_background(
        self, key: str, rect: Rect, fill: CanvasColor = TRANSPARENT, *, is_toggled: bool | None = None
    ) -> None:
        """Draw a control's background. `fill` applies if it is neither toggled nor hovered."""
        colors = self._colors
        if is_toggled:
            self.canvas.add_rect(rect, colors.selected, radius=CONTROL_RADIUS, border=(*colors.real, 0.5))
        elif key == self._hovered_key:
            self.canvas.add_rect(rect, colors.hovered, radius=CONTROL_RADIUS)
        elif fill is not TRANSPARENT:
            self.canvas.add_rect(rect, fill, radius=CONTROL_RADIUS)

    def add_button(
        self,
        key: str,
        text: str,
        rect: Rect,
        action: Action,
        icon: str | None = None,
        *,
        is_toggled: bool | None = None,
        color: CanvasColor | None = None,
        role: str = "BUTTON",
    ) -> Control:
        self.draw_background(key, rect, self._colors.raised, is_toggled=is_toggled)
        color = color or (self._colors.real if is_toggled else self._colors.text)
        font_size = self._font_sizes.label
        icon_width = _BUTTON_ICON_WIDTH if icon else 0
        visible_text = fonts.truncate_text(text, rect.width - icon_width - _BUTTON_PADDING, font_size)
        left = rect.x + (rect.width - icon_width - fonts.measure_text(visible_text, font_size)) / 2
        if icon:
            draw_icon(self.canvas, icon, left + 6, rect.center_y, color, _BUTTON_ICON_SCALE)
        self.canvas.add_text(visible_text, left + icon_width, rect.center_y, color, font_size)
        return self.add_control(Control(key, text, rect, role, action, is_toggled))

    def add_tab(self, text: str, rect: Rect, action: Action, *, is_selected: bool) -> Control:
        key, colors = f"tab {text}", self._colors
        self.draw_background(key, inset_rect(rect, bottom=_TAB_UNDERLINE_THICKNESS + 1))
        color = colors.real if is_selected else colors.muted
        self.canvas.add_text(
            text, rect.center_x, rect.center_y - 1, color, self._font_sizes.label, "bold", align="center"
        )
        if is_selected:
            self.canvas.add_rect(inset_rect(rect, top=rect.height - _TAB_UNDERLINE_THICKNESS), color)
        return self.add_control(Control(key, text, rect, "BUTTON", action, is_selected))

    def draw_badge(self, count: int, button_rect: Rect, color: CanvasColor) -> None:
        """Draw `count` over the top right corner of a button."""
        text, font_size = str(count), self._font_sizes.caption
        width = max(_BADGE_SIZE, round(fonts.measure_text(text, font_size, "bold")) + 7)
        rect = Rect(button_rect.right + 2 - width, button_rect.y - 2, width, _BADGE_SIZE)
        self.canvas.add_rect(rect, color, radius=_BADGE_SIZE / 2)
        self.canvas.add_text(
            text, rect.center_x, rect.center_y, self._colors.panel, font_size, "bold", align="center"
        )

    def add_icon_button(
        self,
        key: str,
        name: str,
        rect: Rect,
        action: Action,
        icon: str,
        *,
        is_toggled: bool | None = None,
        key_label: str | None = None,
    ) -> Control:
        """The button has a tooltip only if `key_label` is given."""
        self.draw_background(key, rect, is_toggled=is_toggled)
        untoggled_color = self._colors.text if key == self._hovered_key else self._colors.muted
        draw_icon(
            self.canvas,
            icon,
            rect.center_x,
            rect.center_y,
            self._colors.real if is_toggled else untoggled_color,
        )
        hint = f"{name}  ({key_label})" if key_label else None
        return self.add_control(Control(key, name, rect, "BUTTON", action, is_toggled, hint))

    def add_text_field(
        self,
        key: str,
        placeholder: str,
        field: TextField,
        rect: Rect,
        on_submit: Action,
        left_padding: float = 10,
    ) -> Control:
        canvas, colors, font_size = self.canvas, self._colors, self._font_sizes.body
        is_focused = key == self.focused_key
        canvas.add_rect(
            rect, colors.raised, radius=CONTROL_RADIUS, border=colors.real if is_focused else colors.border
        )

        text = field.masked_text
        text_rect = inset_rect(rect, left=left_padding, right=_FIELD_RIGHT_PADDING)
        caret_offset = fonts.get_caret_offset(text, field.caret_index, font_size)
        # Scroll the text, so that the caret stays visible.
        text_x = text_rect.x - max(0, caret_offset - text_rect.width + 2)
        outer_clip_rect = canvas.clip_rect
        canvas.clip_rect = inset_rect(text_rect, left=-1, right=-1)
        if is_focused and field.selected_text:
            start, end = field.selection
            offsets = [fonts.get_caret_offset(text, index, font_size) for index in range(start, end + 1)]
            left, right = min(offsets), max(offsets)
            selection_rect = Rect(
                text_x + left, rect.center_y - _SELECTION_HEIGHT / 2, right - left, _SELECTION_HEIGHT
            )
            canvas.add_rect(selection_rect, (*colors.real[:3], _SELECTION_OPACITY))
        if text:
            canvas.add_text(text, text_x, rect.center_y, colors.text, font_size)
        else:
            canvas.add_text(
                placeholder, text_x, rect.center_y, colors.muted, font_size, max_width=text_rect.width
            )
        if is_focused:
            caret_rect = Rect(
                text_x + caret_offset - 1, rect.center_y - _CARET_HEIGHT / 2, _CARET_WIDTH, _CARET_HEIGHT
            )
            canvas.add_rect(caret_rect, colors.real)
        canvas.clip_rect = outer_clip_rect

        def move_caret_to(x: float, _y: float, *, extends_selection: bool = False) -> None:
            def get_distance(index: int) -> float:
                return abs(text_x + fonts.get_caret_offset(field.masked_text, index, font_size) - x)

            field.set_caret(
                min(fonts.list_grapheme_boundaries(field.text), key=get_distance),
                extends_selection=extends_selection,
            )

        control = Control(key, placeholder, rect, "TEXT_INPUT", on_submit, text_field=field)
        control.on_press, control.on_drag = move_caret_to, partial(move_caret_to, extends_selection=True)
        return self.add_control(control)
