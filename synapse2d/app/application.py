"""Assembles the game: the session and its subscribers, the window, and the screens."""

import gc
from collections.abc import Callable, Collection
from functools import cached_property
lazy import threading
lazy import webbrowser

from synapse2d.app import bootstrap
from synapse2d.app.arena_launcher import ArenaLauncher
from synapse2d.app.card_export import CardExporter
from synapse2d.app.companion_mode import CompanionMode
from synapse2d.app.media_export import MediaExporter
from synapse2d.app.options import WindowOptions
from synapse2d.app.power import DisplayWakeLock
from synapse2d.app.screens.city import CityScreen
from synapse2d.app.screens.stack import ScreenStack
from synapse2d.app.screens.transition import FadeOverlay
from synapse2d.app.seat_alerts import SeatAlerts
from synapse2d.app.text_input import InputMethodController
from synapse2d.graphics import compat
from synapse2d.graphics.context import translate_opengl_errors
from synapse2d.render.city.renderer import CityRenderer
from synapse2d.theme import DEFAULT_THEME, Theme
from synapse2d.ui.hud import Hud
lazy from synapse2d.app.photo.controller import PhotoController
lazy from synapse2d.app.photo.framing import Framing
lazy from synapse2d.app.screens.photo import PhotoScreen
lazy from synapse2d.app.window import Window

DEFAULT_WINDOW_SIZE = 1366, 768
_WAKE_LOCK_CHECK_SECONDS = 0.5  # the full screen state costs a round trip to the window system


class Application:
    """Constructing it opens the window. It is also the HUD's WindowServices."""

    def __init__(self, options: WindowOptions, theme: Theme = DEFAULT_THEME) -> None:
        self.profile = bootstrap.load_profile(options, prints_warnings=False)  # the HUD shows them
        self.profile.override_settings(fps=options.fps, poll=options.poll_interval_seconds)
        size = options.size or DEFAULT_WINDOW_SIZE
        self.session = bootstrap.create_session(options, size, waits_for_feed=False)
        self.screens = ScreenStack(FadeOverlay(theme.world.background))
        try:
            with translate_opengl_errors():
                window_class = Window  # resolves the lazy import, which connects to the display
            self.window = window_class(self.screens, self.profile, options, DEFAULT_WINDOW_SIZE)
            self._open_city(options, theme)
        except BaseException:
            self.session.feed.close()
            raise

    def _open_city(self, options: WindowOptions, theme: Theme) -> None:
        window, session, profile = self.window, self.session, self.profile
        profile_binding = bootstrap.subscribe_profile(session, profile)
        monitor = bootstrap.subscribe_monitor(session, profile)
        renderer = CityRenderer(window.ctx, session, theme, window.get_quality_name())
        renderer.scenery.follows_local_time = True
        hud = Hud(window.ctx, session, renderer, profile, monitor, self, theme)
        self.exporter = MediaExporter(hud.show_toast)
        self._options, self._theme = options, theme
        self._card_exporter = CardExporter(session.feed, profile, monitor.history, theme, hud.show_toast)
        sound_controller = bootstrap.subscribe_sound(session, profile, hud.show_warning)
        self.arena_launcher = ArenaLauncher(
            window.ctx, session, self.screens, theme, options.seed, profile, sound_controller.play_chime
        )
        self.city_screen = CityScreen(
            session,
            renderer,
            hud,
            profile,
            options,
            sound_controller=sound_controller,
            get_quality_name=window.get_quality_name,
            on_open_companion=lambda: self.companion.open(takes_focus=True),
            on_open_photo_mode=self._open_photo_mode,
            on_cabinet_click=self.arena_launcher.open_at_cabinet,
        )
        self.screens.push(self.city_screen)
        window.apply_size()
        self.city_screen.start()

        monitor.start_visit()
        profile_binding.detect_system_preferences()
        bootstrap.subscribe_visit_recorder(session, profile)
        self.seat_alerts = SeatAlerts(session, profile, monitor.history, hud.show_toast)
        hud.attach_window(window)

        window.bind_action("save_screenshot", self._save_screenshot)
        window.bind_action("save_loop", self._save_loop)
        window.add_update_callback(profile_binding.update)
        window.add_update_callback(self.seat_alerts.update)
        window.add_update_callback(lambda _dt: self.exporter.report_finished_jobs())
        window.add_update_callback(self._card_exporter.report_finished_job)
        window.add_update_callback(InputMethodController(window, self.city_screen).update)
        self._wake_lock = DisplayWakeLock(profile.warnings)
        self._seconds_until_wake_lock_check = 0.0
        window.add_update_callback(self._update_wake_lock)
        self.companion = CompanionMode(window, session, profile, monitor, hud, options, theme)
        window.add_close_callback(self.companion.close)
        window.add_close_callback(lambda: self._wake_lock.set_enabled(False))
        window.add_close_callback(profile.flush)
        window.add_close_callback(monitor.history.flush)
        window.add_close_callback(session.feed.close)
        window.add_close_callback(self.exporter.close)
        window.add_close_callback(self._card_exporter.close)
        if not options.starts_as_companion:
            window.show()

    def call_with_real_roster(self, callback: Callable[[], None]) -> None:
        """Call `callback` now or, while the demo is the fallback for a URL, once the URL has answered."""

        def call_if_ready(_update: object = None) -> None:
            origin = self.session.feed.origin
            if not (origin.kind == "demo" and origin.notice):
                self.session.unsubscribe(call_if_ready)
                callback()

        self.session.subscribe(call_if_ready)
        call_if_ready()

    def _update_wake_lock(self, dt: float) -> None:
        self._seconds_until_wake_lock_check -= dt
        if self._seconds_until_wake_lock_check <= 0:
            self._seconds_until_wake_lock_check = _WAKE_LOCK_CHECK_SECONDS
            self._wake_lock.set_enabled(self.city_screen.is_ambient and self.window.native.is_fullscreen)

    @cached_property
    def _photo_controller(self) -> PhotoController:
        return PhotoController(self.window, self.session, self.exporter, self._theme, self._options.seed)

    def _open_photo_mode(self) -> None:
        ui_scale, set_frozen = self.profile.settings.scale, self.city_screen.set_frozen
        self.screens.push(
            PhotoScreen(self.window.ctx, self._photo_controller, self._theme, ui_scale, set_frozen)
        )

    def _get_framing(self) -> Framing:
        screen = self.screens.top
        return screen.framing if isinstance(screen, PhotoScreen) else self._photo_controller.create_framing()

    def _save_screenshot(self) -> None:
        if isinstance(self.screens.top, CityScreen | PhotoScreen):
            self._photo_controller.save_picture(self._get_framing())
        else:
            self.window.capture_next_frame(self.exporter.export_screenshot)

    def _save_loop(self) -> None:
        self._photo_controller.save_loop(self._get_framing())

    def get_clipboard_text(self) -> str:
        return self.window.native.get_clipboard_text()

    def set_clipboard_text(self, text: str) -> None:
        self.window.native.set_clipboard_text(text)

    def open_url(self, url: str) -> None:
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()

    def export_card(self, token_ids: Collection[int], *, is_loop: bool) -> None:
        self._card_exporter.export_card(token_ids, is_loop=is_loop)

    def open_arena(self, token_id: int) -> None:
        self.arena_launcher.open_for_agent(token_id)

    def open_cabinet(self, position: tuple[float, float]) -> None:
        self.arena_launcher.open_at_cabinet(position)


def run_application(options: WindowOptions, on_start: Callable[[Application], None] | None = None) -> None:
    """Open the window, call `on_start`, and run the event loop until the window closes."""
    gc.disable()  # start-up creates little garbage, so a collection would only traverse long-lived objects
    application = Application(options)
    gc.freeze()
    gc.enable()
    try:
        if on_start:
            on_start(application)
        if options.starts_as_companion:
            compat.run_event_loop()  # `on_start` has started the companion's frames
        else:
            application.window.run_event_loop()
    except KeyboardInterrupt:
        application.exporter.cancel_loop()
        raise
    finally:
        application.window.close()
