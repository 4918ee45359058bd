"""Entering and leaving the arena, in the real window."""

import pytest

from synapse2d.app.screens.arena import ArenaScreen
from synapse2d.session.picking import pick_agent
from tests.support.hud_queries import list_open_panels


def enter_arena(driver):
    """Open the arena on one of the arcade's players, and return its token ID."""
    token_id = min(driver.session.world.get_arcade_players())
    driver.application.open_arena(token_id)
    driver.advance_time(1.5)
    return token_id


def get_open_panel_names(hud):
    return [panel.name for panel in list_open_panels(hud)]


@pytest.fixture
def driver(open_window):
    return open_window("--source", "demo:200")


def test_arena_opens_with_the_requested_agent_selected(open_window):
    driver = open_window()
    assert driver.screens.top is driver.city_screen
    token_id = enter_arena(driver)
    assert driver.screens.top.selected_token_id == token_id
    assert driver.screens.top.match.player_count == 16


def test_arena_receives_the_windows_keys(driver):
    enter_arena(driver)
    arena = driver.screens.top
    driver.press_keys("Down", "space")
    assert arena.selected_token_id == arena.match.token_ids[1]
    assert arena.is_paused
    driver.press_keys("space")
    assert not arena.is_paused


def test_winner_cheers_after_the_return_to_the_city(driver, monkeypatch):
    cheering_token_ids = []
    monkeypatch.setattr(driver.session.world, "queue_cheer", cheering_token_ids.append)
    enter_arena(driver)
    match = driver.screens.top.match
    match.seconds = 2
    driver.advance_time(3)
    driver.press_keys("Escape")
    assert driver.screens.top is driver.city_screen
    assert cheering_token_ids == [match.winner]


def test_only_toasts_are_drawn_over_the_arena(driver):
    toasts = driver.hud.panel_manager.toasts
    enter_arena(driver)
    driver.hud.show_toast("Saved a picture")
    driver.advance_time(0.3)
    assert get_open_panel_names(driver.hud) == ["Messages"]
    x, y, width, height = map(round, toasts.rect)
    text_pixels = driver.capture_frame()[y : y + height, x + 28 : x + width]
    assert text_pixels.min(axis=2).max() > 200
    driver.advance_time(3)
    assert not toasts.is_open


def test_panels_reopen_after_the_arena(driver):
    enter_arena(driver)
    driver.press_keys("Escape")
    driver.advance_time(1)
    assert "Toolbar" in get_open_panel_names(driver.hud)


def test_escape_during_the_flight_restores_the_camera(driver):
    start_pose = driver.camera.pose
    driver.application.open_arena(min(driver.session.world.get_arcade_players()))
    driver.advance_time(0.4)
    driver.press_keys("Escape")
    driver.advance_time(2.5)
    assert driver.screens.top is driver.city_screen
    assert driver.camera.pose == start_pose


def test_cabinet_click_opens_the_arena_and_escape_restores_the_camera(open_window):
    driver = open_window("--source", "demo:2000")
    session, camera = driver.session, driver.camera
    driver.advance_time(2)
    for cabinet in (prop for prop in session.world.city.props if prop.kind == "cabinet"):
        camera.jump_to(cabinet.x, cabinet.y, 60)
        marquee_position = camera.world_to_screen(cabinet.x, cabinet.y, 2.2)
        if pick_agent(session, *marquee_position) is None:
            break
    start_pose = camera.pose
    driver.click(*marquee_position)
    driver.advance_time(1.5)
    assert isinstance(driver.screens.top, ArenaScreen)
    driver.press_keys("Escape")
    driver.advance_time(2.5)
    assert driver.screens.top is driver.city_screen
    assert camera.pose == start_pose
