"""Plays each feature in the real window."""

import io

import numpy as np
import pytest
from PIL import Image

from synapse2d.app import cli
from synapse2d.app.commands import shot
from synapse2d.city.places import find_places
from synapse2d.play.moment_watcher import PICTURE_SIZE
from synapse2d.storage.profile import Profile
from tests.support.hud_queries import get_focused_name, get_panel, get_panel_text
from tests.support.window_driver import WHEEL_DOWN_BUTTON

STEP_SECONDS = 0.25
GOODBYE_SECONDS = 1.5  # from a deselection until the hint card opens


def advance_time(driver, seconds):
    driver.advance_time(seconds, STEP_SECONDS)


def click_control(driver, panel_name, text):
    driver.click_control(panel_name, text)
    driver.window.on_update(STEP_SECONDS)


def get_hint(driver):
    advance_time(driver, 0.5)
    return get_panel_text(driver.hud, "Hints")


def search_for(driver, query):
    driver.type_text(f"/{query}")
    driver.press_keys("Return")
    advance_time(driver, 3)


@pytest.fixture
def driver(open_window, set_date):
    driver = open_window("--source", "demo:200", "--size", "960x600")
    advance_time(driver, 3)
    return driver


def test_each_hint_is_completed_by_its_action_and_a_search_follows(driver):
    hud, play = driver.hud, driver.hud.state.play
    assert "Click one" in get_hint(driver)
    token_id = play.tutorial.example_token_id
    assert get_panel(hud, "Example agent").is_open
    driver.press_keys("m")
    assert not get_hint(driver) and not get_panel(hud, "Example agent").is_open
    driver.press_keys("Escape")
    driver.session.deselect_agent()
    driver.session.fly_to_agent(token_id)
    advance_time(driver, 3)

    driver.click(*driver.get_agent_screen_position(token_id))
    advance_time(driver, 0.5)
    assert "It has noticed you" in get_panel_text(hud, "Answer its gaze")
    click_control(driver, "Answer its gaze", "Wave back")
    assert driver.session.selected_gaze.requests[-1].name == "wave_back"
    assert play.reply.text in get_panel_text(hud, "Its reply")
    assert "To let it go" in get_panel_text(hud, "Answer its gaze")
    driver.press_keys("v")
    accepted_count = driver.session.roster.agents[token_id].stats.accepted
    assert f"Demo record: {accepted_count:,} accepted" in get_panel_text(hud, "Its reply")
    driver.press_keys("Escape")
    advance_time(driver, GOODBYE_SECONDS)
    assert "Scroll out" in get_hint(driver)
    driver.click(600, 300, button=WHEEL_DOWN_BUTTON)
    driver.run_xdotool("click", "--repeat", 15, "--delay", 0, WHEEL_DOWN_BUTTON)
    advance_time(driver, 1)
    search_for(driver, get_hint(driver).partition("type ")[2].split()[0])
    driver.press_keys("Escape")
    advance_time(driver, GOODBYE_SECONDS)
    assert "Legend" in get_hint(driver)
    driver.type_text("?")
    click_control(driver, "Keys", "Legend")
    assert all(text in get_panel_text(hud, "Keys") for text in ("Forge: ", "Gold: ", "Dormant: "))
    assert "Your journal" in get_hint(driver)
    driver.press_keys("b")
    click_control(driver, "Journal", "Agents")
    assert driver.session.roster.agents[token_id].label in get_panel_text(hud, "Journal")
    assert "Today's easy search" in get_hint(driver)

    hud.state.profile.flush()
    assert Profile.load().progress.completed_hints == hud.state.profile.progress.completed_hints
    click_control(driver, "Hints", "Close")
    assert not get_hint(driver) and not hud.state.profile.settings.hints


def test_keyboard_alone_solves_a_search_and_the_reward_is_worn(driver):
    hud, session, board = driver.hud, driver.session, driver.hud.state.play.board
    click_control(driver, "Hints", "Skip")
    driver.press_keys("b", *["Tab"] * 5)
    assert get_focused_name(hud).startswith("Easy")
    driver.press_keys("Return", "t")
    assert "Last seen near" in get_hint(driver)
    search_for(driver, session.world.city.neurons[board.current_search.latest_hint.room_index].name)
    clue_phrases = board.current_search.clue.partition(",")[0].split(" with ")
    for _ in range(30):
        driver.press_keys("Tab")
        if all(phrase in get_panel_text(hud, "Tooltip") for phrase in clue_phrases):
            break
    driver.press_keys("Return")
    advance_time(driver, 0.5)
    assert board.get_solution("easy").hint_count == 1

    for search in board.open_searches.values():
        search_for(driver, f"seat:{search.token_id}")
    driver.press_keys("p", "Escape")
    advance_time(driver, GOODBYE_SECONDS)
    assert "High five" in get_hint(driver), "With the searches solved, the card suggests a moment."
    driver.press_keys("b", *["Tab"] * 4, "Return", "Tab")
    assert "Change its hat" in get_focused_name(hud)
    driver.press_keys("Return")
    assert session.hats == {search.token_id: "party hat"}


def test_places_have_tooltips_and_a_clicked_fountain_is_pictured(driver):
    hud, camera, city = driver.hud, driver.camera, driver.session.world.city
    center = camera.width / 2, camera.height / 2
    for query, expected in ("tree", "The tree"), ("cabinet", "Cabinet in"), ("L-07", "Library L-07"):
        search_for(driver, query)
        assert expected in get_panel_text(hud, "Messages")
        driver.move_pointer(center[0], center[1] - (0 if query == "L-07" else 1.9 * camera.scale))
        advance_time(driver, 0.75)
        assert expected in get_panel_text(hud, "Tooltip")

    fountain = find_places(city, "fountain", (camera.x, camera.y))[0]
    search_for(driver, "fountain")
    driver.click(*camera.world_to_screen(fountain.x, fountain.y, 2))
    advance_time(driver, 1.25)
    assert [effect.prop for effect in driver.session.world.frame.prop_effects] == [fountain.prop]
    picture = Image.open(io.BytesIO(hud.state.play.journal.moments["fountain"].picture))
    pixels = np.asarray(picture.convert("L"))
    assert picture.size == PICTURE_SIZE
    assert pixels[80:160, 162:222].mean() > 1.3 * pixels.mean(), "The lit fountain is at the center."
    driver.press_keys("u", "b")
    assert "the water leaps" in get_panel_text(hud, "Messages")
    click_control(driver, "Journal", "Moments")
    click_control(driver, "Journal", "A wish")
    assert "A wish. Simulated. Plaza P-" in get_panel_text(hud, "Journal")
    driver.window.on_draw()


def test_offscreen_commands_record_no_progress(ctx, tmp_path):
    arguments = [str(tmp_path / "s.png"), "--source", "demo:20", "--size", "320x200", "--inspect", "seat:1"]
    shot.run(cli.parse_options("shot", [*arguments, "--after", "3", "--quality", "low"]))
    assert not Profile.load().progress.completed_hints
