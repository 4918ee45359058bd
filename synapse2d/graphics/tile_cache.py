"""A toroidal tile cache, which scrolls a static image without copying or redrawing it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

lazy from arcade.gl import Context

from synapse2d.graphics.compat.bgra_texture import create_bgra_texture
from synapse2d.graphics.view_uniform import ViewBounds, ViewUniform

type DrawCallback = Callable[[ViewUniform], None]  # fills the bound viewport with the given view
type _Tile = tuple[int, int]  # column and row

TILE_SIZE_PIXELS = 64
_UNSET_SCALE = 1e-9
_PARTIAL_BLOCK_COLUMN_COUNT = 8  # a compact block intersects fewer shapes than a long row


@dataclass(slots=True)
class _TileBlock:
    column: int
    row: int
    column_count: int = 1
    row_count: int = 1

    def list_tiles(self) -> list[_Tile]:
        columns = range(self.column, self.column + self.column_count)
        return list(product(columns, range(self.row, self.row + self.row_count)))


def _crop_largest_block(blocks: list[_TileBlock], max_pixels: float) -> _TileBlock:
    """Return one block of about `max_pixels`, since each block costs a dozen draw calls at any size."""
    block = max(blocks, key=lambda block: block.column_count * block.row_count)
    tile_count = max(1, round(max_pixels / TILE_SIZE_PIXELS**2))
    column_count = max(_PARTIAL_BLOCK_COLUMN_COUNT, tile_count // block.row_count)
    column_count = min(column_count, block.column_count, tile_count)
    row_count = min(block.row_count, round(tile_count / column_count))
    return _TileBlock(block.column, block.row, column_count, row_count)


class TileCache:
    """A wrapping texture that holds the most recently visible tiles at one scale."""

    def __init__(
        self, ctx: Context, size: tuple[float, float], draw_content: DrawCallback, pixel_ratio: float = 1.0
    ) -> None:
        max_tile_count = ctx.info.MAX_TEXTURE_SIZE // TILE_SIZE_PIXELS
        self._column_count, self._row_count = (
            min(max_tile_count, math.ceil(length / TILE_SIZE_PIXELS) + 2) for length in size
        )
        self.texture = create_bgra_texture(
            ctx, (self._column_count * TILE_SIZE_PIXELS, self._row_count * TILE_SIZE_PIXELS)
        )
        self._framebuffer = ctx.framebuffer(color_attachments=[self.texture])
        self._draw_content = draw_content
        self._pixel_ratio = pixel_ratio
        self.reset(_UNSET_SCALE)

    def reset(self, scale: float) -> None:
        self.scale = scale
        self._tile_by_slot: dict[_Tile, _Tile] = {}  # tiles are relative to the origin tile
        self._complete_ranges: tuple[range, range] | None = None
        self._stale_tiles: set[_Tile] = set()
        self._origin_column = 0
        self._origin_row = 0

    def get_scale_error(self, scale: float) -> float:
        """Return the absolute log ratio between `scale` and the cached scale."""
        return abs(math.log(scale / self.scale))

    def fill_bounds(
        self, bounds: ViewBounds, max_pixels: float = math.inf, *, allow_partial: bool = False
    ) -> bool:
        """Draw the missing tiles in `bounds`, and return whether all of its tiles are now cached.

        If they exceed `max_pixels`, draw none of them or, with `allow_partial`, one block that fits.
        """
        columns = self._get_tile_range(bounds.x, bounds.half_width)
        rows = self._get_tile_range(bounds.y, bounds.half_height)
        if (columns, rows) == self._complete_ranges:
            return True
        if len(columns) > self._column_count or len(rows) > self._row_count:
            return False
        if not self._tile_by_slot:  # align the origin, so that the first fill is one block instead of four
            self._origin_column, self._origin_row = columns.start, rows.start
        missing_tiles = [
            (column, row)
            for row in range(rows.start - self._origin_row, rows.stop - self._origin_row)
            for column in range(columns.start - self._origin_column, columns.stop - self._origin_column)
            if self._tile_by_slot.get((column % self._column_count, row % self._row_count)) != (column, row)
        ]
        is_complete = len(missing_tiles) * TILE_SIZE_PIXELS**2 <= max_pixels
        if not (is_complete or allow_partial):
            return False
        blocks = self._merge_tiles(missing_tiles)
        if not is_complete:
            blocks = [_crop_largest_block(blocks, max_pixels)]
        for block in blocks:
            for column, row in block.list_tiles():
                self._tile_by_slot[column % self._column_count, row % self._row_count] = column, row
            self._draw_block(block)
        self._complete_ranges = (columns, rows) if is_complete else None
        return is_complete

    def invalidate(self, bounds: ViewBounds | None = None) -> None:
        """Mark the cached tiles in `bounds`, or all of them, as stale. They stay visible until redrawn."""
        tiles = set(self._tile_by_slot.values())
        if bounds:
            columns = self._get_tile_range(bounds.x, bounds.half_width)
            rows = self._get_tile_range(bounds.y, bounds.half_height)
            tiles = {
                (column, row)
                for column, row in tiles
                if column + self._origin_column in columns and row + self._origin_row in rows
            }
        self._stale_tiles |= tiles

    def redraw_stale_tiles(self, max_pixels: float = math.inf) -> None:
        """Redraw at most `max_pixels` of the stale tiles."""
        if not self._stale_tiles:
            return
        self._stale_tiles.intersection_update(self._tile_by_slot.values())
        tiles = sorted(self._stale_tiles, key=lambda tile: tile[::-1])
        del tiles[int(min(len(tiles), max_pixels / TILE_SIZE_PIXELS**2)) :]
        self._stale_tiles.difference_update(tiles)
        for block in self._merge_tiles(tiles):
            self._draw_block(block)

    def get_uv_transform(self, x: float, y: float, screen_scale: float) -> tuple[float, float, float, float]:
        """Return the texture coordinates of (x, y), then their change per pixel at `screen_scale`."""
        width, height = self.texture.size
        texels_per_pixel = self.scale / screen_scale
        texel_x = x * self.scale - self._origin_column * TILE_SIZE_PIXELS
        texel_y = y * self.scale - self._origin_row * TILE_SIZE_PIXELS
        return texel_x / width % 1, texel_y / height % 1, texels_per_pixel / width, texels_per_pixel / height

    def _get_tile_range(self, center: float, half_extent: float) -> range:
        first = int(((center - half_extent) * self.scale - 1) // TILE_SIZE_PIXELS)
        last = int(((center + half_extent) * self.scale + 1) // TILE_SIZE_PIXELS)
        return range(first, last + 1)

    def _merge_tiles(self, tiles: list[_Tile]) -> list[_TileBlock]:
        """Merge `tiles`, in row-major order, into rectangles that do not cross the texture's edges."""
        runs: list[_TileBlock] = []
        next_tile = None
        for column, row in tiles:
            if (column, row) == next_tile and column % self._column_count:
                runs[-1].column_count += 1
            else:
                runs.append(_TileBlock(column, row))
            next_tile = column + 1, row
        blocks: dict[tuple[int, int, int], _TileBlock] = {}  # by column, column count and next row
        for run in runs:
            block = run
            key = run.column, run.column_count, run.row
            if run.row % self._row_count and key in blocks:
                block = blocks.pop(key)
                block.row_count += 1
            blocks[run.column, run.column_count, run.row + 1] = block
        return list(blocks.values())

    def _draw_block(self, block: _TileBlock) -> None:
        width = block.column_count * TILE_SIZE_PIXELS
        height = block.row_count * TILE_SIZE_PIXELS
        left = block.column % self._column_count * TILE_SIZE_PIXELS
        bottom = block.row % self._row_count * TILE_SIZE_PIXELS
        self._framebuffer.use()
        self._framebuffer.viewport = left, bottom, width, height
        self._framebuffer.clear()
        center_x = ((block.column + self._origin_column) * TILE_SIZE_PIXELS + width / 2) / self.scale
        center_y = ((block.row + self._origin_row) * TILE_SIZE_PIXELS + height / 2) / self.scale
        self._draw_content(ViewUniform(center_x, center_y, self.scale, 0, width, height, self._pixel_ratio))
