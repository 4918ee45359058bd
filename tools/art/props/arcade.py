"""Cabinets and virtual-reality pads."""

import numpy as np

from synapse2d.city.furniture import COUNTER_HEIGHT, FURNITURE
from synapse2d.core.color import mix_colors
from tools.art.props.arcade_games import GAMES
from tools.art.props.canvas import Canvas, draw_dashed_ring, get_circle_point, sample_arc
from tools.art.props.materials import (
    COLORS,
    DARK,
    STEEL,
    build_edge_lit_box,
    lighten_color,
    make_casing_material,
    make_neon_material,
    scale_color,
)
from tools.art.props.sprite_baker import Plane, SpriteBaker, get_variant_name
from tools.art.solids import Array, Material, Solid, make_box, make_capsule, make_sphere, make_union

ROOM_COLOR = COLORS.rooms["arcade"]
SCREEN = Plane((0.115, 0, 1.42), tilt_degrees=12)
SCREEN_SIZE = (0.82, 0.66)
MARQUEE = Plane((0.275, 0, 2.09))
MARQUEE_SIZE = (0.88, 0.3)
SCREEN_FRAME_COUNT = 18
# The cabinet's side profile, as (x, z), counterclockwise.
_PROFILE = np.array(
    [(-0.45, 0), (0.28, 0), (0.28, 0.62), (0.45, 0.76), (0.45, 0.85), (0.23, 0.97), (0.06, 1.82), (0.29, 1.9),
     (0.29, 2.3), (-0.2, 2.3), (-0.45, 2.02)], np.float32,
)  # fmt: skip


def _get_profile_distance(points: Array) -> Array:
    x = points[0]
    z = points[2]
    min_squared_distance = np.full_like(x, np.inf)
    is_inside = np.zeros(len(x), bool)
    for (ax, az), (bx, bz) in zip(_PROFILE, np.roll(_PROFILE, -1, 0), strict=True):
        ex = bx - ax
        ez = bz - az
        px = x - ax
        pz = z - az
        progress = np.clip((px * ex + pz * ez) / (ex * ex + ez * ez), 0, 1)
        min_squared_distance = np.minimum(
            min_squared_distance, (px - ex * progress) ** 2 + (pz - ez * progress) ** 2
        )
        is_inside ^= ((z >= az) != (z >= bz)) & ((ex * pz > ez * px) == (ez > 0))
    return np.where(is_inside, -1, 1).astype(np.float32) * np.sqrt(min_squared_distance)


def _extrude_profile(y: float, width: float, inset: float, material: Material) -> Solid:
    bounds = make_box((0, y, 1.15), (0.9, width, 2.3), material)
    return Solid(
        lambda points: np.maximum(_get_profile_distance(points) + inset, np.abs(points[1] - y) - width / 2),
        bounds.min_corner,
        bounds.max_corner,
        material,
    )


def build_cabinet() -> Solid:
    width = FURNITURE["cabinet"].width
    side = _extrude_profile(width / 2 - 0.05, 0.06, 0, Material((0.27, 0.12, 0.38)))
    for height, color in (
        (0.55, ROOM_COLOR),
        (0.72, mix_colors(ROOM_COLOR, COLORS.gold, 0.6)),
        (0.89, COLORS.cyan),
    ):
        side = side.apply_material(
            make_neon_material(color, 0.55),
            make_box((0, 0, 0), (3, 3, 0.075)).rotate(y=42).translate(z=height - 0.1),
        )
    side = side.apply_material(
        make_neon_material(ROOM_COLOR), lambda points: _get_profile_distance(points) > -0.016
    )
    deck_height = COUNTER_HEIGHT + 0.04
    return make_union(
        _extrude_profile(0, width - 0.1, 0.025, make_casing_material(ROOM_COLOR, 0.06)),
        side.add_mirror_copy(),
        make_capsule((0.32, -0.24, deck_height), (0.34, -0.24, deck_height + 0.12), 0.014, STEEL),
        make_sphere(
            (0.34, -0.24, deck_height + 0.14),
            0.048,
            Material(COLORS.red, scale_color(COLORS.red, 0.4), gloss=0.8),
        ),
        *(
            make_sphere((0.33, y, deck_height - 0.012), 0.045, make_neon_material(color))
            for y, color in ((0.04, COLORS.cyan), (0.17, COLORS.gold), (0.3, ROOM_COLOR))
        ),
        build_edge_lit_box(
            (0.25, 0, 0.36), (0.05, 0.4, 0.36), DARK, scale_color(ROOM_COLOR, 0.5), lit_axis=0, bevel=0.012
        ),
        make_box((0.275, 0.08, 0.41), (0.02, 0.05, 0.1), make_neon_material(COLORS.gold)).add_mirror_copy(),
        *(
            make_box((-0.425, 0, z), (0.02, 0.6, 0.03), make_neon_material(ROOM_COLOR, 0.45))
            for z in (1.55, 1.66, 1.77)
        ),
        build_edge_lit_box(
            (-0.42, 0, 0.7), (0.04, 0.62, 0.9), DARK, scale_color(ROOM_COLOR, 0.3), lit_axis=1, bevel=0.012
        ),
    )


def _build_holdout(plane: Plane, size: tuple[float, float]) -> Solid:
    """Build the holdout for an image on `plane`, slightly smaller than `size` to avoid a seam."""
    return (
        make_box((0, 0, 0), (0.01, size[0] - 0.03, size[1] - 0.03))
        .rotate(y=-plane.tilt_degrees)
        .translate(*plane.center)
    )


def _draw_vr_pad() -> Canvas:
    radius = FURNITURE["vr_pad"].width / 2
    canvas = Canvas(2 * radius + 0.04, 2 * radius + 0.04, 112)
    canvas.draw_circle(0, 0, radius, ROOM_COLOR)
    canvas.draw_circle(0, 0, radius - 0.035, (0.07, 0.035, 0.13))
    for ring_radius in (0.2, 0.42):
        canvas.draw_line(sample_arc(0, 0, ring_radius, 0, 360), 0.014, scale_color(ROOM_COLOR, 0.55))
    for angle in range(0, 360, 30):
        canvas.draw_line(
            [get_circle_point(0, 0, spoke_radius, angle) for spoke_radius in (0.2, 0.52)],
            0.012,
            scale_color(ROOM_COLOR, 0.35),
        )
    return canvas


def add_sprites(baker: SpriteBaker) -> None:
    holdout = make_union(_build_holdout(SCREEN, SCREEN_SIZE), _build_holdout(MARQUEE, MARQUEE_SIZE))
    body = baker.add_directional_layer(build_cabinet(), holdout=holdout)
    for index, (title, (draw_game, color)) in enumerate(GAMES.items()):
        screens = [Canvas(*SCREEN_SIZE, 96) for _ in range(SCREEN_FRAME_COUNT)]
        for frame_index, screen in enumerate(screens):
            draw_game(screen, frame_index / SCREEN_FRAME_COUNT)
        sign = Canvas(*MARQUEE_SIZE, 160)
        sign.draw_rect(0, 0, *MARQUEE_SIZE, lighten_color(color, 0.2))
        sign.draw_rect(
            0,
            0,
            MARQUEE_SIZE[0] - 0.08,
            MARQUEE_SIZE[1] - 0.08,
            mix_colors(scale_color(ROOM_COLOR, 0.6), color, 0.12),
            bevel=0.03,
        )
        sign.draw_text(0, 0, title, 0.2, COLORS.white)
        layers = (
            baker.add_planar_layer(SCREEN, *map(Canvas.to_image, screens)),
            baker.add_planar_layer(MARQUEE, sign.to_image()),
            body,
        )
        baker.add_strips(
            get_variant_name("cabinet", index),
            *layers,
            frame_count=SCREEN_FRAME_COUNT,
            duration_seconds=2.0,
            avoid_edge_on=True,
        )
    floor = Plane((0, 0, 0), tilt_degrees=90)
    ring = baker.add_planar_layer(floor, draw_dashed_ring(0.64, COLORS.cyan, 6), revolutions=1 / 6)
    baker.add_strips(
        "vr_pad",
        baker.add_planar_layer(floor, _draw_vr_pad().to_image()),
        ring,
        frame_count=48,
        duration_seconds=2.0,
    )
