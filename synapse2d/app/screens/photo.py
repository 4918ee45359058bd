"""The photo screen: pauses the city, previews the framed view beside its panel, and routes input."""

from collections.abc import Callable
from functools import partial

lazy from arcade.gl import Context, Framebuffer
lazy from pyglet.window import mouse

from synapse2d.app.camera_controller import CAMERA_ACTIONS, CameraController
from synapse2d.app.photo.controller import PhotoController
from synapse2d.app.screens.screen import MIN_DRAWABLE_SIDE_PIXELS, Cursor, Screen
from synapse2d.core.rect import Rect
from synapse2d.graphics.canvas import Canvas
from synapse2d.graphics.compat.framebuffer_blit import blit_framebuffer
from synapse2d.session.cinematics.looping_cameras import MIN_TOUR_SECONDS
from synapse2d.theme import Theme
from synapse2d.ui.key_bindings import find_action
from synapse2d.ui.photo.controls_panel import LoopProgress, PhotoControlsPanel, PhotoStatus
from synapse2d.ui.toolkit.control import Action, Control
from synapse2d.ui.toolkit.layout import compute_ui_scale
from synapse2d.ui.toolkit.panel_group import PanelGroup

_MIN_SIDE_PANEL_WIDTH = 620  # of the window, in UI units; in a narrower one the panel is at the bottom
_BOTTOM_PANEL_HEIGHT_FRACTION = 0.45
_THIRDS_OPACITY = 0.3
_THIRDS_SECONDS = 0.8  # the grid stays this long after the camera stops
_ADJUSTMENTS = frozendict(adjust_previous=-1, adjust_next=1)
_ARROW_PANS = frozendict(
    adjust_previous="pan_left", adjust_next="pan_right", focus_above="pan_up", focus_below="pan_down"
)


class PhotoScreen(Screen):
    """`set_city_paused` stops the clock of the city below. `ui_scale` is the interface scale setting."""

    def __init__(
        self,
        ctx: Context,
        controller: PhotoController,
        theme: Theme,
        ui_scale: float,
        set_city_paused: Callable[[bool], None],
    ) -> None:
        self.framing = framing = controller.create_framing()
        self.is_paused = True
        self.guide_rect = Rect(0, 0, 1, 1)  # in logical pixels
        self._ctx = ctx
        self._controller = controller
        self._theme = theme
        self._requested_ui_scale = ui_scale
        self._set_city_paused = set_city_paused
        self._has_left = False
        self._is_laid_out = False
        self._camera_controller = CameraController(framing.session)
        self._preview: Framebuffer | None = None
        self._preview_key: object = None
        self._thirds_seconds = 0.0
        self._guide_canvas = Canvas(ctx)
        self._guide_key: object = None
        self._action_handlers: dict[str, Action] = {
            "leave_photo_mode": self.leave_photo_mode,
            "save_screenshot": partial(controller.save_picture, framing),
            "copy_picture": partial(controller.copy_picture, framing),
            "save_loop": partial(controller.save_loop, framing),
            "cancel_loop": controller.exporter.cancel_loop,
            "copy_command": partial(controller.copy_command, framing),
            "toggle_photo_pause": self._toggle_pause,
            "show_overview": partial(framing.session.show_view, "overview"),
            "show_street": partial(framing.session.show_view, "street"),
            "focus_next": lambda: self.panel.move_focus(1),
            "focus_previous": lambda: self.panel.move_focus(-1),
            "focus_below": lambda: self.panel.move_focus(1),
            "focus_above": lambda: self.panel.move_focus(-1),
            "activate": self._activate_focused_control,
        }
        self._panel_group = PanelGroup(ctx, theme)
        set_choice = partial(controller.set_choice, framing)
        self.panel = PhotoControlsPanel(
            ctx, self._panel_group.focus, theme, self._action_handlers, set_choice
        )
        set_city_paused(True)

    @property
    def is_finished(self) -> bool:
        return self._has_left

    @property
    def cursor(self) -> Cursor:
        return "hand" if self._panel_group.focus.hovered_control else "default"

    @property
    def focused_control_key(self) -> str:
        return self._panel_group.focus.get_focused_key(self.panel.name) or f"{self.panel.name}:text:0"

    @property
    def toast_area_size(self) -> tuple[float, float]:
        return self._preview_area_size

    def get_accessible_controls(self) -> list[Control]:
        self._update_layout()
        return self._panel_group.get_accessible_controls(self._ui_scale)

    def leave_photo_mode(self) -> None:
        self._has_left = True

    def close(self) -> None:
        self._set_city_paused(False)
        self._controller.store_choices()

    def resize(self, width: float, height: float, pixel_ratio: float) -> None:
        self._size = width, height
        self._ui_scale = compute_ui_scale(width, height, self._requested_ui_scale)
        camera = self.framing.session.camera
        previous_width = camera.width
        self._update_layout()
        if not self._is_laid_out:  # the guide starts with what the whole window showed
            self._is_laid_out = True
            camera.set_scale(camera.scale * camera.width / previous_width)
            self._previous_pose = camera.pose

    def update(self, dt: float) -> None:
        session = self.framing.session
        self._camera_controller.apply_held_keys(dt)
        session.advance(dt)
        has_moved = session.camera.pose != self._previous_pose and session.selection.followed_token_id is None
        self._previous_pose = session.camera.pose
        is_framing = has_moved or self._camera_controller.is_panning
        self._thirds_seconds = _THIRDS_SECONDS if is_framing else self._thirds_seconds - dt
        self._update_layout()

    def draw(self, target: Framebuffer) -> None:
        width, height = self._size
        is_drawable = min(width, height) >= MIN_DRAWABLE_SIDE_PIXELS
        pixel_ratio = target.width / width
        rect = self.guide_rect.scale(pixel_ratio)
        preview = self._update_preview((max(1, round(rect.width)), max(1, round(rect.height))))
        target.use(force=True)
        target.clear(color_normalized=(*self._theme.world.background, 1.0))
        blit_framebuffer(preview, target, round(rect.x), target.height - round(rect.y) - preview.height)
        if is_drawable:
            self._draw_guide(target, pixel_ratio)
            self._panel_group.draw(target, pixel_ratio * self._ui_scale)

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        action = find_action(symbol, modifiers, "photo") or ""
        control = self._get_focused_control()
        if not (control and self._panel_group.focus.is_focus_visible):
            action = _ARROW_PANS.get(action, action)
        if action in CAMERA_ACTIONS:
            self._camera_controller.hold_key(symbol, action)
        elif action in _ADJUSTMENTS and control:
            (control.on_adjust or self.panel.move_focus)(_ADJUSTMENTS[action])
        elif handler := self._action_handlers.get(action):
            handler()
        self._update_layout()

    def on_key_release(self, symbol: int) -> None:
        self._camera_controller.release_key(symbol)

    def on_focus_lost(self) -> None:
        self._camera_controller.release_all_keys()

    def on_mouse_motion(self, x: float, y: float, distance: float) -> None:
        self._panel_group.pointer.update_hover(*self._convert_to_ui_units(x, y))

    def on_mouse_leave(self) -> None:
        self._panel_group.focus.set_hovered_control(None)

    def on_mouse_press(self, x: float, y: float, button: int) -> None:
        pointer, position = self._panel_group.pointer, self._convert_to_ui_units(x, y)
        self._panel_group.focus.set_focus_visible(False)
        hit = pointer.update_hover(*position)
        pointer.start_press(hit, *position, is_primary=button == mouse.LEFT)
        if not hit:
            self._camera_controller.begin_drag(x, y)

    def on_mouse_drag(self, x: float, y: float) -> None:
        if not self._panel_group.pointer.handle_drag(*self._convert_to_ui_units(x, y)):
            self._camera_controller.continue_drag(x, y)

    def on_mouse_release(self, x: float, y: float, button: int) -> None:
        self._camera_controller.cancel_drag()
        self._panel_group.pointer.handle_release(*self._convert_to_ui_units(x, y))

    def on_mouse_scroll(self, x: float, y: float, scroll_x: float, scroll_y: float) -> None:
        if not self._panel_group.pointer.handle_scroll(*self._convert_to_ui_units(x, y), scroll_y):
            self._camera_controller.apply_scroll(
                x - self.guide_rect.x, y - self.guide_rect.y, scroll_x, scroll_y
            )

    def _convert_to_ui_units(self, x: float, y: float) -> tuple[float, float]:
        return x / self._ui_scale, y / self._ui_scale

    def _toggle_pause(self) -> None:
        self.is_paused = not self.is_paused
        self._set_city_paused(self.is_paused)

    def _get_focused_control(self) -> Control | None:
        return self.panel.find_control(self._panel_group.focus.get_focused_key(self.panel.name) or "")

    def _activate_focused_control(self) -> None:
        if (control := self._get_focused_control()) and control.action:
            control.action()

    def _get_status(self) -> PhotoStatus:
        framing, choices, selection = self.framing, self.framing.choices, self.framing.session.selection
        note = None
        if selection.followed_token_id is not None and selection.selected_token_id is None:
            note = "The camera follows the agent until you pan."
        elif choices.camera_mode == "director" and choices.duration_seconds < MIN_TOUR_SECONDS:
            note = f"Under {MIN_TOUR_SECONDS:g} s, the director drifts."
        progress = self._controller.exporter.loop_progress
        return PhotoStatus(
            choices,
            framing.picture_size,
            framing.loop_size,
            self.is_paused,
            note,
            LoopProgress(*progress) if progress else None,
        )

    def _update_layout(self) -> None:
        scale, margin = self._ui_scale, self._theme.spacing.window_margin
        width, height = self._convert_to_ui_units(*self._size)
        if width >= _MIN_SIDE_PANEL_WIDTH:
            panel_rect = Rect(
                width - margin - self.panel.width, margin, self.panel.width, height - 2 * margin
            )
            area_width, area_height = panel_rect.x, height
        else:
            panel_height = _BOTTOM_PANEL_HEIGHT_FRACTION * height
            panel_rect = Rect(margin, height - margin - panel_height, width - 2 * margin, panel_height)
            area_width, area_height = width, panel_rect.y
        self._preview_area_size = area_width * scale, area_height * scale
        camera = self.framing.session.camera
        self.framing.fit_guide((area_width - 2 * margin) * scale, (area_height - 2 * margin) * scale)
        x, y = (area_width * scale - camera.width) / 2, (area_height * scale - camera.height) / 2
        self.guide_rect = Rect(round(x), round(y), camera.width, camera.height)
        self.panel.status = self._get_status()
        if min(self._size) >= MIN_DRAWABLE_SIDE_PIXELS:
            self._panel_group.show_panels([(self.panel, panel_rect)])

    def _update_preview(self, size: tuple[int, int]) -> Framebuffer:
        """Return the rendered view. It is redrawn only when it has changed."""
        ctx, session = self._ctx, self.framing.session
        if self._preview is None or self._preview.size != size:
            self._preview = ctx.framebuffer(color_attachments=[ctx.texture(size)])
        key = size, session.camera.pose, session.time, session.display_options
        if key != self._preview_key:
            self._preview_key = key
            self.framing.draw(self._preview, resets_labels=self.is_paused)
        return self._preview

    def _draw_guide(self, target: Framebuffer, pixel_ratio: float) -> None:
        """Outline the frame. While the camera moves, also divide it into thirds."""
        canvas, rect, colors = self._guide_canvas, self.guide_rect, self._theme.ui
        key = rect, self._thirds_seconds > 0
        if key != self._guide_key:
            self._guide_key = key
            canvas.clear()
            for bar in (
                rect.translate(-1, -1)._replace(width=rect.width + 1, height=rect.height + 1).get_outline(1)
            ):
                canvas.add_rect(bar, (*colors.muted, 0.7))
            for fraction in (1 / 3, 2 / 3) if self._thirds_seconds > 0 else ():
                color = *colors.text, _THIRDS_OPACITY
                canvas.add_rect(rect._replace(x=rect.x + fraction * rect.width, width=1), color)
                canvas.add_rect(rect._replace(y=rect.y + fraction * rect.height, height=1), color)
        canvas.draw(target, pixel_ratio)
