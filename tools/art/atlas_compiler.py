"""Compiles the sprite sheets into the archive that the renderer reads: see `synapse2d.rig.atlas_archive`."""

import zlib
from collections.abc import Sequence
from compression import zstd
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from synapse2d.life.animation_clips import CLIPS
from synapse2d.rig import atlas_archive as layout
from synapse2d.rig.atlas_archive import AtlasArchive, AtlasIndex
from synapse2d.rig.character_rig import mirror_pieces
from synapse2d.rig.sprite_sheet import (
    DISTANT_STRIP_SUFFIX,
    PIECE_REGION,
    PIECE_STEPS_PER_UNIT,
    PIECE_TRANSFORM,
    REGION_BOUNDS,
    REGION_QUAD,
    SpriteSheet,
)
from tools.art.packing import EMPTY_REGION, pack_rectangles

SHEET_NAMES = ("figure-sheet", "figure-parts", "props")
# Whole bodies are numerous and never enlarged, so their faintest margin is cropped to save fragments.
_FRINGE_THRESHOLDS = frozendict({"figure-sheet": (20, 20, 20, 80)})
_GLYPH_PREFIX = "glyph."
_COMPRESSION_LEVEL = 17
_COLOR_STEP = 5  # shrinks the archive, and is invisible in an image that is never enlarged
_FINE_COLOR_STEP = 3  # for the images that a close view enlarges
_MAX_BASE_PAGE_HEIGHT_TEXELS = 2048
_NON_LOOPING_STRIP_NAMES = frozenset(
    clip.name + suffix for clip in CLIPS if not clip.is_looping for suffix in ("", DISTANT_STRIP_SUFFIX)
)

type Texels = NDArray[np.uint8]


def compile_atlas(directory: Path) -> None:
    """Write atlas.npz and atlas.zst, from the sheets in `directory`."""
    sheets = {name: SpriteSheet.load(directory / f"{name}.png") for name in SHEET_NAMES}
    images, regions, first_regions = _collect_images(sheets)
    piece_tables, strips, strip_rows = _collect_strips(sheets, first_regions)
    strip_regions = [np.unique(table[:, PIECE_REGION:], axis=0) for table in piece_tables]
    first_part_image = regions[first_regions["figure-parts"], layout.REGION_IMAGE]
    entries = [
        _build_entry(image, level, _COLOR_STEP if level or index < first_part_image else _FINE_COLOR_STEP)
        for index, image in enumerate(images)
        for level in range(layout.LEVEL_COUNT)
    ]
    base_page, base_positions = _pack_base_page(entries, regions)
    chunks = [
        zstd.compress(texels.tobytes(), _COMPRESSION_LEVEL) if x < 0 else b""
        for texels, (x, _) in zip(entries, base_positions, strict=True)
    ]
    bands = np.split(base_page, len(base_page) // layout.BAND_HEIGHT_TEXELS)
    chunks += [zstd.compress(band.tobytes(), _COMPRESSION_LEVEL) for band in bands]
    props = sheets["props"]
    glyph_regions = {
        name.removeprefix(_GLYPH_PREFIX): int(props.pieces[strip.first_piece, PIECE_REGION])
        for name, (strip, *_) in props.strips.items()
        if name.startswith(_GLYPH_PREFIX)
    }
    glyph_images = {
        name: int(regions[first_regions["props"] + region, layout.REGION_IMAGE])
        for name, region in glyph_regions.items()
    }
    AtlasArchive(
        directory,
        AtlasIndex(strip_rows, first_regions, glyph_images, compute_source_checksum(directory)),
        pieces=np.concatenate(piece_tables),
        regions=regions,
        strips=strips,
        strip_regions=np.concatenate(strip_regions),
        strip_region_offsets=_compute_offsets(strip_regions),
        image_sizes=np.array([image.shape[1::-1] for image in images], np.int32),
        base_positions=base_positions,
        chunk_offsets=_compute_offsets(chunks),
    ).save(chunks)


def compute_source_checksum(directory: Path) -> int:
    checksum = 0
    for name in SHEET_NAMES:
        for suffix in (".png", ".npz"):
            checksum = zlib.crc32((directory / f"{name}{suffix}").read_bytes(), checksum)
    return checksum


def _compute_offsets(items: Sequence[bytes | np.ndarray]) -> NDArray[np.int32]:
    return np.cumsum([0, *map(len, items)], dtype=np.int32)


def _collect_images(
    sheets: dict[str, SpriteSheet],
) -> tuple[list[Texels], NDArray[np.float32], dict[str, int]]:
    """Return the distinct images, the rows of `AtlasArchive.regions`, and each sheet's first row."""
    images: list[Texels] = []
    tables: list[np.ndarray] = []
    first_regions = {}
    for name, sheet in sheets.items():
        with Image.open(sheet.page_path) as page_image:
            page = np.asarray(page_image)
        regions = np.array(
            [_trim_region(region, page, _FRINGE_THRESHOLDS.get(name)) for region in sheet.regions]
        )
        bounds, quads = regions[:, REGION_BOUNDS].astype(int), regions[:, REGION_QUAD]
        distinct_bounds, image_indices = np.unique(bounds, axis=0, return_inverse=True)
        pixels_per_unit = np.maximum(bounds[:, 2], 1) / np.maximum(np.hypot(*quads[:, 2:4].T), 1e-6)
        details = np.round(layout.DETAIL_STEPS_PER_LEVEL * np.log2(pixels_per_unit))
        first_regions[name] = sum(map(len, tables))
        tables.append(np.column_stack((quads, len(images) + image_indices, details)))
        images += [page[y : y + height, x : x + width] for x, y, width, height in distinct_bounds]
    return images, np.concatenate(tables, dtype=np.float32), first_regions


def _trim_region(
    region: NDArray[np.float32], page: Texels, thresholds: tuple[int, ...] | None
) -> NDArray[np.float32]:
    """Crop the rows and columns in which no channel exceeds its threshold."""
    x, y, width, height = region[REGION_BOUNDS].astype(int)
    if (
        thresholds is None
        or not (is_visible := (page[y : y + height, x : x + width] > thresholds).any(2)).any()
    ):
        return region
    rows, columns = is_visible.nonzero()
    left, top = columns.min(), rows.min()
    new_width, new_height = columns.max() + 1 - left, rows.max() + 1 - top
    origin, u, v = region[REGION_QUAD].reshape(3, 2) / ((1,), (width,), (height,))
    quad = np.concatenate((origin + left * u + top * v, new_width * u, new_height * v))
    return np.array((x + left, y + top, new_width, new_height, *quad), np.float32)


def _collect_strips(
    sheets: dict[str, SpriteSheet], first_regions: dict[str, int]
) -> tuple[list[NDArray[np.int16]], NDArray[np.float32], dict[str, dict[str, list[int]]]]:
    """Return the distinct tables of pieces, which mirrored strips share, the strips and their index."""
    tables = []
    first_pieces: dict[bytes, int] = {}  # by the contents of a table
    piece_count = 0
    strips: list[tuple[float, ...]] = []
    strip_rows: dict[str, dict[str, list[int]]] = {}
    for sheet_name, sheet in sheets.items():
        pieces = sheet.pieces.copy()
        pieces[pieces[:, PIECE_REGION] == EMPTY_REGION, PIECE_TRANSFORM] = 0
        pieces[:, PIECE_TRANSFORM] *= PIECE_STEPS_PER_UNIT
        pieces[:, PIECE_REGION] += first_regions[sheet_name]
        for name, directions in sheet.strips.items():
            for first_piece, frame_count, pieces_per_frame, duration in directions:
                table = np.rint(pieces[first_piece:][: frame_count * pieces_per_frame]).astype(np.int16)
                key, scale_x = mirror_pieces(table).tobytes(), -1
                if key not in first_pieces:
                    key, scale_x = table.tobytes(), 1
                if key not in first_pieces:
                    first_pieces[key] = piece_count
                    piece_count += len(table)
                    tables.append(table)
                signed_frame_count = -frame_count if name in _NON_LOOPING_STRIP_NAMES else frame_count
                strip_rows.setdefault(sheet_name, {}).setdefault(name, []).append(len(strips))
                strips.append((first_pieces[key], signed_frame_count, pieces_per_frame, scale_x, duration))
    return tables, np.array(strips, np.float32), strip_rows


def _build_entry(image: Texels, level: int, color_step: int) -> Texels:
    """Reduce `image` with a box filter, round it to multiples of `color_step`, and add the border."""
    factor = 2**level
    padded = np.pad(image, [*((0, -length % factor) for length in image.shape[:2]), (0, 0)])
    height, width = (length // factor for length in padded.shape[:2])
    reduced = padded.reshape(height, factor, width, factor, layout.TEXEL_BYTES).mean((1, 3), np.float32)
    border = layout.BORDER_TEXELS, layout.BORDER_TEXELS
    return np.pad((reduced / color_step).round().astype(np.uint8) * color_step, (border, border, (0, 0)))


def _pack_base_page(entries: list[Texels], regions: NDArray[np.float32]) -> tuple[Texels, NDArray[np.int32]]:
    """Return the page, and `AtlasArchive.base_positions`."""
    first_levels = np.full(len(entries) // layout.LEVEL_COUNT, layout.LEVEL_COUNT - 1)
    region_levels = layout.select_levels(regions[:, layout.REGION_DETAIL], layout.BASE_DETAIL)
    np.minimum.at(first_levels, regions[:, layout.REGION_IMAGE].astype(int), region_levels)
    indices = np.flatnonzero(np.arange(layout.LEVEL_COUNT) >= first_levels[:, None])
    sizes = [(entries[index].shape[1], entries[index].shape[0]) for index in indices]
    max_size = layout.PAGE_WIDTH_TEXELS, _MAX_BASE_PAGE_HEIGHT_TEXELS
    positions = np.full((len(entries), 2), -1, np.int32)
    positions[indices] = pack_rectangles(sizes, max_size, padding_pixels=0)
    height = int((positions[indices] + sizes)[:, 1].max())
    height += -height % layout.BAND_HEIGHT_TEXELS
    page = np.zeros((height, layout.PAGE_WIDTH_TEXELS, layout.TEXEL_BYTES), np.uint8)
    for index, (x, y), (width, height) in zip(indices, positions[indices], sizes, strict=True):
        page[y : y + height, x : x + width] = entries[index]
    return page, positions
