"""An axis-aligned rectangle in screen coordinates, with the origin at the top left."""

from typing import Literal, NamedTuple, get_args

type Edge = Literal["left", "right", "top", "bottom"]

EDGES: tuple[Edge, ...] = get_args(Edge.__value__)


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def center_x(self) -> float:
        return self.x + self.width / 2

    @property
    def center_y(self) -> float:
        return self.y + self.height / 2

    def contains_point(self, x: float, y: float) -> bool:
        """The left and top edges are inclusive; the right and bottom edges are exclusive."""
        return self.x <= x < self.right and self.y <= y < self.bottom

    def overlaps(self, other: Rect) -> bool:
        """Rectangles that only share an edge do not overlap."""
        return (
            self.x < other.right and other.x < self.right and self.y < other.bottom and other.y < self.bottom
        )

    def inflate(self, margin: float) -> Rect:
        """Move every edge outward by `margin`, or inward if it is negative."""
        return Rect(self.x - margin, self.y - margin, self.width + 2 * margin, self.height + 2 * margin)

    def translate(self, dx: float, dy: float) -> Rect:
        return Rect(self.x + dx, self.y + dy, self.width, self.height)

    def scale(self, factor: float) -> Rect:
        """Multiply the position and the size by `factor`."""
        return Rect(self.x * factor, self.y * factor, self.width * factor, self.height * factor)

    def get_outline(self, thickness: float) -> tuple[Rect, Rect, Rect, Rect]:
        """Return the top, bottom, left and right bars of a frame."""
        return (
            Rect(self.x, self.y, self.width, thickness),
            Rect(self.x, self.bottom, self.width + thickness, thickness),
            Rect(self.x, self.y, thickness, self.height),
            Rect(self.right, self.y, thickness, self.height),
        )
