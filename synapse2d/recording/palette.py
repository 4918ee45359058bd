"""Maps pixels to the indices of a fixed palette, with an ordered dither."""

import numpy as np
from numpy.typing import NDArray

_BAYER_MATRIX = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]])
_CHANNEL_WEIGHTS = np.array((0.55, 0.85, 0.4), np.float32)  # approximate the eye's sensitivity
_COLOR_KEY_MASK = 0xFEFEFE  # 7 bits per channel
_SEARCH_BATCH_SIZE = 4096  # colors


class PaletteMapper:
    """`colors` has shape (n, 3), with n below 256. The dither spans `dither_range` levels of 255."""

    def __init__(self, colors: NDArray[np.uint8], size: tuple[int, int], dither_range: int) -> None:
        width, height = size
        offsets = _BAYER_MATRIX * dither_range // _BAYER_MATRIX.size
        # The dither is identical in every frame, so static areas do not flicker or add bytes.
        pixel_offsets = offsets[np.ix_(np.arange(height) % 4, np.arange(width) % 4)]
        self._dither = (pixel_offsets * 0x010101).astype("<u4").ravel()
        key_bias = offsets.mean() - 0.5  # the key's lowest bit is cleared
        self._weighted_colors = ((colors + key_bias) * _CHANNEL_WEIGHTS).astype(np.float32)
        self._cache = np.zeros(_COLOR_KEY_MASK + 1, np.uint8)  # the palette index plus 1, or 0 if unknown

    def map_pixels(self, pixels: NDArray[np.uint32], pixel_indices: NDArray[np.intp]) -> NDArray[np.uint8]:
        """Return the palette index of each packed RGBA pixel. `pixel_indices` are their row-major offsets."""
        dither = self._dither.take(pixel_indices).view(np.uint8)
        keys = (np.minimum(pixels.view(np.uint8), ~dither) + dither).view("<u4") & _COLOR_KEY_MASK
        entries = self._cache.take(keys)
        if len(missing_indices := np.flatnonzero(entries == 0)):
            missing_keys = keys[missing_indices]
            self._cache_nearest_colors(np.unique(missing_keys))
            entries[missing_indices] = self._cache.take(missing_keys)
        return entries - np.uint8(1)

    def _cache_nearest_colors(self, keys: NDArray[np.uint32]) -> None:
        palette = self._weighted_colors
        half_squared_lengths = (palette**2).sum(1) / 2
        for start in range(0, len(keys), _SEARCH_BATCH_SIZE):
            batch = keys[start : start + _SEARCH_BATCH_SIZE]
            colors = batch.view(np.uint8).reshape(-1, 4)[:, :3] * _CHANNEL_WEIGHTS
            self._cache[batch] = (colors @ palette.T - half_squared_lengths).argmax(1) + 1
