"""The backdrop of a card: a glow, a network of distant neurons, and a neuron for the agents to stand on."""

import cmath
import math
import random
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from synapse2d.core.color import Color
from synapse2d.recording.card.figure import Placement
from synapse2d.recording.card.painter import CARD_HEIGHT, CARD_SIZE, CARD_WIDTH, Painter, Point
from synapse2d.theme import WorldColors

_SKY_COLOR = (0.035, 0.05, 0.115)
_PLATFORM_COLOR = (0.03, 0.05, 0.11)
_PLATFORM_THICKNESS = 14
_NEURON_SPACING = 118
_DENDRITE_COUNT = 22
_DENDRITE_STEP_COUNT = 22
_BRANCH_PROBABILITY = 0.09
_STAR_COUNT = 90
_BLOOM_DIVISOR = 4

type Light = NDArray[np.float32]  # (height, width, 3), additive


class BackdropSpec(NamedTuple):
    center: Point  # of the platform
    radii: Point
    glow_center: Point
    glow_radii: Point
    color: Color
    secondary_color: Color


def render_backdrop(
    spec: BackdropSpec, placements: Sequence[Placement], colors: WorldColors, seed: int
) -> Image.Image:
    rng = random.Random(seed)
    (glow_x, glow_y), (radius_x, radius_y) = spec.glow_center, spec.glow_radii
    light = np.zeros((CARD_HEIGHT, CARD_WIDTH, 3), np.float32) + np.float32(_SKY_COLOR)
    light += _compute_falloff(spec.glow_center, spec.glow_radii) * np.float32(spec.color) * 0.62
    light += (
        _compute_falloff((glow_x + radius_x, glow_y - radius_y), (1.2 * radius_x, radius_y))
        * np.float32(spec.secondary_color)
        * 0.34
    )
    light += _compute_falloff((0, CARD_HEIGHT), (620, 330)) * np.float32(colors.violet) * 0.1

    network = Painter()
    _draw_network(network, spec, colors, rng)
    visibility = _compute_falloff((glow_x, glow_y + 50), (1.25 * radius_x, 1.25 * radius_y))
    light += _compute_bloom(network) * visibility**1.5
    dendrites = Painter()
    _draw_dendrites(dendrites, spec, colors, rng)
    light += _compute_bloom(dendrites) * _compute_falloff(spec.center, (1.75 * spec.radii[0], 120))

    platform = Painter()
    (x, y), radii = spec.center, spec.radii
    platform.draw_ellipse((x, y + _PLATFORM_THICKNESS), radii, colors.background)
    platform.draw_ellipse(spec.center, radii, _PLATFORM_COLOR)
    pixels = np.asarray(platform.build_image(), np.float32) / 255
    light += (pixels[..., :3] - light) * pixels[..., 3:]
    floor_light = _compute_falloff(spec.center, (0.8 * radii[0], 0.8 * radii[1])) * np.float32(spec.color)
    light += floor_light * pixels[..., 3:] * 0.55
    rings = Painter()
    _draw_rings(rings, spec, colors)
    light += _compute_bloom(rings)
    for placement in placements:
        scale = placement.pixels_per_unit
        light *= 1 - 0.8 * _compute_falloff((placement.x, placement.y), (0.36 * scale, 0.075 * scale))

    dither = np.random.default_rng(0).random((CARD_HEIGHT, CARD_WIDTH, 1), np.float32)  # prevents banding
    return Image.fromarray((light * 255 + dither).clip(0, 255).astype(np.uint8)).convert("RGBA")


def _compute_falloff(center: Point, radii: Point) -> NDArray[np.float32]:
    """Return a Gaussian with a peak of 1, with shape (height, width, 1)."""
    columns, rows = (
        np.exp(-(((np.arange(length, dtype=np.float32) - middle) / radius) ** 2))
        for length, middle, radius in zip(CARD_SIZE, center, radii, strict=True)
    )
    return np.outer(rows, columns)[..., None]


def _compute_bloom(painter: Painter) -> Light:
    image = Image.alpha_composite(Image.new("RGBA", CARD_SIZE, "black"), painter.build_image()).convert("RGB")
    blurred = image.reduce(_BLOOM_DIVISOR).filter(ImageFilter.GaussianBlur(2.5))
    halo = blurred.resize(CARD_SIZE, Image.Resampling.BILINEAR)
    return (np.asarray(image, np.float32) + 1.6 * np.asarray(halo, np.float32)) / 255


def _draw_network(painter: Painter, spec: BackdropSpec, colors: WorldColors, rng: random.Random) -> None:
    """Draw neurons on a jittered triangular grid, with curved axons between some neighbors."""
    positions = {
        (column, row): _NEURON_SPACING
        * complex(column + row % 2 / 2 + rng.uniform(-0.3, 0.3), 0.8 * row + rng.uniform(-0.25, 0.25))
        for column in range(-1, CARD_WIDTH // _NEURON_SPACING + 2)
        for row in range(int(spec.center[1] / _NEURON_SPACING / 0.8))
    }
    for (column, row), start in positions.items():
        for neighbor in (column + 1, row), (column, row + 1), (column + (1 if row % 2 else -1), row + 1):
            if neighbor in positions and rng.random() < 0.62:
                end, bend = positions[neighbor], rng.uniform(-0.14, 0.14) * 1j
                curve = (start + (end - start) * (t + bend * math.sin(math.pi * t)) for t in np.r_[0:1:12j])
                painter.draw_line([(point.real, point.imag) for point in curve], (*colors.cyan, 0.2), 1.5)
    room_colors = list(colors.rooms.values())
    for position in positions.values():
        center, color, radius = (position.real, position.imag), rng.choice(room_colors), rng.uniform(5, 13)
        painter.draw_ellipse(center, (radius, radius), (*color, 0.14))
        painter.draw_ellipse(center, (radius, radius), (*color, 0.6), 1.5)
        painter.draw_ellipse(center, (radius / 3.5, radius / 3.5), color)
    for _ in range(_STAR_COUNT):
        center, radius = (rng.uniform(0, CARD_WIDTH), rng.uniform(0, CARD_HEIGHT)), rng.uniform(0.5, 1.5)
        painter.draw_ellipse(center, (radius, radius), (*colors.white, rng.uniform(0.3, 0.9)))


def _draw_dendrites(painter: Painter, spec: BackdropSpec, colors: WorldColors, rng: random.Random) -> None:
    """Draw tapering branches on the ground. Their coordinates are multiples of the platform's radii."""
    (x, y), (radius_x, radius_y) = spec.center, spec.radii
    angles = [math.tau * (index + rng.random()) / _DENDRITE_COUNT for index in range(_DENDRITE_COUNT)]
    branches = [(cmath.rect(1, angle), angle, _DENDRITE_STEP_COUNT) for angle in angles]
    while branches:
        start, angle, step_count = branches.pop()
        points = [start]
        for remaining_count in range(step_count, 0, -1):
            angle += rng.uniform(-0.28, 0.28)
            points.append(points[-1] + cmath.rect(0.05, angle))
            if rng.random() < _BRANCH_PROBABILITY:
                branches.append((points[-1], angle + rng.choice((-0.8, 0.8)), remaining_count * 2 // 3))
        projected = [(x + point.real * radius_x, y + point.imag * radius_y) for point in points]
        for index, segment in enumerate(pairwise(projected)):
            strength = (step_count - index) / _DENDRITE_STEP_COUNT
            painter.draw_line(segment, (*colors.cyan, 0.25 + 0.4 * strength), 0.8 + 2 * strength)


def _draw_rings(painter: Painter, spec: BackdropSpec, colors: WorldColors) -> None:
    (x, y), (radius_x, radius_y) = spec.center, spec.radii
    lower_edge = [
        (x + radius_x * math.cos(angle), y + _PLATFORM_THICKNESS + radius_y * math.sin(angle))
        for angle in np.linspace(0, math.pi, 90)
    ]
    painter.draw_line([(x + radius_x, y), *lower_edge, (x - radius_x, y)], (*colors.cyan, 0.3), 1.5)
    painter.draw_ellipse(spec.center, spec.radii, colors.cyan, 3)
    painter.draw_ellipse(spec.center, (0.84 * radius_x, 0.8 * radius_y), (*spec.color, 0.4), 1.5)
