"""The hats that are worn at run time, and the rare head accessories. They attach to the head bone."""

import numpy as np

from tools.art.figure.models import ACCENT, DARK, DARK_ACCENT, EMISSIVE_ACCENT, LIGHT_SHELL
from tools.art.solids import (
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


def _build_cone(radius: float, height: float, material: Material) -> Solid:
    """The base is centered on the origin."""
    cone = make_capsule((0, 0, 0), (0, 0, height), radius, material, end_radius=0.022)
    return cone.intersect(make_box((0, 0, 0.5), (1, 1, 1)), smoothing=0.01)


def _build_party_hat() -> Solid:
    cone = _build_cone(0.19, 0.38, ACCENT).apply_material(
        LIGHT_SHELL, lambda points: (points[2] + 0.5 * points[1]) % 0.13 < 0.045
    )
    hat = make_union(
        cone, make_sphere((0, 0, 0.4), 0.058, EMISSIVE_ACCENT), make_torus((0, 0, 0.01), 0.18, 0.03, ACCENT)
    )
    return hat.rotate(x=-14).translate(0.03, 0.07, 0.31)


def _build_top_hat() -> Solid:
    crown = make_cylinder((0, 0, 0.18), 0.225, 0.36, DARK_ACCENT, bevel=0.03)
    crown = crown.apply_material(DARK, lambda points: points[2] < 0.14).apply_material(
        EMISSIVE_ACCENT, lambda points: np.abs(points[2] - 0.085) < 0.035
    )
    brim = make_cylinder((0, 0, 0), 0.37, 0.045, DARK_ACCENT, bevel=0.02)
    return make_union(crown, brim).rotate(x=5, y=-5).translate(z=0.315)


def _build_wizard_hat() -> Solid:
    cone = make_smooth_union(
        make_capsule((0, 0, 0), (0, 0.02, 0.33), 0.29, DARK_ACCENT, end_radius=0.075),
        make_capsule((0, 0.02, 0.34), (-0.06, 0.19, 0.4), 0.07, DARK_ACCENT, end_radius=0.02),
        smoothing=0.03,
    ).intersect(make_box((0, 0, 0.5), (1, 1, 1)))
    cone = cone.apply_material(LIGHT_SHELL, lambda points: points[2] < 0.09)
    brim = make_ellipsoid((0, 0, 0), (0.47, 0.52, 0.035), DARK_ACCENT)
    star = make_sphere((-0.065, 0.21, 0.39), 0.045, EMISSIVE_ACCENT)
    return make_union(cone, brim, star).rotate(y=-9).translate(z=0.275)


def _build_explorer_hat() -> Solid:
    dome = make_ellipsoid((0, 0, 0), (0.35, 0.39, 0.27), ACCENT).intersect(make_box((0, 0, 0.5), (1, 1, 1)))
    dome = dome.apply_material(DARK, lambda points: points[2] < 0.095)
    brim = make_ellipsoid((0.02, 0, 0), (0.48, 0.51, 0.04), ACCENT)
    badge = make_sphere((0.33, 0, 0.09), 0.05, EMISSIVE_ACCENT)
    button = make_sphere((0, 0, 0.27), 0.04, ACCENT)
    return make_union(dome, brim, badge, button).rotate(y=-7).translate(z=0.25)


def _build_crown() -> Solid:
    point = make_union(
        make_capsule((0.2, 0, 0.36), (0.27, 0, 0.54), 0.07, ACCENT, end_radius=0.015),
        make_sphere((0.275, 0, 0.56), 0.04, EMISSIVE_ACCENT),
    )
    band = make_cylinder((0, 0, 0.335), 0.275, 0.1, ACCENT, bevel=0.03).apply_material(
        EMISSIVE_ACCENT, lambda points: np.abs(points[2] - 0.335) < 0.014
    )
    return make_union(band, *(point.rotate(z=72 * index) for index in range(5)))


def _build_halo() -> Solid:
    light = Material((0.2, 0, 0.2), (0.5, 0.35, 0.75), gloss=0.7)
    return make_torus((0, 0, 0), 0.27, 0.034, light).rotate(x=6, y=-15).translate(-0.02, 0, 0.52)


HATS = frozendict(
    {
        "party hat": _build_party_hat,
        "top hat": _build_top_hat,
        "wizard hat": _build_wizard_hat,
        "explorer hat": _build_explorer_hat,
        "crown": _build_crown,
        "halo": _build_halo,
    }
)
