"""Tracks the pointer from a press on a control to its release. Positions are in UI units."""

from collections.abc import Callable
from typing import NamedTuple

from synapse2d.ui.focus import ControlId, FocusState
from synapse2d.ui.toolkit.control import Control
from synapse2d.ui.toolkit.panel import Panel

_SCROLL_UNITS_PER_NOTCH = 48  # a trackpad sends fractions of a notch


class Hit(NamedTuple):
    panel: Panel
    control: Control | None

    @property
    def control_id(self) -> ControlId | None:
        return ControlId(self.panel.name, self.control.key) if self.control else None


class PointerTracker:
    """Each handler that returns a bool returns True if a panel consumed the event."""

    def __init__(self, focus: FocusState, find_panel_at: Callable[[float, float], Panel | None]) -> None:
        self._focus = focus
        self._find_panel_at = find_panel_at
        self._pressed: Hit | None = None

    def find_hit(self, x: float, y: float) -> Hit | None:
        panel = self._find_panel_at(x, y)
        return Hit(panel, panel.find_control_at(x, y)) if panel else None

    def update_hover(self, x: float, y: float) -> Hit | None:
        hit = self.find_hit(x, y)
        self._focus.set_hovered_control(hit.control_id if hit else None)
        return hit

    def start_press(self, hit: Hit | None, x: float, y: float, *, is_primary: bool) -> None:
        self._pressed = hit._replace(control=None) if hit and not is_primary else hit
        self._focus.set_dragging(False)
        self._drag_pressed_control(x, y, is_initial_press=True)

    def handle_drag(self, x: float, y: float) -> bool:
        pressed = self._pressed
        if pressed and pressed.control and pressed.control.on_drag:
            self._focus.set_dragging(True)
            self._drag_pressed_control(x, y)
        return pressed is not None

    def handle_release(self, x: float, y: float) -> bool:
        pressed = self._pressed
        self._pressed = None
        if pressed is None:
            return False
        hit = self.find_hit(x, y)
        control = pressed.control
        is_click = hit is not None and hit.control_id == pressed.control_id
        if is_click and control and control.action and not control.text_field:
            control.action()
        return True

    def handle_scroll(self, x: float, y: float, notches: float) -> bool:
        if panel := self._find_panel_at(x, y):
            panel.scroll_by(-notches * _SCROLL_UNITS_PER_NOTCH)
        return panel is not None

    def _drag_pressed_control(self, x: float, y: float, *, is_initial_press: bool = False) -> None:
        if self._pressed:
            panel, control = self._pressed
            if control and (handler := (is_initial_press and control.on_press) or control.on_drag):
                handler(x - panel.rect.x, y - panel.rect.y)
