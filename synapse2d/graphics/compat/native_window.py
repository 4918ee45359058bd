"""The parts of a window that differ between systems. Each subclass replaces what pyglet gets wrong there."""

import io
from typing import Any, NamedTuple

import pyglet
lazy from PIL import Image
lazy from pyglet.window import key

from synapse2d.graphics.compat.keyboard import (
    MOTION_DELETE_NEXT_WORD,
    MOTION_DELETE_PREVIOUS_WORD,
    PressedKeys,
)


class Bounds(NamedTuple):
    """A client area or a monitor in desktop coordinates: points on macOS, and physical pixels elsewhere."""

    x: int
    y: int
    width: int
    height: int

    @property
    def area(self) -> int:
        return self.width * self.height

    def intersect(self, other: Bounds) -> Bounds:
        x, y = max(self.x, other.x), max(self.y, other.y)
        right = min(self.x + self.width, other.x + other.width)
        bottom = min(self.y + self.height, other.y + other.height)
        return Bounds(x, y, max(0, right - x), max(0, bottom - y))


def get_screen_bounds(screen: Any) -> Bounds:
    return Bounds(int(screen.x), int(screen.y), int(screen.width), int(screen.height))


def encode_image(image: Image.Image, format_name: str) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, format_name, compress_level=1)
    return buffer.getvalue()


def list_monitors() -> list[Bounds]:
    return [get_screen_bounds(screen) for screen in pyglet.display.get_display().get_screens()]


class NativeWindow:
    """Wraps a pyglet window. The defaults use pyglet's own implementation."""

    def __init__(self, window: Any) -> None:
        self._window = window
        self._pressed_keys = PressedKeys()
        window.push_handlers(on_deactivate=self.release_all_keys)

    @property
    def is_fullscreen(self) -> bool:
        return self._window.fullscreen

    @property
    def is_maximized(self) -> bool:
        return False

    @property
    def is_minimized(self) -> bool:
        return self._window.is_hidden

    def set_fullscreen(self, is_fullscreen: bool) -> None:
        """Fill the monitor that the window is on, or restore the window."""
        self._window.set_fullscreen(is_fullscreen, self._find_screen() if is_fullscreen else None)

    def maximize(self) -> None:
        self._window.maximize()

    def get_bounds(self) -> Bounds:
        return Bounds(*self._window.get_location(), *self._window.get_size())

    def set_bounds(self, bounds: Bounds) -> None:
        self._window.set_size(bounds.width, bounds.height)
        self._window.set_location(bounds.x, bounds.y)

    def get_clipboard_text(self) -> str:
        return self._window.get_clipboard_text()

    def set_clipboard_text(self, text: str) -> None:
        self._window.set_clipboard_text(text)

    def set_clipboard_image(self, image: Image.Image) -> bool:
        """Return whether the clipboard accepted `image`. pyglet's own clipboard holds only text."""
        return False

    def set_text_input_position(self, position: tuple[int, int] | None) -> None:
        """Enable the input method, with its windows at `position`, or disable it if `position` is None.

        `position` is in physical pixels from the top left corner of the client area.
        """

    def release_all_keys(self) -> None:
        """The system sends the release events to whichever window has the focus next."""
        for symbol in self._pressed_keys.release_all_keys():
            self._window.dispatch_event("on_key_release", symbol, 0)

    def _find_screen(self) -> Any:
        """Return the pyglet screen that shows the largest part of the window."""
        bounds = self.get_bounds()
        screens = self._window.display.get_screens()
        return max(screens, key=lambda screen: bounds.intersect(get_screen_bounds(screen)).area)

    def _dispatch_key_press(self, key_code: int, symbol: int | None, modifiers: int) -> None:
        if symbol and self._pressed_keys.press_key(key_code, symbol):
            self._window.dispatch_event("on_key_press", symbol, modifiers)

    def _dispatch_key_release(self, key_code: int, modifiers: int) -> None:
        if symbol := self._pressed_keys.release_key(key_code):
            self._window.dispatch_event("on_key_release", symbol, modifiers)

    def _dispatch_motion(
        self, motion_map: dict[tuple[int, bool], int], symbol: int | None, modifiers: int
    ) -> bool:
        """Dispatch the text motion of a key press. `motion_map` is pyglet's, by symbol and state of Ctrl."""
        if symbol is None or modifiers & key.MOD_ALT or self._window.closed:
            return False
        has_ctrl = bool(modifiers & key.MOD_CTRL)
        word_deletions = {key.BACKSPACE: MOTION_DELETE_PREVIOUS_WORD, key.DELETE: MOTION_DELETE_NEXT_WORD}
        motion = (has_ctrl and word_deletions.get(symbol)) or motion_map.get((symbol, has_ctrl))
        if motion:
            event_name = "on_text_motion_select" if modifiers & key.MOD_SHIFT else "on_text_motion"
            self._window.dispatch_event(event_name, motion)
        return bool(motion)
