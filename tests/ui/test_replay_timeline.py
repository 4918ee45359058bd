from types import SimpleNamespace

import accesskit

from synapse2d.ui.state import REPLAY_SLIDER
from tests.support.hud_queries import get_control_center, get_focused_name, get_panel_text
from tests.support.responses import DAY_TIMESTAMPS_MS, write_capture


def test_timeline_works_by_pointer_and_keyboard_and_logs_no_result_twice(open_window, tmp_path):
    driver = open_window("--source", write_capture(tmp_path / "day.jsonl", DAY_TIMESTAMPS_MS), "--speed", 60)
    hud, feed, state = driver.hud, driver.session.feed, driver.hud.state
    state.profile.pin_agents(state.origin, feed.roster, [1])
    driver.advance_time(3)
    driver.press_keys("y", "space")
    driver.wait_until(
        lambda: "38 events" in get_panel_text(hud, "Replay") or "accepted" in get_focused_name(hud)
    )
    assert feed.is_paused
    assert get_focused_name(hud).startswith("Timeline")
    paused_index, entries = feed.poll_index, state.monitor.event_history.list_entries()
    assert len(entries) == paused_index >= 5

    driver.press_keys("Left", "Left", "Left")
    driver.advance_time(0.5)
    assert driver.session.roster.at == DAY_TIMESTAMPS_MS[paused_index - 3]
    driver.click(*get_control_center(hud, "Replay", "Play"))
    while feed.poll_index < paused_index + 1:
        driver.advance_time(0.25)
    assert len(state.monitor.event_history.list_entries()) == len(entries) + 1

    driver.click(*get_control_center(hud, "Replay", "Pause"))
    x, y = get_control_center(hud, "Replay", "Timeline")
    driver.drag((x, y), (x + 400, y))
    driver.advance_time(0.5)
    assert driver.session.roster.at == DAY_TIMESTAMPS_MS[-1]
    assert not state.away_card.is_open
    for name in "Previous event", "Slower":
        driver.click(*get_control_center(hud, "Replay", name))
    driver.advance_time(0.5)
    assert (feed.poll_index, feed.speed) == (len(DAY_TIMESTAMPS_MS) - 2, 15)

    tree = hud._accessibility_tree
    tree._on_activate()
    tree.publish_if_changed()
    tree._build_tree_update()
    node_id = tree._node_ids[REPLAY_SLIDER]
    tree._on_request(SimpleNamespace(action=accesskit.Action.DECREMENT, target=node_id, data=None))
    driver.advance_time(0.5)
    assert feed.poll_index == len(DAY_TIMESTAMPS_MS) - 3


def test_other_sources_have_no_timeline(hud):
    assert not get_panel_text(hud, "Replay")
