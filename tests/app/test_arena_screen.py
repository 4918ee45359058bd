"""The arena screen, drawn offscreen with a stub session."""

from types import SimpleNamespace

import numpy as np
import pytest
from pyglet.window import key, mouse

from synapse2d.app.screens.arena import ArenaScreen, MatchOptions
from synapse2d.arena.playfield import Playfield
from synapse2d.graphics.context import read_image
from synapse2d.life.appearance import get_shell_colors
from synapse2d.render.arena.background import draw_background
from synapse2d.render.arena.layout import compute_arena_layout
from synapse2d.session.display_options import DisplayOptions
from synapse2d.storage.profile import Profile
from synapse2d.swarm import Agent, Origin, Roster
from synapse2d.theme import DEFAULT_THEME
from tests.loopback import wait_until
from tests.support.fake_decider_server import FakeDeciderServer
from tests.support.opengl import create_target, read_pixels

SIZE = 800, 600
FIRST_AGENT_ID = 50_000
GOLD_RGB = 255, 200, 87


@pytest.fixture
def session():
    agents = {token_id: Agent(token_id, str(FIRST_AGENT_ID + token_id), "idle") for token_id in range(60)}
    return SimpleNamespace(
        roster=Roster(0, agents),
        feed=SimpleNamespace(origin=Origin("demo", "DEMO")),
        world=SimpleNamespace(get_arcade_players=lambda: range(40)),
        camera=SimpleNamespace(width=800, height=600),
        display_options=DisplayOptions(),
        pinned_token_ids=frozenset(),
        nicknames={},
        hats={},
    )


@pytest.fixture
def create_screen(ctx, session):
    return lambda **options: ArenaScreen(
        ctx, session, DEFAULT_THEME, MatchOptions(**options), Profile.load(), lambda _kind: None
    )


def render_pixels(ctx, screen, size=SIZE):
    target = create_target(ctx, size)
    screen.draw(target)
    return read_pixels(target)


def advance_time(screen, seconds):
    for _ in range(round(seconds * 10)):
        screen.update(0.1)


def get_body_screen_position(screen, body_index):
    layout = compute_arena_layout(*SIZE, screen.match.playfield, DEFAULT_THEME)
    position = layout.field_to_screen(screen.match.position[body_index])
    return position.real, position.imag


def get_controls_by_key(screen):
    return {control.key: control for control in screen.get_accessible_controls()}


def count_gold_pixels(pixels):
    return (abs(pixels[100:330, :440] - GOLD_RGB).sum(2) < 30).sum()


def test_player_wears_its_hat(ctx, session, create_screen):
    screen = create_screen(focus_token_id=7)
    without_hat = render_pixels(ctx, screen)
    session.hats = {7: "wizard hat"}
    rows, columns = np.nonzero(
        abs(render_pixels(ctx, create_screen(focus_token_id=7)) - without_hat).max(2) > 40
    )
    x, y = get_body_screen_position(screen, 0)
    assert len(rows) > 10
    assert abs(columns - x).max() < 25
    assert rows.mean() < y


def test_focus_agent_is_the_first_player_and_starts_selected(create_screen):
    screen = create_screen(focus_token_id=7)
    assert screen.match.token_ids[0] == 7
    assert screen.selected_token_id == 7


def test_winner_is_recorded_when_the_match_ends(create_screen):
    screen = create_screen(duration_seconds=3)
    advance_time(screen, 2)
    assert screen.winner_token_id is None
    advance_time(screen, 3)
    assert screen.winner_token_id is not None
    assert screen.winner_token_id == screen.match.winner


def test_finished_match_shows_the_scoreboard_until_escape(ctx, create_screen):
    screen = create_screen(focus_token_id=7, duration_seconds=3)
    advance_time(screen, 2)
    gold_count_during_match = count_gold_pixels(render_pixels(ctx, screen))
    advance_time(screen, 3)
    assert count_gold_pixels(render_pixels(ctx, screen)) > gold_count_during_match + 500
    assert not screen.is_finished
    screen.on_key_press(key.ESCAPE, 0)
    assert screen.is_finished


def test_enter_leaves_only_a_finished_match(create_screen):
    screen = create_screen(duration_seconds=0.5)
    screen.on_key_press(key.ENTER, 0)
    assert not screen.is_finished
    advance_time(screen, 1)
    screen.on_key_press(key.ENTER, 0)
    assert screen.is_finished


def test_player_is_drawn_in_its_shell_color(ctx, create_screen):
    screen = create_screen(player_count=8)
    advance_time(screen, 1.6)
    x, y = map(int, get_body_screen_position(screen, 3))
    layout = compute_arena_layout(*SIZE, screen.match.playfield, DEFAULT_THEME)
    chin_y = y + round(0.66 * screen.match.radius[3] * layout.scale)
    mean_color = render_pixels(ctx, screen)[chin_y, x - 3 : x + 3].mean(0)
    shell_color = get_shell_colors(screen.match.token_ids[3])[0]
    assert mean_color / mean_color.max() == pytest.approx(shell_color / shell_color.max(), abs=0.3)


def test_click_on_a_player_selects_it(create_screen):
    screen = create_screen(player_count=8)
    advance_time(screen, 1.6)
    screen.on_mouse_press(*get_body_screen_position(screen, 3), mouse.LEFT)
    assert screen.selected_token_id == screen.match.token_ids[3]


def test_down_key_visits_every_row_in_order(create_screen):
    screen = create_screen(player_count=32)
    selected_token_ids = []
    for _ in range(32):
        screen.on_key_press(key.DOWN, 0)
        selected_token_ids.append(screen.selected_token_id)
    assert tuple(selected_token_ids) == screen.match.token_ids


def test_last_row_scrolls_into_view_and_a_click_deselects_it(create_screen):
    screen = create_screen(player_count=32)
    for _ in range(32):
        screen.on_key_press(key.DOWN, 0)
    screen.on_mouse_press(600, 570, mouse.LEFT)
    screen.on_mouse_release(600, 570, mouse.LEFT)
    assert screen.selected_token_id is None


def test_shift_tab_selects_the_previous_row(create_screen):
    screen = create_screen(player_count=8)
    screen.on_key_press(key.END, 0)
    screen.on_key_press(key.TAB, key.MOD_SHIFT)
    assert screen.selected_token_id == screen.match.token_ids[-2]


def test_space_pauses_the_match(create_screen):
    screen = create_screen()
    screen.on_key_press(key.SPACE, 0)
    advance_time(screen, 1)
    assert screen.match.time == 0


def test_r_replaces_a_paused_match_with_a_running_one(create_screen):
    screen = create_screen()
    first_match = screen.match
    screen.on_key_press(key.SPACE, 0)
    screen.on_key_press(key.R, 0)
    advance_time(screen, 1)
    assert screen.match is not first_match
    assert screen.match.time == 1


def test_match_is_independent_of_the_frame_rate(create_screen):
    slow_screen = create_screen(duration_seconds=3)
    fast_screen = create_screen(duration_seconds=3)
    advance_time(slow_screen, 4)
    for _ in range(600):
        fast_screen.update(1 / 144)
    assert np.array_equal(slow_screen.match.position, fast_screen.match.position)


@pytest.mark.parametrize("reduced_motion", [False, True])
def test_scoreboard_is_static_only_with_reduced_motion(ctx, session, create_screen, reduced_motion):
    session.display_options = DisplayOptions(reduced_motion=reduced_motion)
    screen = create_screen(duration_seconds=1)
    advance_time(screen, 2.5)
    previous_pixels = render_pixels(ctx, screen)
    advance_time(screen, 0.3)
    assert np.array_equal(previous_pixels, render_pixels(ctx, screen)) == reduced_motion


def test_demo_match_has_no_winner_in_the_live_swarm(session, create_screen):
    screen = create_screen(duration_seconds=1)
    session.feed.origin = Origin("live", None)
    advance_time(screen, 1.5)
    assert screen.winner_token_id is None


def test_demo_mark_stays_until_a_match_starts_on_the_live_swarm(ctx, session, create_screen):
    mark_red_channel = np.s_[18:40, 90:150, 0]
    screen = create_screen(duration_seconds=1)
    session.feed.origin = Origin("live", None)
    advance_time(screen, 1.5)
    assert screen.origin_mark == "DEMO"
    assert render_pixels(ctx, screen)[mark_red_channel].max() > 120
    screen.restart_match()
    assert screen.origin_mark is None
    assert render_pixels(ctx, screen)[mark_red_channel].max() < 120


@pytest.mark.parametrize(
    ("width", "height"), [(800, 600), (3840, 2160), (1080, 1920), (3440, 1440), (900, 900), (320, 200)]
)
def test_playfield_and_table_fit_the_window_without_overlap(create_screen, width, height):
    playfield = create_screen().match.playfield
    layout = compute_arena_layout(width, height, playfield, DEFAULT_THEME)
    outline = layout.field_to_screen(playfield.compute_outline())
    table_rect = layout.table_rect
    assert outline.real.min() > 0
    assert outline.imag.min() > 0
    assert outline.real.max() < table_rect.x or outline.imag.max() < table_rect.y
    assert table_rect.right * layout.zoom < width
    assert table_rect.bottom * layout.zoom < height
    assert table_rect.width >= 340
    assert table_rect.height > 200


@pytest.mark.parametrize(("width", "height"), [(1, 1), (700, 0), (64, 900)])
def test_match_finishes_in_a_degenerate_window(ctx, create_screen, width, height):
    screen = create_screen(duration_seconds=0.5)
    screen.resize(width, height, 1.0)
    for _ in range(3):
        render_pixels(ctx, screen, (width, max(1, height)))
        advance_time(screen, 1)
    assert screen.winner_token_id is not None


def test_unanswered_decider_requests_block_no_frame_and_escape_aborts_them(ctx, create_screen):
    with FakeDeciderServer(held_questions=("run", "chase")) as server:
        screen = create_screen(decider_url=server.url)
        advance_time(screen, 0.1)
        wait_until(lambda: len(server.calls) == 2)
        previous_pixels = render_pixels(ctx, screen)
        advance_time(screen, 0.3)
        assert not np.array_equal(previous_pixels, render_pixels(ctx, screen))
        assert not any(call.is_aborted for call in server.calls)
        screen.on_key_press(key.ESCAPE, 0)
        wait_until(lambda: all(call.is_aborted for call in server.calls))


class TestAccessibleControls:
    @pytest.fixture
    def screen(self, create_screen):
        screen = create_screen(focus_token_id=7, player_count=8, duration_seconds=1)
        advance_time(screen, 0.5)
        return screen

    @pytest.mark.parametrize("expected_text", ["Simulated", "DEMO"])
    def test_title_states_that_the_match_is_not_real(self, screen, expected_text):
        assert expected_text in get_controls_by_key(screen)["Match:title"].name

    def test_focused_row_names_the_player_and_its_decider(self, screen):
        name = get_controls_by_key(screen)[screen.focused_control_key].name
        assert name.startswith("#50007")
        assert "decided by code" in name

    def test_row_action_selects_the_player(self, screen):
        get_controls_by_key(screen)["player:5"].action()
        assert screen.selected_token_id == screen.match.token_ids[5]

    def test_result_is_announced(self, screen):
        advance_time(screen, 1)
        expected_prefix = f"#{FIRST_AGENT_ID + screen.winner_token_id} wins"
        assert any(control.name.startswith(expected_prefix) for control in screen.get_accessible_controls())

    def test_back_button_finishes_the_screen(self, screen):
        get_controls_by_key(screen)["leave_arena"].action()
        assert screen.is_finished


@pytest.mark.parametrize("size", [(800, 600), (1366, 768), (1080, 1920)])
def test_background_is_dark_behind_the_text_of_the_status_bars(ctx, size):
    playfield = Playfield.for_body_count(16)
    layout = compute_arena_layout(*size, playfield, DEFAULT_THEME)
    target = create_target(ctx, size)
    draw_background(ctx, target, layout, playfield, layout.zoom, DEFAULT_THEME)
    red_channel = np.asarray(read_image(target))[:, : int(layout.main_rect.width * layout.zoom), 0]
    for text_top in 34, layout.main_rect.height - 31:
        assert red_channel[int(text_top * layout.zoom) : int((text_top + 16) * layout.zoom)].max() < 70
