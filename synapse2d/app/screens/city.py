"""The city screen: advances the game session, draws it with the HUD, and routes input."""

from collections.abc import Callable
from typing import NamedTuple

from PIL import Image
lazy from arcade.gl import Framebuffer
lazy from pyglet.window import mouse

from synapse2d.app.ambient_mode import AmbientMode
from synapse2d.app.bootstrap import show_initial_view
from synapse2d.app.camera_controller import CAMERA_ACTIONS, CameraController
from synapse2d.app.hover_tracker import HoverTracker
from synapse2d.app.initial_focus import InitialFocus
from synapse2d.app.moment_pictures import take_due_pictures
from synapse2d.app.options import WindowOptions
from synapse2d.app.screens.screen import Cursor, Screen
from synapse2d.audio.sound_controller import SoundController
from synapse2d.render.city.renderer import CityRenderer
from synapse2d.render.quality import QUALITY_PRESETS
from synapse2d.session.game_session import GameSession
from synapse2d.session.picking import pick_agent
from synapse2d.session.place_picking import PlacePicker
from synapse2d.storage.profile import Profile
from synapse2d.swarm import Update
from synapse2d.ui.hud import Hud
from synapse2d.ui.key_bindings import find_action
from synapse2d.ui.toolkit.control import Control


class _CoveringScreen(NamedTuple):
    """Adapts a screen that hides the city to the HUD's AccessibleScreen."""

    screen: Screen
    toast_area_size: tuple[float, float]

    @property
    def focused_control_key(self) -> str | None:
        return self.screen.focused_control_key

    def get_accessible_controls(self) -> list[Control]:
        return self.screen.get_accessible_controls()


class CityScreen(Screen):
    """The HUD receives each input event first. In ambient mode, an input event only ends that mode.

    The HUD is drawn as an overlay, so its toasts and its accessibility tree also serve the screens above.
    """

    def __init__(
        self,
        session: GameSession,
        renderer: CityRenderer,
        hud: Hud,
        profile: Profile,
        options: WindowOptions,
        *,
        sound_controller: SoundController,
        get_quality_name: Callable[[], str],
        on_open_companion: Callable[[], None],
        on_open_photo_mode: Callable[[], None],
        on_cabinet_click: Callable[[tuple[float, float]], None],
    ) -> None:
        self.session = session
        self.renderer = renderer
        self.hud = hud
        self.sound_controller = sound_controller
        self._options = options
        self._get_quality_name = get_quality_name
        self._on_cabinet_click = on_cabinet_click
        self._place_picker = PlacePicker(session.world.city)
        self._camera_controller = CameraController(session)
        self._hover_tracker = HoverTracker(session, self._place_picker)
        self._ambient_mode = AmbientMode(session, options, renderer.theme.ui)
        self._initial_focus = InitialFocus(session, profile, hud, options)
        self._is_suspended = False
        self._is_frozen = False
        self._is_between_updates = False  # until the next `draw`
        self._is_hud_enabled = not options.hides_hud
        self._action_handlers: dict[str | None, Callable[[], None]] = {
            "show_overview": lambda: session.show_view("overview"),
            "show_street": lambda: session.show_view("street"),
            "open_companion": on_open_companion,
            "open_photo_mode": on_open_photo_mode,
            "toggle_hud": self._toggle_hud,
            "start_ambient_mode": lambda: self.set_ambient(True),
            "go_back": session.deselect_agent,
        }
        hud.set_visible(self._is_hud_enabled)
        hud.state.play.subscribe_to_props(sound_controller.play_chime)

    def start(self) -> None:
        """Apply the launch options. The screen must already have its size."""
        session = self.session
        show_initial_view(session, self._options)
        session.camera.set_user_moved(False)
        session.subscribe(self._apply_update)
        session.set_hud_layout(self.hud.update(0))
        self._initial_focus.apply()
        self.set_ambient(self._options.is_ambient)

    @property
    def is_ambient(self) -> bool:
        return self._ambient_mode.is_active

    @property
    def runs_unattended(self) -> bool:
        return self.is_ambient

    @property
    def cursor(self) -> Cursor:
        if self.is_ambient:
            return "hidden"
        return "hand" if self._hover_tracker.is_over_clickable or self.hud.is_hovering_control else "default"

    def set_ambient(self, is_ambient: bool) -> None:
        if is_ambient:
            self._hover_tracker.clear_position()
            self._ambient_mode.start()
        else:
            self._ambient_mode.stop()
        self.hud.set_visible(self._is_hud_enabled and not is_ambient)
        self.session.set_hud_layout(self.hud.get_layout())

    def resize(self, width: float, height: float, pixel_ratio: float) -> None:
        camera = self.session.camera
        shows_overview = camera.pose == (0, 0, camera.overview_scale)
        camera.resize(width, height)
        if shows_overview:
            camera.jump_to(0, 0, camera.overview_scale)
        self.hud.resize(camera.width, camera.height, pixel_ratio)

    def set_frozen(self, is_frozen: bool) -> None:
        """Stop or restart the session's clock, for photo mode."""
        self._is_frozen = is_frozen

    def update(self, dt: float) -> None:
        self._is_between_updates = False
        if self._is_frozen:
            return
        session = self.session
        session.set_hud_layout(self.hud.get_layout())
        if not (self.hud.is_typing or self.is_ambient):
            self._camera_controller.apply_held_keys(dt)
        self._hover_tracker.update(dt, is_enabled=not self._camera_controller.is_panning)
        previous_roster = session.roster
        session.advance(dt)
        if session.roster is not previous_roster:
            self._initial_focus.retry_pending_agent()
        self._ambient_mode.update(dt)
        if self.hud.is_visible and not self._is_suspended:
            self.hud.state.update_play()

    def advance_between_updates(self, dt: float) -> bool:
        is_idle = self.hud.is_idle and not self._camera_controller.has_held_keys
        if not (is_idle and self.session.advance_within_tick(dt)):
            return False
        self._is_between_updates = True
        self._hover_tracker.update(dt, is_enabled=not self._camera_controller.is_panning)
        self._ambient_mode.update(dt)
        self.hud.state.advance_time(dt)
        return True

    def update_overlay(self, dt: float, visible_screen: Screen) -> None:
        covering_screen = None
        if visible_screen is not self:
            camera = self.session.camera
            toast_area_size = visible_screen.toast_area_size or (camera.width, camera.height)
            covering_screen = _CoveringScreen(visible_screen, toast_area_size)
        self.sound_controller.update(is_city_visible=covering_screen is None)
        self.session.set_hud_layout(self.hud.update(dt, covering_screen))

    def draw(self, target: Framebuffer) -> None:
        if self._is_between_updates:
            self._is_between_updates = False
            self.hud.render_between_updates()
            self.renderer.draw(target, self.hud.opaque_insets)
            return
        self.session.set_hud_layout(self.hud.get_layout())
        self.renderer.set_quality(QUALITY_PRESETS[self._get_quality_name()])
        self.hud.render_panels()
        self.renderer.draw(target, self.hud.opaque_insets)
        take_due_pictures(self.hud.state.play, target, target.width / self.session.camera.width)

    def draw_overlay(self, target: Framebuffer) -> None:
        self.hud.draw(target)

    def preload(self) -> None:
        self.renderer.preload()
        Image.preinit()  # loads the codec of the moments' pictures

    def close(self) -> None:
        self.hud.close()
        self.sound_controller.close()

    def on_suspend(self) -> None:
        self._is_suspended = True
        self._camera_controller.release_all_keys()
        self._camera_controller.cancel_drag()
        self._hover_tracker.clear_position()

    def on_resume(self) -> None:
        self._is_suspended = False

    def on_focus_lost(self) -> None:
        self._camera_controller.release_all_keys()

    def on_mouse_motion(self, x: float, y: float, distance: float) -> None:
        if self.is_ambient:
            self._ambient_mode.add_pointer_motion(distance)
            if self._ambient_mode.has_pointer_moved:
                self.set_ambient(False)
        elif self.hud.on_mouse_motion(x, y):
            self._hover_tracker.clear_position()
        else:
            self._hover_tracker.set_position(x, y)

    def on_mouse_leave(self) -> None:
        self.on_mouse_motion(-1, -1, 0)
        self._hover_tracker.clear_position()

    def on_mouse_press(self, x: float, y: float, button: int) -> None:
        self._camera_controller.cancel_drag()
        if self.is_ambient:
            self.set_ambient(False)
        elif not self.hud.on_mouse_press(x, y, button):
            self._camera_controller.begin_drag(x, y)

    def on_mouse_drag(self, x: float, y: float) -> None:
        if not self._camera_controller.is_pressed:
            self.hud.on_mouse_drag(x, y)
            return
        self._camera_controller.continue_drag(x, y)
        if self._camera_controller.is_panning:
            self._hover_tracker.set_position(x, y)

    def on_mouse_release(self, x: float, y: float, button: int) -> None:
        controller = self._camera_controller
        if not controller.is_pressed:
            self.hud.on_mouse_release(x, y, button)
        elif controller.is_panning:
            controller.end_drag(x, y)
        else:
            controller.cancel_drag()
            if button == mouse.LEFT:
                self._handle_click(x, y)

    def on_mouse_scroll(self, x: float, y: float, scroll_x: float, scroll_y: float) -> None:
        if self.is_ambient:
            self.set_ambient(False)
        elif not self.hud.on_mouse_scroll(x, y, scroll_y):
            self._camera_controller.apply_scroll(x, y, scroll_x, scroll_y)

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        if self.is_ambient:
            self.set_ambient(False)
            return
        if self.hud.on_key_press(symbol, modifiers) or self.hud.is_typing:
            return
        action = find_action(symbol, modifiers)
        if action is not None and action in CAMERA_ACTIONS:
            self._camera_controller.hold_key(symbol, action)
        elif handler := self._action_handlers.get(action):
            handler()

    def on_key_release(self, symbol: int) -> None:
        self._camera_controller.release_key(symbol)

    def on_text(self, text: str) -> None:
        if not self.is_ambient:
            self.hud.on_text(text)

    def on_text_motion(self, motion: int) -> None:
        if not self.is_ambient:
            self.hud.on_text_motion(motion)

    def on_text_selection(self, motion: int) -> None:
        if not self.is_ambient:
            self.hud.on_text_motion(motion, extends_selection=True)

    def _handle_click(self, x: float, y: float) -> None:
        session = self.session
        token_id = pick_agent(session, x, y)
        if token_id is not None:
            session.select_agent(token_id)
            # Otherwise the camera flight would show the tooltip of each agent that passes under the pointer.
            self._hover_tracker.clear_position()
        elif session.selection.selected_token_id is not None:
            session.deselect_agent()
        elif place := self._place_picker.pick_prop(session.camera, x, y):
            if place.kind == "cabinet":
                self._on_cabinet_click((place.x, place.y))
            else:
                self.hud.state.play.use_prop(place)
                self._hover_tracker.clear_position()  # the tooltip would cover the effect

    def _toggle_hud(self) -> None:
        self._is_hud_enabled = not self._is_hud_enabled
        self.hud.set_visible(self._is_hud_enabled)

    def _apply_update(self, update: Update) -> None:
        # The busiest street of the demo may be empty in the live swarm.
        if update.fresh_start and not (self.is_ambient or self._is_suspended):
            self._initial_focus.recenter_street_view()
