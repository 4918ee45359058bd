"""The review table, with a floating page and a magnifier."""

import numpy as np

from synapse2d.city.furniture import DESK_HEIGHT, FURNITURE
from tools.art.props.canvas import Canvas, draw_dashed_ring, sample_arc
from tools.art.props.materials import (
    COLORS,
    DARK,
    build_rim_lit_cylinder,
    lighten_color,
    make_casing_material,
    make_neon_material,
    scale_color,
)
from tools.art.props.sprite_baker import Plane, SpriteBaker, oscillate_layer, translate_layer
from tools.art.solids import Material, Solid, get_lengths, make_cylinder, make_torus, make_union, to_columns
from tools.art.sprite_image import SpriteImage

ROOM_COLOR = COLORS.rooms["review"]


def build_table() -> Solid:
    radius = FURNITURE["table"].width / 2
    lens = Material(emission=lambda points: to_columns(ROOM_COLOR) * (0.9 - get_lengths(points[:2]) * 1.3))
    top = build_rim_lit_cylinder(
        DESK_HEIGHT - 0.1,
        DESK_HEIGHT,
        radius,
        make_casing_material(ROOM_COLOR, 0.2),
        lighten_color(ROOM_COLOR, 0.15),
    )
    return make_union(
        build_rim_lit_cylinder(0, 0.08, 1.0, DARK, ROOM_COLOR),
        make_cylinder((0, 0, 0.33), 0.7, 0.6, make_casing_material(ROOM_COLOR)),
        top.apply_material(
            Material((0.09, 0.06, 0.2), gloss=0.5), lambda points: get_lengths(points[:2]) < 1.08
        ),
        make_torus((0, 0, DESK_HEIGHT), 1.08, 0.01, make_neon_material(ROOM_COLOR, 0.6)),
        make_cylinder((0, 0, DESK_HEIGHT), 0.5, 0.04, lens, bevel=0.015),
        make_torus((0, 0, DESK_HEIGHT + 0.02), 0.5, 0.02, make_neon_material(lighten_color(ROOM_COLOR, 0.4))),
    )


def _draw_page() -> SpriteImage:
    canvas = Canvas(0.62, 0.76)
    canvas.draw_background(scale_color(ROOM_COLOR, 0.36), 0.55, lighten_color(ROOM_COLOR, 0.4))
    for row, width in enumerate((0.2, 0.42, 0.34, 0.42, 0.26, 0.38)):
        canvas.draw_line(
            [(-0.21, 0.26 - row * 0.104), (width - 0.21, 0.26 - row * 0.104)],
            0.032,
            scale_color(lighten_color(ROOM_COLOR, 0.4), 0.8),
        )
    return canvas.to_image()


def _draw_magnifier() -> SpriteImage:
    canvas = Canvas(0.6, 0.6)
    canvas.draw_circle(0, 0, 0.13, scale_color(COLORS.cyan, 0.25), 0.25)
    canvas.draw_line(sample_arc(0, 0, 0.13), 0.03, COLORS.gold)
    canvas.draw_line([(0.1, -0.1), (0.24, -0.24)], 0.05, COLORS.gold)
    return canvas.to_image()


def add_sprites(baker: SpriteBaker) -> None:
    ring = baker.add_planar_layer(
        Plane((0, 0, DESK_HEIGHT), tilt_degrees=90),
        draw_dashed_ring(0.8, lighten_color(ROOM_COLOR, 0.2), 9),
        revolutions=2 / 9,
    )
    page, magnifier = (
        oscillate_layer(baker.add_billboard_layer(image), 1.35, 0.04)
        for image in (_draw_page(), _draw_magnifier())
    )
    orbiting_magnifier = translate_layer(
        magnifier, lambda phase: (*0.14 * np.array([np.cos(2 * np.pi * phase), np.sin(2 * np.pi * phase)]), 0)
    )
    baker.add_strips(
        "table",
        baker.add_symmetric_layer(build_table()),
        ring,
        page,
        orbiting_magnifier,
        frame_count=96,
        duration_seconds=4.0,
    )
