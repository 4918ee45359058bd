"""The sleep pod: a padded seat under a glass lid."""

from synapse2d.city.furniture import FURNITURE, SEAT_HEIGHT
from synapse2d.city.model import HALF_TURN
from tools.art.props.materials import (
    COLORS,
    build_rim_lit_cylinder,
    lighten_color,
    make_casing_material,
    make_cloth_material,
    make_neon_material,
    repeat_radially,
    scale_color,
)
from tools.art.props.sprite_baker import SpriteBaker
from tools.art.solids import (
    Material,
    Solid,
    get_lengths,
    make_box,
    make_capsule,
    make_cylinder,
    make_sphere,
    make_torus,
    make_union,
)

ROOM_COLOR = COLORS.rooms["rest"]
RADIUS = FURNITURE["pod"].width / 2
HEIGHT = FURNITURE["pod"].height
SHELL = make_casing_material(ROOM_COLOR, 0.3)


def build_pod_base() -> Solid:
    return make_union(
        build_rim_lit_cylinder(0, 0.12, RADIUS, SHELL, ROOM_COLOR),
        make_cylinder((0, 0, 0.12), RADIUS - 0.07, 0.01, make_neon_material(ROOM_COLOR, 0.22)),
        repeat_radially(
            make_sphere((RADIUS - 0.012, 0, 0.05), 0.022, make_neon_material(lighten_color(ROOM_COLOR))),
            12,
            15,
        ),
        make_cylinder(
            (0, 0, SEAT_HEIGHT - 0.17), 0.34, 0.24, make_cloth_material(ROOM_COLOR, 0.5), bevel=0.1
        ),
    )


def build_pod_backrest() -> Solid:
    """Build a curved backrest, cut on a slope to surround the occupant's hips and shoulders."""
    slope = make_box((0, 0, 1), (4, 4, 2)).rotate(y=52).translate(0.02, 0, 0.36)
    wall = make_cylinder((0, 0, 0.56), RADIUS - 0.1, 0.9, SHELL, bevel=0.03).subtract(
        make_cylinder((0, 0, 1), RADIUS - 0.2, 3)
    )
    wall = wall.apply_material(
        make_cloth_material(ROOM_COLOR, 0.5), lambda points: get_lengths(points[:2]) < RADIUS - 0.18
    )
    lit_wall = wall.apply_material(
        make_neon_material(ROOM_COLOR),
        lambda points: (slope.distance(points) < 0.025) & (get_lengths(points[:2]) > RADIUS - 0.135),
    )
    return lit_wall.subtract(slope, smoothing=0.02)


def build_pod_lid() -> Solid:
    radius = RADIUS - 0.04
    glass = Material(lighten_color(ROOM_COLOR, 0.2), scale_color(ROOM_COLOR, 0.025), gloss=0.45, opacity=0.1)
    dome = make_capsule((0, 0, 0), (0, 0, HEIGHT - radius - 0.03), radius, glass).intersect(
        make_box((0, 0, 2.12), (2, 2, 4))
    )
    return make_union(
        dome,
        make_cylinder((0, 0, HEIGHT - 0.04), 0.17, 0.06, SHELL, bevel=0.025),
        make_torus((0, 0, HEIGHT - 0.05), 0.18, 0.018, make_neon_material(lighten_color(ROOM_COLOR, 0.3))),
    )


def add_sprites(baker: SpriteBaker) -> None:
    baker.add_strips(
        "pod",
        baker.add_symmetric_layer(build_pod_base()),
        baker.add_directional_layer(build_pod_backrest(), holdout=build_pod_base()),
    )
    baker.add_strips(
        "pod.front",
        baker.add_foreground_layer({HALF_TURN: build_pod_backrest()}, build_pod_base()),
        baker.add_symmetric_layer(build_pod_lid()),
    )
