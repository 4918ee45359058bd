"""A CPU implementation of the game's sprite compositing."""

from functools import cache

import numpy as np
from PIL import Image

from synapse2d.rig.sprite_sheet import (
    PIECE_ALPHA,
    PIECE_MATRIX,
    PIECE_REGION,
    PIECE_TRANSLATION,
    REGION_BOUNDS,
    REGION_QUAD,
)
from tools.art.sprite_image import SpriteImage, downsample_pixels

_SUPERSAMPLING = 2
_MIN_QUAD_AREA_SAMPLES = 0.01


class Compositor:
    """Draws pieces from one texture page and its `SpriteSheet.regions`."""

    def __init__(self, page: Image.Image, regions: np.ndarray, pixels_per_unit: float) -> None:
        self._page = Image.frombytes("RGBa", page.size, page.tobytes())  # "RGBa" is already premultiplied
        self._regions = regions.astype(float)
        self._pixels_per_unit = pixels_per_unit
        self._get_region_image = cache(self._prefilter_region)

    def get_region_rows(self, pieces: np.ndarray) -> np.ndarray:
        return self._regions[pieces[:, PIECE_REGION].astype(int)]

    def get_corners(self, pieces: np.ndarray) -> np.ndarray:
        """Return the top left, top right, bottom left and bottom right of each piece, as (pieces, 4, 2)."""
        quads = self.get_region_rows(pieces)[:, REGION_QUAD]
        origin, u, v = quads.reshape(-1, 3, 2).swapaxes(0, 1)
        local_corners = np.stack([origin, origin + u, origin + v, origin + u + v], 1)
        matrices = pieces[:, PIECE_MATRIX].reshape(-1, 2, 2)
        return local_corners @ matrices.swapaxes(1, 2) + pieces[:, None, PIECE_TRANSLATION]

    def draw_pieces(self, pieces: np.ndarray) -> SpriteImage:
        """`pieces` are rows of `SpriteSheet.pieces`, each with an alpha, back to front."""
        corners = self.get_corners(pieces) * (self._pixels_per_unit, -self._pixels_per_unit)
        top_left = np.floor(corners.min((0, 1), initial=0)) - 1
        bottom_right = np.ceil(corners.max((0, 1), initial=0)) + 1
        width, height = (bottom_right - top_left).astype(int) * _SUPERSAMPLING
        pixels = np.zeros((height, width, 4), np.float32)
        for quad, piece in zip((corners - top_left) * _SUPERSAMPLING, pieces, strict=True):
            self._draw_quad(pixels, quad, int(piece[PIECE_REGION]), piece[PIECE_ALPHA])
        return SpriteImage(
            downsample_pixels(pixels, _SUPERSAMPLING), tuple(-top_left), self._pixels_per_unit
        ).trim()

    def _draw_quad(self, pixels: np.ndarray, quad: np.ndarray, region: int, alpha: float) -> None:
        origin = quad[0]
        edges = (quad[1:3] - origin).T
        if abs(np.linalg.det(edges)) < _MIN_QUAD_AREA_SAMPLES:
            return
        source = self._get_region_image(region)
        left, top = quad.min(0).astype(int)
        right, bottom = quad.max(0).astype(int) + 1
        inverse = np.linalg.inv(edges / source.size)
        coefficients = np.column_stack([inverse, inverse @ ((left, top) - origin)]).ravel().tolist()
        transformed = source.transform(
            (right - left, bottom - top), Image.Transform.AFFINE, coefficients, Image.Resampling.BILINEAR
        )
        layer = np.asarray(transformed, np.float32) * (alpha / 255)
        destination = pixels[top:bottom, left:right]
        destination *= 1 - layer[..., 3:]
        destination += layer

    def _prefilter_region(self, region: int) -> Image.Image:
        """Downscale to the drawn size, because Pillow's affine transform does not antialias."""
        x, y, width, height = self._regions[region, REGION_BOUNDS]
        _, _, ux, uy, vx, vy = self._regions[region, REGION_QUAD]
        target_size = np.hypot((ux, vx), (uy, vy)) * self._pixels_per_unit * _SUPERSAMPLING
        size = np.minimum(np.ceil(target_size), (width, height)).astype(int).clip(1)
        return self._page.crop((x, y, x + width, y + height)).resize(tuple(size), Image.Resampling.BILINEAR)
