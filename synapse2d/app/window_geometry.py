"""The window's last size and position, kept in the cache directory."""

import logging
import math
from collections.abc import Sequence
from pathlib import Path

import msgspec

from synapse2d.errors import Synapse2dError
from synapse2d.files import write_file
from synapse2d.graphics.compat.native_window import Bounds, NativeWindow, list_monitors

_SAMPLE_DELAY_SECONDS = 0.5  # after a move or a resize; a sample costs round trips to the window system
_MIN_SIDE_PIXELS = 64
_MIN_VISIBLE_FRACTION = 0.5  # of the window's area, on all monitors together

logger = logging.getLogger(__name__)


class WindowGeometry(msgspec.Struct, frozen=True):
    bounds: Bounds  # while neither maximized nor in full screen
    is_maximized: bool = False


def is_on_screen(bounds: Bounds, monitors: Sequence[Bounds]) -> bool:
    """Return whether most of `bounds` is visible, including part of the top edge, which has the title bar."""
    if min(bounds.width, bounds.height) < _MIN_SIDE_PIXELS:
        return False
    visible_area = sum(bounds.intersect(monitor).area for monitor in monitors)
    is_top_edge_visible = any(bounds._replace(height=1).intersect(monitor).area for monitor in monitors)
    return is_top_edge_visible and visible_area >= _MIN_VISIBLE_FRACTION * bounds.area


def clamp_to_monitor(bounds: Bounds, monitors: Sequence[Bounds]) -> Bounds:
    """Move `bounds` into the monitor that it overlaps most. If it is too large, its top left is visible."""
    monitor = max(monitors, key=lambda monitor: bounds.intersect(monitor).area)
    return bounds._replace(
        x=max(monitor.x, min(bounds.x, monitor.x + monitor.width - bounds.width)),
        y=max(monitor.y, min(bounds.y, monitor.y + monitor.height - bounds.height)),
    )


def load_geometry(path: Path, monitors: Sequence[Bounds]) -> WindowGeometry | None:
    """Return None if `path` is missing or damaged, or if the window would not be on `monitors`."""
    try:
        geometry = msgspec.json.decode(path.read_bytes(), type=WindowGeometry)
    except (OSError, ValueError, msgspec.DecodeError) as error:
        logger.debug("Cannot read %s: %s", path, error)
        return None
    return geometry if is_on_screen(geometry.bounds, monitors) else None


def save_geometry(path: Path, geometry: WindowGeometry) -> None:
    try:
        write_file(path, msgspec.json.encode(geometry))
    except (OSError, Synapse2dError) as error:
        logger.info("Cannot save the window geometry: %s", error)


class GeometryTracker:
    """Applies the geometry in `path` to a window that is not yet shown, and tracks it until `save`."""

    def __init__(self, window: NativeWindow, path: Path) -> None:
        self._window = window
        self._path = path
        self._geometry = load_geometry(path, list_monitors())
        self._seconds_until_sample = _SAMPLE_DELAY_SECONDS
        if self._geometry:
            window.set_bounds(self._geometry.bounds)

    def restore_maximized_state(self) -> None:
        if self._geometry and self._geometry.is_maximized:
            self._window.maximize()

    def schedule_sample(self) -> None:
        """Call it when the window has moved or changed its size."""
        self._seconds_until_sample = min(self._seconds_until_sample, _SAMPLE_DELAY_SECONDS)

    def update(self, dt: float) -> None:
        self._seconds_until_sample -= dt
        if self._seconds_until_sample <= 0:
            self._seconds_until_sample = math.inf
            self._sample_geometry()

    def save(self) -> None:
        self._sample_geometry()
        if self._geometry:
            save_geometry(self._path, self._geometry)

    def _sample_geometry(self) -> None:
        window = self._window
        if window.is_fullscreen or window.is_minimized:  # Windows moves a minimized window off the desktop
            return
        is_maximized = window.is_maximized
        bounds = self._geometry.bounds if is_maximized and self._geometry else window.get_bounds()
        self._geometry = WindowGeometry(bounds, is_maximized)
