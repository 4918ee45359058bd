"""The building at the rear of each kind of room. Each is seen from one corner: its +x and -y walls."""

import numpy as np

from synapse2d.core.color import Color
from tools.art.props.canvas import Canvas, get_circle_point, sample_arc
from tools.art.props.forge import EMBER
from tools.art.props.masonry import (
    BRASS,
    LAMPLIGHT,
    build_window,
    make_archway,
    make_block,
    make_lathe,
    make_onion_dome,
    make_ribbed_material,
    make_roof,
    make_stone_material,
    make_trim_material,
)
from tools.art.props.materials import (
    COLORS,
    DARK,
    STEEL,
    build_edge_lit_box,
    lighten_color,
    make_neon_material,
    repeat_radially,
    scale_color,
)
from tools.art.props.sprite_baker import MIRRORED_DIRECTIONS, Layer, Plane, SpriteBaker
from tools.art.solids import (
    Material,
    Solid,
    make_capsule,
    make_cylinder,
    make_ellipsoid,
    make_sphere,
    make_torus,
    make_union,
)
from tools.art.sprite_image import SpriteImage

_PIXELS_PER_UNIT = 72
_SOUTHWEST, _SOUTHEAST = 5, 7  # directions
_WHEEL_SPOKE_COUNT = 12
_WHEEL_FRAME_COUNT = 90


def _repeat_on_side_wall(solid: Solid, *x_values: float) -> Solid:
    """Move `solid` from the +x wall to the -y wall, once for each of `x_values`."""
    return make_union(*(solid.rotate(z=-90).translate(x) for x in x_values))


def _repeat_at_angles(solid: Solid, *angles: float) -> Solid:
    return make_union(*(solid.rotate(z=angle) for angle in angles))


def _build_finial(bottom: float, color: Color) -> Solid:
    return make_union(
        make_capsule((0, 0, bottom - 0.1), (0, 0, bottom + 0.55), 0.06, BRASS, end_radius=0.015),
        make_sphere((0, 0, bottom + 0.2), 0.11, make_neon_material(color)),
    )


def build_rotunda() -> Solid:
    color = COLORS.rooms["library"]
    stone, trim = make_stone_material(color, 0.58), make_trim_material(color, 0.6)
    copper = make_ribbed_material((0.12, 0.42, 0.44), 14)
    turret = make_union(make_cylinder((0, 0, 2.95), 0.2, 0.5, trim), make_onion_dome(3.2, 0.26, 0.55, copper))
    return make_union(
        make_block(0, 0.14, 3.8, 3.8, stone),
        make_block(0.14, 0.3, 3.5, 3.5, trim),
        make_block(0.3, 2.55, 3.1, 3.1, stone),
        make_block(2.55, 2.75, 3.4, 3.4, trim),
        build_window(1.55, 0.32, 1.05, 1.9, LAMPLIGHT, trim),
        build_window(1.55, 1.0, 0.32, 1.0, LAMPLIGHT, trim).translate(y=1.06).add_mirror_copy(),
        _repeat_on_side_wall(build_window(1.55, 0.75, 0.52, 1.45, LAMPLIGHT, trim), -0.95, 0, 0.95),
        repeat_radially(turret.translate(1.4, 1.4), 4),
        make_cylinder((0, 0, 3.35), 1.22, 1.2, stone),
        _repeat_at_angles(build_window(1.2, 3.0, 0.3, 0.66, LAMPLIGHT, trim), -117, -81, -45, -9, 27),
        make_cylinder((0, 0, 3.95), 1.38, 0.16, trim, bevel=0.03),
        make_onion_dome(4.0, 1.36, 2.0, copper),
        _build_finial(5.95, LAMPLIGHT),
    )


def build_marquee() -> Solid:
    color = COLORS.rooms["arcade"]
    stone, trim = make_stone_material((0.7, 0.25, 0.8), 0.5), make_trim_material(color, 0.55)
    bulb = make_neon_material(lighten_color(LAMPLIGHT, 0.3))
    return make_union(
        make_block(0, 0.16, 3.5, 3.8, stone),
        build_edge_lit_box((0, 0, 1.4), (2.6, 3.2, 2.5), stone, scale_color(color, 0.8)),
        build_window(1.3, 0.18, 0.8, 1.45, color, trim).translate(y=0.6).add_mirror_copy(),
        _repeat_on_side_wall(
            build_window(1.6, 0.7, 0.36, 1.4, COLORS.cyan, trim, strength=0.6), -0.75, 0, 0.75
        ),
        build_edge_lit_box((1.55, 0, 2.35), (0.7, 2.9, 1.0), Material((0.14, 0.04, 0.2)), color),
        *(make_sphere((1.9, y, z), 0.05, bulb) for y in np.linspace(-1.35, 1.35, 12) for z in (1.92, 2.76)),
        make_capsule((-0.3, 0.9, 2.6), (-0.3, 0, 4.65), 0.08, trim, end_radius=0.05).add_mirror_copy(),
    )


def draw_marquee_sign() -> SpriteImage:
    canvas = Canvas(2.6, 0.8, 96)
    canvas.draw_text(0, 0, "P L A Y", 0.66, lighten_color(COLORS.rooms["arcade"], 0.6))
    return canvas.to_image(0.9)


def draw_wheel() -> SpriteImage:
    """Draw a fairground wheel that repeats every two spokes."""
    color = COLORS.rooms["arcade"]
    canvas = Canvas(3.9, 3.9, _PIXELS_PER_UNIT)
    for radius, width in ((1.7, 0.07), (1.42, 0.035), (0.7, 0.035)):
        canvas.draw_line(sample_arc(0, 0, radius), width, scale_color(color, 0.8))
    for index in range(_WHEEL_SPOKE_COUNT):
        tip = get_circle_point(0, 0, 1.7, 360 * index / _WHEEL_SPOKE_COUNT)
        canvas.draw_line([(0, 0), tip], 0.04, scale_color(lighten_color(color), 0.7))
        canvas.draw_circle(*tip, 0.16, COLORS.cyan if index % 2 else lighten_color(color, 0.4))
    canvas.draw_circle(0, 0, 0.2, lighten_color(color))
    return canvas.to_image()


def build_schoolhouse() -> Solid:
    color = COLORS.rooms["classroom"]
    stone, trim = make_stone_material(color, 0.56), make_trim_material(color, 0.58)
    tiles = Material(make_stone_material((1.0, 0.25, 0.0), 0.85).albedo, (0.06, 0.02, 0.02), gloss=0.2)
    glow = lighten_color(LAMPLIGHT, 0.15)
    dial = (
        make_union(
            make_cylinder((0, 0, 0.66), 0.3, 0.05, make_neon_material(glow, 0.7)),
            make_torus((0, 0, 0.68), 0.33, 0.05, trim),
            make_capsule((0, 0, 0.69), (-0.24, 0, 0.69), 0.022, DARK),
            make_capsule((0, 0, 0.69), (0.05, 0.17, 0.69), 0.022, DARK),
        )
        .rotate(y=90)
        .translate(z=3.2)
    )
    belfry_opening = build_window(0.6, 3.98, 0.5, 0.8, glow, trim, strength=0.6)
    tower = make_union(
        make_block(0.16, 5.0, 1.24, 1.24, stone),
        make_block(3.72, 3.84, 1.44, 1.44, trim),
        make_block(4.95, 5.08, 1.5, 1.5, trim),
        make_roof(5.08, (1.6, 1.6, 1.35), tiles, is_hipped=True),
        _repeat_at_angles(belfry_opening, 0, -90),
        dial,
        build_window(0.62, 0.2, 0.66, 1.45, glow, trim),
        make_capsule((0, 0, 6.3), (0, 0, 7.0), 0.025, BRASS),
        make_roof(0, (0.04, 0.4, 0.8), make_neon_material(color, 0.7), is_hipped=False)
        .rotate(x=-90, z=-45)
        .translate(z=6.8),
    )
    return make_union(
        make_block(0, 0.16, 3.9, 3.2, trim),
        make_block(0.16, 2.0, 3.0, 2.7, stone).translate(-0.2),
        make_roof(2.0, (3.0, 2.7, 1.3), stone, is_hipped=False).translate(-0.2),
        make_roof(1.9, (3.3, 3.2, 1.55), tiles, is_hipped=False)
        .subtract(make_roof(1.7, (4, 3.2, 1.55), tiles, is_hipped=False))
        .translate(-0.2),
        _repeat_on_side_wall(build_window(1.35, 0.55, 0.5, 1.05, glow, trim), -1.15, -0.2, 0.75),
        tower.translate(1.1),
    )


def build_arch() -> Solid:
    color = COLORS.rooms["plaza"]
    stone, trim = make_stone_material(color, 0.46, uplight=0.08), make_trim_material(color, 0.5)
    passage = make_archway(0, -1, 1.9, 3.9, 5, trim)
    molding = make_archway(0, 0.2, 2.2, 2.85, 3.12, trim).subtract(passage)
    blossom = Material((0.75, 0.32, 0.56), (0.14, 0.04, 0.1), gloss=0.0)
    offsets = np.random.default_rng(0).uniform((-0.25, -0.25, 0), (0.25, 0.25, 0.42), (26, 3))
    shrub = make_union(
        make_cylinder((0, 0, 3.72), 0.22, 0.26, trim),
        *(make_sphere((x, y, 3.95 + z), 0.1, blossom) for x, y, z in offsets),
    )
    return make_union(
        make_block(0, 0.2, 3.7, 3.7, stone),
        make_cylinder((0, 0, 0.2), 0.8, 0.04, make_neon_material(color, 0.3)),
        make_block(0.2, 3.4, 3.0, 3.0, stone).subtract(_repeat_at_angles(passage, 0, 90)),
        _repeat_at_angles(molding, 0, 90).subtract(_repeat_at_angles(passage, 0, 90)),
        make_block(3.22, 3.28, 3.05, 3.05, make_neon_material(color, 0.6)),
        make_block(3.4, 3.6, 3.4, 3.4, trim),
        repeat_radially(shrub.translate(1.35, 1.35), 4),
        repeat_radially(make_capsule((0.75, 0, 3.6), (0.75, 0, 4.8), 0.075, trim), 8, 22.5),
        make_sphere((0, 0, 4.1), 0.36, make_neon_material(LAMPLIGHT, 0.8)),
        make_cylinder((0, 0, 4.85), 0.98, 0.16, trim, bevel=0.03),
        make_onion_dome(4.9, 0.94, 1.4, make_ribbed_material((0.16, 0.34, 0.66), 12)),
        _build_finial(6.25, color),
    )


def build_chimney(*, is_lit: bool) -> Solid:
    color = COLORS.rooms["forge"]
    brightness = 1.0 if is_lit else 0.55
    stone = make_stone_material(EMBER, 0.48 * brightness, uplight=0.4 * is_lit)
    trim = make_trim_material(color, 0.6 * brightness)
    strength = 1.15 if is_lit else 0.04
    band = make_neon_material(color if is_lit else EMBER, 0.9 if is_lit else 0.06)

    def build_stack(top: float, radius: float) -> Solid:
        flue = make_cylinder((0, 0, top), radius * 0.62, 0.3)
        return make_union(
            make_lathe([(2.2, radius * 1.3), (top - 0.2, radius * 0.8)], stone),
            make_cylinder((0, 0, top - 0.15), radius, 0.3, trim, bevel=0.04).subtract(flue),
            make_cylinder((0, 0, top - 0.1), radius * 0.64, 0.1, band),
            *(
                make_torus((0, 0, top - drop), radius * (0.8 + 0.11 * drop), 0.045, band)
                for drop in (0.6, 0.85)
            ),
        )

    return make_union(
        make_block(0, 0.2, 3.7, 3.7, stone),
        make_block(0.2, 2.3, 3.0, 3.1, stone),
        make_block(2.3, 2.5, 3.3, 3.4, trim),
        make_block(2.5, 2.56, 2.9, 3.0, stone),
        build_window(1.5, 0.25, 1.7, 1.75, color, trim, strength=strength),
        _repeat_on_side_wall(
            build_window(1.55, 0.8, 0.42, 1.1, color, trim, strength=strength), -0.9, 0, 0.9
        ),
        build_stack(6.6, 0.62).translate(-0.55, 0.55),
        build_stack(4.7, 0.42).translate(-0.75, -0.85),
        make_ellipsoid(
            (0, 0, 2.5), (0.7, 0.7, 0.85), make_ribbed_material(scale_color((0.6, 0.36, 0.16), brightness), 8)
        ).translate(0.7, 0.3),
    )


def build_observatory() -> Solid:
    color = COLORS.rooms["review"]
    stone, trim = make_stone_material(color, 0.55), make_trim_material(color, 0.58)
    glow = lighten_color(color, 0.35)
    dome = make_sphere((0, 0, 3.3), 1.5, make_ribbed_material((0.42, 0.4, 0.66), 10)).apply_material(
        make_neon_material(color, 0.4), lambda points: (np.abs(points[1]) < 0.3) & (points[0] > -0.3)
    )
    telescope = make_union(
        make_cylinder((0, 0, 1.4), 0.2, 1.4, STEEL),
        make_cylinder((0, 0, 2.3), 0.28, 0.8, BRASS, bevel=0.03),
        make_cylinder((0, 0, 2.7), 0.22, 0.04, make_neon_material(glow)),
    )
    return make_union(
        make_cylinder((0, 0, 0.1), 2.15, 0.2, stone, bevel=0.03),
        make_cylinder((0, 0, 0.3), 1.9, 0.2, trim, bevel=0.03),
        make_cylinder((0, 0, 1.8), 1.5, 3.0, stone),
        build_window(1.48, 0.42, 0.7, 1.6, glow, trim),
        _repeat_at_angles(build_window(1.48, 1.0, 0.36, 1.1, glow, trim), -114, -78, -42),
        make_cylinder((0, 0, 2.7), 1.9, 0.16, trim, bevel=0.03),
        repeat_radially(make_capsule((1.8, 0, 2.75), (1.8, 0, 3.15), 0.025, trim), 24),
        make_torus((0, 0, 3.15), 1.8, 0.035, make_neon_material(color, 0.7)),
        dome.rotate(z=15),
        telescope.rotate(y=42, z=15).translate(z=3.4),
    )


def build_moon_tower() -> Solid:
    color = COLORS.rooms["rest"]
    stone, trim = make_stone_material(color, 0.58), make_trim_material(color, 0.55)
    tiles = make_ribbed_material((0.2, 0.2, 0.52), 16)
    glow = lighten_color(color, 0.3)
    moon = make_union(
        make_sphere((0, 0, 0), 0.46, Material((0.4, 0.4, 0.5), (0.5, 0.48, 0.62), gloss=0.0)),
        make_torus((0, 0, 0), 0.78, 0.03, make_neon_material(LAMPLIGHT, 0.8)).rotate(x=18, y=-12),
    )

    def build_tier(bottom: float, radius: float, height: float) -> Solid:
        eaves = np.linspace(0, 1, 30)
        profile = zip(bottom + height + 0.7 * eaves, radius * (0.55 + 0.85 * (1 - eaves) ** 2), strict=True)
        window = build_window(
            radius - 0.02, bottom + 0.3 * height, 0.3 * radius, 0.5 * height, glow, trim, strength=0.6
        )
        return make_union(
            make_cylinder((0, 0, bottom + height / 2), radius, height, stone),
            _repeat_at_angles(window, -90, -45, 0),
            make_lathe(list(profile), tiles),
            make_torus((0, 0, bottom + height), 1.4 * radius, 0.05, trim),
            repeat_radially(
                make_sphere(
                    (1.38 * radius, 0, bottom + height - 0.2), 0.08, make_neon_material(LAMPLIGHT, 0.8)
                ),
                8,
                22.5,
            ),
        )

    return make_union(
        make_cylinder((0, 0, 0.1), 2.0, 0.2, stone, bevel=0.03),
        build_tier(0, 1.45, 2.3),
        build_tier(2.6, 0.92, 1.6),
        make_lathe([(4.85, 0.52), (5.15, 0.16), (5.7, 0.03)], tiles),
        moon.translate(z=6.2),
    )


def _restrict_to_corner_views(layer: Layer) -> Layer:
    return lambda direction, phase: layer(
        _SOUTHWEST if direction in MIRRORED_DIRECTIONS else _SOUTHEAST, phase
    )


def add_sprites(baker: SpriteBaker) -> None:
    def add_model(model: Solid) -> Layer:
        return _restrict_to_corner_views(baker.add_directional_layer(model, pixels_per_unit=_PIXELS_PER_UNIT))

    models = {
        "rotunda": build_rotunda(),
        "schoolhouse": build_schoolhouse(),
        "arch": build_arch(),
        "chimney": build_chimney(is_lit=True),
        "chimney.off": build_chimney(is_lit=False),
        "observatory": build_observatory(),
        "moon_tower": build_moon_tower(),
    }
    for name, model in models.items():
        baker.add_strips(name, add_model(model))
    wheel = baker.add_planar_layer(Plane((-0.25, 0, 4.65)), draw_wheel(), revolutions=2 / _WHEEL_SPOKE_COUNT)
    sign = baker.add_planar_layer(Plane((1.92, 0, 2.34)), draw_marquee_sign())
    layers = add_model(build_marquee()), *map(_restrict_to_corner_views, (wheel, sign))
    baker.add_strips("marquee", *layers, frame_count=_WHEEL_FRAME_COUNT, duration_seconds=4.0)
