import subprocess
import sys
import weakref

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

from synapse2d.errors import Synapse2dError
from synapse2d.recording.codecs import H264Codec
from synapse2d.recording.formats import OUTPUT_FORMATS, StreamInfo
from synapse2d.theme import DEFAULT_THEME
from tests.support.video import encode_video

WORLD_COLORS = DEFAULT_THEME.world
BAR_COLORS = np.round(
    255 * np.array([WORLD_COLORS.cyan, WORLD_COLORS.gold, WORLD_COLORS.violet, WORLD_COLORS.background])
)
BT709_LUMA_WEIGHTS = 0.2126, 0.7152, 0.0722
SIZE = 128, 72
STREAM_INFO = StreamInfo(SIZE, fps=25)
every_format = pytest.mark.parametrize("suffix", OUTPUT_FORMATS)


def generate_color_bars(frame_count, width=128, height=72):
    """Yield four color bars above a white marker that moves 8 pixels per frame."""
    for index in range(frame_count):
        pixels = np.zeros((height, width, 4), np.uint8)
        pixels[..., :3] = BAR_COLORS[np.arange(width) * 4 // width]
        pixels[-16:] = 0
        pixels[-16:, 8 * index : 8 * index + 8] = 255
        yield pixels


@every_format
def test_round_trip_preserves_size_colors_and_frame_order(tmp_path, decode_video, suffix):
    path = tmp_path / f"output{suffix}"
    encode_video(path, generate_color_bars(12), STREAM_INFO)
    frames = decode_video(path)
    assert frames.shape == (12, 72, 128, 3)
    assert np.abs(frames[:, 24, 16::32] - BAR_COLORS).max() <= 4
    marker_indices = frames[:, -6, :, 1].astype(int).reshape(12, 16, 8).sum(2).argmax(1)
    assert (marker_indices == np.arange(12)).all()


@pytest.fixture(params=[".mp4", ".webm"])
def half_second_video(tmp_path, request):
    path = tmp_path / f"output{request.param}"
    encode_video(path, generate_color_bars(15), StreamInfo(SIZE, fps=30))
    with av.open(str(path)) as container:
        yield container


def test_video_is_tagged_bt709(half_second_video):
    frame = next(half_second_video.decode(video=0))
    context = half_second_video.streams.video[0].codec_context
    assert (frame.colorspace, frame.color_range, context.color_primaries, context.color_trc) == (1, 1, 1, 1)


def test_video_duration_includes_last_frame(half_second_video):
    assert half_second_video.duration / av.time_base == pytest.approx(0.5, abs=0.002)


@pytest.fixture(params=[".gif", ".webp"])
def half_second_image(tmp_path, request):
    path = tmp_path / f"output{request.param}"
    encode_video(path, generate_color_bars(15, width=131, height=73), StreamInfo((131, 73), fps=30))
    with Image.open(path) as image:
        yield image


def test_animated_image_loops_indefinitely(half_second_image):
    assert half_second_image.info["loop"] == 0


def test_animated_image_keeps_odd_size(half_second_image):
    assert half_second_image.size == (131, 73)


def test_animated_image_has_even_frame_delays(half_second_image):
    delays_ms = []
    for frame in ImageSequence.Iterator(half_second_image):
        frame.load()
        delays_ms.append(frame.info["duration"])
    assert sum(delays_ms) == pytest.approx(500, abs=10)
    assert max(delays_ms) - min(delays_ms) <= 10


@every_format
def test_dark_gradient_has_no_banding(tmp_path, decode_video, suffix):
    path = tmp_path / f"output{suffix}"
    y, x = np.mgrid[:144, :256]
    gradient = np.exp(-((x - 128) ** 2 + (y - 72) ** 2) / 70**2)[..., None] * (10, 30, 40, 0) + (5, 7, 13, 0)
    encode_video(path, [gradient.round().astype(np.uint8)] * 3, StreamInfo((256, 144), fps=25))
    luma_errors = (decode_video(path)[-1] - gradient[..., :3]) @ BT709_LUMA_WEIGHTS
    block_errors = luma_errors.reshape(36, 4, 64, 4).mean((1, 3))  # averages out dithering
    assert np.abs(block_errors).max() < 2


def test_gif_global_palette_includes_sample_colors(tmp_path, decode_video):
    path = tmp_path / "output.gif"
    new_color = 255, 77, 109
    first_frame, second_frame = generate_color_bars(2)
    second_frame[-16:, :, :3] = new_color
    encode_video(path, [first_frame, second_frame], STREAM_INFO._replace(palette_samples=[second_frame]))
    frames = decode_video(path)
    assert (frames[0, :-16] == frames[1, :-16]).all()
    assert np.abs(frames[1, -4, 64].astype(int) - new_color).max() <= 4


@every_format
def test_encoder_releases_written_frames(tmp_path, suffix):
    references = []
    live_frame_counts = []

    def generate_tracked_frames():
        for pixels in generate_color_bars(16):
            references.append(weakref.ref(pixels))
            live_frame_counts.append(sum(reference() is not None for reference in references))
            yield pixels

    encode_video(tmp_path / f"output{suffix}", generate_tracked_frames(), STREAM_INFO)
    assert max(live_frame_counts) <= 3


@every_format
def test_keyboard_interrupt_preserves_existing_file(tmp_path, suffix):
    def generate_interrupted_frames():
        yield from generate_color_bars(5)
        raise KeyboardInterrupt

    existing_path = tmp_path / f"output{suffix}"
    existing_path.write_text("original")
    with pytest.raises(KeyboardInterrupt):
        encode_video(existing_path, generate_interrupted_frames(), STREAM_INFO, force=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["original"]


@every_format
@pytest.mark.parametrize("size_fraction", [0.3, 0.99])
def test_write_failure_raises_and_preserves_existing_file(tmp_path, suffix, size_fraction):
    resource = pytest.importorskip("resource")
    output_path = tmp_path / f"output{suffix}"
    encode_video(output_path, generate_color_bars(16), STREAM_INFO)
    original_bytes = output_path.read_bytes()
    soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(size_fraction * len(original_bytes)), hard_limit))
    try:
        with pytest.raises(Synapse2dError, match=r"Cannot write .*too large"):
            encode_video(output_path, generate_color_bars(16), STREAM_INFO, force=True)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, (soft_limit, hard_limit))
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [original_bytes]


@pytest.mark.parametrize(
    ("attribute", "value"), [("name", "missing"), ("get_options", lambda _: {"preset": "invalid"})]
)
def test_codec_failure_leaves_no_file(tmp_path, monkeypatch, attribute, value):
    monkeypatch.setattr(H264Codec, attribute, value)
    with pytest.raises(Synapse2dError):
        encode_video(tmp_path / "output.mp4", generate_color_bars(4), STREAM_INFO)
    assert not list(tmp_path.iterdir())


def test_missing_pyav_error_includes_install_command():
    code = "import sys; sys.modules['av'] = None; import synapse2d.recording.encoder"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert f'"{sys.executable}" -m pip install' in result.stderr
