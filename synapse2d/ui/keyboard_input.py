"""Keyboard input for the panels: the handlers of the HUD's key actions, and text editing."""

import sys
from collections.abc import Callable
from functools import partial

lazy from pyglet.window import key

from synapse2d.graphics.compat.keyboard import MOTION_DELETE_NEXT_WORD, MOTION_DELETE_PREVIOUS_WORD
from synapse2d.ui import actions
from synapse2d.ui.focus_navigation import FocusNavigator
from synapse2d.ui.key_bindings import find_action, find_text_action
from synapse2d.ui.panel_manager import PanelManager
from synapse2d.ui.play import actions as play_actions
from synapse2d.ui.state import (
    EVENT_LOG_DIALOG,
    JOURNAL_DIALOG,
    KEY_HELP_DIALOG,
    LEADERBOARD_DIALOG,
    PINNED_AGENTS_DIALOG,
    RESULTS_DIALOG,
    SETTINGS_DIALOG,
    UiState,
)
from synapse2d.ui.toolkit.control import Control
from synapse2d.ui.toolkit.text_field import TextField

# These apply to the focused list row, or else to `UiState.target_token_id`.
_AGENT_HANDLERS: frozendict[str, Callable[[UiState, int], None]] = frozendict(
    toggle_follow=actions.toggle_follow,
    toggle_pin=actions.toggle_pin,
    begin_rename=actions.begin_rename,
    copy_agent_id=actions.copy_agent_id,
    follow_agent_job=actions.follow_agent_job,
)
# These also show a hidden HUD.
_PANEL_HANDLERS: frozendict[str, Callable[[UiState], None]] = frozendict(
    open_search=partial(UiState.open_dialog, name=RESULTS_DIALOG),
    toggle_leaderboard=partial(UiState.toggle_dialog, name=LEADERBOARD_DIALOG),
    toggle_pinned_agents=partial(UiState.toggle_dialog, name=PINNED_AGENTS_DIALOG),
    toggle_settings=partial(UiState.toggle_dialog, name=SETTINGS_DIALOG),
    toggle_key_help=partial(UiState.toggle_dialog, name=KEY_HELP_DIALOG),
    toggle_event_log=partial(UiState.toggle_dialog, name=EVENT_LOG_DIALOG),
    focus_replay=actions.focus_replay,
    open_away_card=actions.open_away_card,
    follow_next_pinned_agent=actions.follow_next_pinned_agent,
    toggle_eye_view=actions.toggle_eye_view,
    toggle_journal=partial(UiState.toggle_dialog, name=JOURNAL_DIALOG),
    wave_back=partial(play_actions.answer_gaze, answer="wave_back"),
    high_five=partial(play_actions.answer_gaze, answer="high_five"),
    ask=partial(play_actions.answer_gaze, answer="ask"),
    use_prop=play_actions.use_central_prop,
    request_hint=play_actions.request_search_hint,
)

_TEXT_FOLLOWS_KEY_PRESS = sys.platform != "darwin"  # macOS sends a key's text event before its press event
_PAGE_SCROLL_FRACTION = 0.7  # of the panel's height


class KeyboardInput:
    """Each handler returns True if it consumed the event."""

    def __init__(self, state: UiState, panel_manager: PanelManager) -> None:
        self._state = state
        self._panel_manager = panel_manager
        self._navigator = FocusNavigator(state, panel_manager)
        # A key with an action also sends a text event, which must not reach a field or run a second action.
        self._skips_next_text = False
        self._last_shortcut_text = ""  # since the last key press, to ignore auto-repeat

    @property
    def focused_field(self) -> TextField | None:
        found = self._panel_manager.find_control(self._state.focus.focused_control)
        if found is None:
            return None
        _, control = found
        return control.text_field

    @property
    def _is_navigating(self) -> bool:
        """Whether the arrow keys move the focus or the caret, and not the camera."""
        focus = self._state.focus
        return focus.focused_control is not None and (
            focus.is_focus_visible or self.focused_field is not None
        )

    def handle_key_press(self, symbol: int, modifiers: int) -> bool:
        field = self.focused_field
        action = None if field and symbol == key.SPACE else find_action(symbol, modifiers)
        sends_text = not modifiers & (key.MOD_CTRL | key.MOD_COMMAND) and symbol in range(
            key.SPACE, key.Z + 1
        )
        self._skips_next_text = _TEXT_FOLLOWS_KEY_PRESS and not field and action is not None and sends_text
        self._last_shortcut_text = ""
        match action:
            case "paste":
                self._paste_clipboard()
            case "select_all" if field:
                field.select_all()
            case "copy" | "cut" if field and field.selected_text:
                self._state.window_services.set_clipboard_text(field.selected_text)
                if action == "cut":
                    field.delete_text(1)
            case "undo" if field:
                field.undo_edit()
            case "redo" if field:
                field.redo_edit()
            case "go_back":
                return actions.go_back(self._state)
            case "focus_next":
                self._navigator.cycle_focus(1)
            case "focus_previous":
                self._navigator.cycle_focus(-1)
            case "toggle_panel_focus":
                self._navigator.toggle_panel_focus()
            case "activate":
                return self._activate_target()
            case _ if modifiers & (key.MOD_CTRL | key.MOD_COMMAND | key.MOD_ALT):
                return False
            case _ if field:
                return symbol not in range(key.F1, key.F12 + 1)  # on macOS, `symbol` may be None
            case str() if action in _PANEL_HANDLERS:
                self._run_panel_action(action)
            case str() if action in _AGENT_HANDLERS:
                self._run_agent_action(action)
            case _:
                navigation_keys = key.UP, key.DOWN, key.LEFT, key.RIGHT, key.PAGEUP, key.PAGEDOWN
                return self._is_navigating and symbol in navigation_keys
        return True

    def handle_text(self, text: str) -> bool:
        is_skipped = self._skips_next_text
        self._skips_next_text = False
        if field := self.focused_field:
            if not is_skipped and text not in "\r\n\t":
                field.insert_text(text)
            return True
        if is_skipped:
            self._last_shortcut_text = text
        action = find_text_action(text)
        if action is None or action not in _PANEL_HANDLERS or text == self._last_shortcut_text:
            return False
        self._last_shortcut_text = text
        self._run_panel_action(action)
        return True

    def handle_text_motion(self, motion: int, extends_selection: bool = False) -> bool:
        """Navigation uses motion events because they auto-repeat, and key press events do not."""
        found = self._panel_manager.find_control(self._state.focus.focused_control)
        panel, control = found or (self._panel_manager.agent_details, None)
        page_step = _get_step(motion, key.MOTION_PREVIOUS_PAGE, key.MOTION_NEXT_PAGE)
        if page_step and panel.is_open:
            panel.scroll_by(page_step * _PAGE_SCROLL_FRACTION * panel.rect.height)
            return True
        if control is None or not self._is_navigating:
            return False
        horizontal_step = _get_step(motion, key.MOTION_LEFT, key.MOTION_RIGHT)
        vertical_step = _get_step(motion, key.MOTION_UP, key.MOTION_DOWN)
        adjust_step = vertical_step if control.text_field else horizontal_step
        if adjust_step and control.on_adjust:
            control.on_adjust(adjust_step)
        elif control.text_field:
            _edit_field(control.text_field, motion, extends_selection)
        elif step := horizontal_step or vertical_step:
            self._navigator.move_within_panel(panel, control, step)
        return True

    def _find_navigated_control(self) -> Control | None:
        found = self._panel_manager.find_control(self._state.focus.focused_control)
        if found is None or not self._is_navigating:
            return None
        _, control = found
        return control

    def _paste_clipboard(self) -> None:
        """Paste into the focused field, or else into the search field."""
        field = self.focused_field
        text = self._state.window_services.get_clipboard_text().strip("\r\n" if field else None)
        if not field:
            field = self._state.search.query_field
            self._panel_manager.set_visible(True)
            self._state.open_dialog(RESULTS_DIALOG)
        field.insert_text(text)

    def _run_panel_action(self, action: str) -> None:
        self._panel_manager.set_visible(True)
        self._state.focus.set_focus_visible(True)
        _PANEL_HANDLERS[action](self._state)

    def _run_agent_action(self, action: str) -> None:
        state = self._state
        control = self._find_navigated_control()
        token_id = control.token_id if control and control.is_list_row else state.target_token_id
        if token_id is None or token_id not in state.session.roster.agents:
            state.show_toast("Choose an agent first: click one, or press Tab.")
            return
        _AGENT_HANDLERS[action](state, token_id)
        if action == "begin_rename":
            self._panel_manager.set_visible(True)

    def _activate_target(self) -> bool:
        """Run the focused control's action, or else select the target agent."""
        state = self._state
        if control := self._find_navigated_control():
            state.focus.set_focus_visible(True)
            if control.action:
                control.action()
        elif (token_id := state.target_token_id) is not None:
            state.session.select_agent(token_id)
            state.focus_agent(None)
        else:
            return False
        return True


def _get_step(motion: int, backward_motion: int, forward_motion: int) -> int:
    """Return -1 for `backward_motion`, 1 for `forward_motion` and 0 for any other `motion`."""
    return (motion == forward_motion) - (motion == backward_motion)


def _edit_field(field: TextField, motion: int, extends_selection: bool) -> None:
    if motion == key.MOTION_DELETE and extends_selection:
        return  # Shift+Delete cuts
    if direction := _get_step(motion, key.MOTION_BACKSPACE, key.MOTION_DELETE):
        field.delete_text(direction)
    elif direction := _get_step(motion, MOTION_DELETE_PREVIOUS_WORD, MOTION_DELETE_NEXT_WORD):
        field.delete_text(direction, "word")
    elif direction := _get_step(motion, key.MOTION_LEFT, key.MOTION_RIGHT):
        field.move_caret(direction, extends_selection=extends_selection)
    elif direction := _get_step(motion, key.MOTION_PREVIOUS_WORD, key.MOTION_NEXT_WORD):
        field.move_caret(direction, "word", extends_selection=extends_selection)
    elif motion in (key.MOTION_BEGINNING_OF_LINE, key.MOTION_BEGINNING_OF_FILE):
        field.move_caret(-1, "line", extends_selection=extends_selection)
    elif motion in (key.MOTION_END_OF_LINE, key.MOTION_END_OF_FILE):
        field.move_caret(1, "line", extends_selection=extends_selection)
