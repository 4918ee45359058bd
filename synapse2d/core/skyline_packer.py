"""Packs rectangles into an area of a fixed width, each as near to the top as possible."""

import numpy as np


class SkylinePacker:
    """Horizontal positions are multiples of `cell_width`."""

    def __init__(self, width: int, cell_width: int) -> None:
        self._cell_width = cell_width
        self._skyline = np.zeros(width // cell_width, int)

    def find_position(self, width: int) -> tuple[int, int]:
        """Return the top left corner for a rectangle of `width`."""
        cell_count = -(-width // self._cell_width)
        tops = self._skyline
        span = 1
        while span < cell_count:  # a sliding maximum, which doubles its window in each step
            step = min(span, cell_count - span)
            tops = np.maximum(tops[:-step], tops[step:])
            span += step
        first_cell = int(tops.argmin())
        return first_cell * self._cell_width, tops.item(first_cell)

    def add_rectangle(self, x: int, y: int, width: int, height: int) -> None:
        """`x` and `y` are from `find_position`."""
        self._skyline[x // self._cell_width : -(-(x + width) // self._cell_width)] = y + height

    def clear(self) -> None:
        self._skyline[:] = 0
