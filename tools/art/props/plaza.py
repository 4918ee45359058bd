"""Benches, fountains, lookouts and trees."""

import numpy as np

from synapse2d.city.furniture import (
    FURNITURE,
    PLATFORM_HEIGHT,
    PLATFORM_SIDE,
    RAMP_LENGTH,
    RAMP_WIDTH,
    SEAT_HEIGHT,
)
from synapse2d.city.model import HALF_TURN
from synapse2d.core.color import Color, unpack_rgb
from tools.art.props.materials import (
    COLORS,
    DARK,
    STEEL,
    TIMBER,
    build_edge_lit_box,
    build_rim_lit_cylinder,
    lighten_color,
    make_neon_material,
    repeat_radially,
    scale_color,
)
from tools.art.props.sprite_baker import SpriteBaker, get_variant_name
from tools.art.solids import (
    Array,
    Material,
    Solid,
    get_lengths,
    make_box,
    make_capsule,
    make_cylinder,
    make_ellipsoid,
    make_sphere,
    make_torus,
    make_union,
    to_columns,
)

ROOM_COLOR = COLORS.rooms["plaza"]
STONE = Material((0.13, 0.26, 0.38))
BLOSSOM_COLORS = (unpack_rgb(0x4DF0D2), unpack_rgb(0xFF6FC8), unpack_rgb(0x7F8FFF))
SPRAY_FRAME_COUNT = 8


def build_bench() -> tuple[Solid, Solid]:
    """Return the backrest and the seat."""
    width = FURNITURE["bench"].width
    back = make_union(
        make_box((-0.29, 0, 0.55), (0.05, width - 0.08, 0.15), TIMBER, bevel=0.02),
        build_edge_lit_box((-0.29, 0, 0.75), (0.05, width - 0.08, 0.17), TIMBER, ROOM_COLOR, bevel=0.02),
        make_capsule((-0.33, 0.75, 0.3), (-0.33, 0.75, 0.78), 0.03, STEEL).add_mirror_copy(),
    ).rotate(y=-8, pivot=(-0.3, 0, 0.3))
    seat = make_union(
        *(
            make_box((x, 0, SEAT_HEIGHT - 0.08), (0.16, width, 0.06), TIMBER, bevel=0.02)
            for x in (-0.19, -0.01, 0.17)
        ),
        make_capsule(
            (0.25, -0.96, SEAT_HEIGHT - 0.08),
            (0.25, 0.96, SEAT_HEIGHT - 0.08),
            0.014,
            make_neon_material(ROOM_COLOR),
        ),
        build_edge_lit_box(
            (-0.03, 0.75, 0.145), (0.52, 0.1, 0.29), DARK, scale_color(ROOM_COLOR, 0.5), lit_axis=1
        ).add_mirror_copy(),
    )
    return back, seat


def build_fountain() -> Solid:
    radius = FURNITURE["fountain"].width / 2

    def get_ripple_emission(points: Array) -> Array:
        radial_distance = get_lengths(points[:2])
        wave = np.sin(radial_distance * 34 + 1.2 * np.sin(np.arctan2(points[1], points[0]) * 8)) * 0.5 + 0.5
        return (
            to_columns((0.03, 0.3, 0.46)) * (1.25 - 0.6 * radial_distance)
            + to_columns(ROOM_COLOR) * 0.25 * wave**4
        )

    water = Material(emission=get_ripple_emission, gloss=0.3)
    bowl = make_ellipsoid((0, 0, 1.05), (0.52, 0.52, 0.24), STONE).subtract(make_box((0, 0, 1.55), (2, 2, 1)))
    return make_union(
        build_rim_lit_cylinder(0, 0.08, radius, DARK, scale_color(ROOM_COLOR, 0.4)),
        build_rim_lit_cylinder(0, 0.36, radius - 0.07, STONE, ROOM_COLOR).subtract(
            make_cylinder((0, 0, 0.5), radius - 0.22, 0.8)
        ),
        make_cylinder((0, 0, 0.2), radius - 0.2, 0.14, water),
        make_capsule((0, 0, 0.2), (0, 0, 1.4), 0.2, STONE, end_radius=0.05),
        bowl,
        make_cylinder((0, 0, 1.05), 0.48, 0.02, water),
        make_torus((0, 0, 1.05), 0.51, 0.022, make_neon_material(ROOM_COLOR)),
        make_sphere((0, 0, 1.52), 0.12, make_neon_material(lighten_color(ROOM_COLOR, 0.7), 1)),
    )


def build_spray(phase: float) -> Solid:
    def build_jet(
        start_radius: float, spread: float, height: float, rise: float, fall: float, drop_count: int
    ) -> Solid:
        def get_position(time: float) -> tuple[float, float, float]:
            return start_radius + spread * time, 0, height + rise * time - (rise + fall) * time**2

        times = (np.arange(drop_count) + phase) / drop_count
        return make_union(
            *(
                make_capsule(
                    get_position(time),
                    get_position(min(time + 0.45 / drop_count, 1)),
                    0.011,
                    make_neon_material(lighten_color(ROOM_COLOR, 0.6 - 0.5 * time)),
                    end_radius=0.019,
                )
                for time in times
            )
        )

    return make_union(
        repeat_radially(build_jet(0.03, 0.4, 1.6, 2.5, 0.52, 7), 6, 15),
        repeat_radially(build_jet(0.52, 0.24, 1.05, 0.2, 0.76, 4), 10, 9),
    )


def _get_plank_albedo(points: Array) -> Array:
    index, plank_fraction = np.divmod(points[0] / 0.25, 1)
    return to_columns((0.07, 0.19, 0.29)) * np.where(
        plank_fraction < 0.09, 0.35, 1 + 0.14 * np.sin(index * 2.4)
    )


def build_lookout() -> Solid:
    ramp_start_x = -(RAMP_LENGTH + PLATFORM_SIDE) / 2
    platform_x = ramp_start_x + RAMP_LENGTH + PLATFORM_SIDE / 2
    slope_length = np.hypot(RAMP_LENGTH, PLATFORM_HEIGHT)
    boards = Material(_get_plank_albedo, gloss=0.1)
    ramp = build_edge_lit_box(
        (slope_length / 2, 0, -0.05), (slope_length, RAMP_WIDTH, 0.1), boards, ROOM_COLOR
    ).apply_material(
        make_neon_material(ROOM_COLOR, 0.45),
        lambda points: (
            ((points[0] + np.abs(points[1]) * 0.6) % 0.55 < 0.06)
            & (np.abs(points[1]) < 0.4)
            & (points[2] > -0.01)
        ),
    )
    ramp = ramp.rotate(y=-np.degrees(np.arctan2(PLATFORM_HEIGHT, RAMP_LENGTH))).translate(ramp_start_x)
    deck = build_edge_lit_box(
        (0, 0, PLATFORM_HEIGHT - 0.08), (PLATFORM_SIDE, PLATFORM_SIDE, 0.16), boards, ROOM_COLOR
    ).apply_material(
        make_neon_material(ROOM_COLOR, 0.5),
        lambda points: np.abs(np.abs(get_lengths(points[:2]) - 0.5) - 0.12) < 0.016,
    )
    corner = PLATFORM_SIDE / 2 - 0.16
    leg_height = PLATFORM_HEIGHT - 0.16
    leg = make_union(
        make_box((corner, corner, leg_height / 2), (0.14, 0.14, leg_height), STEEL, bevel=0.03),
        make_box((corner, corner, 0.16), (0.16, 0.16, 0.04), make_neon_material(ROOM_COLOR), bevel=0.015),
        make_capsule((corner, corner, 0.3), (corner, 0, leg_height), 0.03, STONE).add_mirror_copy(),
    )
    trestle = make_capsule(
        (ramp_start_x + 1.8, 0.5, 0), (ramp_start_x + 1.8, 0.5, 0.72), 0.05, STEEL
    ).add_mirror_copy()
    return make_union(
        ramp.intersect(make_box((0, 0, 2), (9, 9, 4))),
        trestle,
        make_union(deck, repeat_radially(leg, 4)).translate(platform_x),
    )


def build_tree(seed: int, color: Color) -> Solid:
    """Build a recursively branching tree in a planter, with emissive tips."""
    rng = np.random.default_rng(seed)
    bark = Material((0.3, 0.36, 0.52), scale_color(color, 0.08))
    parts = [
        build_rim_lit_cylinder(0, 0.3, 0.42, STONE, color),
        make_cylinder((0, 0, 0.3), 0.34, 0.02, make_neon_material(color, 0.2)),
    ]

    def add_branch(start: np.ndarray, direction: np.ndarray, level: int) -> None:
        end = start + direction * 0.75 * 0.74**level
        radius = 0.085 * 0.62**level
        wood = bark if level < 3 else make_neon_material(color, 0.3 + 0.15 * (level - 3))
        parts.append(make_capsule(start, end, radius, wood, end_radius=radius * 0.62))
        if level >= 3:
            parts.append(
                make_sphere(
                    end,
                    rng.uniform(0.03, 0.06),
                    make_neon_material(lighten_color(color, rng.uniform(0, 0.25)), rng.uniform(0.65, 1)),
                )
            )
        if level < 4:
            count = 3 if level < 3 else 2
            twist = rng.uniform(0, 7)
            side = np.cross(direction, (0.3, 1, 0.1))
            side /= np.linalg.norm(side)
            for angle in twist + 2 * np.pi * np.arange(count) / count:
                child_direction = (
                    direction
                    + 0.72 * (side * np.cos(angle) + np.cross(direction, side) * np.sin(angle))
                    + (0, 0, 0.2)
                )
                add_branch(end, child_direction / np.linalg.norm(child_direction), level + 1)

    add_branch(np.array([0, 0, 0.3]), np.array([0, 0.04, 1.0]), 0)
    return make_union(*parts)


def add_sprites(baker: SpriteBaker) -> None:
    back, seat = build_bench()
    baker.add_strips("bench", baker.add_directional_layer(make_union(back, seat)))
    baker.add_strips("bench.front", baker.add_foreground_layer({HALF_TURN: back}, seat))
    basin = build_fountain()
    drops = baker.add_symmetric_layer(
        *(build_spray(index / SPRAY_FRAME_COUNT) for index in range(SPRAY_FRAME_COUNT)),
        pixels_per_unit=72,
        holdout=basin,
    )
    baker.add_strips(
        "fountain",
        baker.add_symmetric_layer(basin),
        drops,
        frame_count=SPRAY_FRAME_COUNT,
        duration_seconds=0.4,
    )
    # The city shows lookouts from the side; the other views have a lower resolution, to fit the page.
    side_views = baker.add_directional_layer(build_lookout())
    other_views = baker.add_directional_layer(build_lookout(), pixels_per_unit=64)
    baker.add_strips(
        "lookout",
        lambda direction, phase: (other_views if direction % HALF_TURN else side_views)(direction, phase),
    )
    for index, color in enumerate(BLOSSOM_COLORS):
        baker.add_strips(
            get_variant_name("tree", index),
            baker.add_symmetric_layer(build_tree(index, color), pixels_per_unit=112),
        )
