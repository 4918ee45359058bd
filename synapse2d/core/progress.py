"""The callback through which a long task reports its progress."""

from collections.abc import Callable, Iterable

# Takes the task's description and its steps, and yields each step.
type ProgressReporter = Callable[[str, range], Iterable[int]]


def ignore_progress(description: str, steps: range) -> Iterable[int]:
    return steps
