"""The compiled sprite sheets on the GPU: one texture, and the lookup tables that sprite.glsl reads."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image
lazy from arcade.gl import Context

from synapse2d.files import SPRITES
from synapse2d.life.animation_clips import CLIPS
from synapse2d.render.city.sprite_texture import SpriteTexture, create_table_texture
from synapse2d.rig.atlas_archive import (
    LEVEL_COUNT,
    REGION_DETAIL,
    REGION_IMAGE,
    STRIP_FIRST_PIECE,
    AtlasArchive,
    compute_details,
    select_levels,
)
from synapse2d.rig.layers import decode_variants
from synapse2d.rig.sprite_sheet import DISTANT_STRIP_SUFFIX

ATLAS_UNIT, PIECE_TABLE_UNIT, REGION_TABLE_UNIT, UV_TABLE_UNIT = range(4)  # texture units
# In physical pixels per unit. Above it, whole-body frames are blurry and parts are drawn instead.
WHOLE_BODY_MAX_SCALE = 65.0
_CACHE_ROW_COUNT = 2  # enough for any zoom at 1080p; growing the cache stalls a frame for about 70 ms

type Column = NDArray[np.float32]


class SpriteAtlas:
    """With `is_low_resolution`, an image may be enlarged by 19%, so the street needs only the base page."""

    def __init__(self, ctx: Context, is_low_resolution: bool) -> None:
        archive = AtlasArchive.load(SPRITES)
        self._piece_table = create_table_texture(ctx, archive.pieces)
        self._archive = archive = replace(archive, pieces=archive.pieces[:0].copy())  # frees the CPU's copy
        self._region_table = create_table_texture(ctx, archive.regions)
        self._texture = SpriteTexture(ctx, archive, _CACHE_ROW_COUNT)
        self._detail_bias = int(is_low_resolution)
        self._first_pieces = np.unique(archive.strips[:, STRIP_FIRST_PIECE])
        self._first_entries = archive.regions[:, REGION_IMAGE].astype(np.intp) * LEVEL_COUNT
        self.first_part_region = archive.contents.first_regions["figure-parts"]

        strip_rows = archive.contents.strip_rows
        # Indexed by clip, then direction.
        self.whole_body_strips, self.distant_strips, self.part_strips = (
            archive.strips[[strip_rows[sheet_name][clip.name + suffix] for clip in CLIPS]]
            for sheet_name, suffix in (
                ("figure-sheet", ""),
                ("figure-sheet", DISTANT_STRIP_SUFFIX),
                ("figure-parts", ""),
            )
        )
        self.prop_strips = {name: archive.strips[rows] for name, rows in strip_rows["props"].items()}

    def bind_textures(self) -> None:
        self._texture.texture.use(ATLAS_UNIT)
        self._piece_table.use(PIECE_TABLE_UNIT)
        self._region_table.use(REGION_TABLE_UNIT)
        self._texture.uv_table.use(UV_TABLE_UNIT)

    def compute_details(self, pixels_per_unit: ArrayLike) -> Column:
        """Return the detail, which is at least 1, of sprites that are drawn at `pixels_per_unit`."""
        return np.maximum(compute_details(pixels_per_unit) - self._detail_bias, 1)

    def request_strips(
        self,
        owner: object,
        first_pieces: Column,
        variant_codes: Column,
        details: Column,
        max_texel_count: float = math.inf,
    ) -> None:
        """Load the images of all frames of the strips. See `SpriteTexture.request_entries`."""
        offsets = self._archive.strip_region_offsets
        ranks = self._first_pieces.searchsorted(first_pieces)
        counts = offsets[ranks + 1] - offsets[ranks]
        indices = np.arange(counts.sum()) + (offsets[ranks + 1] - counts.cumsum()).repeat(counts)
        regions, layers = self._archive.strip_regions.take(indices, 0).T
        self.request_regions(
            owner, regions, layers, variant_codes.repeat(counts), details.repeat(counts), max_texel_count
        )

    def request_regions(
        self,
        owner: object,
        regions: NDArray[np.float32 | np.int16],
        layers: ArrayLike,
        variant_codes: ArrayLike,
        details: ArrayLike,
        max_texel_count: float = math.inf,
    ) -> None:
        """Load the images of the regions' variants. See `SpriteTexture.request_entries`."""
        indices = regions.astype(np.intp) + decode_variants(variant_codes, layers)
        levels = select_levels(self._archive.regions[indices, REGION_DETAIL], details)
        self._texture.request_entries(owner, self._first_entries[indices] + levels, max_texel_count)

    def cancel_request(self, owner: object) -> None:
        """Allow the images that `owner` requested to be evicted."""
        self._texture.cancel_request(owner)

    def read_glyph_image(self, name: str) -> Image.Image:
        """Return the speech glyph `name`, whose pixels are premultiplied."""
        return Image.fromarray(self._archive.read_image(self._archive.contents.glyph_images[name]))


@lru_cache(2)  # for the offscreen context and one window; more would retain closed windows' textures
def get_sprite_atlas(ctx: Context, is_low_resolution: bool) -> SpriteAtlas:
    return SpriteAtlas(ctx, is_low_resolution)
