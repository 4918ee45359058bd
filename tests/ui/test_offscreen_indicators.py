from hypothesis import given
from hypothesis import strategies as st

from synapse2d.core.rect import Rect
from synapse2d.theme import DEFAULT_THEME
from synapse2d.ui.panels.offscreen_indicators import find_free_edge_rect, find_offscreen_pins
from synapse2d.ui.toolkit.layout import LayoutArea
from tests.support.hud_queries import advance_time, apply_layout, get_panel

PANEL_RECTS = Rect(12, 12, 264, 148), Rect(888, 12, 380, 80), Rect(12, 588, 220, 120), Rect(470, 632, 340, 76)


@given(st.lists(st.tuples(st.integers(12, 1178), st.sampled_from([12, 682])), min_size=1, max_size=5))
def test_arrows_stay_at_the_edge_and_off_panels_and_each_other(positions):
    area = LayoutArea(1280, 720, DEFAULT_THEME.spacing)
    area.margin = 12
    area.occupied_rects += PANEL_RECTS
    for x, y in positions:
        rect = find_free_edge_rect(Rect(x, y, 90, 26), area)
        assert min(rect.x, rect.y, area.width - rect.right, area.height - rect.bottom) == area.margin
        assert not area.is_occupied(rect)
        area.occupied_rects.append(rect)


@given(st.lists(st.tuples(st.sampled_from([-1, 1]), st.floats(-1, 1), st.booleans()), min_size=1, max_size=5))
def test_arrows_in_a_crowded_small_window_stay_on_their_agents_side(targets):
    area = LayoutArea(480, 360, DEFAULT_THEME.spacing)
    area.margin = 12
    area.occupied_rects += Rect(12, 12, 200, 90), Rect(220, 12, 248, 44), Rect(12, 300, 456, 48)
    center = complex(195, 167)
    for side, offset, is_vertical in targets:
        x, y = (offset, side) if is_vertical else (side, offset)
        rect = find_free_edge_rect(Rect(center.real + 183 * x, center.imag + 155 * y, 90, 26), area)
        if len(area.occupied_rects) == 3:
            assert rect
        if rect:
            assert x * (rect.x - center.real) / 183 + y * (rect.y - center.imag) / 155 > 0
            assert not area.is_occupied(rect)
            area.occupied_rects.append(rect)


def test_arrows_of_seats_with_problems_are_placed_first(hud):
    state = hud.state
    state.profile.pin_agents(state.origin, hud.session.roster, [0, 1, 20, 21])
    advance_time(hud, 0.5)
    empty_area = LayoutArea(1, 1, DEFAULT_THEME.spacing)
    assert find_offscreen_pins(state, empty_area) == [20, 21, 0, 1]


def test_arrow_that_moves_by_less_than_a_pixel_leaves_the_hud_idle(hud):
    state, camera = hud.state, hud.session.camera
    state.profile.pin_agents(state.origin, hud.session.roster, [0])
    x, y, _ = hud.session.get_position(0)
    arrow_rects = set()
    for frame_index in range(8):
        camera.jump_to(x - 60, y + 1e-5 * frame_index, 40)
        apply_layout(hud, 0.25)
        hud.render_panels()
        arrow_rects.add(get_panel(hud, "Arrow 1").rect)
    assert len(arrow_rects) > 5
    assert hud.is_idle
