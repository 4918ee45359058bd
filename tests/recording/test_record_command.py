import signal
import subprocess
import sys
import time

import numpy as np
import pytest

from synapse2d.app.cli import main
from synapse2d.recording.formats import OUTPUT_FORMATS, StreamInfo
from synapse2d.recording.frame_renderer import FrameRenderer
from synapse2d.recording.timeline import RecordingOptions, Timeline
from synapse2d.render.city.ground_snapshot import GroundSnapshot
from synapse2d.theme import DEFAULT_THEME
from tests.loopback import wait_until
from tests.support.demo_session import create_demo_session
from tests.support.video import encode_video

SIZE = 320, 240
SMALL_VIDEO_ARGUMENTS = "--size", "160x120", "--source", "demo:100", "--fps", 5


def render_frames(ctx, city, options, agent_count):
    session = create_demo_session(city, agent_count, SIZE)
    x, y, _ = session.get_position(session.world.get_arcade_players()[0])
    session.camera.jump_to(x, y)
    renderer = FrameRenderer(ctx, Timeline(session, options), SIZE, "medium", DEFAULT_THEME)
    return np.array(list(renderer.generate_frames()))


def run_record(*arguments):
    """Run the command in this process, which already has a context."""
    return main(["record", *map(str, arguments)])


def assert_seamless(frames):
    """Assert that the last-to-first frame difference is typical, overall and in each of 4x4 tiles."""
    frame_count, height, width, _ = frames.shape
    differences = np.abs(np.roll(frames, -1, 0).astype(np.int16) - frames).mean(3)
    assert differences.mean((1, 2)).min() > 0, "two consecutive frames are identical"
    assert differences[-1].mean() <= 1.1 * np.quantile(differences[:-1].mean((1, 2)), 0.95)
    tile_differences = differences.reshape(frame_count, 4, height // 4, 4, width // 4).mean((2, 4))
    assert (tile_differences[-1] <= 1.1 * tile_differences[:-1].max(0) + 0.05).all()


@pytest.mark.parametrize("camera_mode", ["still", "drift"])
def test_decoded_loop_is_seamless_in_every_format(ctx, city, tmp_path, decode_video, camera_mode):
    options = RecordingOptions(75, fps=15, is_loop=True, camera_mode=camera_mode)
    frames = render_frames(ctx, city, options, agent_count=1100)
    rgb_frames = frames[..., :3]
    assert_seamless(rgb_frames)
    stream_info = StreamInfo(SIZE, options.fps, options.frame_count, options.is_camera_still)
    for suffix in OUTPUT_FORMATS:
        path = tmp_path / f"output{suffix}"
        encode_video(path, frames, stream_info)
        decoded_frames = decode_video(path)
        assert decoded_frames.shape == rgb_frames.shape
        # The rounding in H.264's motion prediction can shift chroma by one level, which is two in RGB.
        assert np.abs(decoded_frames.mean((1, 2)) - rgb_frames.mean((1, 2))).max() < 2
        assert_seamless(decoded_frames)


def test_portrait_loop_is_seamless(ctx, city):
    options = RecordingOptions(50, fps=10, is_loop=True, selected_token_id=9)
    assert_seamless(render_frames(ctx, city, options, agent_count=100)[..., :3])


def test_seed_determines_video(ctx, run_cli, tmp_path, decode_video):
    arguments = *SMALL_VIDEO_ARGUMENTS, "--loop", "--seconds", 5
    paths = [tmp_path / f"{index}.mp4" for index in range(3)]
    for path in paths[:2]:
        result = run_cli("record", path, *arguments, "--seed", 3)
        assert (result.returncode, result.stderr) == (0, "")
    assert run_record(paths[2], *arguments, "--seed", 4) == 0
    reference, same_seed, other_seed = map(decode_video, paths)
    assert reference.shape == (25, 120, 160, 3)
    assert (reference == same_seed).all()
    assert (reference != other_seed).mean() > 0.5


def test_odd_size_is_rounded_up_and_reserved_edge_is_dimmed(ctx, tmp_path, capsys, decode_video):
    arguments = *SMALL_VIDEO_ARGUMENTS, "--size", "321x181", "--seconds", 1, "--follow", "seat:5"
    assert run_record(tmp_path / "plain.webm", *arguments) == 0
    assert "322x182" in capsys.readouterr().err
    plain_frames = decode_video(tmp_path / "plain.webm")
    assert plain_frames.shape == (5, 182, 322, 3)
    assert run_record(tmp_path / "dimmed.webm", *arguments, "--calm", "left") == 0
    dimmed_frames = decode_video(tmp_path / "dimmed.webm")
    assert dimmed_frames[:, 60:, :60].mean() < 0.75 * plain_frames[:, 60:, :60].mean()


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        (["existing.mp4"], "--force"),
        (["output.avi"], ".mp4"),
        (["output.mp4", "--loop", "--seconds", 4], "5 to 600"),
        (["output.mp4", "--loop", "--seconds", 400, "--speed", 2], "--speed"),
        (["missing/output.mp4"], "no directory"),
        (["existing.mp4", "--force", "--inspect", "999999"], "999999"),
    ],
    ids=str,
)
def test_invalid_arguments_fail_without_changing_files(run_cli, tmp_path, arguments, expected_message):
    (tmp_path / "existing.mp4").write_text("original")
    result = run_cli("record", *arguments, *SMALL_VIDEO_ARGUMENTS)
    assert result.returncode == 1
    assert expected_message in result.stderr
    assert len(result.stderr.splitlines()) <= 2
    assert [path.read_text() for path in tmp_path.iterdir() if path.is_file()] == ["original"]


def test_pixel_ratio_too_small_for_a_label_is_rejected(run_cli):
    result = run_cli("record", "output.mp4", "--pixel-ratio", 0.1, *SMALL_VIDEO_ARGUMENTS)
    assert result.returncode == 2
    assert "from 0.15" in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="requires POSIX signals")
def test_sigterm_leaves_no_file(tmp_path):
    arguments = "record", "output.gif", "--seconds", 3600, *SMALL_VIDEO_ARGUMENTS
    command = [sys.executable, "-m", "synapse2d", *map(str, arguments)]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        wait_until(lambda: process.poll() is not None or list(tmp_path.glob(".*.gif")), 60)
        time.sleep(0.3)  # lets the recording start
        process.send_signal(signal.SIGTERM)
        _, stderr = process.communicate(timeout=60)
    assert stderr == "synapse2d: stopped.\n"
    assert not list(tmp_path.glob("*.gif"))


@pytest.mark.parametrize("quality", ["medium", "high"])
def test_ground_snapshot_matches_compositing_each_frame(ctx, city, monkeypatch, quality):
    def render_gaze_frames():
        timeline = Timeline(create_demo_session(city, 20, SIZE), RecordingOptions(14, fps=5))
        frames = []
        for pixels in FrameRenderer(ctx, timeline, SIZE, quality, DEFAULT_THEME).generate_frames():
            frames.append(pixels[..., :3].astype(int))
            if len(frames) == 10:
                timeline.session.select_agent(3)
        return np.array(frames)

    cached_frames = render_gaze_frames()
    monkeypatch.setattr(GroundSnapshot, "draw", lambda _, view_key, drift_phase, composite: composite())
    assert np.abs(cached_frames - render_gaze_frames()).max() <= 2
