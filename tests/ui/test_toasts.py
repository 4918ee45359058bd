import pytest

from synapse2d.theme import DEFAULT_THEME
from synapse2d.ui import actions
from synapse2d.ui.play.actions import answer_gaze
from tests.support.hud_queries import advance_time, apply_layout, get_panel, list_open_panels, resize_hud

COLORS = DEFAULT_THEME.ui
SUBJECT_TOKEN_ID = 30


def test_only_toasts_about_play_have_simulated_border(hud):
    toasts = get_panel(hud, "Messages")
    answer_gaze(hud.state, "wave_back")  # no agent is selected
    apply_layout(hud)
    assert toasts.border_color[:3] == COLORS.simulated

    hud.show_toast("#50972 is disconnected.")
    apply_layout(hud)
    assert toasts.border_color == COLORS.border


@pytest.mark.parametrize("answer", [None, "wave_back", "ask"])
def test_toast_does_not_hide_gaze_answers_or_reply(hud, answer):
    state = hud.state
    state.play.is_running = True
    state.profile.override_settings(reduced_motion=True)
    state.profile.pin_agents(state.origin, hud.session.roster, [SUBJECT_TOKEN_ID])
    for size in (540, 960), (900, 600), (1366, 768):
        while actions.go_back(state):
            pass
        resize_hud(hud, *size, 1)
        hud.session.select_agent(SUBJECT_TOKEN_ID)
        apply_layout(hud)
        advance_time(hud, 1.5)
        if answer:
            answer_gaze(state, answer)
        state.show_simulated_toast(
            "You have unlocked the party hat. A pinned agent can wear it: see your journal."
        )
        advance_time(hud, 0.5)
        open_names = {panel.name for panel in list_open_panels(hud)}
        assert {"Messages", "Answer its gaze"} <= open_names, size
        assert ("Its reply" in open_names) == (answer is not None), size
