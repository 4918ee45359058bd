"""Wraps AccessKit's Windows, macOS and Unix adapters in one interface for a pyglet window."""

import sys
from collections.abc import Callable
from typing import Any

import accesskit


class PlatformAdapter:
    """On Windows, `window` must still be hidden. The callbacks may be called from any thread."""

    def __init__(
        self,
        window: Any,
        on_activate: Callable[[], None],
        on_request: Callable[[Any], None],
        on_deactivate: Callable[[], None],
    ) -> None:
        self._window = window
        self._on_activate = on_activate
        self._on_request = on_request
        self._native_adapter: Any = None
        self._macos_view: object = None
        self._has_focus = True
        if sys.platform == "win32":
            self._native_adapter = accesskit.windows.SubclassingAdapter(window._hwnd, on_activate, on_request)
        elif sys.platform != "darwin":
            self._native_adapter = accesskit.unix.Adapter(on_activate, on_request, on_deactivate)
        window.push_handlers(
            on_activate=lambda: self._set_window_focus(True),
            on_deactivate=lambda: self._set_window_focus(False),
        )
        self.sync_native_view()
        self._set_window_focus(True)

    def sync_native_view(self) -> None:
        """On macOS, toggling full screen replaces pyglet's NSView, and each view needs its own adapter."""
        if sys.platform == "darwin" and (view := self._window._nsview) is not self._macos_view:
            self._macos_view = view
            self._native_adapter = accesskit.macos.SubclassingAdapter(
                view.ptr, self._on_activate, self._on_request
            )
            self._set_window_focus(self._has_focus)

    def get_window_position(self) -> tuple[int, int] | None:
        """Return None on the platforms whose adapter determines the position itself."""
        return None if sys.platform in ("win32", "darwin") else self._window.get_location()

    def update_tree(self, build_tree: Callable[[], Any]) -> None:
        if position := self.get_window_position():
            x, y = position
            width, height = self._window.get_framebuffer_size()
            bounds = accesskit.Rect(x, y, x + width, y + height)
            self._native_adapter.set_root_window_bounds(bounds, bounds)
        _raise_events(self._native_adapter.update_if_active(build_tree))

    def _set_window_focus(self, has_focus: bool) -> None:
        self._has_focus = has_focus
        if sys.platform == "darwin":
            _raise_events(self._native_adapter.update_view_focus_state(has_focus))
        elif sys.platform != "win32":
            self._native_adapter.update_window_focus_state(has_focus)


def _raise_events(events: Any) -> None:
    if events is not None:
        events.raise_events()
