"""The window icon: a neuron with a face."""

import numpy as np
from PIL import Image

from tools.art.props.canvas import Canvas, get_circle_point, sample_arc
from tools.art.props.materials import COLORS, lighten_color, scale_color

ICON_SIZE_PIXELS = 256
_AXON_COLORS = frozendict(
    {
        38: COLORS.gold,
        90: COLORS.cyan,
        142: COLORS.rooms["arcade"],
        222: COLORS.violet,
        318: COLORS.rooms["classroom"],
    }
)  # by angle


def draw_icon() -> Image.Image:
    canvas = Canvas(1, 1, ICON_SIZE_PIXELS)
    canvas.draw_rect(0, 0, 0.98, 0.98, (0.03, 0.05, 0.11), bevel=0.22)
    for angle, color in _AXON_COLORS.items():
        radius = 0.39 if angle == 90 else 0.45
        for progress in np.linspace(0, 1, 60):
            canvas.draw_circle(
                *get_circle_point(0, -0.02, 0.24 + (radius - 0.24) * progress, angle),
                0.013 + 0.08 * (1 - progress) ** 3,
                scale_color(COLORS.cyan, 0.8),
            )
        canvas.draw_circle(*get_circle_point(0, -0.02, radius, angle), 0.052, color)
    canvas.draw_rect(0, -0.03, 0.62, 0.54, COLORS.cyan, bevel=0.25)
    canvas.draw_rect(0, -0.03, 0.57, 0.49, (0.17, 0.23, 0.4), bevel=0.228)
    canvas.draw_rect(0, -0.045, 0.47, 0.33, (0.015, 0.025, 0.06), bevel=0.15)
    for side in (-1, 1):
        canvas.draw_rect(side * 0.1, -0.015, 0.085, 0.135, lighten_color(COLORS.cyan, 0.65), bevel=0.042)
    canvas.draw_line(sample_arc(0, -0.07, 0.075, 232, 308), 0.02, lighten_color(COLORS.cyan, 0.3))
    # Clamp the glow to the alpha, so that Pillow can convert to straight alpha.
    pixels = canvas.to_image(glow_strength=0.7).to_uint8()
    pixels[..., :3] = np.minimum(pixels[..., :3], pixels[..., 3:])
    return Image.frombytes("RGBa", (ICON_SIZE_PIXELS, ICON_SIZE_PIXELS), pixels.tobytes()).convert("RGBA")
