"""The themes, the forges and the tree, as the renderer draws them."""

from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest

from synapse2d.city.lounge import build_lounge
from synapse2d.city.structures import BUDS_PER_ROOT
from synapse2d.core.projection import GROUND_SCALE
from synapse2d.life.frame import Bud, Pulse
from synapse2d.life.tree_buds import CLIMB_SECONDS
from synapse2d.render.city.atmosphere import ATMOSPHERES, NIGHT, get_atmosphere
from synapse2d.render.city.crowd_render_data import WORKING_PRESENCE
from synapse2d.render.city.forge_activity import ForgeActivity
from synapse2d.render.city.renderer import CityRenderer
from synapse2d.render.city.tree_geometry import TREE_BOUNDS, build_tree
from synapse2d.swarm.model import PRESENCES
from synapse2d.theme import DEFAULT_THEME, THEME_NAMES
from tests.support.demo_session import create_demo_session
from tests.support.opengl import LUMINANCE_WEIGHTS, activate_offscreen_context, create_target, read_pixels

SIZE = 320, 256
CENTER_PIXEL = SIZE[1] // 2, SIZE[0] // 2


@pytest.fixture(scope="module")
def shared_renderer(city):
    ctx = activate_offscreen_context()
    session = create_demo_session(city, 30, SIZE)
    session.world.frame = replace(session.world.frame, pulses=(), bursts=(), buds=(), bubbles=())
    return CityRenderer(ctx, session, DEFAULT_THEME, "low"), session.world.frame


@pytest.fixture
def renderer(shared_renderer):
    """A renderer whose agents are all idle and invisible."""
    renderer, frame = shared_renderer
    session = renderer.session
    presence = np.full_like(frame.presence, PRESENCES.index("idle"))
    session.world.frame = replace(frame, presence=presence, opacity=np.zeros_like(frame.opacity))
    session.set_display_options(replace(session.display_options, theme="night", max_label_count=0))
    session.selection.set_hovered(None)
    return renderer


def render_pixels(renderer, position, scale):
    """Draw enough frames to complete the ground cache at `low`."""
    renderer.session.camera.jump_to(position.real, position.imag, scale)
    target = create_target(renderer.ctx, SIZE)
    for _ in range(6):
        renderer.draw(target)
    return read_pixels(target)


def move_first_agent(frame, position, presence=WORKING_PRESENCE):
    columns = {name: getattr(frame, name).copy() for name in ("before", "after", "presence", "opacity")}
    columns["before"][0] = columns["after"][0] = position.real, position.imag, 0
    columns["presence"][0], columns["opacity"][0] = presence, 1
    return replace(frame, **columns, is_streak=np.zeros_like(frame.is_streak))


def get_first_terminal(city):
    return next(slot for slot in city.slots if slot.kind == "terminal")


def test_every_theme_name_has_an_atmosphere():
    assert set(THEME_NAMES) == {*ATMOSPHERES, "auto"}


def test_auto_theme_is_night_without_a_local_time():
    assert get_atmosphere("auto") is NIGHT


def test_auto_theme_changes_gradually_and_reaches_every_theme():
    atmospheres = [get_atmosphere("auto", minute / 60) for minute in range(24 * 60)]
    weights = [np.array(atmosphere.background_weights) for atmosphere in (*atmospheres, atmospheres[0])]
    assert max(np.abs(first - second).max() for first, second in pairwise(weights)) < 0.02
    assert set(ATMOSPHERES.values()) <= set(atmospheres)


def test_changing_the_theme_redraws_the_cached_background(renderer, city):
    session, images = renderer.session, []
    for name in (*ATMOSPHERES, "night"):
        session.set_display_options(replace(session.display_options, theme=name))
        images.append(render_pixels(renderer, complex(city.radius), 8))
    assert all(np.abs(first - second).mean() > 8 for first, second in combinations(images[:-1], 2))
    assert np.abs(images[0] - images[-1]).mean() < 0.5


def test_only_the_forge_and_the_terminal_of_a_worker_are_lit(renderer, city):
    slot, activity = get_first_terminal(city), ForgeActivity(city)
    activity.update(renderer.session.world.frame)
    idle_indices = activity.dark_neuron_indices
    frame = move_first_agent(renderer.session.world.frame, slot.position)
    assert len(activity.update(frame)) == 1
    assert not activity.update(frame)
    assert idle_indices - activity.dark_neuron_indices == {slot.zone}
    (terminal,) = (
        prop
        for prop, is_unlit in zip(city.props, activity.is_prop_unlit, strict=False)
        if prop.kind == "terminal" and not is_unlit
    )
    assert abs(complex(terminal.x, terminal.y) - slot.position) < 1


def test_cached_forge_brightens_when_a_worker_arrives(renderer, city):
    slot, world = get_first_terminal(city), renderer.session.world
    center = city.neurons[slot.zone].center
    idle_pixels = render_pixels(renderer, center, 20)
    world.frame = move_first_agent(world.frame, slot.position)
    lit_pixels = render_pixels(renderer, center, 20)
    floor = slice(100, 170), slice(90, 230)
    assert np.median(lit_pixels[floor] @ LUMINANCE_WEIGHTS) > 2 * np.median(
        idle_pixels[floor] @ LUMINANCE_WEIGHTS
    )


@pytest.mark.parametrize("scale", [3, 12, 40, 100])
def test_beam_is_visible_at_every_zoom(renderer, scale):
    world, position = renderer.session.world, 150 + 0j
    camera_position = position + 4j / GROUND_SCALE
    before = render_pixels(renderer, camera_position, scale)
    world.frame = move_first_agent(world.frame, position)
    camera_x = renderer.session.camera.x
    difference = (render_pixels(renderer, camera_position, scale) - before)[..., 0]
    column = round(SIZE[0] / 2 + (position.real - camera_x) * scale)
    assert (difference[:, column] > 80).sum() > 20


@pytest.mark.parametrize(
    ("kind", "color_name"), [("accepted", "gold"), ("rejected", "red"), ("review", "violet")]
)
def test_pulse_keeps_its_hue_over_a_bright_axon(renderer, city, kind, color_name):
    world, position = renderer.session.world, complex(city.axons[0].centerline[20])
    path = np.array([(position.real + offset, position.imag, 0) for offset in (-30, 30)], np.float32)
    world.frame = replace(
        world.frame, pulses=(Pulse(kind, path, world.frame.start - 1, world.frame.start + 1),)
    )
    pixel = render_pixels(renderer, position, 8)[CENTER_PIXEL]
    assert pixel / 255 == pytest.approx(getattr(DEFAULT_THEME.world, color_name), abs=0.1)


def test_each_bud_has_its_own_path_from_its_root(city):
    paths = build_tree(city.tree_roots).bud_paths
    root_x = np.repeat([root.x for root in city.tree_roots], BUDS_PER_ROOT)
    assert paths[:, 0, 0] == pytest.approx(root_x)
    assert len(np.unique(paths[:, -1], axis=0)) == len(root_x)
    assert len(TREE_BOUNDS.find_points_inside(paths[:, -1], 0)) == len(root_x)


def test_bud_is_gold_after_its_climb(renderer, city):
    world = renderer.session.world
    x, view_y = build_tree(city.tree_roots).bud_paths[5, -1]
    position = complex(x, view_y / GROUND_SCALE)
    red, _, blue = render_pixels(renderer, position, 10)[CENTER_PIXEL]
    assert blue > 1.5 * red > 0  # a leaf
    world.frame = replace(world.frame, buds=(Bud(5, world.frame.start - 2 * CLIMB_SECONDS, 1e3),))
    pixel = render_pixels(renderer, position + 0.5, 10)[CENTER_PIXEL]  # beside the white core
    assert pixel / 255 == pytest.approx(DEFAULT_THEME.world.gold, abs=0.12)


def test_crown_is_translucent_around_a_hovered_agent(renderer):
    session, position = renderer.session, 36j / GROUND_SCALE
    session.world.frame = move_first_agent(session.world.frame, position, PRESENCES.index("idle"))
    window = slice(100, 140), slice(135, 185)
    solid_pixels = render_pixels(renderer, position, 10)[window]
    session.selection.set_hovered(session.world.frame.token_ids.item(0))
    assert render_pixels(renderer, position, 10)[window][..., 2].mean() < 0.75 * solid_pixels[..., 2].mean()


def test_low_quality_pan_never_shows_the_low_resolution_fallback(ctx, city):
    size = 1366, 768
    session = create_demo_session(city, 10, size)
    renderer = CityRenderer(ctx, session, DEFAULT_THEME, "low")
    target = create_target(renderer.ctx, size)
    session.camera.jump_to(60, 60, 46)
    renderer.draw(target)
    view = renderer.update_batches(size)
    for step in range(100):
        renderer.ground_cache.update_tiles(view._replace(x=view.x + step / 46, y=view.y + step / 46))
        assert renderer.ground_cache._displayed_tiles.scale == view.scale


@pytest.mark.parametrize("theme_name", ATMOSPHERES)
def test_weather_repeats_with_the_period_of_a_loop(renderer, monkeypatch, theme_name):
    session, position = renderer.session, 100 + 0j
    monkeypatch.setattr(session.world, "period", 6.0)
    session.set_display_options(replace(session.display_options, theme=theme_name))
    images = []
    for time in (0.0, 6.0, 3.0):
        session.world.frame = replace(session.world.frame, start=time)
        monkeypatch.setattr(session, "time", time)
        images.append(render_pixels(renderer, position, 24))
    first, after_period, after_half_period = images
    assert np.abs(first - after_period).max() <= 2
    assert np.abs(first - after_half_period).max() > 20


def test_lounge_lights_a_terminal_and_is_never_dark(renderer):
    lounge = build_lounge()
    activity = ForgeActivity(lounge)
    activity.update(renderer.session.world.frame)
    assert activity.is_prop_unlit.sum() == 4
    activity.update(move_first_agent(renderer.session.world.frame, get_first_terminal(lounge).position))
    assert activity.is_prop_unlit.sum() == 3
    assert not activity.dark_neuron_indices
