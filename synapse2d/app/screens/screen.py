"""The interface between the window and whatever it shows."""

from typing import Literal, Protocol

lazy from arcade.gl import Framebuffer

lazy from synapse2d.ui.toolkit.control import Control

MIN_DRAWABLE_SIDE_PIXELS = 48  # glyphs cannot be rasterized for a smaller window

type Cursor = Literal["default", "hand", "hidden"]


class Screen(Protocol):
    """Every screen on the stack is updated and resized, and only the top one receives input.

    Positions are logical pixels from the top left. A subclass inherits a default for all but `draw`.
    """

    @property
    def is_opaque(self) -> bool:
        """Whether this screen hides the screens below it, which are then not drawn."""
        return True

    @property
    def is_finished(self) -> bool:
        """Whether the stack should pop this screen."""
        return False

    @property
    def runs_unattended(self) -> bool:
        """Whether the full frame rate is kept while the window is unfocused."""
        return False

    @property
    def cursor(self) -> Cursor:
        return "default"

    @property
    def focused_control_key(self) -> str | None:
        return None

    @property
    def toast_area_size(self) -> tuple[float, float] | None:
        """The area, from the top left, in which toasts may cover this screen. None is the whole window."""
        return None

    def get_accessible_controls(self) -> list[Control]:
        """Return what a screen reader is given while this screen hides the city."""
        return []

    def resize(self, width: float, height: float, pixel_ratio: float) -> None:
        return

    def update(self, dt: float) -> None:
        return

    def advance_between_updates(self, dt: float) -> bool:
        """Advance only what moves on every frame. Return False, and do nothing, if `update` is due."""
        return False

    def update_overlay(self, dt: float, visible_screen: Screen) -> None:
        """Called after every screen's `update`. `visible_screen` is the topmost opaque screen."""
        return

    def draw(self, target: Framebuffer) -> None: ...

    def draw_overlay(self, target: Framebuffer) -> None:
        """Draw what stays in front of every screen, even while this one is hidden."""
        return

    def preload(self) -> None:
        """Load the resources that the first frame does not need."""
        return

    def close(self) -> None:
        return

    def on_suspend(self) -> None:
        """Another screen was pushed above this one."""
        return

    def on_resume(self) -> None:
        """This screen is the top one again."""
        return

    def on_focus_lost(self) -> None:
        return

    def on_mouse_motion(self, x: float, y: float, distance: float) -> None:
        return

    def on_mouse_leave(self) -> None:
        return

    def on_mouse_press(self, x: float, y: float, button: int) -> None:
        return

    def on_mouse_drag(self, x: float, y: float) -> None:
        return

    def on_mouse_release(self, x: float, y: float, button: int) -> None:
        return

    def on_mouse_scroll(self, x: float, y: float, scroll_x: float, scroll_y: float) -> None:
        return

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        return

    def on_key_release(self, symbol: int) -> None:
        return

    def on_text(self, text: str) -> None:
        return

    def on_text_motion(self, motion: int) -> None:
        return

    def on_text_selection(self, motion: int) -> None:
        """A text motion with Shift held."""
        return
