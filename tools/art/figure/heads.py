"""The head shapes. All share the face plate and the girth at the brow, so any headwear fits any head."""

import numpy as np

from tools.art.figure.models import (
    ACCENT,
    EMISSIVE_ACCENT,
    JOINT,
    SEAM,
    SHELL,
    SKULL,
    build_disc,
    get_rounded_rect_distance,
)
from tools.art.solids import (
    Array,
    Solid,
    make_box,
    make_capsule,
    make_ellipsoid,
    make_smooth_union,
    make_sphere,
    make_union,
)


def _add_seams(skull: Solid) -> Solid:
    """Add a seam over the crown and two vents at the back, which show the presence color from behind."""

    def get_vent_distance(points: Array) -> Array:
        return np.where(
            points[0] < 0,
            get_rounded_rect_distance(points[1], np.abs(points[2] + 0.06) - 0.045, 0.16, 0.03, 0.03),
            1,
        )

    return (
        skull.apply_material(JOINT, lambda points: (np.abs(points[0] + 0.03) < 0.036) & (points[2] > 0))
        .apply_material(SEAM, lambda points: (np.abs(points[0] + 0.03) < 0.017) & (points[2] > 0))
        .apply_material(JOINT, lambda points: get_vent_distance(points) < 0)
        .apply_material(SEAM, lambda points: get_vent_distance(points) < -0.012)
    )


def _build_classic_head() -> Solid:
    ear = make_union(
        build_disc((-0.03, 0.415, -0.03), 0.145, 0.07, JOINT, "y"),
        build_disc((-0.03, 0.45, -0.03), 0.115, 0.09, ACCENT, "y").apply_material(
            EMISSIVE_ACCENT, lambda points: np.hypot(points[0] + 0.03, points[2] + 0.03) < 0.055
        ),
    )
    return make_union(_add_seams(SKULL), ear.add_mirror_copy())


def _build_square_head() -> Solid:
    column = make_box((0, 0, 0), (0.69, 0.79, 2), SHELL, bevel=0.19)
    skull = column.intersect(make_box((0, 0, -0.005), (2, 2, 0.67)), smoothing=0.075)
    ear = make_box((-0.03, 0.41, -0.04), (0.17, 0.09, 0.34), ACCENT, bevel=0.022).apply_material(
        EMISSIVE_ACCENT, lambda points: (np.abs(points[0] + 0.03) < 0.025) & (np.abs(points[2] + 0.04) < 0.11)
    )
    return make_union(_add_seams(skull), ear.add_mirror_copy())


def _build_round_head() -> Solid:
    skull = make_ellipsoid((0, 0, 0.005), (0.385, 0.405, 0.385), SHELL)
    ear = make_union(
        build_disc((-0.03, 0.39, -0.03), 0.085, 0.05, JOINT, "y"),
        make_sphere((-0.03, 0.42, -0.03), 0.06, EMISSIVE_ACCENT),
    )
    return make_union(_add_seams(skull), ear.add_mirror_copy())


def _build_wide_head() -> Solid:
    skull = make_smooth_union(
        make_box((0, 0, -0.01), (0.68, 0.76, 0.64), SHELL, bevel=0.29),
        make_ellipsoid((-0.02, 0, -0.09), (0.36, 0.54, 0.225), SHELL),
        smoothing=0.07,
    )
    fin = make_capsule((-0.03, 0.48, -0.03), (-0.06, 0.6, 0.12), 0.085, ACCENT, end_radius=0.022)
    return make_union(_add_seams(skull), fin.add_mirror_copy())


HEADS = frozendict(
    classic=_build_classic_head, square=_build_square_head, round=_build_round_head, wide=_build_wide_head
)
