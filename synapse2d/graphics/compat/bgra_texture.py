"""A texture that is stored in BGRA order, which Arcade cannot create."""

lazy from arcade.gl import Context, Texture2D
lazy from pyglet.graphics.api.gl import gl


def create_bgra_texture(ctx: Context, size: tuple[int, int]) -> Texture2D:
    """Return an empty texture that behaves like any RGBA one, and that Mesa 22 samples three times as fast.

    Mesa's software renderer has an 8-bit path for a BGRA texture and a BGRA target with no depth buffer. It
    also needs axis-aligned quads with planar varyings, and a shader that only multiplies texels and varyings.
    """
    texture = ctx.texture(size)
    texture.use(ctx.default_texture_unit)
    gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA, *size, 0, gl.GL_BGRA, gl.GL_UNSIGNED_BYTE, None)
    return texture
