"""Font loading and text measurement. Widths are independent of the pixel ratio."""

import bisect
import itertools
import unicodedata
from functools import lru_cache
from typing import Literal, NamedTuple

from PIL import Image, ImageDraw, ImageFont

from synapse2d.files import SPRITES
from synapse2d.graphics import system_text

type FontFace = Literal["regular", "bold", "mono"]

ALIGNMENT_FRACTIONS = frozendict(left=0.0, center=0.5, right=1.0)  # of the text width, left of the anchor
CAP_HEIGHT_RATIO = 0.73  # relative to the font size, in every face
_FONT_FILES = frozendict(
    regular="Inter-Regular.otf", bold="Inter-SemiBold.otf", mono="JetBrainsMono-Medium.ttf"
)
_MEASUREMENT_SIZE_PIXELS = 1000  # large enough that hinting is negligible
_WIDTH_TOLERANCE_PIXELS = 0.01
_NONCHARACTER = "\uffff"  # absent from every font, so it renders as the .notdef glyph
_FIELD_SEPARATOR = "·"  # the UI puts it between unrelated values, so it ends a run


class TextRun(NamedTuple):
    text: str
    uses_system_fonts: bool


@lru_cache(64)
def load_font(face: FontFace, size_pixels: float) -> ImageFont.FreeTypeFont:
    # Every build of Pillow has the basic layout engine, so text is identical on all platforms.
    path = SPRITES / "fonts" / _FONT_FILES[face]
    return ImageFont.truetype(path, size_pixels, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(4096)
def get_drawable_character(character: str, face: FontFace) -> str:
    """Return `character`, or an empty square if `face` lacks it, since the .notdef glyph is distracting."""
    if character.isascii():
        return character
    font = load_font(face, 16)
    is_missing = bytes(font.getmask(character)) == bytes(font.getmask(_NONCHARACTER))
    return "□" if is_missing else character


@lru_cache(4096)
def get_advance_ratio(character: str, face: FontFace) -> float:
    """Return the advance width of `character`, relative to the font size."""
    font = load_font(face, _MEASUREMENT_SIZE_PIXELS)
    return font.getlength(get_drawable_character(character, face)) / _MEASUREMENT_SIZE_PIXELS


def list_grapheme_boundaries(text: str) -> list[int]:
    """Return the indexes at which `text` can be split without breaking an emoji sequence or an accent."""
    graphemes = text if _is_bundled(text, "regular") else map(str, unicodedata.iter_graphemes(text))
    return list(itertools.accumulate(map(len, graphemes), initial=0))


def _is_bundled(text: str, face: FontFace) -> bool:
    """Return whether `face` can draw `text` one character at a time."""
    return text.isascii() or all(
        get_drawable_character(character, face) == character
        and unicodedata.category(character) not in ("Mn", "Me", "Cf")
        for character in text
    )


@lru_cache(2048)
def split_runs(text: str, face: FontFace = "regular") -> tuple[TextRun, ...]:
    """Split `text` into the runs that `face` covers and those that it lacks, to be placed from left to right.

    A run in the system's fonts includes the spaces, digits and punctuation inside it, so that a right-to-left
    sentence keeps its word order and cannot reorder the text around it.
    """
    if _is_bundled(text, face) or not system_text.load_engine():
        return (TextRun(text, False),)
    runs: list[TextRun] = []
    pending_text = ""
    for grapheme in map(str, unicodedata.iter_graphemes(text)):
        if _is_bundled(grapheme, face):
            pending_text += grapheme
            continue
        if runs and _FIELD_SEPARATOR not in pending_text and not any(map(str.isalpha, pending_text)):
            runs[-1] = TextRun(runs[-1].text + pending_text + grapheme, True)
        else:
            runs += TextRun(pending_text, False), TextRun(grapheme, True)
        pending_text = ""
    return tuple(run for run in (*runs, TextRun(pending_text, False)) if run.text)


def measure_run(run: TextRun, size: float, face: FontFace) -> float:
    if run.uses_system_fonts:
        return size * system_text.get_width_ratio(run.text, face == "bold")
    return size * sum(get_advance_ratio(character, face) for character in run.text)


@lru_cache(2048)
def measure_text(text: str, size: float, face: FontFace = "regular") -> float:
    """Return the width of `text`, in the unit of `size`."""
    return sum(measure_run(run, size, face) for run in split_runs(text, face))


def get_caret_offset(text: str, index: int, size: float, face: FontFace = "regular") -> float:
    """Return the distance from the left edge of `text` to a caret before `text[index]`."""
    left = 0.0
    for run in split_runs(text, face):
        width = measure_run(run, size, face)
        if index <= len(run.text):
            prefix_width = min(width, measure_run(run._replace(text=run.text[:index]), size, face))
            is_right_to_left = unicodedata.bidirectional(run.text[:1] or " ") in ("R", "AL")
            return left + (width - prefix_width if is_right_to_left else prefix_width)
        left += width
        index -= len(run.text)
    return left


def draw_text(
    image: Image.Image,
    origin: tuple[float, float],
    text: str,
    color: tuple[int, ...],
    size_pixels: float,
    face: FontFace = "regular",
) -> None:
    """Draw one line on `image`. `origin` is the start of the baseline, and `color` is from 0 to 255."""
    x, y = origin
    for run in split_runs(text, face):
        if run.uses_system_fonts:
            run_image, left, top = system_text.render_text(run.text, size_pixels, face == "bold", color)
            position = round(x) + left, round(y) + top
            if image.mode == "RGBA":
                image.alpha_composite(run_image, position)
            else:
                image.paste(run_image, position, run_image)
            x += measure_run(run, size_pixels, face)
        else:
            font = load_font(face, size_pixels)
            drawable_text = "".join(get_drawable_character(character, face) for character in run.text)
            ImageDraw.Draw(image).text((x, y), drawable_text, color, font, anchor="ls")
            x += font.getlength(drawable_text)


def _count_fitting_characters(text: str, max_width: float, size: float, face: FontFace) -> int:
    if any(run.uses_system_fonts for run in split_runs(text, face)):
        # Shaped widths are not additive, and a grapheme cluster must not be split.
        ends = list_grapheme_boundaries(text)
        limit = max_width + _WIDTH_TOLERANCE_PIXELS
        return ends[bisect.bisect(ends, limit, 1, key=lambda end: measure_text(text[:end], size, face)) - 1]
    remaining_width = max_width
    for index, character in enumerate(text):
        remaining_width -= get_advance_ratio(character, face) * size
        if remaining_width < -_WIDTH_TOLERANCE_PIXELS:
            return index
    return len(text)


@lru_cache(1024)
def truncate_text(text: str, max_width: float, size: float, face: FontFace = "regular") -> str:
    """Return `text`, truncated with an ellipsis if it is wider than `max_width`."""
    if _count_fitting_characters(text, max_width, size, face) == len(text):
        return text
    length = _count_fitting_characters(text, max_width - measure_text("…", size, face), size, face)
    return text[:length].rstrip() + "…"


@lru_cache(256)
def wrap_text(
    text: str, max_width: float, size: float, face: FontFace = "regular", max_lines: int = 99
) -> tuple[str, ...]:
    """Break `text` into at most `max_lines` lines, at spaces where possible, and truncate the last line."""
    lines: list[str] = []
    while len(lines) < max_lines - 1:
        length = _count_fitting_characters(text, max_width, size, face)
        if length == len(text):
            break
        space_index = text.rfind(" ", 0, length + 1)
        line_end = space_index if space_index > 0 else max(1, length)
        lines.append(text[:line_end])
        text = text[line_end:].lstrip()
    return (*lines, truncate_text(text, max_width, size, face))
