"""The settings dialog, which has one row per setting declaration."""

from functools import partial
from typing import Any

from synapse2d.core.rect import Rect
from synapse2d.storage.settings import SETTING_SPECS, SettingValue
from synapse2d.ui import actions
from synapse2d.ui.panels.dialog import Dialog
from synapse2d.ui.state import SETTINGS_DIALOG
from synapse2d.ui.toolkit.radio_group import add_radio_group
from synapse2d.ui.toolkit.stack_layout import VerticalStack, inset_rect
from synapse2d.ui.toolkit.widget_builder import WidgetBuilder

type _Choice = tuple[SettingValue, str]  # a value and its label

_ROW_HEIGHT = 28
_ROW_SPACING = 6
_TITLE_WIDTH = 124
_COPY_BUTTON_WIDTH = 100
_COPY_BUTTON_HEIGHT = 26


class SettingsDialog(Dialog):
    name = SETTINGS_DIALOG
    height_limit = 800

    def build_content(self, builder: WidgetBuilder) -> float:
        header = builder.add_title_bar(self.name, self.state.close_dialog)
        stack = self.begin_body(builder, header.y)
        stack.add_space(2)
        for setting_name in SETTING_SPECS:
            self._add_setting(builder, setting_name, stack.allocate_row(_ROW_HEIGHT))
            stack.add_space(_ROW_SPACING)
        stack.add_space(1)
        footer = stack.allocate_row(_COPY_BUTTON_HEIGHT)
        note_stack = VerticalStack(footer.x, footer.y + 6, footer.width - _COPY_BUTTON_WIDTH - 2)
        builder.add_note("For other values, edit settings.toml.", note_stack)
        button_rect = inset_rect(footer, left=footer.width - _COPY_BUTTON_WIDTH)
        builder.add_button("path", "Copy path", button_rect, self._copy_settings_path, "copy")
        return self.end_body(builder, stack.y + 5)

    def _add_setting(self, builder: WidgetBuilder, setting_name: str, row: Rect) -> None:
        canvas, colors, sizes = builder.canvas, self.colors, self.font_sizes
        title = SETTING_SPECS[setting_name].title
        current_value = getattr(self.state.profile.settings, setting_name)
        canvas.add_text(title, row.x, row.center_y, colors.text, sizes.body, max_width=_TITLE_WIDTH - 2)
        add_radio_group(
            builder,
            self,
            inset_rect(row, left=_TITLE_WIDTH),
            name=setting_name,
            title=title,
            choices=_list_choices(setting_name, current_value),
            current_value=current_value,
            select_value=partial(self.state.profile.set_setting, setting_name),
        )

    def _copy_settings_path(self) -> None:
        profile = self.state.profile
        profile.ensure_settings_file()
        actions.copy_text(self.state, str(profile.settings_path), "the path of settings.toml")


def _list_choices(setting_name: str, current_value: Any) -> list[_Choice]:
    """A custom `current_value` from the settings file replaces the nearest declared choice."""
    choices = dict(SETTING_SPECS[setting_name].choices)
    if current_value in choices:
        return list(choices.items())
    keywords = [(value, choices.pop(value)) for value in list(choices) if isinstance(value, str)]
    del choices[min(choices, key=lambda value: abs(value - current_value))]
    choices[current_value] = f"{current_value:g}"
    return keywords + sorted(choices.items())
