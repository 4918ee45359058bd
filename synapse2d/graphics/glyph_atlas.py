"""A texture atlas of glyphs and images, each rasterized on first use and packed into shelves."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
lazy from arcade.gl import Context

from synapse2d.graphics.fonts import FontFace, get_advance_ratio, get_drawable_character, load_font

DEFAULT_SIZE_TEXELS = 2048, 1024
_OVERSAMPLING = 3  # horizontal texels per pixel, which keeps a glyph sharp at subpixel positions
_MAX_OVERSAMPLED_SIZE_PIXELS = 32
_MAX_CACHED_TEXT_RUNS = 2000
_SHELF_HEIGHT_STEP_TEXELS = 8


class AtlasFullError(Exception):
    """The atlas has no space for another entry until `reset` is called."""


class TexelRegion(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int


class GlyphEntry(NamedTuple):
    """A glyph's quad, in pixels from its origin on the baseline, and its region of the texture."""

    left: float
    top: float
    right: float
    bottom: float
    region: TexelRegion


class GlyphAtlas:
    def __init__(self, ctx: Context, size: tuple[int, int] = DEFAULT_SIZE_TEXELS) -> None:
        self.texture = ctx.texture(size, components=4)
        self.generation = 0
        self.reset()

    def reset(self) -> None:
        """Invalidate every entry and increment `generation`."""
        # A quad between pixels samples beyond its entry, and a driver need not zero a new texture.
        self.texture.write(bytes(4 * math.prod(self.texture.size)))
        self.generation += 1
        self._glyphs: dict[tuple[str, FontFace, float], GlyphEntry] = {}
        self._text_quads: dict[tuple[str, FontFace, float], NDArray[np.float32]] = {}
        self._images: dict[tuple[int, int, int], tuple[Image.Image, TexelRegion]] = {}
        self._shelf_cursors: dict[int, tuple[int, int]] = {}  # the next free position, by shelf height
        self._next_shelf_y = 0

    def get_text_quads(self, text: str, face: FontFace, size_pixels: float) -> NDArray[np.float32]:
        """Return one row per visible glyph: its quad from the start of the baseline, then its region."""
        key = text, face, size_pixels
        if key not in self._text_quads:
            if len(self._text_quads) > _MAX_CACHED_TEXT_RUNS:
                self._text_quads.clear()
            cursor_x = 0.0
            rows = []
            for character in text:
                if character != " ":
                    drawable = get_drawable_character(character, face)
                    left, top, right, bottom, region = self.get_glyph_entry(drawable, face, size_pixels)
                    rows.append((left + cursor_x, top, right + cursor_x, bottom, *region))
                cursor_x += get_advance_ratio(character, face) * size_pixels
            self._text_quads[key] = np.array(rows, np.float32).reshape(-1, 8)
        return self._text_quads[key]

    def get_glyph_entry(self, character: str, face: FontFace, size_pixels: float) -> GlyphEntry:
        key = character, face, size_pixels
        if key not in self._glyphs:
            self._glyphs[key] = self._rasterize_glyph(character, face, size_pixels)
        return self._glyphs[key]

    def get_image_region(self, image: Image.Image, width: int, height: int) -> TexelRegion:
        """Return the region that holds `image`, resized to `width` by `height` and premultiplied."""
        key = id(image), width, height
        if key not in self._images:
            resized = image.convert("RGBA").convert("RGBa").resize((width, height), Image.Resampling.BICUBIC)
            # The reference to `image` prevents its id from being reused.
            self._images[key] = image, self._store_pixels(resized.tobytes(), width, height)
        _, region = self._images[key]
        return region

    def _rasterize_glyph(self, character: str, face: FontFace, size_pixels: float) -> GlyphEntry:
        oversampling = _OVERSAMPLING if size_pixels < _MAX_OVERSAMPLED_SIZE_PIXELS else 1
        font = load_font(face, size_pixels * oversampling)
        mask, (mask_left, mask_top) = font.getmask2(character, "L", anchor="ls")
        mask_width, mask_height = mask.size
        top_padding = mask_top % oversampling
        side_padding = 2 * oversampling
        height = math.ceil((top_padding + mask_height) / oversampling) or 1
        samples = np.zeros((height * oversampling, mask_width + 2 * side_padding), np.uint16)
        mask_pixels = np.frombuffer(bytes(mask), np.uint8).reshape(mask_height, mask_width)
        samples[top_padding : top_padding + mask_height, side_padding:-side_padding] = mask_pixels

        # Downsample vertically, and apply a box filter horizontally.
        samples = samples.reshape(height, oversampling, -1).sum(1)
        width = samples.shape[1] - oversampling + 1
        shifted_samples = [samples[:, offset : offset + width] for offset in range(oversampling)]
        coverage = np.add.reduce(shifted_samples) // oversampling**2
        region = self._store_pixels(coverage.astype(np.uint8).repeat(4).tobytes(), width, height)

        x = (mask_left - side_padding + (oversampling - 1) / 2) / oversampling
        y = mask_top // oversampling
        # Inset by one texel on each side, so that filtering never samples the adjacent entry.
        inset_region = region._replace(left=region.left + 1, right=region.right - 1)
        return GlyphEntry(x + 1 / oversampling, y, x + (width - 1) / oversampling, y + height, inset_region)

    def _store_pixels(self, pixels: bytes, width: int, height: int) -> TexelRegion:
        shelf_height = math.ceil(height / _SHELF_HEIGHT_STEP_TEXELS) * _SHELF_HEIGHT_STEP_TEXELS
        texture_width, texture_height = self.texture.size
        x, y = self._shelf_cursors.get(shelf_height, (texture_width, 0))
        if x + width > texture_width:
            if width > texture_width or self._next_shelf_y + shelf_height > texture_height:
                raise AtlasFullError(f"The atlas has no space for an entry of {width}x{height} texels.")
            x, y = 0, self._next_shelf_y
            self._next_shelf_y += shelf_height
        self._shelf_cursors[shelf_height] = x + width, y
        self.texture.write(pixels, viewport=(x, y, width, height))
        return TexelRegion(x, y, x + width, y + height)


@cache
def get_shared_atlas(ctx: Context) -> GlyphAtlas:
    """Return the atlas that all canvases of `ctx` share."""
    return GlyphAtlas(ctx)
