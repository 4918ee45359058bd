"""Panels at positions that their screen chooses, with their own focus, pointer input and compositor."""

from collections.abc import Iterable
from dataclasses import replace

lazy from arcade.gl import Context, Framebuffer

from synapse2d.core.rect import Rect
from synapse2d.theme import Theme
from synapse2d.ui.focus import FocusState
from synapse2d.ui.toolkit.compositor import Compositor
from synapse2d.ui.toolkit.control import Control
from synapse2d.ui.toolkit.panel import Panel
from synapse2d.ui.toolkit.pointer_tracker import PointerTracker


class PanelGroup:
    """For a screen other than the city, whose panels the PanelManager lays out. Positions are in UI units."""

    def __init__(self, ctx: Context, theme: Theme) -> None:
        self.focus = FocusState()
        self.pointer = PointerTracker(self.focus, self.find_panel_at)
        self.panels: list[Panel] = []  # back to front
        self._compositor = Compositor(ctx, theme)
        self._composition_key: object = None

    def show_panels(self, placements: Iterable[tuple[Panel, Rect]]) -> None:
        """Replace the visible panels. Each rectangle's height is the panel's maximum height."""
        self.panels = []
        for panel, rect in placements:
            panel.rect = rect._replace(height=panel.refresh_content(rect.width, rect.height))
            panel.is_open = True
            panel.finish_transition()
            self.panels.append(panel)

    def find_panel_at(self, x: float, y: float) -> Panel | None:
        panels = (panel for panel in reversed(self.panels) if panel.is_interactive)
        return next((panel for panel in panels if panel.rect.contains_point(x, y)), None)

    def get_accessible_controls(self, scale: float) -> list[Control]:
        """Return every control, with a key that is unique in the group and a rectangle times `scale`."""
        return [
            replace(
                control,
                key=control.key if control.action else f"{panel.name}:{control.key}",
                rect=panel.get_control_rect(control).scale(scale),
            )
            for panel in self.panels
            for control in panel.controls
            if control.role != "SCROLL_BAR"
        ]

    def draw(self, target: Framebuffer, pixel_ratio: float) -> None:
        """`pixel_ratio` is the number of physical pixels in a UI unit."""
        composition_key = pixel_ratio, [(panel, panel.rect) for panel in self.panels]
        if composition_key != self._composition_key or any(panel.dirty_band for panel in self.panels):
            self._composition_key = composition_key
            self._compositor.update_tiles(self.panels, pixel_ratio)
            self._compositor.update_quads(self.panels)
        self._compositor.draw(target, target.size)
