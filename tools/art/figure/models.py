"""The body parts and the held props, as solids.

Colors are tint channels: red is the shell's shade, green the presence color and blue the accent color.
Limbs and hands extend along +x with z toward the viewer. Every other part faces +x about its own bone.
"""

import numpy as np

from tools.art.figure.body import LIMB_LENGTHS
from tools.art.solids import (
    Array,
    Material,
    Solid,
    make_box,
    make_capsule,
    make_cylinder,
    make_ellipsoid,
    make_smooth_union,
    make_sphere,
    make_torus,
    make_union,
)

SHELL = Material((0.75, 0, 0), gloss=0.22)
LIGHT_SHELL = Material((1.02, 0.06, 0.05), gloss=0.2)
JOINT = Material((0.2, 0, 0), gloss=0.25)
DARK = Material((0.12, 0, 0), gloss=0.3)
SEAM = Material(emission=(0.05, 1.0, 0), gloss=0)
ACCENT = Material((0.03, 0, 0.78), (0, 0, 0.1), gloss=0.3)
DARK_ACCENT = Material((0.03, 0, 0.48), (0, 0, 0.05))
EMISSIVE_ACCENT = Material((0.1, 0, 0.3), (0.03, 0, 0.85), gloss=0.7)

SKULL_SIZE = (0.68, 0.84, 0.66)
SKULL_BEVEL = 0.28
SKULL = make_box((0, 0, 0), SKULL_SIZE, SHELL, bevel=SKULL_BEVEL)
BOOK_SCALE = 1.2  # oversized, to be recognizable when zoomed out
FACE_HEIGHT = -0.035  # of the center of the face, relative to the center of the skull


def get_rounded_rect_distance(u: Array, v: Array, half_u: float, half_v: float, radius: float) -> Array:
    """Return the signed distance from (`u`, `v`) to a rounded rectangle centered at the origin."""
    du = np.abs(u) - half_u + radius
    dv = np.abs(v) - half_v + radius
    return np.hypot(np.maximum(du, 0), np.maximum(dv, 0)) + np.minimum(np.maximum(du, dv), 0) - radius


def build_disc(
    center: tuple[float, ...], radius: float, depth: float, material: Material, axis: str
) -> Solid:
    """Build a beveled cylinder whose `axis` is "x" or "y"."""
    vertical_disc = make_cylinder((0, 0, 0), radius, depth, material, bevel=min(depth, radius) * 0.4)
    return (vertical_disc.rotate(y=90) if axis == "x" else vertical_disc.rotate(x=90)).translate(*center)


def get_face_edge_distance(points: Array) -> Array:
    return np.where(
        points[0] > 0, get_rounded_rect_distance(points[1], points[2] - FACE_HEIGHT, 0.315, 0.215, 0.17), 1
    )


def build_face() -> Solid:
    """Build the skull as dark glass, to be masked by `get_face_edge_distance`."""

    def get_emission(points: Array) -> Array:
        glow = (
            0.035
            + 0.11 * np.exp(get_face_edge_distance(points) / 0.035)
            + 0.05 * np.clip(-points[2] / 0.25, 0, 1)
        )
        sheen = np.clip((points[2] - 0.02 - points[1] * 0.25) * 5, 0, 1) ** 2
        blush = np.exp(-(((np.abs(points[1]) - 0.215) / 0.05) ** 2) - ((points[2] + 0.145) / 0.026) ** 2)
        return np.stack([sheen * 0.09, glow, blush * 0.42])

    glass = Material((0.035, 0, 0), get_emission, gloss=0.05)
    return (
        make_box((0, 0, 0), SKULL_SIZE, glass, bevel=SKULL_BEVEL)
        .apply_material(
            Material(emission=(0.03, 0.8, 0)), lambda points: get_face_edge_distance(points) > -0.024
        )
        .apply_material(DARK, lambda points: get_face_edge_distance(points) > -0.01)
    )


def build_torso() -> Solid:
    chest = make_smooth_union(
        make_box((0, 0, 0.275), (0.35, 0.43, 0.30), SHELL, bevel=0.14),
        make_ellipsoid((0.005, 0, 0.16), (0.175, 0.19, 0.13), SHELL),
        smoothing=0.05,
    ).apply_material(
        SEAM,
        lambda points: (
            (points[0] < 0) & (get_rounded_rect_distance(points[1], points[2] - 0.25, 0.018, 0.1, 0.018) < 0)
        ),
    )
    return make_union(
        chest,
        build_disc((0.172, 0, 0.245), 0.085, 0.04, DARK, "x"),
        make_ellipsoid((0.182, 0, 0.245), (0.034, 0.062, 0.062), EMISSIVE_ACCENT),
        make_torus((0, 0, 0.075), 0.15, 0.019, SEAM).scale(0.95, 1.08, 1),
        make_ellipsoid((0, 0, 0.035), (0.158, 0.195, 0.135), SHELL).intersect(
            make_box((0, 0, -0.1), (1, 1, 0.34))
        ),
        make_cylinder((0, 0, 0.46), 0.085, 0.14, JOINT),
    )


def build_limb(name: str) -> Solid:
    length = LIMB_LENGTHS[name]
    if name in ("arm", "thigh"):
        radius = 0.049 if name == "arm" else 0.07
        cap = make_sphere((0, 0, 0), 0.078, SHELL if name == "arm" else JOINT)
        return make_union(cap, make_capsule((0, 0, 0), (length, 0, 0), radius, JOINT))
    start_radius, end_radius = (0.06, 0.076) if name == "forearm" else (0.08, 0.098)
    sleeve = make_capsule((0.005, 0, 0), (length - 0.05, 0, 0), start_radius, SHELL, end_radius=end_radius)
    sleeve = sleeve.intersect(make_box((0, 0, 0), (2 * length + 0.01, 1, 1)), smoothing=0.05)
    return sleeve.apply_material(SEAM, lambda points: np.abs(points[0] - length + 0.072) < 0.014)


def build_foot() -> Solid:
    shoe = make_smooth_union(
        make_ellipsoid((0.085, 0, -0.065), (0.125, 0.1, 0.088), LIGHT_SHELL),
        make_sphere((-0.01, 0, -0.04), 0.09, LIGHT_SHELL),
        smoothing=0.04,
    )
    return shoe.intersect(make_box((0, 0, 0), (1, 1, 0.22)), smoothing=0.015).apply_material(
        ACCENT, lambda points: points[2] < -0.078
    )


# Splay and curl in degrees, for three fingers from the index finger, then for the thumb.
HAND_SHAPES = frozendict(
    {
        "loose": ((5, 30), (2, 36), (-1, 42), (40, 25)),
        "spread": ((14, 8), (0, 8), (-14, 8), (60, 4)),
        "fist": ((4, 88), (0, 88), (-4, 88), (30, 50)),
        "point": ((4, 0), (0, 88), (-4, 88), (36, 45)),
        "palm": ((16, 4), (0, 4), (-17, 4), (64, 4)),
    }
)


def build_hand(shape: str) -> Solid:
    """The back faces +z and the thumb +y, except for "palm", which is flipped and has a light."""
    palm = make_box((0.055, 0, 0), (0.125, 0.135, 0.075), LIGHT_SHELL, bevel=0.037)
    roots = ((0.098, 0.045, 0), (0.106, 0, 0), (0.096, -0.045, 0), (0.04, 0.05, -0.005))
    fingers = []
    for root, length, (splay, curl) in zip(
        roots, (0.041, 0.046, 0.037, 0.036), HAND_SHAPES[shape], strict=True
    ):
        finger = make_capsule((0, 0, 0), (length, 0, 0), 0.0255, LIGHT_SHELL).rotate(y=curl).translate(length)
        finger = make_union(finger, make_capsule((0, 0, 0), (length, 0, 0), 0.0255, LIGHT_SHELL))
        fingers.append(
            make_smooth_union(palm, finger.rotate(y=curl / 2, z=splay).translate(*root), smoothing=0.012)
        )
    solid = make_union(*fingers)
    if shape != "palm":
        return solid
    return solid.rotate(x=180).apply_material(
        SEAM, lambda points: np.hypot(points[0] - 0.06, points[1]) < 0.028
    )


def build_book() -> Solid:
    """The pages face -x."""

    def get_page_emission(points: Array) -> Array:
        is_text = (
            (points[2] % 0.05 < 0.017) & (np.abs(points[2]) < 0.11) & (np.abs(points[1] - 0.125) < 0.075)
        )
        return (
            np.stack([1 - 0.7 * is_text, 0.3 - 0.2 * is_text, 0.25 - 0.2 * is_text]).astype(np.float32) * 0.6
        )

    cover = make_box((0, 0.13, 0), (0.024, 0.27, 0.34), ACCENT, bevel=0.01)
    cover = cover.apply_material(
        LIGHT_SHELL,
        lambda points: (
            (points[0] > 0)
            & (get_rounded_rect_distance(points[1] - 0.14, points[2] - 0.05, 0.07, 0.025, 0.01) < 0)
        ),
    )
    pages = make_box(
        (-0.027, 0.122, 0), (0.04, 0.24, 0.31), Material((0.5, 0, 0), get_page_emission), bevel=0.012
    )
    return make_union(cover, pages).rotate(z=22).add_mirror_copy().scale(BOOK_SCALE, BOOK_SCALE, BOOK_SCALE)


def build_headset() -> Solid:
    goggles = make_box((0.33, 0, 0.0), (0.3, 0.7, 0.3), LIGHT_SHELL, bevel=0.09)
    goggles = goggles.apply_material(DARK, lambda points: points[0] > 0.455).apply_material(
        EMISSIVE_ACCENT,
        lambda points: (
            (points[0] > 0.455) & (get_rounded_rect_distance(points[1], points[2], 0.24, 0.035, 0.035) < 0)
        ),
    )
    strap = make_box((0, 0, 0), np.add(SKULL_SIZE, 0.04), DARK_ACCENT, bevel=SKULL_BEVEL + 0.02)
    return make_union(goggles, strap.intersect(make_box((0, 0, 0.02), (1, 1, 0.11))))


def build_pointer() -> Solid:
    return make_union(
        make_capsule((0, 0, 0), (0.62, 0, 0), 0.024, LIGHT_SHELL, end_radius=0.017),
        make_sphere((0.63, 0, 0), 0.05, EMISSIVE_ACCENT),
    )


def build_pen() -> Solid:
    return make_union(
        make_capsule((-0.24, 0, 0), (0.1, 0, 0), 0.028, ACCENT), make_sphere((0.125, 0, 0), 0.02, SEAM)
    )


def build_lens() -> Solid:
    glass = Material((0.3, 0.3, 0), (0.05, 0.22, 0), opacity=0.15)
    return make_union(
        make_capsule((0, 0, 0), (0.15, 0, 0), 0.024, DARK_ACCENT),
        make_torus((0.29, 0, 0), 0.135, 0.024, SEAM),
        make_ellipsoid((0.29, 0, 0), (0.13, 0.13, 0.02), glass),
    )


HANDHELD_PROPS = frozendict(pointer=build_pointer, pen=build_pen, lens=build_lens)
