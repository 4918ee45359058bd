"""Makes pyglet's X11 backend accept any locale and any `Xft.dpi`, and create windows with no depth buffer."""

import locale
import re
from contextlib import suppress
from typing import Any

lazy from pyglet.config import OpenGLUserConfig
lazy from pyglet.display.xlib import XlibScreen
lazy from pyglet.libs.linux.x11 import xlib

_DPI_PATTERN = re.compile(rb"^Xft\.dpi:\s*(\d+(?:\.\d*)?)\s*$", re.MULTILINE)
_DEFAULT_DPI = 96
_MIN_DPI, _MAX_DPI = 48, 960


def prepare_backend() -> None:
    _select_utf8_locale()
    XlibScreen.get_dpi = _read_dpi
    _disable_depth_buffers()


def _disable_depth_buffers() -> None:
    """Arcade always requests one. Nothing uses it, and it disables the fast path of `create_bgra_texture`."""
    initialize = OpenGLUserConfig.__init__

    def initialize_without_depth(config: OpenGLUserConfig, **attributes: Any) -> None:
        initialize(config, **attributes | {"depth_size": 0, "stencil_size": 0})

    OpenGLUserConfig.__init__ = initialize_without_depth


def _select_utf8_locale() -> None:
    """Select a locale whose name ends in UTF-8: the user's if possible, since it selects the compose table.

    pyglet guesses the encoding from the name. It decodes keys as ASCII under C and en_IN, fails under en_NG,
    and crashes under a locale that Xlib does not know.
    """
    language = re.split(r"[.@]", locale.setlocale(locale.LC_CTYPE))[0]
    for name in (language, "C", "en_US"):
        with suppress(locale.Error):
            locale.setlocale(locale.LC_CTYPE, f"{name}.UTF-8")
            if xlib.XSupportsLocale():
                return


def _read_dpi(screen: Any) -> float:
    """pyglet parses the resource with `int`, but desktops write values such as 144.0 and 115.2."""
    match = _DPI_PATTERN.search(xlib.XResourceManagerString(screen.display._display) or b"")
    return float(match[1]) if match and _MIN_DPI <= float(match[1]) <= _MAX_DPI else _DEFAULT_DPI
