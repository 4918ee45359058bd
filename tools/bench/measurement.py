"""Timing and reporting shared by the benchmarks."""

import json
import statistics
import time
from collections.abc import Callable


def measure_cpu_ms(action: Callable[[], object], repeat_count: int = 1) -> float:
    """Return the median process CPU time of `action`, in milliseconds."""
    durations = []
    for _ in range(repeat_count):
        start = time.process_time()
        action()
        durations.append(time.process_time() - start)
    return 1000 * statistics.median(durations)


def print_result(case: str, **figures: float) -> None:
    """Print one JSON line."""
    print(json.dumps({"case": case} | {name: round(value, 3) for name, value in figures.items()}), flush=True)
