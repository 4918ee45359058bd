"""The texture of all sprites: the base page, and under it a cache of the sharper levels that are in view."""

import math
from collections.abc import Iterable
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
lazy from arcade.gl import Context, Texture2D

from synapse2d.core.skyline_packer import SkylinePacker
from synapse2d.rig.atlas_archive import (
    BAND_HEIGHT_TEXELS,
    BORDER_TEXELS,
    LEVEL_COUNT,
    PAGE_WIDTH_TEXELS,
    AtlasArchive,
    compute_chunk_sizes,
    compute_entry_sizes,
)

_TABLE_WIDTH_TEXELS = 2048  # must match fetch_entry in sprite.glsl
# The cache is rows of blocks. A block is the unit of eviction, and fits the largest image.
BLOCK_WIDTH_TEXELS, BLOCK_HEIGHT_TEXELS = 2048, 640
_BLOCKS_PER_ROW = PAGE_WIDTH_TEXELS // BLOCK_WIDTH_TEXELS
_PACKING_CELL_TEXELS = 8
_MAX_EVICTED_BLOCK_USAGE = 0.65  # if more of every block is in use, the cache grows
_MIN_ENTRY_COST_TEXELS = 8000  # loading has a fixed cost per entry, in addition to its area
_ABSENT, _BASE_PAGE = -2, -1  # in place of a block index

type Entries = NDArray[np.intp]


class SpriteTexture:
    """`uv_table` maps each entry to its rectangle, or to that of a lower resolution if it is not loaded."""

    def __init__(self, ctx: Context, archive: AtlasArchive, cache_row_count: int) -> None:
        self._archive = archive
        self._entry_sizes = compute_entry_sizes(archive.image_sizes)
        self._chunk_sizes = compute_chunk_sizes(archive.image_sizes)
        self._areas = self._chunk_sizes.prod(1)
        self._positions = archive.base_positions.copy()
        self._base_height = archive.base_band_count * BAND_HEIGHT_TEXELS
        self._requests: WeakKeyDictionary[object, Entries] = WeakKeyDictionary()
        # Without mipmaps and wrapping, a software renderer samples about twice as fast.
        self.texture = ctx.texture((1, 1), wrap_x=ctx.CLAMP_TO_EDGE, wrap_y=ctx.CLAMP_TO_EDGE)
        self._allocate(cache_row_count)
        self.uv_table = create_table_texture(ctx, self._build_uv_rows())

    def request_entries(self, owner: object, entries: Entries, max_texel_count: float = math.inf) -> None:
        """Load `entries`, up to about `max_texel_count`. They stay until the next request of `owner`."""
        self._requests[owner] = entries
        is_absent = self._blocks[entries] == _ABSENT
        if not is_absent.any():
            return
        absent_entries = np.unique(entries[is_absent])
        costs = np.maximum(self._areas[absent_entries], _MIN_ENTRY_COST_TEXELS)
        self._load_entries(absent_entries[costs.cumsum() - costs < max_texel_count])
        self.uv_table.write(_pad_table(self._build_uv_rows()).data.cast("B"))

    def cancel_request(self, owner: object) -> None:
        self._requests.pop(owner, None)

    def _allocate(self, cache_row_count: int) -> None:
        """Resize the texture, which empties the cache."""
        self.texture.resize((PAGE_WIDTH_TEXELS, self._base_height + cache_row_count * BLOCK_HEIGHT_TEXELS))
        for index, band in enumerate(self._archive.read_base_bands()):
            viewport = 0, index * BAND_HEIGHT_TEXELS, PAGE_WIDTH_TEXELS, BAND_HEIGHT_TEXELS
            self.texture.write(band, viewport=viewport)
        self._blocks = np.where(self._archive.base_positions[:, 0] < 0, _ABSENT, _BASE_PAGE)
        self._packers = [
            SkylinePacker(BLOCK_WIDTH_TEXELS, _PACKING_CELL_TEXELS)
            for _ in range(cache_row_count * _BLOCKS_PER_ROW)
        ]

    def _load_entries(self, entries: Entries) -> None:
        evicted_blocks: set[int] = set()
        placed_entries = entries
        while not self._place_entries(placed_entries):
            placed_entries = np.union1d(placed_entries, self._free_space(evicted_blocks))
        indices = placed_entries.tolist()
        viewports = np.hstack((self._positions[indices], self._chunk_sizes[indices])).tolist()
        for texels, viewport in zip(self._archive.read_chunks(indices), viewports, strict=True):
            self.texture.write(texels, viewport=tuple(viewport))

    def _place_entries(self, entries: Entries) -> bool:
        """Assign a position to each absent one of `entries`, tallest first. Return whether all fit."""
        entries = entries[self._blocks[entries] == _ABSENT]
        return all(map(self._place_entry, entries[np.argsort(-self._chunk_sizes[entries, 1])].tolist()))

    def _place_entry(self, entry: int) -> bool:
        width, height = self._chunk_sizes[entry].tolist()
        for block, packer in enumerate(self._packers):
            x, y = packer.find_position(width)
            if y + height <= BLOCK_HEIGHT_TEXELS:
                packer.add_rectangle(x, y, width, height)
                row, column = divmod(block, _BLOCKS_PER_ROW)
                block_top = self._base_height + row * BLOCK_HEIGHT_TEXELS
                self._positions[entry] = column * BLOCK_WIDTH_TEXELS + x, block_top + y
                self._blocks[entry] = block
                return True
        return False

    def _free_space(self, evicted_blocks: set[int]) -> Entries:
        """Empty the least used block outside `evicted_blocks`, or grow. Return the entries to reload."""
        used_entries = _merge_entries(self._requests.values())
        used_entries = used_entries[self._blocks[used_entries] > _BASE_PAGE]
        used_blocks = self._blocks[used_entries]
        used_areas = np.bincount(used_blocks, self._areas[used_entries], len(self._packers)).astype(float)
        used_areas[list(evicted_blocks)] = math.inf
        block = int(used_areas.argmin())
        if used_areas[block] > _MAX_EVICTED_BLOCK_USAGE * BLOCK_WIDTH_TEXELS * BLOCK_HEIGHT_TEXELS:
            self._allocate(len(self._packers) // _BLOCKS_PER_ROW + 1)
            return used_entries
        evicted_blocks.add(block)
        self._packers[block].clear()
        self._blocks[self._blocks == block] = _ABSENT
        return used_entries[used_blocks == block]

    def _build_uv_rows(self) -> NDArray[np.float32]:
        rows = np.hstack((self._positions + BORDER_TEXELS, self._entry_sizes), dtype=np.float32)
        rows /= np.array(self.texture.size * 2, np.float32)
        entries = np.arange(len(rows))
        sources = np.where(self._blocks == _ABSENT, len(rows), entries).reshape(-1, LEVEL_COUNT)
        for level in reversed(range(LEVEL_COUNT - 1)):
            np.minimum(sources[:, level], sources[:, level + 1], out=sources[:, level])
        return rows.take(sources.ravel(), 0)


def create_table_texture(ctx: Context, rows: NDArray[np.float32 | np.int16]) -> Texture2D:
    """Upload a table whose rows are whole RGBA texels, for `fetch_entry` in sprite.glsl."""
    texels = _pad_table(rows)
    size = _TABLE_WIDTH_TEXELS, len(texels) // _TABLE_WIDTH_TEXELS
    dtype = f"{rows.dtype.kind}{rows.dtype.itemsize}"
    return ctx.texture(size, dtype=dtype, data=texels.data.cast("B"), filter=(ctx.NEAREST, ctx.NEAREST))


def _pad_table(rows: NDArray[np.float32 | np.int16]) -> NDArray[np.float32 | np.int16]:
    texels = rows.reshape(-1, 4)
    return np.concatenate((texels, np.zeros((-len(texels) % _TABLE_WIDTH_TEXELS, 4), rows.dtype)))


def _merge_entries(entry_arrays: Iterable[Entries]) -> Entries:
    return np.unique(np.concatenate(list(entry_arrays)))
