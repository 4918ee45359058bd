"""Emissive 2D images: the facial features, the floating panels and the book page."""

from collections.abc import Callable
from functools import partial

import numpy as np

from tools.art.figure.models import get_rounded_rect_distance
from tools.art.solids import Array
from tools.art.sprite_image import SpriteImage, blur_pixels

# Tint channels, as in `models`.
EMISSIVE = (0.42, 1, 0)
WHITE = (1, 1, 0.7)
ACCENT = (0.2, 0, 1)
BLACK = (0.015, 0.06, 0)

_HALF_SIZE_UNITS = 0.48
_GLOW_SIGMA_UNITS = 0.02
_GLOW_STRENGTH = 0.45

type Layer = tuple[Array, tuple, float]  # signed distances, tint channels, opacity
type Decal = Callable[[Array, Array], list[Layer]]


def _get_ellipse_distance(x: Array, y: Array, half_x: float, half_y: float) -> Array:
    normalized_radius = np.hypot(x / half_x, y / half_y) + 1e-9
    return (normalized_radius - 1) * normalized_radius / (np.hypot(x / half_x**2, y / half_y**2) + 1e-9)


def _get_arc_distance(x: Array, y: Array, radius: float, degrees: float, thickness: float) -> np.ndarray:
    """The arc opens upward, with its lowest point at the origin."""
    angle = np.minimum(np.arctan2(np.abs(x), radius - y), np.radians(degrees))
    return np.hypot(np.abs(x) - radius * np.sin(angle), y - radius + radius * np.cos(angle)) - thickness


def _get_diamond_distance(x: Array, y: Array) -> Array:
    return (np.abs(x) * 0.77 + np.abs(y) * 0.64) - 0.076


# The signed distance of each open eye. +x is toward the temple.
_EYE_DISTANCES: frozendict[str, Callable[[Array, Array], Array]] = frozendict(
    oval=lambda x, y: _get_ellipse_distance(x, y, 0.068, 0.105),
    round=lambda x, y: np.abs(np.hypot(x, y) - 0.066) - 0.031,
    square=lambda x, y: get_rounded_rect_distance(x, y, 0.08, 0.08, 0.018),
    drowsy=lambda x, y: np.maximum(_get_ellipse_distance(x, y - 0.02, 0.094, 0.1), y - 0.03),
    sharp=lambda x, y: np.maximum(
        _get_ellipse_distance(x * 0.92 + y * 0.39, y * 0.92 - x * 0.39, 0.1, 0.074),
        y * 0.95 - x * 0.3 - 0.045,
    ),
    diamond=_get_diamond_distance,
)
# The half width, the half height and the vertical offset of the pupil that fits each eye.
_PUPIL_ELLIPSES = frozendict(
    oval=(0.05, 0.078, 0),
    round=(0.068, 0.068, 0),
    square=(0.054, 0.056, 0),
    drowsy=(0.054, 0.044, -0.016),
    sharp=(0.04, 0.048, -0.01),
    diamond=(0.046, 0.054, 0),
)


def _draw_open_eye(x: Array, y: Array, shape: str) -> list[Layer]:
    return [(_EYE_DISTANCES[shape](x, y), (0.42 - y * 2.5, 1, 0), 1)]


def _draw_pupil(x: Array, y: Array, shape: str) -> list[Layer]:
    half_x, half_y, offset_y = _PUPIL_ELLIPSES[shape]
    y = y - offset_y
    iris = _get_ellipse_distance(x, y, half_x, half_y)
    if shape == "square":
        iris = get_rounded_rect_distance(x, y, half_x, half_y, 0.018)
    return [
        (iris, (0.02, 0.2 - np.minimum(y / half_y, 0.27) * 0.49, 0), 1),
        (iris + 0.32 * min(half_x, half_y), BLACK, 1),
        (np.hypot(x + 0.34 * half_x, y - 0.39 * half_y) - 0.017, WHITE, 1),
        (np.hypot(x - 0.34 * half_x, y + 0.35 * half_y) - 0.008, WHITE, 0.85),
    ]


def _draw_sad_eye(x: Array, y: Array) -> list[Layer]:
    return [
        (
            np.maximum(_get_ellipse_distance(x, y + 0.005, 0.078, 0.085), y * 0.87 + x * 0.5 - 0.02),
            EMISSIVE,
            1,
        )
    ]


def _draw_smirk(x: Array, y: Array) -> list[Layer]:
    u, v = x * 0.94 + y * 0.34, y * 0.94 - x * 0.34
    return [(_get_arc_distance(u - 0.025, v + 0.018, 0.1, 33, 0.013), EMISSIVE, 1)]


def _draw_toothy_smile(x: Array, y: Array) -> list[Layer]:
    teeth = _get_arc_distance(x, y + 0.012, 0.2, 21, 0.024)
    return [(np.maximum(teeth, 0.005 - np.abs((x + 0.024) % 0.048 - 0.024)), EMISSIVE, 1)]


def _draw_grin(x: Array, y: Array) -> list[Layer]:
    return [(np.maximum(_get_ellipse_distance(x, y - 0.016, 0.052, 0.05), y - 0.012) - 0.006, EMISSIVE, 1)]


def _draw_hurt_eye(x: Array, y: Array) -> list[Layer]:
    """Draw a chevron."""
    u = x * 0.87 + np.abs(y) * 0.5
    v = np.abs(y) * 0.87 - x * 0.5
    return [(get_rounded_rect_distance(u - 0.012, v - 0.026, 0.078, 0.019, 0.019), EMISSIVE, 1)]


def _draw_panel(x: Array, y: Array, scroll: int) -> list[Layer]:
    edge_distance = get_rounded_rect_distance(x, y, 0.4, 0.24, 0.05)
    layers: list[Layer] = [(edge_distance, (0.02, 0.4, 0), 0.5), (np.abs(edge_distance) - 0.01, EMISSIVE, 1)]
    code_lines = ((0, 0.2), (0.07, 0.26), (0.07, 0.12), (0, 0.29))
    for row in range(4):
        line_index = (row + scroll) % len(code_lines)
        indent, half_width = code_lines[line_index]
        bar_distance = get_rounded_rect_distance(
            x + 0.32 - indent - half_width, y - 0.15 + row * 0.1, half_width, 0.019, 0.019
        )
        layers.append((bar_distance, ACCENT if line_index == 2 else EMISSIVE, 1))
    return layers


def _draw_book_page(x: Array, y: Array) -> list[Layer]:
    return [(get_rounded_rect_distance(x - 0.14, y, 0.14, 0.185, 0.012), (1, 0.22, 0.18), 1)]


# By image name: the slot, the attachment and, if the attachment differs between agents, the variant.
FACE_FEATURES: frozendict[str, Decal] = frozendict(
    {
        **{f"eye/open/{shape}": partial(_draw_open_eye, shape=shape) for shape in _EYE_DISTANCES},
        **{f"pupil/pupil/{shape}": partial(_draw_pupil, shape=shape) for shape in _EYE_DISTANCES},
        "eye/sad": _draw_sad_eye,
        "eye/off": lambda x, y: [(get_rounded_rect_distance(x, y, 0.065, 0.014, 0.014), (0.1, 0.45, 0), 1)],
        "eye/happy": lambda x, y: [(_get_arc_distance(x, 0.035 - y, 0.062, 82, 0.021), EMISSIVE, 1)],
        "eye/shut": lambda x, y: [(_get_arc_distance(x, y + 0.035, 0.085, 50, 0.019), EMISSIVE, 1)],
        "eye/hurt": _draw_hurt_eye,
        "brow/brow": lambda x, y: [(_get_arc_distance(x, -y, 0.13, 17, 0.0085), (0.2, 0.85, 0), 1)],
        "mouth/smile/smile": lambda x, y: [(_get_arc_distance(x, y + 0.016, 0.068, 52, 0.013), EMISSIVE, 1)],
        "mouth/smile/cat": lambda x, y: [
            (_get_arc_distance(np.abs(x) - 0.036, y + 0.022, 0.036, 85, 0.011), EMISSIVE, 1)
        ],
        "mouth/smile/smirk": _draw_smirk,
        "mouth/smile/toothy": _draw_toothy_smile,
        "mouth/frown": lambda x, y: [(_get_arc_distance(x, -y, 0.062, 42, 0.012), EMISSIVE, 1)],
        "mouth/flat": lambda x, y: [(get_rounded_rect_distance(x, y, 0.034, 0.01, 0.01), EMISSIVE, 1)],
        "mouth/round": lambda x, y: [
            (np.abs(_get_ellipse_distance(x, y + 0.004, 0.021, 0.025)) - 0.009, EMISSIVE, 1)
        ],
        "mouth/grin": _draw_grin,
    }
)
PLANAR_PROPS: frozendict[str, Decal] = frozendict(leaf=_draw_book_page) | {
    f"panel{index}": partial(_draw_panel, scroll=index) for index in range(4)
}


def rasterize_decal(decal: Decal, pixels_per_unit: float) -> SpriteImage:
    half_size = int(_HALF_SIZE_UNITS * pixels_per_unit)
    y, x = ((np.mgrid[-half_size:half_size, -half_size:half_size] + 0.5) / pixels_per_unit).astype(np.float32)
    pixels = np.zeros((2 * half_size, 2 * half_size, 4), np.float32)
    for distance, color, opacity in decal(x, -y):
        coverage = np.clip(0.5 - distance * pixels_per_unit, 0, 1)[..., None] * opacity
        pixels += (np.dstack(np.broadcast_arrays(*color, np.ones_like(x))).clip(0, 1) - pixels) * coverage
    pixels[..., 1:3] += (
        blur_pixels(pixels[..., 1:3], _GLOW_SIGMA_UNITS * pixels_per_unit)
        * _GLOW_STRENGTH
        * (1 - pixels[..., 3:])
    )
    return SpriteImage(pixels, (half_size, half_size), pixels_per_unit).trim()
