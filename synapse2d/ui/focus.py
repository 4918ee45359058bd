"""Pointer and keyboard focus."""

from typing import NamedTuple


class ControlId(NamedTuple):
    panel: str  # the panel's name
    key: str  # unique within the panel


class FocusState:
    def __init__(self) -> None:
        self.hovered_control: ControlId | None = None
        self.focused_control: ControlId | None = None
        self.is_focus_visible = False  # the keyboard moved the focus, so the focus ring is drawn
        self.focused_token_id: int | None = None  # the agent that Tab has reached
        self.is_dragging = False  # the pointer has moved since it was pressed on a draggable control

    def set_hovered_control(self, control_id: ControlId | None) -> None:
        self.hovered_control = control_id

    def set_focused_control(self, control_id: ControlId | None, *, is_visible: bool | None = None) -> None:
        """If `is_visible` is None, the visibility of the focus ring is unchanged."""
        self.focused_control = control_id
        if is_visible is not None:
            self.is_focus_visible = is_visible

    def set_focus_visible(self, is_visible: bool) -> None:
        self.is_focus_visible = is_visible

    def set_focused_agent(self, token_id: int | None) -> None:
        self.focused_token_id = token_id

    def set_dragging(self, is_dragging: bool) -> None:
        self.is_dragging = is_dragging

    def get_hovered_key(self, panel_name: str) -> str | None:
        return _get_key_in_panel(self.hovered_control, panel_name)

    def get_focused_key(self, panel_name: str) -> str | None:
        return _get_key_in_panel(self.focused_control, panel_name)


def _get_key_in_panel(control_id: ControlId | None, panel_name: str) -> str | None:
    return control_id.key if control_id and control_id.panel == panel_name else None
