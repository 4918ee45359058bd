"""Streams frames into a video file."""

import logging
import sys
from collections.abc import Callable, Generator, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
lazy from av.container import OutputContainer

from synapse2d.files import create_temporary_file
from synapse2d.recording.formats import (
    Clip,
    OutputFormat,
    Pixels,
    RecordingError,
)

try:
    import av
except ImportError as error:
    raise RecordingError(
        'Recording needs PyAV, the "video" extra. Install it with:\n'
        f'"{sys.executable}" -m pip install "av>=19"'
    ) from error

from synapse2d.recording.codecs import AudioCodec, Codec, H264Codec, SpoolCodec, Vp9Codec
from synapse2d.recording.image_codecs import GifCodec, WebpCodec

_CODECS: Mapping[str, type[Codec]] = frozendict(mp4=H264Codec, webm=Vp9Codec, gif=GifCodec, webp=WebpCodec)

logger = logging.getLogger(__name__)


def encode_clip(path: Path, output_format: OutputFormat, clip: Clip, compression: float = 0) -> None:
    """At most two frames are in memory at once. Raise OSError if the encoder or the file fails."""
    stream_info = clip.stream_info
    codec_class = _CODECS[output_format.name]
    logger.info(
        "Encoding %dx%d at %d fps with %s, compression %.2f",
        *stream_info.size,
        stream_info.fps,
        codec_class.name,
        compression,
    )
    with (
        _open_container(path, output_format.name, codec_class) as container,
        ThreadPoolExecutor(1, "encoder") as executor,
    ):
        codec = codec_class(container, stream_info, compression)
        audio_codec = AudioCodec(codec, clip.audio) if clip.audio else None

        def write_frame(pixels: Pixels) -> None:
            codec.write_frame(pixels)
            if audio_codec:
                audio_codec.write_until(codec.frame_count / stream_info.fps)

        pending_write: Future[None] = executor.submit(lambda: None)
        for pixels in clip.frames:  # each frame is rendered while the previous one is encoded
            pending_write.result()
            pending_write = executor.submit(write_frame, pixels)
        pending_write.result()
        codec.flush()
        if audio_codec:
            audio_codec.flush()


@contextmanager
def spool_clip(clip: Clip, directory: Path) -> Iterator[Callable[[], Clip]]:
    """Yield a function that returns the clip any number of times, although its frames are rendered once.

    The first call's frames are copied to a temporary file in `directory`, which later calls decode.
    """
    with create_temporary_file(directory / "frames.mkv") as spool_path:

        def write_frames() -> Generator[Pixels]:
            with _open_container(spool_path, "matroska", SpoolCodec) as container:
                codec = SpoolCodec(container, clip.stream_info)
                for pixels in clip.frames:
                    codec.write_frame(pixels)
                    yield pixels
                codec.flush()

        def read_frames() -> Iterator[Pixels]:
            with av.open(f"file:{spool_path}") as container:
                for frame in container.decode(video=0):
                    yield np.asarray(frame.to_ndarray(format="rgba"), np.uint8)

        with closing(write_frames()) as original_frames:
            first_pass = [original_frames]
            yield lambda: clip._replace(frames=first_pass.pop() if first_pass else read_frames())


@contextmanager
def _open_container(path: Path, format_name: str, codec_class: type[Codec]) -> Iterator[OutputContainer]:
    options = dict(codec_class.container_options)
    try:
        # Without "file:", FFmpeg would parse a name that contains a colon as a URL.
        with av.open(f"file:{path}", "w", format_name, container_options=options) as container:
            yield container
    except av.FFmpegError as error:
        raise OSError(error.errno, error.strerror) from error
