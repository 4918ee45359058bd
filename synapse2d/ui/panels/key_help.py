"""The dialog that lists the key bindings, and holds the legend."""

from synapse2d.core.rect import Rect
from synapse2d.graphics import fonts
from synapse2d.ui.key_bindings import HELP_TAB_GROUPS, HelpRow, get_help_sections
from synapse2d.ui.panels.dialog import Dialog
from synapse2d.ui.play.legend import add_legend
from synapse2d.ui.play.widgets import BUTTON_HEIGHT, add_tabs
from synapse2d.ui.state import KEY_HELP_DIALOG
from synapse2d.ui.toolkit.stack_layout import HorizontalStack, VerticalStack, inset_rect
from synapse2d.ui.toolkit.widget_builder import WidgetBuilder

_LEGEND_TAB = "Legend"
_TAB_NAMES = *HELP_TAB_GROUPS, _LEGEND_TAB
_ROW_HEIGHT = 20
_GROUP_SPACING = 6
_KEY_COLUMN_WIDTH = 102
_KEYCAP_HEIGHT = 17
_KEYCAP_PADDING = 10
_MIN_KEYCAP_WIDTH = 20


class KeyHelpDialog(Dialog):
    name = KEY_HELP_DIALOG
    height_limit = 800

    _tab_name = _TAB_NAMES[0]

    def build_content(self, builder: WidgetBuilder) -> float:
        header = builder.add_title_bar("Help", self.state.close_dialog)
        add_tabs(builder, header.allocate_row(BUTTON_HEIGHT), _TAB_NAMES, self._tab_name, self._select_tab)
        header.add_space(_GROUP_SPACING)
        stack = self.begin_body(builder, header.y)
        if self._tab_name == _LEGEND_TAB:
            add_legend(builder, stack, self.theme)
        else:
            self._add_keys(builder, stack)
        return self.end_body(builder, stack.y)

    def _select_tab(self, name: str) -> None:
        self._tab_name = name
        self.scroll_offset = 0
        if name == _LEGEND_TAB:
            self.state.play.tutorial.complete_hint("legend")

    def _add_keys(self, builder: WidgetBuilder, stack: VerticalStack) -> None:
        sections = get_help_sections()
        for group in HELP_TAB_GROUPS[self._tab_name]:
            heading_rect = stack.allocate_row(_ROW_HEIGHT)
            builder.add_caption(group, heading_rect.x, heading_rect.center_y - 1, self.colors.real)
            for help_row in sections[group]:
                self._add_row(builder, help_row, stack.allocate_row(_ROW_HEIGHT))
            stack.add_space(_GROUP_SPACING)

    def _add_row(self, builder: WidgetBuilder, help_row: HelpRow, rect: Rect) -> None:
        canvas, colors, sizes = builder.canvas, self.colors, self.font_sizes
        keycaps = HorizontalStack(rect.x, rect.center_y - _KEYCAP_HEIGHT / 2, _KEYCAP_HEIGHT, spacing=3)
        for key_label in help_row.keys.split():
            width = round(fonts.measure_text(key_label, sizes.caption, "bold")) + _KEYCAP_PADDING
            keycap = keycaps.allocate_column(max(_MIN_KEYCAP_WIDTH, width))
            canvas.add_rect(keycap, colors.raised, radius=4, border=colors.border)
            canvas.add_text(
                key_label,
                keycap.center_x,
                keycap.center_y,
                colors.text,
                sizes.caption,
                "bold",
                align="center",
            )
        text_rect = inset_rect(rect, left=_KEY_COLUMN_WIDTH, right=-2)
        canvas.add_text(
            help_row.description,
            text_rect.x,
            rect.center_y,
            colors.text,
            sizes.body,
            max_width=text_rect.width,
        )
        builder.add_accessible_name(f"{help_row.keys}: {help_row.description}", rect)
