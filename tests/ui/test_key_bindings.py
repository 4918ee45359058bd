from collections import Counter

import pytest
from pyglet.window import key

from synapse2d.ui.key_bindings import (
    KEY_BINDINGS,
    find_action,
    find_text_action,
    get_help_sections,
    get_key_label,
)


@pytest.mark.parametrize(
    ("symbol", "modifiers", "scope", "expected_action"),
    [
        (key.A, 0, "city", "pan_left"),
        (key.A, key.MOD_SHIFT | key.MOD_CAPSLOCK, "city", "pan_left"),
        (key.A, key.MOD_CTRL, "city", "select_all"),
        (key.A, key.MOD_ALT, "city", None),
        (key.A, 0, "arena", None),
        (key.TAB, key.MOD_SHIFT, "city", "focus_previous"),
        (key.TAB, key.MOD_SHIFT, "arena", "select_previous_row"),
        (key.ESCAPE, 0, "arena", "leave_arena"),
        (key.F2, key.MOD_ALT, "arena", "save_screenshot"),
        (key.Q, key.MOD_COMMAND, "arena", "quit"),
        (key.Q, key.MOD_CTRL | key.MOD_ALT, "city", None),  # AltGr+Q types @ on a German keyboard
        (None, 0, "city", None),
    ],
)
def test_key_press_maps_to_action(symbol, modifiers, scope, expected_action):
    assert find_action(symbol, modifiers, scope) == expected_action


@pytest.mark.parametrize(("text", "expected_action"), [("/", "open_search"), ("f", None)])
def test_typed_character_maps_to_action(text, expected_action):
    assert find_text_action(text) == expected_action


@pytest.mark.parametrize("scope", ["city", "arena", "played_arena"])
def test_no_key_is_bound_twice_in_one_scope(scope):
    counts = Counter(name for binding in KEY_BINDINGS if scope in binding.scopes for name in binding.keys)
    assert [scoped_key for scoped_key, count in counts.items() if count > 1] == []


@pytest.mark.parametrize(
    ("action", "expected_label"), [("toggle_pin", "P"), ("toggle_pause", "Space"), ("toggle_key_help", "?")]
)
def test_label_defaults_to_first_key(action, expected_label):
    assert get_key_label(action) == expected_label


def test_help_merges_rows_with_equal_descriptions():
    assert [row.keys for row in get_help_sections()["Camera"]] == ["← ↑ ↓ →", "+ -", "0 Home", "1"]
