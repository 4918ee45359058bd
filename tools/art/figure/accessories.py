"""The head accessories, about the center of the head, and the body accessories, about the hips."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from synapse2d.life.appearance import BODY_ACCESSORIES, HEAD_ACCESSORIES
from tools.art.figure.body import HEAD_HEIGHT, HIP_HEIGHT
from tools.art.figure.hats import HATS
from tools.art.figure.models import (
    ACCENT,
    DARK,
    DARK_ACCENT,
    EMISSIVE_ACCENT,
    JOINT,
    LIGHT_SHELL,
    SEAM,
    SKULL_BEVEL,
    SKULL_SIZE,
    build_disc,
)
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


class Bodywear(NamedTuple):
    front: Solid  # drawn over the torso
    back: Solid | None = None  # drawn behind the body, unless it is viewed from behind


def build_headwear() -> dict[str, Solid]:
    """Return a solid for each of HEADWEAR."""
    common = zip(HEAD_ACCESSORIES, _build_visors() + _build_antennas(), strict=False)
    return dict(common) | {name: build_hat() for name, build_hat in HATS.items()}


def build_bodywear() -> dict[str, Bodywear]:
    """Return the solids of each of BODY_ACCESSORIES."""
    scarves = [Bodywear(scarf.translate(z=HEAD_HEIGHT - HIP_HEIGHT - 0.02)) for scarf in _build_scarves()]
    backpacks = map(Bodywear, _build_harnesses(), _build_backpacks(), strict=True)
    return dict(zip(BODY_ACCESSORIES, [*scarves, *backpacks], strict=True))


def _build_headband(bottom: float, top: float, material: Material = ACCENT) -> Solid:
    hood = make_box((0, 0, 0), np.add(SKULL_SIZE, 0.05), material, bevel=SKULL_BEVEL + 0.025)
    return hood.intersect(make_box((0, 0, (bottom + top) / 2), (1, 1, top - bottom)), smoothing=0.012)


def _build_brim() -> Solid:
    return make_ellipsoid((0, 0, 0), (0.24, 0.29, 0.026), ACCENT).rotate(y=-16).translate(0.28, 0, 0.255)


def _build_wire(
    *points: tuple[float, float, float], radius: float = 0.017, material: Material = JOINT
) -> Solid:
    return make_union(*(make_capsule(start, end, radius, material) for start, end in pairwise(points)))


def _build_eyepiece(y: float, radius: float) -> Solid:
    glass = make_ellipsoid((0.045, 0, 0), (0.035, radius * 0.64, radius * 0.64), EMISSIVE_ACCENT)
    return (
        make_union(
            build_disc((0, 0, 0), radius, 0.1, ACCENT, "x"),
            build_disc((0.03, 0, 0), radius * 0.8, 0.05, DARK, "x"),
            glass,
        )
        .rotate(y=-32)
        .translate(0.245, y, 0.275)
    )


def _build_visors() -> list[Solid]:
    shade = make_box((0, 0, 0), (0.05, 0.6, 0.17), ACCENT, bevel=0.024).apply_material(
        EMISSIVE_ACCENT,
        lambda points: (np.abs(points[2]) < 0.03) & (np.abs(points[1]) < 0.24) & (points[0] > 0),
    )
    cap = make_smooth_union(
        _build_headband(0.2, 0.5, DARK_ACCENT),
        make_ellipsoid((0, 0, 0.27), (0.27, 0.33, 0.135), DARK_ACCENT),
        smoothing=0.03,
    )
    cap = cap.apply_material(
        ACCENT,
        lambda points: np.abs(np.arctan2(points[1], points[0]) % (np.pi / 1.5) - np.pi / 3) > np.pi / 6,
    )
    wing = make_capsule((0.28, 0, 0.22), (0.22, 0.23, 0.43), 0.045, ACCENT, end_radius=0.016)
    return [
        make_union(_build_headband(0.2, 0.27), _build_brim()),
        make_union(_build_headband(0.2, 0.265, DARK_ACCENT), _build_eyepiece(0.115, 0.108).add_mirror_copy()),
        make_union(_build_headband(0.2, 0.26, DARK_ACCENT), shade.rotate(y=-35).translate(0.25, 0, 0.3)),
        make_union(cap, _build_brim().rotate(z=-24), make_sphere((0, 0, 0.405), 0.036, LIGHT_SHELL)),
        make_union(_build_headband(0.2, 0.275), _build_eyepiece(0, 0.1)),
        make_union(
            _build_headband(0.2, 0.26),
            wing.add_mirror_copy(),
            make_sphere((0.3, 0, 0.23), 0.052, EMISSIVE_ACCENT),
        ),
    ]


def _build_antennas() -> list[Solid]:
    base = make_ellipsoid((0, 0, 0.33), (0.075, 0.075, 0.04), JOINT)
    stalk = make_union(
        _build_wire((0, 0.14, 0.3), (0.02, 0.18, 0.44), (0.06, 0.25, 0.52)),
        make_sphere((0.06, 0.26, 0.53), 0.052, EMISSIVE_ACCENT),
    )
    ear = make_capsule((0.02, 0.22, 0.26), (0.02, 0.31, 0.47), 0.12, ACCENT, end_radius=0.028)
    leaf = make_ellipsoid((0, 0.115, 0), (0.06, 0.12, 0.036), ACCENT)
    bolt = _build_wire(
        (0, 0, 0.33),
        (0.04, 0.06, 0.45),
        (-0.04, -0.05, 0.47),
        (0.02, 0.03, 0.62),
        radius=0.027,
        material=EMISSIVE_ACCENT,
    )
    return [
        make_union(
            base, _build_wire((0, 0, 0.33), (0, 0, 0.52)), make_sphere((0, 0, 0.56), 0.072, EMISSIVE_ACCENT)
        ),
        stalk.add_mirror_copy(),
        ear.add_mirror_copy(),
        make_union(
            base,
            _build_wire((0, 0, 0.33), (0, 0, 0.44)),
            make_torus((0, 0, 0), 0.085, 0.026, EMISSIVE_ACCENT).rotate(y=90, z=-20).translate(z=0.53),
        ),
        make_union(
            base,
            _build_wire((0, 0, 0.33), (0, 0, 0.47)),
            leaf.rotate(x=28).translate(z=0.46).add_mirror_copy().rotate(z=-20),
        ),
        make_union(base, bolt),
    ]


def _build_scarves() -> list[Solid]:
    """The origin is the center of the head."""

    def build_collar(thickness: float = 0.062) -> Solid:
        return make_torus((0, 0, -0.375), 0.185, thickness, ACCENT).scale(0.95, 1.12, 1)

    def build_tail(
        x: float, y: float, roll_degrees: float, tilt_degrees: float, length: float = 0.26
    ) -> Solid:
        cloth = make_box((0, 0, -length / 2), (0.045, 0.115, length), ACCENT, bevel=0.022)
        cloth = cloth.apply_material(LIGHT_SHELL, lambda points: np.abs(points[2] + length - 0.05) < 0.014)
        return cloth.rotate(x=roll_degrees, y=tilt_degrees).translate(x, y, -0.38)

    striped = make_union(
        build_collar(0.07), build_tail(0.22, -0.13, -8, -4), build_tail(-0.22, 0.08, 10, 14, 0.3)
    )
    kerchief = (
        make_capsule((0, 0, -0.36), (0, 0, -0.55), 0.15, ACCENT, end_radius=0.025)
        .scale(0.35, 1.1, 1)
        .translate(0.2)
    )
    bow = (
        make_capsule((0, 0, -0.42), (0, 0.13, -0.42), 0.025, ACCENT, end_radius=0.072)
        .scale(0.6, 1, 1)
        .translate(0.235)
    )
    hood = make_ellipsoid((-0.24, 0, -0.44), (0.11, 0.2, 0.14), ACCENT)
    return [
        make_union(build_collar(), build_tail(0.22, 0.125, 8, -4), build_tail(-0.22, -0.06, -8, 12, 0.2)),
        striped.apply_material(LIGHT_SHELL, lambda points: (points[1] * 0.8 + points[2]) % 0.12 < 0.04),
        make_union(build_collar(0.045), kerchief, build_tail(-0.21, 0, 35, 25, 0.15).add_mirror_copy()),
        make_union(
            build_collar(0.04), bow.add_mirror_copy(), make_sphere((0.255, 0, -0.42), 0.036, LIGHT_SHELL)
        ),
        make_union(
            build_collar(), build_tail(-0.2, 0.08, 42, 48, 0.42), build_tail(-0.2, 0.04, 18, 30, 0.33)
        ),
        make_union(
            build_collar(0.072),
            hood,
            _build_wire((0.24, 0.06, -0.42), (0.22, 0.1, -0.56), material=LIGHT_SHELL).add_mirror_copy(),
        ),
    ]


def _build_harnesses() -> list[Solid]:
    """Return the straps of each backpack, which identify it from the front."""
    vest = make_box((0, 0, 0.25), (0.405, 0.47, 0.4), ACCENT, bevel=0.17)

    def build_strap(y: float, roll_degrees: float, width: float = 0.07) -> Solid:
        slab = make_box((0, 0, 0), (1, width, 1)).rotate(x=roll_degrees).translate(0, y, 0.245)
        return vest.intersect(slab, smoothing=0.01)

    shoulder_straps = build_strap(0.135, 0).add_mirror_copy()
    belt = make_torus((0, 0, 0.09), 0.165, 0.042, ACCENT).scale(1, 1.1, 1)
    plate = make_ellipsoid((0.12, 0, 0.19), (0.115, 0.17, 0.19), ACCENT).apply_material(
        DARK_ACCENT, lambda points: (np.abs(points[1]) < 0.009) | ((points[2] - 0.05) % 0.095 < 0.016)
    )
    feather = (
        make_ellipsoid((0, 0.075, 0), (0.03, 0.085, 0.034), ACCENT).rotate(x=28).translate(0.2, 0.02, 0.27)
    )
    buckle = make_box((0.205, 0, 0.09), (0.04, 0.1, 0.085), EMISSIVE_ACCENT, bevel=0.015)
    return [
        shoulder_straps,
        make_union(belt, buckle, build_strap(0.15, 0, 0.04).add_mirror_copy()),
        feather.add_mirror_copy(),
        plate,
        build_strap(0, 42, 0.1),
        build_strap(0, 45, 0.06).add_mirror_copy(),
    ]


def _build_backpacks() -> list[Solid]:
    def build_bag(width: float, height: float) -> Solid:
        body = make_box((-0.28, 0, 0.22), (0.24, width, height), ACCENT, bevel=0.08)
        pocket = make_box((-0.4, 0, 0.15), (0.08, width * 0.6, 0.16), DARK_ACCENT, bevel=0.03)
        return make_union(
            body, pocket.apply_material(LIGHT_SHELL, lambda points: np.abs(points[2] - 0.19) < 0.01)
        )

    tank = make_union(
        make_capsule((-0.27, 0.15, 0.12), (-0.27, 0.15, 0.34), 0.115, ACCENT).apply_material(
            LIGHT_SHELL, lambda points: np.abs(points[2] - 0.26) < 0.022
        ),
        make_cylinder((-0.27, 0.15, 0), 0.075, 0.07, DARK, bevel=0.015),
        make_capsule((-0.27, 0.15, -0.04), (-0.27, 0.15, -0.13), 0.05, SEAM, end_radius=0.012),
    )
    feathers = [
        make_ellipsoid((0, length, 0), (0.03, length, 0.062), ACCENT)
        .rotate(x=tilt_degrees, z=28)
        .translate(-0.2, 0.05, 0.24)
        for length, tilt_degrees in ((0.34, 22), (0.3, 2), (0.23, -20))
    ]
    shell = make_ellipsoid((-0.2, 0, 0.2), (0.24, 0.39, 0.33), ACCENT).intersect(
        make_box((-0.5, 0, 0.2), (0.72, 1, 1)), smoothing=0.02
    )
    shell = shell.apply_material(
        DARK_ACCENT,
        lambda points: (np.abs(np.abs(points[1]) - 0.1) < 0.012) | (np.abs(points[2] - 0.22) < 0.012),
    )
    bedroll = build_disc((-0.3, 0, 0.4), 0.1, 0.86, LIGHT_SHELL, "y").apply_material(
        ACCENT, lambda points: np.abs(np.abs(points[1]) - 0.27) < 0.04
    )
    key_handle = (
        make_torus((0, 0, 0), 0.14, 0.045, ACCENT)
        .rotate(y=55)
        .translate(-0.42, 0.2, 0.22)
        .scale(1, 1.35, 1)
        .add_mirror_copy()
        .rotate(x=20, pivot=(0, 0, 0.22))
    )
    return [
        build_bag(0.62, 0.46),
        make_union(
            tank.translate(y=0.1).add_mirror_copy(),
            make_box((-0.22, 0, 0.24), (0.12, 0.4, 0.2), DARK_ACCENT, bevel=0.04),
        ),
        make_union(*feathers).add_mirror_copy(),
        shell,
        make_union(build_bag(0.44, 0.36), bedroll),
        make_union(
            make_smooth_union(
                make_capsule((-0.15, 0, 0.22), (-0.43, 0, 0.22), 0.04, ACCENT),
                build_disc((-0.19, 0, 0.22), 0.1, 0.06, ACCENT, "x"),
                smoothing=0.03,
            ),
            key_handle,
        ),
    ]
