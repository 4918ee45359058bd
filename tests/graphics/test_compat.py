"""Key symbols, error classification, and the macOS event handlers with a mock window."""

from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from pyglet.window import key

from synapse2d.graphics import context
from synapse2d.graphics.compat import cocoa
from synapse2d.graphics.compat.keyboard import resolve_symbol

KEY_DOWN, KEY_UP = 10, 11  # NSEventType


@pytest.mark.parametrize(
    ("layout_symbol", "us_symbol", "is_latin_layout", "is_modified", "expected_symbol"),
    [
        pytest.param(key.SEMICOLON, key.Q, False, True, key.Q, id="greek_ctrl_q"),
        pytest.param(key.APOSTROPHE, key.Q, True, True, key.APOSTROPHE, id="dvorak_ctrl_apostrophe"),
        pytest.param(key.E, key.D, True, False, key.D, id="dvorak_pan_right"),
        pytest.param(key.E, key.D, True, True, key.E, id="dvorak_shift_e"),
        pytest.param(key.L, key.P, True, False, key.L, id="dvorak_l"),
        pytest.param(key.A, key.Q, True, True, key.A, id="french_ctrl_a"),
        pytest.param(key.AMPERSAND, key._1, True, False, key._1, id="french_1"),
        pytest.param(key.LEFT, key.NUM_4, True, False, key.NUM_4, id="number_pad_without_num_lock"),
    ],
)
def test_symbol_resolution(layout_symbol, us_symbol, is_latin_layout, is_modified, expected_symbol):
    assert (
        resolve_symbol(layout_symbol, us_symbol, is_latin_layout=is_latin_layout, is_modified=is_modified)
        == expected_symbol
    )


def test_other_errors_are_not_reported_as_opengl_failures():
    with pytest.raises(ValueError, match="unknown locale"), context.translate_opengl_errors():
        raise ValueError("unknown locale")


@pytest.mark.parametrize(
    ("platform", "expected_advice"), [("linux", "libegl1"), ("win32", "Intel"), ("darwin", "macOS")]
)
def test_opengl_failure_has_advice_for_the_system(monkeypatch, platform, expected_advice):
    monkeypatch.setattr(context, "sys", SimpleNamespace(platform=platform))
    with pytest.raises(context.GraphicsError, match=expected_advice), context.translate_opengl_errors():
        raise type("NoOpenGLException", (Exception,), {})


@pytest.fixture
def macos(monkeypatch):
    event_loop = type("EventLoop", (), {})()
    monkeypatch.setattr(cocoa, "pyglet", SimpleNamespace(app=SimpleNamespace(platform_event_loop=event_loop)))
    view_module = SimpleNamespace(getSymbol=lambda event: event.symbol, getModifiers=lambda event: 0)
    window = Mock()
    cocoa.CocoaWindow(window, view_module)
    return SimpleNamespace(window=window, event_loop=event_loop, view_module=view_module)


def test_macos_quit_closes_the_window(macos):
    macos.event_loop.has_exit = True  # as pyglet's applicationWillTerminate_ does
    macos.window.close.assert_called_once()


@pytest.mark.parametrize(
    ("key_code", "press_symbol", "release_symbol", "expected_symbol"),
    [(24, key.PLUS, key.EQUAL, key.PLUS), (37, None, None, key.L)],
    ids=["shift_released_first", "russian"],
)
def test_macos_release_has_the_symbol_of_its_press(
    macos, key_code, press_symbol, release_symbol, expected_symbol
):
    for event_type, symbol in (KEY_DOWN, press_symbol), (KEY_UP, release_symbol):
        event = Mock(symbol=symbol, **{"keyCode.return_value": key_code, "type.return_value": event_type})
        assert macos.view_module.getSymbol(event) == expected_symbol
