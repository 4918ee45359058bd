"""The stack of screens that the window shows."""

import logging
from collections.abc import Callable

lazy from arcade.gl import Framebuffer

from synapse2d.app.screens.screen import Screen
from synapse2d.app.screens.transition import FadeOverlay

logger = logging.getLogger(__name__)


class ScreenStack:
    def __init__(self, fade_overlay: FadeOverlay) -> None:
        self.fade_overlay = fade_overlay
        self._screens: list[Screen] = []
        self._pop_callbacks: list[Callable[[], None] | None] = []
        self._size: tuple[float, float, float] | None = None

    def __len__(self) -> int:
        return len(self._screens)

    @property
    def top(self) -> Screen:
        return self._screens[-1]

    def push(self, screen: Screen, on_pop: Callable[[], None] | None = None) -> None:
        """Show `screen`. `on_pop` is called after it is popped, and may push another screen."""
        logger.debug("Pushing %s", type(screen).__name__)
        if self._screens:
            self.top.on_suspend()
        self._screens.append(screen)
        self._pop_callbacks.append(on_pop)
        if self._size:
            screen.resize(*self._size)

    def pop(self) -> None:
        screen = self._screens.pop()
        on_pop = self._pop_callbacks.pop()
        logger.debug("Popping %s", type(screen).__name__)
        screen.close()
        if self._screens:
            self.top.on_resume()
        if on_pop:
            on_pop()

    def resize(self, width: float, height: float, pixel_ratio: float) -> None:
        self._size = width, height, pixel_ratio
        for screen in self._screens:
            screen.resize(*self._size)

    def update(self, dt: float) -> None:
        self.fade_overlay.update(dt)
        for screen in self._screens:
            screen.update(dt)
        while self.top.is_finished:
            self.pop()
        visible_screen = self._screens[self._find_first_visible_index()]
        for screen in self._screens:
            screen.update_overlay(dt, visible_screen)

    def advance_between_updates(self, dt: float) -> bool:
        """Return False, and do nothing, if `update` is due."""
        screens = self._screens
        return len(screens) == 1 and not self.fade_overlay.opacity and screens[0].advance_between_updates(dt)

    def draw(self, target: Framebuffer) -> None:
        for screen in self._screens[self._find_first_visible_index() :]:
            screen.draw(target)
        for screen in self._screens:
            screen.draw_overlay(target)
        self.fade_overlay.draw(target)

    def preload(self) -> None:
        for screen in self._screens:
            screen.preload()

    def close(self) -> None:
        """Close every screen, from the top down, without calling any `on_pop`."""
        for screen in reversed(self._screens):
            screen.close()

    def _find_first_visible_index(self) -> int:
        index = len(self._screens) - 1
        while index > 0 and not self._screens[index].is_opaque:
            index -= 1
        return index
