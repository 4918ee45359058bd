import numpy as np
import pytest

from synapse2d.core.projection import GROUND_SCALE
from synapse2d.graphics.compat.bgra_texture import create_bgra_texture
from synapse2d.graphics.view_uniform import ViewBounds
from synapse2d.render.city.renderer import CityRenderer
from synapse2d.session.display_options import DisplayOptions
from synapse2d.session.hud_layout import HudLayout
from synapse2d.session.picking import list_visible_agents
from synapse2d.theme import DEFAULT_THEME
from tests.support.opengl import create_target, read_pixels

NO_LABELS = DisplayOptions(max_label_count=0)


def render_pixels(renderer, size=(960, 540)):
    target = create_target(renderer.ctx, size)
    renderer.draw(target)
    return read_pixels(target)


@pytest.mark.parametrize("quality", ["low", "medium", "high"])
def test_image_after_pan_and_zoom_equals_image_from_new_renderer(ctx, session, quality):
    session.set_display_options(NO_LABELS)
    renderer = CityRenderer(ctx, session, DEFAULT_THEME, quality)
    for _ in range(12):
        render_pixels(renderer)
        session.camera.pan_by(130, -75)
        session.camera.set_scale(session.camera.scale * 1.04)
    for _ in range(12):
        actual = render_pixels(renderer)
    expected = render_pixels(CityRenderer(ctx, session, DEFAULT_THEME, quality))
    assert expected.max() > 200
    assert (abs(actual - expected).max(2) > 12).mean() < 0.002


def test_bgra_target_has_the_same_image_as_rgba_target(ctx, session):
    """Mesa composites the ground onto a window through a separate code path."""
    size = 960, 540
    renderer = CityRenderer(ctx, session, DEFAULT_THEME, "low")
    bgra_target = ctx.framebuffer(color_attachments=[create_bgra_texture(ctx, size)])
    for _ in range(8):
        session.advance(0.05)
        session.camera.pan_by(20.3, -11.7)
        renderer.draw(bgra_target)
    renderer.draw(bgra_target)
    assert abs(render_pixels(renderer) - read_pixels(bgra_target)).max() <= 4


@pytest.mark.parametrize(("pixel_snap", "expects_motion"), [(0.0, True), (0.999, False), (1.0, False)])
def test_ground_has_subpixel_motion_only_without_pixel_snap(ctx, session, pixel_snap, expects_motion):
    size = 961, 540
    renderer = CityRenderer(ctx, session, DEFAULT_THEME, "low")
    render_pixels(renderer, size)
    view = renderer.update_batches(size)
    target = create_target(ctx, size)

    def render_ground(offset_pixels, snap):
        x = (round(view.x * view.scale) + 0.5 + offset_pixels) / view.scale
        shifted_view = view._replace(x=x, pixel_snap=snap)
        renderer.ground_cache.update_tiles(shifted_view)
        target.use()
        renderer.ground_cache.draw(shifted_view)
        return read_pixels(target)

    has_moved = abs(render_ground(0, 1.0) - render_ground(0.3, pixel_snap)).max() > 4
    assert has_moved == expects_motion


@pytest.mark.parametrize("view_name", ["street", "overview"])
def test_agents_on_screen_are_drawn(ctx, session, view_name):
    session.show_view(view_name, instant=True)
    session.set_display_options(NO_LABELS)
    renderer = CityRenderer(ctx, session, DEFAULT_THEME)
    undimmed = render_pixels(renderer)
    session.selection.set_highlighted(set())
    difference = abs(undimmed - render_pixels(renderer)).max(2)
    heads = session.camera.project_points(session.get_positions() + np.float32((0, 0, 1.1))).astype(int)
    heads = heads[((heads > 3) & (heads < (956, 536))).all(1) & (session.world.frame.opacity > 0.9)]
    is_drawn = [difference[y - 3 : y + 4, x - 3 : x + 4].max() > 20 for x, y in heads]
    assert len(is_drawn) > 15
    assert np.mean(is_drawn) > 0.9  # furniture occludes the rest


def test_origin_badge_is_drawn_unless_hud_shows_origin(ctx, session):
    session.set_display_options(NO_LABELS)
    renderer = CityRenderer(ctx, session, DEFAULT_THEME)
    with_badge = render_pixels(renderer)
    session.set_hud_layout(HudLayout(shows_origin=True))
    rows, columns = np.nonzero(abs(with_badge - render_pixels(renderer)).max(2) > 40)
    assert len(rows) > 100
    assert rows.max() < 50
    assert columns.max() < 100


@pytest.mark.parametrize("draw_inset", [CityRenderer.draw_portrait, CityRenderer.draw_first_person])
def test_inset_view_stays_within_viewport(ctx, session, draw_inset):
    renderer = CityRenderer(ctx, session, DEFAULT_THEME)
    target = create_target(ctx, (300, 300))
    target.clear()
    draw_inset(renderer, list_visible_agents(session)[3], target, (100, 50, 120, 100))
    rows, columns = np.nonzero(read_pixels(target).max(2))
    assert len(rows) > 3000
    assert 150 <= rows.min() <= rows.max() < 250
    assert 100 <= columns.min() <= columns.max() < 220


def test_culling_removes_no_visible_sprite(ctx, session):
    session.set_display_options(NO_LABELS)
    renderer = CityRenderer(ctx, session, DEFAULT_THEME, "low")
    target = create_target(ctx, (240, 160))

    def render_sprites(view, bounds):
        renderer._sprite_layer.rebuild(view, bounds)
        target.use()
        target.clear()
        renderer._draw_sprites(view)
        return target.read(components=4)

    rng = np.random.default_rng(0)
    city = session.world.city
    ground_positions = [(prop.x, prop.y) for prop in (*city.props, *city.structures)]
    render_pixels(renderer, target.size)
    view = renderer.update_batches(target.size)._replace(scale=24, pixel_ratio=1)
    for x, y in rng.choice(ground_positions, 300) * (1, GROUND_SCALE) + rng.uniform(-7, 7, (300, 2)):
        view = view._replace(x=x, y=y)
        bounds = ViewBounds.from_view(view)
        assert render_sprites(view, bounds) == render_sprites(view, bounds.scale_extents(4))
