"""Desks, stools, the lectern and the board."""

from itertools import chain, pairwise, product

import numpy as np

from synapse2d.city.furniture import DESK_HEIGHT, FURNITURE, SEAT_HEIGHT
from synapse2d.core.color import unpack_rgb
from tools.art.props.canvas import Canvas, Point
from tools.art.props.materials import (
    COLORS,
    DARK,
    STEEL,
    build_edge_lit_box,
    build_rim_lit_cylinder,
    lighten_color,
    make_casing_material,
    make_cloth_material,
    make_neon_material,
    scale_color,
)
from tools.art.props.sprite_baker import (
    Layer,
    Plane,
    SpriteBaker,
    get_variant_name,
    make_two_sided,
    translate_layer,
)
from tools.art.solids import Solid, make_box, make_capsule, make_cylinder, make_sphere, make_torus, make_union

ROOM_COLOR = COLORS.rooms["classroom"]
BOARD = Plane((0, 0, 1.65))
BOARD_SIZE = (3.3, 1.7)


def _build_open_book(width: float) -> Solid:
    page = make_box(
        (0, width / 4, 0.012),
        (width * 0.62, width / 2 - 0.012, 0.02),
        make_neon_material(lighten_color(ROOM_COLOR, 0.45), 0.52),
    )
    ruled_page = page.apply_material(
        make_neon_material(ROOM_COLOR, 0.25),
        lambda points: ((points[0] * 16 + 0.2) % 1 < 0.3) & (np.abs(points[1] - width / 4) < width * 0.18),
    )
    return ruled_page.rotate(x=7).add_mirror_copy()


def build_desk() -> Solid:
    spec = FURNITURE["desk"]
    length, width = spec.length, spec.width
    return make_union(
        build_edge_lit_box(
            (0, 0, DESK_HEIGHT - 0.03),
            (length, width, 0.06),
            make_casing_material(ROOM_COLOR, 0.24),
            scale_color(ROOM_COLOR, 0.8),
            bevel=0.02,
        ),
        make_box(
            (-0.2, 0, 0.5), (0.03, width - 0.2, 0.26), make_casing_material(ROOM_COLOR, 0.05), bevel=0.01
        ),
        make_capsule((-0.17, 0.39, DESK_HEIGHT - 0.06), (-0.1, 0.39, 0.03), 0.03, STEEL).add_mirror_copy(),
        make_capsule((-0.23, 0.39, 0.028), (0.2, 0.39, 0.028), 0.028, STEEL).add_mirror_copy(),
        _build_open_book(0.46).translate(0.03, 0, DESK_HEIGHT),
    )


def build_stool() -> Solid:
    """The color is neutral, because several rooms have stools."""
    color = unpack_rgb(0xA8C8FF)
    return make_union(
        make_cylinder((0, 0, 0.02), 0.21, 0.04, STEEL, bevel=0.018),
        make_cylinder((0, 0, 0.16), 0.04, 0.28, STEEL),
        make_cylinder((0, 0, SEAT_HEIGHT - 0.1), 0.27, 0.1, make_cloth_material(color, 0.34), bevel=0.048),
        make_torus((0, 0, SEAT_HEIGHT - 0.125), 0.268, 0.013, make_neon_material(color, 0.7)),
    )


def build_lectern() -> Solid:
    spec = FURNITURE["lectern"]
    length, width, height = spec.length, spec.width, spec.height
    top = make_union(
        build_edge_lit_box(
            (0, 0, -0.03), (length, width, 0.06), make_casing_material(ROOM_COLOR, 0.24), ROOM_COLOR
        ),
        _build_open_book(0.56),
    )
    return make_union(
        build_edge_lit_box((0, 0, 0.035), (length, width - 0.1, 0.07), DARK, scale_color(ROOM_COLOR, 0.6)),
        build_edge_lit_box(
            (-0.05, 0, height / 2 - 0.04),
            (0.26, 0.5, height - 0.14),
            make_casing_material(ROOM_COLOR),
            scale_color(ROOM_COLOR, 0.6),
            lit_axis=1,
        ),
        make_torus((0, 0, 0), 0.11, 0.014, make_neon_material(ROOM_COLOR))
        .rotate(y=90)
        .translate(-0.18, 0, 0.55),
        make_sphere((-0.17, 0, 0.55), 0.045, make_neon_material(lighten_color(ROOM_COLOR))),
        top.rotate(y=16).translate(z=height - 0.07),
    )


def _build_board_post() -> Solid:
    height = FURNITURE["board"].height
    return make_union(
        build_rim_lit_cylinder(0, 0.08, 0.16, DARK, ROOM_COLOR),
        make_capsule((0, 0, 0.05), (0, 0, height - 0.1), 0.045, STEEL),
        *(
            make_cylinder((0, 0, z), 0.06, 0.1, make_neon_material(ROOM_COLOR), bevel=0.02)
            for z in (0.95, height - 0.25)
        ),
        make_sphere((0, 0, height - 0.06), 0.07, make_neon_material(lighten_color(ROOM_COLOR))),
    )


def _draw_network_diagram(canvas: Canvas) -> list[Point]:
    layers = [[(-1.3 + 0.5 * index, 0.3 * (row - (node_count - 1) / 2) - 0.12) for row in range(node_count)]
              for index, node_count in enumerate((3, 4, 4, 2))]  # fmt: skip
    for source_layer, target_layer in pairwise(layers):
        for endpoints in product(source_layer, target_layer):
            canvas.draw_line(endpoints, 0.014, scale_color(ROOM_COLOR, 0.5))
    for x, y in chain(*layers):
        canvas.draw_circle(x, y, 0.075, lighten_color(ROOM_COLOR, 0.3))
        canvas.draw_circle(x, y, 0.045, scale_color(ROOM_COLOR, 0.2))
    canvas.draw_text(0.95, 0.2, "y = f(Wx + b)", 0.17, COLORS.white)
    for row, width in enumerate((0.95, 0.7, 0.85, 0.5)):
        canvas.draw_line(
            [(0.48, -0.1 - 0.15 * row), (0.48 + width, -0.1 - 0.15 * row)],
            0.035,
            scale_color(ROOM_COLOR, 0.6),
        )
    forward_path, backward_path = (
        [layer[row] for layer, row in zip(layers, rows, strict=True)] for rows in ((0, 2, 1, 1), (2, 3, 0, 1))
    )
    return forward_path + backward_path[::-1][1:] + [layers[1][1], forward_path[0]]


def _draw_descent_chart(canvas: Canvas) -> list[Point]:
    x = np.linspace(-1.3, 0.5, 40)
    curve: list[Point] = list(zip(x, -0.5 + 0.55 * (x + 0.25) ** 2 + 0.07 * np.sin(x * 7), strict=True))
    canvas.draw_line([(-1.42, 0.38), (-1.42, -0.66), (0.6, -0.66)], 0.02, scale_color(ROOM_COLOR, 0.6))
    canvas.draw_line(curve, 0.035, lighten_color(ROOM_COLOR, 0.3))
    for index, height in enumerate((0.9, 0.58, 0.36, 0.22, 0.15)):
        canvas.draw_rect(
            0.85 + 0.14 * index, -0.66 + height / 2, 0.09, height, scale_color(ROOM_COLOR, 0.5 + 0.1 * index)
        )
    return curve + curve[::-1]


def _add_board_layers(
    baker: SpriteBaker, title: str, canvas: Canvas, route: list[Point], dot: Layer
) -> tuple[Layer, Layer]:
    """Return the diagram layer, and a layer that moves `dot` along `route`."""
    canvas.draw_text(0, 0.62, title, 0.2, lighten_color(ROOM_COLOR))
    phases, (route_x, route_y) = np.linspace(0, 1, len(route)), np.array(route).T
    return baker.add_planar_layer(BOARD, canvas.to_image()), translate_layer(
        dot,
        lambda phase: (
            0,
            np.interp(phase, phases, route_x),
            BOARD.center[2] + np.interp(phase, phases, route_y),
        ),
    )


def add_sprites(baker: SpriteBaker) -> None:
    baker.add_strips("desk", baker.add_directional_layer(build_desk()))
    baker.add_strips("stool", baker.add_symmetric_layer(build_stool()))
    baker.add_strips("lectern", baker.add_directional_layer(build_lectern()))
    post = baker.add_symmetric_layer(_build_board_post())
    dot = baker.add_symmetric_layer(make_sphere((0, 0, 0), 0.06, make_neon_material(COLORS.gold, 1)))
    post_offset = BOARD_SIZE[0] / 2 + 0.04
    posts = (
        translate_layer(post, lambda _: (0, -post_offset, 0)),
        translate_layer(post, lambda _: (0, post_offset, 0)),
    )
    for index, (title, draw_diagram) in enumerate(
        {"How we think": _draw_network_diagram, "How we learn": _draw_descent_chart}.items()
    ):
        canvas = Canvas(*BOARD_SIZE, 104)
        canvas.draw_background((0.015, 0.1, 0.085), 0.88, ROOM_COLOR)
        layers = *_add_board_layers(baker, title, canvas, draw_diagram(canvas), dot), *posts
        baker.add_strips(
            get_variant_name("board", index),
            *map(make_two_sided, layers),
            frame_count=96,
            duration_seconds=4.0,
            avoid_edge_on=True,
        )
