"""The encoders of animated images, which store only the pixels that change."""

from collections.abc import Iterable
from typing import cast

import av
import av.filter
import numpy as np
from numpy.typing import NDArray

from synapse2d.recording.codecs import Codec, SettingRange, create_video_frame
from synapse2d.recording.formats import Pixels
from synapse2d.recording.palette import PaletteMapper

# In levels of 255. A pixel that changes by no more than the threshold is not encoded again.
_GIF_CHANGE_THRESHOLD = SettingRange(3, 44)
_GIF_DITHER_RANGE = SettingRange(8, -4)  # 0 or less disables the dither
_GIF_COLOR_BITS = SettingRange(8, 6)
_WEBP_CHANGE_THRESHOLD = SettingRange(4, 44)
_WEBP_LEVEL_STEP = SettingRange(8, 40)  # of the changed pixels; this also makes libwebp ten times as fast
_WEBP_DARK_LEVEL_COUNT = 32  # these levels have half the step
_WEBP_LOSSY_QUALITY = SettingRange(85, 10)
_OPAQUE_ALPHA_MASK = np.array((0, 0, 0, 255), np.uint8).view(np.uint32)


class _ChangeDetector:
    """Finds the pixels that differ from the last value that was encoded for them."""

    def __init__(self) -> None:
        self._reference: NDArray[np.uint32] | None = None

    def find_changes(self, pixels: Pixels, threshold: float) -> tuple[NDArray[np.intp], NDArray[np.uint32]]:
        """Return the row-major offsets and the opaque RGBA values of the changes above `threshold`."""
        packed = (pixels.view(np.uint32) | _OPAQUE_ALPHA_MASK).ravel()
        if self._reference is None:
            self._reference = packed.copy()
            return np.arange(len(packed)), packed
        levels, reference_levels = packed.view(np.uint8), self._reference.view(np.uint8)
        differences = np.maximum(levels, reference_levels)
        differences -= np.minimum(levels, reference_levels)
        indices = np.flatnonzero((differences > round(threshold)).view(np.uint32) != 0)
        values = self._reference[indices] = packed.take(indices)
        return indices, values

    def set_reference(self, indices: NDArray[np.intp], values: NDArray[np.uint32]) -> None:
        """Record that `values` were encoded at `indices`, in place of the exact pixels."""
        assert self._reference is not None
        self._reference[indices] = values


class GifCodec(Codec):
    """Uses one global palette, generated from the first frame and the palette samples."""

    name = "gif"
    pixel_format = "pal8"
    container_options = frozendict(loop="0")

    def configure_stream(self) -> None:
        width, height = self.stream_info.size
        self._change_detector = _ChangeDetector()
        self._color_indices = np.zeros((height, width), np.uint8)

    def convert_frame(self, pixels: Pixels) -> av.VideoFrame:
        if self.frame_count == 0:
            self._create_palette((pixels, *self.stream_info.palette_samples))
        threshold = _GIF_CHANGE_THRESHOLD.interpolate(self.compression)
        indices, values = self._change_detector.find_changes(
            pixels, threshold * self.get_loss_fraction(self.frame_count)
        )
        self._color_indices.ravel()[indices] = self._mapper.map_pixels(values, indices)
        # FFmpeg makes the pixels transparent whose index is unchanged.
        return av.VideoFrame.from_ndarray((self._color_indices, self._palette), "pal8")

    def _create_palette(self, samples: Iterable[Pixels]) -> None:
        color_count = round(2 ** _GIF_COLOR_BITS.interpolate(self.compression))
        graph = self.create_filter_graph(("palettegen", f"max_colors={color_count}"))
        for sample in samples:
            graph.push(create_video_frame(sample))
        graph.push(None)
        # ARGB. The last entry is transparent.
        palette_image = cast(av.VideoFrame, graph.pull()).to_ndarray(format="argb")
        self._palette: NDArray[np.uint8] = palette_image.astype(np.uint8).reshape(-1, 4)
        dither_range = max(0, round(_GIF_DITHER_RANGE.interpolate(self.compression)))
        colors = self._palette[: color_count - 1, 1:]
        self._mapper = PaletteMapper(colors, self.stream_info.size, dither_range)


class WebpCodec(Codec):
    """With a still camera, frames are nearly lossless and unchanged pixels are transparent."""

    name = "libwebp"  # libwebp_anim would buffer every frame in memory
    pixel_format = "bgra"
    container_options = frozendict(loop="0")

    def get_options(self) -> dict[str, str]:
        if self.stream_info.is_camera_still:
            return {"lossless": "1", "quality": "30", "compression_level": "1"}
        return {
            "quality": f"{_WEBP_LOSSY_QUALITY.interpolate(self.compression):.1f}",
            "compression_level": "2",
        }

    def configure_stream(self) -> None:
        self._change_detector = _ChangeDetector()
        levels = np.arange(256)
        step = round(_WEBP_LEVEL_STEP.interpolate(self.compression))
        steps = np.where(levels < _WEBP_DARK_LEVEL_COUNT, step // 2, step)
        self._quantized_levels = np.minimum(255, levels // steps * steps + steps // 2).astype(np.uint8)

    def convert_frame(self, pixels: Pixels) -> av.VideoFrame:
        if self.stream_info.is_camera_still:
            pixels = self._compute_delta_frame(pixels)
        else:
            pixels = (pixels.view(np.uint32) | _OPAQUE_ALPHA_MASK).view(np.uint8)
        return create_video_frame(pixels, "rgba").reformat(format=self.pixel_format)

    def _compute_delta_frame(self, pixels: Pixels) -> Pixels:
        """Return the changed pixels, on a transparent background."""
        is_lossy = self.frame_count > 0 and self.get_loss_fraction(self.frame_count) > 0
        threshold = _WEBP_CHANGE_THRESHOLD.interpolate(self.compression) if is_lossy else 0
        indices, values = self._change_detector.find_changes(pixels, threshold)
        if is_lossy:
            values = self._quantized_levels.take(values.view(np.uint8)).view(np.uint32) | _OPAQUE_ALPHA_MASK
            self._change_detector.set_reference(indices, values)
        delta_frame = np.zeros(pixels.shape, np.uint8)
        delta_frame.view(np.uint32).ravel()[indices] = values
        return delta_frame
