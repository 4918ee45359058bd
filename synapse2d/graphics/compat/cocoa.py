"""Keyboard and Quit on macOS."""

from typing import Any

import pyglet
from PIL import Image
from pyglet.window import key
lazy from pyglet.libs.darwin import cocoapy

from synapse2d.graphics.compat.keyboard import (
    MOTION_DELETE_NEXT_WORD,
    MOTION_DELETE_PREVIOUS_WORD,
    resolve_symbol,
)
from synapse2d.graphics.compat.native_window import NativeWindow, encode_image

_KEY_UP_EVENT_TYPE = 11
# The character of each macOS key code on a US keyboard. A space marks a key that never goes by position.
_US_CHARACTERS = "asdfhgzxcv bqweryt123465=97-80 ou ip lj k    nm"
_US_SYMBOLS = frozendict({code: ord(name) for code, name in enumerate(_US_CHARACTERS) if name != " "})
_WORD_DELETIONS = frozendict(
    {key.BACKSPACE: MOTION_DELETE_PREVIOUS_WORD, key.DELETE: MOTION_DELETE_NEXT_WORD}
)


class CocoaWindow(NativeWindow):
    """`view_module` is pyglet's `pyglet_view`, whose key handlers call its `getSymbol` for each event."""

    def __init__(self, window: Any, view_module: Any) -> None:
        super().__init__(window)
        self._get_layout_symbol, self._get_modifiers = view_module.getSymbol, view_module.getModifiers
        view_module.getSymbol = self._get_symbol
        window.push_handlers(on_key_press=self._dispatch_word_deletion)
        # Cmd+Q, the Dock's Quit and logging out end the process without returning to Python. Beforehand,
        # pyglet's application delegate only assigns `has_exit` on the platform event loop.
        loop_class: Any = type(pyglet.app.platform_event_loop)
        loop_class.has_exit = property(lambda _loop: window.closed, lambda _loop, _value: window.close())

    def set_clipboard_image(self, image: Image.Image) -> bool:
        png = encode_image(image, "PNG")
        data = cocoapy.ObjCClass("NSData").dataWithBytes_length_(png, len(png))
        pasteboard = cocoapy.ObjCClass("NSPasteboard").generalPasteboard()
        pasteboard.clearContents()
        return bool(pasteboard.setData_forType_(data, cocoapy.get_NSString("public.png")))

    def _get_symbol(self, event: Any) -> int | None:
        key_code = event.keyCode()
        # macOS sends no release while Command is held, so a press also clears the key's previous state.
        pressed_symbol = self._pressed_keys.release_key(key_code)
        if event.type() == _KEY_UP_EVENT_TYPE:
            return pressed_symbol
        layout_symbol = self._get_layout_symbol(event)
        symbol = resolve_symbol(
            layout_symbol,
            _US_SYMBOLS.get(key_code),
            is_latin_layout=layout_symbol is not None,  # pyglet has symbols only for ASCII characters
            is_modified=bool(self._get_modifiers(event) & (key.MOD_SHIFT | key.MOD_CTRL | key.MOD_COMMAND)),
        )
        if symbol:
            self._pressed_keys.press_key(key_code, symbol)
        return symbol

    def _dispatch_word_deletion(self, symbol: int, modifiers: int) -> None:
        if modifiers & key.MOD_OPTION and symbol in _WORD_DELETIONS:
            self._window.dispatch_event("on_text_motion", _WORD_DELETIONS[symbol])
