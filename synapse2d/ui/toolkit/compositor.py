"""Caches each panel in a tile of one texture, and composites all tiles in one draw call."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from string import ascii_letters, digits
from typing import NamedTuple

import numpy as np
lazy from arcade.gl import Context, Framebuffer

from synapse2d.core.rect import Rect
from synapse2d.graphics import compat
from synapse2d.graphics.batch import Batch
from synapse2d.graphics.canvas import Canvas
from synapse2d.graphics.context import Viewport, enable_premultiplied_blending
from synapse2d.graphics.fonts import FontFace
from synapse2d.graphics.glyph_atlas import AtlasFullError, get_shared_atlas
from synapse2d.graphics.view_uniform import ViewUniform
from synapse2d.theme import Theme
from synapse2d.ui.toolkit.panel import Band, Panel

type _TextStyle = tuple[int, FontFace]

_PRELOADED_CHARACTERS = f"{digits}{ascii_letters}#%,.:·"
_PRELOADED_GLYPHS_PER_FRAME = 5
_INITIAL_TEXTURE_SIZE_UNITS = 1200, 900
_MAX_INITIAL_TEXTURE_SIDE_PIXELS = 4096
_NO_UV_RECT = _NO_OPACITY = _NO_COLOR = (0, 0, 0, 0)


class _Tile(NamedTuple):
    """A viewport in the texture, in pixels from the bottom left."""

    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def top(self) -> int:
        return self.y + self.height


class Compositor:
    def __init__(self, ctx: Context, theme: Theme) -> None:
        self._ctx = ctx
        self._theme = theme
        self._batch = Batch(ctx, "compositor", ("in_rect", "in_uv_rect", "in_opacity", "in_color"))
        self._border_canvas = Canvas(ctx)
        self._tiles: dict[Panel, _Tile] = {}
        self._pending_glyphs: Iterator[tuple[_TextStyle, str]] = iter(())
        self._framebuffer: Framebuffer | None = None
        self._pixel_ratio = 0.0
        self._view = ViewUniform(0, 0, 1, 0, 0, 0)

    def update_tiles(self, panels: Sequence[Panel], pixel_ratio: float) -> None:
        """Redraw the dirty bands of `panels`, and free the tiles of all other panels."""
        if pixel_ratio != self._pixel_ratio:
            self._pixel_ratio = pixel_ratio
            self._pending_glyphs = product(self._list_common_text_styles(), _PRELOADED_CHARACTERS)
            sides = (math.ceil(side * pixel_ratio) for side in _INITIAL_TEXTURE_SIZE_UNITS)
            self._create_texture(*(min(_MAX_INITIAL_TEXTURE_SIDE_PIXELS, side) for side in sides))
        self._tiles = {
            panel: tile
            for panel, tile in self._tiles.items()
            if panel in panels and (tile.width, tile.height) == self._get_pixel_size(panel)
        }
        while not all(panel in self._tiles or self._allocate_tile(panel) for panel in panels):
            max_panel_width = max(width for width, _ in map(self._get_pixel_size, panels))
            self._create_texture(max(self._texture.width, max_panel_width), self._texture.height * 4 // 3)
        for panel in panels:
            if panel.dirty_band:
                self._redraw_band(panel, panel.dirty_band)
                panel.dirty_band = None

    def preload_glyphs(self) -> None:
        """Rasterize a few common glyphs, so that opening a panel for the first time drops no frame."""
        for (size, face), character in islice(self._pending_glyphs, _PRELOADED_GLYPHS_PER_FRAME):
            with suppress(AtlasFullError):
                get_shared_atlas(self._ctx).get_glyph_entry(
                    character, face, round(size * self._pixel_ratio, 2)
                )

    def draw_inset(self, panel: Panel) -> None:
        """Render the panel's live view and its border into the panel's tile."""
        rect = panel.inset_rect
        tile = self._tiles.get(panel)
        if not (rect and tile and self._framebuffer):
            return
        edges = rect.x, rect.y, rect.right, rect.bottom
        left, top, right, bottom = (int(edge * self._pixel_ratio + 0.5) for edge in edges)
        viewport = tile.x + left, tile.top - bottom, right - left, bottom - top
        self._framebuffer.use()
        compat.set_scissor(*viewport)
        compat.clear_framebuffer(*self._theme.ui.raised, 1)
        panel.draw_inset(self._framebuffer, viewport)
        panel.inset_border_canvas.draw(self._framebuffer, self._pixel_ratio, tile)

    def update_quads(self, panels: Sequence[Panel]) -> None:
        """Upload one quad per panel and per overlay. `panels` is ordered back to front."""
        ratio = self._pixel_ratio
        texture_width, texture_height = self._texture.size
        quads: list[tuple[float, ...]] = []
        for panel in panels:
            tile = self._tiles[panel]
            left, top = (round(coordinate * ratio) for coordinate in panel.get_draw_position())
            uv_top_left = tile.x / texture_width, tile.top / texture_height
            uv_bottom_right = tile.right / texture_width, tile.y / texture_height
            rect_values = left, top, tile.width, tile.height
            quads.append((*rect_values, *uv_top_left, *uv_bottom_right, panel.opacity, 0, 0, 0, *_NO_COLOR))
            for rect, color, opacity in panel.get_overlays():
                premultiplied_color = (channel * opacity * panel.opacity for channel in (*color, 1))
                position = left + round(rect.x * ratio), top + round(rect.y * ratio)
                size = max(1, round(rect.width * ratio)), max(1, round(rect.height * ratio))
                quads.append((*position, *size, *_NO_UV_RECT, *_NO_OPACITY, *premultiplied_color))
        self._batch.write_rows(np.array(quads, np.float32))

    def draw(self, target: Framebuffer, size: tuple[int, int]) -> None:
        target.use()
        if not self._batch.row_count:
            return
        if size != (self._view.width, self._view.height):
            self._view = ViewUniform(0, 0, 1, 0, *size)
        self._texture.use(0)
        enable_premultiplied_blending(self._ctx)
        self._batch.draw(self._view)

    def _list_common_text_styles(self) -> list[_TextStyle]:
        sizes = self._theme.font_sizes
        regular: list[_TextStyle] = [(size, "regular") for size in (sizes.caption, sizes.label, sizes.body)]
        bold: list[_TextStyle] = [
            (size, "bold") for size in (sizes.body, sizes.caption, sizes.heading, sizes.figure)
        ]
        return regular + bold

    def _get_pixel_size(self, panel: Panel) -> tuple[int, int]:
        ratio = self._pixel_ratio
        return max(1, int(panel.rect.width * ratio + 0.5)), max(1, int(panel.rect.height * ratio + 0.5))

    def _create_texture(self, width: int, height: int) -> None:
        ctx = self._ctx
        self._texture = ctx.texture((width, height), filter=(ctx.NEAREST, ctx.NEAREST))
        self._texture.wrap_x = self._texture.wrap_y = ctx.CLAMP_TO_EDGE
        self._framebuffer = ctx.framebuffer(color_attachments=[self._texture])
        self._tiles = {}

    def _allocate_tile(self, panel: Panel) -> bool:
        """Allocate the first free position next to an existing tile. Return False if there is none."""
        width, height = self._get_pixel_size(panel)
        tiles = self._tiles.values()
        for y in sorted({0, *(tile.top for tile in tiles)}):
            for x in sorted({0, *(tile.right for tile in tiles)}):
                candidate = _Tile(x, y, width, height)
                is_in_bounds = (
                    candidate.right <= self._texture.width and candidate.top <= self._texture.height
                )
                if is_in_bounds and not any(Rect(*candidate).overlaps(Rect(*tile)) for tile in tiles):
                    self._tiles[panel] = candidate
                    panel.mark_dirty()
                    return True
        return False

    def _get_band_viewport(self, tile: _Tile, band: Band, inset_pixels: int = 0) -> Viewport:
        top = max(inset_pixels, int(band.top * self._pixel_ratio))
        bottom = max(top, min(tile.height - inset_pixels, math.ceil(band.bottom * self._pixel_ratio)))
        return tile.x + inset_pixels, tile.top - bottom, max(0, tile.width - 2 * inset_pixels), bottom - top

    def _redraw_band(self, panel: Panel, band: Band) -> None:
        framebuffer = self._framebuffer
        assert framebuffer
        tile = self._tiles[panel]
        viewport = self._get_band_viewport(tile, band)
        background = *self._theme.ui.panel, 1
        framebuffer.use()
        framebuffer.clear(color_normalized=_NO_COLOR if panel.is_rounded else background, viewport=viewport)
        framebuffer.scissor = viewport
        if panel.is_rounded:
            # Clearing is much cheaper than shading, so the canvas draws only the edges of the background.
            self._build_border(panel)
            self._border_canvas.draw(framebuffer, self._pixel_ratio, tile)
            inset_pixels = int(self._theme.spacing.corner_radius * self._pixel_ratio)
            framebuffer.clear(
                color_normalized=background, viewport=self._get_band_viewport(tile, band, inset_pixels)
            )
        panel.canvas.draw(framebuffer, self._pixel_ratio, tile)
        framebuffer.scissor = None
        if panel.inset_rect and band.top < panel.inset_rect.bottom and band.bottom > panel.inset_rect.y:
            self.draw_inset(panel)

    def _build_border(self, panel: Panel) -> None:
        width, height = panel.rect.width, panel.rect.height
        radius = self._theme.spacing.corner_radius
        thickness = radius + 2
        edge_rects = (
            Rect(-1, -1, width + 2, thickness + 1),
            Rect(-1, height - thickness, width + 2, thickness + 1),
            Rect(-1, thickness, thickness, height - 2 * thickness),
            Rect(width - thickness + 1, thickness, thickness, height - 2 * thickness),
        )
        canvas = self._border_canvas
        canvas.clear()
        for edge_rect in edge_rects:
            canvas.clip_rect = edge_rect
            canvas.add_rect(
                Rect(0, 0, width, height), self._theme.ui.panel, radius=radius, border=panel.border_color
            )
