"""Bookshelves, armchairs and lamps."""

import numpy as np

from synapse2d.city.furniture import FURNITURE, SEAT_HEIGHT
from synapse2d.core.color import Color, unpack_rgb
from tools.art.props.materials import (
    COLORS,
    DARK,
    build_edge_lit_box,
    build_rim_lit_cylinder,
    lighten_color,
    make_cloth_material,
    make_neon_material,
    scale_color,
)
from tools.art.props.sprite_baker import SpriteBaker, make_two_sided
from tools.art.solids import (
    Material,
    Solid,
    make_box,
    make_capsule,
    make_cylinder,
    make_sphere,
    make_torus,
    make_union,
)

ROOM_COLOR = COLORS.rooms["library"]
WOOD = Material((0.27, 0.16, 0.13), gloss=0.15)
BRASS = Material((0.72, 0.47, 0.24), gloss=0.6)
COVER_COLORS = [
    unpack_rgb(code) for code in (0xFF9F5A, 0xFFD9A0, 0xE8604C, 0x3FC1C9, 0xFFC857, 0x8F7BE8, 0xC9714A)
]


def _build_book(width: float, height: float, color: Color) -> Solid:
    """The base is at the origin, and the spine faces +x."""
    cover = Material(scale_color(color, 0.55), scale_color(color, 0.14), gloss=0.05)
    book = make_box((0, 0, height / 2), (0.34, width - 0.012, height), cover, bevel=0.015)
    return book.apply_material(
        make_neon_material(lighten_color(color, 0.5), 0.62),
        lambda points: (np.abs(points[2] - height * 0.74) < 0.016) & (points[0] > 0.15),
    )


def _build_book_row(rng: np.random.Generator, row_width: float, ornament: Solid) -> Solid:
    solids = []
    y = -row_width / 2
    ornament_y = rng.uniform(-0.35, 0.2) * row_width
    while y < row_width / 2 - 0.13:
        width = rng.uniform(0.08, 0.14)
        height = rng.uniform(0.3, 0.44)
        book = _build_book(width, height, COVER_COLORS[rng.integers(len(COVER_COLORS))])
        if y > ornament_y:
            solids += [book.rotate(x=17).translate(y=y + 0.16), ornament.translate(y=y + 0.42)]
            y, ornament_y = y + 0.62, row_width
        else:
            solids.append(book.translate(rng.uniform(-0.03, 0.01), y + width / 2))
            y += width
    return make_union(*solids)


def build_shelf() -> Solid:
    spec = FURNITURE["shelf"]
    length, width, height = spec.length, spec.width, spec.height
    rng = np.random.default_rng(4)
    spacing = (height - 0.24) / 4
    globe = make_union(
        make_sphere((0, 0, 0.2), 0.12, make_neon_material(unpack_rgb(0x5FD8F0), 0.7)),
        make_cylinder((0, 0, 0.03), 0.08, 0.06, BRASS),
    )
    pile = make_union(
        *(
            _build_book(0.08, 0.32, COVER_COLORS[index]).rotate(x=90).translate(0, 0.16, 0.04 + 0.075 * index)
            for index in range(3)
        )
    )
    parts = [
        make_box((-length / 2 + 0.07, 0, height / 2), (0.06, width - 0.1, height - 0.04), WOOD),
        build_edge_lit_box(
            (0, width / 2 - 0.05, height / 2), (length - 0.06, 0.1, height), WOOD, ROOM_COLOR, lit_axis=1
        ).add_mirror_copy(),
        build_edge_lit_box((0, 0, height - 0.05), (length - 0.06, width, 0.1), WOOD, ROOM_COLOR),
        make_box((0, 0, 0.06), (length - 0.12, width - 0.1, 0.12), DARK),
    ]
    for level in range(4):
        shelf_z = 0.16 + level * spacing
        board = make_box((0, 0, shelf_z - 0.025), (length - 0.08, width - 0.1, 0.05), WOOD, bevel=0.01)
        parts.append(
            board.apply_material(
                make_neon_material(ROOM_COLOR, 0.5), lambda points: points[0] > length / 2 - 0.055
            )
        )
        parts.append(_build_book_row(rng, width - 0.24, (pile, globe)[level % 2]).translate(0.07, 0, shelf_z))
    return make_union(*parts)


def build_armchair() -> tuple[dict[int, Solid], Solid]:
    """Return the backrest and the armrests, keyed by direction from the center, and the seat."""
    leather = make_cloth_material(unpack_rgb(0xE0603F), 0.78)
    cushion = make_cloth_material(unpack_rgb(0xFFCF9A), 0.66)
    arm = make_union(
        make_box((-0.02, 0.45, 0.33), (0.8, 0.17, 0.46), leather, bevel=0.08),
        make_capsule((-0.3, 0.45, 0.54), (0.3, 0.45, 0.54), 0.1, leather),
        make_capsule((-0.3, 0.525, 0.6), (0.3, 0.525, 0.6), 0.014, make_neon_material(ROOM_COLOR)),
    )
    back = make_union(
        make_box((-0.38, 0, 0.55), (0.2, 0.92, 0.9), leather, bevel=0.1),
        make_box((-0.29, 0, 0.68), (0.14, 0.66, 0.52), cushion, bevel=0.07),
        make_capsule((-0.41, -0.34, 0.995), (-0.41, 0.34, 0.995), 0.016, make_neon_material(ROOM_COLOR)),
        *(
            make_capsule((-0.478, y, 0.25), (-0.478, y, 0.85), 0.008, make_neon_material(ROOM_COLOR, 0.4))
            for y in (-0.2, 0, 0.2)
        ),
    ).rotate(y=-7, pivot=(-0.38, 0, 0.2))
    seat = make_union(
        make_box((-0.04, 0, 0.18), (0.68, 0.8, 0.16), leather, bevel=0.04),
        make_box((-0.02, 0, SEAT_HEIGHT - 0.13), (0.64, 0.7, 0.16), cushion, bevel=0.07),
        *(
            make_capsule(
                (x, 0.42, 0.12), (x * 1.1, 0.45, 0.02), 0.04, BRASS, end_radius=0.025
            ).add_mirror_copy()
            for x in (-0.34, 0.28)
        ),
    )
    return {4: back, 2: arm, 6: arm.scale(1, -1, 1)}, seat


def build_lamp() -> Solid:
    top = FURNITURE["lamp"].height
    paper = Material(
        (0.2, 0.13, 0.06),
        lambda points: np.outer(lighten_color(ROOM_COLOR, 0.2), 0.85 - 1.5 * np.abs(points[2] - top + 0.3)),
    )
    return make_union(
        build_rim_lit_cylinder(0, 0.07, 0.23, WOOD, ROOM_COLOR),
        make_capsule((0, 0, 0.05), (0, 0, top - 0.4), 0.04, BRASS, end_radius=0.02),
        make_sphere((0, 0, 0.8), 0.06, BRASS),
        make_sphere((0, 0, top - 0.28), 0.25, paper),
        make_torus((0, 0, top - 0.28), 0.3, 0.014, BRASS).rotate(y=16, pivot=(0, 0, top - 0.28)),
        make_cylinder((0, 0, top - 0.03), 0.08, 0.05, BRASS, bevel=0.02),
    )


def add_sprites(baker: SpriteBaker) -> None:
    baker.add_strips("shelf", make_two_sided(baker.add_directional_layer(build_shelf())), avoid_edge_on=True)
    sides, seat = build_armchair()
    baker.add_strips("armchair", baker.add_directional_layer(make_union(seat, *sides.values())))
    baker.add_strips("armchair.front", baker.add_foreground_layer(sides, seat))
    baker.add_strips("lamp", baker.add_symmetric_layer(build_lamp()))
