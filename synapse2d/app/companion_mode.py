"""Switches between the city's window and the companion's. Both share one feed, monitor and profile."""

from collections.abc import Sequence
from dataclasses import replace

import pyglet

from synapse2d.app.options import WindowOptions
from synapse2d.app.screens.stack import ScreenStack
from synapse2d.app.screens.transition import FadeOverlay
from synapse2d.graphics import compat
from synapse2d.life import World
from synapse2d.monitoring.swarm_monitor import SwarmMonitor
from synapse2d.session.game_session import GameSession
from synapse2d.storage.profile import Profile
from synapse2d.theme import Theme
from synapse2d.ui.hud import Hud
lazy from synapse2d.app.companion_window import CompanionWindow
lazy from synapse2d.app.screens.companion import CompanionScreen
lazy from synapse2d.app.window import Window

_CITY_UPDATE_INTERVAL_SECONDS = 0.5


class CompanionMode:
    """While the companion is open, the city's window is hidden and its simulation is suspended."""

    def __init__(
        self,
        city_window: Window,
        session: GameSession,
        profile: Profile,
        monitor: SwarmMonitor,
        hud: Hud,
        options: WindowOptions,
        theme: Theme,
    ) -> None:
        self.window: CompanionWindow | None = None  # created on first use
        self.screen: CompanionScreen | None = None
        self.is_open = False
        self._city_window = city_window
        self._session = session
        self._profile = profile
        self._monitor = monitor
        self._hud = hud
        self._options = replace(options, size=None, is_fullscreen=False, is_borderless=False)
        self._theme = theme
        self._pending_seconds = 0.0

    def open(self, *, takes_focus: bool) -> None:
        if self.is_open:
            return
        self.is_open = True
        self._session.deselect_agent()
        self._get_world().suspend()
        self._city_window.stop_frames()
        self._city_window.hide()
        window = self.window or self._create_window()
        window.show_overlay(takes_focus=takes_focus)
        window.start_frames()

    def watch_agents(self, token_ids: Sequence[int]) -> None:
        """Show these agents in place of the pins."""
        assert self.screen
        self.screen.lounge.request_agents(token_ids)

    def open_city(self, token_id: int | None) -> None:
        """Hide the companion, and show the city with the gaze of `token_id`, if it is given."""
        assert self.window
        assert self.screen
        self.is_open = False
        self.screen.hud.close_menu()
        self.screen.session.deselect_agent()
        self.window.stop_frames()
        self.window.hide()
        self._get_world().resume()
        self._city_window.start_frames()
        self._city_window.show()
        if token_id is not None and token_id in self._session.roster.agents:
            self._session.fly_to_agent(token_id)
            self._session.camera.finish_flight()
            self._session.select_agent(token_id)

    def close(self) -> None:
        if self.window:
            self.window.close()

    def _get_world(self) -> World:
        world = self._session.world
        assert isinstance(world, World)
        return world

    def _create_window(self) -> CompanionWindow:
        screens = ScreenStack(FadeOverlay(self._theme.world.background))
        window = self.window = CompanionWindow(screens, self._profile, self._options)
        compat.activate_context(window)
        screen = self.screen = CompanionScreen(
            window.ctx,
            window,
            self._session,
            self._monitor,
            self._theme,
            on_open_city=self.open_city,
            on_quit=lambda: window.dispatch_event("on_close"),
        )
        screens.push(screen)
        window.apply_size()
        window.add_update_callback(self._update_city)
        if tree := self._hud.create_accessibility_tree(window):
            window.add_update_callback(lambda _dt: tree.process_requests(screen))
        window.add_close_callback(self._city_window.close)
        window.add_close_callback(pyglet.app.exit)
        return window

    def _update_city(self, dt: float) -> None:
        """Polls, alerts and storage follow the city's session, which needs no OpenGL."""
        self._pending_seconds += dt
        if self._pending_seconds >= _CITY_UPDATE_INTERVAL_SECONDS:
            seconds, self._pending_seconds = self._pending_seconds, 0.0
            self._city_window.run_update_callbacks(seconds)
            self._session.advance(seconds)
