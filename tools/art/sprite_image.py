"""A premultiplied RGBA image with an origin and a scale, and filters for its pixels."""

from dataclasses import dataclass

import numpy as np

from tools.art.solids import Array

_TRIM_THRESHOLD = 2.5 / 255  # fainter margins are cropped, to reduce overdraw
_MIN_BLUR_WEIGHT = 1e-6


@dataclass(frozen=True, eq=False)
class SpriteImage:
    pixels: Array  # (height, width, 4) in 0..1, top row first; color in excess of alpha is additive
    origin: tuple[float, float]  # of the model, in pixels from the top left corner
    pixels_per_unit: float

    @classmethod
    def create_empty(cls, pixels_per_unit: float = 1) -> SpriteImage:
        return cls(np.zeros((0, 0, 4), np.float32), (0, 0), pixels_per_unit)

    @property
    def size(self) -> tuple[int, int]:
        """The width and the height in pixels."""
        height, width, _ = self.pixels.shape
        return width, height

    def trim(self) -> SpriteImage:
        """Crop to the visible pixels, plus a transparent 1 px border for bilinear filtering."""
        rows, columns = np.nonzero(self.pixels.max(2, initial=0) > _TRIM_THRESHOLD)
        if not len(rows):
            return SpriteImage.create_empty(self.pixels_per_unit)
        top, left = int(rows.min()), int(columns.min())
        cropped = self.pixels[top : rows.max() + 1, left : columns.max() + 1]
        padded = np.pad(cropped, ((1, 1), (1, 1), (0, 0)))
        origin_x, origin_y = self.origin
        return SpriteImage(padded, (origin_x - left + 1, origin_y - top + 1), self.pixels_per_unit)

    def trim_fringe(self, threshold: float) -> SpriteImage:
        """Subtract `threshold` from the transparent pixels and crop, which reduces the overdraw of a glow."""
        pixels = np.maximum(self.pixels - threshold * (1 - self.pixels[..., 3:]), 0)
        return SpriteImage(pixels, self.origin, self.pixels_per_unit).trim()

    def to_uint8(self) -> np.ndarray:
        return np.round(np.clip(self.pixels, 0, 1) * 255).astype(np.uint8)


def blur_pixels(pixels: Array, sigma: float) -> Array:
    """Apply a Gaussian blur to the first two axes, as two matrix products."""
    for _ in range(2):
        indices = np.arange(len(pixels), dtype=np.float32)
        weights = np.exp(-0.5 * ((indices[:, None] - indices) / sigma) ** 2) / (sigma * (2 * np.pi) ** 0.5)
        weights[weights < _MIN_BLUR_WEIGHT] = 0
        pixels = np.tensordot(weights.astype(np.float32), pixels, 1).swapaxes(0, 1)
    return pixels


def downsample_pixels(pixels: Array, factor: int) -> Array:
    """Average blocks of `factor` × `factor` pixels."""
    height, width, channel_count = pixels.shape
    return pixels.reshape(height // factor, factor, width // factor, factor, channel_count).mean((1, 3))
