"""Each agent is drawn as the same individual at every level of detail."""

import numpy as np
import pytest

from synapse2d.city.model import TOWARD_VIEWER
from synapse2d.graphics.context import enable_premultiplied_blending
from synapse2d.graphics.view_uniform import ViewUniform
from synapse2d.life.animation_clips import CLIP_INDEX, CLIPS
from synapse2d.life.clip_styles import STYLED_CLIPS, get_style_indices
from synapse2d.render.city import sprite_instances as sprites
from synapse2d.render.city.renderer import CityRenderer
from synapse2d.render.city.room_light import RoomLight
from synapse2d.rig.atlas_archive import STRIP_LAYOUT
from synapse2d.rig.portrait import render_portrait
from synapse2d.theme import DEFAULT_THEME
from tests.support.demo_session import create_demo_session
from tests.support.opengl import create_target, read_pixels

SIZE_PIXELS = 48
AGENT_COUNT = 24


@pytest.fixture
def renderer(ctx, city):
    renderer = CityRenderer(ctx, create_demo_session(city, AGENT_COUNT, (96, 96)), DEFAULT_THEME)
    renderer.crowd.refresh()
    return renderer


def create_black_target(ctx):
    target = create_target(ctx, (SIZE_PIXELS, SIZE_PIXELS))
    target.clear(color=(0, 0, 0, 255))
    return target


def render_bust(renderer, strips, row):
    """Draw a standing agent from `strips`, framed like its portrait."""
    rows = sprites.build_agent_sprites(strips, renderer.crowd, np.array([row])).rows
    rows[:, sprites.STRIP] = strips[CLIP_INDEX["stand"], TOWARD_VIEWER, STRIP_LAYOUT]
    rows[:, sprites.POSITIONS] = rows[:, sprites.PHASE] = 0
    rows[:, sprites.SIZE] = rows[:, sprites.OPACITY] = 1
    rows[:, sprites.PRIMARY_COLOR] = DEFAULT_THEME.world.presence["online"]
    batch = sprites.create_sprite_batch(renderer.ctx)
    sprites.write_sprites(batch, renderer.atlas, rows, SIZE_PIXELS / 1.5)
    target = create_black_target(renderer.ctx)
    target.use()
    enable_premultiplied_blending(renderer.ctx)
    renderer.atlas.bind_textures()
    batch.draw(ViewUniform(0, 1.3, SIZE_PIXELS / 1.5, 0, SIZE_PIXELS, SIZE_PIXELS))
    return read_pixels(target)


@pytest.mark.parametrize("strips_name", ["whole_body_strips", "part_strips"])
def test_agent_in_the_crowd_is_most_similar_to_its_own_portrait(renderer, strips_name):
    token_ids = renderer.crowd.frame.token_ids.tolist()
    portraits = np.array([render_portrait(token_id, SIZE_PIXELS).convert("RGBa") for token_id in token_ids])
    for row in range(0, AGENT_COUNT, 3):
        pixels = render_bust(renderer, getattr(renderer.atlas, strips_name), row)
        assert np.abs(portraits[..., :3] - pixels).sum((1, 2, 3)).argmin() == row


def test_hat_is_drawn_only_on_its_wearer(renderer):
    strips = renderer.atlas.whole_body_strips
    before = [render_bust(renderer, strips, row) for row in (0, 1)]
    renderer.session.hats = {renderer.crowd.frame.token_ids.item(0): "wizard hat"}
    renderer.crowd.refresh()
    wearer, neighbor = (render_bust(renderer, strips, row) for row in (0, 1))
    assert np.abs(wearer - before[0]).max() > 100
    assert np.array_equal(neighbor, before[1])


def test_room_light_tints_agents_only_inside_a_room(city):
    light = RoomLight(city, DEFAULT_THEME.world)
    centers = np.array([(room.x, room.y, 0) for room in city.neurons], np.float32)
    room_colors = np.array([DEFAULT_THEME.world.rooms[room.kind] for room in city.neurons])
    assert light.get_tints(centers) == pytest.approx(0.75 + 0.25 * 1.3 * room_colors, abs=1e-5)
    outside = np.array([(*axon.points[len(axon.points) // 2], 0) for axon in city.axons] + [(1e4, -1e4, 0)])
    assert (light.get_tints(outside.astype(np.float32)) == 1).all()


@pytest.mark.parametrize("clip_name", ["walk", "stand"])
def test_four_styles_are_common_and_keep_the_clip_duration(clip_name):
    clip_indices = STYLED_CLIPS[get_style_indices(range(2000)), CLIP_INDEX[clip_name]]
    distinct_indices, counts = np.unique(clip_indices, return_counts=True)
    assert len(distinct_indices) == 4
    assert counts.min() > 200
    expected_duration = CLIPS[CLIP_INDEX[clip_name]].duration_seconds
    assert {CLIPS[index].duration_seconds for index in distinct_indices} == {expected_duration}


def test_portrait_is_the_same_when_it_shares_the_pose_of_the_gaze(renderer):
    session = renderer.session
    session.select_agent(0)
    session.selected_gaze.clip = CLIP_INDEX["stand"]
    session.advance(1.8)
    city_target, images = create_black_target(renderer.ctx), []
    for delay_seconds in (0, 1):
        session.time -= delay_seconds
        renderer.draw(city_target)
        session.time += delay_seconds
        target = create_black_target(renderer.ctx)
        renderer.draw_portrait(0, target, (0, 0, SIZE_PIXELS, SIZE_PIXELS))
        assert (renderer._skeletal_layer._shared_pose is None) == bool(delay_seconds)
        images.append(read_pixels(target))
    assert images[0].max() > 200
    assert np.abs(images[0] - images[1]).mean() < 1
