"""The driver checks of `doctor`. `python -m synapse2d.app.graphics_checks NAME` prints the result of one."""

import sys

lazy import arcade

from synapse2d.app.frame_pacing import is_software_renderer
from synapse2d.errors import Synapse2dError
from synapse2d.graphics.context import (
    GraphicsError,
    get_offscreen_context,
    read_image,
    translate_opengl_errors,
)
from synapse2d.theme import DEFAULT_THEME
lazy from synapse2d.city import build_city
lazy from synapse2d.life import World
lazy from synapse2d.render.city.renderer import CityRenderer
lazy from synapse2d.session.game_session import GameSession
lazy from synapse2d.swarm import open_feed

_WIDTH_PIXELS = 320
_HEIGHT_PIXELS = 200
_MIN_COLOR_COUNT = 500


def check_window() -> str:
    with translate_opengl_errors():
        window = arcade.Window(_WIDTH_PIXELS, _HEIGHT_PIXELS, visible=False, antialiasing=False)
        renderer_name = window.ctx.info.RENDERER
    remark = "It has no GPU, so automatic quality is low." if is_software_renderer(renderer_name) else ""
    return f"OpenGL on {renderer_name}. {remark}"


def check_drawing() -> str:
    size = _WIDTH_PIXELS, _HEIGHT_PIXELS
    ctx = get_offscreen_context()
    feed = open_feed("demo:200")
    session = GameSession(feed, World(build_city(0), feed.roster), size)
    session.show_view("street", instant=True)
    with translate_opengl_errors():
        target = ctx.framebuffer(color_attachments=[ctx.texture(size)])
        CityRenderer(ctx, session, DEFAULT_THEME, "high").draw(target)
        color_count = len(read_image(target).getcolors(_WIDTH_PIXELS * _HEIGHT_PIXELS) or [])
    if color_count < _MIN_COLOR_COUNT:
        raise GraphicsError(
            f"The test frame has {color_count} colors; expected at least {_MIN_COLOR_COUNT}. "
            "Update the graphics driver."
        )
    return f"A test frame was drawn and read back ({color_count:,} colors)."


if __name__ == "__main__":
    run_check = {"window": check_window, "drawing": check_drawing}[sys.argv[1]]
    try:
        print(run_check())
    except Synapse2dError as error:
        print(error)
        sys.exit(1)
