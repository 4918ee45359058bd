"""Draw calls that bypass Arcade's wrappers, which cost several times as much as the calls themselves."""

from ctypes import Array, c_float
from functools import lru_cache
from struct import Struct

lazy from arcade.gl import Geometry, Program
lazy from pyglet.graphics.api.gl import gl

_Matrix = c_float * 16
_MATRIX_FORMAT = Struct("16f")
_INDEX_BYTES = 4


@lru_cache(maxsize=4)
def _pack_matrix(matrix: tuple[float, ...]) -> Array[c_float]:
    """The programs of one frame share a few matrices."""
    return _Matrix.from_buffer_copy(_MATRIX_FORMAT.pack(*matrix))


class DrawCall:
    """Draws `geometry` with `program`: points, or triangles with 32-bit indices."""

    def __init__(self, program: Program, geometry: Geometry, matrix_name: str, *, draws_points: bool) -> None:
        self._program = program
        self._vertex_array = geometry.instance(program)
        self._draws_points = draws_points
        self._program_id = program.glo  # type: ignore[attr-defined]
        self._vertex_array_id = self._vertex_array.glo  # type: ignore[attr-defined]
        self._matrix_location = gl.glGetUniformLocation(self._program_id, matrix_name.encode())
        self._uploaded_matrix: tuple[float, ...] | None = None

    def submit(self, matrix: tuple[float, ...], first_vertex: int, vertex_count: int) -> None:
        """`matrix` holds the 16 values of the uniform `matrix_name`."""
        gl.glUseProgram(self._program_id)
        if matrix is not self._uploaded_matrix:
            self._uploaded_matrix = matrix
            # Arcade's setter raises and catches an exception for every tuple.
            gl.glUniformMatrix4fv(self._matrix_location, 1, False, _pack_matrix(matrix))
        gl.glBindVertexArray(self._vertex_array_id)
        if self._draws_points:
            gl.glEnable(gl.GL_PROGRAM_POINT_SIZE)  # Arcade's context has no constant for this flag
            gl.glDrawArrays(gl.GL_POINTS, first_vertex, vertex_count)
        else:
            gl.glDrawElements(gl.GL_TRIANGLES, vertex_count, gl.GL_UNSIGNED_INT, first_vertex * _INDEX_BYTES)
