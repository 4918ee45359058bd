"""The panel of photo mode: one radio group for each choice, the export buttons and a loop's progress."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

lazy from arcade.gl import Context

from synapse2d.core.rect import Rect
from synapse2d.core.sequences import get_adjacent_item
from synapse2d.storage.photo_choices import CHOICE_SPECS, PhotoChoices
from synapse2d.theme import Theme
from synapse2d.ui.focus import ControlId, FocusState
from synapse2d.ui.key_bindings import get_key_label
from synapse2d.ui.toolkit.control import Action, Control
from synapse2d.ui.toolkit.panel import Panel
from synapse2d.ui.toolkit.radio_group import add_radio_group
from synapse2d.ui.toolkit.stack_layout import VerticalStack, inset_rect, split_columns
from synapse2d.ui.toolkit.widget_builder import CLOSE_BUTTON_SIZE, PANEL_PADDING, WidgetBuilder

_ROW_HEIGHT = 26
_TITLE_HEIGHT = 19
_ROW_SPACING = 6
_BUTTON_HEIGHT = 30
_PROGRESS_X = 120
_PROGRESS_BAR_HEIGHT = 4
_ANNOUNCED_PERCENT_STEP = 25
_PICTURE_CHOICES = "guide", "theme", "has_labels", "reserved_edge"
_LOOP_CHOICES = "camera_mode", "duration_seconds", "suffix"


class LoopProgress(NamedTuple):
    phase: str  # such as "Recording"
    percent: int  # of the phase


class PhotoStatus(NamedTuple):
    choices: PhotoChoices  # with the window's theme and labels in place of None
    picture_size: tuple[int, int]
    loop_size: tuple[int, int]
    is_paused: bool
    loop_note: str | None
    progress: LoopProgress | None


class PhotoControlsPanel(Panel):
    """`handlers` is keyed by the actions of the key table. Assign `status` before each layout."""

    name = "Photo mode"
    width = 340
    status: PhotoStatus

    def __init__(
        self,
        ctx: Context,
        focus: FocusState,
        theme: Theme,
        handlers: Mapping[str, Action],
        set_choice: Callable[[str, object], None],
    ) -> None:
        super().__init__(ctx, focus, theme)
        self._handlers = handlers
        self._set_choice = set_choice

    def get_cache_key(self) -> object:
        return self.status

    def build_content(self, builder: WidgetBuilder) -> float:
        status = self.status
        header = builder.add_title_bar(self.name, self._handlers["leave_photo_mode"])
        if status.progress:  # in the title bar, which does not scroll
            self._add_progress(builder, status.progress)
        stack = self.begin_scroll(builder, header.y, self.max_height - PANEL_PADDING)
        for name in _PICTURE_CHOICES:
            self._add_choice(builder, stack, name)
        stack.add_space(_ROW_SPACING)
        left, right = self._allocate_button_pair(stack)
        self._add_button(builder, "save_screenshot", "Save picture", left, is_primary=True)
        self._add_button(builder, "copy_picture", "Copy picture", right)
        builder.add_note("PNG, {} × {}".format(*status.picture_size), stack)
        stack.add_space(_ROW_SPACING)
        builder.canvas.add_rect(stack.allocate_row(1), self.colors.border)
        stack.add_space(_ROW_SPACING)
        for name in _LOOP_CHOICES:
            self._add_choice(builder, stack, name)
        stack.add_space(_ROW_SPACING)
        self._add_loop_controls(builder, stack)
        stack.add_space(2 * _ROW_SPACING)
        pause_rect = stack.allocate_row(_BUTTON_HEIGHT)
        self._add_button(
            builder, "toggle_photo_pause", "Let it run" if status.is_paused else "Pause", pause_rect
        )
        stack.add_space(_ROW_SPACING)
        builder.add_note("Drag, scroll, or use W A S D + - to frame the view.", stack, max_lines=2)
        return self.end_scroll(builder, stack.y) + PANEL_PADDING

    def _add_choice(self, builder: WidgetBuilder, stack: VerticalStack, name: str) -> None:
        spec = CHOICE_SPECS[name]
        title_rect = stack.allocate_row(_TITLE_HEIGHT)
        builder.canvas.add_text(
            spec.title, title_rect.x, title_rect.center_y - 1, self.colors.text, self.font_sizes.label
        )
        add_radio_group(
            builder,
            self,
            stack.allocate_row(_ROW_HEIGHT),
            name=name,
            title=spec.title,
            choices=list(spec.labels.items()),
            current_value=getattr(self.status.choices, name),
            select_value=partial(self._set_choice, name),
        )
        stack.add_space(_ROW_SPACING)

    def _add_loop_controls(self, builder: WidgetBuilder, stack: VerticalStack) -> None:
        status = self.status
        left, right = self._allocate_button_pair(stack)
        if status.progress:
            self._add_button(builder, "cancel_loop", "Cancel loop", left, key="loop")
        else:
            self._add_button(builder, "save_loop", "Render loop", left, is_primary=True, key="loop")
        self._add_button(builder, "copy_command", "Copy as command", right)
        width, height = status.loop_size
        builder.add_note(
            ". ".join(filter(None, (f"{width} × {height}", status.loop_note))), stack, max_lines=2
        )

    def _add_progress(self, builder: WidgetBuilder, progress: LoopProgress) -> None:
        canvas, colors = builder.canvas, self.colors
        row = inset_rect(Rect(_PROGRESS_X, 11, builder.width - _PROGRESS_X, 21), right=CLOSE_BUTTON_SIZE + 18)
        text = f"{progress.phase} {progress.percent}%"
        canvas.add_text(text, row.x, row.y + 7, colors.real, self.font_sizes.caption)
        track = inset_rect(row, top=row.height - _PROGRESS_BAR_HEIGHT)
        canvas.add_rect(track, colors.hovered, radius=_PROGRESS_BAR_HEIGHT / 2)
        bar = track._replace(width=track.width * progress.percent / 100)
        canvas.add_rect(bar, colors.real, radius=_PROGRESS_BAR_HEIGHT / 2)
        announced_percent = progress.percent // _ANNOUNCED_PERCENT_STEP * _ANNOUNCED_PERCENT_STEP
        builder.add_control(Control("progress", f"{progress.phase} {announced_percent}%", row, "STATUS"))

    def _allocate_button_pair(self, stack: VerticalStack) -> list[Rect]:
        rects = split_columns(stack.allocate_row(_BUTTON_HEIGHT), 2, spacing=_ROW_SPACING)
        stack.add_space(_ROW_SPACING)
        return rects

    def _add_button(
        self,
        builder: WidgetBuilder,
        action: str,
        text: str,
        rect: Rect,
        *,
        is_primary: bool = False,
        key: str | None = None,
    ) -> Control:
        label = f"{text}  ({get_key_label(action)})"
        color = self.colors.real if is_primary else None
        control = builder.add_button(key or action, label, rect, self._handlers[action], color=color)
        control.name = text
        return control

    def move_focus(self, offset: int) -> None:
        """Move the focus by `offset` tab stops, wrapping at both ends."""
        controls = [control for control in self.controls if control.action and control.is_tab_stop]
        if not controls:  # the window is too small to lay the panel out
            return
        keys = [control.key for control in controls]
        control = controls[keys.index(get_adjacent_item(keys, self.focus.get_focused_key(self.name), offset))]
        self.focus.set_focused_control(ControlId(self.name, control.key), is_visible=True)
        self.scroll_into_view(control)
