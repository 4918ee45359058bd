import numpy as np

from synapse2d.graphics.bloom import Bloom
from synapse2d.graphics.view_uniform import ViewUniform
from tests.support.opengl import create_target, read_pixels

SIZE = 64, 64
LIGHT_SHELL_RGB = 240, 225, 120


def test_bloom_lights_the_surroundings_and_barely_changes_a_light_surface(ctx):
    bloom, target = Bloom(ctx, SIZE), create_target(ctx, SIZE)
    bloom.input_framebuffer.clear(color=(0, 0, 0, 255))
    bloom.input_framebuffer.clear(color=(*LIGHT_SHELL_RGB, 255), viewport=(0, 0, 32, 64))
    bloom.draw(target, ViewUniform(0, 0, 1, 0, *SIZE))
    pixels = read_pixels(target)
    assert np.abs(pixels[32, 8] - LIGHT_SHELL_RGB).max() < 15
    assert pixels[32, 34, 0] > 20
