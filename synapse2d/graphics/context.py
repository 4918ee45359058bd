"""The offscreen OpenGL context, shader loading and framebuffer readback."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from PIL import Image
lazy import arcade
lazy from arcade.gl import Context, Framebuffer, Program

from synapse2d.errors import Synapse2dError
from synapse2d.graphics import compat

type Viewport = tuple[int, int, int, int]  # x, y, width and height in physical pixels, from the bottom left

SHADER_DIRECTORY = Path(__file__).parent / "shaders"
_MAX_ERROR_CAUSE_LENGTH = 160
_MAX_LOGICAL_SHORT_SIDE_PIXELS = 1080
_DRIVER_ADVICE = frozendict(
    linux="Update the graphics driver; on Debian or Ubuntu, install libegl1, libgl1 and libgl1-mesa-dri.",
    win32="Install the graphics driver from Intel, AMD or NVIDIA: Windows's basic one has only OpenGL 1.1.",
    darwin="Update macOS. In a virtual machine, turn on 3D acceleration.",
)


class GraphicsError(Synapse2dError):
    """An OpenGL 3.3 context could not be created."""


@contextmanager
def translate_opengl_errors() -> Iterator[None]:
    """Convert a failure to create a window or a context to a GraphicsError, if OpenGL is the cause."""
    try:
        with compat.preserve_signal_handlers():
            compat.prepare_window_system()
            yield
    except Synapse2dError:
        raise
    except Exception as error:  # pyglet has a different class for each platform and cause
        if compat.is_missing_display_error(error):
            raise GraphicsError(
                "There is no display to open a window on.\n"
                "On a server, use `synapse2d shot`, `record` or `status`."
            ) from error
        if not compat.is_opengl_error(error):
            raise
        advice = _DRIVER_ADVICE.get(sys.platform, _DRIVER_ADVICE["linux"])
        cause = " ".join(str(error).split())[:_MAX_ERROR_CAUSE_LENGTH] or type(error).__name__
        raise GraphicsError(f"Cannot create an OpenGL 3.3 context ({cause}).\n{advice}") from error


@cache
def get_offscreen_context() -> Context:
    """Return the shared offscreen context. On Linux it needs no display if Arcade is not yet imported."""
    if sys.platform == "linux" and "arcade" not in sys.modules:
        os.environ["ARCADE_HEADLESS"] = "1"
    with translate_opengl_errors(), compat.omit_builtin_programs():
        ctx = arcade.Window(64, 64, visible=False, antialiasing=False).ctx
    compat.configure_context(ctx)
    return ctx


def _read_shader_file(file_name: str) -> str:
    """Expand includes, and remove comments: they may hold characters outside the GLSL character set."""
    source = re.sub(r"//.*", "", (SHADER_DIRECTORY / file_name).read_text("utf-8"))
    return re.sub(r"#include (\S+)", lambda match: _read_shader_file(match[1]), source)


def build_shader_sources(shader_name: str, **defines: int) -> tuple[str, str]:
    """Return the vertex and the fragment stage of shaders/<shader_name>.glsl, split by `#ifdef VERTEX`."""
    source = _read_shader_file(f"{shader_name}.glsl")
    header = "#version 330\n" + "".join(f"#define {name} {int(value)}\n" for name, value in defines.items())
    return f"{header}#define VERTEX\n{source}", header + source


def load_program(ctx: Context, shader_name: str, **defines: int) -> Program:
    vertex_source, fragment_source = build_shader_sources(shader_name, **defines)
    return ctx.program(vertex_shader=vertex_source, fragment_shader=fragment_source)


@cache
def get_shared_program(ctx: Context, shader_name: str) -> Program:
    """Return a cached program. Each caller must set its uniforms before every draw."""
    return load_program(ctx, shader_name)


def enable_premultiplied_blending(ctx: Context) -> None:
    if not ctx.is_enabled(ctx.BLEND):
        ctx.enable(ctx.BLEND)
    if ctx.blend_func != (blend_function := (ctx.ONE, ctx.ONE_MINUS_SRC_ALPHA)):
        ctx.blend_func = blend_function


def read_image(target: Framebuffer, viewport: Viewport | None = None) -> Image.Image:
    """Read `viewport`, by default all of `target`."""
    viewport = viewport or (0, 0, *target.size)
    pixels = target.read(viewport=viewport, components=4)
    return Image.frombuffer("RGB", viewport[2:], pixels, "raw", "RGBX", 0, -1).convert("RGB")


def get_logical_size(size: tuple[int, int]) -> tuple[float, float]:
    """Scale a size above 1080p down to 1080p, so that it shows the same area at a higher pixel ratio."""
    width, height = size
    pixel_ratio = max(1.0, min(size) / _MAX_LOGICAL_SHORT_SIDE_PIXELS)
    return width / pixel_ratio, height / pixel_ratio
