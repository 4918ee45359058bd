"""An idle game is updated once for each tick, and the frames between only interpolate."""

import numpy as np
import pytest

FRAME_SECONDS = 1 / 60


@pytest.fixture
def driver(open_window):
    """A window whose splash has closed, and which records the argument of each update callback."""
    driver = open_window("--source", "demo:200", "--size", "640x400")
    driver.press_keys("Escape")
    driver.hud.state.play.tutorial.skip_hints()
    driver.advance_time(1)
    driver.update_seconds = []
    driver.window.add_update_callback(driver.update_seconds.append)
    run_frames(driver, 12)
    driver.update_seconds.clear()
    return driver


def run_frames(driver, frame_count):
    window = driver.window
    window._frame_start_time = max(window._frame_start_time, window._idle_time + 1e-3)
    for _ in range(frame_count):
        window._advance_frame(FRAME_SECONDS)
        window.on_draw()


def test_idle_game_skips_most_updates_and_loses_no_time(driver):
    start_time, start_hud_time = driver.session.time, driver.hud.state.time
    run_frames(driver, 60)
    assert 10 <= len(driver.update_seconds) < 30
    assert sum(driver.update_seconds) == pytest.approx(1, abs=0.1)
    assert driver.session.time - start_time == pytest.approx(1)
    assert driver.hud.state.time - start_hud_time == pytest.approx(1)


def test_frame_between_updates_moves_and_equals_an_updated_frame(driver):
    window = driver.window
    while not window._seconds_between_updates:
        previous_pixels = driver.capture_frame()
        window._advance_frame(FRAME_SECONDS)
    pixels = driver.capture_frame()
    window.on_update(0)
    assert (pixels != previous_pixels).any()
    assert np.array_equal(pixels, driver.capture_frame())


def test_input_is_handled_in_the_next_frame(driver):
    driver.window._frame_start_time = 0
    driver.window.dispatch_event("on_mouse_motion", 5, 5, 1, 1)
    driver.window.dispatch_events()
    for _ in range(3):
        driver.window._advance_frame(0.001)
    assert len(driver.update_seconds) == 3


@pytest.mark.parametrize("xdotool_command", [("keydown", "d"), ("key", "l")])
def test_held_key_or_opening_panel_updates_every_frame(driver, xdotool_command):
    driver.run_xdotool(*xdotool_command)
    driver.update_seconds.clear()
    run_frames(driver, 6)
    update_count = len(driver.update_seconds)
    driver.run_xdotool("keyup", "d")
    assert update_count == 6
