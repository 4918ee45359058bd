"""A 2D drawing surface in world units, with the origin at its center and y up."""

from collections.abc import Iterable

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from synapse2d.core.color import Color, to_bytes
from synapse2d.files import SPRITES
from tools.art.sprite_image import SpriteImage, blur_pixels, downsample_pixels

_SUPERSAMPLING = 4
_GLOW_SIGMA_UNITS = 0.02
_ARC_STEP_DEGREES = 4
_MIN_ARC_POINT_COUNT = 4

type Point = tuple[float, float]


def sample_arc(x: float, y: float, radius: float, start: float = 0, end: float = 360) -> list[Point]:
    """Return points on a circle about (`x`, `y`), from `start` to `end` degrees."""
    point_count = _MIN_ARC_POINT_COUNT + int(abs(end - start)) // _ARC_STEP_DEGREES
    angles = np.radians(np.linspace(start, end, point_count))
    return list(zip(x + radius * np.cos(angles), y + radius * np.sin(angles), strict=True))


def get_circle_point(x: float, y: float, radius: float, degrees: float) -> Point:
    angle = np.radians(degrees)
    return x + radius * np.cos(angle), y + radius * np.sin(angle)


class Canvas:
    """Each shape overwrites the pixels under it, without blending. Colors are premultiplied."""

    def __init__(self, width: float, height: float, pixels_per_unit: float = 128) -> None:
        self.width = width
        self.height = height
        self._pixels_per_unit = pixels_per_unit
        size = (
            round(width * pixels_per_unit) * _SUPERSAMPLING,
            round(height * pixels_per_unit) * _SUPERSAMPLING,
        )
        self._image = Image.new("RGBA", size)
        self._draw = ImageDraw.Draw(self._image)

    def draw_polygon(self, points: Iterable[Point], color: Color, alpha: float = 1.0) -> None:
        self._draw.polygon(self._to_image_points(points), to_bytes((*color, alpha)))

    def draw_circle(self, x: float, y: float, radius: float, color: Color, alpha: float = 1.0) -> None:
        self.draw_polygon(sample_arc(x, y, radius), color, alpha)

    def draw_rect(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        color: Color,
        alpha: float = 1.0,
        *,
        bevel: float = 0,
    ) -> None:
        """(`x`, `y`) is the center, and `bevel` the corner radius."""
        corners = self._to_image_points([(x - width / 2, y + height / 2), (x + width / 2, y - height / 2)])
        self._draw.rounded_rectangle(corners, self._to_samples(bevel), to_bytes((*color, alpha)))

    def draw_line(self, points: Iterable[Point], width: float, color: Color, alpha: float = 1.0) -> None:
        points = list(points)
        self._draw.line(
            self._to_image_points(points), to_bytes((*color, alpha)), round(self._to_samples(width))
        )
        for x, y in points:
            self.draw_circle(x, y, width / 2, color, alpha)

    def draw_text(self, x: float, y: float, text: str, size: float, color: Color) -> None:
        font = ImageFont.truetype(SPRITES / "fonts" / "Inter-SemiBold.otf", self._to_samples(size))
        (position,) = self._to_image_points([(x, y)])
        self._draw.text(position, text, to_bytes(color), font, anchor="mm")

    def draw_background(self, fill_color: Color, alpha: float, border_color: Color) -> None:
        """Fill the canvas with a translucent rounded rectangle that has an opaque border."""
        self.draw_rect(0, 0, self.width - 0.02, self.height - 0.02, border_color, bevel=0.05)
        self.draw_rect(0, 0, self.width - 0.055, self.height - 0.055, fill_color, alpha, bevel=0.035)

    def to_image(self, glow_strength: float = 0.5) -> SpriteImage:
        pixels = downsample_pixels(np.asarray(self._image, np.float32) / np.float32(255), _SUPERSAMPLING)
        rgb = pixels[..., :3]
        rgb += glow_strength * blur_pixels(rgb**2, _GLOW_SIGMA_UNITS * self._pixels_per_unit) * (1 - rgb)
        height, width, _ = pixels.shape
        return SpriteImage(pixels, (width / 2, height / 2), self._pixels_per_unit)

    def _to_samples(self, length: float) -> float:
        return length * self._pixels_per_unit * _SUPERSAMPLING

    def _to_image_points(self, points: Iterable[Point]) -> list[Point]:
        width, height = self._image.size
        samples_per_unit = self._to_samples(1)
        return [(width / 2 + x * samples_per_unit, height / 2 - y * samples_per_unit) for x, y in points]


def draw_dashed_ring(radius: float, color: Color, dash_count: int) -> SpriteImage:
    """Draw a ring of dashes and dots, with rotational symmetry of order `dash_count`."""
    canvas = Canvas(2 * radius + 0.12, 2 * radius + 0.12, pixels_per_unit=80)
    step = 360 / dash_count
    for angle in np.arange(dash_count) * step:
        canvas.draw_line(sample_arc(0, 0, radius, angle, angle + step * 0.6), 0.04, color, 0.5)
        canvas.draw_circle(*get_circle_point(0, 0, radius, angle + step * 0.8), 0.03, color, 0.5)
    return canvas.to_image()
