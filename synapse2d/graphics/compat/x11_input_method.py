"""Connects a window to the user's X input method, such as IBus or Fcitx, while text is being entered.

pyglet opens only Xlib's built-in method, which composes dead keys. That one stays in use at all other times,
because a Chinese or Korean input method would consume the keys of the shortcuts.
"""

import ctypes
import os
from typing import Any

from pyglet.libs.linux.x11 import xlib

_INPUT_STYLE = xlib.XIMPreeditNothing | xlib.XIMStatusNothing  # the input method draws its own windows


class InputMethod:
    """It replaces `window._x_ic`, the context that pyglet focuses and that key events are looked up in."""

    def __init__(self, window: Any) -> None:
        self._window = window
        self._builtin_context = window._x_ic
        self._method: Any = None
        self._context: Any = None
        self._destroy_callback = xlib.XIMCallback(None, xlib.XIMProc(self._handle_server_exit))

    @property
    def is_connected(self) -> bool:
        return bool(self._context)

    def enable(self, x: int, y: int) -> None:
        """`x` and `y` are where candidates should appear, in pixels from the window's top left corner."""
        if not self._context:
            self._connect()
        if self._context:
            position = xlib.XPoint(x, y)
            attributes = xlib.XVaCreateNestedList(0, b"spotLocation", ctypes.byref(position), None)
            xlib.XSetICValues(self._context, b"preeditAttributes", ctypes.c_void_p(attributes), None)
            xlib.XFree(attributes)
            self._select_context(self._context)

    def disable(self) -> None:
        """Disconnect: a context that only loses the focus with a key in transit blocks all later keys."""
        self._select_context(self._builtin_context)
        if self._context:
            xlib.XDestroyIC(self._context)
        if self._method:
            xlib.XCloseIM(self._method)
        self._method = self._context = None

    def _connect(self) -> None:
        """Leave `_context` unset if XMODIFIERS names no input method, or one that is not running."""
        if not self._method and os.environ.get("XMODIFIERS"):
            xlib.XSetLocaleModifiers(b"")
            self._method = xlib.XOpenIM(self._window._x_display, None, None, None)
            if self._method:
                xlib.XSetIMValues(
                    self._method, b"destroyCallback", ctypes.byref(self._destroy_callback), None
                )
        if self._method:
            window_id = self._window._window
            self._context = xlib.XCreateIC(
                self._method,
                b"inputStyle",
                _INPUT_STYLE,
                b"clientWindow",
                window_id,
                b"focusWindow",
                window_id,
                None,
            )

    def _select_context(self, context: Any) -> None:
        window = self._window
        if context is not window._x_ic:
            xlib.XUnsetICFocus(window._x_ic)
            window._x_ic = context
            if window._active:
                xlib.XSetICFocus(context)

    def _handle_server_exit(self, *_arguments: object) -> None:
        """Xlib frees the method and its context, so neither may be used again."""
        if self._window._x_ic is self._context:
            self._window._x_ic = self._builtin_context
            xlib.XSetICFocus(self._builtin_context)
        self._method = self._context = None
