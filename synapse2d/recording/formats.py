"""The output formats of a recording."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from synapse2d.errors import Synapse2dError

type Pixels = NDArray[np.uint8]  # (height, width, 4), top row first; the fourth channel is ignored


class RecordingError(Synapse2dError):
    """A recording cannot be produced with the requested options."""


class AudioSource(Protocol):
    sample_rate_hz: int

    def render_samples(self, start_index: int, end_index: int) -> NDArray[np.float32]:
        """Return mono samples. A range is requested only after the frame that it accompanies is rendered."""


class StreamInfo(NamedTuple):
    """The parameters that a codec needs before the first frame."""

    size: tuple[int, int]
    fps: int
    loop_frame_count: int = 0  # 0 if the recording is not a loop
    is_camera_still: bool = False
    palette_samples: Sequence[Pixels] = ()  # images of the same size, with the colors of later frames


class Clip(NamedTuple):
    frames: Iterable[Pixels]  # iterated once
    stream_info: StreamInfo
    audio: AudioSource | None = None  # only for a format that `is_video`


class OutputFormat(NamedTuple):
    name: str  # FFmpeg's container name
    is_video: bool  # false for an animated image
    default_size: tuple[int, int]
    max_fps: int

    def fit_size(self, size: tuple[int, int]) -> tuple[int, int]:
        """Round a video's width and height up to even numbers, as 4:2:0 chroma subsampling requires."""
        width, height = size
        return (width + width % 2, height + height % 2) if self.is_video else size


OUTPUT_FORMATS = frozendict(
    {
        ".mp4": OutputFormat("mp4", is_video=True, default_size=(1920, 1080), max_fps=240),
        ".webm": OutputFormat("webm", is_video=True, default_size=(1920, 1080), max_fps=240),
        # Browsers replace a GIF frame delay under 20 ms with 100 ms.
        ".gif": OutputFormat("gif", is_video=False, default_size=(960, 540), max_fps=50),
        ".webp": OutputFormat("webp", is_video=False, default_size=(960, 540), max_fps=60),
    }
)
IMAGE_SUFFIXES = ".png", ".jpg", ".jpeg", ".webp"


def validate_image_suffix(path: Path) -> None:
    if path.suffix.lower() not in IMAGE_SUFFIXES:
        raise RecordingError(f"{path} must end in one of {', '.join(IMAGE_SUFFIXES)}.")


def get_output_format(path: Path) -> OutputFormat:
    try:
        return OUTPUT_FORMATS[path.suffix.lower()]
    except KeyError:
        extensions = ", ".join(OUTPUT_FORMATS)
        raise RecordingError(
            f"Unknown format for {path}: the extension must be one of {extensions}."
        ) from None
