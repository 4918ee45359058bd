"""Widgets that several panels of play share."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from synapse2d.core.rect import Rect
from synapse2d.ui.key_bindings import get_key_label
from synapse2d.ui.toolkit.control import Action
from synapse2d.ui.toolkit.stack_layout import split_columns
from synapse2d.ui.toolkit.widget_builder import WidgetBuilder

BUTTON_HEIGHT = 28
_BUTTON_SPACING = 6
_TAB_SPACING = 4


class ButtonSpec(NamedTuple):
    key: str
    text: str
    action: Action
    key_action: str | None = None  # the KEY_BINDINGS action whose key the text shows


def add_button_row(builder: WidgetBuilder, rect: Rect, buttons: Sequence[ButtonSpec]) -> None:
    for button, cell in zip(buttons, split_columns(rect, len(buttons), spacing=_BUTTON_SPACING), strict=True):
        key_note = f" ({get_key_label(button.key_action)})" if button.key_action else ""
        builder.add_button(button.key, button.text + key_note, cell, button.action)


def add_tabs(
    builder: WidgetBuilder,
    rect: Rect,
    names: Sequence[str],
    current_name: str,
    on_select: Callable[[str], None],
) -> None:
    for name, cell in zip(names, split_columns(rect, len(names), spacing=_TAB_SPACING), strict=True):
        builder.add_tab(name, cell, partial(on_select, name), is_selected=name == current_name)
