"""The real window, driven by real X events."""

import pytest

from synapse2d.swarm import UnknownAgent
from tests.support.window_driver import WHEEL_DOWN_BUTTON, WHEEL_UP_BUTTON


def click_agent(driver, *excluded_token_ids):
    token_id = driver.find_clickable_agent(*excluded_token_ids)
    driver.click(*driver.get_agent_screen_position(token_id))
    return token_id


def get_gaze_state(session, token_id):
    state, _ = session.world.gazes[token_id].get_state(session.time)
    return state


class TestSelection:
    @pytest.fixture
    def driver(self, open_window):
        driver = open_window("--source", "demo:2000")
        driver.advance_time(2)
        return driver

    def test_pointer_hovers_an_agent_and_a_click_starts_its_gaze(self, driver):
        session = driver.session
        token_id = driver.find_clickable_agent()
        driver.move_pointer(*driver.get_agent_screen_position(token_id))
        assert session.selection.hovered_token_id == token_id
        driver.click(*driver.get_agent_screen_position(token_id))
        assert session.selection.selected_token_id == token_id
        driver.advance_time(2)
        assert get_gaze_state(session, token_id) == "gazing"
        assert session.hud_layout.insets.right > 0
        assert driver.camera.scale > 100

    def test_only_a_click_outside_the_details_panel_deselects(self, driver):
        session, camera = driver.session, driver.camera
        start_pose = camera.pose
        token_id = click_agent(driver)
        driver.advance_time(2)
        driver.click(camera.width - 8, camera.height / 2)
        assert session.selection.selected_token_id == token_id
        driver.click(*driver.find_empty_position())
        assert session.selection.selected_token_id is None
        driver.advance_time(2.5)
        assert camera.pose == start_pose
        assert not session.world.gazes

    def test_drag_pans_and_keeps_the_selection(self, driver):
        token_id = click_agent(driver)
        driver.advance_time(2)
        x, y = driver.find_empty_position()
        ground_position = driver.camera.screen_to_ground(x, y)
        driver.drag((x, y), (x + 90, y + 30))
        assert driver.session.selection.selected_token_id == token_id
        assert driver.camera.world_to_screen(*ground_position) == pytest.approx((x + 90, y + 30), abs=1.5)

    def test_click_on_another_agent_ends_the_first_gaze(self, driver):
        first_token_id = click_agent(driver)
        driver.advance_time(2)
        for _ in range(7):
            driver.click(*driver.find_empty_position(), button=WHEEL_DOWN_BUTTON)
        driver.advance_time(1)
        second_token_id = click_agent(driver, first_token_id)
        driver.advance_time(0.2)
        assert driver.session.selection.selected_token_id == second_token_id
        assert get_gaze_state(driver.session, first_token_id) == "gaze_break"


def test_escape_deselects_and_keeps_the_window_open(open_window):
    driver = open_window("--source", "demo:50", "--inspect", "seat:1")
    assert driver.session.selection.selected_token_id == 1
    driver.press_keys("Escape")
    assert driver.session.selection.selected_token_id is None
    assert not driver.window.closed


def test_wheel_zooms_about_the_pointer(open_window):
    driver = open_window()
    camera = driver.camera
    driver.advance_time(2)
    x, y = driver.find_empty_position()
    ground_position = camera.screen_to_ground(x, y)
    start_scale = camera.scale
    driver.click(x, y, button=WHEEL_UP_BUTTON)
    driver.advance_time(1)
    assert camera.scale > start_scale
    assert camera.world_to_screen(*ground_position) == pytest.approx((x, y), abs=2)


def test_keys_pan_and_zoom_the_camera(open_window):
    driver = open_window("--source", "demo:50")
    start_pose = driver.camera.pose
    driver.press_keys("Right", "w", "minus")
    driver.advance_time(2)
    assert driver.camera.x > start_pose.x
    assert driver.camera.y > start_pose.y
    assert driver.camera.scale < start_pose.scale


def test_zero_key_shows_the_overview(open_window):
    driver = open_window("--source", "demo:50")
    driver.press_keys("0")
    driver.advance_time(2.5)
    assert driver.camera.pose == (0, 0, driver.camera.overview_scale)


def test_overview_is_refitted_after_any_resize(open_window):
    driver = open_window("--view", "overview")
    for size in ((640, 900), (1, 1), (300, 17), (1500, 400)):
        driver.resize_window(*size)
        driver.advance_time(0.1)
    assert driver.capture_frame().shape == (400, 1500, 3)
    assert driver.camera.scale == driver.camera.overview_scale


def test_ambient_mode_hides_the_hud_and_the_cursor_and_moves_the_camera(open_window):
    driver = open_window("--ambient")
    assert not driver.hud.is_visible
    assert not driver.session.hud_layout.shows_origin  # so the renderer draws the DEMO mark
    start_pose = driver.camera.pose
    driver.advance_time(10, step_seconds=0.1)
    assert driver.camera.pose != start_pose
    assert not driver.window._mouse_visible


def test_any_input_ends_ambient_mode(open_window):
    driver = open_window("--ambient", "--source", "demo:50")
    driver.advance_time(2, step_seconds=0.1)
    inputs = {
        "motion": lambda: (driver.move_pointer(400, 300), driver.move_pointer(460, 300)),
        "key": lambda: driver.press_keys("space"),
        "click": lambda: driver.click(500, 300),
        "wheel": lambda: driver.click(500, 300, WHEEL_UP_BUTTON),
    }
    for name, send_input in inputs.items():
        send_input()
        assert not driver.city_screen.is_ambient, name
        assert driver.hud.is_visible, name
        driver.press_keys("m")
        assert driver.city_screen.is_ambient, name


def test_unfocused_window_lowers_its_frame_rate_except_in_ambient_mode(open_window):
    driver = open_window("--source", "demo:50")
    window = driver.window
    window.dispatch_event("on_deactivate")
    window.dispatch_events()
    assert window.frame_interval_seconds == 1 / 20
    driver.city_screen.set_ambient(True)
    assert window.frame_interval_seconds == 1 / 60


def test_hidden_window_presents_no_frame(open_window):
    driver = open_window("--source", "demo:50")
    window = driver.window
    visibility_at_flip = []
    window.flip = lambda: visibility_at_flip.append(not window.is_hidden)
    window._render_frame(0)
    window._present_frame(0)
    driver.run_xdotool("windowunmap", "--sync", driver.window_id)
    window._render_frame(0)
    window._present_frame(0)
    assert visibility_at_flip == [True]


def test_hidden_window_limits_its_time_step(open_window):
    driver = open_window("--source", "demo:50")
    driver.run_xdotool("windowunmap", "--sync", driver.window_id)
    for _ in range(3):
        start_time = driver.session.time
        driver.window._pacer._simulated_until -= 0.5
        driver.window._render_frame(0)
        assert driver.session.time - start_time == pytest.approx(0.1)


@pytest.mark.parametrize("typed_id", ["50953", "#50953", "seat:1"])
def test_follow_accepts_each_id_format(open_window, typed_id):
    driver = open_window("--follow", typed_id, "--source", "demo:50")
    driver.advance_time(2)
    assert driver.session.selection.followed_token_id == 1
    assert driver.get_agent_screen_position(1) == pytest.approx((550, 320), abs=60)


def test_unknown_follow_id_is_named_in_the_error(open_window):
    with pytest.raises(UnknownAgent, match="99999"):
        open_window("--follow", "99999", "--source", "demo:50")
