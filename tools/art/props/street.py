"""Lanterns, planters and the classroom bell."""

import numpy as np

from synapse2d.core.color import Color
from tools.art.props.masonry import (
    BRASS,
    LAMPLIGHT,
    make_lathe,
    make_onion_dome,
    make_ribbed_material,
    make_roof,
    make_stone_material,
    make_trim_material,
)
from tools.art.props.materials import (
    COLORS,
    STEEL,
    TIMBER,
    lighten_color,
    make_neon_material,
    repeat_radially,
)
from tools.art.props.plaza import BLOSSOM_COLORS
from tools.art.props.sprite_baker import SpriteBaker, get_variant_name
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

_PIXELS_PER_UNIT = 96
_GOLDEN_ANGLE_DEGREES = 137.5
_STONE = make_stone_material(COLORS.rooms["junction"], 0.6)
_TRIM = make_trim_material(COLORS.rooms["junction"], 0.62)


def build_lantern() -> Solid:
    return make_union(
        make_cylinder((0, 0, 0.07), 0.42, 0.14, _STONE, bevel=0.03),
        make_lathe([(0.14, 0.27), (0.3, 0.14), (0.75, 0.07), (1.9, 0.05), (2.02, 0.08), (2.12, 0.24)], STEEL),
        make_torus((0, 0, 0.78), 0.075, 0.035, BRASS),
        make_lathe([(2.12, 0.2), (2.7, 0.31)], make_neon_material(LAMPLIGHT, 0.92)),
        repeat_radially(make_capsule((0.22, 0, 2.12), (0.33, 0, 2.7), 0.018, STEEL), 6, 30),
        make_cylinder((0, 0, 2.72), 0.38, 0.05, STEEL),
        make_onion_dome(2.74, 0.28, 0.42, make_ribbed_material((0.2, 0.28, 0.5), 6)),
    )


def build_planter(seed: int, color: Color) -> Solid:
    rng = np.random.default_rng(seed)
    parts = [
        make_lathe([(0, 0.42), (0.08, 0.36), (0.25, 0.54), (0.42, 0.6)], _STONE),
        make_torus((0, 0, 0.43), 0.59, 0.055, _TRIM),
        make_cylinder((0, 0, 0.43), 0.55, 0.04, Material((0.03, 0.1, 0.12))),
    ]
    for index, rise in enumerate(np.linspace(20, 72, 26)):
        leaf = Material((0.08, 0.3 + 0.003 * rise, 0.34), (0.0, 0.04, 0.04), gloss=0.15)
        blade = make_ellipsoid((0.42, 0, 0), (0.4, 0.13, 0.035), leaf)
        parts.append(blade.rotate(y=-rise, z=index * _GOLDEN_ANGLE_DEGREES).translate(z=0.45))
    for index, radius in enumerate(np.linspace(0.05, 0.62, 11)):
        tip = radius, 0, 1.6 - 0.85 * radius + rng.uniform(-0.1, 0.1)
        flower = make_union(
            make_capsule((radius / 3, 0, 0.45), tip, 0.012, Material((0.15, 0.45, 0.42))),
            make_sphere(tip, 0.08, make_neon_material(lighten_color(color, rng.uniform(0, 0.3)), 0.8)),
        )
        parts.append(flower.rotate(z=index * _GOLDEN_ANGLE_DEGREES))
    return make_union(*parts)


def build_bell() -> Solid:
    profile = [(1.15, 0.33), (1.22, 0.27), (1.36, 0.21), (1.58, 0.18), (1.68, 0.12), (1.72, 0.03)]
    return make_union(
        make_cylinder(
            (0, 0, 0.06), 0.55, 0.12, make_trim_material(COLORS.rooms["classroom"], 0.5), bevel=0.03
        ),
        make_capsule((0, 0.44, 0.1), (0, 0.44, 2.05), 0.05, TIMBER).add_mirror_copy(),
        make_capsule((0, -0.44, 1.76), (0, 0.44, 1.76), 0.045, TIMBER),
        make_roof(2.05, (0.5, 1.3, 0.42), Material((0.16, 0.36, 0.42)), is_hipped=False),
        make_lathe(profile, Material((0.9, 0.64, 0.26), (0.16, 0.09, 0.01), gloss=0.8)),
        make_capsule((0, 0, 1.15), (0, 0, 0.6), 0.014, _TRIM),
        make_sphere((0, 0, 0.58), 0.055, make_neon_material(COLORS.rooms["classroom"])),
    )


def add_sprites(baker: SpriteBaker) -> None:
    models = {"lantern": build_lantern(), "bell": build_bell()}
    for index, color in enumerate(BLOSSOM_COLORS):
        models[get_variant_name("planter", index)] = build_planter(index, color)
    for name, model in models.items():
        baker.add_strips(name, baker.add_symmetric_layer(model, pixels_per_unit=_PIXELS_PER_UNIT))
