"""The sprite sheets compiled for the renderer, with random access to each image at each mip level.

`atlas.npz` holds the tables, and `atlas.zst` holds a Zstandard frame per chunk of premultiplied RGBA texels.
An entry is one image at one level, and its index is `image * LEVEL_COUNT + level`. The levels for distant
views are packed into the base page, whose bands are the last chunks. Every other entry is its own chunk.
"""

import json
from collections.abc import Iterable, Iterator
from compression import zstd
from dataclasses import dataclass, fields
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from synapse2d.files import write_atomically

LEVEL_COUNT = 4
DETAIL_STEPS_PER_LEVEL = 4
BASE_DETAIL = 19  # the base page has every level that is needed up to 26.9 pixels per unit
BORDER_TEXELS = 1  # transparent, around each entry
PAGE_WIDTH_TEXELS = 4096
BAND_HEIGHT_TEXELS = 64
TEXEL_BYTES = 4

# Columns of AtlasArchive.regions.
REGION_QUAD, REGION_IMAGE, REGION_DETAIL = slice(0, 6), 6, 7
# Columns of AtlasArchive.strips. The frame count is negative for a strip that holds its last frame.
STRIP_LAYOUT, STRIP_FIRST_PIECE, STRIP_DURATION = slice(0, 4), 0, 4

_TABLES_NAME, _CHUNKS_NAME = "atlas.npz", "atlas.zst"


class AtlasIndex(NamedTuple):
    strip_rows: dict[str, dict[str, list[int]]]  # by sheet, name and direction: a row of `strips`
    first_regions: dict[str, int]  # by sheet
    glyph_images: dict[str, int]  # by name
    source_checksum: int  # of the sheets' files


@dataclass(frozen=True)
class AtlasArchive:
    directory: Path
    contents: AtlasIndex
    pieces: NDArray[np.int16]  # as in SpriteSheet, with the transform in fixed point
    regions: NDArray[np.float32]
    strips: NDArray[np.float32]  # first piece, frame count, pieces per frame, x scale of ±1, duration
    # The distinct (region, layer) pairs of the strips, with offsets by rank of the strip's first piece.
    strip_regions: NDArray[np.int16]
    strip_region_offsets: NDArray[np.int32]
    image_sizes: NDArray[np.int32]  # at level 0
    base_positions: NDArray[np.int32]  # by entry: the top left corner of its border, or -1
    chunk_offsets: NDArray[np.int32]

    @property
    def base_band_count(self) -> int:
        return len(self.chunk_offsets) - 1 - len(self.base_positions)

    @classmethod
    def load(cls, directory: Path) -> AtlasArchive:
        with np.load(directory / _TABLES_NAME) as tables:
            arrays = dict(tables)
        return cls(directory, AtlasIndex(*json.loads(arrays.pop("contents").tobytes())), **arrays)

    def save(self, compressed_chunks: Iterable[bytes]) -> None:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)[2:]}
        contents = np.frombuffer(json.dumps(self.contents).encode(), np.uint8)
        with (
            write_atomically(self.directory / _TABLES_NAME) as tables_path,
            write_atomically(self.directory / _CHUNKS_NAME) as chunks_path,
        ):
            np.savez_compressed(tables_path, contents=contents, **arrays)
            chunks_path.write_bytes(b"".join(compressed_chunks))

    def read_chunks(self, indices: Iterable[int]) -> Iterator[bytes]:
        """Yield the texels of each chunk. An entry outside the base page is the chunk of its own index."""
        with (self.directory / _CHUNKS_NAME).open("rb", buffering=0) as file:
            for index in indices:
                start, end = self.chunk_offsets[index : index + 2].tolist()
                file.seek(start)
                yield zstd.decompress(file.read(end - start))

    def read_image(self, index: int) -> NDArray[np.uint8]:
        """Return an image at level 0 without its border, with the shape (height, width, 4)."""
        entry = index * LEVEL_COUNT
        width, height = self.image_sizes[index].tolist()
        x, y = self.base_positions[entry].tolist()
        if x < 0:
            x, y, page_width, chunks = 0, 0, width + 2 * BORDER_TEXELS, self.read_chunks([entry])
        else:
            page_width, chunks = PAGE_WIDTH_TEXELS, self.read_base_bands()
        page = np.frombuffer(b"".join(chunks), np.uint8).reshape(-1, page_width, TEXEL_BYTES)
        return page[y + BORDER_TEXELS :, x + BORDER_TEXELS :][:height, :width]

    def read_base_bands(self) -> Iterator[bytes]:
        return self.read_chunks(range(len(self.base_positions), len(self.chunk_offsets) - 1))


def compute_details(pixels_per_unit: ArrayLike) -> NDArray[np.float32]:
    """Return the logarithm of a resolution in steps, so that the CPU and the GPU select the same level."""
    return np.ceil(np.log2(np.asarray(pixels_per_unit, np.float32)) * np.float32(DETAIL_STEPS_PER_LEVEL))


def select_levels(region_details: ArrayLike, details: ArrayLike) -> NDArray[np.intp]:
    """Return the smallest mip level with at least the resolution of `details`, as sprite.glsl does."""
    levels = (np.asarray(region_details, np.intp) - np.asarray(details, np.intp)) // DETAIL_STEPS_PER_LEVEL
    return np.minimum(np.maximum(levels, 0), LEVEL_COUNT - 1)


def compute_entry_sizes(image_sizes: NDArray[np.int32]) -> NDArray[np.float64]:
    """Return the width and height of each entry without its border. They may be fractional."""
    return (image_sizes[:, None] / 2.0 ** np.arange(LEVEL_COUNT)[:, None]).reshape(-1, 2)


def compute_chunk_sizes(image_sizes: NDArray[np.int32]) -> NDArray[np.int32]:
    """Return the width and height of each entry in whole texels, with its border."""
    return np.ceil(compute_entry_sizes(image_sizes)).astype(np.int32) + 2 * BORDER_TEXELS
