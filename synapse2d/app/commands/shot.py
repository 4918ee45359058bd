"""`synapse2d shot`: saves one frame, with no window."""

import argparse
from dataclasses import dataclass

lazy from PIL import Image

from synapse2d.app import arguments
from synapse2d.app.options import LaunchOptions, OutputOptions
from synapse2d.files import validate_output_path
from synapse2d.recording.formats import validate_image_suffix
from synapse2d.theme import DEFAULT_THEME
lazy from synapse2d.app import bootstrap
lazy from synapse2d.graphics.context import get_logical_size, get_offscreen_context, read_image
lazy from synapse2d.recording.output import save_media
lazy from synapse2d.render.city.renderer import CityRenderer
lazy from synapse2d.session.game_session import GameSession
lazy from synapse2d.ui.hud import Hud
lazy from synapse2d.ui.window_services import NullWindowServices

_DEFAULT_SIZE = 1920, 1080
_TIME_STEP_SECONDS = 0.05
_MAX_DELAY_SECONDS = 3600


@dataclass(frozen=True, kw_only=True)
class Options(LaunchOptions, OutputOptions):
    camera_pose: tuple[float, float, float] | None
    delay_seconds: float
    max_bytes: int | None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_output_arguments(parser, "OUT.png")
    arguments.add_max_size_argument(parser)
    arguments.add_launch_arguments(parser)
    arguments.add_camera_pose_argument(parser)
    parser.add_argument(
        "--after",
        dest="delay_seconds",
        metavar="SECONDS",
        type=arguments.make_range_parser(float, 0, _MAX_DELAY_SECONDS),
        default=2.0,
        help="game time before the frame (default: 2)",
    )


def run(options: Options) -> None:
    path = options.output_path
    validate_image_suffix(path)
    validate_output_path(path, force=options.force)
    save_media(path, _render_image(options), force=options.force, max_bytes=options.max_bytes)


def _render_image(options: Options) -> Image.Image:
    size = physical_width, _ = options.size or _DEFAULT_SIZE
    width, height = get_logical_size(size)
    profile = bootstrap.load_profile(options)
    session = bootstrap.create_session(options, (width, height))
    with session.feed:
        ctx = get_offscreen_context()
        bootstrap.subscribe_profile(session, profile)
        monitor = bootstrap.subscribe_monitor(session, profile)
        quality_name = "high" if profile.settings.quality == "auto" else profile.settings.quality
        renderer = CityRenderer(ctx, session, DEFAULT_THEME, quality_name)
        hud = Hud(ctx, session, renderer, profile, monitor, NullWindowServices(), DEFAULT_THEME)
        hud.resize(width, height, physical_width / width)
        hud.set_visible(not options.hides_hud)
        session.set_hud_layout(hud.update(0))
        if options.camera_pose:
            session.camera.jump_to(*options.camera_pose)
        bootstrap.focus_requested_agents(session, profile, options)
        _advance_time(session, hud, options.delay_seconds)
        target = ctx.framebuffer(color_attachments=[ctx.texture(size)])
        renderer.draw(target)
        hud.draw(target)
        hud.close()
    return read_image(target)


def _advance_time(session: GameSession, hud: Hud, seconds: float) -> None:
    step_count = max(1, round(seconds / _TIME_STEP_SECONDS))
    dt = seconds / step_count
    for _ in range(step_count):
        session.set_hud_layout(hud.update(dt))
        session.advance(dt)
    session.set_hud_layout(hud.update(0))
