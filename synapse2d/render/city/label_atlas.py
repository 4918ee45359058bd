"""The texture that holds label images, each rasterized on first use."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from PIL import Image
lazy from arcade.gl import Context

from synapse2d.graphics.glyph_atlas import GlyphAtlas


class LabelImageKey(NamedTuple):
    """A deferred call that renders a label image, and also that image's cache key."""

    render: Callable[..., Image.Image]
    arguments: tuple[Hashable, ...]


class CachedImage(NamedTuple):
    width: int
    height: int
    texel_x: int
    texel_y: int


class LabelAtlas:
    def __init__(self, ctx: Context, size: tuple[int, int]) -> None:
        self._atlas = GlyphAtlas(ctx, size)
        self.texture = self._atlas.texture
        self._images: dict[LabelImageKey, CachedImage] = {}

    def clear(self) -> None:
        self._images.clear()
        self._atlas.reset()

    def get_image(self, key: LabelImageKey) -> CachedImage:
        """Raise AtlasFullError if a new image does not fit."""
        if (cached := self._images.get(key)) is None:
            image = key.render(*key.arguments)
            region = self._atlas.get_image_region(image, *image.size)
            cached = self._images[key] = CachedImage(*image.size, region.left, region.top)
        return cached
