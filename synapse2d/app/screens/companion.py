"""The companion screen: a few agents on one floating neuron, with a line of status."""

import math
from collections.abc import Callable
from functools import partial
from typing import Protocol

lazy from arcade.gl import Context, Framebuffer
lazy from pyglet.window import mouse

from synapse2d.app.screens.screen import Cursor, Screen
from synapse2d.city.lounge import LOUNGE_RADIUS
from synapse2d.core.projection import GROUND_SCALE
from synapse2d.core.sequences import get_adjacent_item
from synapse2d.graphics import compat
from synapse2d.monitoring.swarm_monitor import SwarmMonitor
from synapse2d.render.city.renderer import CityRenderer
from synapse2d.render.quality import LOW
from synapse2d.session.game_session import GameSession
from synapse2d.session.lounge_session import LoungeSession
from synapse2d.session.picking import pick_agent
from synapse2d.theme import Theme
from synapse2d.ui.companion.hud import CompanionHud
from synapse2d.ui.key_bindings import find_action
from synapse2d.ui.toolkit.control import Action, Control

_VIEW_WIDTH = 2 * LOUNGE_RADIUS + 2.2  # world units
_FLOOR_CENTER_FRACTION = 0.45  # of the window's height
# The beams fade out below the window's top edge, which is invisible on a compositing desktop.
_QUALITY = LOW._replace(
    max_repaint_pixels=math.inf, mote_count=0, has_background=False, beam_length_factor=0.22
)
_DRAG_THRESHOLD_PIXELS = 5
_DOUBLE_CLICK_SECONDS = 0.45
_GAZE_SECONDS = 12.0
_KEY_MOVE_PIXELS = 16
_MOVE_DIRECTIONS = frozendict(
    move_companion_left=(-1, 0),
    move_companion_right=(1, 0),
    move_companion_up=(0, -1),
    move_companion_down=(0, 1),
)


class CompanionHost(Protocol):
    """What the screen asks of its window. Distances are logical pixels."""

    @property
    def is_transparent(self) -> bool: ...
    def move_by(self, dx: float, dy: float) -> None: ...
    def resize_by_steps(self, step_count: float) -> None: ...


class CompanionScreen(Screen):
    def __init__(
        self,
        ctx: Context,
        host: CompanionHost,
        city_session: GameSession,
        monitor: SwarmMonitor,
        theme: Theme,
        *,
        on_open_city: Callable[[int | None], None],
        on_quit: Action,
    ) -> None:
        self.lounge = LoungeSession(city_session)
        self.session = self.lounge.session
        self._host = host
        self._theme = theme
        self._on_open_city = on_open_city
        self._renderer = CityRenderer(ctx, self.session, theme, "low")
        self._renderer.set_quality(_QUALITY)
        self._pixel_ratio = 1.0
        self._seconds_between_updates = 0.0
        self._press_position: tuple[float, float] | None = None
        self._is_dragging = False
        self._last_click: tuple[float, int | None] = -math.inf, None  # its time, and the agent under it
        self._action_handlers: dict[str, Action] = {
            "open_city": lambda: on_open_city(self.session.selection.selected_token_id),
            "activate_companion": self._activate,
            "dismiss_companion_panel": self._dismiss,
            "open_companion_menu": lambda: self.hud.open_menu(None),
            "select_next_resident": partial(self._select_resident, 1),
            "select_previous_resident": partial(self._select_resident, -1),
            "grow_companion": partial(host.resize_by_steps, 1),
            "shrink_companion": partial(host.resize_by_steps, -1),
            "quit": on_quit,
            **{action: partial(self._move, *direction) for action, direction in _MOVE_DIRECTIONS.items()},
        }
        self.hud = CompanionHud(ctx, self.lounge, monitor, theme, self._action_handlers)

    @property
    def runs_unattended(self) -> bool:
        return True

    @property
    def cursor(self) -> Cursor:
        return "default" if self.session.selection.hovered_token_id is None else "hand"

    @property
    def focused_control_key(self) -> str | None:
        control_id = self.hud.panel_group.focus.focused_control
        return control_id.key if control_id else None

    def get_accessible_controls(self) -> list[Control]:
        return self.hud.panel_group.get_accessible_controls(1.0)

    def resize(self, width: float, height: float, pixel_ratio: float) -> None:
        self.session.camera.resize(width, height)
        self._pixel_ratio = pixel_ratio
        self._fix_camera()

    def update(self, dt: float) -> None:
        self.lounge.advance(dt)
        gaze = self.session.selected_gaze
        if gaze and self.session.time - gaze.start > _GAZE_SECONDS:
            self.session.deselect_agent()
        self.hud.update(self._seconds_between_updates + dt)
        self._seconds_between_updates = 0.0

    def advance_between_updates(self, dt: float) -> bool:
        if has_advanced := self.session.advance_within_tick(dt):
            self._seconds_between_updates += dt
        return has_advanced

    def draw(self, target: Framebuffer) -> None:
        target.use()
        if self._host.is_transparent:
            compat.clear_framebuffer(0, 0, 0, 0)
        else:
            self._clear_to_card(*target.size)
        self._renderer.draw(target)
        self.hud.panel_group.draw(target, self._pixel_ratio)

    def _clear_to_card(self, width: int, height: int) -> None:
        border = max(1, round(self._pixel_ratio))
        compat.clear_framebuffer(*self._theme.ui.border, 1)
        compat.set_scissor(border, border, width - 2 * border, height - 2 * border)
        compat.clear_framebuffer(*self._theme.world.background, 1)
        compat.set_scissor(0, 0, width, height)

    def close(self) -> None:
        self.lounge.close()

    def on_focus_lost(self) -> None:
        self.hud.close_menu()

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        action = find_action(symbol, modifiers, "companion")
        if action is not None and action in self._action_handlers:
            self._action_handlers[action]()

    def on_mouse_motion(self, x: float, y: float, distance: float) -> None:
        hit = self.hud.panel_group.pointer.update_hover(x, y)
        self.session.selection.set_hovered(None if hit else pick_agent(self.session, x, y))

    def on_mouse_leave(self) -> None:
        self.session.selection.set_hovered(None)
        self.hud.panel_group.focus.set_hovered_control(None)

    def on_mouse_press(self, x: float, y: float, button: int) -> None:
        pointer = self.hud.panel_group.pointer
        hit = pointer.find_hit(x, y)
        pointer.start_press(hit, x, y, is_primary=button == mouse.LEFT)
        self._press_position = None
        self._is_dragging = False
        if button == mouse.RIGHT:
            self.hud.open_menu((x, y))
        elif hit is None and self.hud.is_menu_open:
            self.hud.close_menu()
        elif hit is None and button == mouse.LEFT:
            self._press_position = x, y

    def on_mouse_drag(self, x: float, y: float) -> None:
        if self._press_position:
            press_x, press_y = self._press_position
            self._is_dragging |= math.hypot(x - press_x, y - press_y) > _DRAG_THRESHOLD_PIXELS
            if self._is_dragging:
                self._host.move_by(x - press_x, y - press_y)

    def on_mouse_release(self, x: float, y: float, button: int) -> None:
        is_click = self._press_position is not None and not self._is_dragging
        self._press_position = None
        if not self.hud.panel_group.pointer.handle_release(x, y) and is_click:
            self._handle_click(pick_agent(self.session, x, y))

    def on_mouse_scroll(self, x: float, y: float, scroll_x: float, scroll_y: float) -> None:
        self._host.resize_by_steps(scroll_y)

    def _handle_click(self, token_id: int | None) -> None:
        previous_time, previous_token_id = self._last_click
        self._last_click = self.session.time, token_id
        if self.session.time - previous_time < _DOUBLE_CLICK_SECONDS:
            self._on_open_city(previous_token_id)
        elif token_id is None:
            self.session.deselect_agent()
        else:
            self._select_agent(token_id)

    def _select_agent(self, token_id: int) -> None:
        self.session.select_agent(token_id)
        self._fix_camera()

    def _select_resident(self, offset: int) -> None:
        token_ids = self.lounge.resident_token_ids
        if self.hud.is_menu_open:
            self.hud.menu.move_focus(offset)
        elif token_ids:
            self._select_agent(get_adjacent_item(token_ids, self.session.selection.selected_token_id, offset))

    def _move(self, right: int, down: int) -> None:
        if not self.hud.is_menu_open:
            self._host.move_by(right * _KEY_MOVE_PIXELS, down * _KEY_MOVE_PIXELS)
        elif down:
            self.hud.menu.move_focus(down)

    def _activate(self) -> None:
        action = self.focused_control_key if self.hud.is_menu_open else "open_city"
        if action:
            self._action_handlers[action]()

    def _dismiss(self) -> None:
        self.hud.close_menu()
        self.session.deselect_agent()

    def _fix_camera(self) -> None:
        """The whole neuron stays in view, during a gaze too: the window has no frame to crop it."""
        camera = self.session.camera
        scale = camera.width / _VIEW_WIDTH
        y = (_FLOOR_CENTER_FRACTION - 0.5) * camera.height / scale / GROUND_SCALE
        self.session.fly_to_position(0.0, y, scale)
        camera.finish_flight()
