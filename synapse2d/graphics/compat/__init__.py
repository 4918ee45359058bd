"""Every workaround for Arcade 4.0.0.dev8 and pyglet 3.0.dev11. Review this package when either is upgraded.

Importing it sets the options that both libraries read at import time, so it must precede `import arcade`.
"""

import os
import re
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from types import ModuleType
from typing import Any

import pyglet
lazy import arcade
lazy import numpy as np
lazy from arcade.gl import Context
lazy from PIL import Image

# An eager import would select X11 before ARCADE_HEADLESS is set. pyglet 3 has no `pyglet.gl`.
lazy from pyglet.graphics.api.gl import gl

lazy from synapse2d.graphics.compat.arcade_import import import_arcade_lazily
lazy from synapse2d.graphics.compat.native_window import NativeWindow

# Otherwise importing Arcade opens the audio device.
pyglet.options.audio = ("silent",)
# Otherwise every OpenGL call is followed by an error check, and the EGL version is printed to stdout.
pyglet.options.debug_api = False
# Otherwise pyglet starts several processes to locate FFmpeg, which it needs only to decode media files.
sys.modules["pyglet.media.codecs.ffmpeg_lib"] = None  # type: ignore[assignment]
# On Linux the file dialog module creates a ProcessPoolExecutor. That starts a resource tracker process,
# which reports leaked semaphores after os._exit.
sys.modules.setdefault("pyglet.window.dialog", ModuleType("pyglet.window.dialog"))

# With no interval, pyglet's event loop for Apple silicon busy-waits.
_EVENT_LOOP_INTERVAL_SECONDS = 0.002
# pyglet and Arcade have no common base class for OpenGL errors.
_OPENGL_ERROR_NAMES = "NoOpenGLException", "NoSuchConfigException"
_OPENGL_MODULE_PATTERN = re.compile(r"pyglet\.(graphics\.api|config|display\.headless|.*\.egl)|arcade\.gl")


@cache
def prepare_window_system() -> None:
    """Call this before importing Arcade or `pyglet.window`, which opens a hidden window at once."""
    if sys.platform == "linux" and not os.environ.get("ARCADE_HEADLESS"):
        from synapse2d.graphics.compat.x11_startup import prepare_backend

        prepare_backend()
    import_arcade_lazily()


def create_native_window(window: Any) -> NativeWindow:
    """Replace the faulty event handlers of `window`. Each import below works only on its own system."""
    if sys.platform == "win32":
        from synapse2d.graphics.compat.win32 import Win32Window

        return Win32Window(window)
    if sys.platform == "darwin":
        from pyglet.window.apple.cocoa import pyglet_view

        from synapse2d.graphics.compat.cocoa import CocoaWindow

        return CocoaWindow(window, pyglet_view)
    from synapse2d.graphics.compat.x11 import X11Window

    return X11Window(window)


def configure_context(ctx: Context) -> None:
    """Disable the parts of a new Arcade context that the game does not use."""
    # `Framebuffer.use` re-applies the current camera, which costs 13 µs and resets the scissor box.
    ctx.current_camera = None  # type: ignore[attr-defined]


@contextmanager
def omit_builtin_programs() -> Iterator[None]:
    """A new Arcade context compiles 16 programs that the game does not use. Each takes 2 ms and 1 MB."""
    load_program = arcade.ArcadeContext.load_program
    # The context only assigns their uniforms, which a dict accepts.
    arcade.ArcadeContext.load_program = lambda *_, **__: {}  # type: ignore[assignment, method-assign]
    try:
        yield
    finally:
        arcade.ArcadeContext.load_program = load_program  # type: ignore[method-assign]


def activate_context(window: Any) -> None:
    """`switch_to` changes only the driver's context; Arcade keeps its current window and context apart.

    pyglet also calls `switch_to` for a window that is moved or resized, even a hidden one.
    """
    if Context.active is window.ctx and window.context.core.current_context is window.context:
        return
    window.switch_to()
    arcade.set_window(window)
    Context.activate(window.ctx)


def run_event_loop() -> None:
    """Run pyglet's event loop without its periodic redraw, since the window schedules its own frames."""
    loop = pyglet.app.event_loop
    # On macOS 14 the redraw comes from a CADisplayLink, which only this private method stops.
    loop.push_handlers(on_enter=loop._unschedule_window_draw)
    loop.run(_EVENT_LOOP_INTERVAL_SECONDS)


def set_viewport(x: int, y: int, width: int, height: int) -> None:
    """Set the viewport in physical pixels. Arcade would multiply a window's viewport by its pixel ratio."""
    gl.glViewport(x, y, width, height)


def clear_framebuffer(red: float, green: float, blue: float, alpha: float) -> None:
    """Clear the bound framebuffer's color. Arcade's `clear` also saves and restores much of the state."""
    gl.glClearColor(red, green, blue, alpha)
    gl.glClear(gl.GL_COLOR_BUFFER_BIT)


def set_scissor(x: int, y: int, width: int, height: int) -> None:
    """Set the scissor box in physical pixels, until the next `Framebuffer.use(force=True)`."""
    gl.glScissor(x, y, width, height)


@contextmanager
def preserve_signal_handlers() -> Iterator[None]:
    """Restore the SIGINT and SIGTERM handlers. On macOS pyglet installs its own, which skip cleanup."""
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            if signal.getsignal(number) != handler:
                signal.signal(number, handler)


def is_missing_display_error(error: Exception) -> bool:
    """Compare by class name, because pyglet defines the class in its X11 backend."""
    return type(error).__name__ == "NoSuchDisplayException"


def is_opengl_error(error: Exception) -> bool:
    """Return whether `error` was raised within the OpenGL layer of pyglet or Arcade."""
    names = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__))
    return type(error).__name__ in _OPENGL_ERROR_NAMES or any(map(_OPENGL_MODULE_PATTERN.match, names))


class ManualFrameMixin:
    """A base class, listed before `arcade.Window`, for a window that schedules and sizes its own frames."""

    is_viewport_stale = True

    def set_update_rate(self, rate: float) -> None:
        """Leave Arcade's timer off: it catches up after a stall, and draws while the window is hidden."""

    def _on_resize(self, width: int, height: int) -> None:
        """Replace Arcade's handler, which would reset the viewport and the camera."""
        self.is_viewport_stale = True


def fit_screen_viewport(ctx: Context, framebuffer_size: tuple[int, int], pixel_ratio: float) -> None:
    """Make the window's viewport cover `framebuffer_size`, which is in physical pixels."""
    # Arcade multiplies by the pixel ratio and rounds down, which at 1.25 would lose the last pixels.
    width, height = ((side + 0.5) / pixel_ratio for side in framebuffer_size)
    ctx.screen.viewport = (0, 0, width, height)  # type: ignore[assignment]


def get_display_size() -> tuple[float, float]:
    """Return the size of the default display in logical pixels. pyglet scales it only on macOS."""
    screen = pyglet.display.get_display().get_default_screen()
    scale = 1 if sys.platform == "darwin" else screen.get_scale()
    return screen.width / scale, screen.height / scale


def convert_scroll_position(x: float, y: float, pixel_ratio: float) -> tuple[float, float]:
    """Return a scroll event's position in logical pixels. On Windows pyglet leaves this event unscaled."""
    return (x / pixel_ratio, y / pixel_ratio) if sys.platform == "win32" else (x, y)


def schedule_callback(delay_seconds: float, callback: Callable[[float], None]) -> None:
    """Call `callback` once, `delay_seconds` from now. pyglet would count from the start of the clock tick."""
    pyglet.clock.get_default().update_time()
    pyglet.clock.schedule_once(callback, delay_seconds)


def create_window_icon(image: Image.Image) -> pyglet.image.ImageData:
    """Convert an RGBA `image` to the system's channel order, since pyglet reorders channels slowly."""
    order = "BGRAAAAA" if sys.platform == "linux" else "BGRA"  # X11 takes a 64-bit long per pixel
    pixels = np.asarray(image)[..., ["RGBA".index(channel) for channel in order]]
    pitch = -len(order) * image.width
    return pyglet.image.ImageData(image.width, image.height, order, pixels.tobytes(), pitch)
