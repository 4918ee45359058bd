import numpy as np
import pytest
from PIL import Image

from synapse2d.core.rect import Rect
from synapse2d.graphics.canvas import Canvas
from synapse2d.graphics.context import read_image
from tests.support.opengl import create_target

WHITE = 1, 1, 1
PIXEL_RATIOS = 1, 1.25, 2


def render_pixels(ctx, canvas, pixel_ratio=1.0):
    size = int(120 * pixel_ratio), int(80 * pixel_ratio)
    target = create_target(ctx, size)
    target.clear()
    canvas.draw(target, pixel_ratio)
    return np.array(read_image(target))


def get_bounding_box(pixels):
    return Image.fromarray(pixels).getbbox()


@pytest.mark.parametrize("pixel_ratio", PIXEL_RATIOS)
def test_rect_is_snapped_to_whole_pixels(ctx, pixel_ratio):
    canvas = Canvas(ctx)
    canvas.add_rect(Rect(9, 5, 40, 20), (1, 0, 0))
    red_channel = render_pixels(ctx, canvas, pixel_ratio)[..., 0]
    assert set(red_channel.ravel()) == {0, 255}
    assert get_bounding_box(red_channel) == tuple(round(edge * pixel_ratio) for edge in (9, 5, 49, 25))


@pytest.mark.parametrize("pixel_ratio", PIXEL_RATIOS)
def test_drawn_text_matches_measured_width(ctx, pixel_ratio):
    canvas = Canvas(ctx)
    width = canvas.add_text("HELLO #5", 10, 40, WHITE, 16)
    left, _, right, _ = get_bounding_box(render_pixels(ctx, canvas, pixel_ratio))
    assert (left / pixel_ratio, right / pixel_ratio) == pytest.approx((10, 10 + width), abs=2)


@pytest.mark.parametrize("pixel_ratio", PIXEL_RATIOS)
def test_capitals_are_centered_on_y(ctx, pixel_ratio):
    canvas = Canvas(ctx)
    canvas.add_text("HELLO #5", 10, 40, WHITE, 16)
    _, top, _, bottom = get_bounding_box(render_pixels(ctx, canvas, pixel_ratio))
    assert (top + bottom) / 2 / pixel_ratio == pytest.approx(40, abs=1)


def test_arc_runs_clockwise_from_top(ctx):
    canvas = Canvas(ctx)
    canvas.add_arc(40, 40, 20, 0, 0.25, WHITE, 2)
    assert get_bounding_box(render_pixels(ctx, canvas)) == pytest.approx((39, 19, 61, 41), abs=1)


def test_clip_rect_applies_only_to_later_items(ctx):
    canvas = Canvas(ctx)
    canvas.add_rect(Rect(10, 20, 5, 5), WHITE)
    canvas.clip_rect = Rect(80, 0, 10, 10)
    canvas.add_image(Image.new("RGB", (3, 3), "blue"), Rect(70, 0, 40, 40))
    pixels = render_pixels(ctx, canvas)
    assert get_bounding_box(pixels[:, :70]) == (10, 20, 15, 25)
    assert get_bounding_box(pixels[:, 70:]) == (10, 0, 20, 10)


def test_text_is_unchanged_after_atlas_overflow(ctx):
    text_canvas = Canvas(ctx)
    text_canvas.add_text("Synapse", 5, 20, WHITE)
    expected = render_pixels(ctx, text_canvas)
    image_canvas = Canvas(ctx)
    for _ in range(10):
        image_canvas.clear()
        image_canvas.add_image(Image.new("RGB", (2, 2), "red"), Rect(0, 0, 500, 500))
        render_pixels(ctx, image_canvas)
    assert expected.any()
    assert np.abs(render_pixels(ctx, text_canvas).astype(int) - expected).max() <= 2
