"""The UI's entry points: update, input and draw."""

from typing import Any

lazy from arcade.gl import Context, Framebuffer

from synapse2d.graphics import system_text
from synapse2d.monitoring.swarm_monitor import SwarmMonitor
from synapse2d.session.game_session import GameSession
from synapse2d.session.hud_layout import HudLayout, Insets
from synapse2d.storage.profile import Profile
from synapse2d.swarm import Update
from synapse2d.theme import Theme
from synapse2d.ui import actions
from synapse2d.ui.keyboard_input import KeyboardInput
from synapse2d.ui.panel_manager import PanelManager
from synapse2d.ui.pointer_input import PointerInput
from synapse2d.ui.state import TICKER_PANEL, UiState
from synapse2d.ui.toolkit.compositor import Compositor
from synapse2d.ui.toolkit.layout import compute_ui_scale
from synapse2d.ui.toolkit.panel import Panel
from synapse2d.ui.window_services import WindowServices
lazy from synapse2d.render.city.renderer import CityRenderer
lazy from synapse2d.ui.accessibility.tree import AccessibilityTree, AccessibleScreen

_POLL_INTERVAL_SECONDS = 0.25  # for the state that changes without a notification
_INSET_INTERVAL_SECONDS = 1 / 20
_FRAME_JITTER_SECONDS = 0.004  # an inset that is due this soon is drawn now, instead of a frame late
_IDLE_DELAY_SECONDS = 0.04  # after a panel changes; a slow panel moves by a pixel only every few frames
_LEFT_BUTTON = 1
_NO_INSETS = Insets()


class Hud:
    """Positions are logical pixels from the top left. A handler returns True if it consumed the event."""

    def __init__(
        self,
        ctx: Context,
        session: GameSession,
        renderer: CityRenderer,
        profile: Profile,
        monitor: SwarmMonitor,
        window_services: WindowServices,
        theme: Theme,
    ) -> None:
        self.session = session
        self.state = UiState(session, profile, monitor, window_services)
        self.panel_manager = PanelManager(self.state, renderer, theme)
        self._pointer = PointerInput(self.state, self.panel_manager)
        self._keyboard = KeyboardInput(self.state, self.panel_manager)
        self._compositor = Compositor(ctx, theme)
        self._accessibility_tree: AccessibilityTree | None = None
        self._drawn_panels: list[Panel] = []
        self._layout_key: object = None
        self._composition_key: object = None
        self._next_poll_time = 0.0
        self._next_inset_time = 0.0
        self._idle_time = 0.0
        self._has_window = False
        self._has_drawn = False
        self._are_panels_rendered = False  # since the last `draw`
        self._follows_first_pin = False
        self.resize(session.camera.width, session.camera.height, 1.0)
        monitor.subscribe(self._on_monitor_update)
        self._poll()

    @property
    def is_visible(self) -> bool:
        return self.panel_manager.is_visible

    @property
    def is_typing(self) -> bool:
        return self._keyboard.focused_field is not None

    @property
    def is_hovering_control(self) -> bool:
        return self.state.focus.hovered_control is not None

    @property
    def is_idle(self) -> bool:
        """Whether no panel has changed recently, so that one update for each tick is enough."""
        return self.state.time > self._idle_time

    @property
    def opaque_insets(self) -> Insets:
        """The edges of the window that the agent details panel hides completely in this frame."""
        panel = self.panel_manager.agent_details
        is_opaque = panel.is_open and panel.transition_progress == 1
        return self.panel_manager.hud_layout.insets if is_opaque else _NO_INSETS

    def attach_window(self, window: Any) -> None:
        """Enable screen readers, the splash and profile warnings. Call it before `window` is first shown."""
        self._has_window = True
        self._accessibility_tree = self.create_accessibility_tree(window)
        self.panel_manager.show_splash()
        self.state.invalidate()
        self._poll()

    def create_accessibility_tree(self, window: Any) -> AccessibilityTree | None:
        try:
            return AccessibilityTree(self.state, self.panel_manager, window)
        except ImportError:
            self.show_warning("Screen readers are unavailable: accesskit cannot be loaded.")
            return None

    def close(self) -> None:
        self._accessibility_tree = None

    def follow_first_pin(self) -> None:
        """Follow the first pinned agent, and repeat if the real swarm replaces the demo before any input."""
        self._follows_first_pin = True
        if token_ids := actions.list_pinned_in_roster(self.state):
            self.session.follow_agent(token_ids[0])
            actions.follow_worst_pinned_agent(self.state)
            self.session.camera.finish_flight()

    def set_visible(self, is_visible: bool) -> None:
        self.panel_manager.set_visible(is_visible)
        self._resolve_dialog_overlap()
        self._ensure_layout()

    def show_toast(self, text: str) -> None:
        self.state.show_toast(text)

    def show_warning(self, text: str) -> None:
        self.state.show_warning(text)

    def resize(self, width: float, height: float, pixel_ratio: float) -> None:
        width, height = self._window_size = max(1.0, width), max(1.0, height)
        self._target_size = round(width * pixel_ratio), round(height * pixel_ratio)
        self._pixel_ratio = pixel_ratio

    def get_layout(self) -> HudLayout:
        self._ensure_layout()
        return self.panel_manager.hud_layout

    def update(self, dt: float, overlay: AccessibleScreen | None = None) -> HudLayout:
        """While `overlay` replaces the city, only toasts are shown, and screen readers read `overlay`."""
        state = self.state
        self.panel_manager.set_toast_area_size(overlay.toast_area_size if overlay else None)
        state.advance_time(dt)
        if state.time >= self._next_poll_time:
            self._poll()
        if (token_id := state.focus.focused_token_id) is not None:  # it overrides a stationary pointer
            self.session.selection.set_hovered(token_id if token_id in self.session.roster.agents else None)
        if self._accessibility_tree:
            self._accessibility_tree.process_requests(overlay)
        self._resolve_dialog_overlap()
        layout = self.get_layout()
        for panel in self._drawn_panels:
            if panel.transition_progress != panel.is_open:
                panel.advance_transition(dt)
                self._idle_time = state.time + _IDLE_DELAY_SECONDS
        return layout

    def render_panels(self) -> None:
        """Update the panels' texture. Calling it before the target is drawn to saves a render pass."""
        self._ensure_layout()
        if not self._has_drawn:  # a screenshot is a first frame, and must not show a partial transition
            self._has_drawn = True
            for panel in self._drawn_panels:
                panel.finish_transition()
        self.panel_manager.update_animated_panels(self._drawn_panels)
        self._update_composition()
        self._render_insets()

    def render_between_updates(self) -> None:
        """Call it in place of `render_panels` while the HUD is idle."""
        self._compositor.preload_glyphs()
        self._render_insets()

    def _render_insets(self) -> None:
        self._are_panels_rendered = True
        if self.state.time < self._next_inset_time:
            return
        for panel in self._drawn_panels:
            if panel.inset_rect and panel.is_open:
                self._next_inset_time = self.state.time + _INSET_INTERVAL_SECONDS - _FRAME_JITTER_SECONDS
                self._compositor.draw_inset(panel)

    def draw(self, target: Framebuffer) -> None:
        if not self._are_panels_rendered:
            self.render_panels()
        self._are_panels_rendered = False
        self._compositor.draw(target, self._target_size)

    def on_mouse_motion(self, x: float, y: float, *_: object) -> bool:
        return self._pointer.handle_motion(*self._convert_to_ui_units(x, y))

    def on_mouse_press(self, x: float, y: float, button: int = _LEFT_BUTTON, *_: object) -> bool:
        self._end_startup()
        x, y = self._convert_to_ui_units(x, y)
        return self._finish_input(self._pointer.handle_press(x, y, is_primary=button == _LEFT_BUTTON))

    def on_mouse_drag(self, x: float, y: float, *_: object) -> bool:
        is_consumed = self._pointer.handle_drag(*self._convert_to_ui_units(x, y))
        if is_consumed:
            self._invalidate_layout()
            if self.is_typing:
                self.state.invalidate()  # the selection changed
        return is_consumed

    def on_mouse_release(self, x: float, y: float, *_: object) -> bool:
        return self._finish_input(self._pointer.handle_release(*self._convert_to_ui_units(x, y)))

    def on_mouse_scroll(self, x: float, y: float, scroll_y: float, *_: object) -> bool:
        is_consumed = self._pointer.handle_scroll(*self._convert_to_ui_units(x, y), scroll_y)
        if is_consumed:
            self._invalidate_layout()
        return is_consumed

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        self._end_startup()
        self._ensure_layout()
        return self._finish_input(self._keyboard.handle_key_press(symbol, modifiers))

    def on_text(self, text: str) -> bool:
        self._ensure_layout()
        return self._finish_input(self._keyboard.handle_text(text))

    def on_text_motion(self, motion: int, *, extends_selection: bool = False) -> bool:
        self._ensure_layout()
        return self._finish_input(self._keyboard.handle_text_motion(motion, extends_selection))

    def _end_startup(self) -> None:
        self.panel_manager.dismiss_splash()
        self._follows_first_pin = False

    def _convert_to_ui_units(self, x: float, y: float) -> tuple[float, float]:
        self._ensure_layout()
        return x / self.state.scale, y / self.state.scale

    def _finish_input(self, is_consumed: bool) -> bool:
        if is_consumed:
            self.state.invalidate()
            self._resolve_dialog_overlap()
        return is_consumed

    def _on_monitor_update(self, update: Update) -> None:
        self.state.apply_update(update)
        if update.fresh_start and self._follows_first_pin:
            self.follow_first_pin()
        actions.follow_job_assignee(self.state)

    def _poll(self) -> None:
        state = self.state
        self._next_poll_time = state.time + _POLL_INTERVAL_SECONDS
        self._invalidate_layout()
        state.refresh_origin()
        state.refresh_reports()
        if self._follows_first_pin:
            actions.follow_worst_pinned_agent(state)
        state.toasts.remove_expired(state.time)
        if self._has_window:
            state.toasts.drain_warnings(state.profile.warnings, state.time)
            state.toasts.drain_warnings(system_text.warnings, state.time)
        if self.panel_manager.toast_area_size is None:
            active_controls = state.focus.hovered_control, state.focus.focused_control
            is_frozen = any(control and control.panel == TICKER_PANEL for control in active_controls)
            state.ticker.advance(self.session.time, state.pins, is_frozen=is_frozen)

    def _update_viewport(self) -> None:
        width, height = self._window_size
        self.state.set_viewport(
            width, height, compute_ui_scale(width, height, self.state.profile.settings.scale)
        )

    def _resolve_dialog_overlap(self) -> None:
        """This may change the selection, so input and `update` call it, and layout and drawing do not."""
        if self.panel_manager.toast_area_size is None:
            self._update_viewport()
            self.panel_manager.resolve_dialog_overlap()

    def _invalidate_layout(self) -> None:
        self._layout_key = None

    def _ensure_layout(self) -> None:
        if self._get_layout_key() == self._layout_key:
            return
        self._update_viewport()
        self.panel_manager.update_layout()
        self._layout_key = self._get_layout_key()  # the layout may have moved the focus
        self._drawn_panels = [
            panel for panel in self.panel_manager.panels if panel.is_open or panel.transition_progress
        ]
        if self._accessibility_tree:
            self._accessibility_tree.publish_if_changed()

    def _get_layout_key(self) -> object:
        selection, focus = self.session.selection, self.state.focus
        return (
            self.state.revision,
            self._window_size,
            self.panel_manager.is_visible,
            self.panel_manager.toast_area_size,
            selection.selected_token_id,
            selection.hovered_token_id,
            selection.hovered_place,
            selection.followed_token_id,
            focus.hovered_control,
            focus.focused_control,
            focus.focused_token_id,
        )

    def _update_composition(self) -> None:
        panels = self._drawn_panels
        pixels_per_unit = self.state.scale * self._pixel_ratio
        panel_keys = [_get_composition_key(panel, pixels_per_unit) for panel in panels]
        composition_key = pixels_per_unit, panel_keys
        has_dirty_panel = any(panel.dirty_band for panel in panels)
        if has_dirty_panel or composition_key != self._composition_key:
            self._composition_key = composition_key
            self._idle_time = self.state.time + _IDLE_DELAY_SECONDS
            self._compositor.update_tiles(panels, pixels_per_unit)
            self._compositor.update_quads(panels)
        if not has_dirty_panel:
            self._compositor.preload_glyphs()


def _get_composition_key(panel: Panel, pixels_per_unit: float) -> object:
    """The position is in whole pixels, as it is drawn, so that a slow edge arrow lets the HUD be idle."""
    x, y = panel.get_draw_position()
    position = round(x * pixels_per_unit), round(y * pixels_per_unit)
    return panel, position, panel.rect.width, panel.rect.height, panel.opacity, *panel.get_overlays()
