"""The health panels on the demo, whose seats 20, 21 and 22 are disconnected, paused and failing."""

import numpy as np
import pytest
from pyglet.window import key

from synapse2d.graphics.context import read_image
from synapse2d.monitoring.event_history import MAX_ENTRY_COUNT, EventHistory
from synapse2d.render.city.health_signs import create_sign, measure_sign, render_sign
from synapse2d.swarm import Change, Roster, Update
from synapse2d.swarm.report_model import PROBLEM_STATES, Health
from synapse2d.swarm.text import MINUTE_MS
from synapse2d.theme import DEFAULT_THEME
from synapse2d.ui.dossier_state import DOSSIER_TABS
from synapse2d.ui.focus import ControlId
from tests.support.hud_queries import (
    advance_time,
    apply_layout,
    get_control_center,
    get_focused_name,
    get_panel,
    get_panel_text,
    resize_hud,
)
from tests.support.opengl import create_target

AWAY_CARD = "While you were away"


def pin_agents(hud, token_ids):
    hud.state.profile.pin_agents(hud.state.origin, hud.session.roster, token_ids)
    advance_time(hud, 0.25)


def press_key(hud, symbol):
    hud.on_key_press(symbol, 0)
    apply_layout(hud)


def send_motion(hud, motion, count=1):
    for _ in range(count):
        hud.on_text_motion(motion)
        apply_layout(hud)


def click_control(hud, panel_name, text):
    position = get_control_center(hud, panel_name, text)
    hud.on_mouse_press(*position)
    hud.on_mouse_release(*position)
    apply_layout(hud)


def test_demo_offers_five_seats_of_which_three_need_attention(hud):
    press_key(hud, key.I)
    click_control(hud, "My agents", "Try five demo seats")
    rows = [control.name for control in get_panel(hud, "My agents").controls if control.is_list_row]
    states = [row.split(".")[0].split(", ")[1] for row in rows]
    assert states == ["Disconnected", "Paused", "Failing", "Healthy", "Healthy"]
    assert "My agents: 3 need attention" in get_panel_text(hud, "Toolbar")


def test_arrow_keys_reach_every_one_of_many_pins(hud):
    pin_agents(hud, range(40))
    press_key(hud, key.I)
    visited_token_ids = []
    for _ in range(40):
        visited_token_ids.append(int(hud.state.focus.focused_control.key))
        send_motion(hud, key.MOTION_DOWN)
    assert visited_token_ids == list(hud.state.monitor.health.get_all())


def test_dismissed_card_opens_only_for_a_new_problem(hud):
    pin_agents(hud, [0, 20])
    assert "Needs attention" in get_panel_text(hud, AWAY_CARD)
    press_key(hud, key.ESCAPE)
    advance_time(hud, 6)
    assert not get_panel_text(hud, AWAY_CARD)
    pin_agents(hud, [22])
    assert "Failing" in get_panel_text(hud, AWAY_CARD)


@pytest.mark.parametrize("size", [(1366, 768), (960, 540), (800, 600), (480, 800)])
def test_problem_is_visible_at_launch_in_any_window(hud, size):
    resize_hud(hud, *size, 1)
    pin_agents(hud, [0, 1, 22])
    hud.follow_first_pin()
    advance_time(hud, 0.5)
    assert hud.session.selection.followed_token_id == 22
    assert "Failing since" in get_panel_text(hud, AWAY_CARD)


def test_chart_reads_each_interval_and_its_gaps_by_keyboard(hud):
    hud.session.select_agent(22)
    advance_time(hud, 0.25)
    click_control(hud, "Dossier", "History")
    hud.state.focus.set_focused_control(ControlId("Dossier", "chart"), is_visible=True)
    apply_layout(hud)
    for bucket in reversed(hud.state.monitor.history.get_buckets(22, "24h")):
        send_motion(hud, key.MOTION_LEFT)
        expected_text = "not recorded" if bucket.accepted is None else f": {bucket.accepted} accepted"
        assert expected_text in get_focused_name(hud)
    send_motion(hud, key.MOTION_RIGHT, 24)
    assert "Last 24 hours" in get_focused_name(hud)
    assert "partly recorded" in get_focused_name(hud)


@pytest.mark.parametrize("size", [(1366, 768), (900, 1400), (440, 480)])
def test_controls_of_each_dossier_tab_are_inside_it_with_unique_keys(hud, size):
    resize_hud(hud, *size, 1)
    hud.session.select_agent(22)
    for tab in DOSSIER_TABS:
        hud.state.dossier.select_tab(tab)
        hud.state.invalidate()
        apply_layout(hud)
        panel = get_panel(hud, "Dossier")
        assert len({control.key for control in panel.controls}) == len(panel.controls)
        assert all(0 <= item.rect.x <= item.rect.right <= panel.rect.width for item in panel.controls)


def test_scrolled_log_keeps_its_rows_until_it_returns_to_the_top(hud):
    advance_time(hud, 10)
    press_key(hud, key.O)
    log = get_panel(hud, "Event log")
    log.scroll_by(60)
    advance_time(hud, 0.25)
    scrolled_text = get_panel_text(hud, "Event log")
    advance_time(hud, 10)
    assert get_panel_text(hud, "Event log") == scrolled_text

    log.scroll_by(-60)
    advance_time(hud, 0.25)
    newest_entry = hud.state.monitor.event_history.list_entries()[0]
    assert log.find_control(str(newest_entry.number))


def test_busy_swarm_does_not_evict_log_entries_of_pinned_agents():
    roster = Roster(1, {})
    history = EventHistory(roster, {3})
    history.apply_update(Update(roster, (Change("failed", 3), *[Change("accepted", 4)] * 2000)), {3})
    assert len(history.list_entries()) == MAX_ENTRY_COUNT
    assert [entry.event.kind for entry in history.list_entries({3})] == ["failed"]


def test_log_records_known_changes_of_health_once():
    history = EventHistory(Roster(1, {}), {3})
    for state in "unknown", "ok", "paused", "paused", "unknown", "paused", "ok":
        history.apply_health({3: Health(state)})
    assert [entry.event.state for entry in history.list_entries()] == ["ok", "paused"]


def test_sign_counts_down_a_pause():
    health = Health("paused", "", since_ms=0, until_ms=15 * MINUTE_MS)
    sign = create_sign(health, "#1", 5 * MINUTE_MS, DEFAULT_THEME.world)
    assert (sign.title, sign.remaining_fraction) == ("Paused · 10 min left", pytest.approx(2 / 3))
    assert create_sign(health, "#1", 16 * MINUTE_MS, DEFAULT_THEME.world).title == "Paused"


def test_each_problem_has_its_own_icon_and_a_sign_of_the_measured_size():
    signs = [create_sign(Health(state), "Bolt #1", 0, DEFAULT_THEME.world) for state in PROBLEM_STATES]
    assert len({sign.icon for sign in signs}) == len(PROBLEM_STATES)
    assert all(render_sign(sign, 13).size == measure_sign(sign, 13) for sign in signs)


@pytest.mark.parametrize(("token_id", "has_sign"), [(0, False), (21, True)])
def test_city_draws_a_sign_only_for_a_problem(hud, ctx, token_id, has_sign):
    pin_agents(hud, [token_id])
    resize_hud(hud, 400, 300, 1)
    hud.set_visible(False)
    hud.session.follow_agent(token_id)
    target = create_target(ctx, (400, 300))
    for seconds in 8, 0.5:
        advance_time(hud, seconds)
        get_panel(hud, "Dossier").renderer.draw(target)
    pixels = np.asarray(read_image(target))[..., :3] / 255
    sign_pixel_count = (np.abs(pixels - DEFAULT_THEME.world.health["paused"]).max(2) < 0.01).sum()
    assert (sign_pixel_count > 800) == has_sign
