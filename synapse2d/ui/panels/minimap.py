"""The minimap: crowd density, marked agents and the camera's view. Clicking it moves the camera."""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from synapse2d.core.color import Color, to_bytes
from synapse2d.core.easing import clamp
from synapse2d.core.projection import GROUND_SCALE
from synapse2d.core.rect import Rect
from synapse2d.graphics.canvas import Canvas, CanvasColor
from synapse2d.session.camera import STREET_SCALE
from synapse2d.theme import Theme
from synapse2d.ui.panels.hud_panel import HudPanel
from synapse2d.ui.state import UiState
from synapse2d.ui.toolkit.control import Control
from synapse2d.ui.toolkit.layout import LayoutArea
from synapse2d.ui.toolkit.panel import Overlay
from synapse2d.ui.toolkit.widget_builder import WidgetBuilder
lazy from synapse2d.render.city.renderer import CityRenderer

MINIMAP_WIDTH = 220
_BOUNDS = Rect(0, 0, MINIMAP_WIDTH, 120)
_MAP_PADDING = 8
_IMAGE_PADDING = 6
_SUPERSAMPLING_FACTOR = 3  # keeps the map image smooth at any pixel ratio
_NEURON_RADIUS_RATIO = 0.55
_NEURON_ASPECT_RATIO = 0.6
_NEURON_BRIGHTNESS = 0.42

_REFRESH_INTERVAL_SECONDS = 3
_DENSITY_SAMPLE_SIZE = 1000
_FULL_DENSITY_RANK = 4  # the neuron with this rank by population has a density of 1
_DENSITY_STOPS = 0.25, 0.6, 1.0
_LOW_DENSITY_COLOR = 0.2, 0.4, 1.0, 0.3
_HIGH_DENSITY_COLOR = 1.0, 0.4, 0.75, 0.8

_MAX_MARKER_COUNT = 120
_HIGHLIGHT_MARKER_RADIUS = 2.6
_PIN_MARKER_RADIUS = 3.8
_MIN_VIEW_HALF_SIDE = 3
_VIEW_PADDING = 4
_MAX_OVERVIEW_SCALE_RATIO = 2


class MinimapPanel(HudPanel):
    name = "Mini-map"
    width = MINIMAP_WIDTH
    is_top_anchored = False
    is_animated = True

    def __init__(self, state: UiState, renderer: CityRenderer, theme: Theme) -> None:
        super().__init__(state, renderer, theme)
        city = self.session.world.city
        self._scale = (_BOUNDS.center_x - _MAP_PADDING) / city.radius
        self._neuron_positions = np.array([(neuron.x, neuron.y) for neuron in city.neurons], np.float32)
        self._map_image = self._render_map_image()
        self._view_key: object = None
        self._view_outline: list[Overlay] = []

    def get_cache_key(self) -> object:
        session = self.session
        return (
            session.time // _REFRESH_INTERVAL_SECONDS,
            session.pinned_token_ids,
            tuple(self.state.monitor.health.get_problems()),
            self.selection.highlighted_token_ids,
        )

    def compute_rect(self, area: LayoutArea) -> Rect | None:
        """Return None unless the bottom left corner is free."""
        rect = None if area.is_compact else super().compute_rect(area)
        return rect if rect and rect.bottom >= area.height - area.margin - 1 else None

    def build_content(self, builder: WidgetBuilder) -> float:
        canvas = builder.canvas
        canvas.add_image(self._map_image, _BOUNDS.inflate(-_IMAGE_PADDING))
        canvas.clip_rect = _BOUNDS.inflate(-2)
        self._draw_density(canvas)
        self._draw_markers(canvas)
        canvas.clip_rect = None
        builder.add_control(
            Control("map", "Map of the city and its crowds", _BOUNDS, "IMAGE", on_drag=self._move_camera)
        )
        return _BOUNDS.height

    def update_animation(self, area: LayoutArea) -> None:
        camera = self.session.camera
        if self._view_key == (view_key := (camera.x, camera.y, camera.scale, camera.width, camera.height)):
            return
        self._view_key = view_key
        x, y = self._world_to_map(camera.x, camera.y)
        left, right = self._compute_view_range(x, camera.width, _BOUNDS.width)
        top, bottom = self._compute_view_range(y, camera.height, _BOUNDS.height)
        outline = Rect(left, top, right - left, bottom - top).get_outline(1)
        self._view_outline = [Overlay(rect, self.colors.text, 0.85) for rect in outline]

    def get_overlays(self) -> list[Overlay]:
        return self._view_outline

    def _compute_view_range(self, center: float, view_side_pixels: float, map_side: float) -> tuple[int, int]:
        half_side = max(_MIN_VIEW_HALF_SIDE, view_side_pixels / 2 / self.session.camera.scale * self._scale)
        limits = _VIEW_PADDING, map_side - _VIEW_PADDING - 1
        return round(clamp(center - half_side, *limits)), round(clamp(center + half_side, *limits))

    def _world_to_map(self, x: float, y: float) -> tuple[float, float]:
        return _BOUNDS.center_x + x * self._scale, _BOUNDS.center_y - y * self._scale * GROUND_SCALE

    def _render_map_image(self) -> Image.Image:
        city = self.session.world.city
        factor = _SUPERSAMPLING_FACTOR
        size = int(_BOUNDS.width * factor), int(_BOUNDS.height * factor)
        image = Image.new("RGB", size, to_bytes(self.colors.panel))
        draw = ImageDraw.Draw(image)
        for axon in city.axons:
            endpoints = [self._world_to_map(*self._neuron_positions[index]) for index in axon.neuron_indices]
            coordinates = [coordinate * factor for point in endpoints for coordinate in point]
            draw.line(coordinates, to_bytes(self.colors.border), 2)
        for neuron in city.neurons:
            x, y = (coordinate * factor for coordinate in self._world_to_map(neuron.x, neuron.y))
            radius_x = neuron.radius * self._scale * factor * _NEURON_RADIUS_RATIO
            radius_y = radius_x * _NEURON_ASPECT_RATIO
            color = to_bytes(
                tuple(_NEURON_BRIGHTNESS * channel for channel in self.theme.world.rooms[neuron.kind])
            )
            draw.ellipse((x - radius_x, y - radius_y, x + radius_x, y + radius_y), color)
        crop = _BOUNDS.inflate(-_IMAGE_PADDING).scale(factor)
        return image.crop((crop.x, crop.y, crop.right, crop.bottom))

    def _draw_density(self, canvas: Canvas) -> None:
        positions = self.session.world.frame.after[:, :2]
        sample = positions[:: 1 + len(positions) // _DENSITY_SAMPLE_SIZE]
        neurons = self._neuron_positions
        nearest_indices = (sample @ neurons.T - (neurons**2).sum(1) / 2).argmax(1)
        populations = np.bincount(nearest_indices, minlength=len(neurons))
        densities = populations / max(1.0, float(np.sort(populations)[-_FULL_DENSITY_RANK]))
        for (x, y), density in zip(neurons.tolist(), np.minimum(densities, 1).tolist(), strict=True):
            if density > _DENSITY_STOPS[0]:
                color = _get_density_color(round(density, 1), self.colors.real)
                canvas.add_circle(*self._world_to_map(x, y), 0.5, color, glow=9 + 11 * density)

    def _draw_markers(self, canvas: Canvas) -> None:
        positions = self.session.world.frame.after[:, :2]
        for token_ids, color, radius in (
            (self.selection.highlighted_token_ids or (), self.colors.text, _HIGHLIGHT_MARKER_RADIUS),
            (self.session.pinned_token_ids, self.colors.pinned, _PIN_MARKER_RADIUS),
            (self.state.monitor.health.get_problems().keys(), self.colors.error, _PIN_MARKER_RADIUS + 1),
        ):
            for token_id in sorted(token_ids)[:_MAX_MARKER_COUNT]:
                if (row := self.session.get_row(token_id)) is not None:
                    canvas.add_circle(
                        *self._world_to_map(*positions[row].tolist()), radius, color, border=self.colors.panel
                    )

    def _move_camera(self, x: float, y: float) -> None:
        camera = self.session.camera
        city_radius = self.session.world.city.radius
        position = complex(x - _BOUNDS.center_x, (_BOUNDS.center_y - y) / GROUND_SCALE) / self._scale
        position *= city_radius / max(city_radius, abs(position))
        scale = camera.target_pose.scale
        is_overview = scale < _MAX_OVERVIEW_SCALE_RATIO * camera.overview_scale
        self.session.fly_to_position(position.real, position.imag, STREET_SCALE if is_overview else scale)
        if self.focus.is_dragging:
            camera.finish_flight()


@lru_cache(16)
def _get_density_color(density: float, middle_color: Color) -> CanvasColor:
    gradient = np.array([_LOW_DENSITY_COLOR, (*middle_color, 0.45), _HIGH_DENSITY_COLOR])
    return tuple(float(np.interp(density, _DENSITY_STOPS, channel)) for channel in gradient.T)
