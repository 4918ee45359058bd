"""Pointer input for the panels. Positions are in UI units."""

from synapse2d.ui import actions
from synapse2d.ui.panel_manager import PanelManager
from synapse2d.ui.state import (
    KEY_HELP_DIALOG,
    NICKNAME_FIELD,
    RESULTS_DIALOG,
    SEARCH_FIELD,
    SETTINGS_DIALOG,
    UiState,
)
from synapse2d.ui.toolkit.pointer_tracker import PointerTracker

_LIGHT_DISMISS_DIALOGS = RESULTS_DIALOG, SETTINGS_DIALOG, KEY_HELP_DIALOG  # a click outside closes these


class PointerInput:
    """Each handler returns True if it consumed the event."""

    def __init__(self, state: UiState, panel_manager: PanelManager) -> None:
        self._state = state
        self._tracker = PointerTracker(state.focus, panel_manager.find_panel_at)

    def handle_motion(self, x: float, y: float) -> bool:
        focus = self._state.focus
        hit = self._tracker.update_hover(x, y)
        focus.set_focused_agent(None)
        if focus.hovered_control and not focus.focused_control:
            focus.set_focus_visible(False)
        if hit:
            self._state.session.selection.set_hovered(None)
        return hit is not None

    def handle_press(self, x: float, y: float, *, is_primary: bool) -> bool:
        state, focus = self._state, self._state.focus
        hit = self._tracker.find_hit(x, y)
        control_id = hit.control_id if hit else None
        focus.set_focus_visible(False)
        focus.set_focused_agent(None)
        if hit is None and state.dialog in _LIGHT_DISMISS_DIALOGS:
            state.close_dialog()
        leaves_nickname_field = focus.focused_control == NICKNAME_FIELD and control_id != NICKNAME_FIELD
        if leaves_nickname_field and state.renaming_token_id is not None:
            actions.commit_rename(state, state.renaming_token_id)
        if control_id == SEARCH_FIELD:
            state.open_dialog(RESULTS_DIALOG)
        elif control_id != focus.focused_control:
            focus.set_focused_control(None)
        self._tracker.start_press(hit, x, y, is_primary=is_primary)
        return hit is not None

    def handle_drag(self, x: float, y: float) -> bool:
        return self._tracker.handle_drag(x, y)

    def handle_release(self, x: float, y: float) -> bool:
        return self._tracker.handle_release(x, y)

    def handle_scroll(self, x: float, y: float, notches: float) -> bool:
        return self._tracker.handle_scroll(x, y, notches)
