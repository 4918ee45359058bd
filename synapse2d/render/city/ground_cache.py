"""Caches the ground in tiles, and composites it onto the target in one pass."""

import math
from functools import cached_property

import numpy as np
lazy from arcade.gl import Context

from synapse2d.core.color import Color
from synapse2d.core.periodic import quantize_rate_to_period
from synapse2d.graphics.batch import Batch
from synapse2d.graphics.tile_cache import DrawCallback, TileCache
from synapse2d.graphics.view_uniform import ViewBounds, ViewUniform
from synapse2d.render.city.atmosphere import Atmosphere
from synapse2d.render.city.detail_levels import OVERVIEW_MAX_SCALE
from synapse2d.render.city.ground_renderer import GroundRenderer
from synapse2d.render.city.ground_snapshot import GroundSnapshot
from synapse2d.render.quality import Quality

# Scale errors and zoom speeds are absolute log ratios. A cache is redrawn when its error exceeds a limit.
_MAX_ZOOMING_SCALE_ERROR = 0.1
_MAX_RESTING_SCALE_ERROR = 1e-9
_MAX_FALLBACK_SCALE_ERROR = 3 * _MAX_ZOOMING_SCALE_ERROR
_MAX_SNAPPED_SCALE_ERROR = 1e-6
_MAX_INCREMENTAL_ZOOM_PER_FRAME = 0.01  # a faster zoom would invalidate the back cache before it is complete
_SCALE_ERROR_HEADROOM_FACTOR = 1.1
# A cache is drawn this far ahead of a slow zoom, which nearly doubles the time until its next redraw.
_ZOOM_LEAD_SCALE_ERROR = 0.9 * _MAX_ZOOMING_SCALE_ERROR

_FALLBACK_RESOLUTION = 0.3
_BACKGROUND_RESOLUTION = 0.4
_BACKGROUND_PARALLAX_FACTOR = 0.8  # the background's scale, relative to the map's
_BACKGROUND_TEXTURE_UNIT = 1
_VIGNETTE_GRID_SIZE = 12, 8  # the vignette and the haze are evaluated at the vertices of this grid
# Within a repaint budget, tiles are drawn before they scroll into view, so a pan needs no fallback.
_PREFETCH_MARGIN_PIXELS = 30
_PREFETCH_BUDGET_FRACTION = 0.6
_BAKED_HAZE_WEIGHTS = 0.65, 0.35, 0.55  # of the bottom haze, the top haze and the drifting light
_DRIFT_PERIOD_SECONDS = 48.0
_DRIFT_AMPLITUDE_RADIANS = 2.4


class GroundCache:
    """Valid for one target size and one quality."""

    def __init__(
        self,
        ctx: Context,
        ground_renderer: GroundRenderer,
        draw_furniture: DrawCallback,
        quality: Quality,
        view: ViewUniform,
    ) -> None:
        self._ctx = ctx
        self._ground_renderer = ground_renderer
        self._draw_furniture = draw_furniture
        self._quality = quality
        self._resolution = min(1.0, math.sqrt(quality.max_ground_pixels / (view.width * view.height)))
        self._initial_view = view
        self._previous_scale = view.scale
        self._atmosphere = ground_renderer.atmosphere
        self._baked_haze = _compute_baked_haze(self._atmosphere)
        # Mesa skips the fast path of `create_bgra_texture` in any tile that also has a queued sprite.
        self._is_flushed = quality.has_background and not quality.has_parallax
        self._settled_view_key: object = None  # of a view for which the last update had no tile to draw
        self._drift_phase = 0.0, 0.0
        self._snapshot = GroundSnapshot(ctx)
        self._map_caches: list[TileCache] = []
        self._front_tiles = self._create_tile_cache(1, self._draw_tile)
        self._front_tiles.reset(view.scale * self._resolution)
        self._front_tiles.fill_bounds(ViewBounds.from_view(view))
        self._displayed_tiles = self._front_tiles
        self._batch = Batch(
            ctx,
            "ground_composite",
            ("in_corners",),
            PARALLAX=quality.has_parallax,
            BACKGROUND=quality.has_background,
        )
        cells = np.indices(_VIGNETTE_GRID_SIZE).reshape(2, -1).T
        cell_corners = np.hstack((cells / _VIGNETTE_GRID_SIZE, (cells + 1) / _VIGNETTE_GRID_SIZE))
        self._batch.write_rows(cell_corners.astype(np.float32))
        if quality.has_parallax:
            self._batch.program["background_texture"] = _BACKGROUND_TEXTURE_UNIT
        self._upload_haze_colors()

    def update_weather(self, time: float, period_seconds: float | None) -> None:
        """Set the haze for `time`, and invalidate every tile if the ground renderer's atmosphere changed."""
        atmosphere = self._ground_renderer.atmosphere
        if atmosphere != self._atmosphere:
            self._atmosphere = atmosphere
            self._baked_haze = _compute_baked_haze(atmosphere)
            self._upload_haze_colors()
            self.invalidate()
            if self._quality.has_parallax:
                self._background_tiles.invalidate()
        # A loop that is shorter than the drift's period gets a smaller orbit, at the same speed.
        rate_hz = float(quantize_rate_to_period(1 / _DRIFT_PERIOD_SECONDS, period_seconds))
        amplitude = _DRIFT_AMPLITUDE_RADIANS / (rate_hz * _DRIFT_PERIOD_SECONDS)
        angle = math.tau * rate_hz * time
        self._drift_phase = amplitude * math.cos(angle), amplitude * math.sin(angle)
        self._batch.program.set_uniform_safe("drift_phase", self._drift_phase)

    def invalidate(self, bounds: ViewBounds | None = None) -> None:
        """Schedule a redraw of the map within `bounds`, or of the whole map."""
        self._settled_view_key = None
        self._snapshot.invalidate()
        for tiles in self._map_caches:
            tiles.invalidate(bounds)

    def update_tiles(self, view: ViewUniform) -> None:
        """Draw the tiles that `view` needs. This may change the bound framebuffer."""
        view_key = view.x, view.y, view.scale, view.pixel_snap
        if view_key == self._settled_view_key:
            return
        zoom_velocity = math.log(view.scale / self._previous_scale)
        zoom_speed = abs(zoom_velocity)
        self._settled_view_key = None if zoom_speed else view_key
        self._previous_scale = view.scale
        max_scale_error = _MAX_ZOOMING_SCALE_ERROR if zoom_speed else _MAX_RESTING_SCALE_ERROR
        scale = view.scale * self._resolution
        bounds = ViewBounds.from_view(view)
        if self._quality.max_repaint_pixels == math.inf:
            _refresh_tiles(self._front_tiles, scale, bounds, max_scale_error)
        else:
            self._displayed_tiles = self._update_within_budget(scale, bounds, max_scale_error, zoom_velocity)
        self._displayed_tiles.redraw_stale_tiles(self._quality.max_repaint_pixels)
        self._update_map_sampling(view)
        if self._quality.has_parallax:
            background_view = view._replace(scale=view.scale * _BACKGROUND_PARALLAX_FACTOR)
            tiles = self._background_tiles
            scale = background_view.scale * self._resolution * _BACKGROUND_RESOLUTION
            _refresh_tiles(tiles, scale, ViewBounds.from_view(background_view), max_scale_error)
            tiles.redraw_stale_tiles()
            uv_transform = tiles.get_uv_transform(view.x, view.y, background_view.scale)
            self._batch.program["background_uv_transform"] = uv_transform

    def draw(self, view: ViewUniform) -> None:
        if self._quality.has_ground_snapshot:
            view_key = view._replace(tick_elapsed_seconds=0)
            self._snapshot.draw(view_key, self._drift_phase, lambda: self._composite_tiles(view))
        else:
            self._composite_tiles(view)

    def _composite_tiles(self, view: ViewUniform) -> None:
        self._displayed_tiles.texture.use(0)
        if self._quality.has_parallax:
            self._background_tiles.texture.use(_BACKGROUND_TEXTURE_UNIT)
        self._batch.draw(view)
        if self._is_flushed:
            self._ctx.flush()

    @cached_property
    def _back_tiles(self) -> TileCache:
        return self._create_tile_cache(1, self._draw_tile)

    @cached_property
    def _fallback_tiles(self) -> TileCache:
        return self._create_tile_cache(_FALLBACK_RESOLUTION, self._draw_tile, _MAX_FALLBACK_SCALE_ERROR)

    @cached_property
    def _background_tiles(self) -> TileCache:
        return self._create_tile_cache(_BACKGROUND_RESOLUTION, self._ground_renderer.draw_background)

    def _create_tile_cache(
        self, resolution: float, draw_content: DrawCallback, max_scale_error: float = _MAX_ZOOMING_SCALE_ERROR
    ) -> TileCache:
        view = self._initial_view
        resolution *= self._resolution
        size_factor = resolution * math.exp(max_scale_error * _SCALE_ERROR_HEADROOM_FACTOR)
        size = view.width * size_factor, view.height * size_factor
        tiles = TileCache(self._ctx, size, draw_content, resolution * view.pixel_ratio)
        if draw_content == self._draw_tile:
            self._map_caches.append(tiles)
        return tiles

    def _upload_haze_colors(self) -> None:
        program, atmosphere = self._batch.program, self._atmosphere
        program.set_uniform_safe("top_haze", atmosphere.top_haze)
        program.set_uniform_safe("bottom_haze", atmosphere.bottom_haze)
        program.set_uniform_safe("drifting_light", atmosphere.drifting_light)
        program.set_uniform_safe("baked_haze", self._baked_haze)

    def _draw_tile(self, view: ViewUniform) -> None:
        self._settled_view_key = None
        if self._quality.has_background and not self._quality.has_parallax:
            self._ground_renderer.draw_background(view, self._baked_haze)
        self._ground_renderer.draw_map(view)
        if view.logical_scale < OVERVIEW_MAX_SCALE * math.exp(_MAX_ZOOMING_SCALE_ERROR):
            self._draw_furniture(view)

    def _update_within_budget(
        self, scale: float, bounds: ViewBounds, max_scale_error: float, zoom_velocity: float
    ) -> TileCache:
        """Return the sharpest cache that can be completed within `max_repaint_pixels`."""
        budget = self._quality.max_repaint_pixels
        front = self._front_tiles
        if front.get_scale_error(scale) <= max_scale_error:
            margin = 0 if zoom_velocity else _PREFETCH_MARGIN_PIXELS / scale
            prefetch_bounds = bounds._replace(
                half_width=bounds.half_width + margin, half_height=bounds.half_height + margin
            )
            prefetch_budget = _PREFETCH_BUDGET_FRACTION * budget
            is_prefetched = front.fill_bounds(prefetch_bounds, prefetch_budget, allow_partial=True)
            if is_prefetched or front.fill_bounds(bounds, budget):
                return front
        if abs(zoom_velocity) < _MAX_INCREMENTAL_ZOOM_PER_FRAME:
            back = self._back_tiles
            if back.get_scale_error(scale) > max_scale_error:
                back.reset(scale * math.exp(_ZOOM_LEAD_SCALE_ERROR * np.sign(zoom_velocity)))
            if back.fill_bounds(bounds, budget, allow_partial=True):
                self._front_tiles, self._back_tiles = back, front
                return back
        fallback_scale = scale * _FALLBACK_RESOLUTION
        if fallback_scale < front.scale and front.fill_bounds(bounds, budget):
            return front
        _refresh_tiles(self._fallback_tiles, fallback_scale, bounds, _MAX_FALLBACK_SCALE_ERROR)
        return self._fallback_tiles

    def _update_map_sampling(self, view: ViewUniform) -> None:
        """Align texels to pixels at rest. Nearest filtering is sharper, and a third cheaper in software."""
        tiles = self._displayed_tiles
        snap = view.pixel_snap * (tiles.get_scale_error(view.scale) < _MAX_SNAPPED_SCALE_ERROR)
        x, y = (
            center - snap * math.remainder(center * view.scale - length / 2, 1) / view.scale
            for center, length in ((view.x, view.width), (view.y, view.height))
        )
        self._batch.program["map_uv_transform"] = tiles.get_uv_transform(x, y, view.scale)
        filter_mode = self._ctx.NEAREST if snap == 1 else self._ctx.LINEAR
        if tiles.texture.filter != (filter_mode, filter_mode):
            tiles.texture.filter = filter_mode, filter_mode


def _compute_baked_haze(atmosphere: Atmosphere) -> Color:
    """Return the haze that tiles contain when there is no parallax. The composite can only darken it."""
    hazes = atmosphere.bottom_haze, atmosphere.top_haze, atmosphere.drifting_light
    red, green, blue = np.dot(_BAKED_HAZE_WEIGHTS, hazes).tolist()
    return red, green, blue


def _refresh_tiles(tiles: TileCache, scale: float, bounds: ViewBounds, max_scale_error: float) -> None:
    """Fill `bounds` with no budget, after resetting `tiles` if its scale error exceeds `max_scale_error`."""
    if tiles.get_scale_error(scale) > max_scale_error:
        is_zooming_out = scale < tiles.scale and max_scale_error >= _MAX_ZOOMING_SCALE_ERROR
        tiles.reset(scale)
        if is_zooming_out:  # one larger block costs less than a new border on every frame
            tiles.fill_bounds(bounds.scale_extents(math.exp(max_scale_error)))
    tiles.fill_bounds(bounds)
