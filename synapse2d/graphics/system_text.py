"""Text that the bundled fonts lack. Skia finds the system's fonts, shapes the text and orders it."""

import logging
import math
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

UNAVAILABLE_MESSAGE = (
    "Emoji and scripts such as Chinese and Arabic are drawn as boxes: skia-python cannot be loaded."
)
# The extent of an image, relative to the font size.
_ASCENT_RATIO, _DESCENT_RATIO, _SIDE_MARGIN_RATIO = 1.25, 0.55, 0.25
_MEASUREMENT_SIZE_PIXELS = 100
_UNBOUNDED_WIDTH_PIXELS = 1e6
_STDERR_DESCRIPTOR = 2
# In order of preference. The system's fallback supplies what these lack, and may have no rule for emoji.
_FONT_FAMILIES = frozendict(win32=("Segoe UI", "Segoe UI Emoji"), darwin=("Helvetica Neue",))

logger = logging.getLogger(__name__)

warnings: list[str] = []  # for the HUD to show and remove


class TextImage(NamedTuple):
    image: Image.Image  # RGBA
    left: int  # the offset of the image's top left corner from the start of the baseline
    top: int


class _Engine(NamedTuple):
    skia: Any
    font_collection: Any
    unicode: Any


@contextmanager
def _silence_stderr() -> Iterator[None]:
    """Skia prints harmless warnings as it starts: from Fontconfig on Linux, and from ICU on Windows."""
    if sys.__stderr__ is None:  # a Windows program without a console
        yield
        return
    saved_descriptor = os.dup(_STDERR_DESCRIPTOR)
    try:
        with open(os.devnull, "wb") as null_file:  # noqa: PTH123
            os.dup2(null_file.fileno(), _STDERR_DESCRIPTOR)
        yield
    finally:
        os.dup2(saved_descriptor, _STDERR_DESCRIPTOR)
        os.close(saved_descriptor)


@cache
def load_engine() -> _Engine | None:
    """Load Skia on first use. Return None, and append to `warnings`, if that fails."""
    try:
        import skia

        with _silence_stderr():
            font_manager, unicode = skia.FontMgr(), skia.Unicodes.ICU.Make()
        # On Windows, `pip install --user` misplaces the ICU data, without which a layout aborts the process.
        if unicode is None:
            raise ImportError("icudtl.dat is not beside the skia module")
    except ImportError as error:
        logger.info("Cannot import skia: %s", error)
        warnings.append(UNAVAILABLE_MESSAGE)
        return None
    font_collection = skia.textlayout.FontCollection()
    font_collection.setDefaultFontManager(font_manager)
    return _Engine(skia, font_collection, unicode)


def _lay_out_paragraph(text: str, size_pixels: float, is_bold: bool, color: tuple[int, ...]) -> Any:
    engine = load_engine()
    assert engine is not None
    skia = engine.skia
    text_style = skia.textlayout.TextStyle()
    text_style.setFontFamilies(list(_FONT_FAMILIES.get(sys.platform, ["sans-serif"])))
    text_style.setFontSize(size_pixels)
    text_style.setFontStyle(skia.FontStyle.Bold() if is_bold else skia.FontStyle.Normal())
    text_style.setColor(skia.Color(*color))
    paragraph_style = skia.textlayout.ParagraphStyle()
    paragraph_style.setTextStyle(text_style)
    builder = skia.textlayout.ParagraphBuilder(paragraph_style, engine.font_collection, engine.unicode)
    builder.addText(text.encode(errors="replace").decode())  # Skia rejects a lone surrogate
    paragraph = builder.Build()
    paragraph.layout(_UNBOUNDED_WIDTH_PIXELS)
    return paragraph


@lru_cache(2048)
def get_width_ratio(text: str, is_bold: bool) -> float:
    """Return the width of `text`, relative to the font size."""
    paragraph = _lay_out_paragraph(text, _MEASUREMENT_SIZE_PIXELS, is_bold, (0, 0, 0))
    return paragraph.MaxIntrinsicWidth / _MEASUREMENT_SIZE_PIXELS


@lru_cache(256)
def render_text(text: str, size_pixels: float, is_bold: bool, color: tuple[int, ...]) -> TextImage:
    """`color` is RGB or RGBA, from 0 to 255. An emoji keeps its own colors."""
    paragraph = _lay_out_paragraph(text, size_pixels, is_bold, color)
    ascent, descent, margin = (
        math.ceil(size_pixels * ratio) for ratio in (_ASCENT_RATIO, _DESCENT_RATIO, _SIDE_MARGIN_RATIO)
    )
    pixels = np.zeros((ascent + descent, math.ceil(paragraph.MaxIntrinsicWidth) + 2 * margin, 4), np.uint8)
    engine = load_engine()
    assert engine is not None
    canvas = engine.skia.Canvas(pixels, engine.skia.kRGBA_8888_ColorType, engine.skia.kUnpremul_AlphaType)
    paragraph.paint(canvas, margin, ascent - round(paragraph.AlphabeticBaseline))
    return TextImage(Image.fromarray(pixels), -margin, -ascent)
