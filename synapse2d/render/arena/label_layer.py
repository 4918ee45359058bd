"""The overlays that move with the bodies: ID labels, score popups and the selected player's ranges."""

import numpy as np
from numpy.typing import NDArray

from synapse2d.arena import DANGER_RADIUS, SIGHT_RADIUS
from synapse2d.arena.playfield import Vectors
from synapse2d.core.rect import Rect
from synapse2d.graphics import fonts
from synapse2d.graphics.canvas import Canvas, CanvasColor
from synapse2d.render.arena.body_render_data import BodyRenderData
from synapse2d.render.arena.layout import ArenaLayout
from synapse2d.theme import Theme

_LABEL_HEIGHT = 16
_LABEL_PADDING = 5
_LABEL_GAP = 5
_MAX_NAME_WIDTH = 120
_LABEL_BACKGROUND = 0, 0, 0, 0.7
_CROWN_HEIGHT_RATIO = 1.5
_HEADWEAR_HEIGHT_RATIO = 1.3
_FACE_RADIUS_RATIO = 0.6
# Hysteresis: a hidden label needs a wider margin to appear than a visible one needs to stay.
_VISIBLE_MARGIN = 3
_HIDDEN_MARGIN = 10
_FADE_IN_PER_SECOND = 5
_FADE_OUT_PER_SECOND = 12
_POPUP_SECONDS = 1.1
_LARGE_POPUP_MIN_POINTS = 20
_POPUP_SHADOW_COLOR = 0, 0, 0, 0.8


class ArenaLabelLayer:
    """A label fades out if it would cover a face or the label of a higher-ranked player."""

    def __init__(self, bodies: BodyRenderData, theme: Theme) -> None:
        self._bodies = bodies
        self._theme = theme
        self._font_size = theme.font_sizes.caption
        player_names = bodies.names[: bodies.match.player_count]
        self._names = [
            fonts.truncate_text(name, _MAX_NAME_WIDTH, self._font_size, "mono") for name in player_names
        ]
        self._widths = np.array(
            [fonts.measure_text(name, self._font_size, "mono") + 2 * _LABEL_PADDING for name in self._names]
        )
        self._opacities = np.zeros(len(self._names))

    def update(self, dt: float, layout: ArenaLayout, selected_index: int | None, *, is_enabled: bool) -> None:
        match = self._bodies.match
        centers = self._compute_label_centers(layout)
        margins = np.where(self._opacities > 0.5, _VISIBLE_MARGIN, _HIDDEN_MARGIN)
        is_visible = match.is_alive[: match.player_count] & is_enabled
        is_selected = np.arange(match.player_count) == selected_index
        is_visible &= ~self._find_labels_over_faces(layout, centers, margins) | is_selected

        offsets = centers - centers[:, None]
        overlaps = np.abs(offsets.real) < (self._widths + self._widths[:, None]) / 2 + margins
        overlaps &= np.abs(offsets.imag) < _LABEL_HEIGHT + margins
        np.fill_diagonal(overlaps, False)
        has_overlap = overlaps.any(1)
        for body_index in sorted(match.standings(), key=lambda index: index != selected_index):
            if has_overlap[body_index] and is_visible[body_index]:
                is_visible &= ~overlaps[body_index]
                overlaps[:, body_index] = False
        fade_rates = np.where(is_visible, _FADE_IN_PER_SECOND, -_FADE_OUT_PER_SECOND)
        self._opacities = np.clip(self._opacities + fade_rates * dt, 0, 1)

    def draw(
        self,
        canvas: Canvas,
        layout: ArenaLayout,
        time: float,
        selected_index: int | None,
        *,
        reduced_motion: bool,
    ) -> None:
        white = self._theme.world.white
        centers = self._compute_label_centers(layout)
        labels = zip(centers.tolist(), self._widths.tolist(), self._opacities.tolist(), strict=True)
        for body_index, (center, width, opacity) in enumerate(labels):
            if not opacity:
                continue
            fill, text_color = (
                (white, self._theme.ui.panel) if body_index == selected_index else (_LABEL_BACKGROUND, white)
            )
            x, y = round(center.real - width / 2), round(center.imag)
            rect = Rect(x, y - _LABEL_HEIGHT / 2, round(width), _LABEL_HEIGHT)
            canvas.opacity = opacity
            canvas.add_rect(
                rect, fill, radius=_LABEL_HEIGHT / 2, border=(*self._bodies.get_text_color(body_index), 0.7)
            )
            canvas.add_text(
                self._names[body_index], x + _LABEL_PADDING, y, text_color, self._font_size, "mono"
            )
        self._draw_score_popups(canvas, centers, time, reduced_motion)
        canvas.opacity = 1.0

    def draw_ranges(self, canvas: Canvas, layout: ArenaLayout, body_index: int) -> None:
        if self._bodies.match.is_alive[body_index]:
            self._draw_range(canvas, layout, body_index, DANGER_RADIUS, 28, (*self._theme.ui.error, 0.6))
            self._draw_range(canvas, layout, body_index, SIGHT_RADIUS, 48, (*self._theme.world.white, 0.25))

    def _compute_label_centers(self, layout: ArenaLayout) -> Vectors:
        bodies = self._bodies
        player_count = len(self._names)
        height_ratios = np.where(
            np.arange(player_count) == bodies.leader_index, _CROWN_HEIGHT_RATIO, _HEADWEAR_HEIGHT_RATIO
        )
        tops = bodies.position[:player_count] - 1j * (height_ratios * bodies.match.radius[:player_count])
        return layout.field_to_screen(tops) - 1j * (_LABEL_HEIGHT / 2 + _LABEL_GAP)

    def _find_labels_over_faces(
        self, layout: ArenaLayout, centers: Vectors, margins: NDArray[np.int_]
    ) -> NDArray[np.bool_]:
        """Faces with a radius below the font size are ignored."""
        match = self._bodies.match
        offsets = layout.field_to_screen(self._bodies.position) - centers[:, None]
        face_radii = np.where(match.is_alive, _FACE_RADIUS_RATIO * layout.scale * match.radius, 0)
        overlaps = (face_radii > self._font_size) & (np.abs(offsets.imag) < face_radii + margins[:, None])
        overlaps &= np.abs(offsets.real) < face_radii + self._widths[:, None] / 3
        np.fill_diagonal(overlaps, False)
        return np.asarray(overlaps.any(1))

    def _draw_score_popups(
        self, canvas: Canvas, label_centers: Vectors, time: float, reduced_motion: bool
    ) -> None:
        """Draw one sum per player, so that the popups of consecutive catches do not overlap."""
        match, sizes = self._bodies.match, self._theme.font_sizes
        gains: dict[int, tuple[int, float]] = {}
        for event in match.get_events_since(time - 2 * _POPUP_SECONDS):
            if event.points and not self._bodies.is_bot[event.body_index]:
                previous_points, _ = gains.get(event.body_index, (0, 0))
                gains[event.body_index] = previous_points + event.points, event.time
        for body_index, (points, event_time) in gains.items():
            progress = max(0.0, time - event_time) / _POPUP_SECONDS
            if progress >= 1 or not match.is_alive[body_index]:
                continue
            rise = 20 if reduced_motion else 18 + 12 * progress**0.5
            position = label_centers[body_index] - 1j * rise
            font_size = sizes.heading if points >= _LARGE_POPUP_MIN_POINTS else sizes.figure
            canvas.opacity = min(1.0, 4 - 4 * progress)  # fades during the last quarter
            for offset, color in (1, _POPUP_SHADOW_COLOR), (0, self._theme.world.gold):
                canvas.add_text(
                    f"+{points}",
                    position.real + offset,
                    position.imag + offset,
                    color,
                    font_size,
                    "bold",
                    align="center",
                )

    def _draw_range(
        self,
        canvas: Canvas,
        layout: ArenaLayout,
        body_index: int,
        radius: float,
        dash_count: int,
        color: CanvasColor,
    ) -> None:
        """Draw a dashed circle. A solid ring would shade every pixel inside it."""
        endpoints = self._bodies.position[body_index] + radius * np.exp(
            1j * np.pi * np.arange(2 * dash_count) / dash_count
        )
        wall_distances, _ = self._bodies.match.playfield.measure_wall_distance(endpoints)
        is_inside = (wall_distances > 0).reshape(-1, 2).all(1)
        for start, end in layout.field_to_screen(endpoints).reshape(-1, 2)[is_inside].tolist():
            canvas.add_line(start.real, start.imag, end.real, end.imag, color)
