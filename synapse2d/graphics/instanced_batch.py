"""A vertex buffer that is uploaded and drawn in one call."""

lazy from arcade.gl import BufferDescription, Context

from synapse2d.graphics.batch import FloatRows
from synapse2d.graphics.context import get_shared_program

type ClipTransform = tuple[float, float, float, float]  # to clip space: x and y scale, then x and y offset

_FLOAT_BYTES = 4


class InstancedBatch:
    """Each row is an instance of a quad or, with `is_strip`, a vertex of one triangle strip."""

    def __init__(
        self, ctx: Context, shader_name: str, *, is_strip: bool = False, **attribute_sizes: int
    ) -> None:
        self._program = get_shared_program(ctx, shader_name)
        self._is_strip = is_strip
        self._buffer = ctx.buffer(reserve=_FLOAT_BYTES * sum(attribute_sizes.values()), usage="stream")
        formats = " ".join(f"{size}f" for size in attribute_sizes.values())
        layout = BufferDescription(self._buffer, formats, list(attribute_sizes), instanced=not is_strip)
        self._geometry = ctx.geometry([layout], mode=ctx.TRIANGLE_STRIP)

    def draw(self, rows: FloatRows, clip_transform: ClipTransform, pixel_size: float) -> None:
        """Set the `view` uniform to `clip_transform` and, for quads, the `pixel` uniform to `pixel_size`."""
        if not len(rows):
            return
        self._buffer.orphan(rows.nbytes)
        self._buffer.write(rows.tobytes())
        self._program["view"] = clip_transform
        if self._is_strip:
            self._geometry.render(self._program, vertices=len(rows))
        else:
            self._program["pixel"] = pixel_size
            self._geometry.render(self._program, vertices=4, instances=len(rows))
