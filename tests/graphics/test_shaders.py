"""What a hardware driver could reject or draw differently, although Mesa's software renderer does not."""

import re
import shutil
import subprocess

import numpy as np
import pytest

from synapse2d.city.lounge import build_lounge
from synapse2d.graphics import tile_cache
from synapse2d.graphics.context import SHADER_DIRECTORY, build_shader_sources
from synapse2d.graphics.view_uniform import ViewUniform
from synapse2d.render.city.atmosphere import BACKGROUND_NAMES
from synapse2d.render.city.ground_renderer import GroundRenderer
from synapse2d.render.city.renderer import CityRenderer
from synapse2d.theme import DEFAULT_THEME
from tests.support.demo_session import create_demo_session
from tests.support.opengl import create_target, read_pixels

SOURCES = {path.stem: path.read_text("utf-8") for path in sorted(SHADER_DIRECTORY.glob("*.glsl"))}
PROGRAM_NAMES = [name for name, source in SOURCES.items() if "void main" in source]
NUMERIC_DEFINES = (
    *("MAP_RADIUS", "AXON_FIELD_RADIUS", "SOMA_FIELD_RADIUS", "GLASS_CIRCLE_COUNT", "PIECE_STEPS_PER_UNIT"),
    *("LEVEL_COUNT", "DETAIL_STEPS_PER_LEVEL", "FIRST_FEATURE_LAYER", "VARIANT_SHIFTS", "VARIANT_WIDTHS"),
)
VARIANT_DEFINES = frozendict(
    bloom=[{"PASS": index} for index in range(3)],
    ground_background=[{name.upper(): 1} for name in BACKGROUND_NAMES],
    ground_bowl=[{"HALO": 0}, {"HALO": 1}],
    ground_composite=[{"BACKGROUND": index > 0, "PARALLAX": index > 1} for index in range(3)],
    ground_field=[{"AXON": 0}, {"AXON": 1}],
    ground_floor=[{kind.upper(): 1} for kind in DEFAULT_THEME.world.rooms],
    sprite=[{"SKELETAL": 0}, {"SKELETAL": 1}],
)
SIZE = 320, 200


def list_variant_sources(name):
    numbers = dict.fromkeys(NUMERIC_DEFINES, 4)
    return [build_shader_sources(name, **numbers, **defines) for defines in VARIANT_DEFINES.get(name, [{}])]


def fill_new_textures_with_ones(ctx, monkeypatch):
    """Mesa zeroes a texture that is created without data. Other drivers may leave any bytes in it."""

    def wrap_factory(create_texture):
        def create_filled_texture(*arguments, **options):
            texture = create_texture(*arguments, **options)
            if "data" not in options:
                texture.write(b"\xff" * texture.byte_size)
            return texture

        return create_filled_texture

    monkeypatch.setattr(ctx, "texture", wrap_factory(ctx.texture))
    monkeypatch.setattr(tile_cache, "create_bgra_texture", wrap_factory(tile_cache.create_bgra_texture))


@pytest.mark.skipif(not shutil.which("glslangValidator"), reason="requires glslang-tools")
def test_every_variant_is_valid_glsl_330(tmp_path):
    for name in PROGRAM_NAMES:
        for index, stages in enumerate(list_variant_sources(name)):
            for suffix, source in zip(("vert", "frag"), stages, strict=True):
                (tmp_path / f"{name}{index}.{suffix}").write_text(source, "ascii")
    result = subprocess.run(["glslangValidator", *tmp_path.iterdir()], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def test_constant_smoothstep_edges_are_ascending():
    """GLSL leaves the result undefined otherwise."""
    edges = re.findall(r"smoothstep\(\s*(-?[\d.]+),\s*(-?[\d.]+),", "".join(SOURCES.values()))
    assert len(edges) > 30
    assert [(low, high) for low, high in edges if float(low) >= float(high)] == []


def test_frame_is_independent_of_the_initial_contents_of_textures(ctx, city, monkeypatch):
    session = create_demo_session(city, 300, SIZE)
    session.follow_agent(3)
    session.camera.finish_flight()

    def render_frames():
        """Return a frame beside an opaque panel, and the labels at a subpixel offset."""
        renderer, target = CityRenderer(ctx, session, DEFAULT_THEME, "high"), create_target(ctx, SIZE)
        renderer.draw(target, occluded_size=(100, 0))
        frame_pixels = read_pixels(target)[:, :-100]
        view = renderer.update_batches(SIZE)
        target.clear()
        renderer.label_layer.draw(view._replace(y=view.y + 0.3 / view.scale, pixel_snap=0.0))
        return np.hstack((frame_pixels, read_pixels(target)))

    expected = render_frames()
    fill_new_textures_with_ones(ctx, monkeypatch)
    assert np.array_equal(render_frames(), expected)


def test_membrane_of_a_map_without_layers_is_not_nan(ctx):
    """Mesa stores NaN as 0, which makes the membrane's side a black ring below the floor's rim."""
    target, lounge = create_target(ctx, (1, 8)), build_lounge()
    with target.activate():
        target.clear()
        view = ViewUniform(0, -(lounge.radius + 0.25) / 2, 80, 0, *target.size)
        GroundRenderer(ctx, lounge, DEFAULT_THEME.world).draw_map(view)
    assert read_pixels(target)[..., 2].min() > 30
