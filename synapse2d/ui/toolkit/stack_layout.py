"""Layouts that compute the rectangles of widgets in a column or a row."""

from collections.abc import Iterator
from contextlib import contextmanager

from synapse2d.core.rect import Rect


class VerticalStack:
    """Allocates rectangles from top to bottom. `y` is the top of the next one."""

    def __init__(self, x: float, y: float, width: float, *, spacing: float = 0) -> None:
        self.x = x
        self.y = y
        self.width = width
        self._spacing = spacing

    def allocate_row(self, height: float, /) -> Rect:
        rect = Rect(self.x, self.y, self.width, height)
        self.y += height + self._spacing
        return rect

    def add_space(self, height: float) -> None:
        self.y += height

    @contextmanager
    def indent(self, distance: float) -> Iterator[None]:
        """Move the left edge to the right by `distance` within the block."""
        x, width = self.x, self.width
        self.x, self.width = x + distance, width - distance
        yield
        self.x, self.width = x, width


class HorizontalStack:
    """Allocates rectangles from left to right. `x` is the left edge of the next one."""

    def __init__(self, x: float, y: float, height: float, *, spacing: float = 0) -> None:
        self.x = x
        self.y = y
        self.height = height
        self._spacing = spacing

    def allocate_column(self, width: float, /) -> Rect:
        rect = Rect(self.x, self.y, width, self.height)
        self.x += width + self._spacing
        return rect

    def add_space(self, width: float) -> None:
        self.x += width


def split_columns(rect: Rect, column_count: int, *, spacing: float = 0) -> list[Rect]:
    """Divide `rect` into columns of equal width."""
    pitch = (rect.width + spacing) / column_count
    return [
        Rect(rect.x + index * pitch, rect.y, pitch - spacing, rect.height) for index in range(column_count)
    ]


def inset_rect(rect: Rect, *, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> Rect:
    """Move each edge inward by its argument, or outward if that is negative."""
    return Rect(rect.x + left, rect.y + top, rect.width - left - right, rect.height - top - bottom)
