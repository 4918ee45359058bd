"""Builds the rows of several ticks in one pass, for lights that depend only on the time and the view."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from synapse2d.graphics.batch import FloatRows
from synapse2d.life.frame import TICK_SECONDS

type Times = NDArray[np.float64]

_TICK_OFFSETS_SECONDS = np.arange(10) * TICK_SECONDS


class TickPrefetcher[*Arguments]:
    """`build_rows` takes the ticks' start times, and returns equally many consecutive rows for each.

    The cost of so few rows is mostly per NumPy call. Ticks are prefetched only while the arguments repeat.
    """

    def __init__(self, build_rows: Callable[[Times, *Arguments], FloatRows]) -> None:
        self._build_rows = build_rows
        self._arguments: object = None
        self._start_time = 0.0
        self._rows_by_tick: list[FloatRows] = []

    def get_rows(self, time: float, *arguments: *Arguments) -> FloatRows:
        index = round((time - self._start_time) / TICK_SECONDS)
        is_repeated = arguments == self._arguments
        if not (is_repeated and 0 <= index < len(self._rows_by_tick)):
            times = time + _TICK_OFFSETS_SECONDS[: None if is_repeated else 1]
            rows = self._build_rows(times, *arguments)
            self._rows_by_tick = list(rows.reshape(len(times), len(rows) // len(times), rows.shape[1]))
            self._arguments, self._start_time, index = arguments, time, 0
        return self._rows_by_tick[index]
