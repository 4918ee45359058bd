"""A row of mutually exclusive choices. It is one tab stop, and the arrow keys change its value."""

from collections.abc import Callable, Sequence
from functools import partial

from synapse2d.core.rect import Rect
from synapse2d.ui.focus import ControlId
from synapse2d.ui.toolkit.control import Control
from synapse2d.ui.toolkit.panel import Panel
from synapse2d.ui.toolkit.stack_layout import split_columns
from synapse2d.ui.toolkit.widget_builder import CONTROL_RADIUS, WidgetBuilder


def add_radio_group[Value](
    builder: WidgetBuilder,
    panel: Panel,
    rect: Rect,
    *,
    name: str,
    title: str,
    choices: Sequence[tuple[Value, str]],
    current_value: Value,
    select_value: Callable[[Value], object],
) -> None:
    """Each of `choices` is a value and its label. A control's key is `name`, a space and the label."""
    canvas, colors = builder.canvas, panel.colors

    def select_choice(index: int, offset: int = 0) -> None:
        value, label = choices[min(len(choices) - 1, max(0, index + offset))]
        select_value(value)
        panel.focus.set_focused_control(ControlId(panel.name, f"{name} {label}"))

    canvas.add_rect(rect, colors.raised, radius=CONTROL_RADIUS)
    for index, cell in enumerate(split_columns(rect, len(choices))):
        value, label = choices[index]
        key, is_current = f"{name} {label}", value == current_value
        builder.draw_background(key, cell, is_toggled=is_current)
        color, font_size = colors.real if is_current else colors.muted, panel.font_sizes.label
        canvas.add_text(
            label, cell.center_x, cell.center_y, color, font_size, align="center", max_width=cell.width
        )
        action = partial(select_choice, index)
        builder.add_control(
            Control(
                key,
                f"{title}: {label}",
                cell,
                "RADIO_BUTTON",
                action,
                is_current,
                on_adjust=action,
                is_tab_stop=is_current,
            )
        )
