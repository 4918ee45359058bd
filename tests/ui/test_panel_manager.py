import random
from itertools import combinations, product

import pytest
from msgspec.structs import replace
from pyglet.window import key

from synapse2d.core.rect import Rect
from synapse2d.monitoring.offline_summary import AgentGain, OfflineSummary
from synapse2d.swarm import Update
from synapse2d.ui import actions, keyboard_input
from synapse2d.ui.panels.agent_bounds import get_agent_rect
from synapse2d.ui.state import RENAME_BUTTON
from tests.support.demo_session import queue_update
from tests.support.hud_queries import (
    advance_time,
    apply_layout,
    get_control_center,
    get_panel,
    get_panel_text,
    list_open_panels,
    resize_hud,
)
from tests.support.opengl import create_target, read_pixels

WINDOW_SIZES = [  # width in pixels, height in pixels, pixel ratio
    (800, 600, 1),
    (1366, 768, 1),
    (1920, 1080, 1),
    (1080, 1920, 1),
    (3840, 2160, 1),
    (1366, 768, 1.25),
    (1080, 1920, 2),
    (800, 600, 1.25),
]
DEGENERATE_WINDOW_SIZES = [(1, 0, 1), (200, 900, 1), (900, 120, 2)]
DIALOG_NAMES = None, "Results", "Leaderboard", "My agents", "Settings", "Keys"
SUBJECT_TOKEN_ID = 30


def render_pixels(ctx, hud, size):
    target = create_target(ctx, size)
    target.clear()
    hud.draw(target)
    return read_pixels(target)


def get_id_label_rect(hud, token_id):
    camera = hud.session.camera
    x, y = camera.world_to_screen(*hud.session.get_position(token_id))
    return Rect(x - 40, y - 2.14 * camera.scale - 22, 80, 22).scale(1 / hud.state.scale)


def is_inside(rect, container):
    outer = container.inflate(0.01)
    return (
        outer.x <= rect.x and outer.y <= rect.y and rect.right <= outer.right and rect.bottom <= outer.bottom
    )


def generate_crowded_layouts(hud):
    """Yield the window size and the dialog name of each layout, after applying it to `hud`."""
    state, session = hud.state, hud.session
    state.profile.override_settings(reduced_motion=True)
    state.profile.pin_agents(state.origin, session.roster, range(0, 300, 30))
    state.profile.set_nickname(state.origin, session.roster, SUBJECT_TOKEN_ID, "W" * 24)
    gains = [AgentGain(token_id, {"accepted": 12345, "failed": 6}) for token_id in state.pins]
    for size, set_subject, dialog_name in product(
        WINDOW_SIZES, (session.select_agent, session.follow_agent), DIALOG_NAMES
    ):
        while actions.go_back(state):
            pass
        resize_hud(hud, *size)
        state.monitor.offline_summary = OfflineSummary(0, 3_600_000, gains)
        set_subject(SUBJECT_TOKEN_ID)
        apply_layout(hud)
        advance_time(hud, 0.25)
        if dialog_name:
            state.open_dialog(dialog_name)
        for index in range(3):
            state.show_warning(f"settings.toml: there is no setting scael{index}. Did you mean scale?")
        advance_time(hud, 0.5)
        yield size, dialog_name


def assert_panels_are_disjoint(panels, case):
    for first, second in combinations(panels, 2):
        assert not first.rect.overlaps(second.rect), (case, first.name, second.name)


def assert_panel_is_unclipped(hud, panel, case):
    assert is_inside(panel.rect, Rect(0, 0, *hud.state.size)), (case, panel.name)
    for control in panel.controls:
        if not control.clip_rect:
            assert is_inside(panel.get_control_rect(control), panel.rect), (case, panel.name, control.name)


def assert_subject_is_uncovered(hud, panel, case):
    if hud.state.target_token_id is not None:
        assert not panel.rect.overlaps(get_agent_rect(hud.state, SUBJECT_TOKEN_ID)), (case, panel.name)
    if hud.session.selection.selected_token_id is not None:
        label_rect = get_id_label_rect(hud, SUBJECT_TOKEN_ID)
        assert is_inside(label_rect, Rect(0, 0, *hud.state.size)), case
        assert not panel.rect.overlaps(label_rect), (case, panel.name)


def test_crowded_layouts_have_no_clipping_or_overlap(hud):
    for case in generate_crowded_layouts(hud):
        _, dialog_name = case
        panels = [panel for panel in list_open_panels(hud) if panel.opacity]
        assert {"Swarm vitals", "Toolbar", dialog_name or "Messages"} <= {panel.name for panel in panels}, (
            case
        )
        assert_panels_are_disjoint(panels, case)
        for panel in panels:
            assert_panel_is_unclipped(hud, panel, case)
            assert_subject_is_uncovered(hud, panel, case)


@pytest.mark.parametrize("pixel_ratio", [1, 1.25, 2])
def test_partial_redraw_equals_full_redraw(ctx, hud, pixel_ratio):
    size = round(1200 * pixel_ratio), round(700 * pixel_ratio)
    resize_hud(hud, *size, pixel_ratio)
    hud.on_text(",")
    advance_time(hud, 0.5)
    initial_pixels = render_pixels(ctx, hud, size)
    for control_name in "ID labels: Both", "Frame cap: 30", "Copy path":
        hud.on_mouse_motion(*get_control_center(hud, "Settings", control_name))
        hud.on_key_press(key.TAB, 0)
        partial_redraw_pixels = render_pixels(ctx, hud, size)
    for panel in list_open_panels(hud):
        panel.mark_dirty()
    assert (partial_redraw_pixels != initial_pixels).any()
    assert (partial_redraw_pixels == render_pixels(ctx, hud, size)).all()


@pytest.mark.parametrize("reduced_motion", [False, True])
class TestAgentDetailsTransition:
    @pytest.fixture
    def opening_panel(self, hud, reduced_motion):
        hud.state.profile.set_setting("reduced_motion", reduced_motion)
        hud.session.select_agent(1)
        apply_layout(hud, 0.05)
        return get_panel(hud, "Dossier")

    def test_fades_instead_of_sliding_with_reduced_motion(self, opening_panel, reduced_motion):
        x, _ = opening_panel.get_draw_position()
        assert (x > 966) == (not reduced_motion)
        assert (opening_panel.opacity < 1) == reduced_motion

    def test_opens_and_closes_within_transition_durations(self, hud, opening_panel):
        apply_layout(hud, 0.18)
        assert opening_panel.get_draw_position() == (966, 0)
        assert hud.opaque_insets == (400, 0)
        hud.session.deselect_agent()
        apply_layout(hud, 0.19)
        assert opening_panel.transition_progress == 0


def test_hidden_hud_does_not_consume_clicks(hud):
    position = get_control_center(hud, "Toolbar", "Settings")
    hud.set_visible(False)
    assert not hud.on_mouse_press(*position)


def test_hidden_hud_shows_only_toasts(hud):
    hud.set_visible(False)
    hud.show_toast("Saved")
    apply_layout(hud)
    assert [panel.name for panel in list_open_panels(hud)] == ["Messages"]
    assert get_panel_text(hud, "Messages") == "Saved"
    assert not hud.session.hud_layout.shows_origin


def test_space_on_rename_button_does_not_overwrite_nickname(hud):
    state = hud.state
    state.profile.set_nickname(state.origin, hud.session.roster, 1, "Ada")
    hud.session.select_agent(1)
    apply_layout(hud, 0.25)
    state.focus.set_focused_control(RENAME_BUTTON, is_visible=True)
    hud.on_key_press(key.SPACE, 0)
    hud.on_text(" ")
    assert hud.is_typing
    hud.on_key_press(key.ENTER, 0)
    assert hud.session.nicknames == {1: "Ada"}


@pytest.mark.parametrize("text_follows_press", [True, False], ids=["press_first", "text_first_as_on_macos"])
def test_nickname_input_is_independent_of_event_order(hud, monkeypatch, text_follows_press):
    monkeypatch.setattr(keyboard_input, "_TEXT_FOLLOWS_KEY_PRESS", text_follows_press)
    hud.session.select_agent(1)
    alt_gr = key.MOD_CTRL | key.MOD_ALT
    for symbol, modifiers, text in (key.N, 0, "n"), (key.N, 0, "n"), (key.A, alt_gr, "ą"), (None, 0, "ß"):
        events = [(hud.on_key_press, symbol, modifiers), (hud.on_text, text)]
        for handler, *arguments in events if text_follows_press else reversed(events):
            handler(*arguments)
    assert hud.state.nickname_field.text == "nąß"


def test_random_input_raises_no_exception(ctx, hud):
    rng = random.Random(4)
    target = create_target(ctx, (64, 64))
    symbols = [key.TAB, key.TAB, key.ENTER, key.ESCAPE, key.F6, key.SPACE, *b"fpnjcgile"]
    motions = [key.MOTION_UP, key.MOTION_DOWN, key.MOTION_RIGHT, key.MOTION_BACKSPACE, key.MOTION_NEXT_PAGE]
    all_agents = hud.session.roster.agents

    def choose_position():
        x, y, width, height = rng.choice(list_open_panels(hud)).rect.scale(hud.state.scale)
        return x + width * rng.random(), y + height * rng.random()

    def click_random_position():
        position = choose_position()
        hud.on_mouse_press(*position)
        hud.on_mouse_release(*position)

    def remove_random_agents():
        """With a probability of 0.1, queue an update without the target agent and 10% of the others."""
        if rng.random() >= 0.1:
            return
        agents = {
            token_id: agent
            for token_id, agent in all_agents.items()
            if token_id != hud.state.target_token_id and rng.random() < 0.9
        }
        roster = replace(hud.session.roster, agents=agents)
        queue_update(hud.session, Update(roster, fresh_start=rng.random() < 0.1))

    operations = [
        click_random_position,
        click_random_position,
        lambda: hud.on_key_press(rng.choice(symbols), rng.choice([0, key.MOD_SHIFT])),
        lambda: hud.on_key_press(rng.choice(symbols), 0),
        lambda: hud.on_text(rng.choice("/?,509ä日")),
        lambda: hud.on_text_motion(rng.choice(motions)),
        lambda: hud.on_mouse_motion(*choose_position()),
        lambda: hud.on_mouse_scroll(*choose_position(), rng.uniform(-9, 9)),
        lambda: advance_time(hud, 0.25),
        remove_random_agents,
    ]
    opened_names = set()
    for iteration in range(1500):
        rng.choice(operations)()
        if iteration % 50 == 0:
            resize_hud(hud, *rng.choice([*WINDOW_SIZES[:2], *DEGENERATE_WINDOW_SIZES]))
            hud.draw(target)
        opened_names |= {panel.name for panel in list_open_panels(hud)}
    assert opened_names >= {"Dossier", "Settings", "Keys", "Results", "Following", "My agents", "Tooltip"}


class TestSmallWindowWithSelection:
    @pytest.fixture(autouse=True)
    def select_agent_in_small_window(self, hud):
        resize_hud(hud, 800, 600, 1.25)
        hud.session.select_agent(1)
        apply_layout(hud)

    def test_agent_details_dock_right(self, hud):
        assert hud.session.hud_layout.insets == (360, 0)

    def test_minimap_is_closed(self, hud):
        assert not get_panel(hud, "Mini-map").is_open

    def test_warnings_are_displayed_one_at_a_time(self, hud):
        warnings = [f"Warning {index}: {'long words ' * 8}".strip() for index in range(3)]
        for warning in warnings:
            hud.show_warning(warning)
        displayed_texts = set()
        for _ in range(4):
            advance_time(hud, 10)
            displayed_texts.add(get_panel_text(hud, "Messages"))
        assert displayed_texts == {*warnings, ""}


@pytest.mark.parametrize("dialog_name", [None, "Results", "Keys"])
def test_toolbar_tooltip_overlaps_no_other_panel(hud, dialog_name):
    if dialog_name:
        hud.state.open_dialog(dialog_name)
    apply_layout(hud, 0.25)
    tooltip = hud.panel_manager.tooltip
    for control_name in "My agents", "Leaderboard", "Settings", "Working now", "Recently joined":
        hud.on_mouse_motion(*get_control_center(hud, "Toolbar", control_name))
        apply_layout(hud, 0.25)
        assert [panel for panel in list_open_panels(hud) if panel.rect.overlaps(tooltip.rect)] == [tooltip]


@pytest.mark.parametrize("camera_scale", [3, 8, 15, 26])
def test_agent_tooltip_is_below_id_label(hud, camera_scale):
    session = hud.session
    x, y, z = session.get_position(7)
    session.camera.jump_to(x, y, camera_scale)
    session.selection.set_hovered(7)
    apply_layout(hud, 0.25)
    hud.panel_manager.update_animated_panels(hud.panel_manager.panels)
    _, feet_y = session.camera.world_to_screen(x, y, z)
    seated_head_y = feet_y - 1.5 * camera_scale
    assert hud.panel_manager.tooltip.rect.y * hud.state.scale >= seated_head_y


@pytest.mark.parametrize(("size", "expected_row_count"), [((1366, 768), 1), ((1080, 1920), 3)])
def test_ticker_does_not_cover_overview(hud, size, expected_row_count):
    session = hud.session
    resize_hud(hud, *size, 1)
    session.show_view("overview", instant=True)
    advance_time(hud, 0.5)
    ticker = get_panel(hud, "Events")
    _, map_bottom = session.camera.world_to_screen(0, -session.world.city.radius)
    assert sum(control.key.isdigit() for control in ticker.controls) == expected_row_count
    assert ticker.rect.y > map_bottom
