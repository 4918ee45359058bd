"""The per-frame shader uniform. All other render data is uploaded once per tick."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class ViewUniform(NamedTuple):
    """The `view` uniform of shaders/view.glsl. Positions are on the view plane; sizes are physical pixels."""

    x: float
    y: float
    scale: float  # physical pixels per unit
    tick_elapsed_seconds: float
    width: float
    height: float
    pixel_ratio: float = 1.0  # physical pixels per logical pixel
    pixel_snap: float = 1.0  # 1 aligns labels and the ground to whole pixels; 0 allows subpixel motion
    focus_x: float = 0.0
    focus_y: float = 0.0
    focus_strength: float = 0.0  # of the vignette around the gazing agent
    vignette_strength: float = 0.0
    reserved_edge_x: float = 0.0  # a unit vector toward the reserved edge, or zero
    reserved_edge_y: float = 0.0
    glow_intensity: float = 1.0
    guard_band: float = 0.0  # by how much the viewport exceeds the target at each edge

    @property
    def logical_scale(self) -> float:
        """Logical pixels per unit."""
        return self.scale / self.pixel_ratio


class ViewBounds(NamedTuple):
    """A rectangle on the view plane, given by its center and half extents."""

    x: float
    y: float
    half_width: float
    half_height: float

    @classmethod
    def from_view(cls, view: ViewUniform) -> ViewBounds:
        half_pixel = 0.5 / view.scale
        return cls(view.x, view.y, view.width * half_pixel, view.height * half_pixel)

    def scale_extents(self, factor: float) -> ViewBounds:
        return ViewBounds(self.x, self.y, self.half_width * factor, self.half_height * factor)

    def contains_bounds(self, other: ViewBounds) -> bool:
        return (
            abs(other.x - self.x) + other.half_width <= self.half_width
            and abs(other.y - self.y) + other.half_height <= self.half_height
        )

    def contains_point(self, x: float, y: float, margin: float) -> bool:
        return abs(x - self.x) < self.half_width + margin and abs(y - self.y) < self.half_height + margin

    def find_points_inside(
        self, points: NDArray[np.float32], margin: float | NDArray[np.float32]
    ) -> NDArray[np.intp]:
        """Return the indices of the rows whose first two columns lie within `margin` of the bounds."""
        is_inside_x = np.abs(points[:, 0] - self.x) < self.half_width + margin
        is_inside_y = np.abs(points[:, 1] - self.y) < self.half_height + margin
        return (is_inside_x & is_inside_y).nonzero()[0]
