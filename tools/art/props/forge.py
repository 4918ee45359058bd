"""The terminals and the forge core."""

from dataclasses import replace

import numpy as np

from synapse2d.city.furniture import COUNTER_HEIGHT, FURNITURE
from synapse2d.core.color import unpack_rgb
from tools.art.props.canvas import Canvas, draw_dashed_ring
from tools.art.props.materials import (
    COLORS,
    DARK,
    STEEL,
    build_edge_lit_box,
    build_rim_lit_cylinder,
    lighten_color,
    make_casing_material,
    make_neon_material,
    repeat_radially,
    scale_color,
)
from tools.art.props.sprite_baker import Plane, SpriteBaker, oscillate_layer
from tools.art.solids import (
    ALBEDO,
    EMISSION,
    SURFACE_ROW_COUNT,
    Array,
    Material,
    Solid,
    make_box,
    make_capsule,
    make_cylinder,
    make_ellipsoid,
    make_sphere,
    make_union,
    to_columns,
)
from tools.art.sprite_image import SpriteImage

ROOM_COLOR = COLORS.rooms["forge"]
EMBER = unpack_rgb(0xFF8A2B)
SCREEN = Plane((-0.3, 0, 1.3), tilt_degrees=8)
SCREEN_SIZE = (1.12, 0.7)
INDENTS = (0, 1, 1, 2, 3, 2, 1, 0, 1, 2, 2, 1)  # of the lines of code, which scroll in a loop
CRYSTAL_FRAME_COUNT = 10
IDLE_EMISSION_FACTOR, IDLE_ALBEDO_FACTOR = 0.16, 1.25


def build_terminal() -> Solid:
    spec = FURNITURE["terminal"]
    length, width = spec.length, spec.width
    keys = make_box((0.12, 0, 0.008), (0.24, 0.72, 0.016), DARK).apply_material(
        make_neon_material(ROOM_COLOR, 0.75),
        lambda points: (points[0] / 0.08 % 1 > 0.3) & (points[1] / 0.08 % 1 > 0.3),
    )
    top = make_union(
        build_edge_lit_box(
            (0, 0, -0.04),
            (length - 0.06, width - 0.06, 0.08),
            make_casing_material(ROOM_COLOR, 0.06),
            ROOM_COLOR,
        ),
        keys,
    )
    return make_union(
        build_edge_lit_box((-0.06, 0, 0.03), (0.54, 0.76, 0.06), DARK, scale_color(ROOM_COLOR, 0.45)),
        build_edge_lit_box(
            (-0.12, 0, 0.42),
            (0.26, 0.46, 0.76),
            make_casing_material(ROOM_COLOR, 0.06),
            scale_color(ROOM_COLOR, 0.45),
            lit_axis=1,
        ),
        *(
            make_box((-0.12, 0, z), (0.275, 0.24, 0.025), make_neon_material(EMBER))
            for z in (0.26, 0.36, 0.46)
        ),
        top.rotate(y=8).translate(z=COUNTER_HEIGHT),
        make_capsule((-0.22, -0.42, 0.91), (-0.22, 0.42, 0.91), 0.028, STEEL),
        make_capsule(
            (-0.22, -0.36, 0.935),
            (-0.22, 0.36, 0.935),
            0.014,
            make_neon_material(lighten_color(ROOM_COLOR), 1),
        ),
    )


def draw_code_screen(first_line: int) -> SpriteImage:
    canvas = Canvas(*SCREEN_SIZE, 104)
    canvas.draw_background((0.17, 0.1, 0.02), 0.72, ROOM_COLOR)
    canvas.draw_rect(0, 0.235, 1.06, 0.01, scale_color(ROOM_COLOR, 0.6))
    for index, color in enumerate((EMBER, ROOM_COLOR, COLORS.white)):
        canvas.draw_circle(-0.47 + 0.06 * index, 0.282, 0.018, color)
    for row in range(7):
        line_index = (first_line + row) % len(INDENTS)
        rng = np.random.default_rng(line_index)
        x, y = -0.42 + 0.07 * INDENTS[line_index], 0.18 - row * 0.074
        canvas.draw_rect(-0.485, y, 0.025, 0.022, scale_color(ROOM_COLOR, 0.45))
        for _ in range(rng.integers(2, 5)):
            word_width = rng.uniform(0.06, 0.19)
            color = (ROOM_COLOR, lighten_color(ROOM_COLOR, 0.8), EMBER, ROOM_COLOR, COLORS.cyan)[
                rng.integers(5)
            ]
            canvas.draw_rect(x + word_width / 2, y, word_width, 0.032, color, bevel=0.012)
            x += word_width + 0.03
    return canvas.to_image()


def build_pedestal() -> Solid:
    radius = FURNITURE["core"].width / 2
    claw = make_union(
        make_capsule((0.72, 0, 0.2), (0.76, 0, 0.72), 0.09, STEEL, end_radius=0.065),
        make_capsule((0.76, 0, 0.72), (0.56, 0, 1.15), 0.065, STEEL, end_radius=0.03),
        make_sphere((0.55, 0, 1.17), 0.055, make_neon_material(lighten_color(ROOM_COLOR), 1)),
    )
    return make_union(
        build_rim_lit_cylinder(0, 0.2, radius, make_casing_material(ROOM_COLOR, 0.05), ROOM_COLOR),
        build_rim_lit_cylinder(0.2, 0.55, 0.58, make_casing_material(ROOM_COLOR, 0.1), ROOM_COLOR),
        repeat_radially(
            make_box((0.565, 0, 0.36), (0.04, 0.07, 0.17), make_neon_material(EMBER), bevel=0.015), 16
        ),
        make_cylinder((0, 0, 0.55), 0.44, 0.03, make_neon_material(EMBER, 0.7)),
        make_ellipsoid(
            (0, 0, 0.56), (0.26, 0.26, 0.07), make_neon_material(lighten_color(ROOM_COLOR, 0.7), 1)
        ),
        repeat_radially(claw, 4, 45),
    )


def build_crystal() -> Solid:
    """Build a hexagonal bipyramid."""
    radius = 0.42
    height = 0.95
    angles = np.radians(np.arange(3) * 60)
    face_normals = np.array([np.cos(angles), np.sin(angles)], np.float32).T

    def get_emission(points: Array) -> Array:
        _, second_largest, largest = np.sort(np.abs(face_normals @ points[:2]), 0)
        is_edge = (largest - second_largest < 0.016) | (np.abs(points[2]) < 0.016)
        heat = 1 - np.abs(points[2]) / height
        return np.where(
            is_edge, to_columns(lighten_color(ROOM_COLOR, 0.7)), to_columns(EMBER) * (0.25 + 0.25 * heat**2)
        )

    def get_distance(points: Array) -> Array:
        return (np.abs(face_normals @ points[:2]).max(0) + np.abs(points[2]) * radius / height - radius) * 0.9

    return replace(
        make_box(
            (0, 0, 0), (1, 1, 2 * height), Material(scale_color(ROOM_COLOR, 0.42), get_emission, gloss=0.6)
        ),
        distance=get_distance,
    )


def dim_emission(model: Solid) -> Solid:
    """Return `model` with its emissive surfaces nearly dark."""
    factors = np.ones((SURFACE_ROW_COUNT, 1), np.float32)
    factors[ALBEDO], factors[EMISSION] = IDLE_ALBEDO_FACTOR, IDLE_EMISSION_FACTOR

    def dim_part(part: Solid) -> Solid:
        return replace(part, surface=lambda points: part.surface(points) * factors)

    return make_union(*map(dim_part, model.parts))


def draw_blank_screen() -> SpriteImage:
    canvas = Canvas(*SCREEN_SIZE, 104)
    canvas.draw_background((0.02, 0.025, 0.045), 0.6, (0.2, 0.19, 0.24))
    return canvas.to_image(0)


def add_sprites(baker: SpriteBaker) -> None:
    screen = baker.add_planar_layer(SCREEN, *map(draw_code_screen, range(len(INDENTS))))
    layers = baker.add_directional_layer(build_terminal()), screen
    baker.add_strips("terminal", *layers, frame_count=len(INDENTS), duration_seconds=4.0, avoid_edge_on=True)
    layers = (
        baker.add_directional_layer(dim_emission(build_terminal()), pixels_per_unit=96),
        baker.add_planar_layer(SCREEN, draw_blank_screen()),
    )
    baker.add_strips("terminal.off", *layers, avoid_edge_on=True)
    resting_crystal = build_crystal().rotate(z=12).translate(z=1.55)
    baker.add_strips(
        "core.off", baker.add_symmetric_layer(dim_emission(make_union(build_pedestal(), resting_crystal)))
    )
    crystal_frames = [
        build_crystal().rotate(z=60 * frame_index / CRYSTAL_FRAME_COUNT)
        for frame_index in range(CRYSTAL_FRAME_COUNT)
    ]
    gem = oscillate_layer(
        baker.add_symmetric_layer(*crystal_frames, pixels_per_unit=96, cycle_count=4),
        FURNITURE["core"].height - 1.1,
        0.08,
    )
    ring = baker.add_planar_layer(
        Plane((0, 0, 1.42), tilt_degrees=90), draw_dashed_ring(0.62, ROOM_COLOR, 5), revolutions=-2 / 5
    )
    baker.add_strips(
        "core",
        baker.add_symmetric_layer(build_pedestal()),
        ring,
        gem,
        frame_count=8 * CRYSTAL_FRAME_COUNT,
        duration_seconds=3.2,
    )
