"""End-to-end tests of the HUD in the real window, with real X events."""

from functools import partial

import pytest

from synapse2d.swarm import iso_time
from synapse2d.swarm.text import HOUR_MS
from tests.loopback import AT, JOB, WALLET, FastClock, Loopback, node, seat
from tests.support.hud_queries import get_control_center, get_focused_name, get_panel, get_panel_text
from tests.support.window_driver import WHEEL_DOWN_BUTTON


@pytest.fixture
def server(set_network_clock):
    set_network_clock(FastClock(100))
    with Loopback() as server:
        yield server


@pytest.fixture
def pointer_driver(open_window):
    return open_window("--source", "demo:300", "--size", "1366x768")


@pytest.fixture
def keyboard_driver(open_window):
    return open_window("--source", "demo:600")


def open_live_window(open_window, server):
    driver = open_window("--source", server.url, "--size", "1366x768")
    driver.wait_for_text("Swarm vitals", "LIVE")
    return driver


def test_splash_is_shown_until_first_click(pointer_driver):
    assert "agents online" in get_panel_text(pointer_driver.hud, "Synapse City")
    pointer_driver.click_control("Toolbar", "Working now")
    assert not get_panel_text(pointer_driver.hud, "Synapse City")


def test_hovering_an_agent_shows_its_tooltip(pointer_driver):
    driver = pointer_driver
    token_id = driver.find_clickable_agent()
    driver.move_pointer(*driver.get_agent_screen_position(token_id))
    driver.advance_time(0.1)
    assert driver.session.roster.agents[token_id].label in get_panel_text(driver.hud, "Tooltip")


def test_filter_button_toggles_highlighting(pointer_driver):
    session = pointer_driver.session
    working_token_ids = {token_id for token_id, agent in session.roster.agents.items() if agent.working_now}
    pointer_driver.click_control("Toolbar", "Working now")
    assert session.selection.highlighted_token_ids == working_token_ids
    pointer_driver.click_control("Toolbar", "Working now")
    assert session.selection.highlighted_token_ids is None


def test_leaderboard_and_details_consume_pointer_input(pointer_driver):
    driver, hud = pointer_driver, pointer_driver.hud
    leader = max(driver.session.roster.agents.values(), key=lambda agent: agent.stats.accepted)
    driver.click_control("Toolbar", "Leaderboard")
    driver.click_control("Leaderboard", f"1. {leader.label}")
    assert "Rank: 1 of 300" in get_panel_text(hud, "Dossier")

    driver.advance_time(2.5)
    initial_scale = driver.camera.scale
    driver.click(*get_control_center(hud, "Leaderboard", "5. "), button=WHEEL_DOWN_BUTTON)
    driver.click(1356, 120)  # an empty part of the details panel
    assert get_panel(hud, "Leaderboard").scroll_offset == 48
    assert driver.camera.scale == initial_scale
    assert driver.session.selection.selected_token_id == leader.token_id

    driver.click_control("Dossier", "Close")
    driver.click_control("Leaderboard", "Close")
    assert get_panel_text(hud, "Dossier") == get_panel_text(hud, "Leaderboard") == ""


def test_zoom_buttons_and_minimap_move_camera(pointer_driver):
    driver, camera = pointer_driver, pointer_driver.camera
    initial_scale = camera.scale
    driver.click_control("Zoom", "Zoom in")
    driver.advance_time(1)
    assert camera.scale == pytest.approx(1.6 * initial_scale)

    driver.click_control("Zoom", "Recentre")
    assert camera.target_pose == (0, 0, camera.overview_scale)

    x, y = get_control_center(driver.hud, "Mini-map", "Map")
    driver.click(x + 51, y)
    expected_position = driver.session.world.city.radius / 2, 0
    assert (camera.target_pose.x, camera.target_pose.y) == pytest.approx(expected_position, abs=4)


def test_clicking_ticker_entry_selects_its_agent(pointer_driver):
    driver, session = pointer_driver, pointer_driver.session
    position = get_control_center(driver.hud, "Events", "#")
    driver.move_pointer(*position)
    expected_label = get_panel_text(driver.hud, "Events").split()[0]
    driver.click(*position)
    assert session.roster.agents[session.selection.selected_token_id].label == expected_label


def test_watch_button_opens_arena(pointer_driver):
    driver, session = pointer_driver, pointer_driver.session
    session.select_agent(session.world.get_arcade_players()[0])
    driver.advance_time(0.3)
    driver.click_control("Dossier", "Watch its game")
    assert len(driver.screens) > 1


def test_tab_cycles_agents_and_enter_selects(keyboard_driver):
    selection = keyboard_driver.session.selection
    keyboard_driver.press_keys("Tab")
    first_token_id = selection.hovered_token_id
    keyboard_driver.press_keys("Tab")
    assert selection.hovered_token_id not in (None, first_token_id)
    keyboard_driver.press_keys("shift+Tab", "Return")
    assert selection.selected_token_id == first_token_id


def test_focused_button_has_ring_and_space_activates_it(keyboard_driver):
    driver, session = keyboard_driver, keyboard_driver.session
    driver.press_keys("Tab", "Return")
    token_id = session.selection.selected_token_id
    driver.advance_time(1)
    unfocused_frame = driver.capture_frame()
    driver.press_keys("Tab", "Tab", "Tab")
    assert get_focused_name(driver.hud) == "Pin"
    x, y = map(round, get_control_center(driver.hud, "Dossier", "Pin"))
    assert driver.capture_frame()[y - 15, x].min() > 230 > unfocused_frame[y - 15, x].max()

    driver.press_keys("space", "Escape")
    assert session.pinned_token_ids == {token_id}
    assert session.selection.selected_token_id is None


def test_search_selects_agent_by_each_id_format(keyboard_driver):
    for query in "50953", "#50953", "seat:1":
        keyboard_driver.type_text(f"/{query}9")
        keyboard_driver.press_keys("BackSpace", "Return")
        assert keyboard_driver.session.selection.selected_token_id == 1, query
        keyboard_driver.press_keys("Escape")


def test_typing_a_nickname_triggers_no_shortcut(keyboard_driver):
    driver, session = keyboard_driver, keyboard_driver.session
    driver.type_text("/50953\r")
    driver.type_text("nAda fl\r")
    driver.press_keys("c", "Escape")
    assert session.nicknames == {1: "Ada fl"}
    assert session.selection.followed_token_id is None
    assert driver.window.get_clipboard_text() == "50953"


def test_follow_keys_control_camera_and_eye_view(keyboard_driver):
    driver, session = keyboard_driver, keyboard_driver.session
    profile = driver.application.profile
    profile.pin_agents(session.feed.origin, session.roster, [2])
    profile.set_nickname(session.feed.origin, session.roster, 1, "Ada")
    driver.type_text("/ada\rf")
    driver.advance_time(2.5)
    assert session.selection.followed_token_id == 1
    assert session.selection.selected_token_id is None

    panel = get_panel(driver.hud, "Following")
    x, y = round(panel.rect.x + panel.inset_rect.x), round(panel.rect.y + panel.inset_rect.y)
    assert driver.capture_frame()[y + 10 : y + 100, x + 10 : x + 200].std(axis=(0, 1)).max() > 5

    driver.press_keys("e", "g")
    assert panel.inset_rect is None
    assert session.selection.followed_token_id == 2


def test_keys_navigate_dialogs_and_panels(keyboard_driver):
    driver, hud = keyboard_driver, keyboard_driver.hud
    driver.session.follow_agent(1)  # adds a tab stop after the leaderboard
    driver.advance_time(2.5)
    driver.press_keys("l", *["Down"] * 20)
    assert get_focused_name(hud).startswith("21. ")
    driver.press_keys("Tab")
    assert hud.state.focus.focused_control.panel != "Leaderboard"

    driver.type_text("?")
    assert "F: Follow it" in get_panel_text(hud, "Keys")

    driver.press_keys("Escape", "F6")
    assert get_focused_name(hud).startswith("Search")
    driver.press_keys(*["Tab"] * 10, "Return")
    assert get_focused_name(hud) == "Zoom in"


def test_arrow_keys_change_settings_without_panning(keyboard_driver, home_directory):
    driver, session = keyboard_driver, keyboard_driver.session
    session.follow_agent(1)
    driver.advance_time(0.05)
    driver.type_text(",")
    driver.press_keys("Right", "Down", "Left", "Down", "Down", "Right", "Right")
    driver.application.profile.flush()
    options = session.display_options
    assert (options.label_mode, options.max_label_count, options.reduced_motion) == ("token", 80, True)
    assert session.selection.followed_token_id == 1  # panning would have stopped following
    assert 'labels = "tokenId"' in (home_directory / "settings.toml").read_text()


@pytest.fixture
def wallet_driver(open_window, server):
    """A live window in which the player has pasted the wallet that owns seats 1 and 3."""
    server.connected = [3]
    driver = open_live_window(open_window, server)
    driver.window.set_clipboard_text(WALLET)
    driver.press_keys("ctrl+v")
    return driver


def test_pasted_wallet_pins_seats_without_lookup_or_storage(wallet_driver, server, home_directory):
    assert wallet_driver.session.pinned_token_ids == {1, 3}
    assert not any(path.startswith("/agents") for _, path, _ in server.requests)
    wallet_driver.click_control("My agents", "#50003")
    wallet_driver.wait_for_text("Dossier", "Lantern 3")
    wallet_driver.window.close()
    saved_paths = [path for path in home_directory.rglob("*") if path.is_file()]
    assert [path for path in saved_paths if WALLET[2:].encode() in path.read_bytes()] == []


def test_pinned_agent_shows_details_link_and_latest_result(wallet_driver, server, monkeypatch):
    driver = wallet_driver
    opened_urls = []
    monkeypatch.setattr("webbrowser.open", opened_urls.append)
    driver.click_control("My agents", "#50003")
    driver.wait_for_text("Dossier", "The seat's art")
    driver.wait_for_text("Dossier", "Lantern 3")
    for text in "Seat/NFT #3", "13 accepted", "8 pending", "REAL", "SIMULATED", "UTC":
        assert text in get_panel_text(driver.hud, "Dossier")
    assert driver.session.world.gazes[3].is_pinned

    driver.click_control("Dossier", "View on explorer")
    assert driver.wait_until(lambda: opened_urls) == ["https://explorer.imd.fun/agents/3"]

    server.swarm["events"] = [node(3, "accepted", at=server.swarm["at"])]
    driver.wait_for_text("Latest result", "Its latest real result. Accepted: build website")


def test_next_run_follows_first_pin_and_shows_offline_summary(wallet_driver, open_window, server):
    wallet_driver.window.close()
    server.swarm["at"] += 2 * HOUR_MS
    server.swarm["seats"]["3"] = seat(3, accepted=20, failed=2)
    driver = open_live_window(open_window, server)
    assert driver.session.selection.followed_token_id == 1
    summary = get_panel_text(driver.hud, "While you were away")
    assert "Away for 2 h · 7 accepted | #50003: 7 accepted, 1 failed" in summary


def test_offscreen_indicator_follows_its_agent(wallet_driver):
    driver = wallet_driver
    driver.press_keys("Escape")
    driver.camera.jump_to(5000, 0)
    driver.session.follow_agent(None)
    driver.advance_time(0.5)
    assert get_panel(driver.hud, "Arrow 1").rect.x < 300
    driver.click_control("Arrow 1", "Go to #50001")
    assert driver.session.selection.followed_token_id == 1


def test_camera_follows_job_from_implementer_to_reviewer(open_window, server):
    def publish_swarm(working_token_ids, *events):
        seats = {
            str(token_id): seat(token_id, working=token_id in working_token_ids) for token_id in (2, 5, 7)
        }
        server.swarm = server.swarm | {"seats": server.swarm["seats"] | seats, "events": list(events)}

    server.connected = [2, 5, 7]
    make_review_event = partial(node, 5, role="review", step="audit")
    publish_swarm([2], node(2, "working"), node(7, "accepted", AT - 9, role="tests", step="tests"))
    driver = open_live_window(open_window, server)
    selection = driver.session.selection
    driver.type_text("/seat:7\r")
    driver.advance_time(0.3)
    publish_swarm([2, 7], *server.swarm["events"])
    driver.wait_for_text("Dossier", "Just picked up a task")
    driver.click_control("Dossier", "#50002")
    assert selection.selected_token_id == 2

    driver.click_control("Dossier", "Follow this job")
    assert selection.followed_token_id == 2
    publish_swarm([5], make_review_event("working", AT + 2), node(2, "accepted", AT + 1))
    driver.wait_until(lambda: selection.followed_token_id == 5)

    done_event = {"kind": "done", "at": iso_time(AT + 4), "jobId": JOB, "state": "completed"}
    publish_swarm([], done_event, make_review_event("accepted", AT + 3))
    driver.wait_for_text("Job", "Outcome: completed")
    assert "Build website: accepted #50002 | Audit: accepted #50005" in get_panel_text(driver.hud, "Job")


def test_failed_poll_marks_status_as_cached(open_window, server):
    driver = open_live_window(open_window, server)
    server.fault = "captive portal"
    driver.wait_for_text("Swarm vitals", "CACHED")
    assert "as of" in get_panel_text(driver.hud, "Swarm vitals")


def test_settings_file_is_validated_and_reloaded(open_window, home_directory):
    home_directory.mkdir()
    (home_directory / "settings.toml").write_text("fps = 0\nscale = 1.25\n")
    driver = open_window("--source", "demo:50")
    assert "fps must be" in get_panel_text(driver.hud, "Messages")
    assert driver.hud.state.scale == 1.25

    driver.click_control("Toolbar", "Settings")
    driver.click_control("Settings", "Poll interval: 1 min")
    assert driver.session.feed.poll_interval_seconds == 60

    driver.application.profile.flush()
    (home_directory / "settings.toml").write_text("gaze_zoom = false\n")
    driver.advance_time(2.5)
    assert driver.hud.state.scale == 1
    assert not driver.session.display_options.gaze_zoom
