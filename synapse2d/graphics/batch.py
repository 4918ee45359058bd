"""A vertex buffer of quads or points, filled from the rows of a NumPy array."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
lazy from arcade.gl import BufferDescription, Context

from synapse2d.graphics.compat.draw_call import DrawCall
from synapse2d.graphics.context import load_program
lazy from synapse2d.graphics.view_uniform import ViewUniform

type FloatRows = NDArray[np.float32]

FULL_VIEWPORT_QUAD = np.array([(0, 0, 1, 1)], np.float32)  # opposite corners, as fractions of the viewport
_INITIAL_ROW_CAPACITY = 256
_QUAD_VERTEX_COUNT = 4
_QUAD_INDICES = np.array((0, 1, 2, 2, 1, 3), np.uint32)
_VEC4_BYTES = 16


def stack_columns(row_count: int, *values: ArrayLike) -> FloatRows:
    """Stack `values` horizontally. A complex value fills two columns, and a 2-D value keeps its width."""
    blocks = []
    for value in map(np.asarray, values):
        if value.dtype.kind == "c":
            blocks += [value.real[..., None], value.imag[..., None]]
        else:
            blocks.append(value if value.ndim == 2 else value[..., None])
    rows = np.empty((row_count, sum(block.shape[-1] for block in blocks)), np.float32)
    start = 0
    for block in blocks:
        stop = start + block.shape[-1]
        rows[:, start:stop] = block
        start = stop
    return rows


class Batch:
    """Each row holds one vec4 for each of `attribute_names`.

    A quad's row is repeated for its four vertices, because Mesa's software renderer restarts its vertex
    pipeline for every instance of an instanced draw.
    """

    def __init__(
        self,
        ctx: Context,
        shader_name: str,
        attribute_names: tuple[str, ...],
        *,
        draws_points: bool = False,
        **defines: int,
    ) -> None:
        self.ctx = ctx
        self.program = load_program(ctx, shader_name, **defines)
        self.row_count = 0
        self._attribute_names = attribute_names
        self._draws_points = draws_points
        self._allocate_buffers(_INITIAL_ROW_CAPACITY)

    def _allocate_buffers(self, row_capacity: int) -> None:
        ctx = self.ctx
        attribute_count = len(self._attribute_names)
        self._row_capacity = row_capacity
        indices = np.arange(row_capacity, dtype=np.uint32)[:, None] * _QUAD_VERTEX_COUNT + _QUAD_INDICES
        size_bytes = row_capacity * _QUAD_VERTEX_COUNT * _VEC4_BYTES * attribute_count
        self._buffer = ctx.buffer(reserve=size_bytes, usage="stream")
        self._geometry = ctx.geometry(
            [BufferDescription(self._buffer, " ".join(["4f"] * attribute_count), self._attribute_names)],
            index_buffer=None if self._draws_points else ctx.buffer(data=indices.tobytes()),
            mode=ctx.POINTS if self._draws_points else ctx.TRIANGLES,
        )
        self._draw_call = DrawCall(self.program, self._geometry, "view", draws_points=self._draws_points)

    def write_rows(self, rows: FloatRows) -> None:
        self.row_count = len(rows)
        if self.row_count > self._row_capacity:
            self._allocate_buffers(2 * self.row_count)
        if self.row_count:
            vertices = rows if self._draws_points else rows.repeat(_QUAD_VERTEX_COUNT, 0)
            self._buffer.write(vertices.tobytes())

    def clear(self) -> None:
        self.row_count = 0

    def draw(self, view: ViewUniform, start_row: int = 0, stop_row: int | None = None) -> None:
        row_count = (self.row_count if stop_row is None else stop_row) - start_row
        if row_count <= 0:
            return
        row_stride = 1 if self._draws_points else len(_QUAD_INDICES)
        self._draw_call.submit(view, start_row * row_stride, row_count * row_stride)
