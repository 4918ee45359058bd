"""A ring buffer of the grid cells that each character visited, weighted by exponential decay."""

import numpy as np
from numpy.typing import NDArray

CELL_SIZE = 3.0  # world units
DECAY_SECONDS = 45.0
SAMPLE_INTERVAL_TICKS = 10
SAMPLE_CAPACITY = 160  # at one sample per second, the oldest has a weight of 3%

_SAMPLE_AGES = -np.arange(2 * SAMPLE_CAPACITY) % SAMPLE_CAPACITY  # repeated, so that a rotation is a slice
_SAMPLE_WEIGHTS = np.exp(-_SAMPLE_AGES / DECAY_SECONDS).astype(np.float32)
_QUERY_RADIUS = 1.5 * CELL_SIZE
_OFF_MAP_POSITION = 1e6
_SPARE_ROW_COUNT = 64


class VisitHistory:
    def __init__(self) -> None:
        self._cells = np.zeros((0, SAMPLE_CAPACITY), np.complex64)
        self._newest_index = 0

    def reset_rows(self, rows: NDArray[np.intp]) -> None:
        """Clear the history of `rows`, allocating them if necessary."""
        missing_count = rows.max(initial=-1) + 1 - len(self._cells)
        if missing_count > 0:
            new_rows = np.zeros((missing_count + _SPARE_ROW_COUNT, SAMPLE_CAPACITY), np.complex64)
            self._cells = np.concatenate([self._cells, new_rows])
        self._cells[rows] = _OFF_MAP_POSITION

    def record_positions(self, positions: NDArray[np.complex128]) -> None:
        self._newest_index = (self._newest_index + 1) % SAMPLE_CAPACITY
        positions = positions[: len(self._cells)]
        self._cells[: len(positions), self._newest_index] = np.rint(positions / CELL_SIZE) * CELL_SIZE

    def get_visit_seconds(self, row: int, positions: list[complex]) -> list[float]:
        """Return the decayed seconds that the character in `row` spent near each of `positions`."""
        is_near = np.abs(self._cells[row] - np.array(positions, np.complex64)[:, None]) < _QUERY_RADIUS
        start = SAMPLE_CAPACITY - self._newest_index
        return (is_near @ _SAMPLE_WEIGHTS[start : start + SAMPLE_CAPACITY]).tolist()
