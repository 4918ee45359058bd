"""The encoder settings of the video formats.

A lossy codec leaves different errors in a loop's last and first frames, which is visible as flicker at the
loop point. The first frame therefore has a higher quality, and the last frames ramp up to it.
"""

from collections.abc import Mapping
from fractions import Fraction
from typing import ClassVar, NamedTuple, cast

import av
import av.filter
import numpy as np
lazy from av.container import OutputContainer

from synapse2d.recording.formats import AudioSource, Pixels, RecordingError, StreamInfo


class SettingRange(NamedTuple):
    """A setting's values at compression 0 and 1."""

    default: float
    limit: float

    def interpolate(self, compression: float) -> float:
        return self.default + (self.limit - self.default) * compression


_QUALITY_RAMP_FRAME_COUNT = 10
_KEYFRAME_INTERVAL_SECONDS = 10
_LOOP_KEYFRAME_INTERVAL_SECONDS = 60  # a keyframe causes the same flicker as the loop point
_FFMPEG_BT709 = 1
_FFMPEG_LIMITED_RANGE = 1

_H264_MOVING_RATE_FACTOR = SettingRange(20, 38)
_H264_STILL_RATE_FACTOR = SettingRange(22, 38)  # static areas are refined over many frames
# At the loop point. Camera motion masks the flicker, so it needs less quality.
_H264_STILL_SEAM_QUANTIZER = SettingRange(10, 30)
_H264_MOVING_SEAM_QUANTIZER = SettingRange(14, 36)
_AUDIO_SAMPLE_RATE_HZ = 48_000
_AUDIO_BITS_PER_SECOND = SettingRange(64_000, 32_000)
_VP9_QUANTIZER = SettingRange(14, 58)
_VP9_SEAM_QUANTIZER = SettingRange(0, 40)  # 0 is lossless


def create_video_frame(pixels: Pixels, pixel_format: str = "rgb0") -> av.VideoFrame:
    height, width, _ = pixels.shape
    frame = av.VideoFrame(width, height, pixel_format)
    padded_rows = np.frombuffer(memoryview(frame.planes[0]), np.uint8).reshape(height, -1, 4)
    padded_rows[:, :width] = pixels
    return frame


class Codec:
    """A container's video stream. `compression` is 0 for the default quality and 1 for the lowest."""

    name: ClassVar[str]
    audio_codec_name: ClassVar[str]  # if the container can have an audio track
    pixel_format: ClassVar[str]
    container_options: ClassVar[Mapping[str, str]] = frozendict()

    def __init__(self, container: OutputContainer, stream_info: StreamInfo, compression: float = 0) -> None:
        if self.name not in av.codecs_available:
            raise RecordingError(f"This build of PyAV has no {self.name} encoder; choose another format.")
        self.container = container
        self.stream_info = stream_info
        self.compression = compression
        self.frame_count = 0
        self.time_base = Fraction(1, stream_info.fps)
        self.stream = cast(
            av.VideoStream, container.add_stream(self.name, stream_info.fps, self.get_options())
        )
        self.context = self.stream.codec_context
        self.context.width, self.context.height = stream_info.size
        self.context.pix_fmt = self.pixel_format
        self.configure_stream()

    def get_options(self) -> dict[str, str]:
        return {}

    def configure_stream(self) -> None:
        """Finish the initialization, before the first frame."""

    def convert_frame(self, pixels: Pixels) -> av.VideoFrame:
        """Return frame number `frame_count` in `pixel_format`."""
        raise NotImplementedError

    def write_frame(self, pixels: Pixels) -> None:
        frame = self.convert_frame(pixels)
        frame.pts, frame.time_base = self.frame_count, self.time_base
        self.frame_count += 1
        self._encode_frame(frame)

    def flush(self) -> None:
        self._encode_frame(None)

    def get_loss_fraction(self, frame_index: int) -> float:
        """Return the allowed fraction of the normal loss: 0 at the loop point, and 1 far from it."""
        loop_frame_count = self.stream_info.loop_frame_count
        if not loop_frame_count:
            return 1.0
        if frame_index == 0:
            return 0.0
        return min(1.0, (loop_frame_count - 1 - frame_index) / _QUALITY_RAMP_FRAME_COUNT)

    def get_quantizer(self, frame_index: int, normal: SettingRange, seam: SettingRange) -> int:
        ramp = SettingRange(seam.interpolate(self.compression), normal.interpolate(self.compression))
        return round(ramp.interpolate(self.get_loss_fraction(frame_index)))

    def create_filter_graph(self, *filters: tuple[str, str]) -> av.filter.Graph:
        """Return a chain of `filters`, each a name and its arguments, whose input is rgb0 frames."""
        graph = av.filter.Graph()
        graph.threads = 1
        source = graph.add_buffer(None, *self.stream_info.size, av.VideoFormat("rgb0"), None, self.time_base)
        graph.link_nodes(source, *(graph.add(*spec) for spec in filters), graph.add("buffersink"))
        graph.configure()
        return graph

    def _encode_frame(self, frame: av.VideoFrame | None) -> None:
        for packet in self.stream.encode(frame):
            packet.duration = 1  # otherwise the last frame's duration is truncated
            self.container.mux(packet)


class YuvCodec(Codec):
    pixel_format = "yuv420p"

    def configure_stream(self) -> None:
        self._graph = self.create_filter_graph(
            ("scale", "out_color_matrix=bt709:out_range=tv:flags=area"),
            ("format", self.pixel_format),
        )
        context = self.context
        context.colorspace = context.color_primaries = context.color_trc = _FFMPEG_BT709
        context.color_range = _FFMPEG_LIMITED_RANGE
        is_loop = bool(self.stream_info.loop_frame_count)
        interval_seconds = _LOOP_KEYFRAME_INTERVAL_SECONDS if is_loop else _KEYFRAME_INTERVAL_SECONDS
        context.gop_size = self.stream_info.fps * interval_seconds
        context.thread_type = "AUTO"

    def convert_frame(self, pixels: Pixels) -> av.VideoFrame:
        self._graph.push(create_video_frame(pixels))
        return cast(av.VideoFrame, self._graph.pull())


class H264Codec(YuvCodec):
    name = "libx264"
    audio_codec_name = "aac"
    container_options = frozendict(movflags="+faststart")

    def get_options(self) -> dict[str, str]:
        # aq-mode 3 allocates more bits to dark, flat areas, which prevents banding. mbtree, which the
        # "superfast" preset omits, allocates more bits to the areas that later frames reuse.
        parameters = "aq-mode=3:aq-strength=0.8:ipratio=1:deblock=-1,-1:scenecut=0"
        parameters += ":mbtree=1:rc-lookahead=10:b-adapt=0"
        rate_factor, seam = _H264_MOVING_RATE_FACTOR, _H264_MOVING_SEAM_QUANTIZER
        if self.stream_info.is_camera_still:
            rate_factor, seam = _H264_STILL_RATE_FACTOR, _H264_STILL_SEAM_QUANTIZER
        zones = [
            f"{index},{index},q={self.get_quantizer(index, rate_factor, seam)}"
            for index in range(self.stream_info.loop_frame_count)
            if self.get_loss_fraction(index) < 1
        ]
        if zones:
            parameters += ":zones=" + "/".join(zones)
        return {
            "preset": "veryfast" if self.compression else "superfast",
            "crf": f"{rate_factor.interpolate(self.compression):.2f}",
            "x264-params": parameters,
        }


class Vp9Codec(YuvCodec):
    name = "libvpx-vp9"
    audio_codec_name = "libopus"

    def get_options(self) -> dict[str, str]:
        # The "good" deadline takes eight times as long, and reduces the file size by only 20%.
        return {
            "deadline": "realtime",
            "cpu-used": "7",
            "row-mt": "1",
            "crf": str(round(_VP9_QUANTIZER.interpolate(self.compression))),
            "b": "0",
            "lag-in-frames": "0",
        }

    def write_frame(self, pixels: Pixels) -> None:
        self.container.start_encoding()  # must come first, because it rejects a qmax below the crf
        self.context.qmax = self.get_quantizer(self.frame_count, _VP9_QUANTIZER, _VP9_SEAM_QUANTIZER)
        super().write_frame(pixels)


class AudioCodec:
    """The audio track of the container of `video_codec`."""

    def __init__(self, video_codec: Codec, source: AudioSource) -> None:
        self._container = video_codec.container
        self._source = source
        self._sample_count = 0
        self._stream = cast(
            av.AudioStream, self._container.add_stream(video_codec.audio_codec_name, _AUDIO_SAMPLE_RATE_HZ)
        )
        context = self._stream.codec_context
        context.layout = "mono"
        context.bit_rate = round(_AUDIO_BITS_PER_SECOND.interpolate(video_codec.compression))

    def write_until(self, seconds: float) -> None:
        end_index = round(seconds * self._source.sample_rate_hz)
        samples = self._source.render_samples(self._sample_count, end_index)
        frame = av.AudioFrame.from_ndarray(samples[None], "flt", "mono")
        frame.sample_rate = self._source.sample_rate_hz
        frame.pts, frame.time_base = self._sample_count, Fraction(1, frame.sample_rate)
        self._sample_count = end_index
        self._container.mux(self._stream.encode(frame))

    def flush(self) -> None:
        self._container.mux(self._stream.encode(None))


class SpoolCodec(Codec):
    """A fast intermediate for encoding a clip again. A still camera's static pixels stay exact."""

    name = "libx264rgb"
    pixel_format = "rgb24"

    def get_options(self) -> dict[str, str]:
        return {"preset": "ultrafast", "qp": "0" if self.stream_info.is_camera_still else "8"}

    def convert_frame(self, pixels: Pixels) -> av.VideoFrame:
        return create_video_frame(pixels).reformat(format=self.pixel_format)
