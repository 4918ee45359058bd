"""The window: paces the frames, and forwards its events to a screen stack."""

import math
import time
from collections.abc import Callable

import arcade
import pyglet
from PIL import Image

from synapse2d.app.frame_pacing import AutoQualityController, FramePacer
from synapse2d.app.options import WindowOptions
from synapse2d.app.power import BatteryMonitor
from synapse2d.app.screens.screen import Cursor, Screen
from synapse2d.app.screens.stack import ScreenStack
from synapse2d.app.window_geometry import GeometryTracker
from synapse2d.files import SPRITES, get_cache_directory
from synapse2d.graphics import compat
from synapse2d.graphics.compat.native_window import Bounds
from synapse2d.graphics.context import read_image, translate_opengl_errors
from synapse2d.storage.profile import Profile
from synapse2d.ui.key_bindings import find_action

TITLE = "Synapse City"
_ICON_SIDES_PIXELS = 32, 128
_MIN_DRAWABLE_SIDE_PIXELS = 16
_DESKTOP_MARGIN_PIXELS = 64  # the height reserved for the title bar and the taskbar
_AUTO_FPS, _AUTO_BATTERY_FPS = 60, 30
_UNFOCUSED_FPS = 20
_HIDDEN_FPS = 2
_HIDDEN_TIME_STEP_SECONDS = 0.1  # a hidden and silent game runs at a fifth of its speed
_MAX_RENDER_LEAD_SECONDS = 1 / 60  # how long before its presentation a frame may be rendered
_RENDER_LEAD_TOLERANCE = 1.01
_MAX_LEAD_INTERVAL_SECONDS = 1 / 21  # a longer frame hides the jitter, so it saves the second wake-up
_QUALITY_SAMPLE_INTERVAL_SECONDS = 0.25
_IDLE_DELAY_SECONDS = 0.1  # after an input event
_PRELOAD_DELAY_SECONDS = 0.2  # long enough for the first frame to be presented


def _load_icons() -> list[pyglet.image.ImageData]:
    with Image.open(SPRITES / "icon.png") as source:
        image = source.convert("RGBA")
    return [compat.create_window_icon(image.resize((side, side))) for side in _ICON_SIDES_PIXELS]


def _limit_to_display(width: int, height: int) -> tuple[int, int]:
    display_width, display_height = compat.get_display_size()
    return min(width, int(display_width)), min(height, int(display_height - _DESKTOP_MARGIN_PIXELS))


class Window(compat.ManualFrameMixin, arcade.Window):
    """It is created invisible, so that screens can be built on its context before `show`."""

    title = TITLE
    geometry_file_name = "window.json"
    _geometry_tracker: GeometryTracker | None = None  # pyglet can report a move during construction

    def __init__(
        self,
        screens: ScreenStack,
        profile: Profile,
        options: WindowOptions,
        default_size: tuple[int, int],
        *,
        style: str | None = None,
    ) -> None:
        with translate_opengl_errors(), compat.omit_builtin_programs():
            width, height = options.size or _limit_to_display(*default_size)
            super().__init__(
                width,
                height,
                self.title,
                resizable=True,
                antialiasing=False,
                vsync=True,
                visible=False,
                enable_polling=False,
                style=self.WINDOW_STYLE_BORDERLESS if options.is_borderless else style,
            )
        compat.configure_context(self.ctx)
        self.native = compat.create_native_window(self)
        self.set_icon(*_load_icons())
        self.screens = screens
        self.is_focused = True
        self.is_hidden = False
        self._profile = profile
        self.battery_monitor = BatteryMonitor(profile.warnings)
        geometry_path = get_cache_directory() / self.geometry_file_name
        self._geometry_tracker = None if options.size else GeometryTracker(self.native, geometry_path)
        self._starts_fullscreen = options.is_fullscreen
        self._bounds_before_hiding: Bounds | None = None
        self._auto_quality = AutoQualityController(self.ctx.info.RENDERER)
        self._action_handlers: dict[str | None, Callable[[], None]] = {
            "quit": lambda: self.dispatch_event("on_close"),
            "toggle_fullscreen": lambda: self.native.set_fullscreen(not self.native.is_fullscreen),
        }
        self._update_callbacks: list[Callable[[float], None]] = []
        self._close_callbacks: list[Callable[[], None]] = []
        self._capture_callback: Callable[[Image.Image], None] | None = None
        self._applied_size: tuple[tuple[int, int], float] | None = None
        self._applied_cursor: Cursor = "default"
        self._has_rendered_frame = False
        self._has_preloaded = False
        self._is_drawable = False
        self._idle_time = 0.0
        self._seconds_between_updates = 0.0  # since the last `on_update`
        self._frame_start_time = self._quality_sample_time = time.perf_counter()
        self._pacer = FramePacer(self._frame_start_time)

    @property
    def frame_interval_seconds(self) -> float:
        if self.is_hidden:
            return 1 / _HIDDEN_FPS
        fps = self._profile.settings.fps
        if isinstance(fps, str):
            fps = _AUTO_BATTERY_FPS if self.battery_monitor.is_on_battery else _AUTO_FPS
        if self.is_focused or self.screens.top.runs_unattended:
            return 1 / fps
        return 1 / min(fps, _UNFOCUSED_FPS)

    def get_quality_name(self) -> str:
        setting = self._profile.settings.quality
        return self._auto_quality.quality_name if setting == "auto" else setting

    def bind_action(self, action: str, handler: Callable[[], None]) -> None:
        """Handle `action`, from the key binding table, on every screen."""
        self._action_handlers[action] = handler

    def add_update_callback(self, callback: Callable[[float], None]) -> None:
        """Call `callback` before each update of the screens, with the seconds since its previous call."""
        self._update_callbacks.append(callback)

    def add_close_callback(self, callback: Callable[[], None]) -> None:
        """Call `callback` after the window has closed."""
        self._close_callbacks.append(callback)

    def capture_next_frame(self, callback: Callable[[Image.Image], None]) -> None:
        self._capture_callback = callback

    def show(self) -> None:
        self._frame_start_time = self._quality_sample_time = time.perf_counter()
        self._pacer = FramePacer(self._frame_start_time)
        if self._bounds_before_hiding:  # a window manager would place the window as a new one
            self.native.set_bounds(self._bounds_before_hiding)
        self.set_visible(True)
        self.is_hidden = False
        if self._geometry_tracker:
            self._geometry_tracker.restore_maximized_state()
        if self._starts_fullscreen:
            self.native.set_fullscreen(True)

    def hide(self) -> None:
        if self.visible:
            native = self.native
            self._starts_fullscreen = native.is_fullscreen
            has_own_bounds = not (native.is_fullscreen or native.is_maximized or native.is_minimized)
            self._bounds_before_hiding = native.get_bounds() if has_own_bounds else None
            if self._geometry_tracker:
                self._geometry_tracker.save()
        self.is_hidden = True
        self.set_visible(False)
        self.native.release_all_keys()  # on X11, pyglet discards key and focus events while it unmaps

    def run_event_loop(self) -> None:
        self.start_frames()
        compat.run_event_loop()

    def start_frames(self) -> None:
        """Make this window's OpenGL context current, and draw until `stop_frames`."""
        compat.activate_context(self)
        self._pacer = FramePacer(time.perf_counter())
        pyglet.clock.schedule_once(self._render_first_frame, 0)

    def stop_frames(self) -> None:
        for callback in self._render_first_frame, self._render_frame, self._present_frame, self._preload:
            pyglet.clock.unschedule(callback)

    def run_update_callbacks(self, dt: float) -> None:
        for callback in self._update_callbacks:
            callback(dt)

    def close(self) -> None:
        if self.closed:
            return
        self.stop_frames()
        compat.activate_context(self)
        if self._geometry_tracker:
            self._geometry_tracker.save()
        self.battery_monitor.close()
        self.screens.close()
        super().close()
        for callback in self._close_callbacks:
            callback()

    def apply_size(self) -> None:
        """Resize the screens if the window's size changed, unless it is too small to draw."""
        size = framebuffer_size, pixel_ratio = self.get_framebuffer_size(), self.get_pixel_ratio()
        self._is_drawable = min(framebuffer_size) >= _MIN_DRAWABLE_SIDE_PIXELS
        if self._is_drawable and (self.is_viewport_stale or size != self._applied_size):
            self.is_viewport_stale = False
            self._applied_size = size
            if self._geometry_tracker:
                self._geometry_tracker.schedule_sample()
            width, height = framebuffer_size
            self.screens.resize(width / pixel_ratio, height / pixel_ratio, pixel_ratio)
            compat.fit_screen_viewport(self.ctx, framebuffer_size, pixel_ratio)

    def _render_first_frame(self, _elapsed: float) -> None:
        self._render_frame(0)
        if not self._has_preloaded:
            compat.schedule_callback(_PRELOAD_DELAY_SECONDS, self._preload)

    def _preload(self, _elapsed: float) -> None:
        self._has_preloaded = True
        self.screens.preload()
        self.battery_monitor.start()

    def _render_frame(self, _elapsed: float) -> None:
        """Render the next frame before its deadline, so that a slow frame is still presented on time."""
        previous_start_time = self._frame_start_time
        self._frame_start_time = time.perf_counter()
        interval = self.frame_interval_seconds
        time_step = self._pacer.compute_time_step(self._frame_start_time, interval)
        if self.is_hidden and not self._profile.settings.sound:
            time_step = min(time_step, _HIDDEN_TIME_STEP_SECONDS)
        self._advance_frame(time_step)
        has_lead = interval < _MAX_LEAD_INTERVAL_SECONDS
        self._has_rendered_frame = has_lead and not self.is_hidden
        if not self.is_hidden:
            self.on_draw()
            self._sample_frame_time(previous_start_time, max(interval, _MAX_RENDER_LEAD_SECONDS))
            self.ctx.flush() if has_lead else self.flip()
        delay = self._pacer.schedule_next_frame(time.perf_counter(), interval)
        compat.schedule_callback(delay, self._present_frame if has_lead else self._render_frame)

    def _advance_frame(self, time_step: float) -> None:
        """An idle game needs one update for each tick. The frames between them only interpolate."""
        is_idle = self._frame_start_time > self._idle_time and not self.is_viewport_stale
        if is_idle and self.screens.advance_between_updates(time_step):
            self._seconds_between_updates += time_step
        else:
            self.on_update(time_step)

    def _get_input_screen(self) -> Screen:
        """Return the screen that receives an input event, and update on every frame for a while."""
        self._idle_time = time.perf_counter() + _IDLE_DELAY_SECONDS
        return self.screens.top

    def _present_frame(self, _elapsed: float) -> None:
        if self._has_rendered_frame:
            self.flip()
        interval = self.frame_interval_seconds
        if interval > _RENDER_LEAD_TOLERANCE * _MAX_RENDER_LEAD_SECONDS:
            compat.schedule_callback(interval - _MAX_RENDER_LEAD_SECONDS, self._render_frame)
        else:
            self._render_frame(0)

    def _sample_frame_time(self, previous_start_time: float, budget_seconds: float) -> None:
        if not self.is_focused or self._auto_quality.is_fixed or self._profile.settings.quality != "auto":
            return
        start_time = self._frame_start_time
        if start_time - self._quality_sample_time > _QUALITY_SAMPLE_INTERVAL_SECONDS:
            self._quality_sample_time = start_time
            self.ctx.finish()
            self._auto_quality.add_sample(
                render_fraction=(time.perf_counter() - start_time) / budget_seconds,
                interval_fraction=(start_time - previous_start_time) / budget_seconds,
            )

    def _apply_cursor(self, cursor: Cursor) -> None:
        if cursor != self._applied_cursor:
            self._applied_cursor = cursor
            self.set_mouse_cursor_visible(cursor != "hidden")
            self.set_mouse_cursor(
                self.get_system_mouse_cursor(self.CURSOR_HAND) if cursor == "hand" else None
            )

    def on_update(self, delta_time: float) -> None:
        compat.activate_context(self)
        self.apply_size()
        elapsed_seconds = self._seconds_between_updates + delta_time
        self._seconds_between_updates = 0.0
        if self._geometry_tracker:
            self._geometry_tracker.update(elapsed_seconds)
        self.run_update_callbacks(elapsed_seconds)
        self.screens.update(delta_time)
        self._apply_cursor(self.screens.top.cursor)

    def on_draw(self) -> None:
        compat.activate_context(self)
        if not self._seconds_between_updates:
            self.apply_size()
        if not self._is_drawable:
            return
        self.screens.draw(self.ctx.screen)
        if callback := self._capture_callback:
            self._capture_callback = None
            callback(read_image(self.ctx.screen))

    def on_mouse_motion(self, x: int, y: int, dx: int, dy: int) -> None:
        self._get_input_screen().on_mouse_motion(x, self.height - y, math.hypot(dx, dy))

    def on_mouse_leave(self, x: int, y: int) -> None:
        self._get_input_screen().on_mouse_leave()

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        self._get_input_screen().on_mouse_press(x, self.height - y, button)

    def on_mouse_drag(self, x: int, y: int, dx: int, dy: int, buttons: int, modifiers: int) -> None:
        self._get_input_screen().on_mouse_drag(x, self.height - y)

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        self._get_input_screen().on_mouse_release(x, self.height - y, button)

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        logical_x, logical_y = compat.convert_scroll_position(x, y, self.get_pixel_ratio())
        self._get_input_screen().on_mouse_scroll(logical_x, self.height - logical_y, scroll_x, scroll_y)

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        screen = self._get_input_screen()
        if handler := self._action_handlers.get(find_action(symbol, modifiers)):
            handler()
        else:
            screen.on_key_press(symbol, modifiers)

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._get_input_screen().on_key_release(symbol)

    def on_text(self, text: str) -> None:
        self._get_input_screen().on_text(text)

    def on_text_motion(self, motion: int) -> None:
        self._get_input_screen().on_text_motion(motion)

    def on_text_motion_select(self, motion: int) -> None:
        self._get_input_screen().on_text_selection(motion)

    def on_move(self, x: int, y: int) -> None:
        if self._geometry_tracker:
            self._geometry_tracker.schedule_sample()

    def on_activate(self) -> None:
        self.is_focused = True

    def on_deactivate(self) -> None:
        self.is_focused = False
        self.screens.top.on_focus_lost()

    def on_show(self) -> None:
        self.is_hidden = False

    def on_hide(self) -> None:
        self.is_hidden = True
