"""Playing the arena in the real window."""

import sqlite3
from contextlib import closing

import numpy as np
import pytest

from synapse2d.app.cli import parse_options
from synapse2d.app.commands.arena import _schedule_arena
from synapse2d.app.screens.arena import ArenaScreen, MatchOptions
from synapse2d.arena import STEERED_INDEX
from synapse2d.storage.arena_scores import ArenaScores, ScoreCategory
from synapse2d.storage.profile import Profile
from synapse2d.swarm import UnknownAgent

COUNTDOWN_SECONDS = 2.5


@pytest.fixture
def driver(open_window):
    return open_window("--source", "demo:60")


def open_arena(driver, **options):
    driver.application.arena_launcher.open_match(MatchOptions(player_count=8, **options))
    driver.window.on_update(0)
    return driver.screens.top


def click_button(driver, key):
    control = next(control for control in driver.screens.top.get_accessible_controls() if control.key == key)
    driver.click(control.rect.center_x, control.rect.center_y)


def get_status(arena):
    return next(control.name for control in arena.get_accessible_controls() if control.role == "STATUS")


def test_play_button_steers_the_first_pin_after_a_countdown(driver):
    driver.application.profile.pin_agents(driver.session.feed.origin, driver.session.roster, [41, 7])
    arena = open_arena(driver)
    assert {41, 7} <= set(arena.match.token_ids)
    click_button(driver, "play_match")
    assert arena.match.token_ids[STEERED_INDEX] == 41
    assert arena.layout.table_rect is None
    assert get_status(arena) == "Starting in 3"
    driver.advance_time(2)
    assert arena.match.time == 0
    driver.advance_time(1)
    assert arena.match.time > 0


def test_keys_and_pointer_move_the_body_on_the_next_frame(driver):
    arena = open_arena(driver, is_played=True)
    driver.advance_time(COUNTDOWN_SECONDS)
    start = arena.state.bodies.position[STEERED_INDEX]
    driver.run_xdotool("keydown", "w")
    driver.window.on_update(1 / 60)
    driver.run_xdotool("keyup", "w")
    assert (arena.state.bodies.position[STEERED_INDEX] - start).imag < 0

    target = arena.layout.center * arena.layout.zoom
    distance = abs(arena.match.position[STEERED_INDEX])
    driver.click(target.real, target.imag)
    driver.advance_time(0.4)
    assert arena.match.is_boosting[STEERED_INDEX]
    assert abs(arena.match.position[STEERED_INDEX]) < max(40, distance - 80)


def test_losing_focus_pauses_and_resuming_counts_down(driver):
    arena = open_arena(driver, is_played=True)
    driver.advance_time(COUNTDOWN_SECONDS)
    driver.window.on_deactivate()
    paused_time = arena.match.time
    driver.advance_time(1)
    assert get_status(arena) == "Paused"
    driver.press_keys("p")
    driver.advance_time(1)
    assert get_status(arena) == "Starting in 2"
    assert arena.match.time == paused_time


def test_score_and_difficulty_are_remembered(driver, monkeypatch):
    chimes = []
    monkeypatch.setattr(driver.application.arena_launcher, "_play_chime", chimes.append)
    arena = open_arena(driver, is_played=True, duration_seconds=1)
    driver.press_keys("3")
    arena.match.score[STEERED_INDEX] = 500
    driver.advance_time(5)
    score = arena.match.score[STEERED_INDEX]
    assert get_status(arena) == f"You win with {score} points"
    assert {"arena_countdown", "arena_start", "arena_win"} <= set(chimes)
    driver.press_keys("Escape")
    arena = open_arena(driver, is_played=True, duration_seconds=1)
    assert arena.state.player_record == ("hard", score)


def test_play_option_names_the_steered_agent(driver):
    with pytest.raises(UnknownAgent):
        _schedule_arena(driver.application, parse_options("arena", ["--play", "seat:999"]))
    _schedule_arena(driver.application, parse_options("arena", ["--play", "seat:12"]))
    driver.window.on_update(0)
    assert isinstance(driver.screens.top, ArenaScreen)
    assert driver.screens.top.match.token_ids[STEERED_INDEX] == 12


def test_only_the_best_score_of_each_category_is_stored(home_directory):
    categories = [
        ScoreCategory(swarm, name, 16, 60) for swarm in ("demo", "real") for name in ("easy", "hard")
    ]
    scores_by_category = np.random.default_rng(1).integers(0, 300, (len(categories), 5)).tolist()
    profile = Profile.load()
    for category, scores in zip(categories, scores_by_category, strict=True):
        for score in scores:
            ArenaScores(profile).record_score(category, score)
    stored = ArenaScores(profile)
    assert list(map(stored.get_best_score, categories)) == list(map(max, scores_by_category))
    with closing(sqlite3.connect(home_directory / "pins.sqlite")) as connection:
        assert connection.execute("SELECT count(*) FROM arena_scores").fetchone() == (len(categories),)
