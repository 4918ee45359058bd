"""Makes pyglet's overlay window clickable, and shows it without taking the keyboard focus."""

import ctypes
import ctypes.util
import sys
from typing import Any

lazy from pyglet.libs.win32 import _user32, constants

if sys.platform == "linux":
    from pyglet.libs.linux.x11 import xlib, xsync

_XA_CARDINAL = 6


class OverlayMixin:
    """A base class, listed first, for a window of the overlay style."""

    has_transparency_failed = False

    def _set_transparency(self) -> None:
        """On Windows pyglet raises OSError where the desktop cannot blend, as under Wine."""
        try:
            super()._set_transparency()  # type: ignore[misc]
        except OSError:
            self.has_transparency_failed = True
            self._ex_ws_style = 0  # a layered window with no attributes would be invisible


def has_compositor(window: Any) -> bool:
    """Return whether the desktop blends a window's alpha channel."""
    if sys.platform != "linux":
        return not window.has_transparency_failed
    atom = xlib.XInternAtom(window._x_display, b"_NET_WM_CM_S%d" % window._x_screen_id, False)
    return bool(xlib.XGetSelectionOwner(window._x_display, atom))


def show_overlay(window: Any, *, takes_focus: bool) -> None:
    """pyglet's overlay style lets every click through, and `set_visible` always activates the window."""
    if sys.platform == "win32":
        _show_on_windows(window, takes_focus)
    elif sys.platform == "darwin":
        window.set_mouse_passthrough(False)
        window.set_visible(True) if takes_focus else window._nswindow.orderFrontRegardless()
    else:
        _show_on_x11(window, takes_focus)


def _show_on_windows(window: Any, takes_focus: bool) -> None:
    window._ex_ws_style &= ~constants.WS_EX_TRANSPARENT
    _user32.SetWindowLongW(window._hwnd, constants.GWL_EXSTYLE, window._ex_ws_style)
    flags = constants.SWP_NOMOVE | constants.SWP_NOSIZE | constants.SWP_SHOWWINDOW | constants.SWP_NOACTIVATE
    _user32.SetWindowPos(window._hwnd, constants.HWND_TOPMOST, 0, 0, 0, 0, flags)
    window._visible = True
    if takes_focus:
        window.activate()


def _show_on_x11(window: Any, takes_focus: bool) -> None:
    display, window_id = window._x_display, window._window
    # `set_mouse_passthrough(False)` declares the null pixmap with the wrong type, and raises ArgumentError.
    combine_mask = ctypes.CDLL(ctypes.util.find_library("Xext")).XShapeCombineMask
    combine_mask(
        display, ctypes.c_ulong(window_id), xsync.ShapeInput, 0, 0, ctypes.c_ulong(0), xsync.ShapeSet
    )
    user_time = xlib.XInternAtom(display, b"_NET_WM_USER_TIME", False)
    if takes_focus:
        xlib.XDeleteProperty(display, window_id, user_time)
    else:  # by the EWMH, a time of 0 asks the window manager not to focus the window when it is mapped
        zero = ctypes.cast(ctypes.pointer(ctypes.c_ulong(0)), ctypes.POINTER(ctypes.c_ubyte))
        xlib.XChangeProperty(display, window_id, user_time, _XA_CARDINAL, 32, xlib.PropModeReplace, zero, 1)
    window._set_wm_state("_NET_WM_STATE_ABOVE")  # a window manager clears it whenever the window is unmapped
    window.set_visible(True)
