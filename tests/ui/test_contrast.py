"""The contrast of the theme's text colors."""

from itertools import product

import numpy as np

from synapse2d.theme import DEFAULT_THEME

COLORS = DEFAULT_THEME.ui
TEXT_COLORS = (
    COLORS.text,
    COLORS.muted,
    COLORS.real,
    COLORS.simulated,
    COLORS.pinned,
    COLORS.success,
    COLORS.error,
    COLORS.warning,
    *COLORS.presence.values(),
)
SURFACE_COLORS = COLORS.panel, COLORS.raised, COLORS.hovered, COLORS.selected, COLORS.simulated_background
MIN_CONTRAST_RATIO = 4.5


def compute_contrast_ratio(foreground, background):
    def compute_luminance(color):
        linear = [value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4 for value in color]
        return np.dot(linear, (0.2126, 0.7152, 0.0722))

    return (compute_luminance(foreground) + 0.05) / (compute_luminance(background) + 0.05)


def test_text_colors_meet_contrast_ratio_on_surfaces():
    for color, surface in product(TEXT_COLORS, SURFACE_COLORS):
        assert compute_contrast_ratio(color, surface) >= MIN_CONTRAST_RATIO, (color, surface)


def test_text_colors_meet_contrast_ratio_on_tags():
    for color, surface in product(TEXT_COLORS, (COLORS.panel, COLORS.simulated_background)):
        tag_color = np.multiply(color, 0.12) + np.multiply(surface, 0.88)
        assert compute_contrast_ratio(color, tag_color) >= MIN_CONTRAST_RATIO, (color, surface)
