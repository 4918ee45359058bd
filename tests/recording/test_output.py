import argparse

import numpy as np
import pytest
from PIL import Image

from synapse2d.app.arguments import parse_byte_count
from synapse2d.recording.formats import OUTPUT_FORMATS, Clip, RecordingError, StreamInfo
from synapse2d.recording.output import save_media
from synapse2d.recording.size_limit import SizeLimitExceededError, compress_to_limit

WIDTH, HEIGHT = 96, 64
FRAME_COUNT = 16


def generate_noisy_frames():
    rng = np.random.default_rng(0)
    gradient = np.linspace((0, 20, 60, 0), (200, 160, 60, 0), WIDTH)
    for _ in range(FRAME_COUNT):
        yield (gradient + rng.integers(0, 24, (HEIGHT, WIDTH, 4))).astype(np.uint8)


def create_clip(is_camera_still=False):
    return Clip(generate_noisy_frames(), StreamInfo((WIDTH, HEIGHT), 25, FRAME_COUNT, is_camera_still))


def create_image():
    return Image.fromarray(next(generate_noisy_frames())[..., :3])


@pytest.mark.parametrize("is_camera_still", [False, True])
@pytest.mark.parametrize("suffix", OUTPUT_FORMATS)
def test_clip_fits_limit_and_keeps_every_frame(tmp_path, decode_video, suffix, is_camera_still):
    path = tmp_path / f"output{suffix}"
    save_media(path, create_clip(is_camera_still))
    max_bytes = int(0.7 * path.stat().st_size)
    save_media(path, create_clip(is_camera_still), force=True, max_bytes=max_bytes)
    assert 0.5 * max_bytes < path.stat().st_size <= max_bytes
    errors = decode_video(path) - np.array(list(generate_noisy_frames()), int)[..., :3]
    assert np.abs(errors).mean() < 10
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".webp"])
def test_image_fits_limit(tmp_path, suffix):
    path = tmp_path / f"output{suffix}"
    save_media(path, create_image())
    max_bytes = path.stat().st_size // 2
    save_media(path, create_image(), force=True, max_bytes=max_bytes)
    assert path.stat().st_size <= max_bytes
    with Image.open(path) as image:
        assert np.abs(np.array(image.convert("RGB"), int) - np.array(create_image())).mean() < 10


def test_limit_above_default_size_changes_nothing(tmp_path):
    save_media(tmp_path / "default.gif", create_clip())
    save_media(tmp_path / "limited.gif", create_clip(), max_bytes=10**7)
    assert (tmp_path / "default.gif").read_bytes() == (tmp_path / "limited.gif").read_bytes()


@pytest.mark.parametrize(
    ("name", "create_content", "expected_advice"),
    [("output.gif", create_clip, "--seconds"), ("output.png", create_image, ".jpg")],
)
def test_unreachable_limit_gives_advice_and_keeps_file(tmp_path, name, create_content, expected_advice):
    (tmp_path / name).write_text("original")
    with pytest.raises(RecordingError, match=f"does not fit in 1 kB.*{expected_advice}"):
        save_media(tmp_path / name, create_content(), force=True, max_bytes=1000)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["original"]


def test_search_holds_limit_for_non_monotonic_sizes(tmp_path):
    path = tmp_path / "output.bin"
    rng = np.random.default_rng(0)

    def rewrite_file(compression):
        assert 0 < compression <= 1
        path.write_bytes(bytes(100 if compression == 1 else int(rng.integers(1, 2000))))

    for max_bytes in rng.integers(100, 1200, 100).tolist():
        path.write_bytes(bytes(1000))
        compress_to_limit(path, rewrite_file, max_bytes)
        assert 0 < path.stat().st_size <= max_bytes
    path.write_bytes(bytes(1000))
    with pytest.raises(SizeLimitExceededError):
        compress_to_limit(path, rewrite_file, 99)


@pytest.mark.parametrize(
    ("text", "expected_bytes"),
    [("8MB", 8_000_000), ("2.5 mb", 2_500_000), ("500k", 500_000), ("1MiB", 2**20), ("1GB", 10**9)],
)
def test_parse_byte_count(text, expected_bytes):
    assert parse_byte_count(text) == expected_bytes


@pytest.mark.parametrize("text", ["", "8", "-1MB", "0MB", "MB", "8TB", "nanMB"])
def test_parse_byte_count_rejects_invalid_text(text):
    with pytest.raises(argparse.ArgumentTypeError, match="8MB"):
        parse_byte_count(text)
