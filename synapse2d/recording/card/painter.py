"""Antialiased text and shapes on a transparent layer."""

from collections.abc import Sequence
from typing import Literal

from PIL import Image, ImageDraw

from synapse2d.core.color import to_bytes
from synapse2d.core.rect import Rect
from synapse2d.graphics import fonts

CARD_WIDTH, CARD_HEIGHT = CARD_SIZE = 1200, 675
MARGIN = 64
SUPERSAMPLING = 2

type _Color = tuple[float, ...]  # RGB or RGBA, from 0 to 1
type Point = tuple[float, float]


class Painter:
    """`scale` is pixels per coordinate unit. A shape replaces what is under it, even if it is translucent."""

    def __init__(self, size: Point = CARD_SIZE, scale: float = 1.0) -> None:
        width, height = (round(side * scale) * SUPERSAMPLING for side in size)
        self._scale = scale * SUPERSAMPLING
        self._image = Image.new("RGBA", (width, height))
        self._draw = ImageDraw.Draw(self._image)

    def build_image(self) -> Image.Image:
        return self._image.reduce(SUPERSAMPLING)

    def draw_text(
        self,
        text: str,
        origin: Point,
        color: _Color,
        size: float,
        face: fonts.FontFace = "regular",
        *,
        align: Literal["left", "center", "right"] = "left",
        max_width: float = CARD_WIDTH,
        min_size: float | None = None,
    ) -> float:
        """Draw on the baseline at `origin`, and return the width.

        Text wider than `max_width` shrinks down to `min_size`, and is then truncated.
        """
        if (width := fonts.measure_text(text, size, face)) > max_width:
            size = max(min_size or size, int(size * max_width / width))
            text = fonts.truncate_text(text, max_width, size, face)
            width = fonts.measure_text(text, size, face)
        x, y = origin
        position = (x - width * fonts.ALIGNMENT_FRACTIONS[align]) * self._scale, y * self._scale
        fonts.draw_text(self._image, position, text, to_bytes(color), size * self._scale, face)
        return width

    def draw_rect(self, rect: Rect, color: _Color, radius: float = 0, border: _Color | None = None) -> None:
        corners = self._scale_points([(rect.x, rect.y), (rect.right, rect.bottom)])
        outline = to_bytes(border) if border else None
        self._draw.rounded_rectangle(corners, radius * self._scale, to_bytes(color), outline, SUPERSAMPLING)

    def draw_ellipse(self, center: Point, radii: Point, color: _Color, thickness: float = 0) -> None:
        """Fill the ellipse, or outline it if `thickness` is not 0."""
        (x, y), (radius_x, radius_y) = center, radii
        corners = self._scale_points([(x - radius_x, y - radius_y), (x + radius_x, y + radius_y)])
        if thickness:
            self._draw.ellipse(corners, None, to_bytes(color), round(thickness * self._scale))
        else:
            self._draw.ellipse(corners, to_bytes(color))

    def draw_line(self, points: Sequence[Point], color: _Color, thickness: float) -> None:
        width = max(1, round(thickness * self._scale))
        self._draw.line(self._scale_points(points), to_bytes(color), width, "curve")

    def draw_tag(self, text: str, x: float, center_y: float, color: _Color, size: float = 17) -> float:
        """Draw a pill that starts at `x`, and return its width."""
        width = fonts.measure_text(text, size, "bold") + 1.7 * size
        self.draw_rect(Rect(x, center_y - size, width, 2 * size), (*color, 0.16), size, (*color, 0.8))
        baseline = center_y + size * fonts.CAP_HEIGHT_RATIO / 2
        self.draw_text(text, (x + width / 2, baseline), color, size, "bold", align="center")
        return width

    def _scale_points(self, points: Sequence[Point]) -> list[tuple[int, int]]:
        return [(round(x * self._scale), round(y * self._scale)) for x, y in points]
