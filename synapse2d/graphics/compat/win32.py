"""Keyboard, input method, horizontal scrolling, clipboard and full screen on Windows."""

import ctypes
from array import array
from ctypes import wintypes
from typing import Any

from PIL import Image
from pyglet.libs.win32 import _kernel32, _user32, constants, winkey
from pyglet.window import key
from pyglet.window import win32 as win32_window

from synapse2d.graphics.compat.keyboard import US_SYMBOLS, resolve_symbol
from synapse2d.graphics.compat.native_window import Bounds, NativeWindow, encode_image, get_screen_bounds

_CF_DIB = 8
_IACE_DEFAULT = 0x10
_CFS_POINT = 2
_VK_PROCESSKEY = 0xE5  # replaces the virtual key of a press that the input method consumes
_WM_MOUSEHWHEEL = 0x020E
_KEY_DOWN_MESSAGES = constants.WM_KEYDOWN, constants.WM_SYSKEYDOWN
_KEY_UP_MESSAGES = constants.WM_KEYUP, constants.WM_SYSKEYUP
_KEY_CODE_MASK = 0x1FF  # of the high word of lParam: the scan code and the extended key flag
_HIGH_SURROGATES, _LOW_SURROGATES = range(0xD800, 0xDC00), range(0xDC00, 0xE000)
_FRAME_STYLE = constants.WS_CAPTION | constants.WS_THICKFRAME
_FRAME_CHANGE_FLAGS = constants.SWP_FRAMECHANGED | constants.SWP_NOZORDER | constants.SWP_NOOWNERZORDER


class _CompositionForm(ctypes.Structure):
    _fields_ = ("style", wintypes.DWORD), ("position", wintypes.POINT), ("area", wintypes.RECT)


class Win32Window(NativeWindow):
    def __init__(self, window: Any) -> None:
        super().__init__(window)
        # A private instance, without pyglet's argument types.
        self._user32 = ctypes.WinDLL("user32")  # type: ignore[attr-defined, unused-ignore]
        self._imm32 = ctypes.WinDLL("imm32")  # type: ignore[attr-defined, unused-ignore]
        self._imm32.ImmGetContext.restype = wintypes.HANDLE
        self._handle = wintypes.HWND(window._hwnd)
        self._windowed_state: tuple[int, wintypes.RECT] | None = None  # the style and the frame
        self._high_surrogate = ""
        handlers = window._event_handlers
        self._handle_bmp_character = handlers[constants.WM_CHAR]
        handlers.update(dict.fromkeys((*_KEY_DOWN_MESSAGES, *_KEY_UP_MESSAGES), self._handle_key_message))
        handlers[constants.WM_CHAR] = self._handle_character
        # The message may go to the child window under the pointer.
        for wheel_handlers in handlers, window._view_event_handlers:
            wheel_handlers[_WM_MOUSEHWHEEL] = self._handle_horizontal_wheel
        self.set_text_input_position(None)

    @property
    def is_fullscreen(self) -> bool:
        return self._windowed_state is not None

    @property
    def is_maximized(self) -> bool:
        return bool(self._user32.IsZoomed(self._handle))

    def set_fullscreen(self, is_fullscreen: bool) -> None:
        """pyglet would use the first monitor, and then restore the size that the window was created with."""
        user32, handle = self._user32, self._handle
        if is_fullscreen and not self._windowed_state:
            style, frame = user32.GetWindowLongW(handle, constants.GWL_STYLE), wintypes.RECT()
            user32.GetWindowRect(handle, ctypes.byref(frame))
            monitor = get_screen_bounds(self._find_screen())
            self._windowed_state = style, frame
            self._set_frame(style & ~(_FRAME_STYLE | constants.WS_MAXIMIZE), monitor)
        elif self._windowed_state and not is_fullscreen:
            style, frame = self._windowed_state
            self._set_frame(
                style, Bounds(frame.left, frame.top, frame.right - frame.left, frame.bottom - frame.top)
            )
            self._windowed_state = None

    def get_bounds(self) -> Bounds:
        return Bounds(*self._window.get_location(), *self._window.get_framebuffer_size())

    def set_bounds(self, bounds: Bounds) -> None:
        window = self._window
        window.set_location(bounds.x, bounds.y)  # first, since the target monitor determines the scale
        # pyglet multiplies by the scale and rounds down.
        window.set_size((bounds.width + 0.5) / window.scale, (bounds.height + 0.5) / window.scale)

    def set_text_input_position(self, position: tuple[int, int] | None) -> None:
        imm32, handle = self._imm32, self._handle
        imm32.ImmAssociateContextEx(handle, None, 0 if position is None else _IACE_DEFAULT)
        if position is not None and (context := wintypes.HANDLE(imm32.ImmGetContext(handle))):
            form = _CompositionForm(_CFS_POINT, wintypes.POINT(*position))
            imm32.ImmSetCompositionWindow(context, ctypes.byref(form))
            imm32.ImmReleaseContext(handle, context)

    def set_clipboard_text(self, text: str) -> None:
        """pyglet allocates `len(text)` UTF-16 units, so pass each surrogate as a character."""
        self._window.set_clipboard_text("".join(map(chr, array("H", text.encode("utf-16-le")))))

    def set_clipboard_image(self, image: Image.Image) -> bool:
        data = encode_image(image, "DIB")
        if not _user32.OpenClipboard(self._handle):
            return False
        try:
            _user32.EmptyClipboard()
            if not (memory := _kernel32.GlobalAlloc(constants.GMEM_MOVEABLE, len(data))):
                return False
            ctypes.memmove(_kernel32.GlobalLock(memory), data, len(data))
            _kernel32.GlobalUnlock(memory)
            return bool(_user32.SetClipboardData(_CF_DIB, memory))
        finally:
            _user32.CloseClipboard()

    def _set_frame(self, style: int, frame: Bounds) -> None:
        self._user32.SetWindowLongW(self._handle, constants.GWL_STYLE, style)
        self._user32.SetWindowPos(self._handle, None, *frame, _FRAME_CHANGE_FLAGS)

    def _handle_key_message(self, message: int, virtual_key: int, flags: int) -> None:
        """Return None, so that the system also handles the message: Alt+F4 depends on it."""
        if virtual_key == constants.VK_SHIFT:  # pyglet dispatches both Shift keys from raw input
            return
        key_code = flags >> 16 & _KEY_CODE_MASK or virtual_key << 16  # synthetic input may have no scan code
        modifiers = self._window._get_modifiers(flags) & ~key.MOD_SHIFT
        # pyglet's own state misses a Shift that is held when the focus returns.
        if ctypes.c_short(self._user32.GetKeyState(constants.VK_SHIFT)).value < 0:
            modifiers |= key.MOD_SHIFT
        if message in _KEY_UP_MESSAGES:
            self._dispatch_key_release(key_code, modifiers)
            return
        if virtual_key == _VK_PROCESSKEY:
            return
        # A non-Latin layout already has the US virtual keys.
        character_code = self._user32.MapVirtualKeyW(virtual_key, constants.MAPVK_VK_TO_CHAR)
        layout_symbol = winkey.keymap.get(virtual_key) or winkey.chmap.get(character_code)
        is_modified = bool(modifiers & (key.MOD_SHIFT | key.MOD_CTRL))
        if not is_modified and character_code in (key.PLUS, key.MINUS, key.EQUAL):
            layout_symbol = character_code  # the French minus key has the virtual key of the digit 6
        symbol = resolve_symbol(
            layout_symbol, US_SYMBOLS.get(key_code), is_latin_layout=True, is_modified=is_modified
        )
        self._dispatch_key_press(key_code, symbol, modifiers)
        self._dispatch_motion(win32_window._motion_map, layout_symbol, modifiers)

    def _handle_character(self, message: int, code_unit: int, flags: int) -> int:
        """Join a surrogate pair, such as an emoji, which arrives as two messages."""
        high_surrogate, self._high_surrogate = self._high_surrogate, ""
        if code_unit in _HIGH_SURROGATES:
            self._high_surrogate = chr(code_unit)
        elif code_unit not in _LOW_SURROGATES:
            self._handle_bmp_character(message, code_unit, flags)
        elif high_surrogate:
            pair = (high_surrogate + chr(code_unit)).encode("utf-16", "surrogatepass")
            self._window.dispatch_event("on_text", pair.decode("utf-16"))
        return 0

    def _handle_horizontal_wheel(self, message: int, wheel_state: int, position: int) -> int:
        window = self._window
        notches = ctypes.c_short(wheel_state >> 16).value / constants.WHEEL_DELTA
        window.dispatch_event("on_mouse_scroll", window._mouse_x, window._mouse_y, notches, 0)
        return 0
