from pyglet.window import key

from synapse2d.play.viewport import find_unoccluded_rows
from synapse2d.session.picking import list_visible_agents


def test_first_tab_focuses_most_central_agent(hud):
    session = hud.session
    hud.on_key_press(key.TAB, 0)
    central_row = find_unoccluded_rows(session, 1)[0]
    assert hud.state.focus.focused_token_id == session.world.frame.token_ids[central_row]


def test_first_tab_focuses_agent_that_hint_marks(hud):
    token_id = hud.session.world.frame.token_ids.item(find_unoccluded_rows(hud.session, 1)[-1])
    assert token_id in list_visible_agents(hud.session)
    hud.state.play.tutorial.example_token_id = token_id
    hud.on_key_press(key.TAB, 0)
    assert hud.state.focus.focused_token_id == token_id
