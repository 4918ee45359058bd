"""Keyboard, clipboard and full screen on X11."""

import ctypes
import select
import string
import time
import unicodedata
from typing import Any

from PIL import Image
from pyglet.libs.linux.x11 import xlib
from pyglet.window import key
from pyglet.window import xlib as xlib_window

from synapse2d.graphics.compat.keyboard import US_SYMBOLS, resolve_symbol
from synapse2d.graphics.compat.native_window import Bounds, NativeWindow, encode_image, get_screen_bounds
from synapse2d.graphics.compat.x11_input_method import InputMethod

_KEY_CODE_OFFSET = 8  # an evdev key code is the PC scan code plus this
_LAYOUT_PROBE_KEY_CODE = 43  # H on a US keyboard, and a letter on every Latin layout
_GROUP_MASK = 0x6000  # the bits of an event's state that select the active layout
_MODIFIER_MASK = xlib.ShiftMask | xlib.ControlMask | xlib.Mod5Mask  # Mod5 is AltGr
_TEXT_BUFFER_BYTES = 1024  # an input method commits a whole phrase at once
_ISO_LEFT_TAB = 0xFE20
_SYMBOL_ALIASES = frozendict(
    {ord(letter.upper()): ord(letter) for letter in string.ascii_lowercase}
    | {_ISO_LEFT_TAB: key.TAB, key.NUM_PAGE_UP: key.PAGEUP, key.NUM_PAGE_DOWN: key.PAGEDOWN}
    | {
        getattr(key, f"NUM_{name}"): getattr(key, name)
        for name in ("LEFT", "RIGHT", "UP", "DOWN", "HOME", "END", "DELETE")
    }
)

_CLIPBOARD_TIMEOUT_SECONDS = 0.5
_CLIPBOARD_POLL_SECONDS = 0.02
_PNG_TARGET = "image/png"
_REQUEST_UNIT_BYTES = 4
_REQUEST_HEADER_BYTES = 32
_ANY_PROPERTY_TYPE = 0
_APPLICATION_SOURCE = 1  # the source indication of an EWMH request
_FULLSCREEN = "_NET_WM_STATE_FULLSCREEN"
_MAXIMIZED = "_NET_WM_STATE_MAXIMIZED_HORZ", "_NET_WM_STATE_MAXIMIZED_VERT"


class _Utf8SizedText(str):
    """pyglet sends `len(text)` bytes of the clipboard, which would truncate text that is not ASCII."""

    def __len__(self) -> int:
        return len(self.encode())


class X11Window(NativeWindow):
    def __init__(self, window: Any) -> None:
        super().__init__(window)
        self._display = window._x_display
        self._window_id = window._window
        self._unmanaged_bounds: Bounds | None = None  # before full screen, if there is no window manager
        for handlers in (window._event_handlers, window._view_event_handlers):
            handlers[xlib.KeyPress] = handlers[xlib.KeyRelease] = self._handle_key_event
        self._input_method = InputMethod(window)
        self._clipboard_png: bytes | None = None
        self._handle_text_request = window._event_handlers[xlib.SelectionRequest]
        window._event_handlers[xlib.SelectionRequest] = self._handle_selection_request

    @property
    def is_fullscreen(self) -> bool:
        return self._unmanaged_bounds is not None or self._has_state(_FULLSCREEN)

    @property
    def is_maximized(self) -> bool:
        return all(map(self._has_state, _MAXIMIZED))

    def set_fullscreen(self, is_fullscreen: bool) -> None:
        """pyglet would recreate the window, and lose its size, icon, clipboard and input context."""
        if self._unmanaged_bounds and not is_fullscreen:
            xlib.XMoveResizeWindow(self._display, self._window_id, *self._unmanaged_bounds)
            self._unmanaged_bounds = None
        elif self._read_ids(self._window._get_root(), "_NET_SUPPORTING_WM_CHECK"):
            self._request_state(is_fullscreen, _FULLSCREEN)
        elif is_fullscreen and not self._unmanaged_bounds:
            self._unmanaged_bounds = self.get_bounds()
            xlib.XMoveResizeWindow(self._display, self._window_id, *get_screen_bounds(self._find_screen()))

    def maximize(self) -> None:
        self._request_state(True, *_MAXIMIZED)

    def get_bounds(self) -> Bounds:
        return Bounds(*self._window.get_location(), *self._window.get_framebuffer_size())

    def set_bounds(self, bounds: Bounds) -> None:
        # Without these hints a window manager ignores the position, or applies it to the frame.
        hints = xlib.XSizeHints(flags=xlib.USPosition | xlib.PWinGravity, win_gravity=xlib.StaticGravity)
        xlib.XSetWMNormalHints(self._display, self._window_id, ctypes.byref(hints))
        self._window.set_size(bounds.width, bounds.height)
        xlib.XMoveWindow(self._display, self._window_id, bounds.x, bounds.y)

    def set_text_input_position(self, position: tuple[int, int] | None) -> None:
        if position is None:
            if self._input_method.is_connected:
                self.release_all_keys()  # the input method may not have returned their release events
            self._input_method.disable()
        else:
            self._input_method.enable(*position)

    def set_clipboard_text(self, text: str) -> None:
        self._clipboard_png = None
        self._window.set_clipboard_text(_Utf8SizedText(text))

    def set_clipboard_image(self, image: Image.Image) -> bool:
        """The PNG is sent in one request, so it must fit the server's limit, which is usually 16 MiB."""
        data = encode_image(image, "PNG")
        max_units = xlib.XExtendedMaxRequestSize(self._display) or xlib.XMaxRequestSize(self._display)
        if len(data) > max_units * _REQUEST_UNIT_BYTES - _REQUEST_HEADER_BYTES:
            return False
        self.set_clipboard_text("")  # takes the selection
        self._clipboard_png = data
        return True

    def _handle_selection_request(self, event: Any) -> None:
        if self._clipboard_png is None:
            self._handle_text_request(event)
            return
        request, reply = event.xselectionrequest, xlib.XEvent()
        png_atom, targets_atom = self._get_atom(_PNG_TARGET), self._get_atom("TARGETS")
        notification = reply.xselection
        notification.type, notification.requestor = xlib.SelectionNotify, request.requestor
        notification.selection, notification.target = request.selection, request.target
        notification.time = request.time
        # By target: the property's type, the bits of an item, the item count and the data.
        responses = {
            targets_atom: (self._get_atom("ATOM"), 32, 2, bytes((xlib.Atom * 2)(targets_atom, png_atom))),
            png_atom: (png_atom, 8, len(self._clipboard_png), self._clipboard_png),
        }
        if request.target in responses:
            type_atom, item_bits, item_count, data = responses[request.target]
            notification.property = request.property or request.target
            xlib.XChangeProperty(
                self._display,
                request.requestor,
                notification.property,
                type_atom,
                item_bits,
                xlib.PropModeReplace,
                (ctypes.c_ubyte * len(data)).from_buffer_copy(data),
                item_count,
            )
        xlib.XSendEvent(self._display, request.requestor, False, 0, ctypes.byref(reply))
        xlib.XFlush(self._display)

    def get_clipboard_text(self) -> str:
        """Return "" if the owner times out or sends invalid UTF-8, on which pyglet would hang or raise."""
        window, clipboard = self._window, self._window._clipboard_atom
        owner = xlib.XGetSelectionOwner(self._display, clipboard)
        if owner == self._window_id:
            return str(window._clipboard_str or "")
        if not owner or not self._request_clipboard():
            return ""
        data, size, actual_type = window.get_single_property(self._window_id, clipboard, window._utf8_atom)
        try:
            return ctypes.string_at(data, size).decode() if actual_type == window._utf8_atom else ""
        except UnicodeDecodeError:
            return ""
        finally:
            xlib.XFree(data)

    def _request_clipboard(self) -> bool:
        """Return whether the owner stored the text in the window's CLIPBOARD property before the timeout."""
        clipboard, event = self._window._clipboard_atom, xlib.XEvent()

        def take_reply() -> bool:
            return xlib.XCheckTypedWindowEvent(self._display, self._window_id, xlib.SelectionNotify, event)

        while take_reply():  # late replies to requests that timed out
            pass
        xlib.XConvertSelection(
            self._display, clipboard, self._window._utf8_atom, clipboard, self._window_id, xlib.CurrentTime
        )
        deadline = time.monotonic() + _CLIPBOARD_TIMEOUT_SECONDS
        while not take_reply():
            if time.monotonic() > deadline:
                return False
            select.select([xlib.XConnectionNumber(self._display)], [], [], _CLIPBOARD_POLL_SECONDS)
        return bool(event.xselection.property)

    def _handle_key_event(self, event: Any) -> None:
        key_code, state = event.xkey.keycode, event.xkey.state
        modifiers = self._window._translate_modifiers(state)
        layout_symbol = _look_up_symbol(event.xkey, key_code, state)
        # While the pointer is in the window, keys go to pyglet's child window, which has no input context.
        event.xkey.window = self._window_id
        is_filtered = xlib.XFilterEvent(event, self._window_id)  # by a compose sequence or an input method
        if event.type == xlib.KeyRelease:
            self._dispatch_key_release(key_code, modifiers)
            return
        text = "" if is_filtered else self._look_up_text(event.xkey)
        if key_code and not is_filtered:  # a composed character arrives with key code 0
            probe_symbol = _look_up_symbol(event.xkey, _LAYOUT_PROBE_KEY_CODE, state & _GROUP_MASK)
            symbol = resolve_symbol(
                layout_symbol,
                US_SYMBOLS.get(key_code - _KEY_CODE_OFFSET),
                is_latin_layout=key.A <= probe_symbol <= key.Z,
                is_modified=bool(state & _MODIFIER_MASK),
            )
            self._dispatch_key_press(key_code, symbol, modifiers)
            if self._dispatch_motion(xlib_window._motion_map, layout_symbol, modifiers):
                return
        if text and not modifiers & (key.MOD_CTRL | key.MOD_ALT):
            self._window.dispatch_event("on_text", text)

    def _look_up_text(self, key_event: Any) -> str:
        buffer, status = ctypes.create_string_buffer(_TEXT_BUFFER_BYTES), ctypes.c_int()
        xlib.Xutf8LookupString(self._window._x_ic, key_event, buffer, len(buffer) - 1, None, status)
        text = buffer.value.decode(errors="ignore")
        return "".join(character for character in text if unicodedata.category(character) != "Cc")

    def _get_atom(self, name: str) -> int:
        return xlib.XInternAtom(self._display, name.encode(), False)

    def _read_ids(self, window_id: int, property_name: str) -> list[int]:
        """Return the atoms or window IDs in a property."""
        atom = self._get_atom(property_name)
        data, count, _ = self._window.get_single_property(window_id, atom, _ANY_PROPERTY_TYPE)
        ids = list(ctypes.cast(data, ctypes.POINTER(ctypes.c_ulong))[:count]) if count else []
        xlib.XFree(data)
        return ids

    def _has_state(self, name: str) -> bool:
        return self._get_atom(name) in self._read_ids(self._window_id, "_NET_WM_STATE")

    def _request_state(self, is_enabled: bool, *names: str) -> None:
        event = xlib.XEvent()
        message = event.xclient
        message.type, message.window, message.format = xlib.ClientMessage, self._window_id, 32
        message.message_type = self._get_atom("_NET_WM_STATE")
        message.data.l[0], message.data.l[3] = is_enabled, _APPLICATION_SOURCE
        for index, name in enumerate(names, 1):
            message.data.l[index] = self._get_atom(name)
        mask = xlib.SubstructureRedirectMask | xlib.SubstructureNotifyMask
        xlib.XSendEvent(self._display, self._window._get_root(), False, mask, ctypes.byref(event))
        xlib.XFlush(self._display)


def _look_up_symbol(key_event: Any, key_code: int, state: int) -> int:
    """Return the symbol that `key_code` has in the modifier and layout `state`."""
    probe, keysym = xlib.XKeyEvent.from_buffer_copy(key_event), xlib.KeySym()
    probe.keycode, probe.state = key_code, state
    xlib.XLookupString(probe, None, 0, ctypes.byref(keysym), None)
    return _SYMBOL_ALIASES.get(keysym.value, keysym.value)
