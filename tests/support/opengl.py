"""The offscreen OpenGL context that the tests share, and its render targets."""

import numpy as np
lazy import arcade

lazy from synapse2d.graphics import compat
lazy from synapse2d.graphics.context import get_offscreen_context, read_image

LUMINANCE_WEIGHTS = 0.21, 0.72, 0.07


def activate_offscreen_context():
    """Make the shared context current, since a test's window may have replaced it, and return it."""
    _ = arcade.Window  # imports Arcade for the X server, before the context can make it headless
    context = get_offscreen_context()
    compat.activate_context(context.window)
    return context


def create_target(ctx, size):
    """Return a framebuffer whose contents are undefined until it is cleared or drawn."""
    return ctx.framebuffer(color_attachments=[ctx.texture(size)])


def read_pixels(target):
    """Return RGB values in 0..255 as signed integers, with the top row first."""
    return np.asarray(read_image(target)).astype(int)
