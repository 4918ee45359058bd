"""Lays out the session's captions, as label rows that are fixed to the screen."""

import numpy as np
from PIL import Image

from synapse2d.graphics import fonts
from synapse2d.graphics.batch import FloatRows
from synapse2d.graphics.view_uniform import ViewUniform
from synapse2d.render.city import label_images
from synapse2d.render.city.label_atlas import LabelAtlas, LabelImageKey
from synapse2d.render.city.label_rows import (
    ANCHOR,
    BOTTOM,
    COLUMN_COUNT,
    HEIGHT,
    IMAGE,
    IS_SCREEN_FIXED,
    LEFT,
    TRANSPARENT_TIME,
    WIDTH,
)
from synapse2d.session.display_options import Caption
from synapse2d.session.game_session import GameSession

_FONT_SIZE_FRACTION = 1 / 36  # of the viewport's shorter side
_MIN_FONT_SIZE_PIXELS = 11
_MAX_TEXT_WIDTH_FRACTION = 0.82
_MAX_TEXT_WIDTH_PIXELS = 2000
# Relative to the font size.
_LINE_HEIGHT_RATIO, _LINE_PITCH_RATIO, _SCREEN_MARGIN_RATIO = 1.8, 2.0, 1.4
_DOT_DIAMETER_RATIO, _DOT_CENTER_RATIO, _TEXT_LEFT_RATIO, _TEXT_RIGHT_RATIO = 0.55, 0.95, 1.65, 0.9
_FILL, _BORDER, _TEXT_COLOR = (5, 8, 18, 228), (110, 130, 175, 228), (240, 245, 255, 255)
_RESERVED_EDGE_SHIFT_FRACTION = 0.33  # of the viewport's height, if the bottom edge is reserved


def build_caption_rows(session: GameSession, view: ViewUniform, atlas: LabelAtlas) -> FloatRows:
    """Return one row per caption, centered above the bottom edge, with the newest lowest."""
    font_size = max(_MIN_FONT_SIZE_PIXELS, round(min(view.width, view.height) * _FONT_SIZE_FRACTION))
    max_text_width = min(_MAX_TEXT_WIDTH_PIXELS, round(view.width * _MAX_TEXT_WIDTH_FRACTION))
    bottom = font_size * _SCREEN_MARGIN_RATIO
    if session.display_options.reserved_edge == "bottom":
        bottom += view.height * _RESERVED_EDGE_SHIFT_FRACTION
    rows = np.zeros((len(session.captions), COLUMN_COUNT), np.float32)
    for index, caption in enumerate(reversed(session.captions)):
        rows[index, IMAGE] = atlas.get_image(
            LabelImageKey(_render_caption, (caption, font_size, max_text_width))
        )
        rows[index, BOTTOM] = round(bottom) + index * round(font_size * _LINE_PITCH_RATIO)
    rows[:, ANCHOR] = 0, -1, 0, -1
    rows[:, LEFT] = -rows[:, WIDTH] // 2
    rows[:, TRANSPARENT_TIME] = -1  # the fade-in ended before this tick
    rows[:, IS_SCREEN_FIXED] = True
    return rows


def list_caption_boxes(rows: FloatRows, view: ViewUniform) -> list[tuple[float, ...]]:
    """Return the left, top, right and bottom of each row, in physical pixels."""
    x, y = view.width / 2, view.height
    return [
        (x + left, y - bottom - height, x + left + width, y - bottom)
        for left, bottom, width, height in rows[:, [LEFT, BOTTOM, WIDTH, HEIGHT]].tolist()
    ]


def _render_caption(caption: Caption, font_size: int, max_text_width: int) -> Image.Image:
    text = fonts.truncate_text(caption.text, max_text_width, font_size)
    width = round(fonts.measure_text(text, font_size) + font_size * (_TEXT_LEFT_RATIO + _TEXT_RIGHT_RATIO))
    height = round(font_size * _LINE_HEIGHT_RATIO)
    image = label_images.render_background(width, height, height / 2 - 1, _FILL, _BORDER, 1).copy()
    dot_size = round(font_size * _DOT_DIAMETER_RATIO / 2) * 2 + 2 + height % 2
    dot_color = label_images.to_rgba(caption.color)
    dot = label_images.render_background(dot_size, dot_size, dot_size / 2 - 1, dot_color, dot_color, 0)
    image.alpha_composite(
        dot, (round(font_size * _DOT_CENTER_RATIO - dot_size / 2), (height - dot_size) // 2)
    )
    baseline = round((height + font_size * fonts.CAP_HEIGHT_RATIO) / 2)
    fonts.draw_text(
        image, (round(font_size * _TEXT_LEFT_RATIO), baseline), text, _TEXT_COLOR, font_size, "regular"
    )
    return image
