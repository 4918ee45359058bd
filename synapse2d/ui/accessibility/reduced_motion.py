"""The operating system's reduced-motion preference."""

import configparser
import ctypes
import logging
import os
import subprocess
import sys
import threading

import platformdirs

_SPI_GETCLIENTAREAANIMATION = 0x1042
_GSETTINGS_TIMEOUT_SECONDS = 5

logger = logging.getLogger(__name__)


class ReducedMotionPreference:
    """`is_enabled` is False until the query finishes. The query may run a subprocess, so it uses a thread."""

    is_enabled = False

    def start_query(self) -> None:
        threading.Thread(target=self._run_query, name="reduced-motion", daemon=True).start()

    def _run_query(self) -> None:
        try:
            self.is_enabled = _read_system_preference()
        except (OSError, ValueError, subprocess.SubprocessError, configparser.Error) as error:
            logger.debug("Cannot read the reduced-motion preference: %s", error)


def _read_system_preference() -> bool:
    if sys.platform == "win32":
        is_animated = ctypes.c_int(1)
        ctypes.windll.user32.SystemParametersInfoW(
            _SPI_GETCLIENTAREAANIMATION, 0, ctypes.byref(is_animated), 0
        )
        return not is_animated.value
    if sys.platform == "darwin":
        from pyglet.libs.darwin import cocoapy

        workspace = cocoapy.ObjCClass("NSWorkspace").sharedWorkspace()
        return bool(workspace.accessibilityDisplayShouldReduceMotion())
    if "KDE" in os.environ.get("XDG_CURRENT_DESKTOP", ""):
        kde_config = configparser.ConfigParser(strict=False, interpolation=None, allow_no_value=True)
        kde_config.read(platformdirs.user_config_path() / "kdeglobals", "utf-8")
        return kde_config.getfloat("KDE", "AnimationDurationFactor", fallback=1) == 0
    command = ["gsettings", "get", "org.gnome.desktop.interface", "enable-animations"]
    result = subprocess.run(command, capture_output=True, timeout=_GSETTINGS_TIMEOUT_SECONDS)
    return result.stdout.strip() == b"false"
