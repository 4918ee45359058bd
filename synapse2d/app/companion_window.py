"""The companion's window: small, borderless and always on top."""

from synapse2d.app.options import WindowOptions
from synapse2d.app.screens.stack import ScreenStack
from synapse2d.app.window import Window
from synapse2d.app.window_geometry import clamp_to_monitor, is_on_screen, load_geometry
from synapse2d.core.easing import clamp
from synapse2d.files import get_cache_directory
from synapse2d.graphics.compat import overlay
from synapse2d.graphics.compat.native_window import Bounds, list_monitors
from synapse2d.storage.profile import Profile

_DEFAULT_WIDTH, _MIN_WIDTH, _MAX_WIDTH = 400, 240, 900  # logical pixels
_ASPECT_RATIO = 1.2
_RESIZE_FACTOR_PER_STEP = 1.12
_CORNER_MARGIN_PIXELS = 56  # from the monitor's bottom right corner, clear of a taskbar
_FPS = 15
_COMPOSITOR_CHECK_SECONDS = 2.0


class CompanionWindow(overlay.OverlayMixin, Window):
    title = "Synapse City companion"
    geometry_file_name = "companion.json"

    def __init__(self, screens: ScreenStack, profile: Profile, options: WindowOptions) -> None:
        size = _DEFAULT_WIDTH, round(_DEFAULT_WIDTH / _ASPECT_RATIO)
        super().__init__(screens, profile, options, size, style=self.WINDOW_STYLE_OVERLAY)
        self.is_transparent = overlay.has_compositor(self)
        self.is_hidden = True  # until it is shown, its position is not worth saving
        self._fps = options.fps or _FPS
        self._seconds_until_check = _COMPOSITOR_CHECK_SECONDS
        self.add_update_callback(self._check_compositor)
        self.bind_action("toggle_fullscreen", lambda: None)
        monitors = list_monitors()
        geometry = load_geometry(get_cache_directory() / self.geometry_file_name, monitors)
        self._bounds = geometry.bounds if geometry else self._get_corner_bounds(monitors[0])

    @property
    def frame_interval_seconds(self) -> float:
        return super().frame_interval_seconds if self.is_hidden else 1 / self._fps

    def show_overlay(self, *, takes_focus: bool) -> None:
        self.native.set_bounds(self._bounds)
        overlay.show_overlay(self, takes_focus=takes_focus)
        self.native.set_bounds(self._bounds)  # a window manager may have chosen another position
        self.is_hidden = False

    def move_by(self, dx: float, dy: float) -> None:
        """Move by logical pixels. Most of the window stays on a monitor."""
        bounds = self.native.get_bounds()
        scale = bounds.width / self.width
        self._apply_bounds(bounds._replace(x=round(bounds.x + dx * scale), y=round(bounds.y + dy * scale)))

    def resize_by_steps(self, step_count: float) -> None:
        """Resize about the window's center, and keep the whole window on its monitor."""
        bounds = self.native.get_bounds()
        logical_width = clamp(self.width * _RESIZE_FACTOR_PER_STEP**step_count, _MIN_WIDTH, _MAX_WIDTH)
        width = 2 * round(logical_width * bounds.width / self.width / 2)
        height = 2 * round(width / _ASPECT_RATIO / 2)
        x, y = bounds.x + (bounds.width - width) // 2, bounds.y + (bounds.height - height) // 2
        self._apply_bounds(clamp_to_monitor(Bounds(x, y, width, height), list_monitors()))

    def _apply_bounds(self, bounds: Bounds) -> None:
        if is_on_screen(bounds, list_monitors()):
            self._bounds = bounds
            self.native.set_bounds(bounds)

    def _get_corner_bounds(self, monitor: Bounds) -> Bounds:
        bounds = self.native.get_bounds()
        return bounds._replace(
            x=monitor.x + monitor.width - bounds.width - _CORNER_MARGIN_PIXELS,
            y=monitor.y + monitor.height - bounds.height - _CORNER_MARGIN_PIXELS,
        )

    def _check_compositor(self, dt: float) -> None:
        self._seconds_until_check -= dt
        if self._seconds_until_check <= 0:
            self._seconds_until_check = _COMPOSITOR_CHECK_SECONDS
            self.is_transparent = overlay.has_compositor(self)
