"""Still portraits of agents, composited on the CPU from `figure-portraits`."""

from functools import cache, lru_cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from synapse2d.core.color import Color
from synapse2d.files import SPRITES
from synapse2d.life.appearance import get_accent_colors, get_shell_colors
from synapse2d.rig.layers import Layer, decode_variants, encode_variants
from synapse2d.rig.shading import FEATURE_SHADE_COLOR, HIGHLIGHT_GAIN, HIGHLIGHT_THRESHOLD, SHELL_GAIN
from synapse2d.rig.sprite_sheet import PIECE_LAYER, PIECE_REGION, REGION_BOUNDS, REGION_QUAD, SpriteSheet
from synapse2d.theme import DEFAULT_THEME

# "head" is a head without its face, on a small upper body. "face" has only the features.
type PortraitStrip = Literal["bust", "head", "face"]

PORTRAIT_PIXELS_PER_UNIT = 144
_DEFAULT_PRESENCE_COLOR = DEFAULT_THEME.world.presence["online"]
_CACHE_SIZE = 128


class PortraitWindow(NamedTuple):
    """A square on the view plane, centered horizontally on the agent."""

    center_height_units: float
    size_units: float


_BUST_WINDOW = PortraitWindow(1.48, 1.5)


class TexelShader:
    """Colors the texels of the figure's sheets for one agent, as sprite.glsl does."""

    def __init__(self, token_id: int, presence_color: Color) -> None:
        self._shell_color = SHELL_GAIN * get_shell_colors(token_id)[0]
        self._channel_colors = np.eye(4, dtype=np.float32)
        self._channel_colors[:3, 1:3] = np.column_stack((presence_color, get_accent_colors(token_id)[0]))

    def shade_texels(self, texels: NDArray[np.float32], layer: float) -> NDArray[np.float32]:
        """Return premultiplied RGBA. `texels` and the result have the shape (4, height, width)."""
        is_feature = layer >= Layer.EYES
        self._channel_colors[:3, 0] = FEATURE_SHADE_COLOR if is_feature else self._shell_color
        planes = (self._channel_colors @ texels.reshape(4, -1)).reshape(texels.shape)
        if not is_feature:
            planes[:3] += HIGHLIGHT_GAIN * np.maximum(texels[0] - HIGHLIGHT_THRESHOLD * texels[3], 0)
        return planes


@lru_cache(_CACHE_SIZE)
def render_portrait(
    token_id: int,
    size_pixels: int = 72,
    hat: str | None = None,
    presence_color: Color = _DEFAULT_PRESENCE_COLOR,
) -> Image.Image:
    """Return the agent's head and shoulders as a square RGBA image. It is cached, so do not modify it.

    `hat` is one of HATS. Above 216 pixels, the image is enlarged.
    """
    planes = _composite_planes(token_id, "bust", _BUST_WINDOW, hat, presence_color)
    planes[3] = planes.max(0)  # straight alpha cannot represent additive glow
    image = Image.merge("RGBa", [Image.fromarray(plane) for plane in planes])
    return image.resize((size_pixels, size_pixels), Image.Resampling.HAMMING).convert("RGBA")


def composite_strip(
    token_id: int, strip_name: PortraitStrip, window: PortraitWindow, hat: str | None
) -> NDArray[np.uint8]:
    """Return premultiplied RGBA pixels at PORTRAIT_PIXELS_PER_UNIT, with shape (height, width, 4)."""
    return np.moveaxis(_composite_planes(token_id, strip_name, window, hat, _DEFAULT_PRESENCE_COLOR), 0, 2)


def _composite_planes(
    token_id: int, strip_name: PortraitStrip, window: PortraitWindow, hat: str | None, presence_color: Color
) -> NDArray[np.uint8]:
    """The shape is (4, height, width), for which NumPy broadcasts fastest."""
    sheet, page = _load_sheet_planes()
    (strip,) = sheet.strips[strip_name]
    pieces = sheet.pieces[strip.first_piece : strip.first_piece + strip.pieces_per_frame]
    variant_code = encode_variants(token_id, {token_id: hat} if hat else {})
    regions = pieces[:, PIECE_REGION].astype(int) + decode_variants(variant_code, pieces[:, PIECE_LAYER])
    size = round(window.size_units * PORTRAIT_PIXELS_PER_UNIT)
    window_top = round(window.center_height_units * PORTRAIT_PIXELS_PER_UNIT) + size // 2
    shader = TexelShader(token_id, presence_color)

    canvas = np.zeros((4, size, size), np.float32)
    for region, layer in zip(sheet.regions[regions], pieces[:, PIECE_LAYER].tolist(), strict=True):
        x, y, width, height = map(int, region[REGION_BOUNDS])
        origin_x, origin_y = map(round, (region[REGION_QUAD][:2] * PORTRAIT_PIXELS_PER_UNIT).tolist())
        left, top = size // 2 + origin_x, window_top - origin_y
        target = canvas[:, max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
        _, visible_height, visible_width = target.shape
        texels = page[:, y + max(-top, 0) :, x + max(-left, 0) :][:, :visible_height, :visible_width]
        source = texels.astype(np.float32)
        target *= 1 - source[3] / 255
        target += shader.shade_texels(source, layer)
    return np.minimum(canvas, 255, out=canvas).astype(np.uint8)


@cache
def _load_sheet_planes() -> tuple[SpriteSheet, NDArray[np.uint8]]:
    """Return the tables, and the page with shape (4, height, width)."""
    sheet = SpriteSheet.load(SPRITES / "figure-portraits.png")
    with Image.open(sheet.page_path) as page:
        return sheet, np.array(page.split())
