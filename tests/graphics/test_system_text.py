"""Text in scripts that the bundled fonts lack."""

import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from synapse2d.graphics import fonts, system_text
from synapse2d.graphics.canvas import Canvas
from synapse2d.render.city import health_signs, label_images
from tests.support.opengl import create_target, read_pixels

FAMILY_EMOJI = "👨\u200d👩\u200d👧"


def render_on_canvas(ctx, text):
    target = create_target(ctx, (120, 40))
    target.clear(color=(0, 0, 0, 255))
    canvas = Canvas(ctx)
    canvas.add_text(text, 4, 20, (1, 1, 1), 20)
    canvas.draw(target)
    return read_pixels(target)


@pytest.mark.parametrize("pair", ["中文", "のカ", "한국", "بم", "😀🚀"])
def test_different_characters_have_different_glyphs(ctx, pair):
    first, second = (render_on_canvas(ctx, character) for character in pair)
    assert first.any() and not np.array_equal(first, second)


def test_emoji_keeps_its_colors(ctx):
    assert np.ptp(render_on_canvas(ctx, "a😀"), axis=2).max() > 100


def test_draw_text_covers_the_measured_width():
    image = Image.new("RGBA", (200, 40))
    fonts.draw_text(image, (10, 30), "Ada 日本語", (255, 255, 255, 255), 20)
    assert image.getbbox()[2] == pytest.approx(10 + fonts.measure_text("Ada 日本語", 20), abs=4)


def test_arabic_letters_are_joined():
    assert fonts.measure_text("سسسس", 20) < 3.5 * fonts.measure_text("س", 20)


def test_right_to_left_sentence_is_one_run():
    runs = fonts.split_runs("Pinned مرحبا 2 بالعالم · 3 min")
    assert [run.text for run in runs if run.uses_system_fonts] == ["مرحبا 2 بالعالم"]


def test_caret_moves_left_through_right_to_left_text():
    offsets = [fonts.get_caret_offset("שלום", index, 13) for index in range(5)]
    assert offsets == sorted(set(offsets), reverse=True)


@given(st.text(max_size=30))
def test_runs_cover_the_text(text):
    assert "".join(run.text for run in fonts.split_runs(text)) == text


@given(st.integers(20, 120))
def test_truncation_keeps_emoji_sequences_whole(max_width):
    assert not fonts.truncate_text(FAMILY_EMOJI * 10, max_width, 13).replace(FAMILY_EMOJI, "").strip("…")


def test_missing_library_is_reported(monkeypatch):
    monkeypatch.setitem(sys.modules, "skia", None)
    monkeypatch.setattr(system_text, "warnings", [])
    monkeypatch.setattr(system_text, "load_engine", system_text.load_engine.__wrapped__)
    assert fonts.split_runs.__wrapped__("日本") == (fonts.TextRun("日本", False),)
    assert system_text.warnings == [system_text.UNAVAILABLE_MESSAGE]


def test_city_labels_use_the_system_fonts():
    style = label_images.create_marked_style((1, 1, 1), (1, 1, 1))
    sign = health_signs.HealthSign(health_signs.HEALTH_ICONS["failing"], "Failing", "", (1, 0, 0), None)
    pills = {label_images.render_pill(name, 12, style).tobytes() for name in "中文"}
    signs = {health_signs.render_sign(sign._replace(name=name), 12).tobytes() for name in "中文"}
    assert len(pills) == len(signs) == 2
