"""Rasterizes ID pills and speech bubbles. Sizes are in physical pixels; images have a transparent border."""

from functools import lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw

from synapse2d.core.color import Color
from synapse2d.graphics import fonts
from synapse2d.render.city import label_digits
from synapse2d.theme import WorldColors

type Rgba = tuple[int, int, int, int]

_SUPERSAMPLING = 3  # Pillow does not antialias shapes, so they are drawn larger and reduced

_PILL_ADVANCE_RATIO = 0.6  # relative to the font size
_MIN_OUTLINE_FONT_SIZE = 9  # below this, a number uses bitmap digits and other text uses this size
_QUIET_PADDING_RATIOS, _MARKED_PADDING_RATIOS = (0.2, 0.2), (0.5, 0.36)  # horizontal and vertical
_QUIET_CORNER_RATIO = 0.28  # relative to the height
_QUIET_FILL, _MARKED_FILL = (4, 7, 16, 165), (0, 0, 0, 215)
_DARK_TEXT_COLOR = 24, 14, 0, 255
_LEADER_LINE_COLOR = 235, 242, 255, 235
_LEADER_OUTLINE_COLOR = 4, 7, 16, 130  # keeps the line visible on a lit floor
_PILL_FONT_SIZE_PER_BORDER_PIXEL = 11

_GLYPH_BUBBLE_FILL = 10, 18, 34, 225
# Relative to the bubble's size.
_GLYPH_BUBBLE_CORNER_RATIO, _GLYPH_SIZE_RATIO = 0.36, 0.78
_GLYPH_BUBBLE_SIZE_PER_BORDER_PIXEL = 22

_SPEECH_FILL = 226, 238, 250, 240
_SPEECH_TEXT_COLOR = 14, 22, 40, 255
_CAPTION_COLOR = 92, 62, 178, 255
_CAPTION = "SIMULATED"
# Speech bubble layout, in logical pixels.
_SPEECH_FONT_SIZE, _CAPTION_FONT_SIZE = 13, 8
_SPEECH_MIN_TEXT_WIDTH, _SPEECH_MAX_TEXT_WIDTH = 56, 190
_SPEECH_SIDE_PADDING = 12
_SPEECH_CORNER_RADIUS = 10
_SPEECH_LINE_HEIGHT = 17
_SPEECH_BASE_HEIGHT = 27  # the caption and the vertical padding
_CAPTION_BASELINE, _SPEECH_FIRST_BASELINE = 15, 31


class PillStyle(NamedTuple):
    border: Rgba | None
    fill: Rgba
    text: Rgba
    is_quiet: bool = True  # it has less padding and smaller corners


class PillStyles(NamedTuple):
    default: PillStyle
    dormant: PillStyle
    working: PillStyle
    pinned: PillStyle
    active: PillStyle  # hovered, followed or selected


def create_pill_styles(colors: WorldColors) -> PillStyles:
    return PillStyles(
        default=PillStyle(None, _QUIET_FILL, to_rgba(colors.white, 0.84)),
        dormant=PillStyle(None, _QUIET_FILL, to_rgba(colors.white, 0.6)),
        working=PillStyle(_DARK_TEXT_COLOR, to_rgba(colors.gold), _DARK_TEXT_COLOR),
        pinned=create_marked_style(colors.gold, colors.white),
        active=create_marked_style(colors.white, colors.white),
    )


def create_marked_style(border: Color, text: Color) -> PillStyle:
    return PillStyle(to_rgba(border), _MARKED_FILL, to_rgba(text), is_quiet=False)


def measure_pill(text: str, font_size: int, style: PillStyle) -> tuple[int, int]:
    """The height has the parity of the cap height, so that the text is centered exactly."""
    padding_x, padding_y = _get_pill_padding(font_size, style)
    if _uses_bitmap_digits(text, font_size):
        text_width, cap_height = label_digits.measure_digits(text)
    else:
        font_size = max(font_size, _MIN_OUTLINE_FONT_SIZE)
        cap_height = round(font_size * fonts.CAP_HEIGHT_RATIO)
        text_width = sum(_measure_pill_run(run, font_size) for run in fonts.split_runs(text, "mono"))
    return text_width + 2 * padding_x, cap_height + 2 * padding_y


def render_pill(text: str, font_size: int, style: PillStyle) -> Image.Image:
    width, height = measure_pill(text, font_size, style)
    padding_x, padding_y = _get_pill_padding(font_size, style)
    border_width = max(1, font_size // _PILL_FONT_SIZE_PER_BORDER_PIXEL) if style.border else 0
    radius = height * _QUIET_CORNER_RATIO if style.is_quiet else height / 2 - 1
    image = render_background(
        width, height, radius, style.fill, style.border or style.fill, border_width
    ).copy()
    if _uses_bitmap_digits(text, font_size):
        image.alpha_composite(label_digits.render_digits(text, style.text), (padding_x, padding_y))
        return image
    font_size = max(font_size, _MIN_OUTLINE_FONT_SIZE)
    x, baseline = padding_x, height - padding_y
    for run in fonts.split_runs(text, "mono"):
        if run.uses_system_fonts:
            fonts.draw_text(image, (x, baseline), run.text, style.text, font_size, "mono")
        else:
            for index, character in enumerate(run.text):
                glyph = _render_pill_character(character, font_size, style.text, height, baseline)
                image.alpha_composite(glyph, (x + index * _get_pill_advance(font_size), 0))
        x += _measure_pill_run(run, font_size)
    return image


def _uses_bitmap_digits(text: str, font_size: int) -> bool:
    return font_size < _MIN_OUTLINE_FONT_SIZE and text.isascii() and text.isdigit()


def _measure_pill_run(run: fonts.TextRun, font_size: int) -> int:
    if run.uses_system_fonts:
        return round(fonts.measure_run(run, font_size, "mono"))
    return len(run.text) * _get_pill_advance(font_size)


def render_leader_line(thickness: int) -> Image.Image:
    """Return the cross section of a line, which label.glsl stretches."""
    image = Image.new("RGBA", (thickness + 4, 3))
    image.paste(_LEADER_OUTLINE_COLOR, (1, 0, thickness + 3, 3))
    image.paste(_LEADER_LINE_COLOR, (2, 0, thickness + 2, 3))
    return image


def render_glyph_bubble(glyph_image: Image.Image, size: int) -> Image.Image:
    radius = size * _GLYPH_BUBBLE_CORNER_RATIO
    border_width = size / _GLYPH_BUBBLE_SIZE_PER_BORDER_PIXEL
    image = render_background(size, size, radius, _GLYPH_BUBBLE_FILL, _SPEECH_FILL, border_width).copy()
    glyph_size = round(size * _GLYPH_SIZE_RATIO) // 2 * 2 + size % 2  # the same parity, to center it exactly
    scale = glyph_size / max(glyph_image.size)
    width, height = round(glyph_image.width * scale), round(glyph_image.height * scale)
    premultiplied = Image.frombytes("RGBa", glyph_image.size, glyph_image.tobytes())
    resized = premultiplied.resize((width, height), Image.Resampling.LANCZOS)
    image.alpha_composite(resized.convert("RGBA"), ((size - width) // 2, (size - height) // 2))
    return image


@lru_cache(256)
def measure_speech_bubble(text: str, pixel_ratio: float) -> tuple[int, int]:
    lines = fonts.wrap_text(text, _SPEECH_MAX_TEXT_WIDTH, _SPEECH_FONT_SIZE)
    font = fonts.load_font("regular", _SPEECH_FONT_SIZE * pixel_ratio)
    text_width = max(_SPEECH_MIN_TEXT_WIDTH * pixel_ratio, *(font.getlength(line) for line in lines))
    width = text_width + 2 * _SPEECH_SIDE_PADDING * pixel_ratio
    height = (len(lines) * _SPEECH_LINE_HEIGHT + _SPEECH_BASE_HEIGHT) * pixel_ratio
    return round(width), round(height)


def render_speech_bubble(text: str, pixel_ratio: float) -> Image.Image:
    """The caption marks `text` as scripted dialogue, not the output of a real agent."""
    width, height = measure_speech_bubble(text, pixel_ratio)
    radius = _SPEECH_CORNER_RADIUS * pixel_ratio
    image = render_background(width, height, radius, _SPEECH_FILL, _SPEECH_FILL, 0).copy()
    draw = ImageDraw.Draw(image)
    left = _SPEECH_SIDE_PADDING * pixel_ratio
    caption_font = fonts.load_font("bold", _CAPTION_FONT_SIZE * pixel_ratio)
    draw.text((left, _CAPTION_BASELINE * pixel_ratio), _CAPTION, _CAPTION_COLOR, caption_font, anchor="ls")
    font = fonts.load_font("regular", _SPEECH_FONT_SIZE * pixel_ratio)
    for index, line in enumerate(fonts.wrap_text(text, _SPEECH_MAX_TEXT_WIDTH, _SPEECH_FONT_SIZE)):
        baseline = (_SPEECH_FIRST_BASELINE + _SPEECH_LINE_HEIGHT * index) * pixel_ratio
        draw.text((round(left), round(baseline)), line, _SPEECH_TEXT_COLOR, font, anchor="ls")
    return image


def render_bubble_tail(height: int) -> Image.Image:
    image = Image.new("RGBA", (2 * height * _SUPERSAMPLING, height * _SUPERSAMPLING))
    inset = _SUPERSAMPLING
    corners = [(inset, 0), (image.width - inset, 0), (image.width / 2, image.height - inset)]
    ImageDraw.Draw(image).polygon(corners, _SPEECH_FILL)
    return image.reduce(_SUPERSAMPLING)


def to_rgba(color: Color, alpha: float = 1.0) -> Rgba:
    red, green, blue = color
    return round(255 * red), round(255 * green), round(255 * blue), round(255 * alpha)


def _get_pill_advance(font_size: int) -> int:
    return round(font_size * _PILL_ADVANCE_RATIO)


def _get_pill_padding(font_size: int, style: PillStyle) -> tuple[int, int]:
    ratio_x, ratio_y = _QUIET_PADDING_RATIOS if style.is_quiet else _MARKED_PADDING_RATIOS
    inset = 2 if style.is_quiet and style.border else 1
    return round(font_size * ratio_x) + inset, round(font_size * ratio_y) + inset


@lru_cache(128)
def render_background(
    width: int, height: int, radius: float, fill: Rgba, border: Rgba, border_width: float
) -> Image.Image:
    scale = _SUPERSAMPLING
    image = Image.new("RGBA", (width * scale, height * scale))
    corners = scale, scale, (width - 1) * scale - 1, (height - 1) * scale - 1
    ImageDraw.Draw(image).rounded_rectangle(
        corners, radius * scale, fill, border, round(border_width * scale)
    )
    return image.reduce(scale)


@lru_cache(512)
def _render_pill_character(
    character: str, font_size: int, color: Rgba, height: int, baseline: int
) -> Image.Image:
    size = _get_pill_advance(font_size) + 2, height
    image = Image.new("RGBA", size, (255, 255, 255, 0))
    ImageDraw.Draw(image).text(
        (0, baseline), character, color, fonts.load_font("mono", font_size), anchor="ls"
    )
    return image
