"""The fade between two screens."""

lazy from arcade.gl import Framebuffer

from synapse2d.app.screens.screen import Screen
from synapse2d.core.color import Color
from synapse2d.core.easing import clamp
from synapse2d.core.rect import Rect
from synapse2d.graphics.canvas import Canvas
from synapse2d.ui.key_bindings import find_action

FADE_SECONDS = 0.3


class FadeOverlay:
    """A color that covers the window, and clears over FADE_SECONDS."""

    def __init__(self, color: Color) -> None:
        self._color = color
        self.opacity = 0.0
        self._canvas: Canvas | None = None

    def set_opacity(self, opacity: float) -> None:
        self.opacity = clamp(opacity)

    def update(self, dt: float) -> None:
        self.opacity = max(0.0, self.opacity - dt / FADE_SECONDS)

    def draw(self, target: Framebuffer) -> None:
        if not self.opacity:
            return
        if self._canvas is None:
            self._canvas = Canvas(target.ctx)
        self._canvas.clear()
        self._canvas.add_rect(Rect(0, 0, *target.size), (*self._color, self.opacity))
        self._canvas.draw(target)


class TransitionScreen(Screen):
    """Blocks input for `duration_seconds`, and fades out the screen below at the end. Escape cancels it."""

    def __init__(self, fade_overlay: FadeOverlay, duration_seconds: float) -> None:
        self.is_canceled = False
        self._fade_overlay = fade_overlay
        self._remaining_seconds = duration_seconds

    @property
    def is_opaque(self) -> bool:
        return False

    @property
    def is_finished(self) -> bool:
        return self.is_canceled or self._remaining_seconds <= 0

    def update(self, dt: float) -> None:
        if not self.is_canceled:
            self._remaining_seconds -= dt
            self._fade_overlay.set_opacity(1 - self._remaining_seconds / FADE_SECONDS)

    def draw(self, target: Framebuffer) -> None:
        """The stack draws the fade overlay, which outlasts this screen."""

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        if find_action(symbol, modifiers) == "go_back":
            self.is_canceled = True
