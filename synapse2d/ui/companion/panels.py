"""The companion's status line, its speech card and its menu."""

from collections.abc import Mapping
from typing import NamedTuple

lazy from arcade.gl import Context

from synapse2d.core.color import Color
from synapse2d.core.rect import Rect
from synapse2d.core.sequences import get_adjacent_item
from synapse2d.graphics import fonts
from synapse2d.graphics.canvas import CanvasColor
from synapse2d.rig.portrait import render_portrait
from synapse2d.theme import Theme
from synapse2d.ui.companion.status_text import StatusLine
from synapse2d.ui.focus import ControlId, FocusState
from synapse2d.ui.key_bindings import get_description, get_key_label
from synapse2d.ui.toolkit.control import Action, Control
from synapse2d.ui.toolkit.panel import Panel
from synapse2d.ui.toolkit.stack_layout import VerticalStack
from synapse2d.ui.toolkit.widget_builder import WidgetBuilder, get_line_height

_PADDING = 6
_TEXT_PADDING = 10
_MAX_STATUS_LINE_COUNT = 2
_MAX_SPEECH_LINE_COUNT = 4
_PORTRAIT_SIDE = 48
_MENU_ROW_HEIGHT = 26
_MENU_ACTIONS = "open_city", "grow_companion", "shrink_companion", "quit"


class StatusPanel(Panel):
    name = "Status"
    is_interactive = False
    line = StatusLine("", (0, 0, 0))

    def set_line(self, line: StatusLine) -> None:
        self.line = line

    def measure_width(self) -> float:
        return round(fonts.measure_text(self.line.text, self.font_sizes.body)) + 2 * _TEXT_PADDING + 2

    def get_cache_key(self) -> object:
        return self.line

    def build_content(self, builder: WidgetBuilder) -> float:
        stack = builder.create_stack(_PADDING, _TEXT_PADDING)
        label = builder.add_label(self.line.text, stack, self.line.color, max_lines=_MAX_STATUS_LINE_COUNT)
        label.role = "STATUS"
        return stack.y + _PADDING


class Speech(NamedTuple):
    token_id: int
    hat: str | None
    caption: str
    text: str
    color: Color


class SpeechPanel(Panel):
    """What the agent that looks at the player reports."""

    name = "Latest result"
    is_interactive = False
    speech: Speech | None = None

    @property
    def border_color(self) -> CanvasColor:
        return (*self.speech.color, 0.6) if self.speech else self.colors.border

    def set_speech(self, speech: Speech | None) -> None:
        self.speech = speech

    def get_cache_key(self) -> object:
        return self.speech

    def build_content(self, builder: WidgetBuilder) -> float:
        assert self.speech
        token_id, hat, caption, text, color = self.speech
        portrait = Rect(_PADDING, _PADDING, _PORTRAIT_SIDE, _PORTRAIT_SIDE)
        self.canvas.add_image(render_portrait(token_id, 2 * _PORTRAIT_SIDE, hat), portrait)
        left = portrait.right + _PADDING
        stack = VerticalStack(left, _PADDING, builder.width - left - _PADDING)
        stack.add_space(get_line_height(self.font_sizes.caption) // 4)
        builder.add_note(caption, stack)
        builder.add_label(text, stack, color, max_lines=_MAX_SPEECH_LINE_COUNT).role = "STATUS"
        return max(stack.y, portrait.bottom) + _PADDING


class MenuPanel(Panel):
    name = "Menu"
    role = "MENU"
    width = 170
    height = len(_MENU_ACTIONS) * _MENU_ROW_HEIGHT + 2 * _PADDING

    def __init__(self, ctx: Context, focus: FocusState, theme: Theme, handlers: Mapping[str, Action]) -> None:
        super().__init__(ctx, focus, theme)
        self._handlers = handlers

    def move_focus(self, offset: int) -> None:
        key = get_adjacent_item(_MENU_ACTIONS, self.focus.get_focused_key(self.name), offset)
        self.focus.set_focused_control(ControlId(self.name, key), is_visible=True)

    def get_cache_key(self) -> object:
        return None

    def build_content(self, builder: WidgetBuilder) -> float:
        stack, sizes = builder.create_stack(_PADDING, _PADDING), self.font_sizes
        for action in _MENU_ACTIONS:
            row, text = stack.allocate_row(_MENU_ROW_HEIGHT), get_description(action)
            builder.draw_background(action, row)
            self.canvas.add_text(text, row.x + _PADDING, row.center_y, self.colors.text, sizes.body)
            key_label = get_key_label(action)
            self.canvas.add_text(
                key_label, row.right - _PADDING, row.center_y, self.colors.muted, sizes.caption, align="right"
            )
            builder.add_control(Control(action, text, row, "MENU_ITEM", self._handlers[action]))
        return self.height
