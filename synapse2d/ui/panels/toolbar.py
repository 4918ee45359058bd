"""The main toolbar, with search, filters and dialog buttons, and the zoom toolbar."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from synapse2d.core.rect import Rect
from synapse2d.monitoring.agent_search import FILTERS
from synapse2d.ui import actions
from synapse2d.ui.key_bindings import get_key_label
from synapse2d.ui.panels.health_widgets import format_attention_count
from synapse2d.ui.panels.hud_panel import HudPanel
from synapse2d.ui.state import PINNED_AGENTS_DIALOG, RESULTS_DIALOG, SEARCH_FIELD
from synapse2d.ui.toolkit.icons import draw_icon
from synapse2d.ui.toolkit.layout import ALIGN_RIGHT, LayoutArea
from synapse2d.ui.toolkit.stack_layout import HorizontalStack, VerticalStack, split_columns
from synapse2d.ui.toolkit.widget_builder import WidgetBuilder

_BUTTON_SIZE = 32
_BUTTON_SPACING = 2
_BUTTON_PITCH = _BUTTON_SIZE + _BUTTON_SPACING
_COLLAPSED_PADDING = 4
_COLLAPSED_THICKNESS = _BUTTON_SIZE + 2 * _COLLAPSED_PADDING
_EXPANDED_PADDING = 8
_EXPANDED_MIN_AREA_WIDTH = 690
_ROW_SPACING = 6
_FILTER_HEIGHT = 26
_KEYCAP_SIZE = 18
_ZOOM_FACTOR = 1.6


class DialogButton(NamedTuple):
    dialog_name: str
    icon: str
    key_action: str | None


class Toolbar(HudPanel):
    """In a narrow area it collapses to one row or column of icons, unless the search is open."""

    name = SEARCH_FIELD.panel
    role = "TOOLBAR"
    width = 380

    dialog_buttons: Sequence[DialogButton] = ()

    def compute_rect(self, area: LayoutArea) -> Rect:
        if area.width >= _EXPANDED_MIN_AREA_WIDTH or self.state.dialog == RESULTS_DIALOG:
            width = self.width
        elif area.is_compact and self._fits_above_subject(area):
            width = _measure_collapsed_length(1 + len(self.dialog_buttons))
        else:
            width = _COLLAPSED_THICKNESS
        height = self.refresh_content(width)
        x = area.get_aligned_x(width, ALIGN_RIGHT)
        return Rect(x, area.find_y_from_top(x, width, height), width, height)

    def build_content(self, builder: WidgetBuilder) -> float:
        return (
            self._build_expanded(builder) if builder.width == self.width else self._build_collapsed(builder)
        )

    def _fits_above_subject(self, area: LayoutArea) -> bool:
        subject = self.state.subject_rect
        y = area.find_y_from_top(area.margin, area.width, _COLLAPSED_THICKNESS)
        return subject is not None and y + _COLLAPSED_THICKNESS <= subject.y

    def _build_collapsed(self, builder: WidgetBuilder) -> float:
        padding = _COLLAPSED_PADDING
        if builder.width == _COLLAPSED_THICKNESS:
            allocate_button = VerticalStack(
                padding, padding, _BUTTON_SIZE, spacing=_BUTTON_SPACING
            ).allocate_row
        else:
            allocate_button = HorizontalStack(
                padding, padding, _BUTTON_SIZE, spacing=_BUTTON_SPACING
            ).allocate_column
        builder.add_icon_button(
            "find",
            "Search and filter",
            allocate_button(_BUTTON_SIZE),
            partial(self.state.open_dialog, RESULTS_DIALOG),
            "search",
            is_toggled=self.state.search.filter_name is not None,
            key_label=get_key_label("open_search"),
        )
        for button in self.dialog_buttons:
            self._add_dialog_button(builder, button, allocate_button(_BUTTON_SIZE))
        return builder.controls[-1].rect.bottom + padding

    def _build_expanded(self, builder: WidgetBuilder) -> float:
        stack = builder.create_stack(_EXPANDED_PADDING, _EXPANDED_PADDING)
        first_row = stack.allocate_row(_BUTTON_SIZE)
        row = HorizontalStack(first_row.x, first_row.y, first_row.height, spacing=_BUTTON_SPACING)
        search_width = first_row.width - _BUTTON_PITCH * len(self.dialog_buttons) - 4
        self._add_search_field(builder, row.allocate_column(search_width))
        row.add_space(4)
        for button in self.dialog_buttons:
            self._add_dialog_button(builder, button, row.allocate_column(_BUTTON_SIZE))
        stack.add_space(_ROW_SPACING)
        filter_rects = split_columns(stack.allocate_row(_FILTER_HEIGHT), len(FILTERS), spacing=4)
        for (name, agent_filter), rect in zip(FILTERS.items(), filter_rects, strict=True):
            is_active = self.state.search.filter_name == name
            toggle_filter = partial(self.state.toggle_filter, name)
            control = builder.add_button(name, agent_filter.label, rect, toggle_filter, is_toggled=is_active)
            control.name = control.hint = f"Filter: {agent_filter.heading}"
        return stack.y + _EXPANDED_PADDING

    def _add_dialog_button(self, builder: WidgetBuilder, button: DialogButton, rect: Rect) -> None:
        name = button.dialog_name
        count = len(self.state.monitor.health.get_problems()) if name == PINNED_AGENTS_DIALOG else 0
        builder.add_icon_button(
            name,
            f"{name}: {format_attention_count(count)}" if count else name,
            rect,
            partial(self.state.toggle_dialog, name),
            button.icon,
            is_toggled=self.state.dialog == name,
            key_label=get_key_label(button.key_action) if button.key_action else None,
        )
        if count:
            builder.draw_badge(count, rect, self.colors.error)

    def _add_search_field(self, builder: WidgetBuilder, rect: Rect) -> None:
        canvas, colors = builder.canvas, self.colors
        field = self.state.search.query_field
        select_result = partial(actions.select_highlighted_result, self.state)
        control = builder.add_text_field(
            SEARCH_FIELD.key, "ID, room or wallet", field, rect, select_result, left_padding=31
        )
        control.name = "Search by ID, nickname, room or wallet"
        control.role = "SEARCH_INPUT"
        control.on_adjust = self.state.move_highlight
        draw_icon(canvas, "search", rect.x + 16, rect.center_y, colors.muted, 0.9)
        if builder.focused_key != SEARCH_FIELD.key and not field.text:
            keycap = Rect(
                rect.right - 8 - _KEYCAP_SIZE, rect.center_y - _KEYCAP_SIZE / 2, _KEYCAP_SIZE, _KEYCAP_SIZE
            )
            canvas.add_rect(keycap, radius=4, border=colors.border)
            key_label = get_key_label("open_search")
            canvas.add_text(
                key_label,
                keycap.center_x,
                keycap.center_y,
                colors.muted,
                self.font_sizes.caption,
                align="center",
            )


class ZoomToolbar(HudPanel):
    name = "Zoom"
    role = "TOOLBAR"
    width = _COLLAPSED_THICKNESS
    alignments = (ALIGN_RIGHT,)
    is_top_anchored = False

    def get_cache_key(self) -> object:
        return None

    def build_content(self, builder: WidgetBuilder) -> float:
        session = self.session
        buttons = (
            ("Zoom in", "plus", "zoom_in", partial(session.camera.zoom_by, _ZOOM_FACTOR)),
            ("Zoom out", "minus", "zoom_out", partial(session.camera.zoom_by, 1 / _ZOOM_FACTOR)),
            ("Recentre", "target", "show_overview", partial(session.show_view, "overview")),
        )
        stack = VerticalStack(_COLLAPSED_PADDING, _COLLAPSED_PADDING, _BUTTON_SIZE, spacing=_BUTTON_SPACING)
        for name, icon, key_action, action in buttons:
            first_key_label, *_ = get_key_label(key_action).split()
            builder.add_icon_button(
                icon, name, stack.allocate_row(_BUTTON_SIZE), action, icon, key_label=first_key_label
            )
        return _measure_collapsed_length(len(buttons))


def _measure_collapsed_length(button_count: int) -> int:
    return button_count * _BUTTON_PITCH - _BUTTON_SPACING + 2 * _COLLAPSED_PADDING
