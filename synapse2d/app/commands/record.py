"""`synapse2d record`: renders a video or a seamless loop, with no window."""

import argparse
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from synapse2d.app import arguments
from synapse2d.app.console import print_message, show_progress
from synapse2d.app.options import LaunchOptions, OutputOptions, Size
from synapse2d.core.rect import EDGES, Edge
from synapse2d.files import validate_output_path
from synapse2d.recording.formats import (
    OUTPUT_FORMATS,
    Clip,
    OutputFormat,
    RecordingError,
    StreamInfo,
    get_output_format,
)
from synapse2d.theme import DEFAULT_THEME
lazy from synapse2d.app import bootstrap
lazy from synapse2d.graphics.context import get_logical_size, get_offscreen_context
lazy from synapse2d.recording.frame_renderer import FrameObserver, FrameRenderer
lazy from synapse2d.recording.output import save_media
lazy from synapse2d.recording.scene import Scene, create_scene_session, read_scene
lazy from synapse2d.recording.soundtrack import Soundtrack
lazy from synapse2d.recording.time_lapse import TimeLapseOverlay, fit_replay_speed
lazy from synapse2d.recording.timeline import RecordingOptions, Timeline
lazy from synapse2d.session.cinematics.shots import compose_pose, get_overview_pose
lazy from synapse2d.session.display_options import build_display_options
lazy from synapse2d.session.game_session import GameSession
lazy from synapse2d.session.place_picking import find_room_pose
lazy from synapse2d.swarm.replay import ReplayFeed
lazy from synapse2d.ui.captions import CaptionController

_DURATION_RANGE_SECONDS = 0.01, 86_400
_ZOOM_RANGE = 0.25, 4
_PIXEL_RATIO_RANGE = 0.15, 200  # below the minimum, a label would have no pixels
_MAX_CAMERA_SIDE_PIXELS = 8192  # logical
_MIN_LOOP_SECONDS = 5
_MAX_LOOP_SECONDS = 600
_MAX_SIMULATION_SPEED = 4.0  # the remainder of --speed applies only to the feed
_MAX_PORTRAIT_SIDE_PIXELS = 600  # logical; keeps an inspected agent's ID legible in a thumbnail
_DEFAULT_QUALITY = "medium"  # never automatic, so that every computer renders the same video


@dataclass(frozen=True, kw_only=True)
class Options(LaunchOptions, OutputOptions):
    duration_seconds: float
    fps: int
    max_bytes: int | None
    has_sound: bool
    shows_captions: bool
    is_loop: bool
    camera_mode: Literal["still", "drift", "director"]
    zoom: float
    reserved_edge: Edge | None
    camera_pose: tuple[float, float, float] | None
    scene_path: Path | None
    pixel_ratio: float | None
    prints_progress: bool

    @property
    def simulation_speed(self) -> float:
        return min(self.speed, _MAX_SIMULATION_SPEED)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_output_arguments(parser, f"OUT[{'|'.join(OUTPUT_FORMATS)}]")
    parser.add_argument(
        "--seconds",
        dest="duration_seconds",
        metavar="S",
        type=arguments.make_range_parser(float, *_DURATION_RANGE_SECONDS),
        default=20.0,
        help="(default: 20)",
    )
    parser.add_argument(
        "--fps", metavar="N", type=arguments.parse_fps, default=30, help="frames per second (default: 30)"
    )
    parser.add_argument(
        "--loop", dest="is_loop", action="store_true", help="repeat seamlessly; from 5 seconds to 10 minutes"
    )
    parser.add_argument(
        "--camera",
        dest="camera_mode",
        choices=("still", "drift", "director"),
        default="still",
        help="(default: still)",
    )
    parser.add_argument(
        "--zoom",
        metavar="X",
        type=arguments.make_range_parser(float, *_ZOOM_RANGE),
        default=1.0,
        help="multiply the camera's scale by this",
    )
    parser.add_argument(
        "--calm",
        dest="reserved_edge",
        choices=EDGES,
        help="an edge to keep dim and free of labels",
    )
    parser.add_argument(
        "--sound", dest="has_sound", action="store_true", help="add an audio track; for .mp4 and .webm"
    )
    arguments.add_captions_argument(parser)
    arguments.add_max_size_argument(parser)
    arguments.add_speed_argument(parser)
    arguments.add_launch_arguments(parser)
    arguments.add_camera_pose_argument(parser)
    parser.add_argument(
        "--scene",
        dest="scene_path",
        metavar="FILE",
        type=Path,
        help="loop a moment that photo mode saved, in place of --source and --seed",
    )
    parser.add_argument(
        "--pixel-ratio",
        metavar="X",
        type=arguments.make_range_parser(float, *_PIXEL_RATIO_RANGE),
        help="magnify the view and its labels by this (default: 1 up to 1080p)",
    )
    parser.add_argument(
        "--progress", dest="prints_progress", action="store_true", help="print each percent as a line"
    )


def run(options: Options) -> None:
    path = options.output_path
    output_format = get_output_format(path)
    validate_output_path(path, force=options.force)
    if options.has_sound and not output_format.is_video:
        raise RecordingError(f"A {path.suffix} file has no audio track; --sound needs .mp4 or .webm.")
    if options.is_loop:
        _validate_loop_duration(options)
    elif options.scene_path:
        raise RecordingError("--scene holds one moment, so it needs --loop.")
    scene = read_scene(options.scene_path) if options.scene_path else None

    size = _fit_size(output_format, options)
    fps = _fit_fps(output_format, options)
    feed_options = replace(options, speed=options.speed / options.simulation_speed)
    camera_size = _get_camera_size(size, options)
    session = (
        create_scene_session(scene, camera_size)
        if scene
        else bootstrap.create_session(feed_options, camera_size)
    )
    with session.feed:
        _configure_session(session, options, scene)
        recording = _build_recording_options(session, options, fps, scene)
        time_lapse = _start_time_lapse(session, options)
        timeline = Timeline(session, recording, _print_progress if options.prints_progress else show_progress)
        quality_name = options.quality if options.quality and options.quality != "auto" else _DEFAULT_QUALITY
        renderer = FrameRenderer(get_offscreen_context(), timeline, size, quality_name, DEFAULT_THEME)
        stream_info = StreamInfo(
            size,
            fps,
            loop_frame_count=recording.frame_count if recording.is_loop else 0,
            is_camera_still=timeline.options.is_camera_still,
            palette_samples=renderer.render_palette_samples() if output_format.name == "gif" else [],
        )
        observers: list[FrameObserver] = []
        if options.shows_captions:
            observers.append(CaptionController(timeline.session, DEFAULT_THEME.ui))
        soundtrack = None
        if options.has_sound:
            lead_in_seconds = timeline.lead_in_frame_count / fps
            soundtrack = Soundtrack(timeline.session, recording.duration_seconds, lead_in_seconds)
            observers.append(soundtrack)
        # Closing the generator erases the progress bar before any error is printed.
        with closing(renderer.generate_frames(observers)) as frames:
            save_media(
                path,
                Clip(time_lapse.draw_over(frames) if time_lapse else frames, stream_info, soundtrack),
                force=options.force,
                max_bytes=options.max_bytes,
            )
    if session.feed.loss_notice:
        print_message(session.feed.loss_notice)
    width, height = size
    seconds = round(recording.duration_seconds, 2)
    megabytes = path.stat().st_size / 1e6
    print(f"Saved {path}: {seconds:g} s, {width}x{height}, {fps} fps, {megabytes:.1f} MB")


def _start_time_lapse(session: GameSession, options: Options) -> TimeLapseOverlay | None:
    """Return None unless the recording is a time-lapse. A loop is one snapshot, so it never is."""
    if options.speed <= 1 or options.is_loop:
        return None
    feed = session.feed
    game_seconds = options.duration_seconds * options.simulation_speed
    if isinstance(feed, ReplayFeed) and fit_replay_speed(feed, game_seconds):
        speed = feed.speed * options.simulation_speed
        print_message(f"without its gaps, the capture fills this video at --speed {speed:.0f}.")
    return TimeLapseOverlay(session, DEFAULT_THEME.ui)


def _validate_loop_duration(options: Options) -> None:
    durations = options.duration_seconds, options.duration_seconds * options.simulation_speed
    if not all(_MIN_LOOP_SECONDS <= seconds <= _MAX_LOOP_SECONDS for seconds in durations):
        message = f"A loop lasts from {_MIN_LOOP_SECONDS} to {_MAX_LOOP_SECONDS} seconds"
        if options.simulation_speed != 1:
            message += ", and so does the game time that --speed fits into it"
        raise RecordingError(f"{message}.")


def _fit_size(output_format: OutputFormat, options: Options) -> Size:
    requested_size = options.size or output_format.default_size
    width, height = output_format.fit_size(requested_size)
    if (width, height) != requested_size:
        print_message(f"video needs even sides, so this is {width}x{height}.")
    return width, height


def _fit_fps(output_format: OutputFormat, options: Options) -> int:
    fps = min(options.fps, output_format.max_fps)
    if fps != options.fps:
        print_message(f"{options.output_path.suffix} plays at most {fps} fps, so this is {fps}.")
    return fps


def _get_camera_size(size: Size, options: Options) -> tuple[float, float]:
    if options.pixel_ratio:
        width, height = (side / options.pixel_ratio for side in size)
        if max(width, height) > _MAX_CAMERA_SIDE_PIXELS:
            raise RecordingError(
                f"--pixel-ratio must be at least {max(size) / _MAX_CAMERA_SIDE_PIXELS:.2f} at this size."
            )
        return width, height
    width, height = get_logical_size(size)
    magnification = max(1.0, min(width, height) / _MAX_PORTRAIT_SIDE_PIXELS) if options.inspected_id else 1.0
    return width / magnification, height / magnification


def _configure_session(session: GameSession, options: Options, scene: Scene | None) -> None:
    """Set the pins, the display options and the camera pose."""
    profile = bootstrap.load_profile(options)
    origin = session.feed.origin
    display_options = build_display_options(profile.settings, reserved_edge=options.reserved_edge)
    if scene:
        label_count = 0 if options.hides_labels else scene.max_label_count
        display_options = replace(display_options, label_mode=scene.label_mode, max_label_count=label_count)
    else:
        session.set_pins(profile.get_pins(origin), profile.get_nicknames(origin))
        session.hats = profile.get_hats(origin)
    # Of the settings, only the theme and those for labels apply to a recording.
    session.set_display_options(
        replace(display_options, reduced_motion=options.reduced_motion, gaze_zoom=True)
    )
    camera = session.camera
    if options.camera_pose:
        camera.jump_to(*options.camera_pose)
    elif options.room is not None:
        x, y, scale = find_room_pose(session, options.room)
        camera.jump_to(*compose_pose(session, x, y, scale * options.zoom)._replace(scale=scale))
    elif options.view == "overview":
        camera.jump_to(*get_overview_pose(session))
    else:
        x, y, scale = session.find_street_pose(options.zoom)
        camera.jump_to(*compose_pose(session, x, y, scale * options.zoom)._replace(scale=scale))


def _build_recording_options(
    session: GameSession, options: Options, fps: int, scene: Scene | None
) -> RecordingOptions:
    agents = bootstrap.find_requested_agents(session.roster, session.nicknames, options)
    return RecordingOptions(
        frame_count=max(1, round(options.duration_seconds * fps)),
        fps=fps,
        is_loop=options.is_loop,
        camera_mode=options.camera_mode,
        speed=options.simulation_speed,
        selected_token_id=agents.inspected_token_id,
        followed_token_id=agents.followed_token_id,
        zoom=options.zoom,
        seed=scene.seed if scene else options.seed,
        scene=scene,
    )


def _print_progress(description: str, steps: range) -> Iterable[int]:
    """Print a line such as "Recording 42%" whenever the percentage changes."""
    printed_percent = None
    for index, step in enumerate(steps):
        if (percent := 100 * index // len(steps)) != printed_percent:
            printed_percent = percent
            print(f"{description} {percent}%", flush=True)
        yield step
