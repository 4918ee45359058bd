"""The one table of keys. It drives key dispatch, the help panel and button hints.

To add a key, add a row to KEY_BINDINGS, and a handler for its action to the HUD or to a screen.
"""

from functools import cache
from typing import Literal, NamedTuple

lazy from pyglet.window import key

type Scope = Literal["city", "arena", "played_arena", "companion", "photo"]

_FIND = "Find"
_AGENT = "An agent"
_CAMERA = "Camera"
_ANSWER = "Answer its gaze"
_PLAY = "Play"
_PICTURES = "Pictures"
_PANELS = "Panels"
_WINDOW = "Window"
_ARENA = "Watched arena"
_PLAYED_ARENA = "Played arena"
_ANY_ARENA = "Arena"
_COMPANION = "Companion"
_PHOTO = "Photo mode"
# The scopes of each group that is not in the "city" scope. The help panel omits these groups.
_GROUP_SCOPES: frozendict[str, tuple[Scope, ...]] = frozendict(
    {
        _ARENA: ("arena",),
        _PHOTO: ("photo",),
        _PLAYED_ARENA: ("played_arena",),
        _ANY_ARENA: ("arena", "played_arena"),
        _COMPANION: ("companion",),
    }
)

# The groups on each tab of the help panel. Every group of the "city" scope must be on one.
HELP_TAB_GROUPS = frozendict(
    Basics=(_FIND, _AGENT, _CAMERA), Play=(_ANSWER, _PLAY, _PICTURES), Window=(_PANELS, _WINDOW)
)

_PAN_DESCRIPTION = "Pan (or W A S D, or drag)"
_ZOOM_DESCRIPTION = "Zoom (or turn the wheel)"


class KeyBinding(NamedTuple):
    """A key is the name of a constant in `pyglet.window.key`, with an optional prefix.

    "ctrl+" requires Ctrl or Command, and "shift+" requires Shift. "global+" matches in every scope.
    "text+" precedes a typed character instead of a name, and so is independent of the keyboard layout.
    """

    keys: tuple[str, ...]
    action: str
    description: str  # "" omits the row from the help panel; rows with equal descriptions share a line
    group: str
    label: str = ""  # defaults to the name of the first key

    @property
    def scopes(self) -> tuple[Scope, ...]:
        return _GROUP_SCOPES.get(self.group, ("city",))


class HelpRow(NamedTuple):
    keys: str  # labels separated by spaces
    description: str


KEY_BINDINGS = (
    KeyBinding(("text+/",), "open_search", "Search, or paste a wallet", _FIND),
    KeyBinding(("ctrl+V", "shift+INSERT"), "paste", "", _FIND),
    KeyBinding(("ctrl+A",), "select_all", "", _FIND),
    KeyBinding(("ctrl+C", "ctrl+INSERT"), "copy", "", _FIND),
    KeyBinding(("ctrl+X", "shift+DELETE"), "cut", "", _FIND),
    KeyBinding(("ctrl+Z",), "undo", "", _FIND),
    KeyBinding(("ctrl+Y", "ctrl+shift+Z"), "redo", "", _FIND),
    KeyBinding(("TAB",), "focus_next", "Next agent in view, or next control", _FIND),
    KeyBinding(("shift+TAB",), "focus_previous", "", _FIND),
    KeyBinding(("ENTER", "NUM_ENTER", "SPACE"), "activate", "Open the agent, or press the control", _FIND),
    KeyBinding(("ESCAPE",), "go_back", "Close a panel, or let the agent go", _FIND, "Esc"),
    KeyBinding(("F6",), "toggle_panel_focus", "Focus the panels, or the city", _PANELS),
    KeyBinding(("I",), "toggle_pinned_agents", "My agents", _PANELS),
    KeyBinding(("G",), "follow_next_pinned_agent", "Go to my next pinned agent", _FIND),
    KeyBinding(("L",), "toggle_leaderboard", "Leaderboard", _PANELS),
    KeyBinding(("O",), "toggle_event_log", "Event log", _PANELS),
    KeyBinding(("R",), "open_away_card", "What happened while you were away", _PANELS),
    KeyBinding(("Y",), "focus_replay", "The timeline of a capture", _PANELS),
    KeyBinding(("B",), "toggle_journal", "Journal, searches and hats", _PLAY),
    KeyBinding(("T",), "request_hint", "A hint for today's search", _PLAY),
    KeyBinding(("U",), "use_prop", "Use a nearby cabinet, fountain or bell", _PLAY),
    KeyBinding(("F",), "toggle_follow", "Follow it", _AGENT),
    KeyBinding(("E",), "toggle_eye_view", "See through its eyes while following", _AGENT),
    KeyBinding(("J",), "follow_agent_job", "Follow its job", _AGENT),
    KeyBinding(("P",), "toggle_pin", "Pin it", _AGENT),
    KeyBinding(("N",), "begin_rename", "Nickname it", _AGENT),
    KeyBinding(("C",), "copy_agent_id", "Copy its ID", _AGENT),
    KeyBinding(("Z",), "wave_back", "Wave back", _ANSWER),
    KeyBinding(("X",), "high_five", "Offer a high five", _ANSWER),
    KeyBinding(("V",), "ask", "Ask about its day", _ANSWER),
    KeyBinding(("LEFT", "A", "NUM_4"), "pan_left", _PAN_DESCRIPTION, _CAMERA, "←"),
    KeyBinding(("UP", "W", "NUM_8"), "pan_up", _PAN_DESCRIPTION, _CAMERA, "↑"),
    KeyBinding(("DOWN", "S", "NUM_2"), "pan_down", _PAN_DESCRIPTION, _CAMERA, "↓"),
    KeyBinding(("RIGHT", "D", "NUM_6"), "pan_right", _PAN_DESCRIPTION, _CAMERA, "→"),
    KeyBinding(("PLUS", "EQUAL", "NUM_ADD"), "zoom_in", _ZOOM_DESCRIPTION, _CAMERA, "+"),
    KeyBinding(("MINUS", "NUM_SUBTRACT"), "zoom_out", _ZOOM_DESCRIPTION, _CAMERA, "-"),
    KeyBinding(("_0", "NUM_0", "HOME"), "show_overview", "The whole map", _CAMERA, "0 Home"),
    KeyBinding(("_1", "NUM_1"), "show_street", "A lively street", _CAMERA, "1"),
    KeyBinding(("H",), "toggle_hud", "Hide the interface", _WINDOW),
    KeyBinding(("M",), "start_ambient_mode", "Ambient mode: a hands-free tour", _WINDOW),
    KeyBinding(("K",), "open_companion", "Desktop companion, and back", _WINDOW),
    KeyBinding(("global+F2",), "save_screenshot", "Save a picture", _PICTURES),
    KeyBinding(("global+F3",), "save_loop", "Save a looping video", _PICTURES),
    KeyBinding(("F4",), "open_photo_mode", "Photo mode", _PICTURES),
    KeyBinding(("global+F11",), "toggle_fullscreen", "Full screen", _WINDOW),
    KeyBinding(("text+,", "text+،"), "toggle_settings", "Settings", _PANELS),
    KeyBinding(("text+?", "text+؟"), "toggle_key_help", "This help", _PANELS),
    KeyBinding(("global+ctrl+Q",), "quit", "Quit", _WINDOW, "Ctrl Q"),
    KeyBinding(("ESCAPE",), "leave_arena", "Back to the city", _ANY_ARENA, "Esc"),
    KeyBinding(("ENTER", "NUM_ENTER"), "confirm_result", "Leave a watched result, or play again", _ANY_ARENA),
    KeyBinding(("R",), "restart_match", "New match", _ANY_ARENA),
    KeyBinding(("LEFT", "A", "NUM_4"), "steer_left", "Steer left", _PLAYED_ARENA),
    KeyBinding(("UP", "W", "NUM_8"), "steer_up", "Steer up", _PLAYED_ARENA),
    KeyBinding(("DOWN", "S", "NUM_2"), "steer_down", "Steer down", _PLAYED_ARENA),
    KeyBinding(("RIGHT", "D", "NUM_6"), "steer_right", "Steer right", _PLAYED_ARENA),
    KeyBinding(("SPACE",), "boost", "Boost", _PLAYED_ARENA),
    KeyBinding(("P",), "toggle_play_pause", "Pause", _PLAYED_ARENA),
    KeyBinding(("V",), "watch_match", "Watch", _PLAYED_ARENA),
    KeyBinding(("_1",), "play_easy", "Easy", _PLAYED_ARENA, "1"),
    KeyBinding(("_2",), "play_normal", "Normal", _PLAYED_ARENA, "2"),
    KeyBinding(("_3",), "play_hard", "Hard", _PLAYED_ARENA, "3"),
    KeyBinding(("P",), "play_match", "Play", _ARENA),
    KeyBinding(("SPACE",), "toggle_pause", "Pause", _ARENA),
    KeyBinding(("UP", "shift+TAB"), "select_previous_row", "Previous player", _ARENA),
    KeyBinding(("DOWN", "TAB"), "select_next_row", "Next player", _ARENA),
    KeyBinding(("PAGEUP",), "select_previous_page", "Previous page", _ARENA),
    KeyBinding(("PAGEDOWN",), "select_next_page", "Next page", _ARENA),
    KeyBinding(("HOME",), "select_first_row", "First player", _ARENA),
    KeyBinding(("END",), "select_last_row", "Last player", _ARENA),
    KeyBinding(("K",), "open_city", "Open the city", _COMPANION),
    KeyBinding(("ENTER", "NUM_ENTER", "SPACE"), "activate_companion", "Open the city on it", _COMPANION),
    KeyBinding(("ESCAPE",), "dismiss_companion_panel", "Close, or let go", _COMPANION, "Esc"),
    KeyBinding(("M", "MENU", "shift+F10"), "open_companion_menu", "Menu", _COMPANION),
    KeyBinding(("TAB",), "select_next_resident", "Next agent", _COMPANION),
    KeyBinding(("shift+TAB",), "select_previous_resident", "Previous agent", _COMPANION),
    KeyBinding(("PLUS", "EQUAL", "NUM_ADD"), "grow_companion", "Larger", _COMPANION, "+"),
    KeyBinding(("MINUS", "NUM_SUBTRACT"), "shrink_companion", "Smaller", _COMPANION, "-"),
    KeyBinding(("LEFT",), "move_companion_left", "Move left", _COMPANION),
    KeyBinding(("RIGHT",), "move_companion_right", "Move right", _COMPANION),
    KeyBinding(("UP",), "move_companion_up", "Move up", _COMPANION),
    KeyBinding(("DOWN",), "move_companion_down", "Move down", _COMPANION),
    KeyBinding(("ESCAPE", "F4"), "leave_photo_mode", "Back to the city", _PHOTO, "Esc"),
    KeyBinding(("C", "ctrl+C"), "copy_picture", "Copy the picture", _PHOTO),
    KeyBinding(("L",), "copy_command", "Copy as command", _PHOTO),
    KeyBinding(("X",), "cancel_loop", "Cancel the loop", _PHOTO),
    KeyBinding(("P",), "toggle_photo_pause", "Pause, or let it run", _PHOTO),
    KeyBinding(("TAB",), "focus_next", "Next control", _PHOTO),
    KeyBinding(("shift+TAB",), "focus_previous", "Previous control", _PHOTO),
    KeyBinding(("ENTER", "NUM_ENTER", "SPACE"), "activate", "Press the button", _PHOTO),
    KeyBinding(("LEFT",), "adjust_previous", "Previous value, or pan", _PHOTO, "←"),
    KeyBinding(("RIGHT",), "adjust_next", "Next value, or pan", _PHOTO, "→"),
    KeyBinding(("UP",), "focus_above", "Previous control, or pan", _PHOTO, "↑"),
    KeyBinding(("DOWN",), "focus_below", "Next control, or pan", _PHOTO, "↓"),
    KeyBinding(("A", "NUM_4"), "pan_left", "Pan left", _PHOTO),
    KeyBinding(("W", "NUM_8"), "pan_up", "Pan up", _PHOTO),
    KeyBinding(("S", "NUM_2"), "pan_down", "Pan down", _PHOTO),
    KeyBinding(("D", "NUM_6"), "pan_right", "Pan right", _PHOTO),
    KeyBinding(("PLUS", "EQUAL", "NUM_ADD"), "zoom_in", "Zoom in", _PHOTO, "+"),
    KeyBinding(("MINUS", "NUM_SUBTRACT"), "zoom_out", "Zoom out", _PHOTO, "-"),
    KeyBinding(("_0", "NUM_0", "HOME"), "show_overview", "The whole map", _PHOTO, "0"),
    KeyBinding(("_1", "NUM_1"), "show_street", "A lively street", _PHOTO, "1"),
)
# The first row of an action that several scopes share supplies its label and its description.
_BINDINGS_BY_ACTION = frozendict({binding.action: binding for binding in reversed(KEY_BINDINGS)})


def find_action(symbol: int, modifiers: int, scope: Scope = "city") -> str | None:
    """Return the action of a key press. Ctrl, Command and Alt disable unprefixed keys; Shift does not."""
    has_ctrl = bool(modifiers & (key.MOD_CTRL | key.MOD_COMMAND))
    has_alt = bool(modifiers & key.MOD_ALT)
    prefixes = ["global+"]
    if has_ctrl and not has_alt:  # Windows reports AltGr, which types characters, as Ctrl+Alt
        prefixes += ["ctrl+shift+"] if modifiers & key.MOD_SHIFT else []
        prefixes += ["global+ctrl+", "ctrl+"]
    if not has_ctrl and not has_alt:
        prefixes += ["shift+", ""] if modifiers & key.MOD_SHIFT else [""]
    actions = _index_actions(scope)
    return next((actions[prefix, symbol] for prefix in prefixes if (prefix, symbol) in actions), None)


def find_text_action(text: str) -> str | None:
    """Return the action of a typed character."""
    return next((binding.action for binding in KEY_BINDINGS if f"text+{text}" in binding.keys), None)


def get_key_label(action: str) -> str:
    binding = _BINDINGS_BY_ACTION[action]
    _, name = _split_key(binding.keys[0])
    return binding.label or name.title()


def get_description(action: str) -> str:
    return _BINDINGS_BY_ACTION[action].description


def get_help_sections() -> dict[str, list[HelpRow]]:
    """Return the help panel's rows by group."""
    labels: dict[tuple[str, str], list[str]] = {}
    for binding in KEY_BINDINGS:
        if binding.description and "city" in binding.scopes:
            labels.setdefault((binding.group, binding.description), []).append(get_key_label(binding.action))
    sections: dict[str, list[HelpRow]] = {}
    for (group, description), row_labels in labels.items():
        sections.setdefault(group, []).append(HelpRow(" ".join(row_labels), description))
    return sections


@cache
def _index_actions(scope: Scope) -> dict[tuple[str, int], str]:
    """Return the actions of `scope` by prefix and key symbol."""
    actions = {}
    for binding in KEY_BINDINGS:
        for prefix, name in map(_split_key, binding.keys):
            if prefix != "text+" and (scope in binding.scopes or prefix.startswith("global+")):
                actions[prefix, getattr(key, name)] = binding.action
    return actions


def _split_key(prefixed_key: str) -> tuple[str, str]:
    prefix, separator, name = prefixed_key.rpartition("+")
    return prefix + separator, name
