"""The looping animations on the cabinet screens. Each function draws the frame at a phase in 0..1."""

import numpy as np

from synapse2d.core.color import unpack_rgb
from tools.art.props.canvas import Canvas, sample_arc
from tools.art.props.materials import COLORS, scale_color

PINK = COLORS.rooms["arcade"]
GREEN = COLORS.rooms["classroom"]
_BUG_BITMAP = ("#.....#", ".#####.", "##.#.##", ".#####.", "#.#.#.#")


def _sample_triangle_wave(phase: float) -> float:
    """Return a value that goes from -1 to 1 and back in each cycle."""
    return 1 - 4 * abs(phase % 1 - 0.5)


def draw_bugs(canvas: Canvas, phase: float) -> None:
    canvas.draw_rect(0, 0, canvas.width, canvas.height, unpack_rgb(0x1E0B3C))
    cells = [(x - 3, 2 - y) for y, row in enumerate(_BUG_BITMAP) for x, cell in enumerate(row) if cell == "#"]
    for height, color, sign in ((0.2, PINK, 1), (0.04, GREEN, -1)):
        for column_x in (-0.22, 0, 0.22):
            for x, y in cells:
                canvas.draw_rect(
                    column_x + 0.08 * sign * _sample_triangle_wave(phase) + x * 0.021,
                    height + y * 0.021,
                    0.021,
                    0.021,
                    color,
                )
    ship_x = 0.24 * np.sin(2 * np.pi * phase)
    canvas.draw_polygon(
        [(ship_x - 0.07, -0.28), (ship_x, -0.17), (ship_x + 0.07, -0.28), (ship_x, -0.25)], COLORS.cyan
    )
    shot_progress = phase * 3 % 1
    canvas.draw_rect(
        0.24 * np.sin(2 * np.pi * (phase - shot_progress / 3)),
        -0.14 + 0.3 * shot_progress,
        0.018,
        0.06,
        COLORS.white,
    )


def draw_drift(canvas: Canvas, phase: float) -> None:
    canvas.draw_rect(0, 0, canvas.width, canvas.height, unpack_rgb(0x43125E))
    canvas.draw_circle(0, 0.08, 0.18, COLORS.gold)
    for band in range(3):
        canvas.draw_rect(0, 0.03 + band * 0.045, 0.4, 0.02 - band * 0.005, unpack_rgb(0xC8368F))
    canvas.draw_rect(0, -canvas.height / 4, canvas.width, canvas.height / 2, unpack_rgb(0x12082E))
    for lane in range(-4, 5):
        canvas.draw_line([(lane * 0.05, 0), (lane * 0.26, -0.34)], 0.01, PINK)
    for row in range(4):
        canvas.draw_rect(0, -0.34 * ((row + phase * 3 % 1) / 4) ** 2, canvas.width, 0.011, PINK)
    car_x = 0.17 * np.sin(2 * np.pi * phase)
    canvas.draw_rect(car_x, -0.18, 0.11, 0.06, COLORS.white, bevel=0.02)
    canvas.draw_rect(car_x, -0.23, 0.19, 0.07, COLORS.cyan, bevel=0.02)
    for side in (-1, 1):
        canvas.draw_rect(car_x + side * 0.06, -0.228, 0.04, 0.022, COLORS.red)


def draw_rally(canvas: Canvas, phase: float) -> None:
    canvas.draw_rect(0, 0, canvas.width, canvas.height, unpack_rgb(0x07253F))
    canvas.draw_line(sample_arc(0, 0, 0.11), 0.012, scale_color(COLORS.cyan, 0.5))
    canvas.draw_rect(0, 0, 0.012, canvas.height, scale_color(COLORS.cyan, 0.5))
    for side, color in ((-1, PINK), (1, COLORS.cyan)):
        canvas.draw_rect(
            side * 0.34, -side * 0.16 * np.cos(2 * np.pi * phase), 0.04, 0.18, color, bevel=0.015
        )
        canvas.draw_text(side * 0.12, 0.22, "7" if side < 0 else "5", 0.13, color)
    for lag in (3, 2, 1, 0):
        trail_phase = phase - lag * 0.022
        height = 0.16 * np.cos(2 * np.pi * trail_phase) + 0.12 * np.sin(4 * np.pi * trail_phase)
        canvas.draw_circle(
            0.29 * _sample_triangle_wave(trail_phase),
            height,
            0.033 - lag * 0.005,
            scale_color(COLORS.gold, 1 - lag * 0.24),
        )


# By title: the draw function and the marquee color.
GAMES = frozendict(BUGS=(draw_bugs, GREEN), DRIFT=(draw_drift, COLORS.gold), RALLY=(draw_rally, COLORS.cyan))
