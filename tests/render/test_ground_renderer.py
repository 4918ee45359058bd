import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from synapse2d.core.projection import GROUND_SCALE
from synapse2d.graphics.view_uniform import ViewUniform
from synapse2d.render.city.ground_renderer import GroundRenderer
from synapse2d.theme import DEFAULT_THEME
from tests.support.opengl import LUMINANCE_WEIGHTS, activate_offscreen_context, create_target

ROOM_COLORS = DEFAULT_THEME.world.rooms
RGB, BLUE, ALPHA = slice(0, 3), 2, 3


@pytest.fixture(scope="module")
def renderer(city):
    ctx = activate_offscreen_context()
    return GroundRenderer(ctx, city, DEFAULT_THEME.world)


def render_pixels(
    renderer, center, scale, size=(64, 64), *, has_background=True, scissor=None, pixel_ratio=1.0
):
    """Return RGBA values in 0..255, with the bottom row first."""
    width, height = size
    target = create_target(renderer.ctx, size)
    view = ViewUniform(center.real, center.imag * GROUND_SCALE, scale, 0, width, height, pixel_ratio)
    with target.activate():
        target.clear()
        target.scissor = scissor
        if has_background:
            renderer.draw_background(view)
        renderer.draw_map(view)
    pixels = target.read(viewport=(0, 0, width, height), components=4)
    return np.frombuffer(pixels, np.uint8).reshape(height, width, 4).astype(int)


@given(data=st.data(), scale=st.floats(1.5, 340), angle=st.floats(0, 6.3))
def test_separately_drawn_tiles_match_one_image(renderer, city, data, scale, angle):
    neuron = data.draw(st.sampled_from(city.neurons))
    rim = neuron.center + neuron.radius * np.exp(1j * angle)
    offset = complex(32, 32 / GROUND_SCALE) / scale
    center = complex(round(rim.real * scale), round(rim.imag * GROUND_SCALE * scale) / GROUND_SCALE) / scale
    image = render_pixels(renderer, center, scale, (128, 128))
    for tile_center, expected in ((center - offset, image[:64, :64]), (center + offset, image[64:, 64:])):
        assert np.percentile(np.abs(render_pixels(renderer, tile_center, scale) - expected), 99.5) <= 3


def test_image_larger_than_field_texture_has_no_seams(renderer, city):
    center = city.neurons[70].center
    large = render_pixels(renderer, center, 40, (1024, 1024))
    expected = render_pixels(renderer, center, 40, (400, 400))
    assert np.percentile(np.abs(large[312:712, 312:712] - expected), 99.9) <= 3


def test_drawing_is_limited_to_scissor_box(renderer, city):
    pixels = render_pixels(renderer, city.neurons[70].center, 29, scissor=(0, 0, 32, 64))
    assert pixels[:, :32, BLUE].min() > 0
    assert not pixels[:, 32:].any()


@pytest.fixture(scope="module", params=ROOM_COLORS)
def room_kind(request):
    return request.param


@pytest.fixture(scope="module")
def floor_pixels(renderer, city, room_kind):
    neuron = next(neuron for neuron in city.neurons if neuron.kind == room_kind)
    return render_pixels(renderer, neuron.center, 29, (180, 90), has_background=False)


def test_floor_is_opaque(floor_pixels):
    assert floor_pixels[..., ALPHA].min() == 255


def test_floor_center_is_a_pool_of_light(floor_pixels):
    luminance = floor_pixels[..., RGB] @ LUMINANCE_WEIGHTS / 255
    assert 0.22 < np.percentile(luminance, 75) < 0.4  # the lower values are in the shadows of props


def test_floor_has_room_color(floor_pixels, room_kind):
    assert np.corrcoef(floor_pixels[..., RGB].mean((0, 1)), ROOM_COLORS[room_kind])[0, 1] > 0.7


@pytest.fixture(scope="module")
def axon_images(renderer, city):
    midpoints = [axon.centerline[len(axon.centerline) // 2] for axon in city.axons[::12]]
    return [render_pixels(renderer, midpoint, 64, (48, 24), has_background=False) for midpoint in midpoints]


def test_axons_are_nearly_opaque(axon_images):
    assert min(pixels[..., ALPHA].min() for pixels in axon_images) > 200


def test_axons_have_bright_cores(axon_images):
    assert min(pixels[11:13, 23:25, BLUE].max() for pixels in axon_images) > 150


def test_map_is_transparent_beyond_fog(renderer, city):
    assert not render_pixels(renderer, 3 * city.radius + 0j, 29, has_background=False).any()


def test_background_is_dark_beyond_fog(renderer, city):
    assert render_pixels(renderer, 3 * city.radius + 0j, 29)[..., RGB].mean((0, 1)) @ LUMINANCE_WEIGHTS < 25


def test_brightness_is_independent_of_resolution(renderer, city):
    center = city.neurons[70].center
    full_resolution = render_pixels(renderer, center, 16, (512, 256))
    low_resolution = render_pixels(renderer, center, 4, (128, 64), pixel_ratio=0.25)
    assert low_resolution[..., RGB].mean() == pytest.approx(full_resolution[..., RGB].mean(), rel=0.1)
