"""The speech bubble glyphs, each one unit wide."""

import numpy as np

from tools.art.packing import make_piece
from tools.art.props.canvas import Canvas, Point, get_circle_point, sample_arc
from tools.art.props.materials import COLORS, lighten_color
from tools.art.props.sprite_baker import SpriteBaker

TRANSPARENT = ((0.0, 0.0, 0.0), 0.0)


def _get_radial_polygon(radii: list[float]) -> list[Point]:
    return [
        get_circle_point(0, 0, radius, 90 + 360 * index / len(radii)) for index, radius in enumerate(radii)
    ]


def draw_book(canvas: Canvas) -> None:
    for side in (-1, 1):
        page = [(0.035, 0.24), (0.2, 0.33), (0.46, 0.33), (0.46, -0.27), (0.2, -0.27), (0.035, -0.36)]
        canvas.draw_polygon([(side * x, y) for x, y in page], lighten_color(COLORS.rooms["library"], 0.2))
        for y in (0.16, 0.02, -0.12):
            canvas.draw_line([(side * 0.16, y), (side * 0.36, y + 0.02)], 0.045, *TRANSPARENT)


def draw_gamepad(canvas: Canvas) -> None:
    canvas.draw_line(
        [(-0.33, -0.16), (-0.26, 0.12), (0.26, 0.12), (0.33, -0.16)], 0.3, COLORS.rooms["arcade"]
    )
    canvas.draw_rect(0, 0, 0.5, 0.26, COLORS.rooms["arcade"])
    canvas.draw_rect(-0.23, 0.06, 0.24, 0.075, *TRANSPARENT)
    canvas.draw_rect(-0.23, 0.06, 0.075, 0.24, *TRANSPARENT)
    canvas.draw_circle(0.17, 0.01, 0.055, *TRANSPARENT)
    canvas.draw_circle(0.29, 0.11, 0.055, *TRANSPARENT)


def draw_gear(canvas: Canvas) -> None:
    canvas.draw_polygon(
        _get_radial_polygon([0.47, 0.47, 0.33, 0.32, 0.33, 0.47] * 8), lighten_color(COLORS.cyan, 0.5)
    )
    canvas.draw_circle(0, 0, 0.15, *TRANSPARENT)


def draw_star(canvas: Canvas) -> None:
    points = [(x, y - 0.04) for x, y in _get_radial_polygon([0.45, 0.2] * 5)]
    canvas.draw_polygon(points, COLORS.gold)
    canvas.draw_line(points + points[:1], 0.07, COLORS.gold)


def draw_heart(canvas: Canvas) -> None:
    canvas.draw_polygon(
        [*sample_arc(0.2, 0.15, 0.25, -42, 143), *sample_arc(-0.2, 0.15, 0.25, 37, 222), (0, -0.42)],
        COLORS.red,
    )


def draw_question(canvas: Canvas) -> None:
    canvas.draw_line([*sample_arc(0, 0.2, 0.2, 170, -50), (0.02, -0.04), (0, -0.12)], 0.14, COLORS.cyan)
    canvas.draw_circle(0, -0.37, 0.09, COLORS.cyan)


def draw_bang(canvas: Canvas) -> None:
    canvas.draw_polygon(
        [*sample_arc(0, 0.35, 0.115, 0, 180), *sample_arc(0, -0.1, 0.06, 180, 360)], COLORS.white
    )
    canvas.draw_circle(0, -0.36, 0.1, COLORS.white)


def draw_note(canvas: Canvas) -> None:
    color = COLORS.rooms["classroom"]
    canvas.draw_line([(-0.14, -0.28), (-0.14, 0.3), (0.34, 0.41), (0.34, -0.18)], 0.08, color)
    canvas.draw_line([(-0.13, 0.23), (0.33, 0.34)], 0.1, color)
    canvas.draw_circle(-0.25, -0.29, 0.15, color)
    canvas.draw_circle(0.23, -0.19, 0.15, color)


def draw_zzz(canvas: Canvas) -> None:
    corners = np.array([(-1, 1), (1, 1), (-1, -1), (1, -1)])
    for center, size in (((-0.23, -0.2), 0.18), ((0.26, 0.24), 0.14)):
        canvas.draw_line(
            map(tuple, corners * size + center), size * 0.55, lighten_color(COLORS.rooms["rest"], 0.4)
        )


_GLYPHS = frozendict(
    {
        "book": draw_book,
        "gamepad": draw_gamepad,
        "gear": draw_gear,
        "star": draw_star,
        "heart": draw_heart,
        "question": draw_question,
        "bang": draw_bang,
        "note": draw_note,
        "zzz": draw_zzz,
    }
)


def add_sprites(baker: SpriteBaker) -> None:
    for name, draw_glyph in _GLYPHS.items():
        canvas = Canvas(1, 1, 80)
        draw_glyph(canvas)
        region = baker.builder.add_image(canvas.to_image(glow_strength=0))
        baker.builder.add_strip(f"glyph.{name}", [[make_piece(region)]])
