"""How the UI presents stale, missing and inconsistent data."""

from itertools import pairwise

import pytest
from pyglet.window import key

from synapse2d.storage.profile import Profile
from synapse2d.swarm import open_feed
from synapse2d.swarm.text import DAY_MS
from tests.loopback import AT, FastClock, node, seat, wait_until
from tests.support.hud_queries import advance_time, get_panel, get_panel_text


def open_hud_from_cache(open_hud, service):
    service.fault = "500"
    hud = open_hud(open_feed(service.url, wait=False, clock=FastClock(200)))
    hud.state.monitor.start_visit()
    advance_time(hud, 0.5)
    return hud


def restore_server(hud, service):
    def poll_is_live():
        advance_time(hud, 0.25)
        return "LIVE" in get_panel_text(hud, "Swarm vitals")

    service.fault = None
    wait_until(poll_is_live)


@pytest.mark.parametrize(
    ("is_still_listed", "expected_text"), [(False, ""), (True, "#50007 build website: started 3 d ago")]
)
def test_old_event_leaves_ticker_or_shows_its_age(open_hud, service, is_still_listed, expected_text):
    events = [node(7, "working")]
    service.swarm["events"] = events
    open_feed(service.url).close()
    service.swarm |= {"at": AT + 3 * DAY_MS, "events": events if is_still_listed else []}
    hud = open_hud_from_cache(open_hud, service)
    assert get_panel_text(hud, "Events") == "#50007 build website: started | Event log"
    restore_server(hud, service)
    assert get_panel_text(hud, "Events").removesuffix(" | Event log") == expected_text


def test_offline_summary_waits_for_live_data(open_hud, service):
    with open_feed(service.url) as feed:
        profile = Profile.load()
        profile.pin_agents(feed.origin, feed.roster, [1])
        profile.flush()
    service.swarm["at"] += DAY_MS
    service.swarm["seats"]["1"] = seat(1, accepted=15)
    open_feed(service.url).close()  # like `status`, this updates the cache without recording a visit
    hud = open_hud_from_cache(open_hud, service)
    assert not get_panel_text(hud, "While you were away")
    restore_server(hud, service)
    assert "Away for 1 d · 4 accepted" in get_panel_text(hud, "While you were away")


@pytest.mark.parametrize("other_step", ["build_website", "write_tests"])
def test_following_a_job_prefers_selected_agent_while_it_works(open_hud, service, other_step):
    service.swarm["seats"] |= {str(token_id): seat(token_id, working=True) for token_id in (1, 7)}
    service.swarm["events"] = [node(7, "working", step=other_step), node(1, "working", AT - 5000)]
    hud = open_hud(open_feed(service.url))
    hud.session.select_agent(1)
    hud.on_key_press(key.J, 0)
    advance_time(hud, 0.25)
    assert hud.session.selection.followed_token_id == 1
    assert "working #50001" in get_panel_text(hud, "Job")


@pytest.fixture
def large_swarm_hud(open_hud, service):
    service.swarm["seats"]["1"] = seat(1, working=True)
    service.swarm["health"] |= {"agentsOnline": 18_888, "workingNow": 0, "acceptedLastDay": 2_888_888}
    return open_hud(open_feed(service.url))


def test_working_count_comes_from_roster(large_swarm_hud):
    assert "18,888 online | 1 working | 2,888,888 accepted" in get_panel_text(large_swarm_hud, "Swarm vitals")


def test_large_counts_fit_in_status_panel(large_swarm_hud):
    rects = [control.rect for control in get_panel(large_swarm_hud, "Swarm vitals").controls[1:4]]
    assert min(right.x - left.right for left, right in pairwise(rects)) > 15
    assert rects[-1].right < 252
