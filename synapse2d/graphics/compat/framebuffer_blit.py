"""A copy between framebuffers at an offset. Arcade's `copy_framebuffer` copies only to the origin."""

lazy from arcade.gl import Framebuffer
lazy from pyglet.graphics.api.gl import gl


def blit_framebuffer(source: Framebuffer, target: Framebuffer, x: int, y: int) -> None:
    """Copy all of `source` to (x, y) of `target`, in physical pixels from the bottom left."""
    width, height = source.size
    target.use(force=True)
    gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, source.glo)  # type: ignore[attr-defined]
    gl.glBlitFramebuffer(
        0, 0, width, height, x, y, x + width, y + height, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST
    )
    target.use(force=True)
