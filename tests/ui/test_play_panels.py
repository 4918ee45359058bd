import pytest
from pyglet.window import key

from synapse2d.city.places import list_prop_places
from synapse2d.ui.state import AWAY_CARD_PANEL
from tests.support.hud_queries import advance_time, get_panel, resize_hud

DISCONNECTED_TOKEN_ID = 20


def test_use_key_opens_arena_at_central_cabinet(hud):
    positions = []
    hud.state.window_services.open_cabinet = positions.append
    cabinet = next(place for place in list_prop_places(hud.session.world.city) if place.kind == "cabinet")
    hud.session.fly_to_position(cabinet.x, cabinet.y, 56)
    advance_time(hud, 3)
    hud.on_key_press(key.U, 0)
    assert positions == [(cabinet.x, cabinet.y)]


@pytest.mark.parametrize(("size", "has_hint_card"), [((540, 960), False), ((1366, 768), True)])
def test_hint_card_yields_to_problem_card_in_narrow_window(hud, size, has_hint_card):
    state = hud.state
    state.play.is_running = True
    state.profile.pin_agents(state.origin, hud.session.roster, [DISCONNECTED_TOKEN_ID])
    resize_hud(hud, *size, 1)
    advance_time(hud, 3)
    assert get_panel(hud, AWAY_CARD_PANEL).is_open
    assert get_panel(hud, "Hints").is_open == has_hint_card


@pytest.mark.parametrize("is_pinned", [False, True])
def test_answer_buttons_do_not_move_during_a_gaze(hud, is_pinned):
    state = hud.state
    state.play.is_running = True
    state.profile.pin_agents(state.origin, hud.session.roster, [0] if is_pinned else [1])
    hud.session.select_agent(0)
    panel = get_panel(hud, "Answer its gaze")
    rects = set()
    for _ in range(12):
        advance_time(hud, 0.25)
        if panel.is_open:
            rects.add(panel.rect)
    assert get_panel(hud, "Latest result").is_open == is_pinned
    assert len(rects) == 1


def test_hint_card_opens_only_after_the_goodbye(hud):
    hud.state.play.is_running = True
    hud.session.select_agent(0)
    advance_time(hud, 3)
    hud.session.deselect_agent()
    advance_time(hud, 0.5)
    assert not get_panel(hud, "Hints").is_open
    advance_time(hud, 1)
    assert get_panel(hud, "Hints").is_open
