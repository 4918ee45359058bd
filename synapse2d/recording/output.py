"""Saves an image or a clip, within a size limit if there is one. Only a clip needs PyAV."""

import math
from functools import partial
from pathlib import Path

lazy from PIL import Image

from synapse2d.files import write_atomically
from synapse2d.recording.formats import (
    Clip,
    OutputFormat,
    RecordingError,
    get_output_format,
    validate_image_suffix,
)
from synapse2d.recording.size_limit import SizeLimitExceededError, compress_to_limit, format_byte_count
lazy from synapse2d.recording.encoder import encode_clip, spool_clip

_DEFAULT_IMAGE_QUALITY = 92
_MIN_IMAGE_QUALITY = 25
_MAX_FULL_CHROMA_COMPRESSION = 0.2  # above it, a JPEG is 4:2:0
_MAX_LOSSLESS_PNG_COMPRESSION = 0.1
_MIN_PNG_COLOR_BITS = 5
_ADVICE_MARGIN = 0.85  # a size is not exactly proportional to the pixel count or the duration


def save_media(
    path: Path,
    content: Image.Image | Clip,
    *,
    force: bool = False,
    max_bytes: int | None = None,
    has_fixed_dimensions: bool = False,
) -> None:
    """Write `content` atomically, in the format of the suffix of `path`.

    If the file exceeds `max_bytes`, its quality is lowered; its dimensions, duration and frame rate never
    change. If that is not enough, nothing is written, and RecordingError says what to reduce.
    With `has_fixed_dimensions`, it does not suggest another size, duration or frame rate.
    """
    if isinstance(content, Clip):
        get_output_format(path)
    else:
        validate_image_suffix(path)
    try:
        with write_atomically(path, force=force) as temporary_path:
            if isinstance(content, Clip):
                _write_clip(temporary_path, get_output_format(path), content, max_bytes)
            else:
                write_file = partial(_write_image, temporary_path, path.suffix.lower(), content)
                write_file(0)
                if max_bytes is not None:
                    compress_to_limit(temporary_path, write_file, max_bytes)
    except SizeLimitExceededError as error:
        assert max_bytes is not None
        raise RecordingError(
            f"{path} does not fit in {format_byte_count(max_bytes)}: it is "
            f"{format_byte_count(error.byte_count)} at the lowest quality. "
            + _get_advice(path, content, _ADVICE_MARGIN * max_bytes / error.byte_count, has_fixed_dimensions)
        ) from None


def _write_clip(path: Path, output_format: OutputFormat, clip: Clip, max_bytes: int | None) -> None:
    if max_bytes is None:
        encode_clip(path, output_format, clip)
        return
    with spool_clip(clip, path.parent) as read_clip:

        def write_file(compression: float) -> None:
            encode_clip(path, output_format, read_clip(), compression)

        write_file(0)
        compress_to_limit(path, write_file, max_bytes)


def _write_image(path: Path, suffix: str, image: Image.Image, compression: float) -> None:
    quality = round(_DEFAULT_IMAGE_QUALITY + (_MIN_IMAGE_QUALITY - _DEFAULT_IMAGE_QUALITY) * compression)
    if suffix == ".webp":
        image.save(path, "WEBP", quality=quality)
    elif suffix != ".png":
        subsampling = "4:2:0" if compression > _MAX_FULL_CHROMA_COMPRESSION else "4:4:4"
        image.convert("RGB").save(path, "JPEG", quality=quality, subsampling=subsampling, optimize=True)
    elif compression <= _MAX_LOSSLESS_PNG_COMPRESSION:
        image.save(path, "PNG", compress_level=9 if compression else 2)
    else:
        # Fewer levels per channel keep hues that a 256-color palette would lose.
        image = image.convert("RGB")
        if compression < 0.5:
            step = 2 + round(compression * 12)
            image = image.point(lambda level: min(255, (level + step // 2) // step * step))
        else:
            image = image.quantize(round(2 ** (8 - (8 - _MIN_PNG_COLOR_BITS) * (2 * compression - 1))))
        image.save(path, "PNG", compress_level=9)


def _get_advice(
    path: Path, content: Image.Image | Clip, size_ratio: float, has_fixed_dimensions: bool
) -> str:
    """Return the changes that would scale the file's size by `size_ratio`."""
    suffix = path.suffix.lower()
    if not isinstance(content, Clip):
        changes = ["save it as .jpg or .webp"] if suffix == ".png" else []
        return f"To fit, {', or '.join([*changes, 'raise --max-size'])}."
    if has_fixed_dimensions:
        return f"To fit, save it as {'' if suffix == '.mp4' else '.mp4 or '}.jpg, or raise --max-size."
    width, height = (2 * int(side * math.sqrt(size_ratio) / 2) for side in content.stream_info.size)
    changes = [f"reduce --size to about {width}x{height}" if min(width, height) >= 64 else "reduce --size"]
    changes.append("reduce --seconds or --fps")
    if not content.stream_info.is_camera_still:
        changes.append("keep the camera still")
    if suffix != ".mp4":
        changes.append("save it as .mp4")
    return f"To fit, {', or '.join(changes)}."
